//! Impartial games from their rules: Sprague-Grundy values, periods and misère play.
//!
//! ```
//! use grundy::{Game, Nimber, Play, Status};
//!
//! let game = Game::new("even: n/2; odd: 3n-1 | 3n+1")?;
//! let seven = game.value(7, Play::Normal)?;
//! assert_eq!((seven.value, seven.status), (Nimber::Finite(2), Status::Computed));
//! # Ok::<(), grundy::Error>(())
//! ```

// Each module is one stage, and imports only from those listed before it.

mod basis;
mod cpu;
mod diagnostic;
mod memory;

mod budget;
mod flow;

mod number;

mod automata;

mod forms;

mod syntax;

mod eval;

mod rules;

mod solver;

mod pattern;

mod query;

mod report;

mod session;

mod api;

#[cfg(feature = "web")]
mod web;

pub use api::{Answer, Error, Form, Game, Nimber, Position};
pub use basis::Status;
pub use solver::{Outcome, PartizanOutcome, Play};

/// What the `grundy` binary and the web page need to host a session. It is no part of the stable API.
#[doc(hidden)]
pub mod shell {
    pub use crate::budget::{Interrupt, Limits, Progress};
    pub use crate::report::{Format, Ink, fold, harmless};
    pub use crate::session::{
        Failure, Files, Fill, Host, Request, Session, Style, Vocabulary, examples, parse_seconds,
        parse_size,
    };
    pub use crate::syntax::is_unfinished;
    pub use crate::syntax::token::{Token, TokenKind, tokens};
}
