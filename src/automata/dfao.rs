//! A finite automaton that reads a number from its leading digit and ends at its term.

use std::collections::BTreeMap;
use std::hash::Hash;

use indexmap::IndexSet;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{Int, Tally, add_count};

/// It starts in state 0, which a leading zero does not leave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dfao {
    pub base: usize,
    /// By state and digit.
    pub next: Vec<Vec<usize>>,
    pub terms: Vec<u32>,
}

impl Dfao {
    /// The automaton whose states are those that `step` reaches from `start`.
    pub fn explore<S: Clone + Eq + Hash>(
        base: usize,
        start: S,
        step: impl Fn(&S, usize) -> S,
        term: impl Fn(&S) -> u32,
    ) -> Self {
        let mut states: IndexSet<S> = [start].into();
        let mut next: Vec<Vec<usize>> = Vec::new();
        while let Some(state) = states.get_index(next.len()).cloned() {
            next.push((0..base).map(|digit| states.insert_full(step(&state, digit)).0).collect());
        }
        Self { base, next, terms: states.iter().map(term).collect() }.minimal()
    }

    /// Merges the states that no digits can tell apart.
    fn minimal(self) -> Self {
        let mut class: Vec<usize> = self.terms.iter().map(|&term| term as usize).collect();
        let mut count: usize = 0;
        loop {
            let mut kinds: IndexSet<(usize, Vec<usize>)> = IndexSet::new();
            let kind = |state: usize| {
                (class[state], self.next[state].iter().map(|&to| class[to]).collect())
            };
            class = (0..self.next.len()).map(|state| kinds.insert_full(kind(state)).0).collect();
            if std::mem::replace(&mut count, kinds.len()) == kinds.len() {
                break;
            }
        }
        let firsts: Vec<usize> =
            (0..count).filter_map(|wanted| class.iter().position(|&own| own == wanted)).collect();
        let next =
            firsts.iter().map(|&state| self.next[state].iter().map(|&to| class[to]).collect());
        Self {
            base: self.base,
            next: next.collect(),
            terms: firsts.iter().map(|&state| self.terms[state]).collect(),
        }
    }

    pub fn state(&self, n: usize) -> usize {
        if n == 0 { 0 } else { self.next[self.state(n / self.base)][n % self.base] }
    }

    pub fn at(&self, n: usize) -> u32 {
        self.terms[self.state(n)]
    }

    /// For each state, the numbers below `end` that lead to it.
    pub(super) fn tallies_below(&self, end: &Int, budget: &Budget) -> Result<Vec<Tally>> {
        let base = self.base as i64;
        // By state, the prefixes that are already smaller than the same prefix of `end`.
        let mut smaller = vec![Tally::default(); self.next.len()];
        let mut equal = (0, Tally::of(Int::ZERO));
        for digit in end.digits(&base.into()).iter().rev().map(Int::clamped) {
            budget.spend(40 * end.cost() * (self.next.len() * self.base) as u64)?;
            let mut longer = vec![Tally::default(); self.next.len()];
            let rows = self.next.iter().map(Vec::as_slice).zip(&smaller);
            for (row, tally) in rows.chain([(&self.next[equal.0][..digit], &equal.1)]) {
                (0..).zip(row).for_each(|(own, &to)| longer[to].include(tally.mapped(base, own)));
            }
            smaller = longer;
            equal = (self.next[equal.0][digit], equal.1.mapped(base, digit as i64));
        }
        Ok(smaller)
    }

    /// How many numbers below `end` have each term.
    pub fn count_below(&self, end: &Int, budget: &Budget) -> Result<BTreeMap<Int, Int>> {
        let mut counts: BTreeMap<Int, Int> = BTreeMap::new();
        for (&term, tally) in self.terms.iter().zip(self.tallies_below(end, budget)?) {
            add_count(&mut counts, term.into(), &tally.count);
        }
        Ok(counts)
    }
}
