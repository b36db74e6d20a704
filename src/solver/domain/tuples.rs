//! Heaps and tuples of numbers. A heap is its own key, and the coordinates of a tuple share one equally.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::machines::Machines;
use super::{Kind, Maker};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::number::Int;
use crate::rules::{Cut, Key, Layout, Options, Ruleset};

pub struct Tuples {
    layout: Layout,
    machines: Machines,
}

impl Tuples {
    pub fn new(rules: &Rc<Ruleset>) -> Self {
        Self { layout: Layout::widest(rules.arity()), machines: Machines::new(rules) }
    }

    fn coordinates(&self, key: Key) -> SmallVec<[i64; 8]> {
        let mut coordinates = smallvec![0; self.layout.sizes.len()];
        self.layout.unpack(key, &mut coordinates);
        coordinates
    }
}

impl Kind for Tuples {
    fn pack(&self, position: &Position) -> Option<Key> {
        self.layout.pack(position.coordinates())
    }

    fn unpack(&self, key: Key) -> Option<Position> {
        let coordinates = self.coordinates(key).into_iter().map(Int::from);
        Some(Position::new(&coordinates.collect::<SmallVec<[_; 4]>>()))
    }

    fn options(
        &mut self,
        at: Key,
        mover: Player,
        _: Cut,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        self.machines.list(at, mover, (0, || Some(self.layout.clone())), into, cx)
    }

    fn size(&self, at: Key) -> u32 {
        self.coordinates(at).iter().map(|coordinate| 64 - coordinate.leading_zeros()).sum()
    }

    fn maker(&self) -> Option<Maker> {
        let machines = self.machines.maker()?;
        let layout = self.layout.clone();
        Some(Box::new(move || Box::new(Self { layout: layout.clone(), machines: machines() })))
    }
}
