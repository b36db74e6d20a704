//! Lists the options of a part of any size, one at a time.

use std::sync::{Arc, Mutex};

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::Tiles;
use super::kernel::{Kernel, Tally};
use super::pieces::{Spot, Way};
use crate::forms::Player;
use crate::number::ones;
use crate::rules::ground::lister::{Cut, Workspace, contested};
use crate::rules::{Key, Options};

/// The words of the parts that one thread remembers.
const REMEMBERED: usize = 1 << 20;

/// The kernel for the longest board so far, with the bits of that.
#[derive(Default)]
pub struct Large(Mutex<Option<(usize, Arc<Kernel<UBig>>)>>);

#[derive(Clone, Copy)]
pub struct Part {
    pub key: Key,
    tally: Tally,
}

type Parts = SmallVec<[Part; 2]>;

/// Tokens that begin in the first row, with the number of their lister and whether they are to be split.
#[derive(PartialEq, Eq, Hash)]
struct Stretch {
    lister: usize,
    splits: bool,
    tokens: UBig,
}

/// The parts of recent stretches. Finding those, and turning a long one, takes far longer than this.
#[derive(Default)]
pub struct Scratch {
    parts: HashMap<Stretch, Parts>,
    words: usize,
    /// That of finding parts, which is yet to be counted.
    work: u64,
}

pub fn number(state: &[u64]) -> UBig {
    UBig::from_le_bytes(&state.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

fn words(number: &UBig) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    number.to_le_bytes().chunks(8).map(word).collect()
}

impl Tiles {
    /// A kernel whose masks cover these tokens.
    fn kernel(&self, tokens: &UBig) -> Arc<Kernel<UBig>> {
        let mut known = self.large.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let needed = tokens.bit_len() + self.pieces.stride();
        known.take_if(|(bits, _)| *bits < needed);
        let make = || {
            let bits = needed.next_power_of_two().max(128);
            let mask = |has: &dyn Fn(usize) -> bool| {
                let mut mask = UBig::ZERO;
                (0..bits).rev().filter(|&bit| has(bit)).for_each(|bit| mask.set_bit(bit));
                mask
            };
            (bits, Kernel::new(&self.pieces, bits, mask).into())
        };
        known.get_or_insert_with(make).1.clone()
    }

    pub(super) fn large_tally(&self, part: &UBig) -> Tally {
        self.kernel(part).tally(part, self.pieces.sides, |tokens| tokens.count_ones() as u64)
    }

    /// The key of the least image of a part that begins in the first row.
    fn large_key(&self, part: &UBig, workspace: &Workspace) -> Key {
        let words = words(part);
        if let Some(word) = self.small.word(&words) {
            return self.small_key(word, workspace);
        }
        let mut spots: Vec<_> = ones(&words).map(|bit| self.pieces.spot(bit)).collect();
        let left = spots.iter().map(|spot| spot.across).min().unwrap_or(0);
        let mut corner = Spot { down: 0, across: 0, plane: 0 };
        for spot in &mut spots {
            spot.across -= left;
            corner = Spot { down: spot.down, across: corner.across.max(spot.across), plane: 0 };
        }
        let image = |way: &Way| {
            let rows = 1 + if way.transposes() { corner.across } else { corner.down };
            let mut image = vec![0_u64; (rows as usize * self.pieces.stride()).div_ceil(64)];
            for &spot in &spots {
                let bit = self.pieces.bit(way.image(spot, corner)) as usize;
                image[bit / 64] |= 1 << (bit % 64);
            }
            (number(&image), way.swaps_players)
        };
        let fitting = self
            .ways
            .iter()
            .filter(|way| !way.transposes() || corner.down < self.pieces.width as i64);
        let (least, is_negated) = fitting.map(image).min().expect("the identity is a way");
        workspace.keys.key(workspace.lister, &self::words(&least), is_negated)
    }

    fn without_empty_rows(&self, tokens: UBig) -> UBig {
        let stride = self.pieces.stride();
        let above = tokens.trailing_zeros().unwrap_or(0) / stride * stride;
        tokens >> above
    }

    /// The parts of some tokens, or if it is not to split them, all that are live as one.
    pub(super) fn large_parts(
        &self,
        tokens: UBig,
        splits: bool,
        workspace: &mut Workspace,
    ) -> Parts {
        let stretch =
            Stretch { lister: workspace.lister, splits, tokens: self.without_empty_rows(tokens) };
        if let Some(known) = workspace.scratch.tiles.large.parts.get(&stretch) {
            return known.clone();
        }
        let kernel = self.kernel(&stretch.tokens);
        let mut links = vec![UBig::ZERO; kernel.steps.len()];
        let mut live = kernel.live(&stretch.tokens, splits.then_some(&mut links));
        let mut parts = Parts::new();
        while !live.is_zero() {
            let part = if splits { kernel.first_part(&live, &links) } else { live.clone() };
            live ^= &part;
            let part = self.without_empty_rows(part & &stretch.tokens);
            parts.push(Part {
                key: self.large_key(&part, workspace),
                tally: self.large_tally(&part),
            });
        }
        let scratch = &mut workspace.scratch.tiles.large;
        scratch.words += 12 + stretch.tokens.bit_len() / 64;
        scratch.work += 1000
            + (self.pieces.spots() * 100 + self.ways.len() * 5 * stretch.tokens.count_ones())
                as u64;
        if scratch.words > REMEMBERED {
            scratch.parts.clear();
            scratch.words = 0;
        }
        scratch.parts.insert(stretch, parts.clone());
        parts
    }

    pub(super) fn list_large(
        &self,
        tokens: &UBig,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> u64 {
        let kernel = self.kernel(tokens);
        let splits = self.splits(cut);
        // No move reaches across a gap this wide, wherever in their cells the tokens beside it are.
        let gap = kernel.steps.iter().max().map_or(0, |&step| step as usize)
            + 2 * (self.pieces.planes - 1);
        let first = into.len();
        for stencil in &kernel.stencils[kernel.shares[mover as usize].clone()] {
            for anchor in ones(&words(&stencil.matches(tokens))) {
                let next = stencil.play(tokens, &(UBig::ONE << anchor));
                let (before, after) = next.clone().split_bits(anchor);
                let is_parted = after
                    .trailing_zeros()
                    .is_some_and(|empty| anchor + empty >= before.bit_len() + gap);
                let stretches = if splits && is_parted {
                    [before, after << (anchor % self.pieces.stride())]
                } else {
                    [next, UBig::ZERO]
                };
                for stretch in stretches.into_iter().filter(|stretch| !stretch.is_zero()) {
                    for Part { key, tally } in self.large_parts(stretch, splits, workspace) {
                        into.add_part(
                            key,
                            if self.is_contested(cut) {
                                contested(tally.moves, mover)
                            } else {
                                tally.weight
                            },
                        );
                    }
                }
                into.close();
            }
        }
        let each = 500 + tokens.bit_len() as u64 / 8;
        each * (into.len() - first) as u64 + std::mem::take(&mut workspace.scratch.tiles.large.work)
    }
}
