//! A condition that changes at most once as the heap grows.

use crate::eval::{Node, Op};
use crate::syntax::ast::Relation;

/// A number that never falls is compared with a constant, so once it has passed that, it stays past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threshold {
    /// The truth that the condition keeps once it has it.
    pub lasting: bool,
}

impl Threshold {
    /// `None` unless the condition, in a rule on one heap, has this form.
    pub fn of(condition: &Node) -> Option<Self> {
        let Op::Compare(left, links) = &condition.op else { return None };
        let [(relation, right)] = &links[..] else { return None };
        let lasting = match relation {
            Relation::Gt | Relation::Ge => true,
            Relation::Lt | Relation::Le => false,
            _ => return None,
        };
        (left.rises() && right.as_int().is_some()).then_some(Self { lasting })
    }
}
