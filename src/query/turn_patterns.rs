//! Patterns in the heaps of a game that the first player always starts: in its scores, or in its outcomes.

use std::rc::Rc;

use super::family::first_terms;
use super::kin::Goal;
use super::scores::fact_of;
use super::subjects::OfGame;
use super::thresholds::{LOOK, PARTIZAN_TABLE};
use super::{Game, Solver, Sum, Survey};
use crate::diagnostic::{Error, Result};
use crate::eval::{Cx, Position};
use crate::number::Int;
use crate::pattern::{
    Pattern, Reply, Sample, TermKind, fit_sequence, prove_period_in_turns, raised,
};
use crate::solver::{Fact, Outcome, PartizanOutcome, Play, Want};

/// The lengths at which a proof is looked for, before the whole table is.
const EARLY: [usize; 2] = [64, 512];

/// What a pattern is looked for in.
#[derive(Clone, Copy)]
pub struct Look {
    pub of_scores: bool,
    pub play: Play,
    /// Whether any formula will do, and not only a period.
    pub formulas: bool,
    pub upto: Option<usize>,
}

impl Solver {
    /// A sample of the heaps from 0 up to `upto`, or else for as long as they come cheaply.
    fn sample(&self, game: &Rc<Game>, look: Look, cx: &Cx) -> Result<(Sample, TermKind)> {
        let heap = |heap: usize| Sum::single(game.clone(), heap.into());
        if look.of_scores {
            return score_sample(look.upto, cx, |index| self.score_by_rules(&heap(index), cx));
        }
        let (terms, start) = first_terms(look.upto, cx, |index| {
            let fact = self.outcome_by_rules(&heap(index), look.play, cx)?;
            Ok(Sample::encode(&fact, Want::Outcome))
        })?;
        Ok((Sample::new(terms.into(), start, usize::MAX, Want::Outcome), TermKind::Outcome))
    }

    /// The score of a heap from a search, as no pattern may be its own evidence.
    fn score_by_rules(&self, sum: &Sum, cx: &Cx) -> Result<Option<i64>> {
        Ok(self.totals(sum, cx)?.map(|totals| totals.lead()))
    }

    /// The same for its outcome.
    fn outcome_by_rules(&self, sum: &Sum, play: Play, cx: &Cx) -> Result<Fact> {
        match sum.far_heap() {
            _ if sum.manner().is_scored => {
                Ok(fact_of(self.score_by_rules(sum, cx)?.map(Int::from)))
            }
            Some(_) => self.whole(sum, play, Want::Outcome, cx),
            None => self.fact(sum, play, Want::Outcome, cx),
        }
    }

    fn subject<'s>(&'s self, game: &'s Rc<Game>, kind: TermKind, play: Play) -> OfGame<'s> {
        let compute = move |position: &Position, _: Want, cx: &Cx| {
            let sum = Sum::single(game.clone(), position.clone());
            match kind {
                TermKind::Score { offset } => Ok(raised(self.score_by_rules(&sum, cx)?, offset)),
                _ => self.outcome_by_rules(&sum, play, cx),
            }
        };
        OfGame { rules: game.rules.clone(), play, line: None, compute: Box::new(compute) }
    }

    /// A proved period of the outcomes that follows from one of the scores, or of the outcomes for both starters.
    fn implied_outcomes(&self, game: &Rc<Game>, play: Play, cx: &Cx) -> Result<Option<Pattern>> {
        if game.rules.manner.is_scored {
            let look = Look { of_scores: true, play, formulas: false, upto: None };
            let scores = self.look_in_turns(game, look, cx)?.pattern;
            let sign = |own: &Pattern, term: u32| {
                Outcome::of_lead(&(i64::from(term) - i64::from(own.kind.offset())).into())
            };
            return Ok(scores.and_then(|own| own.implied_period(|term| sign(&own, term))));
        } else if !game.rules.is_partizan() || game.rules.joint_lookback(cx)?.is_none() {
            return Ok(None);
        }
        let both = game.engine.winners(game, PARTIZAN_TABLE, play, cx.budget.scaled(LOOK), cx)?.law;
        let first = |code: u32| PartizanOutcome::for_starter(code, Default::default());
        Ok(both.and_then(|both| both.implied_period(first)))
    }

    fn look_in_turns(&self, game: &Rc<Game>, look: Look, cx: &Cx) -> Result<Survey> {
        let found = |pattern: Pattern, length: usize| Survey {
            pattern: Some(pattern.into()),
            length,
            ..Survey::default()
        };
        if !look.of_scores
            && let (Some(implied), _) = cx.apart(|| self.implied_outcomes(game, look.play, cx))?
        {
            return Ok(found(implied, 0));
        }
        for length in EARLY.into_iter().filter(|&length| look.upto.is_none_or(|last| length < last))
        {
            let early = || self.sample(game, Look { upto: Some(length), ..look }, cx);
            if let Some((sample, kind)) = cx.budget.within(LOOK / 10, early)?
                && let Some(proved) = prove_period_in_turns(&game.rules, &sample, kind, cx)?
            {
                return Ok(found(proved, sample.len()));
            }
        }
        let (sample, kind) = self.sample(game, look, cx)?;
        if let Some(proved) = prove_period_in_turns(&game.rules, &sample, kind, cx)? {
            return Ok(found(proved, sample.len()));
        }
        let fitted = fit_sequence(&sample, look.formulas, cx)?.map(|found| found.of_kind(kind));
        Survey::tried(fitted, sample.len(), &mut self.subject(game, kind, look.play), cx)
    }

