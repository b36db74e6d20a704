//! Interval analysis: how large the numbers in a formula can get, for arguments from 0 to 10^18.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::number::Int;
use crate::pattern::tree::call;
use crate::syntax::ast::{Arith, Binding, Expr, ExprKind, Operator, Relation};

/// The least and the greatest value. A condition counts as 0 or 1.
type Range = (Int, Int);
const BIT: Range = (Int::ZERO, Int::ONE);

#[derive(Default)]
pub struct Bounds<'a> {
    bindings: &'a [Arc<Binding>],
    /// The binary digits of the largest number on the way, without its sign.
    pub bits: u64,
    /// The quotients and remainders that may have a negative operand, as text.
    pub signed: HashSet<String>,
}

struct Frame<'a> {
    function: &'a Binding,
    arguments: Vec<Range>,
    /// What the function gives for arguments up to each key.
    results: &'a BTreeMap<Int, Range>,
    /// The largest argument with which it calls itself.
    next: Option<Int>,
}

fn hull(ranges: impl IntoIterator<Item = Range>) -> Range {
    ranges.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or(BIT)
}

fn size((low, high): &Range) -> Int {
    low.abs().max(high.abs())
}

/// Any number with at most `bits` digits, or with enough to be refused.
fn of_bits(bits: u64, negative: bool) -> Range {
    let limit = Int::ONE.shl(bits.min(129) as usize).unwrap_or_default();
    (if negative { -&limit } else { Int::ZERO }, &limit - 1)
}

impl<'a> Bounds<'a> {
    pub fn of_bits(bits: u64) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn of(bindings: &'a [Arc<Binding>]) -> Self {
        let mut bounds = Self { bindings, ..Self::default() };
        if let Some(g) = bindings.last() {
            let arity = g.parameters.iter().flatten().count();
            bounds.function(g, vec![(Int::ZERO, 10_u64.pow(18).into()); arity]);
        }
        bounds
    }

    fn function(&mut self, function: &Binding, arguments: Vec<Range>) -> Range {
        let mut results = BTreeMap::new();
        if function.recursions() == 0 {
            let mut frame = Frame { function, arguments, results: &results, next: None };
            return self.range(&function.body, &mut frame);
        }
        if arguments.len() > 1 {
            // It steps through a linear recurrence, and stops a few terms past its first argument.
            return of_bits(126, true);
        }
        let mut level = |high: &Int, results: &BTreeMap<Int, Range>| {
            let arguments = vec![(Int::ZERO, high.clone())];
            let mut frame = Frame { function, arguments, results, next: None };
            (hull([BIT, self.range(&function.body, &mut frame)]), frame.next)
        };
        let top = arguments[0].1.clone();
        let mut range = level(&top, &results).0;
        if level(&top, &[(top.clone(), range.clone())].into()).0 == range {
            return range;
        }
        // The results grow with each call, so follow the largest argument down, and build back up.
        let highs: Vec<_> = std::iter::successors(Some(top), |x| level(x, &results).1).collect();
        for high in highs.into_iter().rev() {
            range = level(&high, &results).0;
            results.insert(high, range.clone());
            if size(&range).bits() > 128 {
                break;
            }
        }
        // A loop adds the same pieces from the other end, and its running total differs so much.
        self.bits = self.bits.max((&range.1 - &range.0).bits() + 1);
        range
    }

    fn range(&mut self, expr: &Expr, frame: &mut Frame) -> Range {
        let bindings = self.bindings;
        let defined = |name: &str| bindings.iter().find(|binding| &*binding.name.text == name);
        let slot = |x: &Expr| {
            let name = x.as_name()?;
            frame.function.parameters.iter().flatten().position(|own| own.text == name.text)
        };
        if let ExprKind::If(parts) = &expr.kind
            && let ExprKind::Compare(x, rest) = &parts[0].kind
            && let [(Relation::Lt, Expr { kind: ExprKind::Number(end), .. })] = &rest[..]
            && let Some(slot) = slot(x)
        {
            self.range(&parts[0], frame);
            let (low, high) = frame.arguments[slot].clone();
            let sides = [(low.clone(), (end - 1).min(high.clone())), (end.max(&low).clone(), high)];
            let reached = sides.into_iter().zip(&parts[1..]).filter(|(side, _)| side.0 <= side.1);
            return hull(reached.map(|(side, part)| {
                let whole = std::mem::replace(&mut frame.arguments[slot], side);
                (self.range(part, frame), frame.arguments[slot] = whole).0
            }));
        }
        let (slot, mut inner) = (slot(expr), Vec::new());
        expr.kind.each_child(&mut |child| inner.push(self.range(child, frame)));
        let range = match (&expr.kind, slot) {
            (_, Some(slot)) => frame.arguments[slot].clone(),
            (ExprKind::Number(number), _) => (number.clone(), number.clone()),
            (ExprKind::Name(name), _) => {
                defined(&name.text).map_or(BIT, |table| self.range(&table.body, frame))
            }
            (ExprKind::Negate(_), _) => (-&inner[0].1, -&inner[0].0),
            (ExprKind::If(_), _) => hull(inner.drain(1..)),
            (ExprKind::Group(..), _) => hull(inner),
            (ExprKind::Index(..), _) => inner.swap_remove(0),
            (ExprKind::Binary(Operator::Arith(op), a, b), _) => {
                if matches!(op, Arith::Div | Arith::Mod) && hull(inner.clone()).0.is_negative() {
                    self.signed.insert(expr.to_string());
                }
                self.related(*op, a, b, frame).unwrap_or_else(|| arith(*op, &inner[0], &inner[1]))
            }
            (ExprKind::Call(name, _), _) if name.text == frame.function.name.text => {
                let high = inner.swap_remove(0).1.min(&frame.arguments[0].1 - 1);
                frame.next = frame.next.take().max((!high.is_negative()).then(|| high.clone()));
                frame.results.range(high..).next().map_or(BIT, |(_, range)| range.clone())
            }
            (ExprKind::Call(name, _), _) => match defined(&name.text) {
                Some(function) => self.function(function, inner),
                None => builtin(&name.text, &inner),
            },
            _ => BIT,
        };
        self.bits = self.bits.max((&size(&range) + 1).bits());
        range
    }

