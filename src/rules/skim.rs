//! Goes through some of the options of a position that has too many to list.

use std::cell::Cell;

use super::Choice;
use crate::eval::{Cx, Position};
use crate::flow::{EachUntil, Flow, GO_ON, LEAVE};
use crate::number::{Int, IntSet};

/// How to go through loops that are too long to finish: their first turns, their last few, and
/// those near some landmarks.
pub struct Skim<'a> {
    pub turns: usize,
    last_turns: usize,
    pub landmarks: &'a [Int],
    /// Raised once something has been left out.
    pub skipped: Cell<bool>,
}

impl<'a> Skim<'a> {
    pub fn new(turns: usize, landmarks: &'a [Int]) -> Self {
        Self { turns, last_turns: 1000, landmarks, skipped: Cell::new(false) }
    }

    /// So many turns at each end.
    pub fn of_ends(turns: usize) -> Self {
        Self { last_turns: turns, ..Self::new(turns, &[]) }
    }

    /// Visits the options of a choice, or some of them if they are many.
    pub fn each(
        &self,
        choice: Choice,
        cx: &Cx,
        visit: &mut dyn FnMut(&[Position]) -> Flow,
    ) -> Flow {
        if let Choice::Run(low, high) = choice
            && let Some(some) = self.thin(&IntSet::range(low.clone(), high.clone()))
        {
            return some.iter().each_until(|heap| visit(&[Position::Heap(heap)]));
        }
        let mut turns: usize = 0;
        let listed = choice.each(cx, &mut |heaps| {
            turns += 1;
            if turns > self.turns { LEAVE } else { visit(heaps) }
        });
        self.skipped.set(self.skipped.get() || turns > self.turns);
        // Only this choice is cut short: the visitor has not asked to leave.
        if turns > self.turns { GO_ON } else { listed }
    }

    pub fn thin(&self, set: &IntSet) -> Option<IntSet> {
        let (first, last) =
            set.first().zip(set.last()).filter(|_| set.len().clamped() > self.turns)?;
        self.skipped.set(true);
        let near = self.landmarks.iter().map(|landmark| (landmark - 3, landmark + 3));
        let kept = IntSet::from_runs(
            near.chain([
                (first.clone(), first + self.turns as i64),
                (last - self.last_turns as i64, last.clone()),
            ])
            .collect(),
        );
        Some(kept.except(&kept.except(set)))
    }
}
