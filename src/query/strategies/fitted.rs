//! Formulas that are fitted on small cases: across parameters, on lists and tuples, and along a line.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::pattern::{Tested, tested_answer};
use super::sizes::{cells_below, is_vast};
use crate::basis::Basis;
use crate::diagnostic::{Halt, Result};
use crate::eval::{Cx, Position};
use crate::pattern::{Sample, Subject, Verdict, fit_sequence};
use crate::query::family::first_terms;
use crate::query::formulas::Told;
use crate::query::kin::Goal;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::query::subjects::Line;
use crate::query::thresholds::GRID;
use crate::query::{Column, Positions, Survey};
use crate::rules::Ruleset;
use crate::solver::{Fact, Want};

/// With a parameter of this many bits, no table would show a period.
const LARGE_BITS: u64 = 24;
const MAX_LINES: usize = 8;

/// Answers from the formula of a survey, and takes it out of the survey if it is seen to break.
fn answer(
    survey: &mut Survey,
    question: &Question,
    subject: &mut dyn Subject,
    point: &dyn Fn(&Position) -> Option<Position>,
    cx: &Cx,
) -> Result<Attempt> {
    let Some(pattern) = survey.pattern.clone() else {
        return Ok(Attempt::Declined(survey.doubts.clone()));
    };
    let tested = tested_answer(question, &pattern, subject, point, cx)?;
    if let Tested::Breaks(why) = &tested {
        (survey.pattern, survey.doubts) = (None, vec![why.as_str().into()]);
    }
    Ok(tested.attempt(&pattern))
}

fn parameter_bits(rules: &Ruleset) -> u64 {
    let numbers =
        rules.arguments.iter().map(|argument| Some(argument.clone().into_int().ok()?.bits()));
    numbers.collect::<Option<Vec<_>>>().into_iter().flatten().max().unwrap_or(0)
}

pub fn has_large_parameters(rules: &Ruleset) -> bool {
    parameter_bits(rules) >= 8 && rules.arity() > 0
}

impl Side {
    pub fn goal(&self, want: Want) -> Goal {
        Goal { kind: want.into(), play: self.play, mover: None }
    }
}

/// Asks the formulas about each position that `is_wanted`.
fn ask(
    question: &Question,
    is_wanted: impl Fn(&Position) -> bool,
    tell: impl Fn(&Position) -> Result<Told>,
    cx: &Cx,
) -> Result<Attempt> {
    let mut basis = None::<Basis>;
    let mut doubts = Vec::new();
    let column = Column::of(question.positions, cx, |position| {
        match is_wanted(position).then(|| tell(position)).transpose()? {
            Some(Told::Fact(fact, ground)) => {
                basis.get_or_insert_default().include(&ground);
                return Ok(fact);
            }
            Some(Told::Nothing(why)) if doubts.is_empty() => doubts = why,
            _ => {}
        }
        Ok(Fact::UNKNOWN)
    })?;
    Ok(basis.map_or(Attempt::Declined(doubts), |basis| Attempt::ByLaw(column, basis)))
}

/// Before a table is tried: only where that would be slow, and the parameters are so large that it would
/// show no period, or a formula is at hand for them.
pub fn where_tables_are_slow(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let has_looked = side.formulas.has_looked(&side.rules, side.goal(question.want));
    let small_bits = if has_looked { 16 } else { LARGE_BITS };
    if question.farthest.bits() <= 26 || parameter_bits(&side.rules) <= small_bits {
        return Ok(Attempt::PASS);
    }
    across_parameters(side, question, cx)
}

/// As a last resort.
pub fn beyond_tables(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    if !side.is_beyond_tables(&question.farthest) {
        return Ok(Attempt::PASS);
    }
    across_parameters(side, question, cx)
}

fn across_parameters(side: &Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    if side.laws.proved(question.want).is_some() {
        return Ok(Attempt::PASS);
    }
    let goal = side.goal(question.want);
    // The farthest position has least in common with the start of a game.
    let Survey { pattern, doubts, .. } =
        side.formulas.around(&side.rules, goal, &question.farthest, cx)?;
    if pattern.is_none() {
        return Ok(Attempt::Declined(doubts));
    }
    ask(question, |_| true, |position| side.formulas.at_hand(&side.rules, goal, position, cx), cx)
}

