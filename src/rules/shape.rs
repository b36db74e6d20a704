//! Sorts rules into the families that have an engine or a theorem of their own.

use super::{Ruleset, Stay, TakeBreak, Target};
use crate::diagnostic::Result;
use crate::eval::{Cx, Endless, Node, Op, Value};
use crate::number::{Int, IntSet};
use crate::syntax::ast::{Arith, Bracket, Relation};

#[derive(Debug)]
pub enum Shape {
    /// Every position may lose any one of these amounts, and has no other move.
    Subtraction(Endless),
    TakeBreak(TakeBreak),
    General,
}

impl Ruleset {
    pub fn shape(&self, cx: &Cx) -> Result<&Shape> {
        self.shape.get_or_try_init(|| match self.subtraction_set() {
            Some(set) => Ok(Shape::Subtraction(set)),
            None => Ok(self.take_break(cx)?.map_or(Shape::General, Shape::TakeBreak)),
        })
    }

    fn subtraction_set(&self) -> Option<Endless> {
        let unguarded = self.clauses.iter().all(|clause| clause.guard.is_none());
        if !self.is_on_heaps()
            || !unguarded
            || self.stay == Stay::Move
            || !self.end.iter().all(holds_at_zero_only)
        {
            return None;
        }
        let mut sets: Vec<Endless> = Vec::new();
        for one in self.moves() {
            match &one.target {
                _ if !one.loops.is_empty() => return None,
                Target::Take(amounts) => {
                    amounts.iter().try_for_each(|node| amounts_in(node.constant()?, &mut sets))?
                }
                Target::Value(node) => amounts_below(node, &mut sets)?,
                _ => return None,
            }
        }
        Some(Endless::Union(sets))
    }
}

fn amounts_in(value: &Value, sets: &mut Vec<Endless>) -> Option<()> {
    match value {
        Value::List(items) => items.iter().try_for_each(|item| amounts_in(item, sets)),
        other => Endless::of(other).ok().map(|set| sets.push(set)),
    }
}

/// The amounts that a target such as `n-3`, `n-3..n-1` or `{n-1, n-4}` removes.
fn amounts_below(node: &Node, sets: &mut Vec<Endless>) -> Option<()> {
    let amount = |node: &Node| -> Option<Int> {
        let Op::Arith(Arith::Sub, pair) = &node.op else { return None };
        let amount: &Int = pair[1].as_int().filter(|&amount| *amount >= Int::ONE)?;
        matches!(pair[0].op, Op::Slot(0)).then(|| amount.clone())
    };
    let (least, most): (Int, Int) = match &node.op {
        Op::Group(Bracket::Set, items) => {
            return items.iter().try_for_each(|item| amounts_below(item, sets));
        }
        Op::Range(ends) => (amount(&ends[1])?, amount(&ends[0])?),
        _ => (amount(node)?, amount(node)?),
    };
    sets.push(Endless::Finite(IntSet::range(least, most)));
    Some(())
}

/// A subtraction game has no move at 0 anyway.
fn holds_at_zero_only(end: &Node) -> bool {
    match &end.op {
        Op::Const(Value::Truth(truth)) => !truth,
        Op::Or(pair) => pair.iter().all(holds_at_zero_only),
        Op::Compare(heap, links) if matches!(heap.op, Op::Slot(0)) => match &links[..] {
            [(Relation::Eq, zero)] => zero.as_int() == Some(&Int::ZERO),
            [(Relation::In, Node { op: Op::Const(Value::Set(set)), .. })] => {
                set.iter().all(|heap| heap.is_zero())
            }
            _ => false,
        },
        _ => false,
    }
}
