//! The games that one definition gives for all its parameters, as the subject of one formula.

use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::Survey;
use super::fitting::{Draws, fit, gather};
use super::subjects::is_solvable;
use crate::basis::Basis;
use crate::diagnostic::{Fault, Result};
use crate::eval::{Cx, GameDef, GameRef, Position, Question, Trace, Value};
use crate::number::Int;
use crate::pattern::{ENDLESS, Input, Subject};
use crate::rules::Ruleset;
use crate::solver::{Play, Want};

/// How many compiled games are kept.
const KEPT: usize = 512;

/// A point is the coordinates of a position, and then the parameters, which are numbers.
pub struct Kin {
    /// The rules before their parameters have values.
    open: Rc<Ruleset>,
    play: Play,
    /// What is decided while those are compiled, and so is the same for all parameters.
    fixed: Trace,
    /// The rules for some parameters, with what these decided while they were compiled.
    compiled: HashMap<Vec<Int>, (Rc<Ruleset>, Trace)>,
}

impl Kin {
    pub fn new(def: &Rc<GameDef>, play: Play, cx: &Cx) -> Result<Self> {
        let (open, fixed) = cx.watch(|| Ruleset::open(def, cx));
        Ok(Self { open: open?.into(), play, fixed, compiled: HashMap::default() })
    }

    fn split<'p>(&self, point: &'p Position) -> (Position, &'p [Int]) {
        let (coordinates, parameters) = point.coordinates().split_at(self.open.coordinates.len());
        (Position::new(coordinates), parameters)
    }

    fn game(&self, parameters: &[Int]) -> Result<GameRef> {
        GameRef::new(
            self.open.def.clone(),
            parameters.iter().cloned().map(Value::Int).collect(),
            Basis::default(),
        )
    }

    /// A formula in the position and the parameters. Those are drawn from `given`, or if there are
    /// none, from small positive numbers.
    pub fn fit(&mut self, given: &[Vec<Int>], want: Want, cx: &Cx) -> Result<Survey> {
        let (open, mut draws) = (self.open.clone(), Draws::new());
        let arity = open.coordinates.len();
        let (mut parameters, mut turn) = (Vec::new(), 0);
        let draw = |level: usize| {
            // Each game costs a compilation, so it serves for a few positions.
            if turn % 12 == 0 {
                parameters = match given {
                    [] => (0..open.open_parameters)
                        .map(|_| draws.0.u64(2..=12 + 8 * level as u64).into())
                        .collect(),
                    given => given[draws.0.u64(..given.len() as u64) as usize].clone(),
                };
            }
            turn += 1;
            let span = parameters.iter().map(Int::clamped).max().unwrap_or(0).min(1000) as u64;
            let most = if arity == 1 { 10 + span * (2 + level as u64) } else { 6 + 2 * span };
            let coordinates = (0..arity).map(|_| draws.0.u64(..=most).into());
            Position::new(&coordinates.chain(parameters.iter().cloned()).collect_vec())
        };
        let examples = match gather(self, want, cx, draw)? {
            Ok(examples) => examples,
            Err(nothing) => return Ok(nothing),
        };
        let least = |place: usize| {
            examples.iter().map(|example| example.point.coordinates()[place].clamped() as u64).min()
        };
        let coordinates = open.coordinates.iter().map(|name| (name.to_string(), 0));
        let parameters = open
            .def
            .syntax
            .parameters
            .iter()
            .zip(arity..)
            .map(|(name, place)| (name.to_string(), least(place).unwrap_or(0)));
        let input = Input::numbers(coordinates.chain(parameters).collect());
        fit(self, &input, examples, want, cx)
    }
}

impl Subject for Kin {
    fn play(&self) -> Play {
        self.play
    }

    fn parts(&mut self, point: &Position, cx: &Cx) -> Result<Vec<(Rc<Ruleset>, Position)>> {
        let (position, parameters) = self.split(point);
        if !self.compiled.contains_key(parameters) {
            if self.compiled.len() == KEPT {
                self.compiled.clear();
            }
            let (rules, mut trace) = cx.watch(|| Ruleset::compile(&self.game(parameters)?, cx));
            trace.sites.retain(|site, _| !self.fixed.sites.contains_key(site));
            self.compiled.insert(parameters.to_vec(), (rules?.into(), trace));
        }
        let (rules, decided) = &self.compiled[parameters];
        cx.record(|trace| trace.include(decided));
        Ok(vec![(rules.clone(), position)])
    }

    fn point_of(&self, option: &Position, from: &Position) -> Option<Position> {
        Some(Position::new(&[option.coordinates(), self.split(from).1].concat()))
    }

    fn solve(&mut self, point: &Position, want: Want, cx: &Cx) -> Result<Option<u32>> {
        let (position, parameters) = self.split(point);
        if !is_solvable(&position) {
            return Ok(None);
        }
        let question = match (want, self.play) {
            (Want::Value, Play::Normal) => Question::Sg,
            (Want::Value, Play::Misere) => Question::MisereSg,
            (Want::Outcome, Play::Normal) => Question::Outcome,
            (Want::Outcome, Play::Misere) => Question::MisereOutcome,
        };
        match cx.oracle.ask(question, Some(&self.game(parameters)?), &position.into(), cx) {
            Ok(Value::Int(value)) => Ok(value.to_u64().and_then(|value| value.try_into().ok())),
            Ok(Value::Text(letter)) if &*letter == "P" => Ok(Some(0)),
            Ok(Value::Text(letter)) if &*letter == "N" => Ok(Some(1)),
            Ok(_) => Ok(Some(ENDLESS)),
            Err(error) if error.is(Fault::Undetermined) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn rules(&self) -> Vec<Rc<Ruleset>> {
        vec![self.open.clone()]
    }

    fn growing(&self) -> Vec<usize> {
        (0..self.open.coordinates.len() + self.open.open_parameters).collect()
    }
}
