//! Lists the features of the examples by rising cost: a source, a few steps, and a fold. Of those that
//! agree on all examples only the first is kept.

use std::mem::discriminant;

use foldhash::HashSet;
use itertools::Itertools;

use super::folds::Fold;
use super::grammar::Step;
use super::readings::{Priced, Readings, Table};
use super::rows::{Column, fingerprint};
use super::sources::{Gives, Source};
use super::writer::Writer;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::pattern::tree::call;
use crate::syntax::ast::Expr;

const MOST_STEPS: usize = 3;
const MOST_COST: usize = 6;

/// How a sequence is made.
#[derive(Clone)]
struct Recipe<'a> {
    source: &'a Source,
    steps: Vec<Step<'a>>,
}

struct Sequence<'a> {
    recipe: Recipe<'a>,
    table: Table,
    has_symbols: bool,
    cost: usize,
}

/// A number that arithmetic starts from.
pub struct Feature<'a> {
    recipe: Recipe<'a>,
    /// None for a source that is a number.
    fold: Option<Fold<'a>>,
    pub cost: usize,
}

impl Feature<'_> {
    /// Whether it is written as a condition, so that it can be tested but not added.
    pub fn is_condition(&self) -> bool {
        matches!(self.fold, Some(Fold::Passes(..)))
    }

    pub fn write(&self, writer: &mut Writer) -> Expr {
        let Recipe { source, steps } = &self.recipe;
        let mut expr = source.write(writer);
        let unsorted = steps
            .iter()
            .take_while(|step| !matches!(step, Step::Sorted | Step::BitColumns))
            .collect_vec();
        let ignores_order = unsorted.iter().all(|step| step.ignores_order())
            && (unsorted.len() < steps.len() || self.fold.is_none_or(Fold::ignores_order));
        if source.gives == Gives::Multiset && !ignores_order {
            expr = call("sort", [expr]);
        }
        let expr = steps.iter().fold(expr, |items, step| step.write(items, writer));
        self.fold.into_iter().fold(expr, |items, fold| fold.write(items, writer))
    }
}

impl Sequence<'_> {
    fn suits(&self, fold: &Priced<Fold>) -> bool {
        fold.on_symbols.is_none_or(|own| own == self.has_symbols)
            && !self.recipe.steps.last().is_some_and(|step| fold.operation.is_idle_after(step))
    }

    /// No kind of step comes twice, and only one tests the items.
    fn admits(&self, step: &Priced<Step>) -> bool {
        let tests =
            |own: &Step| matches!(own, Step::Kept(_) | Step::Places(_) | Step::Stretches { .. });
        let new = &step.operation;
        let clashes =
            |own: &Step| discriminant(own) == discriminant(new) || tests(own) && tests(new);
        self.recipe.steps.len() < MOST_STEPS
            && step.on_symbols.is_none_or(|own| own == self.has_symbols)
            && !self.recipe.steps.iter().any(clashes)
    }
}

impl Readings<'_> {
    /// About `most` sequences, by rising cost.
    fn sequences(&self, most: usize, cx: &Cx) -> Result<Vec<Sequence<'_>>> {
        let steps = self.steps();
        let mut seen = HashSet::default();
        let mut all = Vec::new();
        for cost in 0..=MOST_COST {
            let first = self
                .sources
                .iter()
                .filter(|(own, _)| own.cost == cost && own.gives != Gives::Number);
            for (source, table) in first.filter(|(_, table)| seen.insert(fingerprint(table))) {
                all.push(Sequence {
                    recipe: Recipe { source, steps: Vec::new() },
                    table: table.clone(),
                    has_symbols: source.gives == Gives::Symbols,
                    cost,
                });
            }
            // The cheapest steps come first, so that a level that is cut short has the longest chains of those.
            let earlier = all.len();
            for (step, from) in
                steps.iter().sorted_by_key(|step| step.cost).cartesian_product(0..earlier)
            {
                let from = &all[from];
                if from.cost + step.cost != cost || !from.admits(step) {
                    continue;
                } else if all.len() >= most {
                    return Ok(all);
                }
                cx.budget.spend(2 * from.table.work())?;
                let table =
                    Table::of(|row, out| step.operation.apply(from.table.row(row), row, out));
                if let Some(table) = table.filter(|table| seen.insert(fingerprint(table))) {
                    let mut recipe = from.recipe.clone();
                    recipe.steps.push(step.operation);
                    let has_symbols = from.has_symbols && step.operation.only_picks();
                    all.push(Sequence { recipe, table, has_symbols, cost });
                }
            }
        }
        Ok(all)
    }

    /// The features of about `most` sequences, by rising cost.
    pub fn features(&self, most: usize, cx: &Cx) -> Result<Vec<(Feature<'_>, Box<Column>)>> {
        let sequences = self.sequences(most, cx)?;
        let dearest = sequences.last().map_or(0, |last| last.cost + 1).max(MOST_STEPS);
        let folds = self.folds();
        let mut seen = HashSet::default();
        let mut all = Vec::new();
        for cost in 1..=dearest {
            for (source, table) in self
                .sources
                .iter()
                .filter(|(own, _)| own.cost == cost && own.gives == Gives::Number)
            {
                let recipe = Recipe { source, steps: Vec::new() };
                all.push((
                    Feature { recipe, fold: None, cost },
                    Column::of(|row| Some(table.items[row])).into(),
                ));
            }
            for (from, fold) in sequences.iter().cartesian_product(&folds) {
                if from.cost + fold.cost != cost || !from.suits(fold) {
                    continue;
                }
                cx.budget.spend(from.table.work())?;
                let column = Column::of(|row| fold.operation.apply(from.table.row(row), row));
                if !column.is_constant() && seen.insert(column.fingerprint()) {
                    let feature =
                        Feature { recipe: from.recipe.clone(), fold: Some(fold.operation), cost };
                    all.push((feature, column.into()));
                }
            }
        }
        Ok(all)
    }
}
