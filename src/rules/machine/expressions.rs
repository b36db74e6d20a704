//! Compiles expressions. Each method gives `None` for a form that it does not cover.

use super::builder::{Builder, FALSE, TRUE};
use super::code::{ANY, Code, Escape, Number, Term};
use crate::eval::{Builtin, Cx, Frame, Kind, Node, Op, Value};
use crate::number::IntSet;
use crate::syntax::ast::{Arith, Bracket, Relation};

/// The most members of a constant that are compared with a number one by one.
const COMPARED: usize = 32;

pub struct Compiler<'c> {
    pub builder: Builder,
    /// What each local name stands for.
    pub frame: Vec<Term>,
    /// How many times over the code in hand may still be unrolled.
    pub copies: usize,
    /// Whether functions are compiled where they are called.
    pub inlines: bool,
    pub cx: &'c Cx<'c>,
}

impl Compiler<'_> {
    pub fn number(&mut self, node: &Node) -> Option<Number> {
        match self.term(node) {
            Some(term) => term.number(),
            None => self.escape(node, Kind::Number),
        }
    }

    pub fn truth(&mut self, node: &Node) -> Option<Number> {
        match self.term(node) {
            Some(Term::Truth(truth)) => Some(truth),
            Some(_) => None,
            None => self.escape(node, Kind::Truth),
        }
    }

    /// A term, by an escape if need be.
    pub fn any(&mut self, node: &Node) -> Option<Term> {
        self.term(node).or_else(|| match (&node.op, node.typing().kind) {
            (_, Kind::Truth) => self.escape(node, Kind::Truth).map(Term::Truth),
            (Op::Call(..) | Op::Index(_), Kind::Other) | (_, Kind::Number) => {
                self.escape(node, Kind::Number).map(Term::Number)
            }
            _ => None,
        })
    }

    pub fn escape(&mut self, node: &Node, kind: Kind) -> Option<Number> {
        let used = |(slot, term): (usize, &Term)| {
            if node.uses(slot) { term.clone() } else { Term::Number(FALSE) }
        };
        let frame = self.frame.iter().enumerate().map(used).collect();
        let escapes = &mut self.builder.escapes;
        escapes.push(Escape { node: node.clone(), frame, kind });
        let index = escapes.len() - 1;
        self.builder.fetch(Code::Escape, &[], index)
    }

    /// The value of a node that depends on constants alone, unless it is an error.
    pub fn known(&self, node: &Node) -> Option<Value> {
        if let Op::Const(value) = &node.op {
            return Some(value.clone());
        }
        let slots: Vec<_> = self.frame.iter().map(|term| term.value(&Number::constant)).collect();
        if node.any(&|op| matches!(op, Op::Slot(slot) if slots.get(*slot) == Some(&None))) {
            return None;
        }
        let mut frame = Frame::new(slots.into_iter().map(|slot| slot.unwrap_or(Value::Infinite)));
        self.cx.budget.within(100_000, || node.value(&mut frame, self.cx)).ok()?
    }

    pub fn term(&mut self, node: &Node) -> Option<Term> {
        self.cx.budget.spend(100).ok()?;
        if let Some(value) = self.known(node) {
            return Some(Term::of(&value));
        }
        Some(match &node.op {
            Op::Slot(slot) => self.frame[*slot].clone(),
            Op::Arith(op, pair) => {
                let (left, right) = (self.any(&pair[0])?, self.any(&pair[1])?);
                self.combine(*op, &left, &right)?
            }
            Op::PlusMinus(pair) => {
                let (left, right) = (self.any(&pair[0])?, self.any(&pair[1])?);
                let [less, more] =
                    [Arith::Sub, Arith::Add].map(|op| self.combine(op, &left, &right));
                Term::Choice([members(&less?)?, members(&more?)?].concat())
            }
            Op::Not(inner) => {
                self.truth(inner).and_then(|t| self.builder.not(t)).map(Term::Truth)?
            }
            Op::And(pair) | Op::Or(pair) => {
                let (left, both) = (self.truth(&pair[0])?, matches!(node.op, Op::And(_)));
                Term::Truth(self.lazily(left, both, &mut |this| this.truth(&pair[1]))?)
            }
            Op::If(parts) => self.branch(parts)?,
            Op::Fail(_) => self.builder.act(Code::Fail, &[TRUE], 0).map(|()| Term::Truth(FALSE))?,
            Op::Compare(first, links) => {
                let first = self.any(first)?;
                Term::Truth(self.chain(&first, links)?)
            }
            Op::Group(bracket, items) => {
                let items = items.iter().map(|item| self.any(item)).collect::<Option<_>>()?;
                gather(*bracket, items)?
            }
            Op::Each(bracket, item, loops) => {
                let mut items = Vec::new();
                self.loops(&loops.sets, &loops.filter, true, &mut |this| {
                    this.any(item).map(|item| items.push(item))
                })?;
                gather(*bracket, items)?
            }
            Op::Range(ends) => {
                let [low, high] = [&ends[0], &ends[1]].map(|end| self.number(end)?.constant());
                Term::Known(IntSet::range(low?.into(), high?.into()).into())
            }
            Op::Index(pair) => self.index(&pair[0], &pair[1])?,
            Op::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            Op::Call(function, arguments) if self.inlines && !function.recursive => {
                let inner = arguments.iter().map(|node| self.any(node)).collect::<Option<_>>()?;
                let outer = std::mem::replace(&mut self.frame, inner);
                let result = self.any(&function.body);
                self.frame = outer;
                result?
            }
            _ => return None,
        })
    }

    fn combine(&mut self, op: Arith, left: &Term, right: &Term) -> Option<Term> {
        let code = match op {
            Arith::Add => Code::Add,
            Arith::Sub => Code::Sub,
            Arith::Mul => Code::Mul,
            Arith::Div => Code::Div,
            Arith::Mod => Code::Mod,
            Arith::Pow => Code::Pow,
            Arith::Shl => Code::Shl,
            Arith::Shr => Code::Shr,
            Arith::Xor => Code::Xor,
        };
        match (left, right) {
            (Term::Number(a), Term::Number(b)) => self.builder.op(code, *a, *b).map(Term::Number),
            (Term::List(_), _) | (_, Term::List(_)) if op == Arith::Add => {
                Some(Term::List([items(left)?, items(right)?].concat()))
            }
            _ => {
                let pairs = itertools::iproduct!(members(left)?, members(right)?);
                let results = pairs.map(|(a, b)| self.builder.op(code, a, b));
                results.collect::<Option<_>>().map(Term::Choice)
            }
        }
    }

    /// `left and right` or `left or right`, where `right` runs only if it is needed or harmless.
    pub fn lazily(
        &mut self,
        left: Number,
        both: bool,
        right: &mut dyn FnMut(&mut Self) -> Option<Number>,
    ) -> Option<Number> {
        if let Some(known) = left.constant() {
            return if (known != 0) == both { right(self) } else { Some(left) };
        }
        let variable = self.builder.fresh((0, 1))?;
        self.builder.open();
        let right = right(self);
        if self.builder.is_block_empty() {
            self.builder.close_if(left)?;
            return self.builder.op(if both { Code::And } else { Code::Or }, left, right?);
        }
        let assigned = right.and_then(|right| self.builder.assign(variable, right));
        let needed = if both { left } else { self.builder.not(left)? };
        self.builder.close_if(needed)?;
        assigned?;
        let other = Number::fixed((!both).into());
        self.builder.op3(Code::Select, [needed, Number::of(variable), other])
    }

    /// A term that is worked out only if `condition` holds, and is anything at all otherwise.
    fn provided(&mut self, condition: Number, node: &Node) -> Option<Term> {
        let variable = self.builder.fresh(ANY)?;
        self.builder.open();
        let term = match self.any(node) {
            term if self.builder.is_block_empty() => term,
            Some(Term::Number(inner)) => {
                self.builder.assign(variable, inner).map(|()| Term::Number(Number::of(variable)))
            }
            Some(Term::Truth(inner)) if inner.constant().is_none() => {
                self.builder.assign(variable, inner).map(|()| Term::Truth(Number::of(variable)))
            }
            Some(constant @ Term::Truth(_)) => Some(constant),
            _ => None,
        };
        self.builder.close_if(condition).and(term)
    }

    fn branch(&mut self, [test, yes, no]: &[Node; 3]) -> Option<Term> {
        let holds = self.truth(test)?;
        if let Some(known) = holds.constant() {
            return self.any(if known == 0 { no } else { yes });
        }
        let fails = self.builder.not(holds)?;
        let (yes, no) = (self.provided(holds, yes)?, self.provided(fails, no)?);
        self.select(holds, &yes, &no)
    }

    pub fn select(&mut self, holds: Number, yes: &Term, no: &Term) -> Option<Term> {
        let mut each = |a: &[Term], b: &[Term]| {
            let pairs = a.iter().zip(b).map(|(a, b)| self.select(holds, a, b));
            pairs.collect::<Option<Vec<_>>>().filter(|_| a.len() == b.len())
        };
        match (yes, no) {
            (Term::Tuple(a), Term::Tuple(b)) => each(a, b).map(Term::Tuple),
            (Term::List(a), Term::List(b)) => each(a, b).map(Term::List),
            (&Term::Number(a), &Term::Number(b)) => {
                self.builder.op3(Code::Select, [holds, a, b]).map(Term::Number)
            }
            (&Term::Truth(a), &Term::Truth(b)) => {
                self.builder.op3(Code::Select, [holds, a, b]).map(Term::Truth)
            }
            _ => None,
        }
    }

    fn chain(&mut self, left: &Term, links: &[(Relation, Node)]) -> Option<Number> {
        let [(relation, right), rest @ ..] = links else { return Some(TRUE) };
        if let Relation::In | Relation::NotIn = relation {
            let inside = self.contains(right, left).filter(|_| rest.is_empty())?;
            return if *relation == Relation::In { Some(inside) } else { self.builder.not(inside) };
        }
        let right = self.any(right)?;
        let plain = match relation {
            Relation::Eq | Relation::Ne => self.equal(left, &right),
            Relation::Lt | Relation::Ge => {
                self.builder.op(Code::Less, left.number()?, right.number()?)
            }
            _ => self.builder.op(Code::Less, right.number()?, left.number()?),
        }?;
        let negated = matches!(relation, Relation::Ne | Relation::Ge | Relation::Le);
        let holds = if negated { self.builder.not(plain)? } else { plain };
        if rest.is_empty() {
            return Some(holds);
        }
        self.lazily(holds, true, &mut |this| this.chain(&right, rest))
    }

    fn equal(&mut self, left: &Term, right: &Term) -> Option<Number> {
        match (left, right) {
            (&Term::Number(a), &Term::Number(b)) | (&Term::Truth(a), &Term::Truth(b)) => {
                self.builder.op(Code::Equal, a, b)
            }
            (Term::Tuple(a), Term::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).try_fold(TRUE, |all, (a, b)| {
                    self.equal(a, b).and_then(|same| self.builder.op(Code::And, all, same))
                })
            }
            (Term::List(_), _) | (_, Term::List(_)) => {
                let (a, b) = (items(left)?, items(right)?);
                if a.len() == b.len() {
                    self.equal(&Term::Tuple(a), &Term::Tuple(b))
                } else {
                    Some(FALSE)
                }
            }
            _ => None,
        }
    }

    fn between(&mut self, item: Number, low: Number, high: Number) -> Option<Number> {
        if low == high {
            return self.builder.op(Code::Equal, item, low);
        }
        let below = self.builder.op(Code::Less, item, low)?;
        let above = self.builder.op(Code::Less, high, item)?;
        self.builder.op(Code::Or, below, above).and_then(|outside| self.builder.not(outside))
    }

    fn contains(&mut self, set: &Node, item: &Term) -> Option<Number> {
        let fixed = |int: &crate::number::Int| int.to_i64().map(Number::fixed);
        let tests: Vec<_> = match (&set.op, self.known(set)) {
            (_, Some(Value::Set(set))) if set.runs().len() <= COMPARED => {
                let runs = set.runs().iter();
                runs.map(|(low, high)| self.between(item.number()?, fixed(low)?, fixed(high)?))
                    .collect()
            }
            (Op::Range(ends), _) => {
                let (low, high) = (self.number(&ends[0])?, self.number(&ends[1])?);
                vec![self.between(item.number()?, low, high)]
            }
            _ => match self.term(set)? {
                Term::Choice(members) => members.into_iter().map(Term::Number).collect(),
                Term::Tuple(members) => members,
                Term::Known(Value::MixedSet(members)) if members.len() <= COMPARED => {
                    members.iter().map(Term::of).collect()
                }
                list => items(&list)?,
            }
            .iter()
            .map(|member| self.equal(item, member))
            .collect(),
        };
        tests.into_iter().try_fold(FALSE, |any, test| self.builder.op(Code::Or, any, test?))
    }

    fn index(&mut self, list: &Node, at: &Node) -> Option<Term> {
        let list = self.term(list)?;
        let length = match &list {
            Term::List(items) | Term::Tuple(items) => items.len(),
            Term::Known(Value::List(items)) => items.len(),
            _ => return None,
        };
        let at = self.any(at)?;
        let listed =
            || if let Term::Tuple(items) = &list { Some(items.clone()) } else { items(&list) };
        let Some(at) = at.number() else {
            let (items, places) =
                (listed()?, members(&at).filter(|_| matches!(at, Term::Known(_)))?);
            let pick = |at: Number| items.get(usize::try_from(at.plus).ok()?).cloned();
            return places.into_iter().map(pick).collect::<Option<_>>().map(Term::List);
        };
        let at = self.offset(at, length)?;
        match (&list, at.constant()) {
            (Term::Known(Value::List(items)), None) => {
                let start = self.store(items.iter().cloned())?;
                let address = self.builder.op(Code::Add, at, start)?;
                self.builder.fetch(Code::Load, &[address], 0).map(Term::Number)
            }
            _ => (0..).zip(listed()?).try_fold(None, |others: Option<Term>, (place, item)| {
                let here = self.builder.op(Code::Equal, at, Number::fixed(place))?;
                others
                    .map_or(Some(item.clone()), |others| self.select(here, &item, &others))
                    .map(Some)
            })?,
        }
    }

    /// An index as counted from the start. The run gives up if there is no such item.
    pub fn offset(&mut self, at: Number, length: usize) -> Option<Number> {
        let length = Number::fixed(length as i64);
        let backwards = self.builder.op(Code::Less, at, FALSE)?;
        let wrapped = self.builder.op(Code::Add, at, length)?;
        let at = self.builder.op3(Code::Select, [backwards, wrapped, at])?;
        let inside = self.between(at, FALSE, Number::fixed(length.plus - 1))?;
        let outside = self.builder.not(inside)?;
        self.fail_if(outside).map(|()| at)
    }

    pub fn fail_if(&mut self, condition: Number) -> Option<()> {
        if condition == FALSE { Some(()) } else { self.builder.act(Code::Fail, &[condition], 0) }
    }

    /// Puts constant numbers into the memory, and gives their start.
    pub fn store(&mut self, items: impl Iterator<Item = Value>) -> Option<Number> {
        let memory = &mut self.builder.program.memory;
        let start = memory.len();
        for item in items {
            memory.push(item.into_int().ok()?.to_i64().filter(|_| memory.len() < 1 << 22)?);
        }
        Some(Number::fixed(start as i64))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Node]) -> Option<Term> {
        use Builtin::*;
        if builtin.folds() || builtin == Len {
            return self.fold(builtin, arguments);
        }
        if let Sort | Reverse | Shaped(_) = builtin {
            return self.on_list(builtin, arguments);
        }
        let code = match builtin {
            Isqrt => Code::Isqrt,
            Bitlen => Code::Bitlen,
            Popcount => Code::Popcount,
            V2 => Code::V2,
            Prime => Code::Prime,
            BitAnd | Even | Odd => Code::And,
            BitOr => Code::Or,
            Abs => Code::Max,
            Ceil => Code::Div,
            Oddpart => Code::Shr,
            _ => return None,
        };
        let a = self.number(&arguments[0])?;
        let b = arguments.get(1).map_or(Some(FALSE), |node| self.number(node))?;
        let builder = &mut self.builder;
        let (a, b) = match builtin {
            Even | Odd => (a, TRUE),
            Abs => (a, builder.op(Code::Sub, FALSE, a)?),
            Ceil => (builder.op(Code::Add, a, b).and_then(|a| builder.op(Code::Sub, a, TRUE))?, b),
            Oddpart => {
                let marked = builder.op(Code::Or, a, Number::fixed(i64::MIN))?;
                (a, builder.op(Code::V2, marked, FALSE)?)
            }
            _ => (a, b),
        };
        let result = builder.op(code, a, b)?;
        Some(match builtin {
            Even => Term::Truth(builder.not(result)?),
            Odd | Prime => Term::Truth(result),
            _ => Term::Number(result),
        })
    }
}

