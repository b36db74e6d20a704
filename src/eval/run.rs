//! Evaluates resolved expressions.

use std::rc::Rc;

use super::forms;
use super::model::Slots;
use super::operate::{arith, combine, except, index, relate};
use super::too_many_items;
use super::{Cx, Function, GameDef, GameRef, Loops, MAX_ITEMS, Node, Op, Part, Value};
use crate::diagnostic::{Error, Result, brief};
use crate::flow::{Flow, GO_ON, proceed};
use crate::number::{Int, IntSet};
use crate::syntax::ast::{Arith, Bracket, Relation};

/// The local names of one rule, call or statement.
#[derive(Default)]
pub struct Frame<'f> {
    pub slots: Slots,
    pub(super) function: Option<&'f Function>,
}

impl Frame<'_> {
    pub fn new(slots: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self { slots: slots.into_iter().map(Into::into).collect(), function: None }
    }
}

impl Node {
    #[inline]
    pub fn value(&self, frame: &mut Frame, cx: &Cx) -> Result<Value> {
        match &self.op {
            Op::Const(value) => Ok(value.clone()),
            Op::Slot(slot) => Ok(frame.slots[*slot].clone()),
            _ if cx.is_watching() => self.watched(frame, cx),
            _ => self.compute(frame, cx).map_err(|error| error.at(&self.span)),
        }
    }

    #[inline]
    pub fn int(&self, frame: &mut Frame, cx: &Cx) -> Result<Int> {
        match self.value(frame, cx)? {
            Value::Int(int) => Ok(int),
            other => {
                self.operand(other, frame, cx)?.into_int().map_err(|error| error.at(&self.span))
            }
        }
    }

    #[inline]
    pub fn truth(&self, frame: &mut Frame, cx: &Cx) -> Result<bool> {
        self.value(frame, cx)?.into_truth().map_err(|error| error.at(&self.span))
    }

    pub fn values(nodes: &[Node], frame: &mut Frame, cx: &Cx) -> Result<Vec<Value>> {
        nodes.iter().map(|node| node.value(frame, cx)).collect()
    }

    #[cold]
    fn watched(&self, frame: &mut Frame, cx: &Cx) -> Result<Value> {
        let value = match &self.op {
            Op::Call(function, arguments) if function.remembers => {
                function.call_afresh(Self::slots(arguments, frame, cx)?, cx)
            }
            Op::Ask(question, game, position) => {
                let position = position.value(frame, cx)?;
                cx.oracle.show_rules(game.as_ref(), &position, cx)?;
                cx.unwatched(|| cx.oracle.ask(*question, game.as_ref(), &position, cx))
            }
            _ => self.compute(frame, cx),
        };
        value.inspect(|value| self.record_value(value, cx)).map_err(|error| error.at(&self.span))
    }

    /// Passes this node's value on to arithmetic, or names the position that made it infinite.
    #[cold]
    fn operand(&self, value: Value, frame: &mut Frame, cx: &Cx) -> Result<Value> {
        let (Value::Infinite, Op::Ask(_, _, position)) = (&value, &self.op) else {
            return Ok(value);
        };
        let position: String = brief(position.value(frame, cx)?);
        Err(Error::new(format!("this is infinite at position {position}, so it has no arithmetic"))
            .at(&self.span)
            .help("play can go on for ever there; test wins(p) or loses(p) first"))
    }

    /// Whether `item` is in this node's value, which is `all`.
    #[inline]
    fn has(&self, all: &Value, item: &Value) -> Result<bool> {
        if let (Value::Form(_), Value::Set(_)) = (item, all) {
            self.beside_form(&0.into())?;
        }
        all.contains(item)
    }

