//! Play in which the winner hurries and the loser delays: its length, one line of it, and the tree
//! of the winner's strategy.

use std::collections::BTreeMap;

use super::advice::{HURRIED, briefly};
use super::{Map, Move, Place, Solution, Solver, Sum};
use crate::budget::SECOND;
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::solver::{Fact, Grundy, Outcome, Play, Remoteness, Want};

/// The most moves in a sample line.
const LINE: usize = 9;

/// The most positions in a strategy.
const PLACES: usize = 2000;

/// How the game goes from a position that is no draw.
pub struct BestPlay {
    /// The moves of both players.
    pub length: u32,
    /// The first few positions.
    pub line: Vec<Sum>,
}

pub struct Strategy {
    /// One option of each position that the mover wins, and all options of the others.
    pub map: Map,
    /// The moves of both players, if the winner's moves are known to be the fastest.
    pub length: Option<u32>,
}

/// The winner's own moves in play of this length.
pub fn wins_in(length: u32, outcome: Option<Outcome>) -> u32 {
    (length + u32::from(outcome == Some(Outcome::N))) / 2
}

impl Solver {
    /// The remoteness, if it is finite and can be had for `work`. It rests on the rules alone.
    fn length(&self, sum: &Sum, play: Play, work: u64, cx: &Cx) -> Result<Option<u32>> {
        let (found, _) = cx.apart(|| briefly(work, cx, || self.remoteness(sum, play, cx)))?;
        Ok(if let Some(Remoteness::Exact(length)) = found { Some(length) } else { None })
    }

    /// A move that best play can take, from a position where it has this length. Where play can
    /// grow, other options may be far harder, so each gets a little more work in turn.
    fn next_in_line(
        &self,
        sum: &Sum,
        length: u32,
        play: Play,
        cx: &Cx,
    ) -> Result<Option<(Move, Sum)>> {
        let mut open = match briefly(SECOND / 10, cx, || sum.options(cx))? {
            Some(options) => options,
            None if length % 2 != play.terminal() => {
                let (moves, _) = self.winning_moves(sum, play, 20, cx)?;
                moves.into_iter().map(|one| (one.clone(), sum.after(one.part, &one.to))).collect()
            }
            None => Vec::new(),
        };
        for work in [SECOND / 10_000, SECOND / 100, SECOND] {
            for (one, option) in std::mem::take(&mut open) {
                match self.length(&option, play, work, cx)? {
                    Some(rest) if rest + 1 == length => return Ok(Some((one, option))),
                    Some(_) => {}
                    None => open.push((one, option)),
                }
            }
        }
        Ok(None)
    }

    /// Whether play from here has been seen to cycle, or can make a number grow.
    fn may_climb(&self, sum: &Sum, play: Play, cx: &Cx) -> Result<bool> {
        let grows = |one: &Move| {
            let from = sum.parts[one.part].1.coordinates();
            one.to.iter().any(|to| to.coordinates().iter().zip(from).any(|(to, from)| to > from))
        };
        let loops = |game: &std::rc::Rc<super::Game>| {
            game.side(play, cx).is_ok_and(|side| side.explorer.loops())
        };
        Ok(sum.games.iter().any(loops)
            || briefly(SECOND / 5000, cx, || sum.moves(cx))?
                .is_some_and(|moves| moves.iter().any(grows)))
    }

    /// Best play from a solved position, if that takes about `work`. Where play can climb or cycle
    /// it takes more, and puts the fastest winning moves first.
    pub(super) fn best_play(
        &self,
        sum: &Sum,
        play: Play,
        solution: &mut Solution,
        work: u64,
        cx: &Cx,
    ) -> Result<Option<BestPlay>> {
        let parts = || sum.parts.iter().map(|(_, part)| part);
        if !matches!(solution.fact.outcome, Some(Outcome::N | Outcome::P)) || sum.parts.len() > 64 {
            return Ok(None);
        }
        let climbs = parts().all(|part| part.bits() <= 24) && self.may_climb(sum, play, cx)?;
        let is_small = sum.volume() <= if sum.parts.len() > 1 { 4000 } else { 1_000_000 }
            && parts().map(Position::weight).sum::<u64>() <= 64;
        let work = if climbs && sum.parts.len() > 1 {
            // The parts can be played in any order, so a search finds the length soon or not at all.
            work / 10
        } else if climbs {
            20 * work
        } else if is_small {
            work
        } else {
            work / 100
        };
        let Some(length) = self.length(sum, play, work, cx)? else { return Ok(None) };
        let (mut line, mut first) = (Vec::new(), None);
        briefly(work, cx, || {
            for left in (1..=length).rev().take(LINE) {
                let Some((one, option)) =
                    self.next_in_line(line.last().unwrap_or(sum), left, play, cx)?
                else {
                    break;
                };
                first.get_or_insert(one);
                line.push(option);
            }
            Ok(())
        })?;
        if let Some(fastest) = first.filter(|_| climbs && solution.fact.outcome == Some(Outcome::N))
        {
            let mut timed = Vec::new();
            for one in solution.moves.iter().filter(|one| **one != fastest).cloned() {
                timed.push((
                    self.length(&sum.after(one.part, &one.to), play, work / 100, cx)?
                        .unwrap_or(u32::MAX),
                    one,
                ));
            }
            timed.sort_by_key(|(length, _)| *length);
            solution.moves =
                [fastest].into_iter().chain(timed.into_iter().map(|(_, one)| one)).collect();
        }
        Ok(Some(BestPlay { length, line }))
    }

