//! Digit automata in bases 2 to 12.
//!
//! Two prefixes of digits lead to the same state if every continuation in the sample gives both the
//! same term.

use super::Candidate;
use crate::automata::Dfao;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::pattern::formula::Structure;
use crate::pattern::tree::{call, define, list, lookup, quote, var};
use crate::pattern::{Program, Sample};
use crate::syntax::ast::Expr;

pub const FAMILY: &str = "automaton";
const MAX_STATES: usize = 200;

pub fn fit(sample: &Sample, cx: &Cx) -> Result<Vec<Candidate>> {
    let mut found: Vec<Candidate> = Vec::new();
    for base in 2..=12 {
        found.extend(learn(sample, base, cx.budget)?.map(|dfao| candidate(dfao, sample.want)));
    }
    Ok(found)
}

pub fn learn(sample: &Sample, base: usize, budget: &Budget) -> Result<Option<Dfao>> {
    let alike = |known: usize, new: usize| -> Result<bool> {
        let mut width: usize = 1;
        while new * width < sample.len() {
            let count: usize = width.min(sample.len() - new * width);
            budget.spend(10 + 2 * count as u64)?;
            if (0..count)
                .any(|tail| sample.at(known * width + tail) != sample.at(new * width + tail))
            {
                return Ok(false);
            }
            width *= base;
        }
        Ok(true)
    };
    // The least prefix that leads to each state.
    let (mut prefixes, mut next): (Vec<usize>, Vec<Vec<usize>>) = (vec![0], Vec::new());
    while let Some(&prefix) = prefixes.get(next.len()) {
        let mut row: Vec<usize> = Vec::new();
        for longer in prefix * base..(prefix + 1) * base {
            // With too few continuations in the sample, any two prefixes would look alike.
            if (longer + 1) * base.max(8) > sample.len() || prefixes.len() > MAX_STATES {
                return Ok(None);
            }
            let mut state: usize = 0;
            while longer > 0 && state < prefixes.len() && !alike(prefixes[state], longer)? {
                state += 1;
            }
            prefixes.extend((state == prefixes.len()).then_some(longer));
            row.push(state);
        }
        next.push(row);
    }
    // A state that was met only in the last stretch of the sample may be one of endlessly many.
    let settled: bool =
        prefixes.iter().all(|prefix| (prefix + 1) * base * base.max(8) <= sample.len());
    Ok(settled.then(|| Dfao {
        base,
        next,
        terms: prefixes.iter().map(|&prefix| sample.at(prefix)).collect(),
    }))
}

pub fn candidate(dfao: Dfao, want: crate::solver::Want) -> Candidate {
    let (base, states) = (dfao.base, dfao.next.len());
    let step = list(dfao.next.iter().flatten().map(|&state| state.into()));
    let index = Expr::from(base) * call("state", [var("n") / base]) + var("n") % base;
    let state = quote("n == 0").then(0.into(), var("step").at(index));
    let mut helpers = vec![define("step", &[], step), define("state", &["n"], state)];
    let terms: Vec<_> = dfao.terms.iter().map(|&term| Some(term.into())).collect();
    let body = lookup(quote("state(n)"), &terms, want, |list| {
        helpers.insert(1, define("terms", &[], list));
        var("terms")
    });
    Candidate {
        family: FAMILY,
        program: Program::on_heap(body).with(helpers.into_iter().filter(|_| states > 1)),
        summary: vec![format!(
            "An automaton with {states} states reads the digits of n in base {base}, the leading one first."
        )],
        parts: 4 + states * (base + 1),
        structure: Some(Structure::Automaton(dfao)),
    }
}
