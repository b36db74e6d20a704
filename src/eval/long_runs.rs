//! Comprehensions over a range that is too long to go through.

use super::builtin::Builtin::{self, All, Any, Count, Max, Min, Nimsum, Sum};
use super::{Cx, Frame, GameRef, Node, Op, Question, Value};
use crate::diagnostic::{Result, unless_faulty};
use crate::number::{Int, Tally};
use crate::syntax::ast::{Arith, Bracket};

/// A range with more numbers than have so many bits is long, for the automata and for a sum of heaps.
const FOR_AUTOMATA: u64 = 24;
const FOR_HEAPS: u64 = 20;
/// The work for the first items of `any` or `all`, which often settle it.
const EARLY: u64 = crate::budget::SECOND / 20;

/// `item for x in first..last if filter`
struct Long<'n> {
    item: &'n Node,
    run: (Int, Int),
    filter: Option<&'n Node>,
}

/// `scale * x + shift`
struct Line {
    scale: Int,
    shift: Int,
}

impl Line {
    fn at(&self, x: &Int) -> Int {
        &(&self.scale * x) + &self.shift
    }

    /// What it gives at the two ends of a run, the lesser first.
    fn ends(&self, first: &Int, last: &Int) -> [Int; 2] {
        let mut ends = [first, last].map(|end| self.at(end));
        ends.sort();
        ends
    }
}

impl Node {
    fn as_long(&self, bits: u64, frame: &mut Frame, cx: &Cx) -> Result<Option<Long<'_>>> {
        if let Op::Each(Bracket::List, item, loops) = &self.op
            && let [range @ Node { op: Op::Range(_) | Op::Const(_), .. }] = &loops.sets[..]
            && range.may_be_long(bits, frame, cx)?
            && let Value::Set(set) = range.value(frame, cx)?
            && let [run] = set.runs()
            && set.len().bits() > bits
        {
            return Ok(Some(Long { item, run: run.clone(), filter: loops.filter.as_ref() }));
        }
        Ok(None)
    }

    /// A quick test, as most ranges are short and some are in the innermost loop of a rule.
    fn may_be_long(&self, bits: u64, frame: &mut Frame, cx: &Cx) -> Result<bool> {
        let Op::Range(ends) = &self.op else { return Ok(true) };
        Ok(unless_faulty(ends[1].int(frame, cx))?.is_some_and(|last| last.bits() > bits))
    }

    fn is_linear(&self, slot: usize) -> bool {
        match &self.op {
            Op::Arith(Arith::Add | Arith::Sub, pair) => pair.iter().all(|own| own.is_linear(slot)),
            Op::Arith(Arith::Mul, pair) if !pair.iter().all(|own| own.uses(slot)) => {
                pair.iter().all(|own| own.is_linear(slot))
            }
            Op::Slot(_) => true,
            _ => !self.uses(slot),
        }
    }

    /// It as a function of the next slot, if it is a linear one.
    fn as_line(&self, frame: &mut Frame, cx: &Cx) -> Result<Option<Line>> {
        let slot = frame.slots.len();
        let mut at = |x: i64| {
            frame.slots.push(x.into());
            let number = unless_faulty(self.int(frame, cx));
            frame.slots.truncate(slot);
            number
        };
        let ends = if self.is_linear(slot) { at(0)?.zip(at(1)?) } else { None };
        Ok(ends.map(|(shift, next)| Line { scale: &next - &shift, shift }))
    }

    /// A fold of this comprehension, if it is long and the automata can read it.
    pub(super) fn fold_at_once(
        &self,
        fold: Builtin,
        frame: &mut Frame,
        cx: &Cx,
    ) -> Result<Option<Value>> {
        let Some(long) =
            self.as_long(if fold == Nimsum { FOR_HEAPS } else { FOR_AUTOMATA }, frame, cx)?
        else {
            return Ok(None);
        };
        if let Any | All = fold {
            let slots = frame.slots.len();
            let early = cx.budget.within(EARLY, || {
                fold.fold_each(std::slice::from_ref(self), &self.span, frame, cx)
            })?;
            frame.slots.truncate(slots);
            if early.is_some() {
                return Ok(early);
            }
        }
        let Long { item, run, filter } = &long;
        let is_test = item.is_condition();
        let line = if is_test { None } else { item.as_line(frame, cx)? };
        let own = match (fold, &item.op) {
            (Nimsum, Op::Ask(Question::Sg, Some(game), heap)) => {
                return Ok(Long { item: heap, ..long }.xor(game, frame, cx)?.map(Value::Int));
            }
            (All, _) if is_test => Some((*item).clone().negated()),
            (Any | Count | Sum, _) if is_test => Some((*item).clone()),
            (Count | Sum | Min | Max, _) if line.is_some() => None,
            _ => return Ok(None),
        };
        let tests = Vec::from_iter(filter.cloned().into_iter().chain(own));
        let test = Node::joined(&tests, Op::And)
            .unwrap_or_else(|| self.beside(Op::Const(Value::Truth(true))));
        let outer = frame.slots.iter().cloned().map(Value::into_int).collect::<Result<Vec<_>>>();
        let (Ok(outer), false) = (outer, run.0.is_negative()) else { return Ok(None) };
        let Some(Tally { count, total, ends }) = cx.oracle.count_cases(&test, &outer, run, cx)?
        else {
            return Ok(None);
        };
        Ok(match (fold, line) {
            (Any | All, _) => Some(Value::Truth(count.is_zero() == (fold == All))),
            (Sum, Some(line)) => Some((&(&line.scale * &total) + &(&line.shift * &count)).into()),
            (Min | Max, Some(line)) => {
                let [least, most] = ends
                    .map(|[first, last]| line.ends(&first, &last))
                    .ok_or_else(|| fold.of_nothing())?;
                Some(if fold == Min { least } else { most }.into())
            }
            _ => Some(count.into()),
        })
    }

    /// The answer about the sum of the heaps in this comprehension, if those are a long run.
    pub(super) fn ask_at_once(
        &self,
        question: Question,
        game: &GameRef,
        frame: &mut Frame,
        cx: &Cx,
    ) -> Result<Option<Value>> {
        let long = match question {
            Question::Sg | Question::Wins | Question::Loses => {
                self.as_long(FOR_HEAPS, frame, cx)?
            }
            _ => None,
        };
        let total = long.map(|long| long.xor(game, frame, cx)).transpose()?.flatten();
        Ok(total.map(|total| match question {
            Question::Sg => total.into(),
            _ => Value::Truth(total.is_zero() == (question == Question::Loses)),
        }))
    }
}

impl Long<'_> {
    /// The xor of the values of its items, if those are heaps that go up or down by one.
    fn xor(&self, game: &GameRef, frame: &mut Frame, cx: &Cx) -> Result<Option<Int>> {
        let line = self.item.as_line(frame, cx)?;
        let Some(line) = line.filter(|own| own.scale.abs() == Int::ONE && self.filter.is_none())
        else {
            return Ok(None);
        };
        let [low, high] = line.ends(&self.run.0, &self.run.1);
        cx.oracle.xor_of_run(game, &low, &high, cx)
    }
}
