//! Fills a table for rules without loops, a block of heaps at a time, while the values stay small
//! enough for their set to be a word.

use super::general::General;
use super::{Engine, Holes};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::rules::{BLOCK, Blocks, Lanes};
use crate::solver::{Play, Store};

/// In a column of options, a heap that does not have this move.
const NO_MOVE: i32 = -1;
/// The bit that stands for all values from this one up.
const LARGE: u8 = 31;
/// The blocks in one thread's share, and the most shares that are begun together.
const SHARE: usize = 32;
const SHARES: usize = 16;

/// What is known of the options of a block before the heaps in it have values.
#[derive(Clone)]
struct Prepared {
    /// The values of the options that were in the table, as bits.
    seen: [u32; BLOCK],
    /// All ones where the heap before is an option.
    steps_down: [u32; BLOCK],
    /// The other options.
    near: Vec<Lanes>,
    /// The least distance to any option but the heap before; `None` if the block is declined.
    gap: Option<usize>,
}

pub struct Blockwise {
    /// For each share, the rules and its blocks.
    shares: Vec<(Blocks, Vec<Prepared>)>,
    /// The gap of the last block. As many heaps as that do not wait for each other.
    gap: usize,
    play: Play,
    /// For the blocks that it has to decline.
    general: General,
}

#[inline(always)]
fn bit(value: u8) -> u32 {
    1 << value.min(LARGE)
}

impl Prepared {
    const EMPTY: Self =
        Self { seen: [0; BLOCK], steps_down: [0; BLOCK], near: Vec::new(), gap: None };

    /// Gives the gap, unless a rule could fail in the block or a move goes up or into a hole.
    #[inline(always)]
    fn prepare(
        &mut self,
        rules: &mut Blocks,
        first: usize,
        known: &[u8],
        solid_from: usize,
    ) -> Option<usize> {
        (self.seen, self.steps_down) = ([0; BLOCK], [0; BLOCK]);
        self.near.clear();
        let mut gap = first;
        let drops_stays = rules.drops_stays;
        for column in rules.run(first)? {
            let (low, high) = column.bounds;
            let solid = low >= solid_from as i64;
            if column.own && column.plus == -1 && solid {
                for lane in 0..BLOCK {
                    self.steps_down[lane] |= if column.applies[lane] != 0 { u32::MAX } else { 0 };
                }
                continue;
            } else if high < 0 {
                continue;
            }
            gap = gap.min((first as i64 - high).max(0) as usize);
            if solid && high < known.len() as i64 {
                let mut found = [0_u8; BLOCK];
                let row = &known[low as usize..=high as usize];
                let row: &[u8; BLOCK] =
                    row.first_chunk().filter(|_| column.own).unwrap_or_else(|| {
                        for (value, heap) in found.iter_mut().zip(column.heaps) {
                            *value = known[(heap + column.plus) as u32 as usize];
                        }
                        &found
                    });
                for (lane, &value) in row.iter().enumerate() {
                    self.seen[lane] |= if column.applies[lane] != 0 { bit(value) } else { 0 };
                }
                continue;
            }
            let (mut options, mut wrong) = ([NO_MOVE; BLOCK], false);
            for (lane, kept) in options.iter_mut().enumerate() {
                let (heap, option) = ((first + lane) as i32, column.heaps[lane] + column.plus);
                let moves =
                    (column.applies[lane] != 0) & (option >= 0) & ((option != heap) | !drops_stays);
                wrong |= moves & ((option >= heap) | (option < solid_from as i32));
                *kept = if moves { option } else { NO_MOVE };
            }
            self.near.push((!wrong).then_some(options)?);
        }
        Some(gap)
    }

    /// Appends the values, unless one is too large.
    #[inline(always)]
    fn finish(&mut self, values: &mut Vec<u8>, terminal: u32) -> Option<()> {
        let (first, mut previous) = (values.len(), bit(*values.last()?));
        values.resize(first + BLOCK, 0);
        if self.near.is_empty() && terminal == 0 {
            // Each value is kept as its bit, which makes the chain from one heap to the next short.
            for lane in 0..BLOCK {
                let options = self.seen[lane] | (previous & self.steps_down[lane]);
                previous = !options & options.wrapping_add(1);
                self.seen[lane] = previous;
            }
            for (value, bit) in values[first..].iter_mut().zip(&self.seen) {
                *value = bit.trailing_zeros() as u8;
            }
        } else {
            for lane in 0..BLOCK {
                let mut options = self.seen[lane] | (previous & self.steps_down[lane]);
                for column in &self.near {
                    let option = column[lane];
                    options |=
                        u32::from(option != NO_MOVE) << values[option.max(0) as usize].min(LARGE);
                }
                let value = if options == 0 { terminal } else { options.trailing_ones() } as u8;
                (values[first + lane], previous) = (value, bit(value));
            }
        }
        let fits = values[first..].iter().fold(0, |most, &value| value.max(most)) < LARGE;
        values.truncate(if fits { first + BLOCK } else { first });
        fits.then_some(())
    }
}

impl Blockwise {
    pub fn new(rules: Blocks, play: Play, general: General) -> Self {
        Self { shares: vec![(rules, Vec::new())], gap: 0, play, general }
    }

    /// Appends `count` blocks, or as many as come before one that is declined.
    fn run(
        &mut self,
        values: &mut Vec<u8>,
        count: usize,
        solid_from: usize,
        budget: &Budget,
    ) -> Option<()> {
        let (first, simd, terminal) = (values.len(), budget.simd(), self.play.terminal());
        while self.shares.len() * SHARE < count {
            self.shares.push((self.shares[0].0.clone(), Vec::new()));
        }
        let shares = &mut self.shares[..count.div_ceil(SHARE)];
        budget.share(true, shares, |share, (rules, blocks)| {
            blocks.resize(SHARE.min(count - share * SHARE), Prepared::EMPTY);
            simd.run(
                #[inline(always)]
                || {
                    for (number, block) in (share * SHARE..).zip(blocks) {
                        block.gap =
                            block.prepare(rules, first + number * BLOCK, values, solid_from);
                    }
                },
            );
        });
        self.gap = 0;
        let mut gap = 0;
        for block in shares.iter_mut().flat_map(|(_, blocks)| blocks) {
            gap = block.gap?;
            simd.run(
                #[inline(always)]
                || block.finish(values, terminal),
            )?;
        }
        self.gap = gap;
        Some(())
    }
}

impl Engine for Blockwise {
    fn name(&self) -> &'static str {
        "a table, a block of heaps at a time"
    }

    fn fill(
        &mut self,
        values: &mut Store,
        holes: &mut Holes,
        length: usize,
        cx: &Cx,
    ) -> Result<()> {
        while values.len() < length && !holes.closed {
            cx.budget.progress("positions", values.len() as u64, 0);
            let count =
                (self.gap / BLOCK).clamp(1, SHARE * SHARES).min((length - values.len()) / BLOCK);
            cx.budget.spend(self.shares[0].0.work() * count as u64)?;
            let done = match values {
                Store::Bytes(bytes) if count > 0 => {
                    self.run(bytes, count, holes.solid_from(), cx.budget)
                }
                _ => None,
            };
            if done.is_none() {
                self.general.fill(values, holes, (values.len() + BLOCK).min(length), cx)?;
            }
        }
        Ok(())
    }

    fn overhead(&self, length: usize) -> usize {
        self.general.overhead(length)
    }
}