/// A formula that has been found answers before any search of a vast position.
pub fn at_hand(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let goal = side.goal(question.want);
    if !side.formulas.has_looked(&side.rules, goal) {
        return Ok(Attempt::PASS);
    }
    let tell = |position: &Position| side.formulas.at_hand(&side.rules, goal, position, cx);
    ask(question, |position| is_vast(&side.rules, position), tell, cx)
}

pub fn on_shapes(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let tell = |position: &Position| {
        side.formulas.tell(&side.rules, side.goal(question.want), position, cx)
    };
    ask(question, |position| is_vast(&side.rules, position), tell, cx)
}

#[derive(Default)]
pub struct Lines(HashMap<(Line, Want), Survey>);

impl Lines {
    pub fn bytes(&self) -> usize {
        self.0.values().map(Survey::bytes).sum()
    }
}

impl Side {
    fn along(&mut self, line: &Line, want: Want, cx: &Cx) -> Result<Survey> {
        let subject = &mut self.subject(Some(line.clone()));
        let term = |number: usize| {
            let position = line.at(&number.into());
            subject.rules.admit(&position)?;
            Ok(Sample::encode(&(subject.compute)(&position, want, cx)?, want))
        };
        let ((terms, start), basis) = cx.apart(|| first_terms(None, cx, term))?;
        if basis.incomplete {
            return cx.budget.poll().and(Err(Halt::Memory.into()));
        }
        let sample = Sample::new(terms.into(), start, usize::MAX, want);
        let Some(found) = fit_sequence(&sample, true, cx)? else { return Ok(Survey::default()) };
        let verdict = match found.tried(subject, cx)? {
            Verdict::Stands(pattern) if pattern.end().is_none() => Verdict::Stands(
                pattern
                    .on_part_of_game()
                    .noting("the pattern was checked along a line of positions alone")
                    .into(),
            ),
            Verdict::Stands(pattern) => {
                return Ok(Survey { doubts: pattern.basis().notes.clone(), ..Survey::default() });
            }
            refused => refused,
        };
        Ok(Survey::of(verdict, sample.len()))
    }
}

/// For far tuples near an axis or a diagonal.
pub fn along_lines(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    if !cx.accepts(&Basis::checked(0)) {
        return Ok(Attempt::PASS);
    }
    let mut places: IndexMap<Line, Vec<usize>> = IndexMap::new();
    for (place, position) in question.positions.iter().enumerate() {
        cx.budget.spend(20)?;
        if let Some(line) = Line::through(&position).filter(|_| cells_below(&position) >= GRID) {
            places.entry(line).or_default().push(place);
        }
    }
    let mut basis = None::<Basis>;
    let mut doubts = Vec::new();
    let mut facts = Vec::new();
    for (line, places) in places {
        let key = (line.clone(), question.want);
        let mut survey = match side.caches.lines.0.get(&key) {
            Some(known) => known.clone(),
            None if side.caches.lines.0.len() < MAX_LINES => {
                side.along(&line, question.want, cx)?
            }
            None => continue,
        };
        let positions =
            Positions::Listed(places.iter().map(|&place| question.positions.at(place)).collect());
        let own =
            Question { positions: &positions, farthest: question.farthest.clone(), ..*question };
        let point =
            |position: &Position| position.coordinates().iter().max().cloned().map(Position::Heap);
        let attempt = answer(&mut survey, &own, &mut side.subject(Some(line)), &point, cx);
        side.caches.lines.0.insert(key, survey);
        match attempt? {
            Attempt::ByLaw(column, ground) => {
                facts.resize(question.positions.len(), Fact::UNKNOWN);
                places
                    .iter()
                    .enumerate()
                    .for_each(|(index, &place)| facts[place] = column.at(index));
                basis.get_or_insert_default().include(&ground);
            }
            Attempt::Declined(reasons) => doubts.extend(reasons),
            Attempt::Settled(_) => {}
        }
    }
    Ok(basis.map_or(Attempt::Declined(doubts), |basis| Attempt::ByLaw(Column::Facts(facts), basis)))
}