    /// The common operations. The rest are kept apart so that this frame stays small.
    fn compute(&self, frame: &mut Frame, cx: &Cx) -> Result<Value> {
        Ok(match &self.op {
            Op::Arith(op, pair) => match (pair[0].value(frame, cx)?, pair[1].value(frame, cx)?) {
                (Value::Int(a), Value::Int(b)) => {
                    if matches!(op, Arith::Sub | Arith::Mod) {
                        cx.record_order(&self.span, 0, &a, &b);
                    }
                    let result: Int = arith(*op, &a, &b)?;
                    cx.budget.spend(5 + a.cost() + result.cost())?;
                    Value::Int(result)
                }
                (a, b) if a.is_form() || b.is_form() => forms::calculate(*op, pair, [a, b], cx)?,
                (a, b) => combine(
                    *op,
                    pair[0].operand(a, frame, cx)?,
                    pair[1].operand(b, frame, cx)?,
                    cx,
                )?,
            },
            Op::Not(inner) => Value::Truth(!inner.truth(frame, cx)?),
            Op::And(pair) => Value::Truth(pair[0].truth(frame, cx)? && pair[1].truth(frame, cx)?),
            Op::Or(pair) => Value::Truth(pair[0].truth(frame, cx)? || pair[1].truth(frame, cx)?),
            Op::If(parts) => {
                parts[if parts[0].truth(frame, cx)? { 1 } else { 2 }].value(frame, cx)?
            }
            Op::Compare(first, rest) => {
                let (mut left, mut before) = (first.value(frame, cx)?, &**first);
                for (link, (relation, next)) in rest.iter().enumerate() {
                    let right: Value = next.value(frame, cx)?;
                    cx.budget.spend(10)?;
                    if !matches!(left, Value::Int(_)) || matches!(right, Value::List(_)) {
                        // Comparing goes down into lists. In a set, only a few members are looked at.
                        let walked = if matches!(right, Value::List(_)) { &right } else { &left };
                        cx.budget.spend(2 * walked.extent().0 as u64)?;
                    }
                    let holds = match relation {
                        Relation::In | Relation::NotIn => {
                            next.has(&right, &left)? == (*relation == Relation::In)
                        }
                        _ if left.is_form() || right.is_form() => forms::compare(
                            *relation,
                            [before.beside_form(&left)?, next.beside_form(&right)?],
                            cx,
                        )?,
                        _ => relate(*relation, &left, &right)?,
                    };
                    if cx.is_watching() {
                        self.record_link(link, [&left, &right], holds, cx);
                    }
                    if !holds {
                        return Ok(Value::Truth(false));
                    }
                    (left, before) = (right, next);
                }
                Value::Truth(true)
            }
            Op::Builtin(builtin, arguments) => {
                cx.budget.spend(25)?;
                builtin.apply(arguments, &self.span, frame, cx)?
            }
            Op::Call(function, arguments) => {
                function.call(Self::slots(arguments, frame, cx)?, cx)?
            }
            Op::Recur(arguments) => {
                let function: &Function = frame.function.expect("only a function's body recurs");
                function.call(Self::slots(arguments, frame, cx)?, cx)?
            }
            _ => self.build(frame, cx)?,
        })
    }

    pub(super) fn slots(nodes: &[Node], frame: &mut Frame, cx: &Cx) -> Result<Slots> {
        nodes.iter().map(|node| node.value(frame, cx)).collect()
    }

    #[inline(never)]
    fn build(&self, frame: &mut Frame, cx: &Cx) -> Result<Value> {
        cx.budget.spend(30)?;
        let gather = |bracket: Bracket, items: Vec<Value>| match bracket {
            Bracket::Set => Value::set(items, cx)?.bounded(cx),
            _ => Value::List(items.into()).bounded(cx),
        };
        match &self.op {
            Op::Range(ends) => {
                let (first, last) = self.ends(ends, frame, cx)?;
                Ok(IntSet::range(first, last).into())
            }
            Op::PlusMinus(pair) => {
                let (a, b) = (pair[0].value(frame, cx)?, pair[1].value(frame, cx)?);
                let less: Value = combine(Arith::Sub, a.clone(), b.clone(), cx)?;
                Value::set(vec![less, combine(Arith::Add, a, b, cx)?], cx)
            }
            Op::Except(pair) => except(pair[0].value(frame, cx)?, pair[1].value(frame, cx)?, cx),
            Op::Index(pair) => index(&pair[0].value(frame, cx)?, &pair[1].value(frame, cx)?, cx),
            Op::Group(Bracket::Tuple, items) => {
                let mut members = Vec::with_capacity(items.len());
                for item in items {
                    members.push(item.operand(item.value(frame, cx)?, frame, cx)?);
                }
                Value::tuple(members)?.bounded(cx)
            }
            Op::Group(bracket, items) => gather(*bracket, Self::values(items, frame, cx)?),
            Op::Each(bracket, item, loops) => {
                let (mut items, mut size): (Vec<Value>, usize) = (Vec::new(), 0);
                loops.each(frame, cx, &mut |frame| {
                    let value: Value = item.value(frame, cx)?;
                    size += value.extent().0;
                    cx.budget.spend(25)?;
                    if size > MAX_ITEMS {
                        Err(too_many_items())
                    } else {
                        cx.push(&mut items, value)
                    }
                })?;
                gather(*bracket, items)
            }
            Op::Ask(question, Some(game), sum)
                if let Some(value) = sum.ask_at_once(*question, game, frame, cx)? =>
            {
                Ok(value)
            }
            Op::Ask(question, game, position) => {
                cx.oracle.ask(*question, game.as_ref(), &position.value(frame, cx)?, cx)
            }
            Op::Recorded(record, inner) => {
                let (value, basis) = cx.apart(|| inner.value(frame, cx))?;
                record.borrow_mut().include(&basis);
                Ok(value)
            }
            Op::Fail(error) => Err(error.clone()),
            Op::Matches(def, position, test) => {
                let mut members = Self::values(position, frame, cx)?;
                let position =
                    if members.len() == 1 { members.remove(0) } else { Value::tuple(members)? };
                Ok(Value::Truth(match test.value(frame, cx)? {
                    Value::Truth(truth) => truth,
                    named => def.positions_in(&named, cx)?.contains(&position)?,
                }))
            }
            Op::Heaps(def, arguments, heaps) => Self::heaps(def, arguments, heaps, frame, cx),
            _ => unreachable!("`compute` handles the other operations"),
        }
    }

