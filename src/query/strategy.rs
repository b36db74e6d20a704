//! What a strategy is asked, and what it may reply.

use std::rc::Rc;

use super::side::Side;
use super::strategies::Strategy;
use super::thresholds::SPARSE;
use super::{Column, Positions};
use crate::basis::Basis;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::eval::Position;
use crate::solver::Want;

/// Positions of one game that no earlier step of the plan has settled. There is at least one.
pub struct Question<'a> {
    pub positions: &'a Positions,
    pub farthest: Position,
    pub want: Want,
}

impl Question<'_> {
    /// Whether they are a good share of all heaps up to the farthest.
    pub fn is_dense(&self) -> bool {
        self.farthest.heap().is_some_and(|last| last.clamped() / SPARSE < self.positions.len())
    }
}

/// A column may leave some of its positions to the next step.
pub enum Attempt {
    Settled(Column),
    ByLaw(Column, Basis),
    /// The reasons become the notes of a `?`. A strategy for another kind of question gives none.
    Declined(Vec<Rc<str>>),
}

impl Attempt {
    pub const PASS: Self = Self::Declined(Vec::new());

    pub fn because(reason: &str) -> Self {
        Self::Declined(vec![reason.into()])
    }
}

/// One step of a plan for positions of one game.
pub(super) enum Step {
    /// An attempt that bounds its own work.
    Try(Strategy, fn(&mut Side, &Question, &Cx) -> Result<Attempt>),
    /// An attempt that is allowed this much work, times the user's `effort`.
    Within(u64, Strategy, fn(&mut Side, &Question, u64, &Cx) -> Result<Attempt>),
}

impl Step {
    pub fn strategy(&self) -> Strategy {
        let (Self::Try(strategy, _) | Self::Within(_, strategy, _)) = *self;
        strategy
    }

    pub fn attempt(&self, side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
        if !side.acceptance.accepts(self.strategy(), &side.rules, cx)? {
            return Ok(Attempt::PASS);
        }
        match *self {
            Self::Try(_, attempt) => attempt(side, question, cx),
            Self::Within(work, _, attempt) => attempt(side, question, cx.budget.scaled(work), cx),
        }
    }
}
