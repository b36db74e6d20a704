//! Few positions with very many moves each: the whole graph as a matrix of bits.

use indexmap::IndexSet;

use super::Ledger;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::solver::space::{Key, Space};
use crate::solver::{Outcome, Play, retrograde};

/// With fewer options than this, a list of edges is small enough.
const WIDE: usize = 512;
const MAX_POSITIONS: usize = 1 << 15;

/// Settles all that can be reached from `target`, if the graph is of that kind.
pub fn settle(target: Key, ledger: &mut Ledger, space: &mut Space, cx: &Cx) -> Result<()> {
    let mut keys: IndexSet<Key, foldhash::fast::RandomState> = [target].into_iter().collect();
    // For each 64 positions, and each position, which of them lead to it.
    let (mut parents, mut options): (Vec<Vec<u64>>, _) = (Vec::new(), Vec::new());
    let (mut open, mut known) = (Vec::new(), Vec::new());
    while let Some(&key) = keys.get_index(open.len()) {
        let (from, mut count) = (open.len(), 0);
        options.clear();
        let outcome = ledger.outcome(key, space);
        if outcome.is_none() {
            space.expand(key, &mut options, cx)?;
        }
        cx.budget.spend(100 + 8 * options.len() as u64)?;
        parents.resize(from / 64 + 1, Vec::new());
        let (row, bit) = (&mut parents[from / 64], 1 << (from % 64));
        for &option in &options {
            let to = keys.insert_full(option).0;
            if to >= row.len() {
                row.resize(keys.len(), 0);
            }
            count += u32::from(row[to] & bit == 0);
            row[to] |= bit;
        }
        if keys.len() > MAX_POSITIONS || (from == 0 && options.len() < WIDE) {
            return Ok(());
        }
        let at_end = if ledger.play == Play::Misere { Outcome::N } else { Outcome::P };
        let outcome = outcome.or((count == 0).then_some(at_end));
        known.extend(
            outcome.filter(|&outcome| outcome != Outcome::D).map(|outcome| (from, outcome)),
        );
        open.push(count);
    }
    let leading_to = |to: usize| {
        parents.iter().enumerate().flat_map(move |(word, row)| {
            let bits = row.get(to).copied().unwrap_or(0);
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| 64 * word + bit)
        })
    };
    let decided = retrograde(open, known, leading_to, cx.budget)?;
    for (at, outcome) in decided
        .iter()
        .map(|one| (one.position, one.outcome))
        .chain((0..keys.len()).map(|at| (at, Outcome::D)))
    {
        if ledger.outcome(keys[at], space).is_none() {
            ledger.settle(keys[at], outcome, space);
        }
    }
    Ok(())
}
