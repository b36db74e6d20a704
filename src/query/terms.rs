//! The settled terms of the heaps 0, 1, 2, …, in which patterns are looked for. Where the table has
//! holes, a search fills them.

use std::rc::Rc;

use super::Positions;
use super::side::Side;
use crate::diagnostic::{Error, Result};
use crate::eval::Cx;
use crate::pattern::Sample;
use crate::solver::{Store, Want};

/// A rule may fail at heaps below this, as is common in games that start from 1.
const FAULTY: usize = 64;

/// For the values and for the outcomes: the terms, and the first heap past those that fail.
#[derive(Default)]
pub(super) struct Searched([(Rc<Store>, usize); 2]);

impl Searched {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(terms, _)| terms.len() * terms.width()).sum()
    }
}

impl Side {
    fn has_own_terms(&self) -> bool {
        self.descends() && !self.plain
    }

    /// Up to `length` of the terms that are at hand.
    pub fn terms(&self, length: usize, want: Want) -> Sample {
        let start = self.table.solid_from();
        match self.table.stretch(start..self.table.len()).filter(|_| self.has_own_terms()) {
            Some(values) => Sample::new(values.clone(), start, length, want),
            None => {
                let (terms, start) = self.caches.searched.0[want as usize].clone();
                Sample::new(terms, start, length, want)
            }
        }
    }

    /// Settles the heaps below `length`, or up to the first that stays open. A search may take `work`.
    pub fn extend_terms(&mut self, length: usize, want: Want, work: u64, cx: &Cx) -> Result<()> {
        if !self.plain {
            self.table.extend(length, cx)?;
        }
        if self.has_own_terms() {
            cx.went_via("table");
            return Ok(());
        }
        let (mut terms, mut start) = std::mem::take(&mut self.caches.searched.0[want as usize]);
        // The theorems for games that split need values, and the reference has them anyway.
        let kind = if self.plain { Want::Value } else { want };
        let search = || {
            while terms.len() < length {
                let first = terms.len();
                let count = match first {
                    _ if self.plain => length - first,
                    ..FAULTY => 1,
                    _ => (first / 4).min(length - first),
                };
                let column = match cx
                    .apart(|| self.computed_column(&Positions::Run(first.into(), count), kind, cx))
                {
                    Err(Error::Bad(_)) if first < FAULTY && !self.plain => {
                        Rc::make_mut(&mut terms).push(0);
                        start = first + 1;
                        continue;
                    }
                    Err(Error::Bad(_)) if self.plain && first > 0 => break,
                    other => other?.0,
                };
                let known = (0..count).map(|index| column.at(index));
                let known = known.map_while(|fact| {
                    Sample::encode(&fact, if fact.value.finite().is_some() { kind } else { want })
                });
                known.for_each(|term| Rc::make_mut(&mut terms).push(term));
                if terms.len() < first + count {
                    break;
                }
            }
            Ok(())
        };
        let searched = cx.budget.within(work, search);
        self.caches.searched.0[want as usize] = (terms, start);
        searched?;
        cx.went_via(if self.plain { "reference" } else { "search" });
        Ok(())
    }
}
