//! Recognises a take-and-break game, however it is spelled.
//!
//! The rules must be *tame*: built from small constants, n, and at most one long loop variable a
//! in each move, and comparing a only with 0, n/2 and n, give or take a constant. Past a bound that
//! depends on those constants, such rules treat all heaps of one parity alike. So if their options
//! are those of an octal code at every heap up to that bound, they are so at every heap.

use super::{Heaps, Move, Ruleset, Target};
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::{Builtin, Cx, Node, Op, Position, Value};
use crate::number::Int;
use crate::syntax::OctalCode;
use crate::syntax::ast::{Arith, Bracket, Relation};

/// Rules with larger constants would take too long to compare.
const MAX_OFFSET: i64 = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeBreak {
    /// Finite, with digits up to 7, one of which allows a split.
    pub code: OctalCode,
    /// Whether the two parts of a split must differ, as in Grundy's game.
    pub unequal: bool,
}

/// A number that is one of some linear forms, give or take `offset`.
#[derive(Clone)]
struct Tame {
    /// Twice the coefficients of a and of n.
    forms: Vec<(i64, i64)>,
    offset: i64,
}

impl Tame {
    fn of(a: i64, n: i64, offset: i64) -> Self {
        Self { forms: vec![(2 * a, 2 * n)], offset }
    }

    fn constant(size: &Int) -> Option<Self> {
        size.abs().to_i64().filter(|&size| size <= MAX_OFFSET).map(|size| Self::of(0, 0, size))
    }

    fn plus(&self, times: i64, other: &Self) -> Self {
        let sums = self
            .forms
            .iter()
            .flat_map(|x| other.forms.iter().map(move |y| (x.0 + times * y.0, x.1 + times * y.1)));
        Self { forms: sums.collect(), offset: self.offset + times.abs() * other.offset }
    }

    fn or(mut self, other: Self) -> Self {
        self.forms.extend(other.forms);
        Self { forms: self.forms, offset: self.offset.max(other.offset) }
    }
}

/// Every method gives `None` for rules that are not tame.
struct Inspection {
    slots: Vec<Tame>,
    /// The largest offset in anything that is compared.
    offset: i64,
}

impl Inspection {
    fn compared(&mut self, left: &Tame, right: &Tame) -> Option<()> {
        let difference: Tame = left.plus(-1, right);
        self.offset = self.offset.max(difference.offset);
        let simple =
            |&(a, n): &(i64, i64)| (a == 0 || n == 0 || a == -n || a == -2 * n) && a.abs() <= 4;
        (self.offset <= MAX_OFFSET && difference.forms.iter().all(simple)).then_some(())
    }

    fn number(&mut self, node: &Node) -> Option<Tame> {
        let mut tame: Tame = match &node.op {
            Op::Const(Value::Int(int)) => Tame::constant(int)?,
            Op::Slot(slot) => self.slots.get(*slot)?.clone(),
            Op::Arith(Arith::Add, pair) => self.number(&pair[0])?.plus(1, &self.number(&pair[1])?),
            Op::Arith(Arith::Sub, pair) => self.number(&pair[0])?.plus(-1, &self.number(&pair[1])?),
            Op::Arith(Arith::Mul, pair) if pair[0].as_int() == Some(&2.into()) => {
                Tame::of(0, 0, 0).plus(2, &self.number(&pair[1])?)
            }
            Op::Arith(Arith::Div, pair) => self.half(&pair[0], &pair[1])?,
            Op::Builtin(Builtin::Ceil, pair) => self.half(&pair[0], &pair[1])?,
            Op::Builtin(Builtin::Min | Builtin::Max, pair) if pair.len() == 2 => {
                let (left, right) = (self.number(&pair[0])?, self.number(&pair[1])?);
                self.compared(&left, &right)?;
                left.or(right)
            }
            Op::If(parts) => {
                self.condition(&parts[0])?;
                self.number(&parts[1])?.or(self.number(&parts[2])?)
            }
            _ => return None,
        };
        tame.forms.sort_unstable();
        tame.forms.dedup();
        let small: bool = tame.forms.iter().all(|form| form.0.abs().max(form.1.abs()) <= 8);
        (small && tame.offset <= MAX_OFFSET).then_some(tame)
    }

    /// Only n itself is halved, so that nothing depends on more than its parity.
    fn half(&mut self, number: &Node, divisor: &Node) -> Option<Tame> {
        let whole: Tame = self.number(number)?;
        let plain: bool = divisor.as_int() == Some(&2.into())
            && whole.forms.iter().all(|&form| form == (0, 2) || form == (0, 0));
        plain.then(|| Tame {
            forms: whole.forms.iter().map(|form| (0, form.1 / 2)).collect(),
            offset: whole.offset + 1,
        })
    }

    /// A set of small constants, or a number.
    fn members(&mut self, node: &Node) -> Option<Tame> {
        match node.constant() {
            Some(Value::Set(_)) => Tame::constant(&node.largest_constant()),
            Some(Value::List(items)) if items.iter().all(|item| matches!(item, Value::Int(_))) => {
                Tame::constant(&node.largest_constant())
            }
            _ => self.number(node),
        }
    }

    fn condition(&mut self, node: &Node) -> Option<()> {
        match &node.op {
            Op::Const(Value::Truth(_)) => Some(()),
            Op::Not(_) | Op::And(_) | Op::Or(_) => {
                node.children().into_iter().try_for_each(|part| self.condition(part))
            }
            Op::Compare(first, rest) => {
                let mut left: Tame = self.number(first)?;
                for (relation, next) in rest {
                    let inside: bool = matches!(relation, Relation::In | Relation::NotIn);
                    let right: Tame = if inside { self.members(next) } else { self.number(next) }?;
                    self.compared(&std::mem::replace(&mut left, right.clone()), &right)?;
                }
                Some(())
            }
            _ => None,
        }
    }

