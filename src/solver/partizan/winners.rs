//! The table of who wins the heaps 0, 1, 2, …, for as long as each move leaves one smaller heap.

use std::rc::Rc;

use crate::diagnostic::{Result, unless_faulty};
use crate::eval::Cx;
use crate::flow::{GO_ON, LEAVE};
use crate::forms::Player;
use crate::rules::{Choice, Ruleset};
use crate::solver::{Outcome, PartizanOutcome, Play, Store};

#[derive(Default)]
pub struct Winners {
    /// As in [`PartizanOutcome::LETTERS`].
    pub codes: Rc<Store>,
    /// For each player, the heaps that are lost with that player to move.
    lost: [Vec<u32>; 2],
    /// Whether the next heap has another kind of move, or a rule that fails.
    pub is_closed: bool,
}

impl Winners {
    pub fn bytes(&self) -> usize {
        self.codes.len() + 4 * (self.lost[0].capacity() + self.lost[1].capacity())
    }

    /// Whether `mover` wins the next heap; `None` if the table cannot tell.
    fn wins(&self, rules: &Ruleset, mover: Player, play: Play, cx: &Cx) -> Result<Option<bool>> {
        let (heap, lost) = (self.codes.len(), &self.lost[mover.other() as usize]);
        let (mut can_move, mut wins) = (false, false);
        let listed = rules.choices(&heap.into(), cx, &mut |choice| {
            can_move = true;
            wins |= match choice {
                Choice::Parts([]) => play == Play::Normal,
                Choice::Parts([only]) if let Some(to) = only.index().filter(|&to| to < heap) => {
                    PartizanOutcome::for_starter(self.codes.at(to), mover.other()) == Outcome::P
                }
                Choice::Run(low, high) if high.clamped() < heap => {
                    let first = lost.partition_point(|&to| (to as usize) < low.clamped());
                    lost.get(first).is_some_and(|&to| to as usize <= high.clamped())
                }
                _ => return LEAVE,
            };
            cx.budget.spend(20).and(GO_ON)
        });
        let is_whole = unless_faulty(listed)?.is_some_and(|flow| flow.is_continue());
        Ok(is_whole.then_some(wins || (!can_move && play == Play::Misere)))
    }

    pub fn extend(
        &mut self,
        length: usize,
        rules: &Rc<Ruleset>,
        play: Play,
        cx: &Cx,
    ) -> Result<()> {
        while self.codes.len() < length.min(u32::MAX as usize) && !self.is_closed {
            cx.budget.progress("heaps", self.codes.len() as u64, length as u64);
            let [left, right] =
                Player::BOTH.map(|mover| self.wins(rules.of(mover), mover, play, cx));
            let (Some(left), Some(right)) = (left?, right?) else {
                self.is_closed = true;
                break;
            };
            for (lost, wins) in self.lost.iter_mut().zip([left, right]) {
                lost.extend((!wins).then_some(self.codes.len() as u32));
            }
            Rc::make_mut(&mut self.codes).push(u32::from(left) + 2 * u32::from(right));
        }
        Ok(())
    }
}
