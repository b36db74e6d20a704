//! Gathers the clauses of a game, and turns `else` and `won:` into plain guards.

use std::rc::Rc;

use super::{Clause, ClauseKind, Move, Stay, Target, Written};
use crate::diagnostic::{Error, Result};
use crate::eval::{GameDef, Loops, Node, Op, Value};

#[derive(Default)]
pub(super) struct Reading {
    pub ends: Vec<Node>,
    pub wins: Vec<Node>,
    pub stay: Option<Stay>,
    clauses: Vec<Clause>,
    /// The place of the `else` among them.
    otherwise: Option<usize>,
}

fn all<'n>(tests: impl IntoIterator<Item = &'n Option<Node>>) -> Option<Node> {
    Node::joined(&Vec::from_iter(tests.into_iter().flatten().cloned()), Op::And)
}

impl Reading {
    pub fn add(&mut self, clause: Clause, is_else: bool) -> Result<()> {
        if is_else && self.otherwise.replace(self.clauses.len()).is_some() {
            let error = Error::ambiguous(
                "this is a second `else`, and an `else` holds only where no guard of the whole game does",
            );
            return Err(error.at(&clause.moves[0].span).help(
                "give each its own guard, as in `even: n/2; odd: n-2`; or if both are meant for where no guard holds, join their moves with `|`",
            ));
        }
        self.clauses.push(clause);
        Ok(())
    }

    /// The clauses with plain guards, and when each of those that were written applies.
    pub fn lower(mut self, end: Option<&Node>, def: &GameDef) -> (Vec<Clause>, Vec<Written>) {
        if let Some(place) = self.otherwise {
            let guards =
                Vec::from_iter(self.clauses.iter().filter_map(|clause| clause.guard.clone()));
            self.clauses[place].guard = Node::joined(&guards, Op::Or).map(Node::negated);
        }
        let goes_on = end.cloned().map(Node::negated);
        let won = Node::joined(&self.wins, Op::Or);
        let not_won = won.clone().map(Node::negated);
        let mut written = Vec::new();
        for (place, clause) in self.clauses.iter_mut().enumerate() {
            let (kind, span) = match &clause.guard {
                _ if self.otherwise == Some(place) => (ClauseKind::Else, &clause.moves[0].span),
                Some(guard) => (ClauseKind::Moves, &guard.span),
                None => (ClauseKind::Moves, &clause.moves[0].span),
            };
            let span = span.clone();
            clause.guard = all([&not_won, &clause.guard]);
            written.push(Written { kind, span, applies: all([&goes_on, &clause.guard]) });
        }
        for test in self.wins {
            let span = test.span.clone();
            written.push(Written {
                kind: ClauseKind::Won,
                span,
                applies: all([&goes_on, &Some(test)]),
            });
        }
        self.clauses.extend(won.map(|won| last_move(won, def)));
        (self.clauses, written)
    }
}

/// A position that is won has one move, which leaves nothing.
fn last_move(won: Node, def: &GameDef) -> Clause {
    let nothing =
        if def.is_on_lists() { Value::Sum(Rc::default()) } else { Value::List(Rc::default()) };
    let last = Move {
        target: Target::Value(won.beside(Op::Const(nothing))),
        loops: Loops::default(),
        span: won.span.clone(),
        amounts: Default::default(),
    };
    Clause { guard: Some(won), moves: vec![last] }
}
