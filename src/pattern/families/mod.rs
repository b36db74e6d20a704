//! The families of formulas. Each proposes candidates for a sample; none is trusted until
//! `guess` has confirmed it on terms that it never saw.

pub(super) mod automatic;
mod bands;
pub(super) mod beatty;
mod digits;
mod factorisation;
mod feature;
mod members;
mod pairs;
pub(super) mod periodic;
mod ratio;
mod residues;

use super::formula::Structure;
use super::tree::{define, list, literal, quote, sum, var};
use super::{Program, Sample, Square};
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::syntax::ast::Relation;

/// How many terms at the start may break a law, and be listed instead.
const MAX_EXCEPTIONS: usize = 40;

pub struct Candidate {
    pub family: &'static str,
    pub program: Program,
    pub summary: Vec<String>,
    /// The number of things in it that were chosen to fit. The candidate with the fewest wins.
    pub parts: usize,
    pub structure: Option<Structure>,
}

impl Candidate {
    fn new(family: &'static str, program: Program, parts: usize) -> Self {
        Self { family, program, summary: Vec::new(), parts, structure: None }
    }

    /// The same formula on pairs, with the terms of `corner` listed as exceptions.
    pub fn after_corner(mut self, corner: &Square) -> Self {
        if let side @ 1.. = corner.side {
            let listed = list(corner.terms.iter().map(|&term| literal(term, corner.want)));
            self.program.helpers.push(define("first", &[], listed));
            let early = var("first").at(sum([(side as i64, var("a")), (1, var("b"))], 0));
            self.program.body =
                quote("max(a, b)").is(Relation::Lt, side).then(early, self.program.body);
            self.summary.iter_mut().for_each(|line| *line += " The smallest pairs are exceptions.");
            self.parts += corner.terms.len();
        }
        self
    }
}

pub type Family<S> = fn(&S, &Cx) -> Result<Vec<Candidate>>;

/// Periods are not among them: they are found first, by `Period::observe`.
pub const ON_HEAPS: [Family<Sample>; 6] =
    [residues::fit, digits::fit, automatic::fit, factorisation::fit, bands::fit, members::fit];
pub const ON_PAIRS: [Family<Square>; 3] = [pairs::fit, ratio::fit, beatty::fit];
