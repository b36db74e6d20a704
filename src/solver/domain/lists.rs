//! Lists, multisets, and tuples of those and of numbers. All items share a key equally, above the lengths
//! of the lists, and each choice of lengths has a machine.

use std::rc::Rc;

use super::machines::Machines;
use super::{Kind, Maker};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position, Value};
use crate::forms::Player;
use crate::rules::{Cut, Key, LENGTH_BITS, Layout, Options, Ruleset};
use crate::syntax::ast::Form;

/// With more lists, too few bits are left for their items.
const MAX_LISTS: usize = 2;

pub struct Lists {
    forms: Vec<Form>,
    lists: usize,
    machines: Machines,
}

impl Lists {
    /// `None` for a game on anything else.
    pub fn new(rules: &Rc<Ruleset>) -> Option<Self> {
        let forms = rules.def.syntax.forms.clone();
        let lists = forms.iter().filter(|form| matches!(form, Form::List | Form::Multiset)).count();
        let numbers = forms.iter().filter(|&&form| form == Form::Number).count();
        (lists <= MAX_LISTS && lists + numbers == forms.len()).then(|| Self {
            forms,
            lists,
            machines: Machines::new(rules),
        })
    }

    fn lengths(&self, key: Key) -> impl Iterator<Item = usize> + use<> {
        (0..self.lists)
            .rev()
            .map(move |list| (key >> (LENGTH_BITS * list)) as usize % (1 << LENGTH_BITS))
    }

    /// The numbers and items in order.
    fn items(&self, key: Key) -> impl ExactSizeIterator<Item = Key> + use<> {
        let count = self.forms.len() - self.lists + self.lengths(key).sum::<usize>();
        let bits = Layout::item_bits(count, self.lists);
        let items = key >> (LENGTH_BITS * self.lists);
        (0..count).rev().map(move |place| items >> (bits * place) & ((1 << bits) - 1))
    }
}

fn items_of(member: &Value) -> &[Value] {
    if let Value::List(items) = member { items } else { std::slice::from_ref(member) }
}

impl Kind for Lists {
    fn pack(&self, position: &Position) -> Option<Key> {
        let members = position.members()?;
        let count = members.iter().map(|member| items_of(member).len()).sum();
        let bits = Some(Layout::item_bits(count, self.lists)).filter(|&bits| bits > 0)?;
        let add = |key: Key, item: &Value| match item {
            Value::Int(item) => {
                item.to_u64().filter(|item| item >> bits == 0).map(|item| key << bits | item)
            }
            _ => None,
        };
        let items = members.iter().flat_map(items_of).try_fold(0, add)?;
        let lists = members.iter().filter(|member| matches!(member, Value::List(_)));
        Some(lists.fold(items, |key, list| key << LENGTH_BITS | items_of(list).len() as Key))
    }

    fn unpack(&self, key: Key) -> Option<Position> {
        let mut items = self.items(key);
        let mut lengths = self.lengths(key);
        let member = |form: &Form| match form {
            Form::Number => items.next().map(Value::from),
            _ => Some(Value::list(items.by_ref().take(lengths.next()?))),
        };
        Position::of_members(self.forms.iter().map(member).collect::<Option<_>>()?).ok()
    }

    fn options(
        &mut self,
        at: Key,
        mover: Player,
        _: Cut,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        let number = at as usize % (1 << (LENGTH_BITS * self.lists));
        let count = self.items(at).len();
        let lengths = self.lengths(at);
        self.machines.list(
            at,
            mover,
            (number, || Layout::with_lists(count, lengths.collect())),
            into,
            cx,
        )
    }

    fn size(&self, at: Key) -> u32 {
        self.items(at).map(|item| 65 - item.leading_zeros()).sum()
    }

    fn maker(&self) -> Option<Maker> {
        let machines = self.machines.maker()?;
        let forms = self.forms.clone();
        let lists = self.lists;
        Some(Box::new(move || Box::new(Self { forms: forms.clone(), lists, machines: machines() })))
    }
}
