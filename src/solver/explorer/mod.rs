//! Answers for single positions by search. It picks among the fold, the search with cut-offs and, where
//! play may not end, the sound search.

mod goals;
mod lengths;
mod misere;
mod scores;

use std::rc::Rc;

use foldhash::HashMap;

use super::bounded::{Bounded, Verdict, difficulty};
use super::domain::Goal;
use super::fold::{Descent, Fold};
use super::measures::{Nimbers, Scores};
use super::remoteness::Deepening;
use super::search::Search;
use super::space::{Component, Grain, Key, Space, View};
use super::{Claim, Fact, Play, Table, Want};
use crate::budget::SECOND;
use crate::diagnostic::{Error, Fault, Result, unless_faulty};
use crate::eval::{Cx, Position, Value};
use crate::forms::Player;
use crate::rules::{Cut, Ruleset};
use misere::MisereForms;

/// The work for a search of everything below a position, or for one with cut-offs.
const FULL: u64 = 8 * SECOND;
/// The work that the evaluator gets, before rules that are slow to ground are grounded after all.
const BEFORE_GROUNDING: u64 = SECOND / 8;
/// The work that each position of a table may take in a search.
const WORK_PER_TARGET: u64 = 30_000;

/// How hard a depth-first search tries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Enough for a position from which few can be reached.
    Probe,
    Full,
}

pub struct Explorer {
    space: Space,
    play: Play,
    /// Whether values are found part by part.
    grain: Grain,
    values: Fold,
    lengths: Fold,
    /// Nearly every tuple between the ends of a game with scores is needed, so those are kept densely.
    scores: Fold<16>,
    totals: Scores,
    /// The search with cut-offs on parts, and on whole positions.
    of_parts: Bounded<Key>,
    of_turns: Bounded<Goal>,
    /// What those were asked, as their tables may drop it.
    answers: HashMap<Key, Fact>,
    /// The last position for which they had too little work, and that work.
    too_hard: Option<(Key, u64)>,
    search: Search,
    deepening: Deepening,
    misere: MisereForms,
    /// Whether a depth-first search has met a cycle, or play that grew away from it.
    loops: bool,
    /// Whether one has given up on a very long line of play.
    too_deep: bool,
}

impl Explorer {
    /// For single positions of one game.
    pub fn of_game(rules: Rc<Ruleset>, play: Play) -> Self {
        let grain = if play == Play::Normal { Grain::Apart } else { Grain::InTurn };
        let mut explorer = Self { grain, ..Self::of_sums(vec![rules], play) };
        explorer.space.pairs_cancel = play == Play::Normal;
        explorer
    }

    /// For sums across these games, each taken as one whole position.
    pub fn of_sums(games: Vec<Rc<Ruleset>>, play: Play) -> Self {
        Self::within(Space::new(games), play)
    }

    /// For certificates, which name each position that they rest on.
    pub fn literal(rules: Rc<Ruleset>, play: Play) -> Self {
        Self::within(Space::literal(vec![rules]), play)
    }

    fn within(space: Space, play: Play) -> Self {
        Self {
            space,
            play,
            grain: Grain::InTurn,
            values: Fold::default(),
            lengths: Fold::default(),
            scores: Fold::default(),
            totals: Scores::default(),
            of_parts: Bounded::default(),
            of_turns: Bounded::default(),
            answers: HashMap::default(),
            too_hard: None,
            search: Search::new(play),
            deepening: Deepening::default(),
            misere: MisereForms::default(),
            loops: false,
            too_deep: false,
        }
    }

    pub fn key(&mut self, position: &Position) -> Key {
        self.space.root(0, position)
    }

    pub fn is_packed(&self, position: &Position) -> bool {
        self.find(position).is_some_and(Space::is_packed)
    }

    pub fn find(&self, position: &Position) -> Option<Key> {
        self.space.find(position)
    }

    pub fn key_of_sum(&mut self, parts: &[Component], mover: Player, cx: &Cx) -> Result<Key> {
        let parts = parts.iter().map(|(game, position)| self.space.root(*game, position)).collect();
        let key = self.space.sum(parts, cx)?;
        Ok(self.space.with_turn(key, mover))
    }

