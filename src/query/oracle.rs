//! Answers `sg(p)` and its kin inside expressions.

use super::door::enter;
use super::{Solver, Sum};
use crate::diagnostic::{Error, Fault, Halt, Result, Span, brief};
use crate::eval::{Cx, GameRef, Oracle, Part, Position, Question, Value};
use crate::flow::GO_ON;
use crate::number::{Int, Tally, sort};
use crate::rules::Skim;
use crate::solver::{Component, Fact, Grundy, Outcome, PartizanOutcome, Play, Remoteness, Want};

/// How many questions may be open, each asked by a rule that the one before needs.
const MAX_DEPTH: usize = 1000;

impl Oracle for Solver {
    fn ask(
        &self,
        question: Question,
        game: Option<&GameRef>,
        at: &Value,
        cx: &Cx,
    ) -> Result<Value> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return Err(Error::new(format!(
                "games ask about one another too deeply: the limit is {MAX_DEPTH}"
            ))
            .help("a rule may ask only about a game that does not lead back to its own"));
        }
        self.depth.set(depth + 1);
        let answer = stacker::maybe_grow(4 << 20, 32 << 20, || self.answer(question, game, at, cx));
        self.depth.set(depth);
        answer
    }

    fn show_rules(&self, game: Option<&GameRef>, at: &Value, cx: &Cx) -> Result<()> {
        let sum = cx.unwatched(|| self.sum(at, game, cx))?;
        sum.parts.iter().try_for_each(|(game, part)| {
            sum.games[*game].rules.sides().try_for_each(|side| {
                side.skim(part, &Skim::of_ends(4), cx, &mut |_| GO_ON).map(drop)
            })
        })
    }

    fn xor_of_run(&self, game: &GameRef, low: &Int, high: &Int, cx: &Cx) -> Result<Option<Int>> {
        let sum = Sum::of_game(self.game(game, cx)?);
        cx.tentatively(|| {
            Ok(self
                .ask(&sum, cx, |desk| desk.far_census(low, high, Play::Normal))?
                .on(cx)
                .and_then(|census| census.xor()))
        })
    }

    fn count_cases(
        &self,
        test: &crate::eval::Node,
        outer: &[Int],
        run: &(Int, Int),
        cx: &Cx,
    ) -> Result<Option<Tally>> {
        self.count_by_automata(test, outer, run, cx)
    }

    fn read(&self, path: &str, from: &Span) -> Result<String> {
        (self.reader)(path, from)
    }
}

impl Solver {
    fn answer(
        &self,
        question: Question,
        game: Option<&GameRef>,
        at: &Value,
        cx: &Cx,
    ) -> Result<Value> {
        let play: Play = Play::of(question);
        let want: Want = if matches!(question, Question::Sg | Question::MisereSg) {
            Want::Value
        } else {
            Want::Outcome
        };
        let undetermined = || {
            if cx.basis().incomplete {
                return cx.budget.poll().err().unwrap_or(Halt::Memory.into());
            }
            let reason = cx.basis().notes.pop();
            Error::of(
                Fault::Undetermined,
                format!("the answer at position {} is not known", brief(at)),
            )
            .help(reason.as_deref().unwrap_or("leave that position out"))
        };
        let fact: Fact = match (game, at.position()) {
            _ if question == Question::Moves => return self.options(at, game, cx),
            _ if question == Question::Score => {
                let score = self.ask(&self.sum(at, game, cx)?, cx, |desk| desk.score())?.on(cx);
                return score.map(Value::from).ok_or_else(undetermined);
            }
            _ if question == Question::Totals => {
                let totals = self.ask(&self.sum(at, game, cx)?, cx, |desk| desk.totals())?.on(cx);
                return totals
                    .map(|own| Value::list([own.mover, own.other]))
                    .ok_or_else(undetermined);
            }
            _ if question == Question::Value => {
                let form = self.ask(&self.sum(at, game, cx)?, cx, |desk| desk.form())?.on(cx);
                return form.map(Value::form).ok_or_else(undetermined);
            }
            _ if matches!(
                question,
                Question::Outcome
                    | Question::MisereOutcome
                    | Question::Draws
                    | Question::MisereDraws
            ) =>
            {
                let starts =
                    self.ask(&self.sum(at, game, cx)?, cx, |desk| desk.starts(play))?.on(cx);
                let outcome = PartizanOutcome::of(starts).ok_or_else(undetermined)?;
                return Ok(match question.is_condition() {
                    true => Value::Truth(outcome == PartizanOutcome::D),
                    false => Value::Text(outcome.letter().into()),
                });
            }
            _ if matches!(question, Question::Remoteness | Question::MisereRemoteness) => {
                return match self
                    .ask(&self.sum(at, game, cx)?, cx, |desk| desk.remoteness(play))?
                    .on(cx)
                {
                    Remoteness::Exact(moves, _) => Ok(moves.into()),
                    Remoteness::Infinite => Ok(Value::Infinite),
                    Remoteness::AtLeast(_) => Err(undetermined()),
                };
            }
            (Some(game), Some(position))
                if play == Play::Normal
                    && let games = [self.game(game, cx)?]
                    && games[0].rules.manner.naming.is_none()
                    && !games[0].is_searched_in_turns(want) =>
            {
                enter(&games, cx, || self.engine().fact_at(&games[0], &position, play, want, cx))?
                    .on(cx)
            }
            _ => self.ask(&self.sum(at, game, cx)?, cx, |desk| desk.fact(play, want))?.on(cx),
        };
        match (question, fact.value, fact.outcome) {
            (Question::Wins | Question::MisereWins, _, Some(outcome)) => {
                Ok(Value::Truth(outcome == Outcome::N))
            }
            (Question::Loses | Question::MisereLoses, _, Some(outcome)) => {
                Ok(Value::Truth(outcome == Outcome::P))
            }
            (_, Grundy::Finite(value), _) => Ok(value.into()),
            (_, Grundy::Infinite, _) => Ok(Value::Infinite),
            _ => Err(undetermined()),
        }
    }

    /// `moves(p)`: each option once, written as the position was, with the names of its games or without.
    fn options(&self, at: &Value, game: Option<&GameRef>, cx: &Cx) -> Result<Value> {
        let sum = self.sum(at, game, cx)?;
        let mut options: Vec<_> = self
            .ask(&sum, cx, |desk| desk.moves())?
            .on(cx)
            .iter()
            .map(|one| sum.after(one).sorted())
            .collect();
        sort(&mut options, cx.budget)?;
        options.dedup();
        let is_foreign = |(_, position): &Component| matches!(position, Position::Foreign(_));
        let written = |parts: Vec<Component>| match &parts[..] {
            _ if matches!(at, Value::Sum(_))
                || parts.iter().any(is_foreign)
                || (parts.is_empty() && sum.games[0].name.def.is_on_lists()) =>
            {
                let part = |(game, position): Component| match position {
                    Position::Foreign(part) => (*part).clone(),
                    position => Part { game: Some(sum.games[game].name.clone()), position },
                };
                Value::Sum(parts.into_iter().map(part).collect::<Vec<_>>().into())
            }
            [(_, only)] => only.clone().into(),
            _ => Value::list(parts.into_iter().map(|(_, position)| position)),
        };
        Ok(Value::list(options.into_iter().map(written)))
    }
}
