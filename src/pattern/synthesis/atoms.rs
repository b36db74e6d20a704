//! What a formula is a function of, and the smallest expressions in that.

use itertools::Itertools;

use super::Example;
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::{Cx, Value};
use crate::pattern::Program;
use crate::pattern::formula::Formula;
use crate::pattern::tree::{call, quote, var};
use crate::syntax::ast::{Expr, Operator, Relation};

/// The aggregates of a list `a`.
#[rustfmt::skip]
const OF_LISTS: [&str; 26] = [
    "len(a)", "sum(a)", "nimsum(a)", "min(a)", "max(a)", "a[0]", "a[len(a) - 1]",
    "count(odd(x) for x in a)", "count(x == 0 for x in a)", "count(x == 1 for x in a)", "count(x > 1 for x in a)",
    "nimsum(x % 3 for x in a)", "nimsum(x % 4 for x in a)", "nimsum(x/2 for x in a)",
    "nimsum(a[i] for i in indices(a) if odd(i))", "nimsum(a[i] for i in indices(a) if even(i))",
    "nimsum(a[i] for i in indices(a) if odd(len(a) - i))", "nimsum(a[i] for i in indices(a) if even(len(a) - i))",
    "nimsum(i for i in indices(a) if odd(a[i]))", "nimsum(i + 1 for i in indices(a) if odd(a[i]))",
    "sum(i*a[i] for i in indices(a))",
    "nimsum(a[i] - (if i == 0 then 0 else a[i-1]) for i in indices(a) if odd(len(a) - i))",
    "nimsum(a[i] - (if i == 0 then 0 else a[i-1] + 1) for i in indices(a) if odd(len(a) - i))",
    "max(count(odd(x >> i) for x in a) % 3 for i in 0..bitlen(max(a)))",
    "max(count(odd(x >> i) for x in a) % 4 for i in 0..bitlen(max(a)))",
    "min(if a[i] == 1 then len(a) else i for i in indices(a))",
];

/// The lists that a formula is fitted on, and answers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Restriction {
    None,
    Positive,
    Increasing,
}

impl Restriction {
    pub const ALL: [Self; 3] = [Self::None, Self::Positive, Self::Increasing];

    pub fn admits(self, items: &[Value]) -> bool {
        match self {
            Self::None => true,
            Self::Positive => !items.contains(&0.into()),
            Self::Increasing => items.is_sorted_by(|a, b| a < b),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Input {
    /// Each name, with the least number that it was tried at.
    Numbers(Vec<(String, u64)>),
    List {
        restriction: Restriction,
        is_multiset: bool,
    },
}

/// An expression, with its result for each example.
pub struct Atom {
    pub expr: Expr,
    pub column: Vec<i64>,
    pub cost: usize,
}

impl Input {
    /// Numbers with their least values. Their names are kept if they are safe in any language.
    pub fn numbers(mut names: Vec<(String, u64)>) -> Self {
        let is_letter = |name: &str| {
            name.len() == 1 && name != "g" && name.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        if !names.iter().all(|(name, _)| is_letter(name)) {
            names.iter_mut().enumerate().for_each(|(at, (name, _))| *name = format!("x{}", at + 1));
        }
        Self::Numbers(names)
    }

    pub(super) fn names(&self) -> Vec<&str> {
        match self {
            Self::Numbers(names) => names.iter().map(|(name, _)| &**name).collect(),
            Self::List { .. } => vec!["a"],
        }
    }

    /// The condition under which the formula says nothing.
    pub(super) fn outside(&self) -> Option<Expr> {
        match self {
            Self::Numbers(names) => {
                let below = names
                    .iter()
                    .filter(|(_, least)| *least > 0)
                    .map(|(name, least)| var(name).is(Relation::Lt, *least));
                below.reduce(|a, b| a.join(Operator::Or, b))
            }
            Self::List { restriction: Restriction::None, .. } => Some(quote("len(a) == 0")),
            Self::List { restriction: Restriction::Positive, .. } => {
                Some(quote("len(a) == 0 or min(a) == 0"))
            }
            Self::List { restriction: Restriction::Increasing, .. } => {
                Some(quote("len(a) == 0 or any(a[i-1] >= a[i] for i in 1..len(a)-1)"))
            }
        }
    }

    /// The constants come first, then the plain arguments, and then the rest by rising cost.
    pub(super) fn atoms(&self, examples: &[&Example], cx: &Cx) -> Result<Vec<Atom>> {
        let mut exprs: Vec<(Expr, usize)> = (0..=4).map(|number| (number.into(), 1)).collect();
        let names = || self.names().into_iter().map(var);
        if let Self::List { .. } = self {
            exprs.extend(OF_LISTS.iter().map(|text| (quote(text), 1 + text.len() / 24)));
        } else {
            exprs.extend(names().map(|name| (name, 1)));
            exprs.extend(names().flat_map(|name| [(name.clone() + 1, 2), (name - 1, 2)]));
            for function in ["popcount", "bitlen", "isqrt"] {
                exprs.extend(names().map(|name| (call(function, [name]), 3)));
            }
            for function in ["gcd", "nimproduct"] {
                exprs.extend(
                    names().array_combinations::<2>().map(|pair| (call(function, pair), 3)),
                );
            }
        }
        let mut atoms = Vec::new();
        for (expr, cost) in exprs {
            let formula = Formula::compile("", Program::on(&self.names(), expr.clone()), cx)?;
            let column =
                examples.iter().map(|example| Ok(formula.at_point(&example.point, cx)?.to_i64()));
            if let Some(column) =
                unless_faulty(column.collect::<Result<Option<Vec<_>>>>())?.flatten()
            {
                atoms.push(Atom { expr, column, cost });
            }
        }
        Ok(atoms)
    }
}
