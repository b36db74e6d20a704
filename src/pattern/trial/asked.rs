//! The part of a trial that waits for a question: the tests at the very point that is asked about.

use itertools::Itertools;

use super::far::BITS;
use super::points::numbers;
use super::test::{Effort, Finding};
use super::{Failure, Subject, Trial, breakage};
use crate::budget::SECOND;
use crate::diagnostic::{Result, brief};
use crate::eval::{Cx, Position};
use crate::number::Int;
use crate::pattern::Pattern;

/// The work that one formula spends on the fuller tests. A long list of questions gets only a few
/// moves tested at each of the rest.
const PATIENCE: u64 = SECOND / 2;
const FEW_MOVES: Effort = Effort { work: 2000, turns: 1 };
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
        let numbers = numbers(point);
        if self.record.asked_work > PATIENCE && point.shaped().is_none() {
            return self.probe_briefly(point, FEW_MOVES);
        }
        // Each option of a long list costs a pass over it.
        let effort = match numbers.len() {
            ..=64 => Effort { work: SECOND / 1000, ..Effort::QUICK },
            length => Effort { work: SECOND / 1000 + 500 * length as u64, turns: 1 },
        };
        if !self.probe(point, effort)? && !self.try_shrunk(&numbers)? && !self.is_broken() {
            self.doubt(format!(
                "the pattern could not be tested at {}, nor at any smaller position like it",
                brief(point)
            ));
        }
        if self.record.asked_work <= PATIENCE { self.scan_below(&numbers) } else { Ok(()) }
    }

    /// Tests all moves at points with the same low bits, the same high bits, or the same order among
    /// their numbers, for as long as that can be done. Returns whether it could at some.
    fn try_shrunk(&mut self, numbers: &[Int]) -> Result<bool> {
        let input = self.record.input.clone();
        let mut is_tested = false;
        for kept in self.shortened(numbers) {
            let values = kept.iter().sorted().dedup().collect_vec();
            let rank = |number: &Int| {
                Int::from(
                    values.partition_point(|&value| value < number)
                        + usize::from(!values[0].is_zero()),
                )
            };
            is_tested |= self.settles(&input.point(kept.iter().map(rank).collect()))?;
            let length = kept.iter().map(Int::bits).max().unwrap_or(0) as usize;
            for bits in (2..length).step_by(2) {
                let low = |number: &Int| number & &Int::from((1_u64 << bits) - 1);
                let low = self.settles(&input.point(kept.iter().map(low).collect()))?;
                let high = self.settles(
                    &input.point(kept.iter().map(|number| number.shr(length - bits)).collect()),
                )?;
                is_tested |= low || high;
                if !(low && high) || bits > 32 {
                    break;
                }
            }
        }
        Ok(is_tested)
    }

    /// Whether the formula is seen to be right at a point, by its options or else by solving it.
    fn settles(&mut self, point: &Position) -> Result<bool> {
        if self.probe(point, Effort::QUICK)? {
            return Ok(true);
        }
        let finding = self.compare(point, Effort::QUICK.work)?;
        if finding == Finding::Breaks {
            self.failure = Some(Failure::Breaks(point.clone()));
        }
        Ok(finding == Finding::Obeys)
    }

    /// The numbers themselves; of a long list its start, its end, and a spread.
    fn shortened(&self, numbers: &[Int]) -> Vec<Vec<Int>> {
        if self.record.input.arity().is_some() || numbers.len() <= KEPT {
            return vec![numbers.to_vec()];
        }
        // The length keeps its parity.
        let length = KEPT - numbers.len() % 2;
        let spread = numbers.iter().step_by(numbers.len() / length).take(length);
        vec![
            numbers[..length].to_vec(),
            numbers[numbers.len() - length..].to_vec(),
            spread.cloned().collect(),
        ]
    }

    /// Scans for the places below a point at which the rules turn. For one number up to 10^18 the
    /// general trial has done that.
    fn scan_below(&mut self, numbers: &[Int]) -> Result<()> {
        if self.record.input.arity() == Some(1) && numbers[0].bits() <= BITS.into() {
            return Ok(());
        }
        let input = self.record.input.clone();
        for kept in self.shortened(numbers).iter().take(2) {
            self.scan_numbers(kept, kept)?;
            let Some(largest) =
                kept.iter().max().filter(|largest| kept.len() > 1 && !largest.is_zero())
            else {
                continue;
            };
            let scaled = |steps: &Int| {
                input.point(kept.iter().map(|number| (number * steps).div_mod(largest).0).collect())
            };
            self.scan(&scaled, 0, largest)?;
        }
        if input.arity().is_none() {
            self.scan(
                &|steps| input.point(numbers[..steps.clamped()].to_vec()),
                1,
                &numbers.len().into(),
            )?;
        }
        Ok(())
    }
}
