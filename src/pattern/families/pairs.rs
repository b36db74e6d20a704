//! On pairs: a period in some small expression in a and b, and tables by the residues of a and b.

use std::collections::BTreeMap;

use super::Candidate;
use super::feature::{Feature, Shape};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::pattern::synthesis::deciding_terms;
use crate::pattern::tree::{lookup, parity, quote, sum, var};
use crate::pattern::{Example, Program, Square};
use crate::solver::Want;
use crate::syntax::ast::{Arith, Expr, Operator};

/// The lines on which a game often breaks its own law.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Apart {
    Nothing,
    Axes,
    AxesAndDiagonal,
}

impl Apart {
    pub const ALL: [Apart; 3] = [Apart::Nothing, Apart::Axes, Apart::AxesAndDiagonal];

    pub fn leaves(self, (a, b): (usize, usize)) -> bool {
        !((self >= Apart::Axes && a.min(b) == 0) || (self == Apart::AxesAndDiagonal && a == b))
    }

    /// A formula with a case of its own for each of these lines, and `body` for the rest.
    pub fn candidate(
        self,
        family: &'static str,
        square: &Square,
        mut body: Expr,
        mut parts: usize,
    ) -> Option<Candidate> {
        let lines = [("a == 0", "b", 0, 1), ("b == 0", "a", 1, 0), ("a == b", "a", 1, 1)];
        for (index, (test, along, a, b)) in
            lines.into_iter().enumerate().take([0, 2, 3][self as usize]).rev()
        {
            let seen: BTreeMap<usize, u32> =
                (index.min(1)..square.side).map(|k| (k, square.at(k * a, k * b))).collect();
            let shape: Shape = Shape::fit(&seen, None)?;
            body = quote(test).then(shape.apply(var(along), square.want), body);
            parts += 1 + shape.parts();
        }
        Some(Candidate::new(family, Program::on_pair(body), parts))
    }
}

/// The terms as a function of `x`, if they are one. Its results are below `range`, if that is given.
fn by_feature(
    square: &Square,
    apart: Apart,
    x: &Expr,
    range: Option<usize>,
    cost: usize,
    cx: &Cx,
) -> Result<Option<Candidate>> {
    let feature = Feature::new(Program::on_pair(x.clone()), range, cx)?;
    let mut seen = BTreeMap::new();
    for (a, b) in square.pairs().filter(|&pair| apart.leaves(pair)) {
        let term = square.at(a, b);
        if feature.at(&[a, b], cx)?.is_none_or(|value| *seen.entry(value).or_insert(term) != term) {
            return Ok(None);
        }
    }
    let candidate = |shape: Shape| {
        let body = match (square.want, &shape.head[..], &shape.cycle[..]) {
            (Want::Outcome, [], [when_even, _]) => parity(x.clone(), *when_even != 0),
            _ => shape.apply(x.clone(), square.want),
        };
        apart.candidate("pairs", square, body, shape.parts() + cost)
    };
    Ok(Shape::fit(&seen, range).and_then(candidate))
}

pub fn fit(square: &Square, cx: &Cx) -> Result<Vec<Candidate>> {
    let example = |(a, b): (usize, usize)| Example {
        point: Position::new(&[a.into(), b.into()]),
        term: square.at(a, b).into(),
    };
    let leaves = Apart::ALL.map(|apart| {
        move |point: &Position| matches!(point.coordinates(), [a, b] if apart.leaves((a.clamped(), b.clamped())))
    });
    let sets = leaves.each_ref().map(|own| own as &dyn Fn(&Position) -> bool);
    let deciding = deciding_terms(&Vec::from_iter(square.pairs().map(example)), &sets, cx)?;
    let mut found = Vec::new();
    for (apart, terms) in Apart::ALL.into_iter().zip(deciding) {
        for (x, cost) in terms {
            found.extend(by_feature(square, apart, &x, None, cost.div_ceil(2), cx)?);
        }
        // The sum of two games that each have a period.
        for (p, q) in itertools::iproduct!(2..=12, 2..=12) {
            let x = (var("a") % p).join(Operator::Arith(Arith::Xor), var("b") % q);
            found.extend(by_feature(square, apart, &x, Some(2), 4 + (p + q) as usize / 2, cx)?);
        }
        found.extend(by_residues(square, apart));
    }
    Ok(found)
}

/// A table by a and b, each taken modulo a small number.
fn by_residues(square: &Square, apart: Apart) -> Option<Candidate> {
    let period = |along_a: bool| {
        let repeats = |&shift: &usize| {
            let moved =
                |(a, b): (usize, usize)| if along_a { (a + shift, b) } else { (a, b + shift) };
            let mut pairs = square
                .pairs()
                .map(|pair| (pair, moved(pair)))
                .filter(|&(_, (a, b))| a.max(b) < square.side);
            pairs.all(|(from, to)| {
                !apart.leaves(from)
                    || !apart.leaves(to)
                    || square.at(from.0, from.1) == square.at(to.0, to.1)
            })
        };
        (1..=square.side / 4).find(repeats)
    };
    let (p, q): (usize, usize) = (period(true)?, period(false)?);
    let cell = |index: usize| {
        let (a, b) = (p + index / q, q + index % q);
        Some(square.at(a, if a == b { b + q } else { b }).into())
    };
    let index = sum([(q as i64, var("a") % p), (1, var("b") % q)], 0);
    let body = lookup(index, &(0..p * q).map(cell).collect::<Vec<_>>(), square.want, |list| list);
    apart.candidate("pairs", square, body, 4 + p * q)
}
