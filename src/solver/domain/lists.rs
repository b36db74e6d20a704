//! Lists and multisets. The items share a key equally with the length, and each length has a machine.

use std::rc::Rc;

use super::machines::Machines;
use super::{Kind, Maker};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position, Value};
use crate::forms::Player;
use crate::rules::{Cut, Key, Layout, Options, Ruleset};

pub struct Lists(Machines);

impl Lists {
    pub fn new(rules: &Rc<Ruleset>) -> Self {
        Self(Machines::new(rules))
    }
}

impl Kind for Lists {
    fn pack(&self, position: &Position) -> Option<Key> {
        if let Value::List(items) = position.shaped()? { Layout::pack_list(items) } else { None }
    }

    fn unpack(&self, key: Key) -> Option<Position> {
        Some(Position::Shaped(Value::list(Layout::list_items(key)).into()))
    }

    fn options(
        &mut self,
        at: Key,
        mover: Player,
        _: Cut,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        let length = Layout::list_items(at).len();
        self.0.list(at, mover, (length, || Layout::list(length)), into, cx)
    }

    fn size(&self, at: Key) -> u32 {
        Layout::list_items(at).map(|item| 65 - item.leading_zeros()).sum()
    }

    fn maker(&self) -> Option<Maker> {
        let machines = self.0.maker()?;
        Some(Box::new(move || Box::new(Self(machines()))))
    }
}
