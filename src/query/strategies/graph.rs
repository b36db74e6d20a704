//! Outcomes on a large explicit graph, worked back from its ends. Games that differ only in where
//! they end share the reversed edges.

use crate::diagnostic::{Result, unless_faulty};
use crate::eval::{Cx, Frame, Position};
use crate::query::Column;
use crate::query::caches::Cache;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::rules::{Clause, Target};
use crate::solver::{Fact, Outcome, Play, Want, retrograde};

/// With fewer vertices than this, a search from each position is quick anyway.
const LARGE: usize = 1 << 12;

#[derive(Default)]
struct Outcomes(Vec<Outcome>);

impl Cache for Outcomes {}

pub fn attempt(side: &mut Side, question: &Question, _: u64, cx: &Cx) -> Result<Attempt> {
    let graph = match &side.rules.clauses[..] {
        [Clause { guard: None, moves }]
            if let [one] = &moves[..]
                && let Target::Edges(edges) = &one.target
                && one.loops.is_empty()
                && edges.sources() >= LARGE
                && question.want == Want::Outcome =>
        {
            edges.reversed()
        }
        _ => return Ok(Attempt::PASS),
    };
    let cache = side.caches.get::<Outcomes>();
    if cache.borrow().0.is_empty() {
        let (at_end, mut ends) =
            (if side.play == Play::Misere { Outcome::N } else { Outcome::P }, Vec::new());
        for (at, vertex) in graph.vertices.iter().enumerate() {
            cx.budget.spend(20)?;
            let ended =
                side.rules.end.as_ref().map(|end| end.truth(&mut Frame::new([vertex.clone()]), cx));
            let Some(ended) = unless_faulty(ended.unwrap_or(Ok(false)))? else {
                return Ok(Attempt::PASS);
            };
            ends.extend((ended || graph.degrees[at] == 0).then_some((at, at_end)));
        }
        let parents = |at: usize| graph.parents[at].iter().copied();
        let mut outcomes = vec![Outcome::D; graph.vertices.len()];
        for decided in retrograde(graph.degrees.clone(), ends, parents, cx.budget)? {
            outcomes[decided.position] = decided.outcome;
        }
        cache.borrow_mut().0 = outcomes;
    }
    let fact = |position: &Position| {
        let at = position.heap().and_then(|vertex| graph.vertices.get_index_of(vertex));
        Ok(at.map_or(Fact::UNKNOWN, |at| Fact::of_outcome(cache.borrow().0[at])))
    };
    Column::of(question.positions, cx, fact).map(Attempt::Settled)
}
