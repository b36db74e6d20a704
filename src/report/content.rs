//! What a result gives to a writer.

use std::fmt;

use super::{Data, Document};
use crate::basis::{Basis, Status};
use crate::budget::Budget;
use crate::diagnostic::Halt;
use crate::eval::Value;

/// The result of one command. A writer asks only for the part that its format needs.
pub trait Content {
    /// What a person reads.
    fn document(&self) -> Document<'_>;

    /// What a program reads.
    fn data(&self) -> Data<'_>;

    /// Whether the document ends with a line on what it rests on.
    fn shows_basis(&self) -> bool {
        true
    }

    /// Whether, inside `for`, the document starts with the values of the variables.
    fn shows_vars(&self) -> bool {
        true
    }

    /// The same for Graphviz, if it is a graph.
    fn dot(&self) -> Option<String> {
        None
    }
}

pub struct Report<'a> {
    pub command: &'a str,
    /// The statement as it was written.
    pub source: &'a str,
    /// The variables of the loops around the command.
    pub vars: &'a [(String, Value)],
    pub basis: &'a Basis,
    pub content: &'a dyn Content,
    /// Says when a long result has to be cut short.
    pub budget: &'a Budget,
}

impl Report<'_> {
    /// The variables as a label for the document, if it has one.
    pub fn label(&self) -> Option<String> {
        let vars = self.vars.iter().map(|(name, value)| format!("{name} = {value}"));
        (!self.vars.is_empty() && self.content.shows_vars())
            .then(|| crate::diagnostic::join(vars, ", ") + ":")
    }

    /// What the result rests on, now that it has been written.
    pub fn final_basis(&self) -> Basis {
        let mut basis = self.basis.clone();
        if let Some(limit) = self.budget.cut() {
            let limit = if matches!(limit, Halt::Memory) { "memory" } else { "time" };
            let note = format!(
                "incomplete: the {limit} limit was reached while the result was being written"
            );
            basis.include(&Basis { incomplete: true, ..Basis::unknown(&note) });
        }
        basis
    }
}

/// What an answer rests on, in a few words.
pub fn basis_in_words(basis: &Basis) -> String {
    match (basis.status, &basis.proof) {
        (Status::Proved, Some(proof)) => format!("proved by {}", proof.theorem),
        (Status::Checked, ..) => format!("{}, not proved", status_in_words(basis)),
        (Status::Unknown, ..) if basis.incomplete => "unknown: incomplete".into(),
        (status, ..) => status.word().into(),
    }
}

/// The status, and for a pattern that is checked, how much it was compared with.
pub fn status_in_words(basis: &Basis) -> String {
    match (basis.status, basis.checked_on, basis.checked_to) {
        (Status::Checked, Some(count), _) => format!("checked on {count} positions"),
        (Status::Checked, _, Some(to)) => format!("checked up to {to}"),
        (status, ..) => status.word().into(),
    }
}

/// A value as `print` shows it, or as much of that as the limits allow.
pub fn text_in_time(value: &Value, budget: &Budget) -> String {
    struct Timed<'a>(String, &'a Budget);
    impl fmt::Write for Timed<'_> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let before = self.0.len();
            self.0 += piece;
            if before >> 14 != self.0.len() >> 14 && self.1.cuts_output() {
                Err(fmt::Error)
            } else {
                Ok(())
            }
        }
    }
    if let Value::Text(text) = value {
        return text.to_string();
    }
    let mut text = Timed(String::new(), budget);
    if fmt::write(&mut text, format_args!("{value}")).is_err() {
        text.0.push('…');
    }
    text.0
}
