//! Results and diagnostics. A result says what it holds, as [`Content`]; `writers` has the formats.

mod answers;
mod boards;
mod columns;
mod content;
mod data;
mod diagnostic;
mod document;
mod explain;
mod export;
mod formula;
mod ink;
mod lane;
mod misere;
mod notice;
mod partizan;
mod period;
mod picture;
mod remoteness;
mod tables;
mod tallies;
mod terminal;
mod writers;

pub use answers::{Counted, Options, Printed, Solved, Verdict, heaps_text, unbroken};
pub use columns::Columns;
pub use content::{Content, Report, basis_in_words};
pub use data::{Data, Json};
pub use diagnostic::{describe_diagnostic, render_diagnostic};
pub use document::{Block, Document, Layout, Picture};
pub use explain::explain_xor;
pub use export::{Language, export};
pub use formula::{Exported, Guessed};
pub use ink::{Ink, harmless};
pub use lane::{Code, FORM_WIDTH, Lane};
pub use misere::{Certificate, Genera, Presentation};
pub use notice::{Explanation, Notice};
pub use partizan::{Standing, Starters, explain_form, explain_forms_of_parts};
pub use period::Periodicity;
pub use picture::{Figure, Graph, Heat, Labels, Machine, StrategyTree};
pub use remoteness::explain_remoteness;
pub use tables::{Differences, Subjects, Table};
pub use tallies::{OutcomeTally, Tally};
pub use terminal::fold;
#[cfg(feature = "web")]
pub use writers::Capped;
pub use writers::{CELLS, Format, Offer, Printer, pause, post};
