//! The small parts of boards and strings whose rules only use cells up.

use std::rc::Rc;

use super::{Domain, Fork, Kind};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::rules::{Key, NEGATED, Options, Ruleset, SmallBoards, Tiling};

pub struct Boards {
    /// A helping thread has no rules, and unpacks nothing.
    rules: Option<Rc<Ruleset>>,
    small: SmallBoards,
}

impl Boards {
    pub fn new(rules: &Rc<Ruleset>, tiling: &Tiling) -> Self {
        Self { rules: Some(rules.clone()), small: SmallBoards::new(tiling.moves.clone()) }
    }
}

impl Domain for Boards {
    type Key = Key;

    fn options(
        &mut self,
        at: Key,
        mover: Player,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        let first = into.parts.len();
        let (key, is_negated) = self.unsigned(at);
        let mover = if is_negated { mover.other() } else { mover };
        self.small.list(key, mover, into, cx.budget.simd());
        if is_negated {
            into.parts[first..].iter_mut().for_each(|part| *part ^= NEGATED);
        }
        cx.budget.spend(100 + 20 * (into.parts.len() - first) as u64)?;
        Ok(true)
    }

    fn size(&self, at: Key) -> u32 {
        self.small.weight(at & !NEGATED)
    }

    fn fork(&self) -> Option<Fork<Key>> {
        let small = self.small.maker();
        Some(Box::new(move || Box::new(Self { rules: None, small: small() })))
    }
}

impl Kind for Boards {
    /// A key stands for a part in its standard form, which only splitting a position gives.
    fn pack(&self, _: &Position) -> Option<Key> {
        None
    }

    fn unpack(&self, key: Key) -> Position {
        let tiling = self.rules.as_ref().and_then(|rules| rules.known_tiling());
        tiling.expect("only the main thread unpacks").position(key & !NEGATED)
    }

    fn unsigned(&self, part: Key) -> (Key, bool) {
        (part & !NEGATED, part & NEGATED != 0)
    }

    fn lead(&self, at: Key) -> i64 {
        let (key, is_negated) = self.unsigned(at);
        if is_negated { -self.small.lead(key) } else { self.small.lead(key) }
    }
}
