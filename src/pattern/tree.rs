//! Builds the expressions of formulas, in the shapes that a person would write.

use std::ops::{Add, Div, Mul, Neg, Not, Rem, Sub};
use std::sync::Arc;

use once_cell::sync::Lazy;

use crate::diagnostic::{Source, Span};
use crate::number::{Int, IntSet};
use crate::solver::Want;
use crate::syntax::ast::Relation::{Eq, Ge, In, Lt, Ne, NotIn};
use crate::syntax::ast::{
    Arith, Binding, Bracket, Expr, ExprKind, Name, Operator, Relation, StatementKind,
};

/// The most runs in a set that stands in for a list of outcomes.
const FEW: usize = 16;

static NOWHERE: Lazy<Span> = Lazy::new(|| Span::new(&Source::new("<formula>", ""), 0..0));

pub fn node(kind: ExprKind) -> Expr {
    Expr::new(kind, NOWHERE.clone())
}

fn name(text: &str) -> Name {
    Name { text: text.into(), span: NOWHERE.clone() }
}

pub fn var(text: &str) -> Expr {
    node(ExprKind::Name(name(text)))
}

pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    node(ExprKind::Call(name(function), arguments.into_iter().collect()))
}

pub fn list(items: impl IntoIterator<Item = Expr>) -> Expr {
    node(ExprKind::Group(Bracket::List, items.into_iter().collect()))
}

/// A function, or without parameters a table.
pub fn define(text: &str, parameters: &[&str], body: Expr) -> Arc<Binding> {
    let parameters = (!parameters.is_empty()).then(|| parameters.iter().map(|p| name(p)).collect());
    Arc::new(Binding { name: name(text), parameters, body })
}

/// The tree of an expression that grundy itself has written.
pub fn quote(text: &str) -> Expr {
    let parsed = crate::syntax::parse(&Source::new("<formula>", &format!("let g = {text}")));
    match parsed.as_deref().map(|statements| &statements[0].kind) {
        Ok(StatementKind::Let(binding)) => binding.body.clone(),
        _ => unreachable!("`{text}` is an expression"),
    }
}

impl<T: Into<Int>> From<T> for Expr {
    fn from(number: T) -> Self {
        node(ExprKind::Number(number.into()))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*; $($sign:ident $unary:ident $kind:ident),*) => {
        $(impl<T: Into<Expr>> $name<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.join(Operator::Arith(Arith::$op), other.into())
            }
        })*
        $(impl $sign for Expr {
            type Output = Expr;
            fn $unary(self) -> Expr {
                node(ExprKind::$kind(self.into()))
            }
        })*
    };
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod; Neg neg Negate, Not not Not);

impl Expr {
    pub fn join(self, operator: Operator, other: Expr) -> Expr {
        node(ExprKind::Binary(operator, self.into(), other.into()))
    }

    pub fn is(self, relation: Relation, other: impl Into<Expr>) -> Expr {
        node(ExprKind::Compare(self.into(), vec![(relation, other.into())]))
    }

    pub fn at(self, index: Expr) -> Expr {
        node(ExprKind::Index(self.into(), vec![index]))
    }

    /// The same with `value` wherever this name stands.
    pub fn with(mut self, name: &str, value: &Expr) -> Expr {
        self.rewrite(&mut |part| {
            if part.as_name().is_some_and(|own| &*own.text == name) {
                *part = value.clone();
            }
        });
        self
    }

    /// `a or b or c`, and not `a or (b or c)`.
    pub fn chained(self, operator: Operator, rest: Expr) -> Expr {
        match rest.kind {
            ExprKind::Binary(own, a, b) if own == operator => {
                self.chained(operator, *a).join(operator, *b)
            }
            _ => self.join(operator, rest),
        }
    }

    /// `if self then yes else no`
    pub fn then(self, yes: Expr, no: Expr) -> Expr {
        node(ExprKind::If([self, yes, no].into()))
    }

