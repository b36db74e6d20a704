//! Matches, moves, dead tokens and parts, by shifting whole sets of tokens.

use std::ops::Range;

use itertools::Itertools;

use super::bits::Bits;
use super::pieces::{Piece, Pieces, Spot};

/// A token of a piece other than its anchor, which is the first that it needs.
struct Reach<M> {
    /// The anchors for which it is within the width of the board.
    anchors: M,
    /// It lies so many bits after the anchor, or else before it.
    after: u32,
    before: u32,
    /// The number of that distance among the steps.
    step: usize,
}

impl<M> Reach<M> {
    #[inline(always)]
    fn of<B: Bits<Mask = M>>(&self, anchors: &B) -> B {
        anchors.clone().within(&self.anchors).up(self.after).down(self.before)
    }
}

pub struct Stencil<M> {
    /// The anchors for which all that it needs is within the width of the board.
    anchors: M,
    /// How far after the anchor the other tokens that it needs lie.
    needs: Vec<u32>,
    clears_anchor: bool,
    /// All the tokens that it touches, and which of those it clears and sets.
    reaches: Vec<Reach<M>>,
    clears: Vec<usize>,
    sets: Vec<usize>,
}

impl<M> Stencil<M> {
    /// The anchors at which it has all that it needs.
    #[inline(always)]
    pub fn matches<B: Bits<Mask = M>>(&self, tokens: &B) -> B {
        let mut matches = tokens.clone().within(&self.anchors);
        for &distance in &self.needs {
            matches = matches.and(&tokens.clone().down(distance));
        }
        matches
    }

    /// The tokens after it is played at an anchor.
    #[inline(always)]
    pub fn play<B: Bits<Mask = M>>(&self, tokens: &B, anchor: &B) -> B {
        let mut cleared = if self.clears_anchor { anchor.clone() } else { B::default() };
        for &reach in &self.clears {
            cleared = cleared.or(&self.reaches[reach].of(anchor));
        }
        self.with_sets(cleared.and(tokens).xor(tokens), anchor)
    }

    #[inline(always)]
    fn with_sets<B: Bits<Mask = M>>(&self, mut tokens: B, anchors: &B) -> B {
        for &reach in &self.sets {
            tokens = tokens.or(&self.reaches[reach].of(anchors));
        }
        tokens
    }
}

/// What is counted in a part to guess how it will play.
#[derive(Clone, Copy)]
pub struct Tally {
    /// How hard it is to solve: its tokens and its moves, and more for tokens that are free on all sides.
    pub weight: u32,
    /// Left's and Right's.
    pub moves: [u64; 2],
}

/// The pieces on a board of some length.
pub struct Kernel<M> {
    pub stencils: Vec<Stencil<M>>,
    /// Those of Left and of Right.
    pub shares: [Range<usize>; 2],
    /// The distances between tokens that a piece joins.
    pub steps: Vec<u32>,
    sets_any: bool,
}

