//! The open positions around the targets in hand, with links along which results travel back.
//!
//! The graph is thrown away after each target, so it stays in the cache; the ledger keeps what
//! was settled.

use foldhash::HashMap;

use super::frontier::Frontier;
use super::{Claim, Ledger};
use crate::diagnostic::{Error, Fault, Result};
use crate::eval::Cx;
use crate::solver::space::{Key, Space};
use crate::solver::{Outcome, Play};

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Fresh,
    Expanded,
    /// Its options could not be listed.
    Broken,
    Settled,
}

pub struct Node {
    pub key: Key,
    /// Its options that were open when it was expanded, as a range of `edges`.
    first: u32,
    degree: u32,
    /// How many of its options are not known to be N.
    pub open: u32,
    /// The latest edge that leads to it.
    parents: u32,
    pub stage: Stage,
    /// The goals with which the current pass has been here.
    pub visited: u8,
}

struct Edge {
    from: u32,
    to: u32,
    /// The previous edge to the same node.
    sibling: u32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    index: HashMap<Key, u32>,
    options: Vec<Key>,
    pending: Vec<(u32, Outcome)>,
    pub frontier: Frontier,
    pub touched: u64,
    pub fault: Option<Error>,
}

impl Graph {
    pub fn clear(&mut self) {
        if self.index.capacity() > 512 {
            self.index = HashMap::with_capacity_and_hasher(200, Default::default());
        }
        self.index.clear();
        self.nodes.clear();
        self.edges.clear();
    }

    /// Gives back the memory of a large graph.
    pub fn release(&mut self) {
        if self.nodes.capacity() > 1 << 16 {
            *self = Self { touched: self.touched, fault: self.fault.take(), ..Self::default() };
        }
    }

    #[inline]
    pub fn node(&mut self, key: Key) -> u32 {
        *self.index.entry(key).or_insert_with(|| {
            self.touched += 1;
            let stage: Stage = Stage::Fresh;
            self.nodes.push(Node {
                key,
                first: 0,
                degree: 0,
                open: 0,
                parents: NONE,
                stage,
                visited: 0,
            });
            self.nodes.len() as u32 - 1
        })
    }

    /// The places in `edges` of the edges from a node.
    #[inline]
    pub fn edges_from(&self, id: u32) -> std::ops::Range<usize> {
        let node: &Node = &self.nodes[id as usize];
        node.first as usize..(node.first + node.degree) as usize
    }

    #[inline]
    pub fn head(&self, edge: usize) -> u32 {
        self.edges[edge].to
    }

