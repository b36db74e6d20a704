//! Gives every position of some games a key of one word, and lists its options.
//!
//! A small position of the first game is packed into its key by its [`Kind`]. All others, and sums, are
//! numbered as they appear. Their keys mean nothing to another thread.

mod view;
mod whole;

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::domain::{Kind, kind_of};
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::{Cx, Position};
use crate::forms::Player;
use crate::rules::{Cut, GROUNDED, Manner, Options, Reward, Ruleset};

pub use crate::rules::Key;
pub use view::{Grain, View};

/// A position, and the number of its game within the space.
pub type Component = (usize, Position);
pub type Parts = SmallVec<[Key; 4]>;

const NUMBERED: Key = 1 << 63;
/// The empty sum.
pub const NOTHING: Key = NUMBERED;

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Single(Component),
    /// Of no part or several, in increasing order.
    Sum(Parts),
    WithNim(Key, u32),
    /// In a partizan game, where a position's own key has Left to move.
    RightToMove(Key),
    /// After a move that gives another, the opponent has only a move to this.
    Waiting(Key),
}

pub struct Space {
    games: Vec<Rc<Ruleset>>,
    kind: Option<Box<dyn Kind>>,
    states: IndexSet<State, RandomState>,
    /// The keys of the lists, boards and the like that were asked about. Which of those a kind can pack
    /// changes as the rules are grounded, and these keys must not.
    roots: HashMap<Position, Key>,
    /// The size of each state.
    sizes: Vec<u32>,
    can_move: HashMap<Key, bool>,
    manner: Manner,
    may_make_up_moves: bool,
    /// Whether it matters who is to move.
    is_partizan: bool,
    is_on_heaps: bool,
    /// Whether a move has been seen to leave no part, or several.
    pub has_split: bool,
    /// Whether only normal-play values and outcomes are wanted of it.
    pub pairs_cancel: bool,
    /// For the options of a whole position.
    scratch: Options<Key>,
    bytes: usize,
    /// The largest packed key that was expanded, and the most bits in a position that has none.
    largest: (Key, u64),
    /// Whether positions stand for all that play alike. One from which play cannot end then has the
    /// one move to itself, and the rules are grounded.
    simplifies: bool,
}

impl Space {
    pub fn new(games: Vec<Rc<Ruleset>>) -> Self {
        Self::of(games, true)
    }

    /// A space in which each position stands for itself alone.
    pub fn literal(games: Vec<Rc<Ruleset>>) -> Self {
        Self::of(games, false)
    }

