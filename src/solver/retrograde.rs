//! Outcomes in a finite graph, worked back from its ends.

use super::Outcome;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A position that is won or lost.
#[derive(Clone, Copy)]
pub struct Decided {
    pub position: usize,
    pub outcome: Outcome,
    /// The moves of best play from it to one of the positions that were known.
    pub length: u32,
}

/// `open` counts each position's options, and `known` has the wins and losses to start from.
/// Returns those that follow, by increasing length. All other positions are draws.
pub fn retrograde<P: Iterator<Item = usize>>(
    mut open: Vec<u32>,
    known: Vec<(usize, Outcome)>,
    parents: impl Fn(usize) -> P,
    budget: &Budget,
) -> Result<Vec<Decided>> {
    known.iter().for_each(|&(position, _)| open[position] = 0);
    let start = |(position, outcome)| Decided { position, outcome, length: 0 };
    let mut decided: Vec<_> = known.into_iter().map(start).collect();
    let mut done = 0;
    // Positions are taken in the order of their lengths. So a win is decided by its quickest lost
    // option, and a loss by its slowest option.
    while let Some(&Decided { position, outcome, length }) = decided.get(done) {
        let mut visited = 1;
        for parent in parents(position) {
            let forced = match (open[parent], outcome) {
                (0, _) => None,
                (_, Outcome::P) => Some(Outcome::N),
                (1, _) => Some(Outcome::P),
                _ => None,
            };
            decided.extend(forced.map(|outcome| Decided {
                position: parent,
                outcome,
                length: length + 1,
            }));
            open[parent] = if outcome == Outcome::P { 0 } else { open[parent].saturating_sub(1) };
            visited += 1;
        }
        budget.spend(4 * visited)?;
        done += 1;
    }
    Ok(decided)
}
