//! Finds expressions in two numbers on whose result alone the terms of a game on pairs depend.

use foldhash::HashMap;
use itertools::Itertools;

use super::readings::Readings;
use super::rows::{FITTED, Rows};
use super::terms::{Kept, Pool};
use super::writer::Writer;
use super::{Clues, Example};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::pattern::{Dice, Input};
use crate::syntax::ast::Expr;

/// How many terms are listed, and how many are returned for each set of points.
const LISTED: usize = 20_000;
const RETURNED: usize = 8;

/// The cheapest for each set of points, with their costs. Only some of the examples are looked at.
pub fn deciding_terms(
    examples: &[Example],
    sets: &[&dyn Fn(&Position) -> bool],
    cx: &Cx,
) -> Result<Vec<Vec<(Expr, usize)>>> {
    let input = Input::numbers(&["a", "b"]);
    let clues = Clues::default();
    let mut rows = examples.iter().collect_vec();
    Dice::new(3).shuffle(&mut rows);
    let rows = rows.into_iter().cycle().take(FITTED).collect_vec();
    let points = rows.iter().map(|own| &own.point).collect_vec();
    let readings = Readings::new(&input, &clues, &points, cx)?;
    let pool = Pool::new(readings.features(0, cx)?, &clues, None, LISTED, cx.budget)?;
    let of_set = |is_in: &&dyn Fn(&Position) -> bool| {
        let set = Rows::of(|row| is_in(points[row]));
        let members = set.members();
        let decides = |own: &&Kept| {
            let mut terms = HashMap::default();
            let is_function = |&row: &usize| {
                *terms.entry(own.column.numbers[row]).or_insert(rows[row].term) == rows[row].term
            };
            // One with a result of its own at nearly every point decides anything.
            set.is_within(own.column.defined)
                && members.iter().all(is_function)
                && terms.len() <= members.len() / 3
        };
        let found = pool.kept.iter().filter(decides).take(RETURNED);
        found.map(|own| (pool.term(own.term, &mut Writer::default()), own.cost)).collect()
    };
    Ok(sets.iter().map(of_set).collect())
}
