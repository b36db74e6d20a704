//! The sound search, for games in which play can cycle or grow without bound.
//!
//! Only what is forced is ever settled: a position is N once one option is P, P once all are N,
//! and D when a finite set of positions certifies it. Everything else stays unknown.

mod best_first;
mod certificate;
mod claim;
mod closure;
mod compact;
mod dense;
mod frontier;
mod graph;
mod ledger;
mod values;

pub use claim::Claim;
pub use closure::Closure;
pub use ledger::Ledger;

use super::Play;
use super::space::{Key, Space};

use crate::diagnostic::{Error, Result, unless_faulty};
use crate::eval::Cx;
use graph::Graph;

/// The positions that a target may touch in the first round. Each round allows four times more.
const FIRST_ROUND: usize = 4096;
/// A failed attempt is wasted work, so after a run of them the share shrinks, by up to this much.
const THRIFT: usize = 64;

pub struct Search {
    pub ledger: Ledger,
    graph: Graph,
    tried_dense: bool,
}

impl Search {
    pub fn new(play: Play) -> Self {
        Self { ledger: Ledger::new(play), graph: Graph::default(), tried_dense: false }
    }

    /// How many positions have been looked at; one that was looked at twice counts twice.
    pub fn touched(&self) -> u64 {
        self.graph.touched
    }

    pub fn bytes(&self) -> usize {
        self.ledger.bytes()
    }

    /// The first error in a rule since the last call. It matters only if something stayed open.
    pub fn take_fault(&mut self) -> Option<Error> {
        self.graph.fault.take()
    }

    /// Tries once to take the graph whole. A rule that fails is left for the search to meet.
    pub fn try_dense(&mut self, target: Key, space: &mut Space, cx: &Cx) -> Result<()> {
        if std::mem::replace(&mut self.tried_dense, true) {
            return Ok(());
        }
        let work = cx.budget.scaled(10 * crate::budget::SECOND);
        let settled = cx.budget.within(work, || dense::settle(target, &mut self.ledger, space, cx));
        unless_faulty(settled).map(drop)
    }

    /// Settles the outcomes of `targets`, for as long as the budget lasts. No target may touch
    /// more than `most` positions in one round.
    pub fn outcomes(
        &mut self,
        targets: &[Key],
        most: usize,
        space: &mut Space,
        cx: &Cx,
    ) -> Result<()> {
        let mut open: Vec<Key> = targets.to_vec();
        let mut allowed: usize = FIRST_ROUND.min(most);
        loop {
            let before: u64 = self.graph.touched;
            let (mut kept, mut share): (usize, usize) = (0, allowed);
            for index in 0..open.len() {
                cx.budget.progress(
                    "positions settled",
                    (targets.len() - open.len() + index - kept) as u64,
                    targets.len() as u64,
                );
                let target: Key = open[index];
                if self.ledger.outcome(target, space).is_some() {
                    continue;
                } else if self.graph.pursue(target, share, &mut self.ledger, space, cx)? {
                    open[kept] = target;
                    (kept, share) = (kept + 1, (share / 2).max(allowed / THRIFT).max(2));
                } else {
                    share = share.saturating_mul(2).min(allowed);
                }
            }
            open.truncate(kept);
            open.retain(|&target| self.ledger.outcome(target, space).is_none());
            // Targets in one large web of cycles are settled together or not at all.
            if open.len() > 1 {
                let share: usize = if allowed > FIRST_ROUND {
                    (self.graph.touched - before) as usize / 4
                } else {
                    0
                };
                self.graph.flood(&open, share.max(4 * open.len()), &mut self.ledger, space, cx)?;
            }
            if open.is_empty() || allowed >= most {
                self.graph.release();
                return Ok(());
            }
            // A lone target has nobody to be fair to, and starting afresh would waste its work.
            allowed = if open.len() == 1 { most } else { allowed.saturating_mul(4).min(most) };
        }
    }
}
