//! The settled terms of the heaps 0, 1, 2, …, in which patterns are looked for. Where the table has
//! holes, a search fills them.

use std::rc::Rc;

use super::Positions;
use super::side::Side;
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::Cx;
use crate::pattern::Sample;
use crate::solver::{Store, Want};

/// A rule may fail at heaps below this, as is common in games that start from 1.
const FAULTY: usize = 64;

/// The terms that searches have settled.
#[derive(Default)]
struct Settled {
    terms: Rc<Store>,
    /// The first heap past those at which a rule fails.
    start: usize,
}

/// For the values and for the outcomes.
#[derive(Default)]
pub(super) struct Searched([Settled; 2]);

impl Searched {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|Settled { terms, .. }| terms.len() * terms.width()).sum()
    }
}

impl Side {
    /// Up to `length` of the terms that are at hand.
    pub fn terms(&self, length: usize, want: Want) -> Sample {
        self.engine.terms(self, length, want)
    }

    /// Those of the table, or where that has holes, those of the searches.
    pub fn tabled_terms(&self, length: usize, want: Want) -> Sample {
        let start = self.table.solid_from();
        match self.table.stretch(start..self.table.len()).filter(|_| self.descends()) {
            Some(values) => Sample::new(values.clone(), start, length, want),
            None => self.searched_terms(length, want),
        }
    }

    pub fn searched_terms(&self, length: usize, want: Want) -> Sample {
        let Settled { terms, start } = &self.caches.searched.0[want as usize];
        Sample::new(terms.clone(), *start, length, want)
    }

    pub fn searched_length(&self, want: Want) -> usize {
        self.caches.searched.0[want as usize].terms.len()
    }

    /// Searches the next `count` heaps for their `kind` of term, and keeps those up to the first that
    /// stays open among the terms for `want`. Returns whether it kept all.
    pub fn search_terms(&mut self, count: usize, kind: Want, want: Want, cx: &Cx) -> Result<bool> {
        let first = self.searched_length(want);
        let heaps = Positions::Run(first.into(), count);
        let (column, _) = cx.apart(|| self.computed_column(&heaps, kind, cx))?;
        let known = (0..count).map(|index| column.at(index)).map_while(|fact| {
            Sample::encode(&fact, if fact.value.finite().is_some() { kind } else { want })
        });
        let terms = &mut self.caches.searched.0[want as usize].terms;
        known.for_each(|term| Rc::make_mut(terms).push(term));
        Ok(terms.len() == first + count)
    }

    /// Settles the heaps below `length`, or up to the first that stays open. A search may take `work`.
    pub fn extend_terms(&mut self, length: usize, want: Want, work: u64, cx: &Cx) -> Result<()> {
        self.table.extend(length, cx)?;
        if self.descends() {
            cx.went_via("table");
            return Ok(());
        }
        let search = || {
            let mut goes_on = true;
            while goes_on && self.searched_length(want) < length {
                goes_on = match self.searched_length(want) {
                    ..FAULTY => self.search_early_term(want, cx)?,
                    first => self.search_terms((first / 4).min(length - first), want, want, cx)?,
                };
            }
            Ok(())
        };
        cx.budget.within(work, search)?;
        cx.went_via("search");
        Ok(())
    }

    /// Searches the next heap. If a rule fails there, the terms start after it.
    fn search_early_term(&mut self, want: Want, cx: &Cx) -> Result<bool> {
        if let Some(is_settled) = unless_faulty(self.search_terms(1, want, want, cx))? {
            return Ok(is_settled);
        }
        let Settled { terms, start } = &mut self.caches.searched.0[want as usize];
        Rc::make_mut(terms).push(0);
        *start = terms.len();
        Ok(true)
    }
}
