//! Gathers examples for the synthesiser, and puts what it finds on trial.

use foldhash::HashSet;
use itertools::Itertools;

use super::Survey;
use super::side::Side;
use super::thresholds::LOOK;
use crate::budget::SECOND;
use crate::diagnostic::{Error, Fault, Result};
use crate::eval::{Cx, Position, Value};
use crate::number::Int;
use crate::pattern::{
    ENDLESS, Example, Induction, Input, Restriction, Subject, Verdict, synthesise,
};
use crate::solver::Want;
use crate::syntax::ast::Form;

/// The fewest examples that a formula is fitted on and the most, and how many are drawn before the sizes grow.
const FEWEST: usize = 100;
const EXAMPLES: usize = 2400;
const PER_LEVEL: usize = 300;
/// The work for one example.
const ONE: u64 = SECOND / 10;
/// How many formulas are tried, each fitted to the counterexamples of those before it too.
const TRIES: usize = 3;

/// Draws inputs in a fixed order, so that the same rules always get the same formula.
/// It draws no `usize`, which would give other numbers on a 32-bit machine.
pub(super) struct Draws(pub fastrand::Rng);

impl Draws {
    pub fn new() -> Self {
        Self(fastrand::Rng::with_seed(1))
    }

    /// Numbers whose successors have a product of about 2^`bits` at most.
    fn numbers(&mut self, count: usize, bits: usize) -> Vec<u64> {
        let side = 2_f64.powf((bits as f64 / count as f64).min(60.0)) as u64;
        (0..count).map(|_| self.0.u64(..=side.max(1))).collect()
    }

    fn list(&mut self, level: usize, restriction: Restriction, sorted: bool) -> Value {
        let length = self.0.u64(1..=4 + level.min(40) as u64 / 2) as usize;
        let mut items = self.numbers(length, (5 + level).min(length * (3 + level / 2)));
        match restriction {
            Restriction::None => {}
            Restriction::Positive => items.iter_mut().for_each(|item| *item += 1),
            Restriction::Increasing => {
                (1..length).for_each(|at| items[at] = (items[at] + 1).saturating_add(items[at - 1]))
            }
        }
        Value::list(items.into_iter().sorted_by_key(|&item| if sorted { item } else { 0 }))
    }
}

/// The term at a point, or why there is none.
enum Solved {
    Term(u32),
    TooCostly,
    /// A draw, or an error in the rules.
    NoTerm(Option<String>),
}

fn solve(subject: &mut dyn Subject, point: &Position, want: Want, cx: &Cx) -> Result<Solved> {
    let solve = || cx.budget.within(cx.budget.scaled(ONE), || subject.solve(point, want, cx));
    match cx.apart(|| cx.strictly(solve)).map(|(term, _)| term.flatten()) {
        Ok(Some(ENDLESS)) => Ok(Solved::NoTerm(None)),
        Ok(term) => Ok(term.map_or(Solved::TooCostly, Solved::Term)),
        // Rules with two readings have no one formula, so the user has to choose.
        Err(Error::Bad(why)) if why.fault != Fault::Ambiguous => {
            let help = why.help.map_or(String::new(), |help| format!("; {help}"));
            Ok(Solved::NoTerm(Some(format!("no formula was looked for: {}{help}", why.message))))
        }
        Err(other) => Err(other),
    }
}

/// Examples of growing size, for as long as they come cheaply. The error is why some has no term.
pub(super) fn gather(
    subject: &mut dyn Subject,
    want: Want,
    cx: &Cx,
    mut draw: impl FnMut(usize) -> Position,
) -> Result<std::result::Result<Vec<Example>, Survey>> {
    let (mut examples, mut seen) = (Vec::new(), HashSet::default());
    let deadline = cx.budget.spent() + cx.budget.scaled(LOOK / 2);
    for turn in 0..3 * EXAMPLES {
        let point = draw(turn / PER_LEVEL);
        if examples.len() == EXAMPLES || cx.budget.spent() > deadline {
            break;
        } else if seen.insert(point.clone()) {
            match solve(subject, &point, want, cx)? {
                Solved::Term(term) => examples.push(Example { point, term }),
                Solved::TooCostly => break,
                Solved::NoTerm(why) => {
                    return Ok(Err(Survey {
                        doubts: why.into_iter().map(Into::into).collect(),
                        ..Survey::default()
                    }));
                }
            }
        }
    }
    Ok(Ok(examples))
}

/// Fits a formula, and has it proved or else tried. A counterexample goes back to the synthesiser.
pub(super) fn fit(
    subject: &mut dyn Subject,
    input: &Input,
    mut examples: Vec<Example>,
    want: Want,
    cx: &Cx,
) -> Result<Survey> {
    let reach = Input::reach(examples.iter().map(|example| &example.point));
    let mut survey = Survey { length: reach + 1, ..Survey::default() };
    let rules = subject.rules().swap_remove(0);
    let constant = rules.largest_constant.clamped();
    if constant > (reach / 2).max(3) && !examples.is_empty() {
        survey.doubts.push(format!(
            "the rules mention {constant}, which is too large to fit a formula past; as a parameter, `game g(k) {{ … }}`, it could be varied"
        ).into());
        return Ok(survey);
    }
    for _ in 0..if examples.len() >= FEWEST { TRIES } else { 0 } {
        let Some(found) = synthesise(input, &examples, want, cx)? else { break };
        let is_on_pairs = rules.arity() == 2 && rules.open_parameters == 0 && !rules.leaves;
        let verdict = match if is_on_pairs {
            found.by_induction(&rules, subject.play(), cx)?
        } else {
            Induction::Open(found)
        } {
            Induction::Settled(pattern) => Verdict::Stands(pattern.into()),
            Induction::Open(open) => open.tried(subject, cx)?,
        };
        survey = Survey::of(verdict, survey.length);
        let Some(point) = survey.counterexample.clone() else { break };
        let Solved::Term(term) = solve(subject, &point, want, cx)? else { break };
        examples.insert(0, Example { point, term });
    }
    Ok(survey)
}

impl Side {
    /// A formula for a game on tuples, or on lists of this kind.
    pub fn fit(&mut self, want: Want, restriction: Restriction, cx: &Cx) -> Result<Survey> {
        let (rules, mut draws) = (self.rules.clone(), Draws::new());
        let is_multiset = rules.def.syntax.forms == [Form::Multiset];
        let draw = |level: usize| match rules.arity() {
            0 => Position::Shaped(draws.list(level, restriction, is_multiset).into()),
            arity => Position::new(
                &draws.numbers(arity, 4 + arity + level).into_iter().map(Int::from).collect_vec(),
            ),
        };
        let input = match rules.arity() {
            0 => Input::List { restriction, is_multiset },
            _ => {
                Input::numbers(rules.coordinates.iter().map(|name| (name.to_string(), 0)).collect())
            }
        };
        let subject = &mut self.subject(None);
        gather(subject, want, cx, draw)?
            .map_or_else(Ok, |examples| fit(subject, &input, examples, want, cx))
    }
}
