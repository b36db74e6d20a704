//! The automata that statements are built from.

use indexmap::IndexSet;

use super::{Algebra, Dfa, Dfao, Var};
use crate::diagnostic::{Halt, Result};
use crate::number::Int;

impl Algebra<'_> {
    /// The tuples for which the sum of `terms` equals `bound`, or else is at most `bound`. The
    /// variables are in increasing order.
    pub fn linear(&self, terms: &[(Var, i64)], equal: bool, bound: &Int) -> Result<Dfa> {
        let letters: usize = self.letters(terms.len())?;
        if terms.iter().any(|(_, times)| times.unsigned_abs() > 1 << 20) {
            return Err(Halt::Memory.into());
        }
        let sum = |letter: usize| {
            terms
                .iter()
                .enumerate()
                .map(|(place, (_, times))| times * self.digit(letter, place) as i64)
                .sum::<i64>()
        };
        let mut sums: IndexSet<i64> = IndexSet::new();
        let kinds: Vec<usize> =
            (0..letters).map(|letter| sums.insert_full(sum(letter)).0).collect();
        // Read from the last digit, the state is the bound that the remaining digits have to meet.
        let (mut bounds, mut backwards): (IndexSet<Int>, Vec<Vec<Option<usize>>>) =
            ([bound.clone()].into(), Vec::new());
        while let Some(bound) = bounds.get_index(backwards.len()).cloned() {
            self.budget.spend((50 + bound.cost()) * sums.len() as u64)?;
            let step = |&sum: &i64| {
                let (rest, digit) = (&bound - sum).div_mod(&self.base.into());
                (!equal || digit.is_zero()).then(|| bounds.insert_full(rest).0)
            };
            backwards.push(sums.iter().map(step).collect());
            // The automaton has about a state for each bound, and each state a flag for each bound.
            if bounds.len() > 1 << 15 {
                return Err(Halt::Memory.into());
            }
        }
        // Read from the first, it is the set of those bounds that the digits so far meet.
        let start: Vec<bool> = bounds
            .iter()
            .map(|bound| if equal { bound.is_zero() } else { !bound.is_negative() })
            .collect();
        let step = |met: &Vec<bool>, letter: usize| {
            backwards.iter().map(|row| row[kinds[letter]].is_some_and(|rest| met[rest])).collect()
        };
        self.explore(
            terms.iter().map(|term| term.0).collect(),
            start,
            step,
            |met| met[0],
            |met| 20 + 2 * met.len(),
        )
    }

    /// The numbers to which an automaton in this base gives a term that passes `test`.
    pub fn member(&self, var: Var, dfao: &Dfao, test: impl Fn(u32) -> bool) -> Result<Dfa> {
        self.explore(
            vec![var],
            0,
            |&state: &usize, digit| dfao.next[state][digit],
            |&state| test(dfao.terms[state]),
            |_| 0,
        )
    }

    /// The triples whose digits pass `test` in every place, which three zeros must.
    pub fn digitwise(
        &self,
        vars: [Var; 3],
        test: impl Fn(usize, usize, usize) -> bool,
    ) -> Result<Dfa> {
        let step = |&passing: &bool, letter: usize| {
            passing && test(self.digit(letter, 0), self.digit(letter, 1), self.digit(letter, 2))
        };
        self.rename(&self.explore(vec![0, 1, 2], true, step, |&passing| passing, |_| 0)?, |var| {
            vars[var as usize]
        })
    }
}
