//! The part of a trial that waits for a question: the tests at the very point that is asked about.

use itertools::Itertools;

use super::far::BITS;
use super::test::{Effort, Finding};
use super::{Failure, Subject, Trial, breakage};
use crate::budget::SECOND;
use crate::diagnostic::{Result, brief};
use crate::eval::{Cx, Position};
use crate::number::Int;
use crate::pattern::Pattern;
use crate::pattern::input::Draft;

/// The work that one formula spends on the fuller tests. A long list of questions gets only a few
/// moves tested at each of the rest.
const PATIENCE: u64 = SECOND / 2;
const FEW_MOVES: Effort = Effort { work: 2000, turns: 1 };
/// The work for solving a point at which the formula cannot be tested by the options.
const SOLVING: u64 = SECOND / 200;
/// The most items of a list that are kept when it is shrunk.
const KEPT: usize = 6;

pub enum Reply {
    /// The formula may answer, if it covers the point.
    Passes,
    /// It must not answer there, for this reason.
    Doubt(String),
    /// It is wrong somewhere, and must answer no more.
    Breaks(String),
}

impl Pattern {
    /// Tests a formula at a point that is asked about. One that is proved, or cut down to its table,
    /// needs no test.
    pub fn try_at(&self, point: &Position, subject: &mut dyn Subject, cx: &Cx) -> Result<Reply> {
        let Some(record) = self.record.as_ref().filter(|_| self.covers(point)) else {
            return Ok(Reply::Passes);
        };
        let Ok(mut record) = record.try_borrow_mut() else {
            return Ok(Reply::Doubt("the pattern is needed for its own test".into()));
        };
        let before = cx.budget.spent();
        let mut trial = Trial::new(self, subject, &mut record, cx);
        let tested = cx.apart(|| trial.test_asked(point));
        trial.require_clear_tests();
        let failure = trial.failure;
        record.asked_work += cx.budget.spent() - before;
        tested?;
        Ok(match failure {
            None => Reply::Passes,
            Some(Failure::Doubt(why)) => Reply::Doubt(why),
            Some(Failure::Breaks(point)) => Reply::Breaks(breakage(&point)),
        })
    }
}

impl Trial<'_> {
    fn test_asked(&mut self, point: &Position) -> Result<()> {
        let is_patient = self.record.asked_work <= PATIENCE;
        if !is_patient && point.shaped().is_none() {
            return self.probe_briefly(point, FEW_MOVES);
        }
        let draft = self.record.input.draft(point);
        // Each option of a long list costs a pass over it.
        let effort = match draft.length() {
            ..=64 => Effort { work: SECOND / 1000, ..Effort::QUICK },
            length => Effort { work: SECOND / 1000 + 500 * length as u64, turns: 1 },
        };
        if !self.probe(point, effort)? && !self.try_shrunk(&draft)? && !self.is_broken() {
            self.doubt(format!(
                "the pattern could not be tested at {}, nor at any smaller position like it",
                brief(point)
            ));
        }
        if is_patient { self.scan_below(&draft) } else { Ok(()) }
    }

    /// Tests all moves at points with the same low bits, the same high bits, or the same order among
    /// their numbers, for as long as that can be done. Returns whether it could at some.
    fn try_shrunk(&mut self, draft: &Draft) -> Result<bool> {
        let input = self.record.input.clone();
        let mut is_tested = false;
        for kept in self.shortened(draft) {
            let values = kept.open_slots(&input).into_iter().map(|slot| &kept[slot]);
            let values = values.sorted().dedup().collect_vec();
            let rank = |number: &Int| {
                Int::from(
                    values.partition_point(|&value| value < number)
                        + usize::from(!values[0].is_zero()),
                )
            };
            is_tested |= self.settles(&input.point(kept.map(&input, rank)))?;
            let length = values.last().map_or(0, |most| most.bits()) as usize;
            for bits in (2..length).step_by(2) {
                let low = |number: &Int| number & &Int::from((1_u64 << bits) - 1);
                let low = self.settles(&input.point(kept.map(&input, low)))?;
                let high = |number: &Int| number.shr(length - bits);
                let high = self.settles(&input.point(kept.map(&input, high)))?;
                is_tested |= low || high;
                if !(low && high) || bits > 32 {
                    break;
                }
            }
        }
        Ok(is_tested)
    }

    /// Whether the formula is seen to be right at a point, by its options or else by solving it.
    pub(super) fn settles(&mut self, point: &Position) -> Result<bool> {
        if self.probe(point, Effort::QUICK)? {
            return Ok(true);
        }
        let finding = self.compare(point, SOLVING)?;
        match finding {
            Finding::Breaks => self.failure = Some(Failure::Breaks(point.clone())),
            Finding::Obeys => _ = self.record.count(point),
            _ => {}
        }
        Ok(finding == Finding::Obeys)
    }

    /// The draft itself; with long sequences, their starts, their ends, and a spread.
    fn shortened(&self, draft: &Draft) -> Vec<Draft> {
        if draft.length() <= KEPT {
            return vec![draft.clone()];
        }
        let part = |way: usize| {
            draft.cut(&self.record.input, |own| {
                // The length keeps its parity.
                let length = own.len().min(KEPT - own.len() % 2);
                let (first, step) = match way {
                    0 => (0, 1),
                    1 => (own.len() - length, 1),
                    _ => (0, (own.len() / KEPT).max(1)),
                };
                own[first..].iter().step_by(step).take(length).cloned().collect()
            })
        };
        (0..3).map(part).collect()
    }

    /// Scans for the places below a point at which the rules turn. For one number up to 10^18 the
    /// general trial has done that.
    fn scan_below(&mut self, draft: &Draft) -> Result<()> {
        if self.record.input.arity() == Some(1) && draft[(0, 0)].bits() <= BITS.into() {
            return Ok(());
        }
        let input = self.record.input.clone();
        for kept in self.shortened(draft).iter().take(2) {
            self.scan_numbers(kept, kept)?;
            let slots = kept.open_slots(&input);
            let largest = slots.iter().map(|&slot| &kept[slot]).max();
            let Some(largest) = largest.filter(|largest| slots.len() > 1 && !largest.is_zero())
            else {
                continue;
            };
            let scaled = |steps: &Int| {
                input.point(kept.map(&input, |number| (number * steps).div_mod(largest).0))
            };
            self.scan(&scaled, 0, largest)?;
        }
        if input.arity().is_none() {
            let start = |steps: &Int| {
                input.point(draft.cut(&input, |own| own[..own.len().min(steps.clamped())].to_vec()))
            };
            self.scan(&start, 1, &draft.length().into())?;
        }
        Ok(())
    }
}
