//! A board in normal play as a domain for the search with cut-offs, which finds who wins without the
//! board's form. A position is its heavy parts, with one form for all the light ones, and the turn.

use super::Valuer;
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::forms::{Arena, Id, Player};
use crate::rules::{Cut, EVEN, Options};
use crate::solver::Want;
use crate::solver::bounded::{Bounded, Verdict};
use crate::solver::domain::{Domain, Turn};
use crate::solver::space::{Key, Parts};

/// A part of at most this weight is worth its form: about a dozen cells of Domineering.
const LIGHT: u32 = 34;

#[derive(Clone)]
struct State {
    heavy: Parts,
    rest: Id,
    mover: Player,
}

struct Boards<'a> {
    valuer: &'a mut Valuer,
    listed: Options<Key>,
}

impl Boards<'_> {
    fn state(&self, [heavy, other]: Turn) -> State {
        let mover = Player::BOTH[other as usize % 2];
        State { heavy: self.valuer.space.parts(heavy), rest: (other / 2) as Id, mover }
    }

    fn key(&mut self, state: State, cx: &Cx) -> Result<Turn> {
        Ok([
            self.valuer.space.sum(state.heavy, cx)?,
            2 * Key::from(state.rest) + state.mover as Key,
        ])
    }

    /// Adds a part of this weight to a position.
    fn include(&mut self, state: &mut State, part: Key, weight: u32, cx: &Cx) -> Result<()> {
        let valuer = &mut *self.valuer;
        let (key, is_negated) = valuer.space.unsigned(part);
        let is_twin = |&other: &Key| valuer.space.unsigned(other) == (key, !is_negated);
        if let Some(twin) = state.heavy.iter().position(is_twin) {
            // A game and its negative add up to 0.
            state.heavy.remove(twin);
        } else if (weight <= LIGHT || valuer.forms.get(key).is_some())
            && let Some(form) = valuer.of_part(part, cx)?
        {
            let before = cx.budget.spent();
            state.rest = valuer.arena.add(state.rest, form, cx.budget)?;
            // New sums here are far apart in the arena, and miss the cache at every step.
            cx.budget.spend(4 * (cx.budget.spent() - before))?;
        } else {
            state.heavy.push(part);
        }
        Ok(())
    }

    /// A guess at how well the mover stands, in sixteenths of a move to spare. It only orders the search.
    fn prospects(&self, state: &State) -> i64 {
        let lead: i64 = state.heavy.iter().map(|&part| self.valuer.space.lead(part)).sum();
        let stops = Player::BOTH.map(|player| self.valuer.arena.stop(state.rest, player) >> 20);
        let for_left = 16 * lead + (stops[0] + stops[1]) * 3 / 4;
        if state.mover == Player::Left { for_left } else { -for_left }
    }

    /// Without heavy parts the form tells who wins. An option that is lost for the opponent is then the
    /// empty sum, and one that is won is as good as none.
    fn offer(&mut self, option: State, into: &mut Options<Turn>, cx: &Cx) -> Result<()> {
        if !option.heavy.is_empty() {
            into.weights.push((EVEN + self.prospects(&option)).clamp(0, 2 * EVEN) as u32);
            into.push(&[self.key(option, cx)?]);
        } else if !self.valuer.arena.is_won(option.rest, option.mover, cx.budget)? {
            into.push(&[]);
        }
        Ok(())
    }
}

impl Domain for Boards<'_> {
    type Key = Turn;

    fn options(&mut self, at: Turn, _: Player, into: &mut Options<Turn>, cx: &Cx) -> Result<bool> {
        let now = self.state(at);
        let next = State { mover: now.mover.other(), ..now.clone() };
        let mut listed = std::mem::take(&mut self.listed);
        for (index, &part) in now.heavy.iter().enumerate() {
            listed.clear();
            self.valuer.space.list(part, now.mover, Cut::Apart, &mut listed, cx)?;
            for places in listed.places() {
                let mut option = next.clone();
                option.heavy.remove(index);
                for place in places {
                    let part = listed.parts[place];
                    let weight = listed.weights.get(place).copied();
                    let weight = weight.unwrap_or_else(|| self.valuer.space.size(part));
                    self.include(&mut option, part, weight, cx)?;
                }
                self.offer(option, into, cx)?;
            }
        }
        self.listed = listed;
        if now.rest != Arena::ZERO {
            for rest in self.valuer.arena.options(now.rest, now.mover)? {
                self.offer(State { rest, ..next.clone() }, into, cx)?;
            }
        }
        cx.budget.spend(60 * into.len() as u64)?;
        Ok(true)
    }

    fn size(&self, [heavy, _]: Turn) -> u32 {
        self.valuer.space.size(heavy)
    }
}

#[derive(Default)]
pub struct Duel(Bounded<Turn>);

impl Duel {
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Searches these boards beside the form `rest`, with `mover` to move.
    pub fn settle<'p>(
        &mut self,
        boards: impl Iterator<Item = &'p Position>,
        (rest, mover): (Id, Player),
        valuer: &mut Valuer,
        work: u64,
        cx: &Cx,
    ) -> Result<Verdict> {
        let mut domain = Boards { valuer, listed: Options::default() };
        let mut state = State { heavy: Parts::new(), rest, mover };
        for board in boards {
            for part in domain.valuer.parts(board) {
                let weight = domain.valuer.space.size(part);
                domain.include(&mut state, part, weight, cx)?;
            }
        }
        let root = domain.key(state, cx)?;
        self.0.settle(&[root], Want::Outcome, &mut domain, work, cx)
    }
}
