//! Moves that leave the position as it is, such as `n/2` at 0. Such a move can be a pass, which
//! makes a loss a draw, or no move at all, so the rules have to say which.

use super::Ruleset;
use crate::diagnostic::{Error, Span, brief};
use crate::eval::{Position, Value};
use crate::number::Int;

/// What `stay:` says of an option that is the position itself, or has it among its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stay {
    /// It is an error, unless it is all that is left of the moves at a position of zeros and ones.
    #[default]
    Unsaid,
    Move,
    NoMove,
}

pub(super) const CHOOSE: &str = "add the clause `stay: true` if that is a move, which can make play endless, or `stay: false` if it is none";

/// Whether there is nothing in a position but the numbers 0 and 1.
pub(super) fn is_spent(position: &Position) -> bool {
    fn is_spent(value: &Value) -> bool {
        match value {
            Value::Int(number) => *number <= Int::ONE,
            Value::Tuple(numbers) => numbers.iter().all(|number| *number <= Int::ONE),
            Value::List(items) => items.iter().all(is_spent),
            Value::Record(members) => members.iter().all(is_spent),
            Value::Text(text) => text.is_empty(),
            Value::Graph(graph) => graph.size() == 0,
            _ => false,
        }
    }
    is_spent(&position.clone().into())
}

#[cold]
pub(super) fn undecided(position: &Position, at: &Span) -> Error {
    Error::ambiguous(format!("this move can leave {} as it is", brief(position)))
        .at(at)
        .help(CHOOSE)
}

impl Ruleset {
    /// The least amount that `take` removes.
    pub fn least_amount(&self) -> i64 {
        if self.stay == Stay::Move { 0 } else { 1 }
    }
}
