//! Lists the options of a part of any size, one at a time.

use std::sync::{Arc, Mutex};

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashMap;

use super::Tiles;
use super::kernel::{Kernel, Tally};
use super::pieces::{Spot, Way};
use crate::forms::Player;
use crate::rules::ground::engine::{Bench, Cut, contested};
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

/// Parts as they came, each with the number of its engine. Turning a long one takes far longer than this.
#[derive(Default)]
pub struct Scratch {
    parts: HashMap<(usize, UBig), Part>,
    words: usize,
}

pub fn number(state: &[u64]) -> UBig {
    UBig::from_le_bytes(&state.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

fn words(number: &UBig) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    number.to_le_bytes().chunks(8).map(word).collect()
}

fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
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
    fn large_key(&self, part: &UBig, bench: &Bench) -> Key {
        let words = words(part);
        if let Some(word) = self.small.word(&words) {
            return self.small_key(word, bench);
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
        bench.keys.key(bench.engine, &self::words(&least), is_negated)
    }

    fn large_part(&self, tokens: UBig, bench: &mut Bench) -> Part {
        let stride = self.pieces.stride();
        let above = tokens.trailing_zeros().unwrap_or(0) / stride * stride;
        let own = (bench.engine, tokens >> above);
        if let Some(&known) = bench.scratch.tiles.large.parts.get(&own) {
            return known;
        }
        let part = Part { key: self.large_key(&own.1, bench), tally: self.large_tally(&own.1) };
        let scratch = &mut bench.scratch.tiles.large;
        scratch.words += 8 + own.1.bit_len() / 64;
        if scratch.words > REMEMBERED {
            *scratch = Scratch::default();
        }
        scratch.parts.insert(own, part);
        part
    }

    fn parts_by(
        &self,
        kernel: &Kernel<UBig>,
        tokens: &UBig,
        splits: bool,
        bench: &mut Bench,
    ) -> Vec<Part> {
        let mut links = vec![UBig::ZERO; kernel.steps.len()];
        let mut live = kernel.live(tokens, splits.then_some(&mut links));
        let mut parts = Vec::new();
        while !live.is_zero() {
            let part = if splits { kernel.first_part(&live, &links) } else { live.clone() };
            live ^= &part;
            parts.push(self.large_part(part & tokens, bench));
        }
        parts
    }

    /// The parts of some tokens, or if it is not to split them, all that are live as one.
    pub(super) fn large_parts(&self, tokens: &UBig, splits: bool, bench: &mut Bench) -> Vec<Part> {
        self.parts_by(&self.kernel(tokens), tokens, splits, bench)
    }

    pub(super) fn list_large(
        &self,
        tokens: &UBig,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        bench: &mut Bench,
    ) -> u64 {
        let kernel = self.kernel(tokens);
        let first = into.len();
        for shape in &kernel.shapes[kernel.shares[mover as usize].clone()] {
            for anchor in ones(&words(&shape.matches(tokens))) {
                let next = shape.play(tokens, &(UBig::ONE << anchor));
                for part in self.parts_by(&kernel, &next, self.splits(cut), bench) {
                    let Tally { weight, moves } = part.tally;
                    into.add_part(
                        part.key,
                        if self.is_contested(cut) { contested(moves, mover) } else { weight },
                    );
                }
                into.close();
            }
        }
        let each = 500 + self.pieces.spots() as u64 * (60 + tokens.bit_len() as u64 / 16);
        200 + each * (into.len() - first) as u64
    }
}
