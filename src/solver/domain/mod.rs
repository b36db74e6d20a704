//! The kinds of position that searches run on. A search sees only keys, and gets their options here.

mod boards;
mod lists;
mod machines;
mod tuples;
mod turns;

use std::rc::Rc;

pub use turns::{Turn, Turns};

use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::rules::{Key, Options, Ruleset};

/// Makes a domain on another thread.
pub type Fork<K> = Box<dyn Fn() -> Box<dyn Domain<Key = K>> + Sync>;

/// Positions and the moves between them.
pub trait Domain {
    type Key: Copy;

    /// Appends the options that `mover` has. It appends none, and returns false, if it cannot list them.
    fn options(
        &mut self,
        at: Self::Key,
        mover: Player,
        into: &mut Options<Self::Key>,
        cx: &Cx,
    ) -> Result<bool>;

    /// A guess at how hard a position is, such as the number of its digits or cells.
    fn size(&self, at: Self::Key) -> u32;

    /// The same domain for other threads, if its moves need no evaluator. Its keys must mean the same
    /// there, so each must depend on the position alone.
    fn fork(&self) -> Option<Fork<Self::Key>> {
        None
    }
}

/// A kind of position whose small members are packed into keys below 2^63, and have compiled moves.
/// `space.rs` numbers the others, and leaves their moves to the evaluator.
pub trait Kind: Domain<Key = Key> {
    fn pack(&self, position: &Position) -> Option<Key>;

    fn unpack(&self, key: Key) -> Position;

    /// A part without its sign, and whether it stands for that with the players swapped.
    fn unsigned(&self, part: Key) -> (Key, bool) {
        (part, false)
    }

    /// About how many more moves Left has than Right.
    fn lead(&self, _at: Key) -> i64 {
        0
    }
}

pub fn kind_of(rules: &Rc<Ruleset>, cx: &Cx) -> Result<Option<Box<dyn Kind>>> {
    Ok(if !rules.def.is_shaped() {
        Some(Box::new(tuples::Tuples::new(rules)))
    } else if rules.def.is_on_lists() {
        Some(Box::new(lists::Lists::new(rules)))
    } else if let Some(tiling) = rules.tiling(cx)? {
        Some(Box::new(boards::Boards::new(rules, tiling)))
    } else {
        None
    })
}
