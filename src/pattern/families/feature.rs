//! Fits laws of the form "the term depends only on some number made from the position".

use std::collections::BTreeMap;

use super::MAX_EXCEPTIONS;
use super::periodic::cyclic;
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::Cx;
use crate::number::{Int, IntSet};
use crate::pattern::tree::lookup;
use crate::pattern::{Formula, Program, Sample};
use crate::solver::Want;
use crate::syntax::ast::Expr;

/// A number made from a position.
pub struct Feature {
    /// The number of values that it can take, if that is finite.
    range: Option<usize>,
    formula: Formula,
}

impl Feature {
    pub fn new(program: Program, range: Option<usize>, cx: &Cx) -> Result<Self> {
        Ok(Self { range, formula: Formula::compile("", program, cx)? })
    }

    /// `None` where it has no value, as `v2` at 0.
    pub fn at(&self, position: &[usize], cx: &Cx) -> Result<Option<usize>> {
        let position: smallvec::SmallVec<[Int; 2]> = position.iter().map(|&x| x.into()).collect();
        Ok(unless_faulty(self.formula.term(&position, cx))?.and_then(|value| value.to_usize()))
    }

    /// The law that the terms follow, and the heap from which they do.
    pub fn explain(&self, sample: &Sample, cx: &Cx) -> Result<Option<(Shape, usize)>> {
        let end: usize = sample.len().min(1 << 15);
        let (mut seen, mut head): (BTreeMap<usize, u32>, usize) = (BTreeMap::new(), 0);
        let latest: usize = MAX_EXCEPTIONS.min(end / 8);
        for n in latest..end {
            match self.at(&[n], cx)? {
                Some(value) if *seen.entry(value).or_insert(sample.at(n)) == sample.at(n) => {}
                _ => return Ok(None),
            }
        }
        let mut early: Vec<Option<usize>> =
            (0..latest).map(|n| self.at(&[n], cx)).collect::<Result<_>>()?;
        let plain: Option<Shape> = Shape::fit(&seen, self.range);
        // Values that only early positions take may show the law better, or may be exceptions.
        for (n, value) in early.iter().enumerate().rev() {
            value.iter().for_each(|&value| _ = seen.entry(value).or_insert(sample.at(n)));
        }
        let Some(shape) = plain.or_else(|| Shape::fit(&seen, self.range)) else { return Ok(None) };
        while let Some(value) = early.pop().filter(|_| head == 0) {
            if value.map(|value| shape.at(value)) != Some(sample.at(early.len()).into()) {
                head = early.len() + 1;
            }
        }
        Ok(Some((shape, head)))
    }
}

/// How the term follows from a feature: a few listed terms, and then a cycle that may rise.
#[derive(Clone, Debug)]
pub struct Shape {
    pub head: Vec<i64>,
    /// By the feature's residue, as if the cycle held from 0.
    pub cycle: Vec<i64>,
    pub rise: i64,
}

impl Shape {
    /// The simplest shape that agrees with `seen`, and that `seen` shows well beyond what fixes it.
    pub fn fit(seen: &BTreeMap<usize, u32>, range: Option<usize>) -> Option<Self> {
        let sizes = (1..=range.unwrap_or(0).max(14))
            .flat_map(|size: usize| (0..size).map(move |head| (head, size - head)));
        sizes.filter(|&(head, _)| head <= 8).find_map(|(head, period)| {
            let later = || seen.range(head..).map(|(&value, &term)| (value, i64::from(term)));
            let rise: i64 = later()
                .find_map(|(value, term)| Some(i64::from(*seen.get(&(value + period))?) - term))
                .unwrap_or(0);
            let base = |residue: usize| {
                later()
                    .find(|(value, _)| value % period == residue)
                    .map(|(value, term)| term - rise * (value / period) as i64)
            };
            let complete: bool = range.is_some_and(|range| seen.len() + 1 >= range);
            let shape = Self {
                head: (0..head)
                    .map(|value| seen.get(&value).map_or(0, |&term| term.into()))
                    .collect(),
                cycle: (0..period)
                    .map(|residue| base(residue).or(complete.then_some(0)))
                    .collect::<Option<_>>()?,
                rise,
            };
            let shown: bool = complete || later().count() >= 2 * period + 2;
            (shown && rise >= 0 && later().all(|(value, term)| shape.at(value) == term))
                .then_some(shape)
        })
    }

    pub fn at(&self, value: usize) -> i64 {
        let period: usize = self.cycle.len();
        self.head
            .get(value)
            .copied()
            .unwrap_or(self.cycle[value % period] + self.rise * (value / period) as i64)
    }

    pub fn parts(&self) -> usize {
        self.head.len() + self.cycle.len()
    }

    /// The term as an expression in the feature.
    pub fn apply(&self, feature: Expr, want: Want) -> Expr {
        let known = |terms: &[i64]| terms.iter().copied().map(Some).collect::<Vec<_>>();
        let later = cyclic(feature.clone(), &known(&self.cycle), self.rise, want, |list| list);
        match (self.head.len(), &self.cycle[..]) {
            (0, _) => later,
            (length, &[usual]) if want == Want::Outcome && self.rise == 0 => {
                let others = (0..length).filter(|&value| (self.head[value] == 0) != (usual == 0));
                feature.among(&others.map(Int::from).collect(), usual != 0)
            }
            (length, _) => {
                let early = lookup(feature.clone(), &known(&self.head), want, |list| list);
                let listed = IntSet::range(Int::ZERO, (length - 1).into());
                feature.among(&listed, true).then(early, later)
            }
        }
    }
}
