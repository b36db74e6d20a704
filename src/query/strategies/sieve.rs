//! Outcomes by a sieve, for an endless set of amounts and few lost heaps.

use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::rules::{Ruleset, Shape};
use crate::solver::{Fact, Want};

pub fn accepts(rules: &Ruleset, cx: &Cx) -> Result<bool> {
    Ok(matches!(rules.shape(cx)?, Shape::Subtraction(set) if !set.is_finite()))
}

pub fn attempt(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    let (Shape::Subtraction(set), Some(last), Want::Outcome) =
        (side.rules.shape(cx)?, question.farthest.index(), question.want)
    else {
        return Ok(Attempt::PASS);
    };
    let sieve = &mut side.caches.sieve;
    if cx.budget.within(work, || sieve.cover(last.saturating_add(1), set, side.play, cx))?
        != Some(true)
    {
        return Ok(Attempt::PASS);
    }
    Ok(Attempt::Settled(match question.positions.heaps() {
        Some(heaps) => Column::Dense(sieve.outcomes().clone(), heaps, Want::Outcome),
        None => Column::of(question.positions, cx, |heap| {
            let outcome = heap.index().and_then(|heap| sieve.get(heap));
            Ok(outcome.map_or(Fact::UNKNOWN, Fact::of_outcome))
        })?,
    }))
}
