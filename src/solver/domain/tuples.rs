//! Heaps and tuples of numbers. A heap is its own key, and the coordinates of a tuple share one equally.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::machines::Machines;
use super::{Domain, Fork, Kind};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::number::Int;
use crate::rules::{Key, Layout, Options, Ruleset};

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

impl Domain for Tuples {
    type Key = Key;

    fn options(
        &mut self,
        at: Key,
        mover: Player,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        self.machines.list(at, mover, (0, || Some(self.layout.clone())), into, cx)
    }

    fn size(&self, at: Key) -> u32 {
        self.coordinates(at).iter().map(|coordinate| 64 - coordinate.leading_zeros()).sum()
    }

    fn fork(&self) -> Option<Fork<Key>> {
        let machines = self.machines.maker()?;
        let layout = self.layout.clone();
        Some(Box::new(move || Box::new(Self { layout: layout.clone(), machines: machines() })))
    }
}

impl Kind for Tuples {
    fn pack(&self, position: &Position) -> Option<Key> {
        self.layout.pack(position.coordinates())
    }

    fn unpack(&self, key: Key) -> Position {
        let coordinates = self.coordinates(key).into_iter().map(Int::from);
        Position::new(&coordinates.collect::<SmallVec<[_; 4]>>())
    }
}