    /// The first and the last number of this range.
    #[inline]
    fn ends(&self, ends: &[Node; 2], frame: &mut Frame, cx: &Cx) -> Result<(Int, Int)> {
        let first = ends[0].int(frame, cx)?;
        let last = ends[1].int(frame, cx)?;
        cx.record_order(&self.span, 1, &first, &last);
        Ok((first, last))
    }

    fn heaps(
        def: &Rc<GameDef>,
        arguments: &[Node],
        heaps: &[Node],
        frame: &mut Frame,
        cx: &Cx,
    ) -> Result<Value> {
        let arguments: Vec<Value> = Self::values(arguments, frame, cx)?;
        // Whatever the arguments rest on is on record already, for the answer that needs them.
        let game = GameRef::new(def.clone(), arguments, Default::default())?;
        let mut parts: Vec<Part> = Vec::new();
        for heap in heaps {
            let value: Value = match heap.value(frame, cx)? {
                set @ Value::Set(_) => Value::List(set.items(cx)?),
                other => other,
            };
            for part in def.parts(&value).map_err(|error| error.at(&heap.span))? {
                cx.push(&mut parts, Part { game: part.game.or(Some(game.clone())), ..part })?;
            }
        }
        Ok(Value::Sum(parts.into()))
    }

    /// Visits the items of a list or set. A range or a list comprehension is never stored.
    pub fn each_until(
        &self,
        frame: &mut Frame,
        cx: &Cx,
        visit: &mut dyn FnMut(Value, &mut Frame) -> Flow,
    ) -> Flow {
        match &self.op {
            Op::Range(ends) => {
                let (mut at, last) = self.ends(ends, frame, cx)?;
                while at <= last {
                    cx.budget.spend(10)?;
                    let next: Int = &at + 1;
                    proceed!(visit(Value::Int(std::mem::replace(&mut at, next)), frame));
                }
                GO_ON
            }
            Op::Each(Bracket::List, item, loops) => {
                let outer: usize = frame.slots.len();
                loops.each_until(frame, cx, &mut |frame| {
                    let value: Value = item.value(frame, cx)?;
                    // The visitor was resolved without the comprehension's own names.
                    let inner: Slots = frame.slots.drain(outer..).collect();
                    let result = visit(value, frame);
                    frame.slots.extend(inner);
                    result
                })
            }
            _ => self.value(frame, cx)?.each_until(cx, &mut |item| visit(item, frame)),
        }
        .map_err(|error| error.at(&self.span))
    }
}

impl Loops {
    /// Runs `body` for each combination that passes the filter.
    pub fn each(
        &self,
        frame: &mut Frame,
        cx: &Cx,
        body: &mut impl FnMut(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        self.each_until(frame, cx, &mut |frame| body(frame).and(GO_ON)).map(drop)
    }

    /// The same, for a body that may leave early.
    pub fn each_until(
        &self,
        frame: &mut Frame,
        cx: &Cx,
        body: &mut dyn FnMut(&mut Frame) -> Flow,
    ) -> Flow {
        self.each_from(0, frame, cx, body)
    }

    fn each_from(
        &self,
        level: usize,
        frame: &mut Frame,
        cx: &Cx,
        body: &mut dyn FnMut(&mut Frame) -> Flow,
    ) -> Flow {
        match (self.sets.get(level), &self.filter) {
            (None, Some(filter)) if !filter.truth(frame, cx)? => GO_ON,
            (None, _) => body(frame),
            (Some(set), _) => set.each_until(frame, cx, &mut |item, frame| {
                frame.slots.push(item);
                let result = self.each_from(level + 1, frame, cx, body);
                frame.slots.pop();
                result
            }),
        }
    }
}
