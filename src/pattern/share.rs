//! The share of a heap that a move may take, and the values that follow from it.

use super::Program;
use super::tree::{call, define, quote, sum, var};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::{Node, Op};
use crate::number::Int;
use crate::rules::{Affine, Ruleset, Target};
use crate::syntax::ast::Relation;

/// With a divisor up to this, the law is also a recurrence by residues.
pub(super) const SMALL: i64 = 64;

/// An [`Affine`] form whose numbers fit a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub(super) times: i64,
    pub(super) plus: i64,
    pub(super) over: i64,
}

impl Share {
    /// The most that can be taken, if the rules allow just the amounts from 1 to that.
    pub(super) fn most_taken(rules: &Ruleset) -> Option<Self> {
        let only = itertools::Itertools::exactly_one(rules.moves()).ok()?;
        (rules.is_on_heaps() && rules.conditions().next().is_none() && only.loops.is_empty())
            .then_some(())?;
        let [Node { op: Op::Range(ends), .. }] = only.target.nodes() else { return None };
        let amount = |end: &Node| Affine::HEAP.minus(&Affine::of(end)?);
        let (least, most) = match only.target {
            Target::Take(_) => (Affine::of(&ends[0])?, Affine::of(&ends[1])?),
            _ => (amount(&ends[1])?, amount(&ends[0])?),
        };
        let most = Self {
            times: most.times.to_i64()?,
            plus: most.plus.to_i64()?,
            over: most.over.to_i64()?,
        };
        let rises_slowly = 0 < most.times && most.times < most.over && most.plus < most.over;
        (least == Affine::fixed(Int::ONE) && rises_slowly && most.plus > -(1 << 60)).then_some(most)
    }

    fn at(self, heap: &Int) -> Int {
        (&(heap * self.times) + self.plus).div_mod(&self.over.into()).0
    }

    /// The least heap from which this much can be taken.
    fn first(self, most: &Int) -> Int {
        -&(&Int::from(self.plus) - &(most * self.over)).div_mod(&self.times.into()).0
    }

    /// The value of a heap. All the steps back during which f stays the same are taken at once.
    pub(super) fn value(self, heap: &Int, budget: &Budget) -> Result<Int> {
        let mut heap = heap.clone();
        loop {
            budget.spend(10 * heap.cost())?;
            let most = self.at(&heap).max(Int::ZERO);
            let past = &heap - &self.first(&most);
            if most.is_zero() || past.is_zero() {
                return Ok(most);
            }
            heap = &(&heap - &past) - &(-&past).div_mod(&(&most + 1)).1;
        }
    }

    /// The last heap up to `high` with this value.
    pub(super) fn last_with(self, value: &Int, high: &Int, budget: &Budget) -> Result<Option<Int>> {
        let mut heap = if value.is_zero() {
            (&self.first(&Int::ONE) - 1).min(high.clone())
        } else {
            self.first(value)
        };
        while heap <= *high {
            budget.spend(20 * heap.cost())?;
            // The next is the last n with n - f(n) - 1 = heap, if f did not rise there; else the one before.
            let rest = &(&(&heap + 1) * self.over) + self.plus;
            let mut next = rest.div_mod(&(self.over - self.times).into()).0;
            while next > heap
                && (&(&next - &self.at(&next)) - 1 > heap || self.at(&next) > self.at(&(&next - 1)))
            {
                next = &next - 1;
            }
            let step = &self.at(&next) + 1;
            let same = (&(&self.first(&step) - 1).min(high.clone()) - &next).div_mod(&step).0;
            if next > *high || next <= heap {
                return Ok(Some(heap));
            }
            heap = &next + &(&same.max(Int::ZERO) * &step);
        }
        Ok(None)
    }

    pub(super) fn program(self) -> Program {
        let share = sum([(self.times, var("n"))], self.plus) / self.over;
        if (self.times, self.plus) == (1, 0) && self.over <= SMALL {
            let back = call("g", [var("n") - share.clone() - 1]);
            return Program::on_heap((var("n") % self.over).is(Relation::Eq, 0).then(share, back));
        }
        let first = sum([(self.over, quote("most(n)"))], self.times - 1 - self.plus);
        let past = var("n") - if self.times == 1 { first } else { first / self.times };
        let body = "if most(n) <= 0 then 0 else if past(n) == 0 then most(n) else g(n - (past(n) + most(n))/(most(n) + 1)*(most(n) + 1))";
        Program::on_heap(quote(body))
            .with([define("most", &["n"], share), define("past", &["n"], past)])
    }
}