    fn of(games: Vec<Rc<Ruleset>>, simplifies: bool) -> Self {
        let manner = games.iter().map(|game| game.manner).fold(Manner::default(), Manner::and);
        Self {
            kind: kind_of(&games[0], simplifies),
            manner,
            may_make_up_moves: games.iter().any(|game| game.may_make_up_moves()),
            is_partizan: manner.has_result || games.iter().any(|game| game.is_partizan()),
            is_on_heaps: games[0].arity() == 1,
            games,
            has_split: false,
            pairs_cancel: false,
            states: [State::Sum(Parts::new())].into_iter().collect(),
            roots: HashMap::default(),
            sizes: vec![0],
            can_move: HashMap::default(),
            scratch: Default::default(),
            bytes: 0,
            largest: (0, 0),
            simplifies,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.kind.as_ref().map_or(0, |kind| kind.bytes())
    }

    pub fn is_partizan(&self) -> bool {
        self.is_partizan
    }

    pub fn may_make_up_moves(&self) -> bool {
        self.may_make_up_moves
    }

    pub fn manner(&self) -> Manner {
        self.manner
    }

    pub fn largest_constant(&self) -> usize {
        self.games.iter().map(|game| game.largest_constant.clamped()).max().unwrap_or(0)
    }

    /// About the most binary digits in a position so far.
    pub fn longest(&self) -> u64 {
        let packed = if self.games[0].def.is_shaped() { 0 } else { self.size(self.largest.0) };
        self.largest.1.max(packed.into())
    }

    fn number(&mut self, state: State) -> Key {
        let (index, is_new) = self.states.insert_full(state);
        if is_new {
            let (size, bytes) = match &self.states[index] {
                State::Single((_, position)) => {
                    self.largest.1 = self.largest.1.max(position.bits());
                    let weight = position.weight();
                    (weight as u32, 64 * position.coordinates().len().max(1) + weight as usize)
                }
                State::Sum(parts) => {
                    let sizes = parts.iter().map(|&part| self.size(part));
                    (sizes.fold(0, u32::saturating_add), 8 * parts.len())
                }
                State::WithNim(key, _) | State::RightToMove(key) | State::Waiting(key) => {
                    (self.size(*key), 0)
                }
            };
            self.sizes.push(size);
            self.bytes += 100 + bytes;
        }
        NUMBERED | index as Key
    }

    #[inline]
    fn state(&self, key: Key) -> Option<&State> {
        (key >= NUMBERED).then(|| &self.states[(key ^ NUMBERED) as usize])
    }

    /// The kind that has packed a key.
    fn packer(&self) -> &dyn Kind {
        self.kind.as_deref().expect("only a kind makes keys that are not numbered")
    }

    /// The key of a position of the first game, if it has one already.
    pub fn find(&self, position: &Position) -> Option<Key> {
        let root = position.shaped().and_then(|_| self.roots.get(position)).copied();
        root.or_else(|| self.kind.as_ref()?.pack(position)).or_else(|| {
            let state = State::Single((0, position.clone()));
            self.states.get_index_of(&state).map(|index| NUMBERED | index as Key)
        })
    }

    /// The key of a position that is asked about. The rules are grounded for it, if they can be.
    pub fn root(&mut self, game: usize, position: &Position) -> Key {
        if game > 0 || position.shaped().is_none() || !self.simplifies {
            return self.single(game, position);
        } else if let Some(&known) = self.roots.get(position) {
            return known;
        }
        self.games[0].ground(position);
        let key = self.single(0, position);
        self.bytes += 100 + position.weight() as usize;
        self.roots.insert(position.clone(), key);
        key
    }

    /// The position of the first game that a key stands for, if the rules might be grounded for it with
    /// more work than it got at first.
    fn ungrounded(&self, key: Key) -> Option<Position> {
        let [only] = self.parts(key)[..] else { return None };
        if !self.simplifies || self.is_grounded(only) {
            return None;
        }
        let (game, position) = self.component(only)?;
        (game == 0 && self.games[0].may_ground_at_need(&position)).then_some(position)
    }

    pub fn may_ground(&self, key: Key) -> bool {
        self.ungrounded(key).is_some()
    }

    /// Another key for the same position and turn, which is grounded if that can be done at all.
    pub fn grounded(&mut self, key: Key, cx: &Cx) -> Result<Key> {
        let Some(position) = self.ungrounded(key) else { return Ok(key) };
        self.games[0].ground_at_need(&position, cx.budget)?;
        let own = self.single(0, &position);
        Ok(self.with_turn(own, self.turn_of(key).1))
    }

    /// Whether play from a position was seen to end when the rules were grounded for it.
    pub fn must_end(&self, key: Key) -> bool {
        let ends = |part: Key| {
            let position = self.component(self.unsigned(part).0).filter(|_| self.is_grounded(part));
            position.and_then(|(_, own)| self.games[0].ground(&own)).is_some_and(|own| own.must_end)
        };
        self.parts(key).into_iter().all(ends)
    }

    pub fn is_grounded(&self, part: Key) -> bool {
        Self::is_packed(part) && part & GROUNDED != 0 && self.games[0].def.is_shaped()
    }

    #[inline]
    pub fn single(&mut self, game: usize, position: &Position) -> Key {
        let packed = self.kind.as_ref().filter(|_| game == 0).and_then(|kind| kind.pack(position));
        packed.unwrap_or_else(|| self.number(State::Single((game, position.clone()))))
    }

    /// The position that the key of one part stands for. A grounded one may have none.
    pub fn component(&self, part: Key) -> Option<Component> {
        match self.state(part) {
            Some(State::Single(component)) => Some(component.clone()),
            Some(_) => unreachable!("a part is no sum"),
            None => Some((0, self.packer().unpack(part)?)),
        }
    }

    /// The parts that a key was made of.
    pub fn parts(&self, key: Key) -> Parts {
        match self.state(key) {
            Some(State::Sum(parts)) => parts.clone(),
            Some(State::WithNim(key, _) | State::RightToMove(key) | State::Waiting(key)) => {
                self.parts(*key)
            }
            _ => smallvec![key],
        }
    }

    /// The same, with each cut into its independent parts.
    pub fn split(&self, key: Key, cut: Cut) -> Parts {
        let split =
            |part: Key| if part < NUMBERED { self.packer().parts(part, cut) } else { vec![part] };
        self.parts(key).into_iter().flat_map(split).collect()
    }

    /// A rule that fails counts as a move, so that a search meets its error. So does a part without a
    /// position, as what is dead has mostly been dropped from those.
    fn has_move(&mut self, part: Key, cx: &Cx) -> Result<bool> {
        if let Some(&known) = self.can_move.get(&part) {
            return Ok(known);
        }
        let Some((game, position)) = self.component(part) else { return Ok(true) };
        let can_move =
            unless_faulty(self.games[game].either_can_move(&position, cx))?.unwrap_or(true);
        self.can_move.insert(part, can_move);
        Ok(can_move)
    }

    /// The key of a sum. Parts without a move are dropped, as they change nothing but a `result:`.
    pub fn sum(&mut self, mut parts: Parts, cx: &Cx) -> Result<Key> {
        if parts.is_empty() {
            return Ok(NOTHING);
        }
        cx.budget.spend(60 + 15 * parts.len() as u64)?;
        if parts.len() > 1 {
            for index in (0..parts.len()).rev() {
                if !self.manner.has_result && !self.has_move(parts[index], cx)? {
                    parts.swap_remove(index);
                }
            }
            parts.sort_unstable();
        }
        Ok(if let [only] = parts[..] { only } else { self.number(State::Sum(parts)) })
    }

    /// The value of a position that has left its game, if the other game's solver has one.
    #[inline]
    pub fn value_elsewhere(&self, key: Key, cx: &Cx) -> Result<Option<u32>> {
        match self.state(key) {
            Some(State::Single((game, position))) => {
                self.games[*game].value_elsewhere(position, cx)
            }
            _ => Ok(None),
        }
    }

    pub fn with_nim(&mut self, key: Key, heap: u32) -> Key {
        if heap == 0 { key } else { self.number(State::WithNim(key, heap)) }
    }

    /// The position and the Nim heap beside it, if it has one.
    #[inline]
    pub fn as_with_nim(&self, key: Key) -> Option<(Key, u32)> {
        if let State::WithNim(key, heap) = self.state(key)? { Some((*key, *heap)) } else { None }
    }

    /// The key of a whole position with this player to move.
    pub fn with_turn(&mut self, key: Key, mover: Player) -> Key {
        match mover {
            Player::Right if self.is_partizan => self.number(State::RightToMove(key)),
            _ => key,
        }
    }

    /// The position without the turn, and who is to move.
    pub fn turn_of(&self, key: Key) -> (Key, Player) {
        match self.state(key) {
            Some(&State::RightToMove(position)) => (position, Player::Right),
            _ => (key, Player::Left),
        }
    }

    /// Whether a key is its own position.
    #[inline]
    pub fn is_packed(key: Key) -> bool {
        key < NUMBERED
    }

    /// The heap that a key stands for, if it is a small heap of the first game.
    #[inline]
    pub fn as_heap(&self, key: Key) -> Option<usize> {
        usize::try_from(key).ok().filter(|_| key < NUMBERED && self.is_on_heaps)
    }

    /// Whether a part is a heap or a tuple of numbers.
    pub fn is_numbers(&self, part: Key) -> bool {
        self.as_heap(part).is_some()
            || self.component(part).is_some_and(|(_, own)| !own.coordinates().is_empty())
    }

    /// A part without its sign, and whether it stands for that with the players swapped.
    #[inline]
    pub fn unsigned(&self, part: Key) -> (Key, bool) {
        if self.is_partizan && part < NUMBERED {
            self.packer().unsigned(part)
        } else {
            (part, false)
        }
    }

    /// About how many more moves Left has than Right in a part.
    pub fn lead(&self, part: Key) -> i64 {
        if part < NUMBERED { self.packer().lead(part) } else { 0 }
    }

    /// About the number of binary digits in the position.
    #[inline]
    pub fn size(&self, key: Key) -> u32 {
        match key {
            NUMBERED.. => self.sizes[(key ^ NUMBERED) as usize],
            _ if self.is_on_heaps => 64 - key.leading_zeros(),
            _ => self.packer().size(key),
        }
    }

    #[inline(always)]
    fn is_trapped(&self, key: Key) -> bool {
        let is_trap = |&part: &Key| {
            self.component(part).is_some_and(|(game, position)| self.games[game].is_trap(&position))
        };
        self.simplifies
            && self.games.iter().any(|game| game.has_traps())
            && self.parts(key).iter().any(is_trap)
    }

    /// Appends the options of one part, each as its own parts.
    #[inline]
    pub fn list(
        &mut self,
        part: Key,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<()> {
        if self.is_trapped(part) {
            into.push(&[part]);
        } else if let Some(kind) = self.kind.as_mut().filter(|_| part < NUMBERED)
            && kind.options(part, mover, cut, into, cx)?
        {
            self.largest.0 = self.largest.0.max(part);
        } else {
            self.evaluate(part, mover, into, cx)?;
        }
        self.has_split |= !into.is_all_singles();
        Ok(())
    }

    fn evaluate(
        &mut self,
        part: Key,
        mover: Player,
        into: &mut Options<Key>,
        cx: &Cx,
    ) -> Result<()> {
        let (game, position) = self.component(part).expect("a kind lists what it cannot unpack");
        let rules = self.games[game].clone();
        let mut keys = Parts::new();
        let before = into.len();
        rules.of(mover).each_option_with(
            &position,
            self.pairs_cancel,
            cx,
            &mut |heaps: &[Position], reward: Reward| {
                keys.clear();
                for heap in heaps {
                    let key = self.single(game, heap);
                    // One that is not packed has been copied, hashed and compared, item by item.
                    let per_digit = if heap.shaped().is_some() { 4 } else { 1 };
                    let work = if key < NUMBERED {
                        10
                    } else {
                        200 + per_digit * u64::from(self.size(key))
                    };
                    cx.budget.spend(work)?;
                    keys.push(key);
                }
                into.push(&keys);
                into.rewards.extend(rules.manner.has_rewards().then_some(reward));
                Ok(())
            },
        )?;
        if into.len() == before + 1 && keys.len() == 1 && rules.may_make_up_moves() {
            into.ending = rules.of(mover).ending_at(&position, cx)?;
        }
        Ok(())
    }
}
