//! What a search gets from ground rules: the options of a state, as keys.

use super::keys::Keys;
use super::tiles;
use crate::cpu::Simd;
use crate::forms::Player;
use crate::rules::{Key, Options};

/// The weight of an option after which the players have equally many moves.
pub const EVEN: i64 = 1 << 15;

/// How a search takes a position that falls apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// As its parts, whose values it adds.
    Apart,
    /// As one key where that is practical. An option in which nobody can move may be the empty sum.
    Whole,
}

/// What one thread brings to a call of a lister.
pub struct Workspace<'b> {
    /// The number of the lister.
    pub lister: usize,
    pub keys: &'b Keys,
    pub scratch: &'b mut Scratch,
    pub simd: Simd,
}

#[derive(Default)]
pub struct Scratch {
    pub(super) tiles: tiles::Scratch,
    pub(super) flat: super::flat::Scratch,
}

/// The moves of a frame, compiled. A state is a few words, the lowest first.
pub trait Lister: Send + Sync {
    /// The key of a whole state.
    fn key(&self, state: &[u64], workspace: &mut Workspace) -> Key;

    /// The keys of the parts of a state.
    fn parts(&self, state: &[u64], cut: Cut, workspace: &mut Workspace) -> Vec<Key>;

    /// Appends the options with their weights, and returns the work. With `None` it has appended nothing,
    /// and the evaluator has to list them.
    fn options(
        &self,
        state: &[u64],
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> Option<u64>;

    /// A guess at how hard a state is.
    fn size(&self, state: &[u64]) -> u32;

    /// How many more moves Left has than Right.
    fn lead(&self, state: &[u64]) -> i64;
}

/// The weight of a whole option of a partizan game: the fewer moves it leaves to the opponent against those
/// that it leaves to the mover, the sooner it is tried.
#[inline(always)]
pub fn contested(moves: [u64; 2], mover: Player) -> u32 {
    (EVEN + moves[mover.other() as usize] as i64 - moves[mover as usize] as i64).clamp(1, 2 * EVEN)
        as u32
}
