//! The register machines of one game, each compiled when it is first needed.

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::forms::Player;
use crate::rules::{Compiled, Key, Layout, Machine, Options, Ruleset};

/// A position with more options on lines is left to the evaluator, which knows the limits.
const ON_LINES: u64 = 1 << 20;

enum Slot {
    Untried,
    Lacking,
    Ready(Box<Machine>),
}

pub struct Machines {
    /// A helping thread has no rules, and only the machines that it was given.
    rules: Option<Rc<Ruleset>>,
    /// For each layout, Left's and Right's.
    slots: Vec<Slot>,
}

impl Machines {
    pub fn new(rules: &Rc<Ruleset>) -> Self {
        Self { rules: Some(rules.clone()), slots: Vec::new() }
    }

    /// `number` tells the layouts apart.
    #[inline]
    pub fn list(
        &mut self,
        at: Key,
        mover: Player,
        (number, layout): (usize, impl FnOnce() -> Option<Layout>),
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        let index = 2 * number + mover as usize;
        self.slots.resize_with(self.slots.len().max(index + 1), || Slot::Untried);
        let slot = &mut self.slots[index];
        if let (Slot::Untried, Some(rules)) = (&slot, &self.rules) {
            let machine = layout().and_then(|layout| Machine::new(rules.of(mover), layout, cx));
            *slot = machine.map_or(Slot::Lacking, |machine| Slot::Ready(machine.into()));
        }
        let Slot::Ready(machine) = slot else { return Ok(false) };
        if !machine.list(at, cx)? || machine.listing().on_lines() >= ON_LINES {
            return Ok(false);
        }
        cx.budget.spend(2 * machine.listing().on_lines())?;
        machine.listing().append_to(into);
        Ok(true)
    }

    /// Makes copies of the machines so far, if there are any that another thread can run.
    pub fn maker(&self) -> Option<impl Fn() -> Self + Sync + use<>> {
        let copy = |slot: &Slot| if let Slot::Ready(one) = slot { one.compiled() } else { None };
        let programs: Vec<_> = self.slots.iter().map(copy).collect();
        let slot = |program: &Option<Compiled>| {
            program.clone().map_or(Slot::Lacking, |program| Slot::Ready(program.machine().into()))
        };
        programs
            .iter()
            .any(Option::is_some)
            .then_some(move || Self { rules: None, slots: programs.iter().map(slot).collect() })
    }
}
