//! Periods and formulas, for positions that no cheap table reaches.

use std::rc::Rc;

use crate::budget::SECOND;
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::pattern::{Pattern, Reply, Subject};
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::query::thresholds::{FORMULA, LOOK_LEAST, SHORT};
use crate::query::{Column, Positions};
use crate::rules::Shape;
use crate::solver::{Fact, Want};

/// Of a long run of heaps, a checked pattern is tested at so many, evenly spread.
const TESTED: usize = 256;

/// For each kind of term, whether a short look for a proof has been made.
#[derive(Default)]
pub struct Tried {
    looked: [bool; 2],
}

impl Tried {
    /// Puts a look on record, and returns whether there was none before.
    fn is_first_look(&mut self, want: Want) -> bool {
        !std::mem::replace(&mut self.looked[want as usize], true)
    }
}

/// In a list of pairs, the last in order need not have the most below it.
fn is_beyond(side: &Side, question: &Question) -> bool {
    match question.positions {
        Positions::Listed(pairs) if side.rules.arity() == 2 => {
            pairs.iter().any(|pair| side.is_beyond_tables(pair))
        }
        _ => side.is_beyond_tables(&question.farthest),
    }
}

/// Answers by a pattern that has been proved already.
pub fn at_hand(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    side.laws
        .proved(question.want)
        .map_or(Ok(Attempt::PASS), |pattern| answer(side, question, &pattern, cx))
}

/// The same, after a look for one that may take about `work`.
pub fn after_brief_look(
    side: &mut Side,
    question: &Question,
    work: u64,
    cx: &Cx,
) -> Result<Attempt> {
    if side.laws.proved(question.want).is_none() {
        let length = question.farthest.heap().map_or(0, |heap| heap.clamped().saturating_add(1));
        side.look_briefly(length, question.want, work, cx)?;
    }
    at_hand(side, question, cx)
}

/// The same, after the look that `guess` takes. A pattern that is only checked is kept for [`checked`].
pub fn after_full_look(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    if side.laws.proved(question.want).is_none() && is_beyond(side, question) {
        side.trusted_pattern(question.want, cx)?;
    }
    at_hand(side, question, cx)
}

/// A pattern that is only checked must obey the rules wherever it is asked, or it answers no more.
pub fn checked(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let usable = side.laws.usable(question.want, cx).filter(|_| is_beyond(side, question));
    let Some(pattern) =
        usable.filter(|pattern| !question.is_dense() || pattern.covers(&question.farthest))
    else {
        return Ok(Attempt::Declined(side.laws.doubts(question.want)));
    };
    if !question.is_dense() && !question.positions.iter().any(|position| pattern.covers(&position))
    {
        return Ok(Attempt::Declined(side.laws.doubts(question.want)));
    }
    let tested = match question.positions.heaps().filter(|heaps| heaps.len() > TESTED) {
        None => tested_answer(
            question,
            &pattern,
            &mut side.subject(None),
            &|position| Some(position.clone()),
            cx,
        )?,
        Some(heaps) => {
            let spread = heaps
                .clone()
                .step_by(heaps.len() / TESTED)
                .chain([heaps.end - 1])
                .map(Position::from);
            let spread = Question {
                positions: &Positions::Listed(spread.collect()),
                farthest: question.farthest.clone(),
                ..*question
            };
            let tested = tested_answer(
                &spread,
                &pattern,
                &mut side.subject(None),
                &|position| Some(position.clone()),
                cx,
            )?;
            match tested {
                Tested::Answers(_, doubts) if doubts.is_empty() => {
                    return answer(side, question, &pattern, cx);
                }
                Tested::Answers(_, doubts) => return Ok(Attempt::Declined(doubts)),
                broken => broken,
            }
        }
    };
    if let Tested::Breaks(why) = &tested {
        side.laws.withdraw(pattern.want(), why);
    }
    Ok(tested.attempt(&pattern))
}

