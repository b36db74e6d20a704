//! Depth-first search, for a position past the table that has few others below it.

use super::sizes::{cells_below, is_vast};
use crate::budget::SECOND;
use crate::diagnostic::{Fault, Result, unless_faulty};
use crate::eval::{Cx, Position};
use crate::flow::GO_ON;
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::query::thresholds::{CHEAP, FAR_BITS, GRID, LONG_LIST, PROBED_OPTIONS};
use crate::rules::{Shape, Skim};
use crate::solver::{Effort, Play, Want};

/// A quick search that failed.
struct Probe {
    from: Position,
    /// The length of the table then.
    known: usize,
    work: u64,
}

#[derive(Default)]
pub struct Failed {
    probes: Vec<Probe>,
    /// The binary digits in their positions.
    bits: u64,
}

impl Failed {
    pub fn bytes(&self) -> usize {
        self.probes.capacity() * size_of::<Probe>() + self.bits as usize / 8
    }

    fn push(&mut self, probe: Probe) {
        self.bits += probe.from.weight();
        self.probes.push(probe);
    }
}

impl Side {
    /// Whether no table at hand reaches the position, and a pattern might.
    pub fn is_beyond_tables(&self, position: &Position) -> bool {
        !self.explorer.loops()
            && match position.coordinates() {
                [heap] if self.descends() => heap.clamped() >= self.table.len(),
                [_] => position.bits() > 7 && !self.table.climbs() && self.play == Play::Misere,
                [_, _] => cells_below(position) >= GRID,
                _ => false,
            }
    }

    /// Whether it is too far for the sound search as well.
    pub fn is_far(&self, position: &Position) -> bool {
        self.is_beyond_tables(position) && (self.descends() || position.bits() > FAR_BITS)
    }

    /// Whether most of what lies below is wanted or known, so that a search has nothing to save.
    fn is_near(&self, question: &Question, position: &Position, cx: &Cx) -> bool {
        let table_is_fast = self.descends() && !matches!(self.rules.shape(cx), Ok(Shape::General));
        question.is_dense()
            || table_is_fast
            || position.index().is_some_and(|heap| {
                heap / 4 < self.table.len() && self.table.forecast(heap) < SECOND
            })
    }

    fn descend(&mut self, position: &Position, effort: Effort, cx: &Cx) -> Result<bool> {
        let key = self.explorer.key(position);
        match self.explorer.descend(key, effort, Some(&self.table), cx) {
            // A far heap may well have more options than can be listed.
            Err(error) if error.is(Fault::TooMany) || error.is(Fault::TooLarge) => Ok(false),
            probed if effort == Effort::Probe => Ok(unless_faulty(probed)? == Some(true)),
            other => other,
        }
    }

    /// A quick search, unless one has failed from a position no larger, with as long a table below it
    /// and as much work. Returns whether it was made in vain.
    fn try_quickly(&mut self, position: &Position, cx: &Cx) -> Result<bool> {
        let known = self.table.len();
        // It may add only a little to the cost of the table that would come next.
        let table = match position.heap() {
            Some(heap) if self.descends() => self.table.forecast(heap.clamped()),
            Some(_) => u64::MAX,
            None if position.shaped().is_some() => u64::MAX,
            None => (cells_below(position) as u64).saturating_mul(100),
        };
        let work = (table / 16).min(SECOND / 2);
        if self.caches.failed_probes.probes.iter().any(|failed| {
            failed.from <= *position && known <= 4 * failed.known && work <= 3 * failed.work
        }) {
            return Ok(false);
        }
        let mut options = 0_usize;
        // If a rule fails here, the search meets that itself.
        _ = cx.budget.within(CHEAP, || {
            self.rules.skim(position, &Skim::new(1, &[]), cx, &mut |choice| {
                options = options.saturating_add(choice.at_least());
                GO_ON
            })
        });
        let in_vain = options >= PROBED_OPTIONS
            || cx.budget.within(work, || self.descend(position, Effort::Probe, cx))? != Some(true);
        if in_vain {
            self.caches.failed_probes.push(Probe { from: position.clone(), known, work });
        }
        Ok(in_vain)
    }
}

pub fn quick(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let is_short = question.farthest.weight() < LONG_LIST
        && is_vast(&side.rules, &question.farthest)
        && side.rules.def.is_on_lists();
    let is_tuple = (side.rules.arity() > 1 || is_short) && !side.explorer.loops();
    if question.is_dense() || !(is_tuple || side.is_beyond_tables(&question.farthest)) {
        return Ok(Attempt::PASS);
    }
    let mut failures = 0;
    let search = |position: &Position| {
        if failures < 3
            && !side.computed(position).answers(question.want)
            && !side.is_near(question, position, cx)
        {
            failures += u32::from(side.try_quickly(position, cx)?);
        }
        Ok(side.computed(position))
    };
    Column::of(question.positions, cx, search).map(Attempt::Settled)
}

pub fn full(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    if question.is_dense() || !side.is_far(&question.farthest) {
        return Ok(Attempt::PASS);
    }
    let mut failed: Option<Position> = None;
    let search = |position: &Position| {
        if side.is_near(question, position, cx)
            || failed.as_ref().is_some_and(|failed| failed <= position)
        {
            // Only a position at or next to the end of the game is any easier.
            cx.budget.within(2000, || side.descend(position, Effort::Probe, cx))?;
        } else if side.is_far(position) {
            let won_soon = question.want == Want::Outcome
                && side.descends()
                && side.explorer.try_outcome(position, cx)?;
            if !won_soon && !side.descend(position, Effort::Full, cx)? {
                failed = Some(position.clone());
            }
        }
        Ok(side.computed(position))
    };
    Column::of(question.positions, cx, search).map(Attempt::Settled)
}
