//! Sums of positions, within one game or across several.

use std::rc::Rc;

use super::thresholds::{CANCELLED_BITS, CHEAP};
use super::{Game, Positions};
use crate::diagnostic::{Error, Result, unless_faulty};
use crate::eval::{Cx, GameRef, Part, Position, Value};
use crate::flow::{GO_ON, LEAVE};
use crate::forms::Player;
use crate::pattern::prove_cancelling;
use crate::rules::{Heaps, Ruleset, Skim};
use crate::solver::{Component, Fact, Play, Want};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub part: usize,
    pub to: Heaps,
}

#[derive(Clone)]
pub struct Sum {
    pub games: Vec<Rc<Game>>,
    /// Each part, with the number of its game.
    pub parts: Vec<Component>,
    /// Who is to move, which a question about a partizan game has to say.
    pub mover: Option<Player>,
}

impl Sum {
    pub fn single(game: Rc<Game>, position: Position) -> Self {
        Self { games: vec![game], parts: vec![(0, position)], mover: None }
    }

    /// No position, for a question about the game as a whole.
    pub fn of_game(game: Rc<Game>) -> Self {
        Self { games: vec![game], parts: Vec::new(), mover: None }
    }

    #[inline]
    pub fn is_partizan(&self) -> bool {
        self.games.iter().any(|game| game.rules.is_partizan())
    }

    /// The same with this player to move, if that makes a difference.
    pub fn started_by(self, mover: Option<Player>) -> Self {
        Self { mover: mover.filter(|_| self.is_partizan()), ..self }
    }

    /// Who is to move; in an impartial game that may as well be Left.
    pub(super) fn turn(&self) -> Result<Player> {
        self.mover.or((!self.is_partizan()).then_some(Player::Left)).ok_or_else(|| {
            Error::new("the players' moves differ here, so the answer depends on who starts")
                .help("ask for the `outcome` or the `value`, as in outcome(p) == \"L\"; `solve p` answers for each starter")
        })
    }

    /// Whether it is the same position, with the same player to move.
    pub fn is_same(&self, other: &Sum) -> bool {
        self.mover == other.mover && self.sorted() == other.sorted()
    }

    pub fn game_of(&self, part: usize) -> &Rc<Game> {
        &self.games[self.parts[part].0]
    }

    /// The sum after one part has been replaced by `heaps`.
    pub fn after(&self, part: usize, heaps: &[Position]) -> Self {
        let mut next: Self = self.clone();
        next.parts.splice(part..=part, heaps.iter().map(|heap| (self.parts[part].0, heap.clone())));
        next.mover = self.mover.map(Player::other);
        next
    }

    /// The parts in an order that is the same for equal sums.
    pub fn sorted(&self) -> Vec<Component> {
        let mut parts: Vec<Component> = self.parts.clone();
        parts.sort();
        parts
    }

    /// Every move, part by part.
    pub(super) fn moves(&self, cx: &Cx) -> Result<Vec<Move>> {
        let mut moves: Vec<Move> = Vec::new();
        for (part, (game, from)) in self.parts.iter().enumerate() {
            let rules = self.games[*game].rules.of(self.turn()?);
            rules
                .options(from, cx)?
                .into_iter()
                .try_for_each(|to| cx.push(&mut moves, Move { part, to }))?;
        }
        Ok(moves)
    }