pub fn gather(bracket: Bracket, items: Vec<Term>) -> Option<Term> {
    Some(match bracket {
        Bracket::List => Term::List(items),
        Bracket::Tuple => {
            let is_member = |item: &Term| {
                matches!(item, Term::Number(_) | Term::List(_) | Term::Known(Value::List(_)))
            };
            items.iter().all(is_member).then_some(Term::Tuple(items))?
        }
        Bracket::Set => {
            Term::Choice(items.iter().map(members).collect::<Option<Vec<_>>>()?.concat())
        }
    })
}

/// The members of a small set, or a number as the set of itself.
pub fn members(term: &Term) -> Option<Vec<Number>> {
    match term {
        Term::Number(number) => Some(vec![*number]),
        Term::Choice(members) => Some(members.clone()),
        Term::Known(Value::Set(set)) if set.len().clamped() <= COMPARED => {
            set.iter().map(|member| member.to_i64().map(Number::fixed)).collect()
        }
        _ => None,
    }
}

/// The items of a list of a known, moderate length.
pub fn items(term: &Term) -> Option<Vec<Term>> {
    match term {
        Term::List(items) => Some(items.clone()),
        Term::Known(Value::List(items)) if items.len() <= 4 * COMPARED => {
            Some(items.iter().map(Term::of).collect())
        }
        _ => None,
    }
}
