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
use crate::rules::{
    Cut, GROUNDED, Key, Keys, Lister, NEGATED, Options, Ruleset, Scratch, Workspace,
};

pub struct Frames {
    /// A helping thread has no rules, and only the listers that it was given.
    rules: Option<Rc<Ruleset>>,
    listers: RefCell<Vec<Arc<dyn Lister>>>,
    keys: Arc<Keys>,
    scratch: RefCell<Scratch>,
    /// For the lists that are not grounded.
    lists: Option<Box<dyn Kind>>,
}

/// What a key stands for with the players swapped, if `key` is negated.
fn signed_as(key: Key, part: Key) -> Key {
    part ^ key & NEGATED
}

impl Frames {
    pub fn new(rules: &Rc<Ruleset>) -> Self {
        Self {
            rules: Some(rules.clone()),
            listers: RefCell::default(),
            keys: Arc::default(),
            scratch: RefCell::default(),
            lists: Lists::new(rules).map(|lists| Box::new(lists) as _),
        }
    }

    #[inline]
    fn with<T>(
        &self,
        lister: usize,
        simd: Simd,
        job: impl FnOnce(&dyn Lister, &mut Workspace) -> T,
    ) -> T {
        let scratch = &mut self.scratch.borrow_mut();
        job(
            &*self.listers.borrow()[lister],
            &mut Workspace { lister, keys: &self.keys, scratch, simd },
        )
    }
}

impl Kind for Frames {
    fn pack(&self, position: &Position) -> Option<Key> {
        let rules = self.rules.as_ref()?;
        let Some(state) = rules.known_state(position) else {
            return self.lists.as_ref()?.pack(position);
        };
        rules.add_listers(&mut self.listers.borrow_mut());
        Some(self.with(state.lister, Simd::PORTABLE, |lister, workspace| {
            lister.key(&state.words, workspace)
        }))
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
        let list = |lister: &dyn Lister, workspace: &mut Workspace| {
            lister.options(&state.words, mover, cut, into, workspace)
        };
        let Some(work) = self.with(state.lister, cx.budget.simd(), list) else { return Ok(false) };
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
        let parts = self.with(state.lister, Simd::PORTABLE, |lister, workspace| {
            lister.parts(&state.words, cut, workspace)
        });
        parts.into_iter().map(|part| signed_as(key, part)).collect()
    }

    fn size(&self, at: Key) -> u32 {
        if at & GROUNDED == 0 {
            return self.lists.as_ref().map_or(0, |lists| lists.size(at));
        }
        let state = self.keys.state(at);
        self.listers.borrow()[state.lister].size(&state.words)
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
        let lead = self.listers.borrow()[state.lister].lead(&state.words);
        if at & NEGATED == 0 { lead } else { -lead }
    }

    fn bytes(&self) -> usize {
        self.keys.bytes()
    }

    fn maker(&self) -> Option<Maker> {
        let lists = self.lists.as_ref().and_then(|lists| lists.maker());
        let listers = Some(self.listers.borrow().clone())
            .filter(|listers| lists.is_some() || !listers.is_empty())?;
        let keys = self.keys.clone();
        Some(Box::new(move || {
            Box::new(Self {
                rules: None,
                listers: listers.clone().into(),
                keys: keys.clone(),
                scratch: RefCell::default(),
                lists: lists.as_ref().map(|make| make()),
            })
        }))
    }
}