    pub(super) fn survey_in_turns(&self, game: &Rc<Game>, look: Look, cx: &Cx) -> Result<Survey> {
        Sum::of_game(game.clone()).admit(look.play)?;
        if look.of_scores {
            game.rules.manner.require_scores()?;
        }
        if game.rules.arity() != 1 && look.formulas {
            let kind =
                if look.of_scores { TermKind::Score { offset: 0 } } else { TermKind::Outcome };
            let goal = Goal { kind, play: look.play, mover: Sum::of_game(game.clone()).mover };
            return Ok(game.formulas.general(&game.rules, goal, cx)?.on(cx));
        } else if game.rules.arity() != 1 {
            let word = if look.of_scores { "score" } else { "outcome" };
            return Err(Error::new("a period needs a game on one heap")
                .help(format!("name a family of positions, as in `period {word} (0, k) for k`")));
        }
        let mut survey = self.look_in_turns(game, look, cx)?;
        let has_draws = |own: &mut Rc<Pattern>| own.period().is_some_and(|own| !own.is_finite());
        if look.formulas && survey.pattern.take_if(has_draws).is_some() {
            survey
                .doubts
                .push("a formula cannot give a draw, but `period outcome` has a pattern".into());
        }
        Ok(survey.on(cx))
    }

    /// What the pattern of a game says of a far heap. Unless it `may_be_checked`, it has to be proved.
    pub(super) fn far_in_turns(
        &self,
        game: &Rc<Game>,
        heap: &Position,
        play: Play,
        may_be_checked: bool,
        cx: &Cx,
    ) -> Result<Option<(Fact, TermKind)>> {
        let cache = &game.caches.in_turns[play as usize];
        if cache.borrow().is_none() {
            let look =
                Look { of_scores: game.rules.manner.is_scored, play, formulas: true, upto: None };
            let (survey, basis) = cx.apart(|| self.look_in_turns(game, look, cx))?;
            *cache.borrow_mut() = Some(survey).filter(|_| !basis.incomplete);
        }
        let pattern = cache.borrow().as_ref().and_then(|survey| survey.pattern.clone());
        let Some(pattern) =
            pattern.filter(|own| own.is_proved() || may_be_checked && cx.accepts(own.basis()))
        else {
            return Ok(None);
        };
        let reply = pattern.try_at(heap, &mut self.subject(game, pattern.kind, play), cx)?;
        if let Reply::Breaks(_) = reply {
            *cache.borrow_mut() = Some(Survey::default());
        }
        if let Reply::Doubt(why) | Reply::Breaks(why) = reply {
            cx.note(&why);
            return Ok(None);
        }
        let among_draws = heap.heap().and_then(|heap| pattern.outcome_among_draws(heap));
        let fact = pattern.fact(heap, cx)?.or(among_draws);
        if fact.is_some() {
            cx.rest_on(pattern.basis());
            cx.went_via("pattern");
        }
        Ok(fact.map(|fact| (fact, pattern.kind)))
    }

    pub(super) fn score_by_pattern(
        &self,
        game: &Rc<Game>,
        heap: &Position,
        may_be_checked: bool,
        cx: &Cx,
    ) -> Result<Option<Int>> {
        let found = self.far_in_turns(game, heap, Play::Normal, may_be_checked, cx)?;
        Ok(found.and_then(|(fact, kind)| Some(fact.value.finite()? - i64::from(kind.offset()))))
    }
}

/// The first scores of a sequence as a sample, which stops at one that is unknown or very large.
pub(super) fn score_sample(
    upto: Option<usize>,
    cx: &Cx,
    mut score: impl FnMut(usize) -> Result<Option<i64>>,
) -> Result<(Sample, TermKind)> {
    let mut scores = Vec::new();
    let (_, start) = first_terms(upto, cx, |index| {
        let small = score(index)?.filter(|score| score.unsigned_abs() < 1 << 30);
        scores.extend(small);
        Ok(small.map(|_| 0))
    })?;
    let offset = -scores.iter().copied().fold(0, i64::min);
    let terms = std::iter::repeat_n(0, start).chain(scores.iter().map(|own| (own + offset) as u32));
    let sample = Sample::new(Rc::new(terms.collect()), start, usize::MAX, Want::Value);
    Ok((sample, TermKind::Score { offset: offset as u32 }))
}
