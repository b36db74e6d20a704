//! The engine of `set engine reference`, which lists every position and follows the definitions.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::slice::from_ref;

use itertools::Itertools;

use super::{Engine, Shortcuts};
use crate::basis::Basis;
use crate::diagnostic::{Error, Result, unless_faulty, unless_too_many};
use crate::eval::{Cx, Position};
use crate::forms::{Arena, Form, Player};
use crate::number::{Int, IntSet};
use crate::pattern::{Pattern, Sample};
use crate::query::moves::Ranked;
use crate::query::partizan::Grown;
use crate::query::periods::Extent;
use crate::query::scores::NO_SCORE;
use crate::query::side::Side;
use crate::query::strategies::Strategy;
use crate::query::strategy::{Attempt, Question, Step};
use crate::query::thresholds::REFERENCE_LOOK;
use crate::query::{Census, Column, Game, Positions, Pretending, Solver, Sum, Survey};
use crate::rules::{Ruleset, Totals};
use crate::solver::{
    Component, Fact, Genus, Outcome, Play, Reference, Remoteness, Want, plain_form,
};

/// The most positions that it takes on.
const MOST: usize = 20_000;

const PLAN: &[Step] = &[Step::Try(Strategy::Reference, attempt)];

/// The graph below `roots`, or an error if it is too large.
fn graph(
    games: &[Rc<Ruleset>],
    roots: &[Vec<Component>],
    starter: Player,
    cx: &Cx,
) -> Result<Reference> {
    cx.went_via("reference");
    Reference::explore(games, roots, starter, MOST, cx)?.ok_or_else(|| {
        Error::new(format!(
            "the reference solver needs every reachable position, and its limit is {MOST}"
        ))
        .help("go back to the fast engines with `set engine auto`")
    })
}

fn graph_of(sum: &Sum, cx: &Cx) -> Result<Reference> {
    graph(&sum.rules(), from_ref(&sum.parts), sum.turn()?, cx)
}

fn attempt(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let roots: Vec<_> =
        question.positions.iter().take(1 << 20).map(|position| vec![(0, position)]).collect();
    let graph = graph(from_ref(&side.rules), &roots, Player::Left, cx)?;
    Ok(Attempt::Settled(Column::Facts(graph.facts(&roots, side.play))))
}

pub struct ByDefinition;