    /// A heap is dropped for being negative or n itself, so it is compared with both.
    fn heap(&mut self, heap: &Tame) -> Option<()> {
        self.compared(heap, &Tame::of(0, 0, 1))?;
        self.compared(heap, &Tame::of(0, 1, 1))?;
        heap.forms.iter().all(|form| matches!(form, (0, 0..=2) | (2, 0) | (-2, 2))).then_some(())
    }

    fn one_move(&mut self, one: &Move) -> Option<()> {
        let mut long: bool = matches!(one.target, Target::Split(_));
        if long {
            self.slots.extend([Tame::of(1, 0, 0), Tame::of(-1, 1, 0)]);
        }
        for set in &one.loops.sets {
            let variable: Tame = match &set.op {
                Op::Range(ends) => {
                    let ends: Tame = self.number(&ends[0])?.or(self.number(&ends[1])?);
                    if ends.forms.iter().all(|&form| form == (0, 0)) {
                        ends
                    } else {
                        (!std::mem::replace(&mut long, true)).then_some(())?;
                        self.compared(&Tame::of(1, 0, 0), &ends).map(|()| Tame::of(1, 0, 0))?
                    }
                }
                _ => self.members(set).filter(|_| set.constant().is_some())?,
            };
            self.slots.push(variable);
        }
        one.loops.filter.iter().try_for_each(|filter| self.condition(filter))?;
        match &one.target {
            Target::Split(2) => {}
            Target::Octal(code) => {
                self.heap(&Tame::constant(&code.most_taken().filter(|_| !code.allows(8))?.into())?)?
            }
            Target::Take(amounts) => {
                amounts.iter().try_for_each(|amount| {
                    self.members(amount)
                        .and_then(|amount| self.heap(&Tame::of(0, 1, 0).plus(-1, &amount)))
                })?;
            }
            Target::Value(node) => {
                let heaps: Vec<&Node> = if let Op::Group(Bracket::List | Bracket::Set, _) = node.op
                {
                    node.children()
                } else {
                    vec![node]
                };
                heaps
                    .into_iter()
                    .try_for_each(|heap| self.members(heap).and_then(|heap| self.heap(&heap)))?;
            }
            _ => return None,
        }
        self.slots.truncate(1);
        Some(())
    }

    fn rules(&mut self, rules: &Ruleset) -> Option<()> {
        rules.conditions().try_for_each(|test| self.condition(test))?;
        rules.moves().try_for_each(|one| self.one_move(one))
    }
}

impl TakeBreak {
    fn options(&self, heap: usize) -> Vec<Vec<usize>> {
        let mut options: Vec<Vec<usize>> = Vec::new();
        for (taken, digit) in self.code.digits.iter().enumerate().take(heap + 1) {
            let rest: usize = heap - taken;
            options.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            options.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            let cuts = (1..=rest / 2)
                .filter(|least| digit & 4 != 0 && !(self.unequal && 2 * least == rest));
            options.extend(cuts.map(|least| vec![least, rest - least]));
        }
        options.sort_unstable();
        options
    }
}

impl Ruleset {
    pub(super) fn take_break(&self, cx: &Cx) -> Result<Option<TakeBreak>> {
        let splits = |one: &Move| match &one.target {
            Target::Octal(code) => code.allows(4),
            Target::Value(node) => {
                matches!(&node.op, Op::Group(Bracket::List, heaps) if heaps.len() == 2)
            }
            other => matches!(other, Target::Split(2)),
        };
        let mut inspection = Inspection { slots: vec![Tame::of(0, 1, 0)], offset: 1 };
        if !self.is_on_heaps() || !self.moves().any(splits) || inspection.rules(self).is_none() {
            return Ok(None);
        }
        Ok(unless_faulty(self.compare_with_code(8 * inspection.offset as usize + 16, cx))?
            .flatten())
    }

    /// The options without their empty heaps, which is safe once 0 is seen to have no move.
    fn bare_options(&self, heap: usize, cx: &Cx) -> Result<Vec<Vec<usize>>> {
        let bare = |heaps: &Heaps| {
            heaps
                .iter()
                .map(Position::index)
                .map(|heap| heap.unwrap_or(1 << 30))
                .filter(|&heap| heap > 0)
                .collect()
        };
        let mut options: Vec<Vec<usize>> =
            self.options(&heap.into(), cx)?.iter().map(bare).collect();
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    fn compare_with_code(&self, bound: usize, cx: &Cx) -> Result<Option<TakeBreak>> {
        let mut digits: Vec<u8> = vec![0; bound / 4 + 1];
        for option in self.bare_options(bound, cx)? {
            match bound.checked_sub(option.iter().sum()).and_then(|taken| digits.get_mut(taken)) {
                Some(digit) if matches!(option.len(), 1 | 2) => *digit |= 1 << option.len(),
                _ => return Ok(None),
            }
        }
        for (taken, digit) in digits.iter_mut().enumerate().skip(1) {
            *digit |= u8::from(self.bare_options(taken, cx)?.first().is_some_and(Vec::is_empty));
        }
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(1, |last| last + 1));
        let code = OctalCode { digits, tail: Vec::new() };
        let mut readings: Vec<TakeBreak> =
            [false, true].map(|unequal| TakeBreak { code: code.clone(), unequal }).into();
        readings.retain(|_| code.allows(4) && code.digits[0] & 3 == 0);
        for heap in 0..=bound {
            if !readings.is_empty() {
                let options: Vec<Vec<usize>> = self.bare_options(heap, cx)?;
                readings.retain(|reading| reading.options(heap) == options);
            }
        }
        Ok(readings.into_iter().next())
    }
}
