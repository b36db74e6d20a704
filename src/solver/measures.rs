//! The numbers that a position can be worth.

use super::fold::Algebra;
use super::space::{Grain, Key, Space};
use super::{Play, Table};
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::number::mex;

/// The Sprague-Grundy value, or its misère counterpart.
pub struct Nimbers<'a> {
    pub play: Play,
    /// Only in normal play do the values of parts add.
    pub grain: Grain,
    /// The values of the first game's small heaps.
    pub table: Option<&'a Table>,
}

impl Algebra for Nimbers<'_> {
    fn grain(&self) -> Grain {
        self.grain
    }

    #[inline]
    fn fold(&mut self, [options, _]: [&[u32]; 2], _: &Cx) -> Result<u32> {
        Ok(match options {
            [] => self.play.terminal(),
            _ => mex(options.iter().map(|&value| value.into())) as u32,
        })
    }

    #[inline]
    fn add(&mut self, parts: &mut [u32], _: &Cx) -> Result<u32> {
        Ok(parts.iter().fold(0, |sum, value| sum ^ value))
    }

    #[inline]
    fn given(&self, key: Key, space: &Space, cx: &Cx) -> Result<Option<u32>> {
        match space.as_heap(key).and_then(|heap| self.table?.get(heap)) {
            None if self.grain == Grain::Apart => space.value_elsewhere(key, cx),
            listed => Ok(listed),
        }
    }
}

/// The length of play when the winner hurries and the loser delays.
pub struct Lengths(pub Play);

impl Algebra for Lengths {
    fn grain(&self) -> Grain {
        Grain::InTurn
    }

    fn fold(&mut self, [options, _]: [&[u32]; 2], _: &Cx) -> Result<u32> {
        let lost = options.iter().filter(|&&length| length % 2 == self.0.terminal());
        Ok(lost.min().or(options.iter().max()).map_or(0, |length| length + 1))
    }
}
