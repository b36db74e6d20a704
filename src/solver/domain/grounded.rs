//! Boards, strings, graphs, short lists of marks and tuples of those, wherever the rules are grounded.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::lists::Lists;
use super::{Kind, Maker};
use crate::cpu::Simd;
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::rules::{Bench, Cut, Engine, GROUNDED, Key, Keys, NEGATED, Options, Ruleset, Scratch};

pub struct Grounded {
    /// A helping thread has no rules, and only the engines that it was given.
    rules: Option<Rc<Ruleset>>,
    engines: RefCell<Vec<Arc<dyn Engine>>>,
    keys: Arc<Keys>,
    scratch: RefCell<Scratch>,
    /// For the lists that are not grounded.
    lists: Option<Box<dyn Kind>>,
}

/// What a key stands for with the players swapped, if `key` is negated.
fn signed_as(key: Key, part: Key) -> Key {
    part ^ key & NEGATED
}

impl Grounded {
    pub fn new(rules: &Rc<Ruleset>) -> Self {
        Self {
            rules: Some(rules.clone()),
            engines: RefCell::default(),
            keys: Arc::default(),
            scratch: RefCell::default(),
            lists: rules.def.is_on_lists().then(|| Box::new(Lists::new(rules)) as _),
        }
    }

    #[inline]
    fn with<T>(
        &self,
        engine: usize,
        simd: Simd,
        job: impl FnOnce(&dyn Engine, &mut Bench) -> T,
    ) -> T {
        let scratch = &mut self.scratch.borrow_mut();
        job(&*self.engines.borrow()[engine], &mut Bench { engine, keys: &self.keys, scratch, simd })
    }
}

impl Kind for Grounded {
    fn pack(&self, position: &Position) -> Option<Key> {
        let rules = self.rules.as_ref()?;
        let Some(state) = rules.known_state(position) else {
            return self.lists.as_ref()?.pack(position);
        };
        rules.add_engines(&mut self.engines.borrow_mut());
        Some(
            self.with(state.engine, Simd::PORTABLE, |engine, bench| {
                engine.key(&state.words, bench)
            }),
        )
    }

    fn unpack(&self, key: Key) -> Option<Position> {
        match key & GROUNDED {
            0 => self.lists.as_ref()?.unpack(key),
            _ => self.rules.as_ref()?.position_of(&self.keys.state(key)),
        }
    }

    #[inline]
    fn options(
        &mut self,
        at: Key,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<bool> {
        if at & GROUNDED == 0 {
            return self
                .lists
                .as_mut()
                .map_or(Ok(false), |lists| lists.options(at, mover, cut, into, cx));
        }
        let first = into.parts.len();
        let state = self.keys.state(at);
        let mover = if at & NEGATED == 0 { mover } else { mover.other() };
        let list = |engine: &dyn Engine, bench: &mut Bench| {
            engine.options(&state.words, mover, cut, into, bench)
        };
        let Some(work) = self.with(state.engine, cx.budget.simd(), list) else { return Ok(false) };
        if at & NEGATED != 0 {
            into.parts[first..].iter_mut().for_each(|part| *part ^= NEGATED);
        }
        cx.budget.spend(work).map(|()| true)
    }

    fn parts(&self, key: Key, cut: Cut) -> Vec<Key> {
        if key & GROUNDED == 0 {
            return vec![key];
        }
        let state = self.keys.state(key);
        let parts = self.with(state.engine, Simd::PORTABLE, |engine, bench| {
            engine.parts(&state.words, cut, bench)
        });
        parts.into_iter().map(|part| signed_as(key, part)).collect()
    }

    fn size(&self, at: Key) -> u32 {
        if at & GROUNDED == 0 {
            return self.lists.as_ref().map_or(0, |lists| lists.size(at));
        }
        let state = self.keys.state(at);
        self.engines.borrow()[state.engine].size(&state.words)
    }

    #[inline]
    fn unsigned(&self, part: Key) -> (Key, bool) {
        let sign = if part & GROUNDED == 0 { 0 } else { part & NEGATED };
        (part ^ sign, sign != 0)
    }

    fn lead(&self, at: Key) -> i64 {
        if at & GROUNDED == 0 {
            return 0;
        }
        let state = self.keys.state(at);
        let lead = self.engines.borrow()[state.engine].lead(&state.words);
        if at & NEGATED == 0 { lead } else { -lead }
    }

    fn bytes(&self) -> usize {
        self.keys.bytes()
    }

    fn maker(&self) -> Option<Maker> {
        let lists = self.lists.as_ref().and_then(|lists| lists.maker());
        let engines = Some(self.engines.borrow().clone())
            .filter(|engines| lists.is_some() || !engines.is_empty())?;
        let keys = self.keys.clone();
        Some(Box::new(move || {
            Box::new(Self {
                rules: None,
                engines: engines.clone().into(),
                keys: keys.clone(),
                scratch: RefCell::default(),
                lists: lists.as_ref().map(|make| make()),
            })
        }))
    }
}