    /// Every move, or of very many the first and the last few thousand.
    pub(super) fn some_moves(&self, cx: &Cx) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (part, (game, from)) in self.parts.iter().enumerate() {
            let rules = self.games[*game].rules.of(self.turn()?);
            let options = rules.some_options(from, &Skim::of_ends(2000), cx)?;
            moves.extend(options.into_iter().map(|to| Move { part, to }));
        }
        Ok(moves)
    }

    /// Each position that a move leads to, once, with the first such move.
    pub(super) fn options(&self, cx: &Cx) -> Result<Vec<(Move, Sum)>> {
        let (mut seen, mut options) = (foldhash::HashSet::default(), Vec::new());
        for one in self.moves(cx)? {
            cx.budget.spend(100 + 50 * self.parts.len() as u64)?;
            let option = self.after(one.part, &one.to);
            options.extend(seen.insert(option.sorted()).then_some((one, option)));
        }
        Ok(options)
    }

    /// About how many positions lie below it, where moves make numbers smaller.
    pub(super) fn volume(&self) -> usize {
        let sizes = self.parts.iter().flat_map(|(_, part)| part.coordinates());
        sizes.map(|size| size.clamped().saturating_add(1)).fold(1, usize::saturating_mul)
    }

    pub(super) fn can_move(&self, cx: &Cx) -> Result<bool> {
        self.parts.iter().try_fold(false, |can, (game, from)| {
            Ok(can || self.games[*game].rules.of(self.turn()?).has_move(from, cx)?)
        })
    }

    pub(super) fn rules(&self) -> Vec<Rc<Ruleset>> {
        self.games.iter().map(|game| game.rules.clone()).collect()
    }

    /// Whether it is one position with a move after which there is none. Only some moves are tried.
    pub(super) fn ends_at_once(&self, cx: &Cx) -> Result<bool> {
        let ([(game, from)], skim) = (&self.parts[..], Skim::new(16, &[])) else {
            return Ok(false);
        };
        let [rules, reply] =
            [self.turn()?, self.turn()?.other()].map(|mover| self.games[*game].rules.of(mover));
        let mut last = |heaps: &[Position]| {
            for heap in heaps {
                if reply.has_move(heap, cx)? {
                    return GO_ON;
                }
            }
            LEAVE
        };
        let look = || rules.skim(from, &skim, cx, &mut |choice| skim.each(choice, cx, &mut last));
        let listed = unless_faulty(cx.budget.within(CHEAP, look))?.flatten();
        Ok(listed.is_some_and(|flow| flow.is_break()))
    }

    /// The normal-play fact about each part, except for pairs of equal far heaps, which cancel.
    pub(super) fn uncancelled_facts(&self, cx: &Cx) -> Result<Vec<Option<Fact>>> {
        let mut far: Vec<_> = (0..self.parts.len())
            .filter(|&part| self.parts[part].1.bits() > CANCELLED_BITS)
            .collect();
        far.sort_by_key(|&part| &self.parts[part]);
        let (mut kept, mut grounds) = (vec![true; self.parts.len()], vec![None; self.games.len()]);
        for pair in far
            .chunk_by(|&a, &b| self.parts[a] == self.parts[b])
            .flat_map(|equal| equal.chunks_exact(2))
        {
            let game = self.parts[pair[0]].0;
            if grounds[game].is_none() {
                grounds[game] = Some(
                    prove_cancelling(&self.games[game].rules, cx)?
                        .inspect(|basis| cx.rest_on(basis))
                        .is_some(),
                );
            }
            pair.iter().for_each(|&part| kept[part] = grounds[game] != Some(true));
        }
        let parts =
            self.parts.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(part, _)| part.clone());
        let mut facts = Self { games: self.games.clone(), parts: parts.collect(), mover: None }
            .facts(Play::Normal, cx)?
            .into_iter();
        Ok(kept.into_iter().map(|kept| if kept { facts.next() } else { None }).collect())
    }

    /// The fact about each part. Parts of one game share one table or one search.
    pub(super) fn facts(&self, play: Play, cx: &Cx) -> Result<Vec<Fact>> {
        let mut facts: Vec<Fact> = vec![Fact::UNKNOWN; self.parts.len()];
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by_key(|&part| self.parts[part].0);
        for own in order.chunk_by(|&a, &b| self.parts[a].0 == self.parts[b].0) {
            let positions =
                Positions::Listed(own.iter().map(|&part| self.parts[part].1.clone()).collect());
            let column = self.game_of(own[0]).column(&positions, play, Want::Value, cx)?;
            own.iter().enumerate().for_each(|(index, &part)| facts[part] = column.at(index));
        }
        Ok(facts)
    }
}

impl std::fmt::Display for Sum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let ([(_, only)], [_]) = (&self.parts[..], &self.games[..]) {
            return only.fmt(f);
        }
        let part = |(game, position): &Component| {
            let name: &GameRef = &self.games[*game].name;
            let named: bool = self.games.len() > 1 && name.def.syntax.name.is_some();
            Part { game: named.then(|| name.clone()), position: position.clone() }
        };
        Value::Sum(Rc::new(self.parts.iter().map(part).collect())).fmt(f)
    }
}
