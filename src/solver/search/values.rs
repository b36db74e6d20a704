//! From outcomes to Smith's generalised values.
//!
//! A position has value m when m is the mex of its options' finite values and every other option
//! has an option of value m. Equivalently, the position plus a Nim heap of m is P.

use super::{Closure, Search};
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::Cx;
use crate::number::mex;
use crate::solver::space::{Key, Space};
use crate::solver::{Grundy, Outcome, Want};

/// A position with more options than this is left to the closure, which lists them only once.
const FEW_OPTIONS: usize = 64;

/// The options, or `None` if a rule fails: the search reports that if it matters.
fn options(key: Key, space: &mut Space, cx: &Cx) -> Result<Option<Vec<Key>>> {
    let mut options: Vec<Key> = Vec::new();
    Ok(unless_faulty(space.expand(key, &mut options, cx))?.map(|()| options))
}

impl Search {
    /// Settles the values of `targets`, cheapest method first, for as long as the budget lasts.
    pub fn values(&mut self, targets: &[Key], space: &mut Space, cx: &Cx) -> Result<()> {
        let mut open: Vec<Key> = targets.to_vec();
        let mut most: usize = 1 << 16;
        loop {
            self.outcomes(&open, most, space, cx)?;
            self.keep_open(&mut open);
            let mut below: Vec<Key> = Vec::new();
            for &key in open.iter().filter(|&&key| self.ledger.fact(key).outcome.is_some()) {
                let options: Option<Vec<Key>> =
                    options(key, space, cx)?.filter(|all| all.len() <= FEW_OPTIONS);
                below.extend(
                    options
                        .into_iter()
                        .flatten()
                        .filter(|&option| self.ledger.outcome(option, space).is_none()),
                );
                cx.budget.reserve(24 * below.len())?;
            }
            self.outcomes(&below, most, space, cx)?;
            for &key in &open {
                self.derive(key, 1, space, cx)?;
            }
            if !self.keep_open(&mut open) {
                return Ok(());
            }
            let leaf = |key: Key| self.ledger.value(key).is_some();
            let mut closure = Closure::explore(&open, most / 4 + 4 * open.len(), &leaf, space, cx)?;
            self.graph.touched += closure.len() as u64;
            self.graph.fault = self.graph.fault.take().or(closure.fault.take());
            self.label(&closure, space, cx)?;
            for &key in &open {
                self.try_nim_heaps(key, most / 4, space, cx)?;
            }
            if !self.keep_open(&mut open) || !closure.truncated {
                return Ok(());
            }
            most = most.saturating_mul(8);
        }
    }

    /// Drops the keys that have a value, and returns whether any is left.
    fn keep_open(&self, keys: &mut Vec<Key>) -> bool {
        keys.retain(|&key| !self.ledger.fact(key).answers(Want::Value));
        !keys.is_empty()
    }

    /// Applies the rule for values at `key`, after applying it `depth` levels below.
    fn derive(&mut self, key: Key, depth: usize, space: &mut Space, cx: &Cx) -> Result<()> {
        let fact = self.ledger.fact(key);
        if fact.value != Grundy::Unknown || fact.outcome.is_none() {
            return Ok(());
        }
        let Some(all) = options(key, space, cx)?.filter(|all| all.len() <= FEW_OPTIONS) else {
            return Ok(());
        };
        cx.budget.spend(100 * all.len() as u64)?;
        if depth > 0 {
            all.iter().try_for_each(|&option| self.derive(option, depth - 1, space, cx))?;
        }
        let finite = all.iter().filter_map(|&option| self.ledger.value(option).map(u64::from));
        let least: u32 =
            if all.is_empty() { self.ledger.play.terminal() } else { mex(finite) as u32 };
        for &option in all.iter().filter(|&&option| self.ledger.value(option).is_none()) {
            let replies: Vec<Key> = options(option, space, cx)?.unwrap_or_default();
            if !replies.iter().any(|&reply| self.ledger.value(reply) == Some(least)) {
                return Ok(());
            }
        }
        self.ledger.settle_value(key, least, space);
        Ok(())
    }

    /// The definition itself: sound everywhere, and slow.
    fn try_nim_heaps(&mut self, key: Key, most: usize, space: &mut Space, cx: &Cx) -> Result<()> {
        let fact = self.ledger.fact(key);
        if fact.value != Grundy::Unknown || fact.outcome.is_none() {
            return Ok(());
        }
        let Some(all) = options(key, space, cx)?.filter(|all| all.len() <= FEW_OPTIONS) else {
            return Ok(());
        };
        let sums: Vec<Key> =
            (1..=all.len().max(1) as u32).map(|heap| space.with_nim(key, heap)).collect();
        self.outcomes(&sums, most / sums.len(), space, cx)?;
        if sums
            .iter()
            .all(|&sum| matches!(self.ledger.outcome(sum, space), Some(Outcome::N | Outcome::D)))
        {
            self.ledger.settle_infinite(key, space);
        }
        Ok(())
    }

