//! Outcomes whose rarer kind is a thin sequence: one that obeys a linear recurrence, as the Fibonacci numbers
//! do, or the values of a quadratic, as the triangular numbers are.

use itertools::Itertools;

use super::Candidate;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::pattern::tree::{call, define, quote, sum, var};
use crate::pattern::{Program, Sample};
use crate::solver::Want;
use crate::syntax::ast::Relation;

/// A recurrence is found modulo this prime, and then checked in whole numbers.
const PRIME: i64 = (1 << 31) - 1;
const MOST_ORDER: usize = 10;
/// The members that a law must give beyond those that settle it.
const SPARE: usize = 4;
/// With more members, the sequence is not thin.
const MOST_MEMBERS: usize = 2000;
/// A recurrence must pass 2^62 within so many terms, as a formula goes through them all.
const MOST_TERMS: usize = 600;

/// The factors of the shortest recurrence, that of the latest term first (Berlekamp and Massey).
fn recurrence(terms: &[i64]) -> Vec<i64> {
    let inverse = |x: i64| {
        (0..31).rev().fold(1, |y, bit| {
            y * y % PRIME * (if (PRIME - 2) >> bit & 1 == 1 { x } else { 1 }) % PRIME
        })
    };
    let mut current = vec![1];
    // The polynomial before the order last grew, divided by its error, and shifted to the term in hand.
    let mut earlier = vec![1];
    let mut order = 0;
    for known in 0..terms.len() {
        earlier.insert(0, 0);
        let error = current
            .iter()
            .zip(terms[..=known].iter().rev())
            .fold(0, |sum, (a, b)| (sum + a * b) % PRIME);
        if error != 0 {
            let less = |pair: itertools::EitherOrBoth<&i64>| {
                let (own, other) = pair.or(&0, &0);
                (own - error * other).rem_euclid(PRIME)
            };
            let next = current.iter().zip_longest(&earlier).map(less).collect();
            let before = std::mem::replace(&mut current, next);
            if 2 * order <= known {
                order = known + 1 - order;
                earlier = before.iter().map(|own| own * inverse(error) % PRIME).collect();
            }
        }
    }
    current.resize(order + 1, 0);
    current[1..].iter().map(|own| (PRIME / 2 - own).rem_euclid(PRIME) - PRIME / 2).collect()
}

fn by_recurrence(members: &[i64], relation: Relation) -> Option<Candidate> {
    let factors = recurrence(members);
    let order = factors.len();
    (order <= MOST_ORDER && members.len() >= 2 * order + SPARE).then_some(())?;
    let mut terms = members[..order].iter().map(|&own| i128::from(own)).collect_vec();
    while *terms.last()? < 1 << 62 {
        let next = factors.iter().zip(terms.iter().rev()).map(|(&a, b)| i128::from(a) * b).sum();
        (next > *terms.last()? && next < 32 * (terms.last()? + 1) && terms.len() < MOST_TERMS)
            .then(|| terms.push(next))?;
    }
    let names = &["a", "b", "c", "d", "e", "f", "h", "i", "j", "k"][..order];
    let next = sum(factors.iter().rev().zip(names).map(|(&times, name)| (times, var(name))), 0);
    let later =
        call("next_member", ["n"].iter().chain(&names[1..]).map(|name| var(name)).chain([next]));
    let helper =
        define("next_member", &[&["n"], names].concat(), quote("a >= n").then(var("a"), later));
    let first = call(
        "next_member",
        [var("n")].into_iter().chain(members[..order].iter().map(|&own| own.into())),
    );
    let program = Program::on_heap(first.is(relation, var("n"))).with([helper]);
    Some(Candidate::new(
        "members",
        program,
        2 + order + factors.iter().filter(|&&own| own != 0).count(),
    ))
}

/// If the members from one on are `first + step·k + bend·k(k-1)/2`, then for each of them
/// `8·bend·(n - first) + (2·step - bend)²` is the square of `2·bend·k + 2·step - bend`.
fn by_quadratic(members: &[i64], relation: Relation, sample: &Sample) -> Option<Candidate> {
    let bends = members.array_windows().map(|[a, b, c]| a - 2 * b + c).collect_vec();
    let bend = *bends.last().filter(|&&bend| bend > 0)?;
    // The root has to be the positive one.
    let from = (0..bends.len())
        .rfind(|&at| bends[at] != bend || 2 * (members[at + 1] - members[at]) < bend);
    let from = from.map_or(0, |at| at + 1);
    (from <= SPARE && bends.len() >= from + 2 * SPARE).then_some(())?;
    let first = members[from];
    let root = 2 * (members[from + 1] - first) - bend;
    let square = sum([(8 * bend, var("n"))], root * root - 8 * bend * first);
    let is_other = |other: i64| {
        (other * other - root * root) % (8 * bend) == 0 && (other - root) % (2 * bend) != 0
    };
    let also = if (0..8 * bend).any(is_other) {
        format!(" and isqrt(x) % {} == {}", 2 * bend, root % (2 * bend))
    } else {
        String::new()
    };
    let test = quote(&format!("isqrt(x)^2 == x{also}")).with("x", &square);
    let program = Program::on_heap(if relation == Relation::Eq { test } else { !test });
    Some(Candidate::new("members", program.after(sample, first as usize), 5 + from))
}

pub fn fit(sample: &Sample, _: &Cx) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    for (term, relation, word) in [(0, Relation::Eq, "lost"), (1, Relation::Ne, "won")] {
        let members = (sample.start..sample.len()).filter(|&n| sample.at(n) == term);
        let members = members.take(MOST_MEMBERS).map(|n| n as i64).collect_vec();
        if sample.want == Want::Outcome && members.len() < MOST_MEMBERS {
            let summary = vec![format!(
                "The {word} positions are {}, ….",
                members.iter().take(10).join(", ")
            )];
            let law = by_quadratic(&members, relation, sample)
                .or_else(|| by_recurrence(&members, relation));
            found.extend(law.map(|own| Candidate { summary, ..own }));
        }
    }
    Ok(found)
}
