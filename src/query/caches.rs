//! What the strategies remember. Each type is defined beside its strategy, and only that sees into it.
//!
//! The sizes are added up whenever the solver turns to another game, so none may take a long pass.

use std::cell::RefCell;

use super::Survey;
use super::guesses::Compared;
use super::partizan::{Tables, Values};
use super::periods::Tested;
use super::quotients::Quotients;
use super::strategies::{climb, fitted, graph, memo, pattern, stretches};
use super::tame::Tameness;
use super::terms::Searched;
use crate::solver::Sieve;

/// For one game in one play.
#[derive(Default)]
pub(super) struct SideCaches {
    pub climb: climb::Climb,
    pub failed_probes: memo::Failed,
    pub graph: graph::Outcomes,
    pub lines: fitted::Lines,
    pub searched: Searched,
    pub sieve: Sieve,
    pub stretches: stretches::Stretches,
    // These three are a few words each, and own no other memory.
    pub compared: Compared,
    pub tested: Tested,
    pub tried: pattern::Tried,
}

impl SideCaches {
    pub fn bytes(&self) -> usize {
        self.climb.bytes()
            + self.failed_probes.bytes()
            + self.graph.bytes()
            + self.lines.bytes()
            + self.searched.bytes()
            + self.sieve.size()
            + self.stretches.bytes()
    }
}

/// For the strategies that need both plays of a game, or both players. A cache is borrowed for as long
/// as its strategy runs, and meanwhile a rule may ask about another game.
#[derive(Default)]
pub(super) struct GameCaches {
    pub forms: RefCell<Values>,
    /// For each play, the pattern of a game with scores or extra moves.
    pub in_turns: [RefCell<Option<Survey>>; 2],
    pub quotients: RefCell<Option<Quotients>>,
    pub tameness: RefCell<Tameness>,
    pub winners: RefCell<Tables>,
}

impl GameCaches {
    pub fn is_busy(&self) -> bool {
        self.forms.try_borrow_mut().is_err()
            || self.quotients.try_borrow_mut().is_err()
            || self.tameness.try_borrow_mut().is_err()
            || self.winners.try_borrow_mut().is_err()
    }

    /// Empties those that are not in use.
    pub fn clear(&self) {
        clear(&self.forms);
        self.in_turns.iter().for_each(clear);
        clear(&self.quotients);
        clear(&self.tameness);
        clear(&self.winners);
    }

    /// What [`Self::clear`] would free.
    pub fn bytes(&self) -> usize {
        let of_survey =
            |cache| bytes(cache, |own: &Option<Survey>| own.as_ref().map_or(0, Survey::bytes));
        bytes(&self.forms, Values::bytes)
            + self.in_turns.iter().map(of_survey).sum::<usize>()
            + bytes(&self.quotients, |known| known.as_ref().map_or(0, Quotients::bytes))
            + bytes(&self.tameness, Tameness::bytes)
            + bytes(&self.winners, Tables::bytes)
    }
}

fn clear<T: Default>(cache: &RefCell<T>) {
    if let Ok(mut cache) = cache.try_borrow_mut() {
        *cache = T::default();
    }
}

fn bytes<T>(cache: &RefCell<T>, bytes: impl FnOnce(&T) -> usize) -> usize {
    cache.try_borrow().map_or(0, |cache| bytes(&cache))
}