    /// How late the search with cut-offs would try an option with these parts, and this player to move.
    pub fn difficulty(
        &mut self,
        parts: &[Component],
        mover: Player,
        cx: &Cx,
    ) -> Result<(i64, u64)> {
        let key = self.key_of_sum(parts, mover, cx)?;
        let parts = self.space.split(key, Cut::Apart);
        let lead: i64 = parts.iter().map(|&part| self.space.lead(part)).sum();
        let sizes = parts.iter().map(|&part| self.space.size(part));
        Ok((if mover == Player::Left { lead } else { -lead }, difficulty(sizes)))
    }

    /// Whether what it knows without further work may depend on the timing of threads.
    pub fn depends_on_timing(&self) -> bool {
        self.of_parts.was_long() || self.of_turns.was_long()
    }

    /// Whether grounding has shown that play from here must end.
    pub fn must_end(&self, key: Key) -> bool {
        self.space.must_end(key)
    }

    pub fn loops(&self) -> bool {
        self.loops
    }

    /// How many positions the searches have looked at.
    pub fn touched(&self) -> u64 {
        self.search.touched()
            + self.values.len() as u64
            + self.scores.len() as u64
            + self.of_parts.positions()
            + self.of_turns.positions()
    }

    pub fn bytes(&self) -> usize {
        self.space.bytes()
            + self.values.bytes()
            + self.of_parts.bytes()
            + self.of_turns.bytes()
            + 80 * self.answers.capacity()
            + self.lengths.bytes()
            + self.scores.bytes()
            + size_of_val(&self.totals.0[..])
            + self.search.bytes()
            + self.deepening.bytes()
            + self.misere.bytes()
    }

    /// What is known without further work.
    pub fn known(&self, key: Key) -> Fact {
        let searched = || match self.search.ledger.fact(key) {
            fact if fact.answers(Want::Value) => fact,
            fact => self.cut_off(key).unwrap_or(fact),
        };
        self.values.get(key).map_or_else(searched, Fact::of_value)
    }

    /// What the search with cut-offs has found. Once play is seen to loop that is set aside, as it gives
    /// no rank by which a winner could make progress.
    fn cut_off(&self, key: Key) -> Option<Fact> {
        if self.loops {
            return None;
        }
        let listed = match self.grain {
            Grain::Apart => self.of_parts.fact(key),
            _ => self.outcome_by_goals(key).map(Fact::of_outcome),
        };
        listed
            .into_iter()
            .chain(self.answers.get(&key).cloned())
            .max_by_key(|fact| fact.answers(Want::Value))
    }

    /// A measure that falls along a winning strategy. Where play must end anyway it is 0.
    pub fn rank(&self, key: Key, want: Want) -> u32 {
        let ledger = &self.search.ledger;
        let rank: Option<u32> =
            if want == Want::Value { ledger.value_rank(key) } else { ledger.outcome_rank(key) };
        rank.filter(|_| self.values.get(key).is_none()).unwrap_or(0)
    }

    /// How long a line of play may get before a search gives up on its ending. One that starts at a
    /// moderate heap, or heads for a number in the rules, may well be that long.
    fn deepest(&self, key: Key, cx: &Cx) -> usize {
        let reach = [self.space.as_heap(key).unwrap_or(0), self.space.largest_constant()];
        let reach = reach.into_iter().filter(|&size| size <= 1 << 24).max().unwrap_or(0);
        cx.budget.scaled((1 << 20) + 2 * reach as u64) as usize
    }

    /// How far the searches went, and what kept them from an answer.
    pub fn obstacle(&self) -> String {
        let why = match self.space.longest() {
            bits if self.loops && bits > 40 && !self.space.manner().has_ties => {
                format!("play can climb to numbers of {bits} bits and more")
            }
            _ if self.too_deep => "play can go on for over a million moves".into(),
            _ if self.loops => {
                "play can cycle or climb, and no line was found that forces an end".into()
            }
            _ => "there are more below it".into(),
        };
        format!("a search looked at {} positions, and {why}", self.touched())
    }