    /// The options that a strategy has to follow from a place.
    fn branches(
        &self,
        place: &Place,
        length: Option<u32>,
        play: Play,
        cx: &Cx,
    ) -> Result<Option<Vec<Sum>>> {
        let sum = &place.sum;
        Ok(match (place.fact.outcome, length) {
            _ if !sum.can_move(cx)? => Some(Vec::new()),
            (Some(Outcome::N), Some(length)) => {
                self.next_in_line(sum, length, play, cx)?.map(|(_, option)| vec![option])
            }
            (Some(Outcome::N), None) => {
                let one =
                    self.best_move(sum, play, HURRIED, cx)?.map(|one| sum.after(one.part, &one.to));
                let is_lost = one
                    .as_ref()
                    .map(|option| self.fact(option, play, Want::Outcome, cx))
                    .transpose()?;
                one.filter(|_| is_lost.is_some_and(|fact| fact.outcome == Some(Outcome::P)))
                    .map(|option| vec![option])
            }
            _ => briefly(SECOND / 20, cx, || sum.options(cx))?
                .map(|all| all.into_iter().map(|(_, option)| option).collect()),
        })
    }

    /// The winner's strategy, `depth` moves deep. Of a draw or an open position it has only the root.
    pub(super) fn strategy(
        &self,
        root: &Sum,
        play: Play,
        depth: usize,
        cx: &Cx,
    ) -> Result<Strategy> {
        let outcome = self.fact(root, play, Want::Outcome, cx)?.outcome;
        let place = |sum: Sum, outcome| Place {
            sum,
            fact: Fact { value: Grundy::Unknown, outcome },
            options: Vec::new(),
            hidden: None,
        };
        let mut places = vec![place(root.clone(), outcome)];
        if !matches!(outcome, Some(Outcome::N | Outcome::P)) {
            return Ok(Strategy { map: Map(places), length: None });
        }
        let is_far = root.parts.iter().any(|(_, part)| part.bits() > 24)
            || (root.parts.len() > 1 && root.volume() > 1 << 20);
        let length = self.length(root, play, if is_far { SECOND / 50 } else { 4 * SECOND }, cx)?;
        let (mut numbers, mut levels) =
            (BTreeMap::from([((root.sorted(), root.mover), 0)]), vec![0]);
        let grow = || {
            for next in 0..PLACES {
                let Some(now) = places.get(next) else { break };
                let own =
                    if length.is_some() { self.length(&now.sum, play, SECOND, cx)? } else { None };
                let branches = if own.is_some() == length.is_some() {
                    self.branches(now, own, play, cx)?
                } else {
                    None
                };
                let Some(branches) = branches else { continue };
                let reply =
                    if now.fact.outcome == Some(Outcome::N) { Outcome::P } else { Outcome::N };
                let room =
                    if levels[next] < depth { PLACES.saturating_sub(places.len()) } else { 0 };
                places[next].hidden = Some(branches.len().saturating_sub(room));
                for option in branches.into_iter().take(room) {
                    let number =
                        *numbers.entry((option.sorted(), option.mover)).or_insert(places.len());
                    places.extend((number == places.len()).then(|| place(option, Some(reply))));
                    levels.resize(places.len(), levels[next] + 1);
                    places[next].options.push(number);
                }
            }
            Ok(())
        };
        cx.budget
            .within(cx.budget.scaled(if length.is_some() { 5 * SECOND } else { SECOND }), grow)?;
        Ok(Strategy { map: Map(places), length })
    }
}
