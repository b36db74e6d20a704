//! Reads the arguments of a command.

use std::rc::Rc;

use super::commands::Call;
use crate::diagnostic::{Error, Result, Span, closest, counted};
use crate::eval::{Frame, Position, Resolver, Value};
use crate::number::Int;
use crate::query::{Desk, Game, Positions, Sum};
use crate::report::Subjects;
use crate::solver::{Play, Want};
use crate::syntax::MISERE_FIRST;
use crate::syntax::ast::{Bracket, Expr, ExprKind};

/// What a command that makes a table is asked about.
pub enum Asked {
    Positions(Rc<Game>, Positions),
    Sums(Vec<Value>),
}

impl<'a> Call<'a> {
    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        Resolver::evaluate(expr, &self.session.scope, self.cx)
    }

    pub fn game(&self) -> Result<Rc<Game>> {
        self.session.solver.game(self.session.scope.current()?, self.cx)
    }

    /// Puts a question, and makes the command's result rest on the answer.
    pub fn ask<T>(&self, sum: &Sum, question: impl FnOnce(&Desk) -> Result<T>) -> Result<T> {
        Ok(self.session.solver.ask(sum, self.cx, question)?.on(self.cx))
    }

    /// The same about the current game as a whole.
    pub fn ask_game<T>(&self, question: impl FnOnce(&Desk) -> Result<T>) -> Result<T> {
        self.ask(&Sum::of_game(self.game()?), question)
    }

    /// The arguments, if there are exactly `N`.
    pub fn exactly<const N: usize>(&self) -> Result<&'a [Expr; N]> {
        self.command.arguments.as_slice().try_into().map_err(|_| {
            let got: usize = self.command.arguments.len();
            let error = Error::new(format!(
                "`{}` takes {}, but got {got}",
                self.spec.name(),
                counted(N, "argument")
            ));
            error
                .at(self.command.arguments.get(N).map_or(&self.command.span, |extra| &extra.span))
                .help(match self.command.arguments.get(N).and_then(Expr::as_name) {
                    Some(word) if word.text.starts_with("mis") => MISERE_FIRST.into(),
                    Some(game) if N == 0 && self.session.scope.find_game(&game.text).is_some() => {
                        format!("pick the game first, as in `use {game}; {}`", self.spec.name())
                    }
                    Some(word)
                        if let Some(meant) =
                            closest(&word.text, self.spec.words.iter().copied()) =>
                    {
                        format!("did you mean `{meant}`?")
                    }
                    _ => self.usage(),
                })
        })
    }

    pub fn natural(&self, expr: &Expr, least: i64) -> Result<Int> {
        match self.evaluate(expr)? {
            Value::Int(number) if number >= least.into() => Ok(number),
            other => Err(other
                .instead_of(&format!("a number from {least} up"))
                .at(&expr.span)
                .help(self.usage())),
        }
    }

    pub fn text(&self, expr: &Expr) -> Result<Rc<str>> {
        match self.evaluate(expr) {
            Ok(Value::Text(text)) => Ok(text),
            Err(error) if expr.as_name().is_none() => Err(error),
            _ => Err(Error::new("expected a file's name in double quotes")
                .at(&expr.span)
                .help(self.usage())),
        }
    }

    /// The value after a word such as `upto`, if the word is there.
    pub fn option(&self, word: &str) -> Result<Option<&'a Expr>> {
        let given = self.command.options.iter().find(|(name, _)| *name.text == *word);
        given
            .map(|(name, value)| {
                value.as_ref().ok_or_else(|| {
                    Error::new(format!("`{word}` needs a value after it"))
                        .at(&name.span)
                        .help(self.usage())
                })
            })
            .transpose()
    }

    pub fn depth(&self, default: usize) -> Result<usize> {
        self.option("depth")?.map_or(Ok(default), |expr| Ok(self.natural(expr, 1)?.clamped()))
    }

    /// The values of arguments that stand for many positions. A tuple with one range in it is a row
    /// of positions, and with more it is a grid.
    pub fn ranges(&self, exprs: &[Expr]) -> Result<Vec<Value>> {
        let [Expr { kind: ExprKind::Group(Bracket::Tuple, members), span, .. }] = exprs else {
            return exprs.iter().map(|expr| self.evaluate(expr)).collect();
        };
        let mut members: Vec<_> =
            members.iter().map(|member| self.evaluate(member)).collect::<Result<_>>()?;
        let is_range = |at: &usize| matches!(members[*at], Value::Set(_) | Value::MixedSet(_));
        match Vec::from_iter((0..members.len()).filter(is_range))[..] {
            [] => Ok(vec![self.evaluate(&exprs[0])?]),
            [at] => {
                let mut row = Vec::new();
                let listed = members[at].items(self.cx).and_then(|items| {
                    items.iter().try_for_each(|item| {
                        members[at] = item.clone();
                        self.cx
                            .budget
                            .spend(100)
                            .and(self.cx.push(&mut row, Value::tuple(members.clone())?))
                    })
                });
                listed.map(|()| vec![Value::MixedSet(row.into())]).map_err(|error| error.at(span))
            }
            _ => Ok(members),
        }
    }

    pub fn upto(&self) -> Result<Option<usize>> {
        self.option("upto")?.map(|expr| Ok(self.natural(expr, 0)?.clamped())).transpose()
    }

    /// Whether a word such as `outcome` stands before or after the arguments.
    pub fn has_word(&self, wanted: &str) -> bool {
        self.command
            .mode
            .iter()
            .chain(self.command.options.iter().map(|option| &option.0))
            .any(|word| word.text.starts_with(wanted))
    }

    pub fn want(&self) -> Want {
        if self.has_word("outcome") { Want::Outcome } else { Want::Value }
    }

    /// `noun`, with "misère" before it in misère play.
    pub fn label(&self, noun: &str) -> String {
        if self.play == Play::Misere { format!("misère {noun}") } else { noun.into() }
    }

    pub fn sum_of(&self, value: &Value) -> Result<Sum> {
        Ok(self
            .session
            .solver
            .sum(value, self.session.scope.current.as_ref(), self.cx)?
            .started_by(self.starter))
    }

    /// The one position that the command is about.
    pub fn position(&self) -> Result<Sum> {
        if self.command.arguments.len() > 1 {
            return Err(Error::new(format!("`{}` takes one position", self.spec.name()))
                .help("write several heaps as a list, [3, 4, 5], and a pair in brackets, (3, 5)"));
        }
        let [expr] = self.exactly()?;
        self.sum_of(&self.evaluate(expr)?).map_err(|error| error.at(&expr.span))
    }

    /// Without arguments, a table shows the first few positions.
    pub fn asked(&self) -> Result<Asked> {
        let exprs: &[Expr] = &self.command.arguments;
        let values = self.ranges(exprs)?;
        let span: Span = exprs
            .first()
            .zip(exprs.last())
            .map_or(self.command.span.clone(), |(a, b)| a.span.to(&b.span));
        self.asked_from(values).map_err(|error| error.at(&span))
    }

    /// For `sg E for k in S`: the positions, and the values of the variables if they are all numbers.
    pub fn looped(&self) -> Result<(Asked, Option<Subjects>)> {
        let ([item], written) = (self.exactly()?, &self.command.loops);
        let mut resolver = Resolver::new(&self.session.scope, self.cx);
        let (loops, node) = (resolver.loops(written)?, resolver.node(item)?);
        let named: Vec<_> = written.named().map(|(slot, _)| slot).collect();
        let (mut sums, mut labels) = (Vec::new(), Vec::new());
        loops.each(&mut Frame::default(), self.cx, &mut |frame| {
            let numbers = named.iter().map(|&slot| frame.slots[slot].clone().into_int().ok());
            labels.push(numbers.collect::<Option<Vec<_>>>().map(|numbers| Position::new(&numbers)));
            self.cx.push(&mut sums, node.value(frame, self.cx)?)
        })?;
        let names = named.iter().map(|&slot| written.binders[slot].0.to_string()).collect();
        let labels = labels.into_iter().collect::<Option<Vec<_>>>().map(|labels| {
            let run = labels
                .first()
                .and_then(Position::heap)
                .map(|first| Positions::Run(first.clone(), labels.len()));
            run.filter(|run| run.iter().eq(labels.iter().cloned()))
                .unwrap_or(Positions::Listed(labels))
        });
        Ok((Asked::Sums(sums), labels.map(|labels| Subjects::Positions(labels, names))))
    }

    /// The same as [`Self::asked_from`], in a game on lists, strings, boards or graphs.
    fn asked_shaped(&self, game: Rc<Game>, values: Vec<Value>) -> Result<Asked> {
        let def = &game.name.def;
        let items = match &values[..] {
            [Value::MixedSet(members)] => members.to_vec(),
            [_] => values,
            [_, _, ..] if def.syntax.forms.len() > 1 => vec![Value::tuple(values)?],
            _ => {
                let (word, example) = (self.spec.name(), def.example());
                return Err(Error::new(format!(
                    "in this game `{word}` takes one position, a set of them or a loop"
                ))
                .help(format!("write `{word} {example}`")));
            }
        };
        if !items.iter().all(|item| def.is_single(item)) {
            return Ok(Asked::Sums(items));
        }
        let position = |item: &Value| match item {
            Value::Set(_) => game.rules.fit(Position::Shaped(item.clone().into())),
            _ => game.rules.fit(def.as_meant(Position::of(item)?)?),
        };
        let positions = Positions::Listed(items.iter().map(position).collect::<Result<_>>()?);
        game.admit(&positions)?;
        Ok(Asked::Positions(game, positions))
    }

    pub fn asked_from(&self, mut values: Vec<Value>) -> Result<Asked> {
        if self.session.scope.current.as_ref().is_some_and(|game| game.def.is_shaped()) {
            return self.asked_shaped(self.game()?, values);
        }

        match &values[..] {
            [sum @ (Value::List(_) | Value::Sum(_))] => return Ok(Asked::Sums(vec![sum.clone()])),
            [Value::MixedSet(members)]
                if members.iter().any(|member| member.position().is_none()) =>
            {
                return Ok(Asked::Sums(members.to_vec()));
            }
            _ => {}
        }
        let game: Rc<Game> = self.game()?;
        let arity: usize = game.rules.arity();
        if values.is_empty() {
            values = vec![
                crate::number::IntSet::range(
                    Int::ZERO,
                    [19, 9, 2, 1][(arity - 1).min(3)].into()
                )
                .into();
                arity
            ];
        }
        let positions: Positions = match &values[..] {
            [Value::Set(set)] if set.runs().len() == 1 => {
                Positions::Run(set.runs()[0].0.clone(), Positions::afford(&set.len(), 1, self.cx)?)
            }
            [one] => Positions::Listed(self.listed(one)?),
            axes if axes.len() == arity => {
                let axes = axes.iter().map(|axis| {
                    let numbers = self
                        .listed(axis)?
                        .into_iter()
                        .map(|position| Value::from(position).into_int());
                    numbers.collect::<Result<Vec<Int>>>()
                });
                let axes: Vec<Vec<Int>> = axes.collect::<Result<_>>()?;
                Positions::afford(
                    &axes.iter().fold(Int::ONE, |count, axis| &count * axis.len() as i64),
                    2,
                    self.cx,
                )?;
                Positions::Grid(axes)
            }
            axes => {
                let message = format!(
                    "this game has {}, but {} were given",
                    counted(arity, "coordinate"),
                    axes.len()
                );
                return Err(Error::new(message).help(match arity {
                    1 => "write {3, 7} for several positions, or [3, 7] for their sum".into(),
                    _ => format!(
                        "give a number or a range for each of {}",
                        game.rules.position_name()
                    ),
                }));
            }
        };
        game.admit(&positions)?;
        Ok(Asked::Positions(game, positions))
    }

    /// The positions in a set, or the one that a value is.
    fn listed(&self, value: &Value) -> Result<Vec<Position>> {
        if let Value::Set(set) = value {
            Positions::afford(&set.len(), 100, self.cx)?;
        }
        let items = if matches!(value, Value::Set(_) | Value::MixedSet(_)) {
            value.items(self.cx)?
        } else {
            vec![value.clone()].into()
        };
        items
            .iter()
            .map(|item| {
                Position::of(item)
                    .map_err(|_| item.instead_of("a position or a range").help(self.usage()))
            })
            .collect()
    }
}
