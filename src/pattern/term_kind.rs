//! What the terms of a pattern stand for.

use crate::eval::Question;
use crate::solver::{Play, Want};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    /// Sprague-Grundy values.
    Value,
    /// 0 where the mover loses, and 1 where the mover wins.
    Outcome,
    /// 1 if Left wins by starting, plus 2 if Right does.
    PartizanOutcome,
}

impl From<Want> for TermKind {
    fn from(want: Want) -> Self {
        match want {
            Want::Value => Self::Value,
            Want::Outcome => Self::Outcome,
        }
    }
}

impl TermKind {
    /// How samples and formulas hold such a term: as a number, or as whether it is 0.
    pub fn held_as(self) -> Want {
        match self {
            Self::Value | Self::PartizanOutcome => Want::Value,
            Self::Outcome => Want::Outcome,
        }
    }

    /// What such a term tells about a position.
    pub fn tells(self) -> Want {
        match self {
            Self::Value => Want::Value,
            Self::Outcome | Self::PartizanOutcome => Want::Outcome,
        }
    }

    /// Whether a term has one answer for each starter.
    pub fn is_by_starter(self) -> bool {
        self == Self::PartizanOutcome
    }

    /// Whether the term of a sum is the xor of those of its parts.
    pub(super) fn adds(self, play: Play) -> bool {
        self == Self::Value && play == Play::Normal
    }

    /// The function that gives such a term in a rule.
    pub(super) fn question(self, play: Play) -> Question {
        match (self.tells(), play) {
            (Want::Value, Play::Normal) => Question::Sg,
            (Want::Value, Play::Misere) => Question::MisereSg,
            (Want::Outcome, Play::Normal) => Question::Outcome,
            (Want::Outcome, Play::Misere) => Question::MisereOutcome,
        }
    }

    /// The name of an exported function.
    pub fn function_name(self) -> &'static str {
        match self {
            Self::Value => "sg",
            Self::Outcome => "loses",
            Self::PartizanOutcome => "outcome",
        }
    }

    /// What that function gives.
    pub fn description(self) -> &'static str {
        match self {
            Self::Value => "Sprague-Grundy values",
            Self::Outcome => "losing positions",
            Self::PartizanOutcome => "outcomes (0 is P, 1 is L, 2 is R, 3 is N)",
        }
    }
}
