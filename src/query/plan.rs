//! The order in which strategies are tried on positions of one game.

use super::side::Side;
use super::strategies::sizes::has_large_number;
use super::strategies::{
    climb, fitted, graph, grid, memo, pattern, pruned, reference, search, sieve, stretches, table,
};
use super::strategy::{Attempt, Question, Step};
use super::thresholds::{CHEAP, LOOK, PATIENT, QUICK_LOOK, UTMOST};
use super::{Column, Positions};
use crate::basis::{Basis, Status};
use crate::diagnostic::{Error, Fault, Result};
use crate::eval::Cx;
use crate::solver::{Fact, Want};

type Strategy = fn(&mut Side, &Question, u64, &Cx) -> Result<Attempt>;

/// Cheap before costly, and at a like cost, computed or proved before checked.
const PLAN: &[Step<Strategy>] = &[
    Step("grid", grid::small, UTMOST),
    Step("retrograde", graph::attempt, 0),
    Step("parameters", fitted::across_parameters, 0),
    Step("table", table::attempt, CHEAP),
    Step("pattern", pattern::proved, 0),
    Step("stretches", stretches::attempt, QUICK_LOOK),
    Step("climb", climb::attempt, LOOK),
    Step("memo", memo::quick, 0),
    Step("grid", grid::medium, 6 * PATIENT),
    Step("pattern", pattern::proved, QUICK_LOOK),
    Step("sieve", sieve::attempt, PATIENT),
    Step("table", table::attempt, PATIENT),
    Step("pattern", pattern::proved, LOOK),
    Step("table", table::attempt, 0),
    Step("memo", memo::quick, 0),
    Step("checked pattern", pattern::checked, 0),
    Step("lines", fitted::along_lines, 0),
    Step("shapes", fitted::on_shapes, 0),
    Step("sieve", sieve::attempt, UTMOST),
    Step("table", table::attempt, UTMOST),
    Step("pattern", pattern::proved, 0),
    Step("parameters", fitted::across_parameters, LOOK),
    Step("grid", grid::large, 6 * PATIENT),
    Step("memo", memo::full, 0),
    Step("cut-offs", pruned::attempt, UTMOST / 2),
    Step("search", search::attempt, 0),
];

/// For the tables in which patterns are looked for, where the table of heaps has holes.
const WITHOUT_PATTERNS: &[Step<Strategy>] =
    &[Step("grid", grid::small, UTMOST), Step("search", search::all, 0)];

const REFERENCE: &[Step<Strategy>] = &[Step("reference", reference::attempt, 0)];

impl Side {
    pub fn column(&mut self, positions: &Positions, want: Want, cx: &Cx) -> Result<Column> {
        self.follow(if self.plain { REFERENCE } else { PLAN }, positions, want, cx)
    }

    pub fn computed_column(
        &mut self,
        positions: &Positions,
        want: Want,
        cx: &Cx,
    ) -> Result<Column> {
        self.follow(if self.plain { REFERENCE } else { WITHOUT_PATTERNS }, positions, want, cx)
    }

    fn follow(
        &mut self,
        plan: &[Step<Strategy>],
        positions: &Positions,
        want: Want,
        cx: &Cx,
    ) -> Result<Column> {
        let Some(mut farthest) = positions.farthest() else { return Ok(Column::Facts(Vec::new())) };
        let mut doubt = Basis { status: Status::Unknown, ..Basis::default() };
        // Once some are settled: the facts about all, and the rest with their places among those.
        let (mut facts, mut rest): (Vec<Fact>, Option<(Positions, Vec<usize>)>) =
            (Vec::new(), None);
        for &Step(name, strategy, work) in plan {
            let open = rest.as_ref().map_or(positions, |(open, _)| open);
            let question = Question { positions: open, farthest: farthest.clone(), want };
            let attempt = match strategy(self, &question, cx.budget.scaled(work), cx) {
                // Why a pattern was not trusted says more than that the position is too large to search.
                // And where its numbers are large, that is no fault of the rules.
                Err(Error::Bad(why))
                    if why.fault == Fault::TooMany
                        && (!doubt.notes.is_empty() || has_large_number(&farthest)) =>
                {
                    Attempt::because(&why.message)
                }
                attempt => attempt?,
            };
            let (column, basis) = match attempt {
                Attempt::Settled(column) => (column, Basis::default()),
                Attempt::ByLaw(column, basis) => (column, basis),
                Attempt::Declined(reasons) => {
                    reasons.iter().for_each(|reason| doubt.note(reason));
                    continue;
                }
            };
            let is_open = |&index: &usize| !column.at(index).answers(want);
            let left: Vec<_> = if matches!(column, Column::Dense(..)) {
                Vec::new()
            } else {
                (0..open.len()).filter(is_open).collect()
            };
            if left.len() < open.len() {
                cx.rest_on(&basis);
                cx.went_via(name);
            }
            let place = |index: usize| rest.as_ref().map_or(index, |(_, places)| places[index]);
            match (column, &rest) {
                (column, None) if left.is_empty() => return Ok(column),
                (Column::Facts(all), None) => facts = all,
                (column, _) => (0..open.len())
                    .filter(|&index| column.at(index).outcome.is_some())
                    .for_each(|index| facts[place(index)] = column.at(index)),
            }
            let open = Positions::Listed(left.iter().map(|&index| open.at(index)).collect());
            let Some(last) = open.farthest() else { return Ok(Column::Facts(facts)) };
            (farthest, rest) = (last, Some((open, left.into_iter().map(place).collect())));
        }
        doubt.note(&search::why_not(self, &farthest));
        cx.rest_on(&doubt);
        Ok(if rest.is_some() { Column::Facts(facts) } else { self.so_far(positions, cx) })
    }
}