pub(super) enum Tested {
    /// The facts at the positions where the pattern passed, and why it did not at others.
    Answers(Column, Vec<Rc<str>>),
    /// The pattern is wrong, for this reason.
    Breaks(String),
}

impl Tested {
    pub fn attempt(self, pattern: &Pattern) -> Attempt {
        match self {
            Self::Answers(column, doubts) if doubts.is_empty() => {
                Attempt::ByLaw(column, pattern.basis().clone())
            }
            Self::Answers(column, doubts)
                if (0..column.len()).all(|index| column.at(index).outcome.is_none()) =>
            {
                Attempt::Declined(doubts)
            }
            Self::Answers(column, _) => Attempt::ByLaw(column, pattern.basis().clone()),
            Self::Breaks(why) => Attempt::because(&why),
        }
    }
}

/// Answers from a fitted formula, at each position where it passes its test. `point` gives the
/// arguments of the formula for a position.
pub(super) fn tested_answer(
    question: &Question,
    pattern: &Pattern,
    subject: &mut dyn Subject,
    point: &dyn Fn(&Position) -> Option<Position>,
    cx: &Cx,
) -> Result<Tested> {
    let (mut doubts, mut breakage) = (Vec::new(), None);
    let column = Column::of(question.positions, cx, |position| {
        let Some(point) = point(position).filter(|_| breakage.is_none()) else {
            return Ok(Fact::UNKNOWN);
        };
        match pattern.try_at(&point, subject, cx)? {
            Reply::Passes => return Ok(pattern.fact(&point, cx)?.unwrap_or(Fact::UNKNOWN)),
            Reply::Doubt(why) => doubts.extend(doubts.is_empty().then(|| why.into())),
            Reply::Breaks(why) => breakage = Some(why),
        }
        Ok(Fact::UNKNOWN)
    })?;
    Ok(breakage.map_or(Tested::Answers(column, doubts), Tested::Breaks))
}

/// Answers from a pattern that needs no further test.
fn answer(side: &mut Side, question: &Question, pattern: &Rc<Pattern>, cx: &Cx) -> Result<Attempt> {
    let (positions, basis) = (question.positions, pattern.basis().clone());
    if let Some(heaps) = positions.heaps() {
        if let Some(terms) = pattern.tabulate(heaps.clone(), cx)? {
            return Ok(Attempt::ByLaw(
                Column::Dense(terms.into(), 0..heaps.len(), pattern.want()),
                basis,
            ));
        }
        // A table may be less work than a formula at so many heaps.
        let work = FORMULA * heaps.len() as u64;
        if question.is_dense() && side.table.forecast(heaps.end) <= work {
            cx.budget.within(2 * work, || side.table.extend(heaps.end, cx))?;
        }
        if let Some(values) = side.table.stretch(heaps.clone()) {
            return Ok(Attempt::Settled(Column::Dense(values.clone(), heaps, Want::Value)));
        }
    }
    let fact = |position: &Position| Ok(pattern.fact(position, cx)?.unwrap_or(Fact::UNKNOWN));
    Ok(Attempt::ByLaw(Column::of(positions, cx, fact)?, basis))
}

impl Side {
    /// Looks once for a pattern that can be proved, where a table of this length would be slow.
    pub fn look_briefly(&mut self, length: usize, want: Want, work: u64, cx: &Cx) -> Result<()> {
        if self.descends() {
            if matches!(self.rules.shape(cx)?, Shape::General)
                && self.table.forecast(length) > SECOND
                && self.caches.tried.is_first_look(want)
            {
                cx.apart(|| cx.budget.within(work, || self.guess(want, Some(SHORT), cx)))?;
            }
        // Only a theorem can answer for a game that climbs, well past where it has stopped climbing.
        } else if length > LOOK_LEAST
            && self.rules.lookback(cx)?.is_some_and(|lookback| length / 4 > lookback.start)
            && self.caches.tried.is_first_look(want)
        {
            cx.apart(|| self.period(want, None, cx))?;
        }
        Ok(())
    }
}
