//! The engines for games in which the players' moves differ. Cycles, growth and misère sums need
//! none of their own: `space/` makes the turn part of the position, for the ordinary searches.

mod duel;
mod outcome;
mod valuer;
mod winners;

pub use duel::Duel;
pub use outcome::PartizanOutcome;
pub use valuer::Valuer;
pub use winners::Winners;
