//! The plain solver, for `set engine reference`.

use std::rc::Rc;

use crate::diagnostic::{Error, Result};
use crate::eval::Cx;
use crate::forms::Player;
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::rules::Ruleset;
use crate::solver::{Component, Reference};

/// The most positions that it takes on.
pub const MOST: usize = 20_000;

/// The graph below `roots`, or an error if it is too large.
pub fn graph(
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

pub fn attempt(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    let roots: Vec<_> =
        question.positions.iter().take(1 << 20).map(|position| vec![(0, position)]).collect();
    Ok(Attempt::Settled(Column::Facts(
        graph(std::slice::from_ref(&side.rules), &roots, Player::Left, cx)?
            .facts(&roots, side.play),
    )))
}
