//! Rules that have one meaning, but most likely not the one that their writer had in mind.

use super::probe::attempt;
use super::{Ruleset, Target};
use crate::budget::SECOND;
use crate::diagnostic::{Result, brief};
use crate::eval::{Cx, Frame, Node, Op, Position, Value};
use crate::number::Int;
use crate::syntax::ast::{Arith, Relation};

/// The work for each look.
const WORK: u64 = SECOND / 100;

/// How many moves play is followed past an end, to see that it does not come back.
const BEYOND: usize = 20;

fn frame(position: &Position) -> Frame<'static> {
    Frame::new(position.coordinates().iter().cloned())
}

impl Ruleset {
    pub(super) fn doubts(&self, cx: &Cx) -> Result<Vec<String>> {
        let mut doubts = Vec::new();
        for one in self.moves().filter(|_| self.is_on_heaps()) {
            if let Target::Value(range) = &one.target {
                doubts.extend(attempt(WORK, cx, || self.range_of_amounts(range, cx))?.flatten());
            }
        }
        if let Some(end) =
            self.end.as_ref().filter(|_| self.arity() > 0 && !self.leaves && !self.asks)
        {
            doubts.extend(attempt(WORK, cx, || self.jumped_end(end, cx))?.flatten());
        }
        Ok(doubts)
    }

    /// `n+1..10` and `n-1..3` end at a fixed heap, where amounts were probably meant.
    fn range_of_amounts(&self, range: &Node, cx: &Cx) -> Result<Option<String>> {
        let Op::Range(ends) = &range.op else { return Ok(None) };
        let (Op::Arith(sign @ (Arith::Add | Arith::Sub), pair), Some(last)) =
            (&ends[0].op, ends[1].as_int())
        else {
            return Ok(None);
        };
        let (Op::Slot(0), Some(first)) =
            (&pair[0].op, pair[1].as_int().filter(|&first| first <= last))
        else {
            return Ok(None);
        };
        let (n, written) = (&self.coordinates[0], brief(range.span.text()));
        if *sign == Arith::Sub {
            return Ok(Some(format!(
                "`{written}` is ({n}-{first})..{last}, so no heap above {} has that move; to take from {first} to {last}, write `take {first}..{last}`",
                last + first
            )));
        }
        if self.end.is_none() {
            return Ok(None);
        }
        for heap in crate::number::IntSet::range(Int::ONE, last.clone()).iter() {
            if cx.budget.spend(20).and_then(|()| self.ends_at(&[heap], cx))? {
                return Ok(None);
            }
        }
        Ok(Some(format!(
            "`{written}` is ({n}+{first})..{last}, so it stops at {last} and can never reach the end of play; to add from {first} to {last}, write `{n}+{first}..{n}+{last}`"
        )))
    }

    /// An end at one number, where every move that is seen makes that number grow, and one passes it.
    fn jumped_end(&self, end: &Node, cx: &Cx) -> Result<Option<String>> {
        let Op::Compare(measure, links) = &end.op else { return Ok(None) };
        let (least, most) = match &links[..] {
            [(Relation::Eq, goal)] if let Some(goal) = goal.as_int() => (goal, goal),
            [(Relation::In, goals)]
                if let Some(Value::Set(set)) = goals.constant()
                    && let [(least, most)] = set.runs() =>
            {
                (least, most)
            }
            _ => return Ok(None),
        };
        let (mut waiting, mut seen) =
            (vec![Position::new(&vec![Int::ONE; self.arity()])], foldhash::HashSet::default());
        let (mut jump, mut beyond) = (None, 0);
        // Depth first, and the largest option first.
        while beyond < BEYOND {
            let Some(now) = waiting.pop() else { return Ok(None) };
            let (size, mut options) = (measure.int(&mut frame(&now), cx)?, Vec::new());
            for option in self.options(&now, cx)? {
                let [option] = &option[..] else { return Ok(None) };
                options.push((measure.int(&mut frame(option), cx)?, option.clone()));
            }
            options.sort();
            match (options.first(), options.last()) {
                (Some((lowest, _)), _) if *lowest <= size => return Ok(None),
                (None, _) if size > *most => return Ok(None),
                (_, Some((highest, next))) if highest > most => {
                    jump.get_or_insert((now, next.clone()));
                    beyond += 1;
                }
                _ => {}
            }
            waiting.extend(
                options
                    .into_iter()
                    .map(|(_, option)| option)
                    .filter(|option| seen.insert(option.clone())),
            );
        }
        let name = if let Op::Slot(axis) = measure.op {
            self.coordinates[axis].to_string()
        } else {
            brief(measure.span.text())
        };
        Ok(jump.map(|(from, to)| {
            format!("play can jump over its end, as from {from} to {to}, and then goes on for ever; to stop there too, write `end: {name} >= {least}`")
        }))
    }
}