impl<M> Kernel<M> {
    /// `mask` makes the set of those among the board's `bits` that pass a test.
    pub fn new(pieces: &Pieces, bits: usize, mask: impl Fn(&dyn Fn(usize) -> bool) -> M) -> Self {
        let mut steps = Vec::new();
        let mut stencil = |piece: &Piece| {
            let anchor = *piece.needs.first().expect("a move needs a token");
            let distance = |spot: Spot| pieces.bit(spot) - pieces.bit(anchor);
            let is_near = |spot: &Spot| distance(*spot).unsigned_abs() < bits as u64;
            let anchors = |spots: &[Spot]| {
                mask(&|bit| {
                    let at = pieces.spot(bit);
                    let fits = |spot: &Spot| {
                        (0..pieces.width as i64).contains(&(at.across + spot.across))
                            && is_near(spot)
                    };
                    at.plane == anchor.plane && spots.iter().all(fits)
                })
            };
            let touched = piece.needs.iter().chain(&piece.clears).chain(&piece.sets).copied();
            let touched =
                touched.filter(|spot| *spot != anchor && is_near(spot)).unique().collect_vec();
            let mut reach = |&spot: &Spot| {
                let length = distance(spot).unsigned_abs() as u32;
                steps.extend((!steps.contains(&length)).then_some(length));
                Reach {
                    anchors: anchors(&[spot]),
                    after: distance(spot).max(0) as u32,
                    before: (-distance(spot)).max(0) as u32,
                    step: steps.iter().position(|&step| step == length).unwrap_or(0),
                }
            };
            let needs = piece.needs.iter().skip(1).filter(|spot| is_near(spot));
            Stencil {
                anchors: anchors(&Vec::from_iter(piece.needs.iter().copied())),
                needs: needs.map(|&spot| distance(spot).max(0) as u32).collect(),
                clears_anchor: piece.clears.contains(&anchor),
                reaches: touched.iter().map(&mut reach).collect(),
                clears: touched.iter().positions(|spot| piece.clears.contains(spot)).collect(),
                sets: touched.iter().positions(|spot| piece.sets.contains(spot)).collect(),
            }
        };
        let stencils = pieces.all.iter().map(&mut stencil).collect();
        let lefts = pieces.all.partition_point(|piece| piece.side == 0);
        let rights = if pieces.sides == 1 { 0..lefts } else { lefts..pieces.all.len() };
        let sets_any = pieces.all.iter().any(|piece| !piece.sets.is_empty());
        Self { stencils, shares: [0..lefts, rights], steps, sets_any }
    }

    #[inline(always)]
    pub fn tally<B: Bits<Mask = M>>(
        &self,
        part: &B,
        sides: usize,
        count: impl Fn(&B) -> u64,
    ) -> Tally {
        let mut moves = [0; 2];
        let mut inner = part.clone();
        for (moves, share) in moves.iter_mut().zip(&self.shares).take(sides) {
            for stencil in &self.stencils[share.clone()] {
                let matches = stencil.matches(part);
                *moves += count(&matches);
                inner = stencil
                    .reaches
                    .iter()
                    .fold(inner.and(&matches), |inner, reach| inner.and(&reach.of(&matches)));
            }
        }
        Tally { weight: (count(part) + moves[0] + moves[1] + 3 * count(&inner)) as u32, moves }
    }

    /// The tokens that are there or could be set, if no move cleared any. No others can ever be there.
    #[inline(always)]
    fn reachable<B: Bits<Mask = M>>(&self, tokens: &B) -> B {
        let mut reached = tokens.clone();
        let mut may_grow = self.sets_any;
        while may_grow {
            let before = reached.clone();
            for stencil in &self.stencils {
                let matches = stencil.matches(&reached);
                reached = stencil.with_sets(reached, &matches);
            }
            may_grow = reached != before;
        }
        reached
    }

    /// The tokens that some move may still need. Any other makes no difference to play. With `links`, each
    /// step gets the lower ends of the pairs of those that such a move joins.
    #[inline(always)]
    pub fn live<B: Bits<Mask = M>>(&self, tokens: &B, mut links: Option<&mut [B]>) -> B {
        let reachable = self.reachable(tokens);
        let mut live = B::default();
        if let Some(links) = &mut links {
            links.fill(B::default());
        }
        for stencil in &self.stencils {
            let matches = stencil.matches(&reachable);
            live = live.or(&matches);
            for &distance in &stencil.needs {
                live = live.or(&matches.clone().up(distance));
            }
            if let Some(links) = &mut links {
                for reach in &stencil.reaches {
                    let link = &mut links[reach.step];
                    *link = matches.clone().within(&reach.anchors).down(reach.before).or(link);
                }
            }
        }
        if let Some(links) = links {
            for (link, &step) in links.iter_mut().zip(&self.steps) {
                *link = live.clone().down(step).and(&live).and(link);
            }
        }
        live
    }

    /// The live tokens that are joined to the first. No move that can ever be made touches both one of
    /// them and another live token, so they are a game of their own.
    #[inline(always)]
    pub fn first_part<B: Bits<Mask = M>>(&self, live: &B, links: &[B]) -> B {
        let mut part = live.first();
        loop {
            let before = part.clone();
            for (link, &step) in links.iter().zip(&self.steps) {
                part = part.spread(link, step);
            }
            if part == *live || part == before {
                return part;
            }
        }
    }
}
