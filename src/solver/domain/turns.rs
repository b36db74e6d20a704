//! Any game as an impartial one in normal play, with the same winners: the turn is part of the
//! position, and in misère play whoever has no move gets one that ends the game.

use std::ops::DerefMut;

use super::{Domain, Fork};
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::forms::Player;
use crate::rules::{Key, Options};
use crate::solver::Play;
use crate::solver::space::NOTHING;

/// A whole position, and a word for whatever else decides the game from there.
pub type Turn = [Key; 2];

pub struct Turns<D> {
    /// Its options must be whole positions.
    whole: D,
    play: Play,
    is_partizan: bool,
    listed: Options<Key>,
}

impl<D> Turns<D> {
    pub fn new(whole: D, play: Play, is_partizan: bool) -> Self {
        Self {
            whole,
            play,
            is_partizan,
            listed: Options { is_misere: play == Play::Misere, ..Options::default() },
        }
    }
}

impl<D: DerefMut<Target: Domain<Key = Key>>> Domain for Turns<D> {
    type Key = Turn;

    fn options(
        &mut self,
        [at, turn]: Turn,
        _: Player,
        into: &mut Options<Turn>,
        cx: &Cx,
    ) -> Result<bool> {
        self.listed.clear();
        let mover = Player::BOTH[turn as usize];
        if !self.whole.options(at, mover, &mut self.listed, cx)? || !self.listed.is_all_singles() {
            return Ok(false);
        }
        let next = turn ^ Key::from(self.is_partizan);
        let is_weighed = self.listed.weights.len() == self.listed.parts.len();
        for (place, &option) in self.listed.parts.iter().enumerate() {
            match self.whole.unsigned(option) {
                // In misère play a move that ends the game loses it, and is as good as none.
                (NOTHING, _) if self.play == Play::Misere => {}
                (NOTHING, _) => into.push(&[]),
                (option, is_negated) => {
                    into.push(&[[option, next ^ Key::from(is_negated)]]);
                    into.weights.extend(self.listed.weights.get(place).filter(|_| is_weighed));
                }
            }
        }
        if self.listed.parts.is_empty() && self.play == Play::Misere {
            into.push(&[]);
        }
        Ok(true)
    }

    fn size(&self, [at, _]: Turn) -> u32 {
        self.whole.size(at)
    }

    fn fork(&self) -> Option<Fork<Turn>> {
        let whole = self.whole.fork()?;
        let Self { play, is_partizan, .. } = *self;
        Some(Box::new(move || Box::new(Turns::new(whole(), play, is_partizan))))
    }
}