impl Engine for ByDefinition {
    fn name(&self) -> &'static str {
        "reference"
    }

    fn describe(&self, _: &Game, _: &Cx) -> Result<String> {
        Ok("the reference solver".into())
    }

    fn via(&self, _: &'static str) -> &'static str {
        "reference"
    }

    fn fact(&self, _: &Solver, sum: &Sum, play: Play, _: Want, cx: &Cx) -> Result<Fact> {
        Ok(graph_of(sum, cx)?.facts(from_ref(&sum.parts), play).remove(0))
    }

    fn fact_at(
        &self,
        game: &Game,
        position: &Position,
        play: Play,
        want: Want,
        cx: &Cx,
    ) -> Result<Fact> {
        game.rules.admit(position)?;
        game.fact_by_plan(position, play, want, cx)
    }

    fn column(
        &self,
        _: &Solver,
        game: &Rc<Game>,
        positions: &Positions,
        play: Play,
        want: Want,
        cx: &Cx,
    ) -> Result<Column> {
        game.column(positions, play, want, cx)
    }

    fn remoteness(&self, _: &Solver, sum: &Sum, play: Play, cx: &Cx) -> Result<Remoteness> {
        Ok(graph_of(sum, cx)?.remoteness(&sum.parts, play))
    }

    fn totals(&self, _: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Totals>> {
        let totals = graph_of(sum, cx)?.totals(&sum.parts)?;
        if totals.is_none() {
            cx.rest_on(&Basis::unknown(NO_SCORE));
        }
        Ok(totals)
    }

    fn score(&self, solver: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Int>> {
        Ok(self.totals(solver, sum, cx)?.map(|totals| totals.lead().into()))
    }

    fn leads_by(&self, solver: &Solver, sum: &Sum, least: &Int, cx: &Cx) -> Result<Option<bool>> {
        Ok(self.score(solver, sum, cx)?.map(|score| score >= *least))
    }

    fn genus(&self, _: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Genus>> {
        Ok(graph_of(sum, cx)?.genus(&sum.parts))
    }

    fn form(&self, _: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Form>> {
        cx.went_via("reference");
        let mut arena = Arena::default();
        let memory = (&mut arena, &mut BTreeMap::new());
        let form = plain_form(&sum.rules(), sum.sorted(), memory, MOST, cx)?;
        form.map(|form| arena.export(form, cx.budget)).transpose()
    }

    fn winning_moves(
        &self,
        solver: &Solver,
        sum: &Sum,
        play: Play,
        most: usize,
        cx: &Cx,
    ) -> Result<Ranked> {
        let Some(candidates) = unless_too_many(sum.moves(cx))? else {
            return Ok((Vec::new(), false));
        };
        solver.rate_moves(sum, (play, Outcome::N), candidates, most, u64::MAX, cx)
    }

    fn plan(&self) -> &'static [Step] {
        PLAN
    }

    fn plan_for_terms(&self) -> &'static [Step] {
        PLAN
    }

    fn terms(&self, side: &Side, length: usize, want: Want) -> Sample {
        side.searched_terms(length, want)
    }

    fn extend_terms(
        &self,
        side: &mut Side,
        length: usize,
        want: Want,
        work: u64,
        cx: &Cx,
    ) -> Result<()> {
        let first = side.searched_length(want);
        if first < length {
            // The theorems for games that split need values, and the graph has them anyway.
            let added =
                cx.budget.within(work, || side.search_terms(length - first, Want::Value, want, cx));
            // A rule that fails further on only ends the terms.
            if first > 0 {
                unless_faulty(added)?;
            } else {
                added?;
            }
        }
        cx.went_via("reference");
        Ok(())
    }

    fn next_length(&self, _: &Side, length: usize, extent: Extent, _: &Cx) -> Option<usize> {
        let end = extent.upto.map_or(REFERENCE_LOOK, |last| last.saturating_add(1));
        (length < end).then_some((2 * length).max(16).min(end))
    }

    /// Compares the outcome of every sum of up to three small heaps with its own.
    fn confirm(&self, game: &Game, quotient: &Pretending, cx: &Cx) -> Result<()> {
        let heaps = (0..quotient.elements.len().min(10)).map(|heap| (0, Position::from(heap)));
        let sums: Vec<_> =
            (1..=3).flat_map(|count| heaps.clone().combinations_with_replacement(count)).collect();
        let facts =
            graph(from_ref(&game.rules), &sums, Default::default(), cx)?.facts(&sums, Play::Misere);
        let lost = |sum: &[Component]| {
            quotient
                .product(0, sum.iter().map(|part| &part.1))
                .is_some_and(|product| quotient.monoid.is_losing(product))
        };
        match sums
            .iter()
            .zip(facts)
            .all(|(sum, fact)| lost(sum) == (fact.outcome == Some(Outcome::P)))
        {
            true => Ok(()),
            false => Err(Error::new(
                "the quotient disagrees with the reference solver, which is a defect in grundy",
            )),
        }
    }
}

/// It takes none.
impl Shortcuts for ByDefinition {
    fn affords_terms(&self, _: &Side, _: usize, _: &Cx) -> bool {
        false
    }

    fn law_of_rules(&self, _: &Ruleset, _: Play, _: &Cx) -> Result<Option<Pattern>> {
        Ok(None)
    }

    fn fit(&self, _: &Side, _: Want, _: &Cx) -> Result<Option<Survey>> {
        Ok(None)
    }

    fn winners(&self, _: &Game, _: usize, _: Play, _: u64, _: &Cx) -> Result<Grown> {
        Ok(Grown::default())
    }

    fn far_census(&self, _: &Game, _: &Int, _: &Int, _: Play, _: &Cx) -> Result<Option<Census>> {
        Ok(None)
    }

    fn far_losses(&self, _: &Game, _: &Int, _: &Int, _: Play, _: &Cx) -> Result<Option<Int>> {
        Ok(None)
    }

    fn is_tame_through(&self, _: &Game, _: &Int, _: &Cx) -> Result<bool> {
        Ok(false)
    }

    fn count_by_quotient(
        &self,
        _: &Game,
        _: &IntSet,
        _: &Int,
        _: Option<&Int>,
        _: &Cx,
    ) -> Result<Option<Int>> {
        Ok(None)
    }
}
