//! The questions that `set engine` can have answered in two ways. The choice is made once, in
//! [`named`], and no other code asks which it was.

mod fast;
mod reference;

use std::rc::Rc;

pub(super) use fast::Fast;

use super::moves::Ranked;
use super::partizan::Grown;
use super::periods::Extent;
use super::side::Side;
use super::strategy::Step;
use super::{Census, Column, Game, Positions, Pretending, Solver, Sum, Survey};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::Form;
use crate::number::{Int, IntSet};
use crate::pattern::{Pattern, Sample};
use crate::rules::{Ruleset, Totals};
use crate::solver::{Fact, Genus, Play, Remoteness, Want};

pub(super) fn named(name: &str) -> Option<&'static dyn Engine> {
    let engines: [&dyn Engine; 2] = [&Fast, &reference::ByDefinition];
    engines.into_iter().find(|engine| engine.name() == name)
}

pub(super) trait Engine: Shortcuts {
    /// Its name in `set engine`.
    fn name(&self) -> &'static str;

    /// How it would solve small positions of a game, in words.
    fn describe(&self, game: &Game, cx: &Cx) -> Result<String>;

    /// The name in `via` for terms that the fast engine takes from `source`.
    fn via(&self, source: &'static str) -> &'static str;

    fn fact(&self, solver: &Solver, sum: &Sum, play: Play, want: Want, cx: &Cx) -> Result<Fact>;

    /// The same for one position of an impartial game, with no sum to set up.
    fn fact_at(
        &self,
        game: &Game,
        position: &Position,
        play: Play,
        want: Want,
        cx: &Cx,
    ) -> Result<Fact>;

    /// The facts about many positions. If time or memory runs out, it gives those that it has.
    fn column(
        &self,
        solver: &Solver,
        game: &Rc<Game>,
        positions: &Positions,
        play: Play,
        want: Want,
        cx: &Cx,
    ) -> Result<Column>;

    fn remoteness(&self, solver: &Solver, sum: &Sum, play: Play, cx: &Cx) -> Result<Remoteness>;

    /// Both totals of a game with scores; `None`, with the reason on record, if they are not determined.
    fn totals(&self, solver: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Totals>>;

    /// The same for their difference, which may be far easier,
    fn score(&self, solver: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Int>>;

    /// and for whether that is at least `least`.
    fn leads_by(&self, solver: &Solver, sum: &Sum, least: &Int, cx: &Cx) -> Result<Option<bool>>;

    /// `None` if the canonical form is out of reach.
    fn genus(&self, solver: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Genus>>;

    /// The canonical form of a partizan sum; `None` if play need not end.
    fn form(&self, solver: &Solver, sum: &Sum, cx: &Cx) -> Result<Option<Form>>;

    /// The winning moves from an N position. It may stop once it has more than `most`.
    fn winning_moves(
        &self,
        solver: &Solver,
        sum: &Sum,
        play: Play,
        most: usize,
        cx: &Cx,
    ) -> Result<Ranked>;

    /// The steps that settle positions of one game.
    fn plan(&self) -> &'static [Step];

    /// The same without patterns, for the terms in which those are looked for.
    fn plan_for_terms(&self) -> &'static [Step];

    /// Up to `length` of the terms of the heaps that are at hand.
    fn terms(&self, side: &Side, length: usize, want: Want) -> Sample;

    /// Settles the heaps below `length`, or up to the first that stays open. A search may take `work`.
    fn extend_terms(
        &self,
        side: &mut Side,
        length: usize,
        want: Want,
        work: u64,
        cx: &Cx,
    ) -> Result<()>;

    /// The length that a sample should have next, or `None` if it is long enough.
    fn next_length(&self, side: &Side, length: usize, extent: Extent, cx: &Cx) -> Option<usize>;

    /// Fails if it can tell that a quotient, which only the fast engine builds, is wrong.
    fn confirm(&self, game: &Game, quotient: &Pretending, cx: &Cx) -> Result<()>;
}

/// What an engine may do without. Each of these can decline, and its caller then goes the long way.
pub(super) trait Shortcuts {
    /// Whether a sample may grow to `length` unasked, to settle a period that is in sight.
    fn affords_terms(&self, side: &Side, length: usize, cx: &Cx) -> bool;

    /// A pattern that a theorem reads off the rules, with no table.
    fn law_of_rules(&self, rules: &Ruleset, play: Play, cx: &Cx) -> Result<Option<Pattern>>;

    /// A formula fitted on random positions; `None` if it does not look.
    fn fit(&self, side: &Side, want: Want, cx: &Cx) -> Result<Option<Survey>>;

    /// The table of who wins the heaps of a partizan game, grown towards `length` for `work`.
    fn winners(&self, game: &Game, length: usize, play: Play, work: u64, cx: &Cx) -> Result<Grown>;

    /// The census of `low..=high` from a pattern, if the range is too long for a table.
    fn far_census(
        &self,
        game: &Game,
        low: &Int,
        high: &Int,
        play: Play,
        cx: &Cx,
    ) -> Result<Option<Census>>;

    /// The same for how many of those heaps the mover loses.
    fn far_losses(
        &self,
        game: &Game,
        low: &Int,
        high: &Int,
        play: Play,
        cx: &Cx,
    ) -> Result<Option<Int>>;

    /// Whether all heaps up to `last` can be shown to be tame.
    fn is_tame_through(&self, game: &Game, last: &Int, cx: &Cx) -> Result<bool>;

    /// The ordered tuples of `heaps` members of `range` that are lost in misère play, by a quotient.
    fn count_by_quotient(
        &self,
        game: &Game,
        range: &IntSet,
        heaps: &Int,
        modulus: Option<&Int>,
        cx: &Cx,
    ) -> Result<Option<Int>>;
}
