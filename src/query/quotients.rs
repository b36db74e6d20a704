//! Grows the misère quotient of a game, and keeps it.

use std::rc::Rc;

use super::thresholds::QUOTIENT;
use super::{Game, despite_limits};
use crate::basis::{Basis, Status};
use crate::diagnostic::{Error, Halt, Result, unless_faulty};
use crate::eval::{Cx, Position};
use crate::number::{Int, IntSet};
use crate::pattern::{Pattern, Sample, prove_quotient};
use crate::solver::{Element, Monoid, Quotient, Store, Want};

/// A quotient as far as it is known.
#[derive(Clone)]
pub struct Pretending {
    pub monoid: Rc<Monoid>,
    /// The element of each heap that has been verified.
    pub elements: Vec<Element>,
    /// The proved period of those elements, which makes this the whole quotient.
    pub period: Option<Rc<Pattern>>,
}

impl Pretending {
    pub(super) fn element(&self, heap: &Position) -> Option<Element> {
        let far = || Some(self.period.as_ref()?.period()?.at(heap.heap()?).clamped() as Element);
        heap.index().and_then(|heap| self.elements.get(heap).copied()).or_else(far)
    }

    pub(super) fn product<'p>(
        &self,
        start: Element,
        heaps: impl IntoIterator<Item = &'p Position>,
    ) -> Option<Element> {
        heaps
            .into_iter()
            .try_fold(start, |product, heap| Some(self.monoid.times(product, self.element(heap)?)))
    }
}

/// A quotient that can be extended.
pub(super) struct Quotients {
    builder: Quotient,
    period: Option<Rc<Pattern>>,
    /// The work that was allowed when it last failed to get further.
    exhausted: u64,
}

impl Quotients {
    pub fn bytes(&self) -> usize {
        self.builder.bytes() + self.period.as_deref().map_or(0, Pattern::bytes)
    }
}

impl Game {
    /// Extends the quotient to the heaps below `length`, unless it is proved first or `work` runs out.
    fn extend_quotient(
        &self,
        quotients: &mut Quotients,
        length: usize,
        work: u64,
        cx: &Cx,
    ) -> Result<()> {
        if work <= quotients.exhausted {
            return Ok(());
        }
        let extend = || {
            while quotients.period.is_none() && quotients.builder.len() < length {
                quotients.builder.extend(cx)?;
                let terms: Store =
                    quotients.builder.elements().iter().map(|&element| element.into()).collect();
                cx.budget.spend(5 * terms.len() as u64)?;
                quotients.period = prove_quotient(
                    &self.rules,
                    &Sample::new(terms.into(), 0, usize::MAX, Want::Value),
                    cx,
                )?
                .map(Rc::new);
            }
            Ok(())
        };
        match cx.budget.within(work, extend) {
            Ok(None) | Err(Error::Halt(Halt::Memory)) => quotients.exhausted = work,
            other => _ = other?,
        }
        Ok(())
    }

    fn pretending(&self, length: usize, work: u64, cx: &Cx) -> Result<Rc<Pretending>> {
        let mut cached = self.caches.quotients.borrow_mut();
        let quotients: &mut Quotients = cached.get_or_insert_with(|| Quotients {
            builder: Quotient::new(self.rules.clone()),
            period: None,
            exhausted: 0,
        });
        despite_limits(self.extend_quotient(quotients, length, work, cx), cx)?;
        let Quotients { builder, period, .. } = &*quotients;
        Ok(Rc::new(Pretending {
            monoid: builder.monoid().clone(),
            elements: builder.elements().to_vec(),
            period: period.clone(),
        }))
    }

    /// The number of ordered tuples of `heaps` members of `range` that the mover loses in misère play,
    /// if a quotient covers them.
    pub(super) fn count_by_quotient(
        &self,
        range: &IntSet,
        heaps: &Int,
        modulus: Option<&Int>,
        cx: &Cx,
    ) -> Result<Option<Int>> {
        let usable: bool =
            self.rules.is_on_heaps() && range.first().is_some_and(|first| !first.is_negative());
        let Some(last) = range.last().filter(|_| usable) else { return Ok(None) };
        let Some(found) = self.covering_quotient(last.clamped(), QUOTIENT, cx)? else {
            return Ok(None);
        };
        let mut counts: Vec<Int> = vec![Int::ZERO; found.monoid.order()];
        let mut add = |element: usize, more: &Int| counts[element] = &counts[element] + more;
        for (low, high) in range.runs() {
            match (found.elements.get(low.clamped()..=high.clamped()), &found.period) {
                (Some(run), _) => run.iter().for_each(|&element| add(element.into(), &Int::ONE)),
                (None, Some(period)) => {
                    let Some(run) = period.count(low, high, cx)? else { return Ok(None) };
                    run.iter().for_each(|(element, count)| add(element.clamped(), count));
                }
                (None, None) => return Ok(None),
            }
        }
        cx.went_via("quotient");
        cx.budget.within(cx.budget.scaled(12 * QUOTIENT), || {
            found.monoid.count_losing(&counts, heaps, modulus, cx.budget)
        })
    }

    /// The quotient that covers the heaps up to `largest`, if it can be had for `work`.
    pub(super) fn covering_quotient(
        &self,
        largest: usize,
        work: u64,
        cx: &Cx,
    ) -> Result<Option<Rc<Pretending>>> {
        // The extension applies `work` itself, to remember what was too little. The attempt adds only
        // the limit of the command's patience.
        let extend = || self.pretending(largest.saturating_add(1), cx.budget.scaled(work), cx);
        let Some(found) = unless_faulty(cx.budget.attempt(u64::MAX, extend))?.flatten() else {
            return Ok(None);
        };
        if largest >= found.elements.len() {
            let Some(period) = &found.period else { return Ok(None) };
            cx.rest_on(period.basis());
        }
        Ok(Some(found))
    }

    pub(super) fn quotient(&self, upto: Option<usize>, cx: &Cx) -> Result<Rc<Pretending>> {
        let length: usize = upto.map_or(usize::MAX, |last| last.saturating_add(1));
        self.caches.quotients.borrow_mut().take_if(|known| known.builder.len() > length);
        let found: Rc<Pretending> = self.pretending(
            length,
            cx.budget.scaled(if upto.is_some() { 24 * QUOTIENT } else { QUOTIENT }),
            cx,
        )?;
        cx.went_via("quotient");
        self.engine.confirm(self, &found, cx)?;
        let reach = Basis::checked(found.elements.len().saturating_sub(1) as u64);
        cx.rest_on(&match (&found.period, upto) {
            (Some(period), _) => period.basis().clone(),
            (None, None) => reach,
            (None, Some(_)) if found.elements.len() == length => Basis::default(),
            (None, Some(_)) => Basis { status: Status::Unknown, ..reach }.noting("the quotient grew too large to reach that heap; `set effort 4` allows four times the work"),
        });
        Ok(found)
    }
}
