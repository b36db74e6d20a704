//! The box of all tuples below those that are asked about.

use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::query::Column;
use crate::query::Positions;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::query::thresholds::{GRID, SMALL_GRID};
use crate::rules::Ruleset;
use crate::solver::{Want, volume};

pub fn accepts(rules: &Ruleset) -> bool {
    rules.arity() >= 2 && !rules.leaves
}

/// A box that is cheap, or of which much is wanted.
pub fn small(side: &mut Side, question: &Question, cx: &Cx) -> Result<Attempt> {
    cover(side, question.positions, question.positions.len().saturating_mul(16).max(SMALL_GRID), cx)
}

pub fn medium(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    Ok(cx
        .budget
        .within(work, || cover(side, question.positions, GRID, cx))?
        .unwrap_or(Attempt::PASS))
}

pub fn large(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    Ok(cx
        .budget
        .within(work, || cover(side, question.positions, 64 * GRID, cx))?
        .unwrap_or(Attempt::PASS))
}

fn cover(side: &mut Side, positions: &Positions, most: usize, cx: &Cx) -> Result<Attempt> {
    let corner = |axis: usize| match positions {
        Positions::Grid(axes) => axes[axis].last().map(|last| last.clamped()),
        _ => positions.iter().map(|pair| pair.coordinates()[axis].clamped()).max(),
    };
    let size = |axis: usize| corner(axis).unwrap_or(0).min(1 << 30) as i64 + 1;
    let sizes: Vec<_> = (0..side.rules.arity()).map(size).collect();
    let cells = volume(&sizes);
    if cells > most.min(1 << 30) || !side.grid.cover(&sizes, &side.rules, side.play, cx)? {
        return Ok(Attempt::PASS);
    }
    let whole = matches!(positions, Positions::Grid(_)) && cells == positions.len();
    Ok(Attempt::Settled(match side.grid.cells_of(&sizes).filter(|_| whole) {
        Some(values) => Column::Dense(values.clone(), 0..cells, Want::Value),
        None => Column::of(positions, cx, |pair| Ok(side.computed(pair)))?,
    }))
}
