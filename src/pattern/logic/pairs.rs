//! Induction on pairs, whose coordinates are the variables 0 and 1.

use super::{Linear, Logic, Relation, unreadable};
use crate::automata::Dfa;
use crate::diagnostic::Result;
use crate::eval::{Kind, Node, Op};
use crate::pattern::{Law, Pattern, Period};
use crate::rules::{Move, Ruleset, Target};
use crate::solver::{Play, Want};
use crate::syntax::ast::Bracket;

fn pair() -> [Linear; 2] {
    [Linear::var(0), Linear::var(1)]
}

/// The two coordinates of a move's target, if the move has no error anywhere.
fn target(one: &Move) -> Option<Vec<&Node>> {
    let Target::Value(Node { op: Op::Group(Bracket::Tuple, both), .. }) = &one.target else {
        return None;
    };
    let is_total =
        one.loops.is_total() && both.iter().all(|node| node.always_gives(&[Kind::Number]));
    (is_total && both.len() == 2).then(|| both.iter().collect())
}

impl Logic<'_> {
    /// A formula on pairs, as the evaluator would run it. One for outcomes is true at the term 0.
    pub fn on_pairs(&self, pattern: &Pattern) -> Result<Relation> {
        let Law::Formula(formula) = &pattern.law else { return self.of_rows(0, &[]) };
        let (body, want) = (&formula.function().body, pattern.want());
        let is = |term: Linear| self.equal(&term, &Linear::var(2));
        let when = |loses: bool| {
            self.and(self.holds(body, loses, &pair())?, || is(Linear::fixed(i64::from(!loses))))
        };
        let pairs = match want {
            Want::Value => self.number(body, &pair(), &is)?,
            Want::Outcome => self.any([true, false].map(when))?,
        };
        Ok(Relation { pairs, most: None })
    }

    /// A period for each of the first values of the coordinate `axis`.
    pub fn of_rows(&self, axis: usize, rows: &[Period]) -> Result<Relation> {
        let row = |(at, period): (usize, &Period)| {
            self.and(self.equal(&pair()[axis], &Linear::fixed(at))?, || {
                self.apply(
                    &self.of_period(period)?.pairs,
                    &[pair()[1 - axis].clone(), Linear::var(2)],
                )
            })
        };
        Ok(Relation { pairs: self.any(rows.iter().enumerate().map(row))?, most: None })
    }

    /// The pairs that have an option which passes `test`. A move that stays put counts as one.
    fn some_pair(&self, rules: &Ruleset, test: &dyn Fn(&[Linear]) -> Result<Dfa>) -> Result<Dfa> {
        let legal = |to: Vec<Linear>| {
            let natural = |at: usize| self.at_most(&Linear::fixed(0), &to[at]);
            self.and(self.and(natural(0)?, || natural(1))?, || test(&to))
        };
        let one_move = |one: &Move| {
            let both = target(one).ok_or_else(|| unreadable(&one.span))?;
            self.some_turn(&one.loops, 0, &pair(), &|slots| self.numbers(&both, slots, &legal))
        };
        self.some_move(rules, &pair(), &one_move)
    }

    /// Whether `law` is right at every pair that it gives a term, and if `whole`, gives all one.
    /// The moves from there must keep to such pairs and go down in one order.
    pub fn solves_pairs(
        &self,
        rules: &Ruleset,
        law: &Relation,
        whole: bool,
        play: Play,
        want: Want,
    ) -> Result<bool> {
        let covered = self.algebra.exists(2, &law.pairs)?;
        let never = |test: &dyn Fn(&[Linear]) -> Result<Dfa>| {
            self.and(covered.clone(), || self.some_pair(rules, test)).map(|cases| cases.is_empty())
        };
        let [a, b] = pair();
        let sum_stays = |to: &[Linear]| self.at_most(&a.add(&b)?, &to[0].add(&to[1])?);
        let stays_along = |axis: usize, to: &[Linear]| {
            let own = &pair()[axis];
            let level = self.and(self.equal(own, &to[axis])?, || sum_stays(to));
            self.any([self.at_most(&own.plus(1), &to[axis]), level])
        };
        if (whole && !covered.clone().not().is_empty())
            || !never(&|to| Ok(self.apply(&covered, to)?.not()))?
            || !(never(&sum_stays)?
                || never(&|to| stays_along(0, to))?
                || never(&|to| stays_along(1, to))?)
        {
            return Ok(false);
        }
        let reached =
            self.some_pair(rules, &|to| self.apply(&law.pairs, &[to, &[Linear::var(2)]].concat()))?;
        let moves = || self.some_pair(rules, &|_| Ok(Dfa::constant(true)));
        Ok(self.not_mex(2, law, reached, &moves, play, want)?.is_empty())
    }
}