    /// Tries a depth-first search, and returns whether that settled the position.
    pub fn descend(
        &mut self,
        key: Key,
        effort: Effort,
        table: Option<&Table>,
        cx: &Cx,
    ) -> Result<bool> {
        if self.loops {
            return Ok(false);
        }
        let deepest = self.deepest(key, cx);
        let mut nimbers = Nimbers { play: self.play, grain: self.grain, table };
        let mut solve = |depth| self.values.solve(key, depth, &mut nimbers, &mut self.space, cx);
        let descent = match effort {
            Effort::Probe => cx.budget.within(SECOND / 2, || solve(20_000))?,
            Effort::Full => cx.budget.within(cx.budget.patient(FULL), || solve(deepest))?,
        };
        self.loops = matches!(descent, Some(Descent::Cycle | Descent::Grows));
        self.too_deep |= descent == Some(Descent::TooDeep) && effort == Effort::Full;
        // A value that was given for the position itself is in no memo.
        let value = descent.and_then(Descent::value);
        self.answers.extend(
            value
                .filter(|_| self.values.get(key).is_none())
                .map(|value| (key, Fact::of_value(value))),
        );
        Ok(value.is_some())
    }

    /// Whether the search with cut-offs has just failed on this position, with no less work.
    fn is_too_hard(&self, key: Key, work: u64) -> bool {
        self.too_hard.is_some_and(|(hard, allowed)| hard == key && work <= allowed)
    }

    fn is_beyond_cut_offs(&self, key: Key, cx: &Cx) -> bool {
        let is_grounded = self.space.parts(key).iter().all(|&part| self.space.is_grounded(part));
        is_grounded && !self.loops && self.is_too_hard(key, cx.budget.patient(FULL))
    }

    fn cut_offs(&mut self, key: Key, want: Want, work: u64, cx: &Cx) -> Result<Verdict> {
        if self.grain == Grain::Apart {
            let parts = self.space.split(key, Cut::Apart);
            return self.of_parts.settle(
                &parts,
                want,
                &mut View(&mut self.space, Grain::Apart),
                work,
                cx,
            );
        }
        debug_assert!(want == Want::Outcome, "goals keep who wins, and no values");
        self.win_or_tie(key, work, cx)
    }

    /// Tries the search with cut-offs, and returns whether that settled the position.
    pub fn prune(&mut self, key: Key, want: Want, work: u64, cx: &Cx) -> Result<bool> {
        if self.loops || self.is_too_hard(key, work) {
            return Ok(false);
        }
        let mut started = cx.budget.spent();
        let mut verdict = Ok(Verdict::TooHard);
        if self.space.may_ground(key) {
            verdict = self.cut_offs(key, want, work.min(BEFORE_GROUNDING), cx);
        }
        if let Ok(Verdict::TooHard) = verdict {
            let grounded = self.space.grounded(key, cx)?;
            started = cx.budget.spent();
            verdict = self.cut_offs(grounded, want, work, cx);
        }
        match forgive(verdict)? {
            Some(Verdict::Settled(fact)) => {
                self.answers.insert(key, fact);
                return Ok(true);
            }
            Some(Verdict::Cycle) => self.loops = true,
            Some(Verdict::TooHard) => {
                // After a short try, another search mostly succeeds.
                let lost = cx.budget.spent() - started;
                cx.budget.waste(if work < SECOND / 2 { lost / 32 } else { lost });
                self.too_hard = Some((key, work));
            }
            Some(Verdict::Unsuited) | None => {}
        }
        Ok(false)
    }

    /// Runs the sound search on `keys`. A rule that fails is an error only if one stays open.
    pub fn search(&mut self, keys: &[Key], want: Want, cx: &Cx) -> Result<()> {
        let largest: Option<usize> = keys.iter().max().and_then(|&key| self.space.as_heap(key));
        if let Some(end) = largest.filter(|&end| end / 4 < keys.len() && cx.budget.fits(256 * end))
        {
            self.search.ledger.expect(end, want);
        }
        let mut run = || match want {
            Want::Value => self.search.values(keys, &mut self.space, cx),
            Want::Outcome => self.search.outcomes(keys, usize::MAX, &mut self.space, cx),
        };
        // A long table is getting somewhere with each position, and only the last few can be hopeless.
        let steady = cx.budget.scaled(WORK_PER_TARGET * keys.len() as u64);
        if steady < SECOND || cx.budget.within(steady, &mut run)?.is_none() {
            cx.budget.attempt(u64::MAX, run)?;
        }
        match self.search.take_fault() {
            Some(fault) if keys.iter().any(|&key| !self.known(key).answers(want)) => Err(fault),
            _ => Ok(()),
        }
    }

