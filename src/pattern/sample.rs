//! The sequence that patterns are looked for in.

use std::rc::Rc;

use crate::number::Int;
use crate::solver::{Fact, Grundy, Outcome, Store, Want};

/// The term for an infinite value, and for a draw among outcomes.
pub const ENDLESS: u32 = u32::MAX;

/// The values of the heaps from 0 up, or their outcomes as 0 for P and 1 for N.
#[derive(Clone)]
pub struct Sample {
    values: Rc<Store>,
    length: usize,
    /// The first heap past those at which a rule fails. Earlier ones read as this one does.
    pub start: usize,
    pub want: Want,
}

impl Sample {
    pub fn new(values: Rc<Store>, start: usize, length: usize, want: Want) -> Self {
        Self {
            length: if start < values.len() { length.min(values.len()) } else { 0 },
            values,
            start,
            want,
        }
    }

    /// The term that stands for a fact; `None` if it is not known well enough.
    pub fn encode(fact: &Fact, want: Want) -> Option<u32> {
        match (want, fact.outcome?, &fact.value) {
            (_, Outcome::D, _) | (Want::Value, _, Grundy::Infinite) => Some(ENDLESS),
            (Want::Outcome, outcome, _) => Some(outcome as u32),
            (Want::Value, _, value) => value.finite()?.to_u64()?.try_into().ok(),
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn bytes(&self) -> usize {
        self.length * self.values.width()
    }

    #[inline]
    pub fn at(&self, heap: usize) -> u32 {
        match self.values.at(heap.max(self.start)) {
            ENDLESS => ENDLESS,
            value if self.want == Want::Outcome => value.min(1),
            value => value,
        }
    }

    /// Whether the heap has a term, and that is no draw and not infinite.
    pub fn is_finite(&self, heap: usize) -> bool {
        heap >= self.start && self.at(heap) != ENDLESS
    }

    pub fn fact(&self, heap: usize) -> Fact {
        match self.at(heap) {
            _ if heap < self.start => Fact::UNKNOWN,
            ENDLESS => Fact::of_outcome(Outcome::D),
            term => decode(term.into(), self.want),
        }
    }

    /// The same positions, seen as values or as outcomes.
    pub fn seen_as(&self, want: Want) -> Self {
        Self { want, ..self.clone() }
    }

    /// A copy of the first terms that does not hold on to the table.
    pub fn prefix(&self, length: usize) -> Self {
        let values: Store = (0..length.min(self.length)).map(|heap| self.at(heap)).collect();
        Self::new(values.into(), self.start, length, self.want)
    }
}

pub(super) fn decode(term: Int, want: Want) -> Fact {
    match want {
        Want::Value => Fact::of_value(term),
        Want::Outcome => Fact::of_outcome(if term.is_zero() { Outcome::P } else { Outcome::N }),
    }
}

impl std::fmt::Debug for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a sample of {} terms", self.length)
    }
}

/// The terms of a game on pairs, for both coordinates below `side`.
pub struct Square {
    pub side: usize,
    pub want: Want,
    /// Row by row.
    pub terms: Vec<u32>,
    /// The pairs with both coordinates below this are exceptions, which [`Self::pairs`] leaves out.
    pub exempt: usize,
}

impl Square {
    pub fn at(&self, a: usize, b: usize) -> u32 {
        self.terms[a * self.side + b]
    }

    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone + use<> {
        let (side, exempt): (usize, usize) = (self.side, self.exempt);
        (0..side * side)
            .map(move |index| (index / side, index % side))
            .filter(move |&(a, b)| a.max(b) >= exempt)
    }

    pub(super) fn corner(&self, side: usize) -> Self {
        let terms = (0..side * side).map(|index| self.at(index / side, index % side));
        Self { side, want: self.want, terms: terms.collect(), exempt: 0 }
    }
}
