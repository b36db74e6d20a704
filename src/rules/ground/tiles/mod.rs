//! The lister for pieces that are the same all over a board or a row. A part is moved to the corner and
//! turned to its least image, so it has one key wherever it lies.

mod bits;
mod kernel;
mod lanes;
mod large;
mod pieces;
mod small;

use super::lister::{Cut, Lister, Workspace};
use crate::forms::Player;
use crate::rules::{Key, Options};
use kernel::Tally;
use large::Large;
pub use pieces::{Pieces, Way};
use small::Small;

#[derive(Default)]
pub struct Scratch {
    small: small::Scratch,
    large: large::Scratch,
}

pub struct Tiles {
    pub pieces: Pieces,
    pub ways: Vec<Way>,
    small: Small,
    large: Large,
    /// Whether each move leaves fewer tokens, so that play ends.
    ends: bool,
}

impl Tiles {
    pub fn new(pieces: Pieces) -> Self {
        let ends = pieces
            .all
            .iter()
            .all(|piece| piece.needs.intersection(&piece.clears).count() > piece.sets.len());
        let ways = pieces.ways();
        Self { small: Small::new(&pieces, &ways), ways, large: Large::default(), ends, pieces }
    }

    /// A row has so few different parts that even a search over whole positions is better off with their
    /// sums. Where play can cycle, though, a position must have the same key however it is reached.
    fn splits(&self, cut: Cut) -> bool {
        cut == Cut::Apart || (self.ends && self.pieces.width == 1)
    }

    /// Whether options are ordered by the moves that they leave to each player, and not by their size.
    fn is_contested(&self, cut: Cut) -> bool {
        self.pieces.sides == 2 && !self.splits(cut)
    }

    fn tally(&self, state: &[u64]) -> Tally {
        match self.small.word(state) {
            Some(word) => self.small.tally(word, self.pieces.sides),
            None => self.large_tally(&large::number(state)),
        }
    }
}

impl Lister for Tiles {
    fn key(&self, state: &[u64], workspace: &mut Workspace) -> Key {
        let whole = self.large_parts(large::number(state), false, workspace);
        whole
            .first()
            .map_or_else(|| workspace.keys.key(workspace.lister, &[], false), |part| part.key)
    }

    fn parts(&self, state: &[u64], cut: Cut, workspace: &mut Workspace) -> Vec<Key> {
        let parts = self.large_parts(large::number(state), self.splits(cut), workspace);
        parts.into_iter().map(|part| part.key).collect()
    }

    fn options(
        &self,
        state: &[u64],
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> Option<u64> {
        Some(match self.small.word(state) {
            Some(word) => self.list_small(word, mover, cut, into, workspace),
            None => self.list_large(&large::number(state), mover, cut, into, workspace),
        })
    }

    fn size(&self, state: &[u64]) -> u32 {
        self.tally(state).weight
    }

    fn lead(&self, state: &[u64]) -> i64 {
        let [left, right] = self.tally(state).moves;
        left as i64 - right as i64
    }
}
