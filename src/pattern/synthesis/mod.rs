//! Finds a formula for terms at any small inputs: tuples, lists, or a position with parameters.
//!
//! Small expressions are enumerated bottom up, one for each distinct column of results, and partial
//! fits are joined into a chain of cases (Alur, Radhakrishna and Udupa's divide and conquer). So many
//! are tried that one may fit by chance, so a formula must hold on terms that played no part in it.

mod atoms;
mod cases;
mod enumerate;

pub use atoms::{Input, Restriction};

use super::formula::Formula;
use super::tree::{quote, var};
use super::{Conjecture, Law, Program};
use crate::diagnostic::{Error, Result, unless_faulty};
use crate::eval::{Cx, Position, Value};
use crate::solver::Want;
use crate::syntax::ast::Expr;

/// The most examples that a formula is fitted on.
const FITTED: usize = 512;
/// How often the examples that a formula gets wrong are added to those, for another try.
const ROUNDS: usize = 3;
/// The unseen terms that a formula must get right for each of its parts,
const EVIDENCE: usize = 8;
/// and how many of them must differ from the commonest.
const VARIETY: usize = 4;

pub struct Example {
    /// The arguments of the formula.
    pub point: Position,
    /// The value, or 0 for a loss and 1 for a win.
    pub term: u32,
}

/// `examples` go from small to large.
pub fn synthesise(
    input: &Input,
    examples: &[Example],
    want: Want,
    cx: &Cx,
) -> Result<Option<Conjecture>> {
    let Some(formula) = find_formula(input, examples, want, cx)? else { return Ok(None) };
    let points = examples.iter().map(|example| example.point.clone()).collect();
    Ok(Some(Conjecture::on_examples(Law::Formula(formula.into()), want, input.clone(), points)))
}

/// Every third example is held back until the formula is final.
pub(super) fn find_formula(
    input: &Input,
    examples: &[Example],
    want: Want,
    cx: &Cx,
) -> Result<Option<Formula>> {
    let (held, open): (Vec<_>, Vec<_>) =
        examples.iter().enumerate().partition(|(index, _)| index % 3 == 2);
    let step = open.len().div_ceil(FITTED * 3 / 4).max(1);
    let mut fitted: Vec<_> = open
        .iter()
        .take(FITTED / 16)
        .chain(open.iter().skip(FITTED / 16).step_by(step))
        .map(|one| one.1)
        .collect();
    for _ in 0..ROUNDS {
        fitted.truncate(FITTED);
        let terms: Vec<_> = fitted.iter().map(|example| i64::from(example.term)).collect();
        let pool = enumerate::Pool::new(input.atoms(&fitted, cx)?, &terms, want, cx.budget)?;
        let Some((body, parts)) = cases::join(&pool, terms.len(), cx.budget)? else {
            return Ok(None);
        };
        let formula = compile(input, body.clone(), cx)?;
        let wrong = |examples: &[(usize, &'_ Example)]| {
            let mut wrong = Vec::new();
            for &(index, Example { point, term }) in examples {
                if unless_faulty(formula.at_point(point, cx))? != Some((*term).into()) {
                    wrong.push(index);
                }
            }
            Ok::<_, Error>(wrong)
        };
        let missed = wrong(&open)?;
        if missed.is_empty() {
            let commonest =
                itertools::Itertools::counts(held.iter().map(|one| one.1.term)).into_values().max();
            let varied = held.len() - commonest.unwrap_or(0) >= VARIETY || parts <= 3;
            let confirmed =
                varied && held.len() >= EVIDENCE * parts.max(4) && wrong(&held)?.is_empty();
            return match confirmed {
                true if needs_order(&formula, input, examples, cx) => {
                    let unsorted = quote("any(a[i-1] > a[i] for i in 1..len(a)-1)");
                    compile(input, unsorted.then(var("undefined"), body), cx).map(Some)
                }
                _ => Ok(confirmed.then_some(formula)),
            };
        }
        fitted.splice(..0, missed.into_iter().take(FITTED / 16).map(|index| &examples[index]));
    }
    Ok(None)
}

fn compile(input: &Input, body: Expr, cx: &Cx) -> Result<Formula> {
    let body = input
        .outside()
        .into_iter()
        .fold(body, |body, outside| outside.then(var("undefined"), body));
    let mut program = Program::on(&input.names(), body);
    program.on_list = matches!(input, Input::List { .. });
    Formula::compile("expression", program, cx)
}

/// Whether a formula for a multiset is right only with the items in order, as they were in the
/// examples. Whoever pastes it may pass them in any.
fn needs_order(formula: &Formula, input: &Input, examples: &[Example], cx: &Cx) -> bool {
    let differs = |Example { point, term }: &Example| {
        let Some(Value::List(items)) = point.shaped() else { return false };
        let mut items = items.to_vec();
        (1..items.len().min(3)).any(|_| {
            items.rotate_left(1);
            let turned = Position::Shaped(Value::list(items.clone()).into());
            formula.at_point(&turned, cx).is_ok_and(|given| given != (*term).into())
        })
    };
    matches!(input, Input::List { is_multiset: true, .. }) && examples.iter().any(differs)
}