    /// A short search, which often finds a win long before every position below has a value.
    fn try_outcomes(&mut self, keys: &[Key], cx: &Cx) -> Result<()> {
        cx.budget.within(SECOND / 2, || forgive(self.search(keys, Want::Outcome, cx))).map(drop)
    }

    /// The same for one position; returns whether that settled it.
    pub fn try_outcome(&mut self, position: &Position, cx: &Cx) -> Result<bool> {
        let key: Key = self.key(position);
        Ok(unless_faulty(self.try_outcomes(&[key], cx))?.is_some()
            && self.known(key).outcome.is_some())
    }

    /// Cut-offs save little on one heap or tuple, where most of what lies below is needed anyway. On a sum
    /// of those a short fold comes first, which shows whether play climbs.
    fn try_first(&mut self, key: Key, want: Want, table: Option<&Table>, cx: &Cx) -> Result<bool> {
        let parts = self.space.parts(key);
        let is_shaped = parts.iter().any(|&part| !self.space.is_numbers(part));
        let work = cx.budget.patient(FULL);
        let cut_off = |own: &mut Self| {
            Ok::<_, Error>(want == Want::Outcome && own.prune(key, want, work, cx)?)
        };
        Ok(is_shaped && cut_off(self)?
            || forgive(self.descend(key, Effort::Probe, table, cx))? == Some(true)
            || !is_shaped && parts.len() > 1 && cut_off(self)?)
    }

    /// Settles `keys` by whichever search suits the game.
    pub fn settle(
        &mut self,
        keys: &[Key],
        want: Want,
        table: Option<&Table>,
        cx: &Cx,
    ) -> Result<()> {
        let mut open: Vec<Key> = Vec::new();
        for &key in keys {
            // After one failure, the rest are unlikely to fare better.
            let done = self.known(key).answers(want)
                || (open.is_empty() && self.try_first(key, want, table, cx)?);
            open.extend((!done).then_some(key));
        }
        if open.is_empty() {
            return Ok(());
        }
        if want == Want::Outcome && !self.loops {
            self.try_outcomes(&open, cx)?;
            open.retain(|&key| !self.known(key).answers(want));
        }
        // Play has shown no sign of looping, and the other searches get far less far than cut-offs did.
        if open.iter().all(|&key| self.is_beyond_cut_offs(key, cx)) && !open.is_empty() {
            return Ok(());
        }
        if let Some(&key) = open.last().filter(|_| want == Want::Outcome) {
            self.search.try_dense(key, &mut self.space, cx)?;
            open.retain(|&key| !self.known(key).answers(want));
        }
        while let Some(&key) = open.last() {
            // What is too much with cut-offs is too much without them.
            if self.is_too_hard(key, cx.budget.patient(FULL))
                || forgive(self.descend(key, Effort::Full, table, cx))? != Some(true)
            {
                break;
            }
            open.pop();
        }

        // If play has turned out to loop, what cut-offs had settled is open again.
        let open =
            Vec::from_iter(keys.iter().copied().filter(|&key| !self.known(key).answers(want)));
        self.search(&open, want, cx)
    }

    /// Searches the outcomes of `keys` afresh, and gives what they rest on.
    pub fn certificate(&mut self, keys: &[Key], cx: &Cx) -> Result<(Vec<(Value, Claim)>, bool)> {
        self.search(keys, Want::Outcome, cx)?;
        let claims: Vec<(Key, Claim)> =
            self.search.ledger.certificate(keys, &mut self.space, cx)?;
        let position = |key: Key| {
            let parts = self
                .space
                .parts(key)
                .into_iter()
                .filter_map(|part| Some(self.space.component(part)?.1));
            match &itertools::sorted(parts).collect::<Vec<_>>()[..] {
                [only] => only.clone().into(),
                several => Value::list(several.iter().cloned()),
            }
        };
        let complete: bool = keys.iter().all(|&key| self.known(key).outcome.is_some());
        Ok((claims.into_iter().map(|(key, claim)| (position(key), claim)).collect(), complete))
    }
}

/// A depth-first search meets positions that the answer may not need, so a rule that fails there only
/// ends that search.
fn forgive<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_fault() && !error.is(Fault::TooMany) => Ok(None),
        other => other.map(Some),
    }
}