    fn parents(&self, id: u32) -> impl Iterator<Item = u32> + '_ {
        let edge = |index: u32| self.edges.get(index as usize);
        std::iter::successors(edge(self.nodes[id as usize].parents), move |last| edge(last.sibling))
            .map(|edge| edge.from)
    }

    pub fn expand(
        &mut self,
        id: u32,
        ledger: &mut Ledger,
        space: &mut Space,
        cx: &Cx,
    ) -> Result<()> {
        if self.touched.is_multiple_of(64) || self.options.len() > 64 {
            let own: usize = 160 * self.nodes.len() + 48 * self.edges.len();
            cx.budget.reserve(own + ledger.bytes() + space.bytes())?;
        }
        self.options.clear();
        match space.expand(self.nodes[id as usize].key, &mut self.options, cx) {
            Err(error) if error.is_fault() => {
                self.nodes[id as usize].stage = Stage::Broken;
                self.fault =
                    self.fault.take().or(Some(error).filter(|error| !error.is(Fault::TooLarge)));
                return Ok(());
            }
            other => other?,
        }
        // Equal items of a list give the same option several times in a row.
        self.options.dedup();
        // A graph that has outgrown the cache costs several times as much a step.
        let slowness: u64 = if self.nodes.len() < 1 << 20 { 1 } else { 3 };
        cx.budget.spend(slowness * (100 + 40 * self.options.len() as u64))?;
        let mut wins: bool = self.options.is_empty() && ledger.play == Play::Misere;
        let mut can_draw: bool = false;
        self.options.retain(|&option| {
            let outcome: Option<Outcome> =
                if wins { Some(Outcome::N) } else { ledger.outcome(option, space) };
            wins |= outcome == Some(Outcome::P);
            can_draw |= outcome == Some(Outcome::D);
            outcome.is_none()
        });
        if wins || (self.options.is_empty() && !can_draw) {
            self.settle(id, if wins { Outcome::N } else { Outcome::P }, ledger, space);
            return Ok(());
        }
        let (first, degree) = (self.edges.len() as u32, self.options.len() as u32);
        for index in 0..self.options.len() {
            let to: u32 = self.node(self.options[index]);
            let sibling: u32 =
                std::mem::replace(&mut self.nodes[to as usize].parents, self.edges.len() as u32);
            self.edges.push(Edge { from: id, to, sibling });
        }
        let node: &mut Node = &mut self.nodes[id as usize];
        (node.first, node.degree, node.open) = (first, degree, degree + u32::from(can_draw));
        node.stage = Stage::Expanded;
        Ok(())
    }

    /// Records a win or a loss, and everything that it forces.
    fn settle(&mut self, id: u32, outcome: Outcome, ledger: &mut Ledger, space: &Space) {
        self.nodes[id as usize].stage = Stage::Settled;
        self.pending.clear();
        self.pending.push((id, outcome));
        let mut done: usize = 0;
        while let Some(&(id, outcome)) = self.pending.get(done) {
            done += 1;
            ledger.settle(self.nodes[id as usize].key, outcome, space);
            let mut edge: u32 = self.nodes[id as usize].parents;
            while let Some(&Edge { from, sibling, .. }) = self.edges.get(edge as usize) {
                edge = sibling;
                let parent: &mut Node = &mut self.nodes[from as usize];
                parent.open -= u32::from(outcome == Outcome::N);
                if parent.stage == Stage::Expanded && (outcome == Outcome::P || parent.open == 0) {
                    parent.stage = Stage::Settled;
                    self.pending
                        .push((from, if outcome == Outcome::P { Outcome::N } else { Outcome::P }));
                }
            }
        }
    }

    /// Settles every draw that the graph can certify.
    ///
    /// The certificate is two sets: positions that cannot be won, all of whose options cannot be
    /// lost, and positions that cannot be lost, each with an option that cannot be won. Starting
    /// from all expanded positions and striking out failures leaves the largest such pair. A
    /// position in both is a draw.
    pub fn certify_draws(&mut self, ledger: &mut Ledger, space: &Space, cx: &Cx) -> Result<()> {
        let mut may_win: Vec<bool> = vec![false; self.nodes.len()];
        let mut may_lose: Vec<bool> = may_win.clone();
        let mut safe_options: Vec<u32> = self.nodes.iter().map(|node| node.open).collect();
        let mut struck: Vec<(u32, bool)> = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            if matches!(node.stage, Stage::Fresh | Stage::Broken) {
                (may_win[id], may_lose[id]) = (true, true);
                struck.extend([(id as u32, true), (id as u32, false)]);
            }
        }
        while let Some((id, wins)) = struck.pop() {
            for parent in self
                .parents(id)
                .filter(|&parent| self.nodes[parent as usize].stage == Stage::Expanded)
            {
                cx.budget.spend(10)?;
                safe_options[parent as usize] -= u32::from(wins);
                let flag: &mut bool = match wins {
                    true if safe_options[parent as usize] > 0 => continue,
                    true => &mut may_lose[parent as usize],
                    false => &mut may_win[parent as usize],
                };
                if !std::mem::replace(flag, true) {
                    struck.push((parent, !wins));
                }
            }
        }
        let mut drawn: bool = false;
        // A draw among a position's options stays counted in `open`, so it can never be P.
        for (id, node) in self.nodes.iter_mut().enumerate() {
            if node.stage == Stage::Expanded && !may_win[id] && !may_lose[id] {
                node.stage = Stage::Settled;
                ledger.settle(node.key, Outcome::D, space);
                drawn = true;
            }
        }
        for (id, node) in
            self.nodes.iter().enumerate().filter(|&(id, _)| drawn && may_win[id] != may_lose[id])
        {
            let claim: Claim = if may_win[id] { Claim::CannotLose } else { Claim::CannotWin };
            // One half shown now and the other earlier make a draw.
            if ledger.half_drawn.insert(node.key, claim).is_some_and(|earlier| earlier != claim) {
                ledger.settle(node.key, Outcome::D, space);
            }
        }
        Ok(())
    }

    /// Explores outwards from all `targets` at once, up to `most` positions.
    pub fn flood(
        &mut self,
        targets: &[Key],
        most: usize,
        ledger: &mut Ledger,
        space: &mut Space,
        cx: &Cx,
    ) -> Result<()> {
        self.clear();
        targets.iter().for_each(|&target| _ = self.node(target));
        let mut next: usize = 0;
        while next < self.nodes.len().min(most) {
            self.expand(next as u32, ledger, space, cx)?;
            next += 1;
        }
        self.certify_draws(ledger, space, cx)
    }
}