    /// `x - x/m` and `p^valuation(x, p)`, whose operands depend on each other.
    fn related(&mut self, op: Arith, a: &Expr, b: &Expr, frame: &mut Frame) -> Option<Range> {
        let same = |a: &Expr, b: &Expr| a.to_string() == b.to_string();
        match (op, &b.kind) {
            (Arith::Sub, ExprKind::Binary(Operator::Arith(Arith::Div), x, m)) if same(a, x) => {
                let ExprKind::Number(m) = &m.kind else { return None };
                let (low, high) = self.range(x, frame);
                Some((&low - &low.div_mod(m).0, &high - &high.div_mod(m).0))
            }
            (Arith::Pow, ExprKind::Call(f, of)) if &*f.text == "valuation" && same(a, &of[1]) => {
                let divides = same(a, &call("min", [call("factors", [of[0].clone()])]));
                Some((
                    (1 + i64::from(divides)).into(),
                    size(&self.range(&of[0], frame)).max(2.into()),
                ))
            }
            _ => None,
        }
    }
}

fn arith(op: Arith, a: &Range, b: &Range) -> Range {
    let corners = |apply: &dyn Fn(&Int, &Int) -> Int| {
        let ends = [&a.0, &a.1].into_iter().flat_map(|x| [apply(x, &b.0), apply(x, &b.1)]);
        hull(ends.map(|end| (end.clone(), end)))
    };
    let (bits, negative) = (size(a).max(size(b)).bits(), a.0.is_negative() || b.0.is_negative());
    match op {
        Arith::Add => corners(&|x, y| x + y),
        Arith::Sub => corners(&|x, y| x - y),
        Arith::Mul => corners(&|x, y| x * y),
        Arith::Div if !b.0.is_negative() => corners(&|x, y| x.div_mod(y.max(&Int::ONE)).0),
        Arith::Mod if !b.0.is_negative() => (Int::ZERO, (&b.1 - 1).max(Int::ZERO)),
        Arith::Div | Arith::Mod | Arith::Xor => of_bits(bits, negative),
        Arith::Pow => {
            of_bits(size(a).pow(&b.1).map_or(u64::MAX, |most| most.bits().max(1)), negative)
        }
        _ => of_bits(u64::MAX, true),
    }
}

/// A list of factors, divisors or digits has the range of the number that it is made from.
fn builtin(name: &str, arguments: &[Range]) -> Range {
    let (x, all) = (&arguments[0], hull(arguments.iter().cloned()));
    let (y, up_to) = (arguments.last().unwrap_or(x), |high: Int| (Int::ZERO, high));
    match name {
        "odd" | "even" => BIT,
        "min" => (all.0, x.1.clone().min(y.1.clone())),
        "max" => (x.0.clone().max(y.0.clone()), all.1),
        "bitand" | "bitor" => arith(Arith::Xor, x, y),
        "isqrt" => (x.0.clone().max(Int::ZERO).root(2), size(x).root(2)),
        "v2" | "popcount" | "bitlen" => up_to(size(x).bits().into()),
        "valuation" | "ilog" => up_to((&size(x) + 1).log(&y.0.clone().max(2.into())).into()),
        // Divisors pair up around the square root, and digits in bases up to 12 add up to less.
        "len" | "sum" => up_to(&(&size(x).root(2) + 12) * 12),
        "nimproduct" => of_bits(65, false),
        "oddpart" => hull([BIT, all]),
        "abs" | "gcd" | "primepi" | "factors" | "divisors" | "digits" => up_to(size(&all)),
        _ => of_bits(u64::MAX, true),
    }
}
