//! What formulas are fitted to and tried on: the positions of a game, or a line of them.

use std::rc::Rc;

use super::Positions;
use super::side::Side;
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::number::Int;
use crate::pattern::{Sample, Subject};
use crate::rules::Ruleset;
use crate::solver::{Fact, Play, Want};

/// A position with more than this many below it is not solved for a trial.
const SOLVABLE: usize = 1 << 22;
/// How far a coordinate may be from 0, or from the largest, in a position on a line.
const NEAR: usize = 64;

/// One coordinate of the positions on a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Along {
    Fixed(i64),
    /// The number of the position, less this.
    Behind(i64),
}

/// The tuples near an axis or a diagonal, one for each number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line(Vec<Along>);

impl Line {
    pub fn through(position: &Position) -> Option<Self> {
        let far = position.coordinates().iter().max().filter(|far| far.bits() > 12)?;
        let place = |at: &Int| match (at.clamped(), (far - at).clamped()) {
            (small @ ..=NEAR, _) => Some(Along::Fixed(small as i64)),
            (_, short @ ..=NEAR) => Some(Along::Behind(short as i64)),
            _ => None,
        };
        position.coordinates().iter().map(place).collect::<Option<_>>().map(Self)
    }

    pub fn at(&self, number: &Int) -> Position {
        let coordinate = |along: &Along| match *along {
            Along::Fixed(size) => size.into(),
            Along::Behind(gap) => number - gap,
        };
        Position::new(&Vec::from_iter(self.0.iter().map(coordinate)))
    }

    fn number_of(&self, position: &Position) -> Option<Int> {
        let number = position
            .coordinates()
            .get(self.0.iter().position(|along| *along == Along::Behind(0))?)?;
        (self.at(number) == *position).then(|| number.clone())
    }
}

/// Whether few enough positions lie below one, where moves make its numbers smaller.
pub(super) fn is_solvable(position: &Position) -> bool {
    super::strategies::sizes::cells_below(position) <= SOLVABLE
}

/// Works out the fact about a position from the rules alone.
pub type Compute<'c> = Box<dyn FnMut(&Position, Want, &Cx) -> Result<Fact> + 'c>;

/// The positions of one game, or those on a line.
pub struct OfGame<'g> {
    pub rules: Rc<Ruleset>,
    pub play: Play,
    pub line: Option<Line>,
    pub compute: Compute<'g>,
}

impl Side {
    pub fn subject(&mut self, line: Option<Line>) -> OfGame<'_> {
        OfGame {
            rules: self.rules.clone(),
            play: self.play,
            line,
            compute: Box::new(|position, want, cx| {
                Ok(self
                    .computed_column(&Positions::Listed(vec![position.clone()]), want, cx)?
                    .at(0))
            }),
        }
    }
}

impl OfGame<'_> {
    fn position(&self, point: &Position) -> Result<Position> {
        let position = self
            .line
            .as_ref()
            .zip(point.heap())
            .map_or(point.clone(), |(line, number)| line.at(number));
        self.rules.admit(&position).map(|()| position)
    }
}

impl Subject for OfGame<'_> {
    fn play(&self) -> Play {
        self.play
    }

    fn parts(&mut self, point: &Position, _: &Cx) -> Result<Vec<(Rc<Ruleset>, Position)>> {
        Ok(vec![(self.rules.clone(), self.position(point)?)])
    }

    fn point_of(&self, option: &Position, _: &Position) -> Option<Position> {
        match &self.line {
            Some(line) => line.number_of(option).map(Position::Heap),
            None => Some(option.clone()),
        }
    }

    fn solve(&mut self, point: &Position, want: Want, cx: &Cx) -> Result<Option<i64>> {
        let position = self.position(point)?;
        if !is_solvable(&position) {
            return Ok(None);
        }
        Ok(Sample::encode(&(self.compute)(&position, want, cx)?, want).map(i64::from))
    }

    fn rules(&self) -> Vec<Rc<Ruleset>> {
        vec![self.rules.clone()]
    }

    fn growing(&self) -> Vec<usize> {
        let grows = |axis: &usize| {
            self.line.as_ref().is_none_or(|line| matches!(line.0[*axis], Along::Behind(_)))
        };
        (0..self.rules.arity()).filter(grows).collect()
    }
}
