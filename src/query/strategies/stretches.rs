//! Long stretches of equal values, where every option is a rising function of the heap.
//!
//! If each condition is the same at both ends of a span of heaps, and each option stays within one
//! earlier stretch, the whole span has one value. Spans are found by galloping.

use crate::diagnostic::{Error, Result, unless_faulty};
use crate::eval::{Cx, Frame, Node, Op, Position};
use crate::number::{Int, mex};
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::rules::{Move, Ruleset, Target};
use crate::solver::{Fact, Play};

/// The heaps that are taken from the table.
const FIRST: usize = 64;

/// The first heap and the value of each stretch, and the heap after the last.
#[derive(Default)]
pub struct Stretches {
    runs: Vec<(Int, u32)>,
    end: Int,
    failed: bool,
}

/// The least and the greatest option of a move.
fn ends(target: &Target) -> Option<[&Node; 2]> {
    let Target::Value(node) = target else { return None };
    Some(if let Op::Range(ends) = &node.op { [&ends[0], &ends[1]] } else { [node, node] })
}

impl Stretches {
    pub fn bytes(&self) -> usize {
        // No heap is larger than the end.
        self.runs.capacity() * (size_of::<(Int, u32)>() + self.end.bits() as usize / 8)
    }

    /// The number of stretches that start at or before a heap.
    fn place(&self, heap: &Int) -> usize {
        self.runs.partition_point(|(first, _)| first <= heap)
    }

    fn push(&mut self, value: u32, end: Int) {
        let first = std::mem::replace(&mut self.end, end);
        self.runs
            .extend(self.runs.last().is_none_or(|last| last.1 != value).then_some((first, value)));
    }

    /// The value of all heaps from the next to `last`, if their ends show that they have one.
    fn common(&self, last: &Int, rules: &Ruleset, play: Play, cx: &Cx) -> Result<Option<u32>> {
        let frames = || [&self.end, last].map(|heap| Frame::new([heap.clone()]));
        let both = |node: &Node| frames().map(|mut frame| node.value(&mut frame, cx));
        let steady = |test: &Option<Node>, absent: bool| match test.as_ref().map(both) {
            None => Ok::<_, Error>(Some(absent)),
            Some([early, late]) => Ok(Some(early?.into_truth()?)
                .filter(|&early| late.is_ok_and(|late| late == crate::eval::Value::Truth(early)))),
        };
        let (Some(ended), mut values) = (steady(&rules.end, false)?, Vec::new()) else {
            return Ok(None);
        };
        for clause in rules.clauses.iter().filter(|_| !ended) {
            let Some(applies) = steady(&clause.guard, true)? else { return Ok(None) };
            for [low, high] in
                clause.moves.iter().filter(|_| applies).filter_map(|one| ends(&one.target))
            {
                let is_single = std::ptr::eq(low, high);
                let [[a, b], [c, d]] = [both(low), both(high)];
                let [low, late_low, high, late_high] =
                    [a?.into_int()?, b?.into_int()?, c?.into_int()?, d?.into_int()?];
                let (from, to) = (self.place(&low), self.place(&high));
                if late_high < low {
                    continue;
                } else if late_high >= self.end
                    || low.is_negative()
                    || (from, to) != (self.place(&late_low), self.place(&late_high))
                    || (from >= to && late_low > high && !is_single)
                {
                    return Ok(None);
                }
                cx.budget.spend(2 * (to + 1 - from) as u64)?;
                values.extend(self.runs[from - 1..to].iter().map(|run| u64::from(run.1)));
            }
        }
        Ok(Some(if values.is_empty() { play.terminal() } else { mex(values) as u32 }))
    }

    fn extend(&mut self, last: &Int, rules: &Ruleset, play: Play, cx: &Cx) -> Result<()> {
        let mut step = Int::ZERO;
        while self.end <= *last && !self.failed {
            cx.budget.spend(500)?;
            match self.common(&(&self.end + &step), rules, play, cx)? {
                // With values that change all the time, a table does better.
                _ if self.runs.len() as u64 > 4 * self.end.bits().pow(2) => self.failed = true,
                Some(value) => {
                    self.push(value, &(&self.end + &step) + 1);
                    step = &(&step * 2) + 1;
                }
                None if step.is_zero() => self.failed = true,
                None => step = step.shr(2),
            }
        }
        Ok(())
    }
}

pub fn accepts(rules: &Ruleset) -> bool {
    let is_plain = |one: &Move| {
        one.loops.is_empty()
            && ends(&one.target).is_some_and(|ends| ends.into_iter().all(Node::rises))
    };
    rules.has_only_thresholds() && rules.moves().all(is_plain)
}

pub fn attempt(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    let Some(last) = question.farthest.heap().filter(|last| last.bits() > 20) else {
        return Ok(Attempt::PASS);
    };
    side.grow(FIRST, question.want, 0, cx)?;
    let Some(values) = side.table.stretch(0..FIRST) else { return Ok(Attempt::PASS) };
    let stretches = &mut side.caches.stretches;
    for heap in stretches.end.clamped()..FIRST {
        stretches.push(values.at(heap), (heap + 1).into());
    }
    let extended = cx.budget.within(work, || stretches.extend(last, &side.rules, side.play, cx));
    stretches.failed |= unless_faulty(extended)?.flatten().is_none();
    if stretches.end <= *last || question.positions.len() > 1 << 22 {
        return Ok(Attempt::PASS);
    }
    let value = |position: &Position| {
        position.heap().map(|heap| stretches.runs[stretches.place(heap) - 1].1)
    };
    Column::of(question.positions, cx, |heap| Ok(value(heap).map_or(Fact::UNKNOWN, Fact::of_value)))
        .map(Attempt::Settled)
}