    /// Gives a value to every position of a closure for which the rule forces one.
    fn label(&mut self, closure: &Closure, space: &Space, cx: &Cx) -> Result<()> {
        let mut values: Vec<Option<u32>> =
            closure.keys.iter().map(|&key| self.ledger.value(key)).collect();
        self.label_acyclic(closure, &mut values, space, cx)?;
        let mut live: Vec<usize> =
            (0..closure.len()).filter(|&at| closure.expanded[at] && values[at].is_none()).collect();
        let mut by_value: Vec<usize> =
            (0..closure.len()).filter(|&at| values[at].is_some()).collect();
        by_value.sort_by_key(|&at| std::cmp::Reverse(values[at]));
        // At level m, `reaches[x] == m` says that x has an option of value m, and `doubts[x]` counts
        // the options of a live x that have neither a value nor such an option.
        let mut reaches: Vec<u32> = vec![u32::MAX; closure.len()];
        let mut doubts: Vec<usize> = vec![usize::MAX; closure.len()];
        let mut level: u32 = 0;
        while !live.is_empty() {
            for &at in &live {
                cx.budget.spend(5 * closure.options(at).len() as u64)?;
                doubts[at] = closure.options(at).filter(|&option| values[option].is_none()).count();
            }
            let mut fresh: Vec<usize> =
                std::iter::from_fn(|| by_value.pop_if(|at| values[*at] == Some(level))).collect();
            let mut ready: Vec<usize> =
                live.iter().copied().filter(|&at| doubts[at] == 0).collect();
            loop {
                if let Some(valued) = fresh.pop() {
                    for parent in closure.parents(valued) {
                        if std::mem::replace(&mut reaches[parent], level) != level
                            && values[parent].is_none()
                        {
                            cx.budget.spend(5 * closure.parents(parent).len() as u64)?;
                            for above in closure.parents(parent) {
                                doubts[above] -= 1;
                                ready.extend((doubts[above] == 0).then_some(above));
                            }
                        }
                    }
                } else if let Some(at) = ready.pop() {
                    if reaches[at] != level {
                        values[at] = Some(level);
                        self.ledger.settle_value(closure.keys[at], level, space);
                        fresh.push(at);
                    }
                } else {
                    break;
                }
            }
            live.iter().for_each(|&at| doubts[at] = usize::MAX);
            live.retain(|&at| values[at].is_none() && reaches[at] == level);
            level += 1;
        }
        self.label_infinite(closure, &values, space);
        Ok(())
    }

    /// The plain mex, wherever all options have values.
    fn label_acyclic(
        &mut self,
        closure: &Closure,
        values: &mut [Option<u32>],
        space: &Space,
        cx: &Cx,
    ) -> Result<()> {
        let unvalued =
            |at: usize| closure.options(at).filter(|&option| values[option].is_none()).count();
        let mut waiting: Vec<usize> = (0..closure.len()).map(unvalued).collect();
        let mut ready: Vec<usize> =
            (0..closure.len()).filter(|&at| closure.expanded[at] && waiting[at] == 0).collect();
        while let Some(at) = ready.pop() {
            cx.budget.spend(100 + 10 * closure.options(at).len() as u64)?;
            let value: u32 = match closure.options(at).len() {
                0 => self.ledger.play.terminal(),
                _ => mex(closure.options(at).filter_map(|option| values[option].map(u64::from)))
                    as u32,
            };
            values[at] = Some(value);
            self.ledger.settle_value(closure.keys[at], value, space);
            for parent in closure.parents(at) {
                waiting[parent] -= 1;
                ready.extend((waiting[parent] == 0).then_some(parent));
            }
        }
        Ok(())
    }

    /// What has no value by now, and owes that to nothing unexplored, has none.
    fn label_infinite(&mut self, closure: &Closure, values: &[Option<u32>], space: &Space) {
        let mut doubtful: Vec<bool> =
            (0..closure.len()).map(|at| !closure.expanded[at] && values[at].is_none()).collect();
        let mut spread: Vec<usize> = (0..closure.len()).filter(|&at| doubtful[at]).collect();
        while let Some(at) = spread.pop() {
            let unvalued = closure.parents(at).filter(|&parent| values[parent].is_none());
            spread
                .extend(unvalued.filter(|&parent| !std::mem::replace(&mut doubtful[parent], true)));
        }
        for at in (0..closure.len()).filter(|&at| values[at].is_none() && !doubtful[at]) {
            match closure.options(at).any(|option| values[option] == Some(0)) {
                true => self.ledger.settle_infinite(closure.keys[at], space),
                false => self.ledger.settle(closure.keys[at], Outcome::D, space),
            }
        }
    }
}