    /// Whether this number, which is never negative, is in `set`; or unless `inside`, outside it.
    pub fn among(self, set: &IntSet, inside: bool) -> Expr {
        let sign = |yes, no| if inside { yes } else { no };
        let run = |(low, high): &(Int, Int)| match (high - low).clamped() {
            gap @ (0 | 1) => [low, high][..=gap].iter().map(|&end| end.clone().into()).collect(),
            _ => vec![Expr::from(low.clone()).join(Operator::Range, high.clone().into())],
        };
        match set.runs() {
            [] => node(ExprKind::Truth(!inside)),
            [(low, high)] if low == high => self.is(sign(Eq, Ne), low.clone()),
            [(low, high)] if low.is_zero() => self.is(sign(Lt, Ge), high + 1),
            runs => {
                let items = runs.iter().flat_map(run).collect();
                self.is(sign(In, NotIn), node(ExprKind::Group(Bracket::Set, items)))
            }
        }
    }

    /// The tests and values of a chain of `if`s. The last value has no test.
    pub fn cases(&self) -> Vec<(Option<&Expr>, &Expr)> {
        let (mut cases, mut rest) = (Vec::new(), self);
        while let ExprKind::If(parts) = &rest.kind {
            cases.push((Some(&parts[0]), &parts[1]));
            rest = &parts[2];
        }
        cases.push((None, rest));
        cases
    }

    pub fn is_undefined(&self) -> bool {
        self.as_name().is_some_and(|name| &*name.text == "undefined")
    }
}

/// A sum of multiples and a constant, such as `2g(k) + 1 - k`.
pub fn sum(multiples: impl IntoIterator<Item = (i64, Expr)>, constant: i64) -> Expr {
    let constant = (constant.signum(), constant.abs().into());
    let mut pieces: Vec<_> = multiples.into_iter().chain([constant]).filter(|p| p.0 != 0).collect();
    pieces.sort_by_key(|(times, _)| *times < 0);
    let add = |total: Option<Expr>, (times, what): (i64, Expr)| {
        let piece = if times.abs() == 1 { what } else { Expr::from(times.abs()) * what };
        Some(match total {
            Some(total) if times < 0 => total - piece,
            Some(total) => total + piece,
            None if times < 0 => -piece,
            None => piece,
        })
    };
    pieces.into_iter().fold(None, add).unwrap_or_else(|| 0.into())
}

/// The test that a number is odd, or that it is even. Of a product it is said of the factors.
pub fn parity(number: Expr, is_odd: bool) -> Expr {
    let (needs_both, factors) = match &number.kind {
        ExprKind::Binary(Operator::Arith(Arith::Mul), a, b) => (true, [&**a, b]),
        ExprKind::Call(name, of) if &*name.text == "bitand" => (true, [&of[0], &of[1]]),
        ExprKind::Call(name, of) if &*name.text == "bitor" => (false, [&of[0], &of[1]]),
        _ => return call(if is_odd { "odd" } else { "even" }, [number]),
    };
    let [a, b] = factors.map(|factor| parity(factor.clone(), is_odd));
    a.chained(if needs_both == is_odd { Operator::And } else { Operator::Or }, b)
}

/// A term as a formula gives it: for outcomes, whether the mover loses.
pub fn literal(term: impl Into<i64>, want: Want) -> Expr {
    let term = term.into();
    if want == Want::Outcome { node(ExprKind::Truth(term == 0)) } else { sum([], term) }
}

/// The term at `index`, which is never the place of a `None`. If that takes a list, `table` may
/// replace it by a name.
pub fn lookup(
    index: Expr,
    terms: &[Option<i64>],
    want: Want,
    table: impl FnOnce(Expr) -> Expr,
) -> Expr {
    let first = terms.iter().position(Option::is_some).unwrap_or(0);
    if terms.iter().flatten().all(|&term| Some(term) == terms[first]) {
        return literal(terms[first].unwrap_or(0), want);
    } else if want == Want::Outcome {
        let lost = 2 * terms.iter().flatten().filter(|&&term| term == 0).count()
            <= terms.iter().flatten().count();
        let fewer = (0..terms.len()).filter(|&at| terms[at].is_some_and(|t| (t == 0) == lost));
        let fewer: IntSet = fewer.map(Int::from).collect();
        if fewer.runs().len() <= FEW {
            return index.among(&fewer, lost);
        }
    }
    let item = |term: &Option<i64>| {
        term.map_or_else(|| node(ExprKind::Text("?".into())), |term| literal(term, want))
    };
    table(list(terms[first..].iter().map(item))).at(sum([(1, index)], -(first as i64)))
}
