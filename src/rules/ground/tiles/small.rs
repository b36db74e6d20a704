//! Lists the options of a part that fits one word. All options are split together, as one at a time most
//! of the time would go to branches that cannot be predicted.

use std::ops::Range;

use super::Tiles;
use super::bits::Bits;
use super::kernel::{Kernel, Tally};
use super::lanes::{Batch, LANES, Lanes};
use super::pieces::{Pieces, Spot, Way};
use crate::forms::Player;
use crate::rules::ground::images::{Images, TOGETHER, WORD_BITS, grouped};
use crate::rules::ground::lister::{Cut, Workspace, contested};
use crate::rules::{Key, Options};

pub struct Small {
    /// Those of the whole rows that fit a word.
    bits: usize,
    kernel: Kernel<u64>,
    /// For each bit, its row and its column.
    row_of: [u8; 64],
    column_of: [u8; 64],
    /// The images of all those rows,
    images: Images<1>,
    /// and for each height and width of a part, and each group that may have its least image, how to bring them to the corner.
    crops: Vec<Vec<Crop>>,
}

struct Crop {
    group: usize,
    shifts: [u64; TOGETHER],
    /// All ones for an image that is ruled out.
    bars: [u64; TOGETHER],
}

#[derive(Default)]
pub struct Scratch {
    /// The boards that are yet to be split.
    boards: Batch,
    parts: Batch,
    links: Vec<Lanes>,
    /// For each option, where its next part goes.
    places: Vec<u32>,
}

impl Small {
    pub fn new(pieces: &Pieces, ways: &[Way]) -> Self {
        let rows = WORD_BITS / pieces.stride();
        let bits = rows * pieces.stride();
        let mask = |has: &dyn Fn(usize) -> bool| {
            (0..bits).fold(0, |all, bit| all | u64::from(has(bit)) << bit)
        };
        let last = Spot { down: rows as i64 - 1, across: pieces.width as i64 - 1, plane: 0 };
        // The last cell of the rectangle that a way takes onto all the rows.
        let whole = |way: Way| {
            if way.transposes() {
                Spot { down: last.across, across: last.down, plane: 0 }
            } else {
                last
            }
        };
        let fits = |way: Way, spot: &Spot| {
            spot.down <= whole(way).down && spot.across <= whole(way).across
        };
        let share = |way: Way, nibble: usize, value: u64| {
            let spots =
                (0..4).filter(|bit| value >> bit & 1 == 1).map(|bit| pieces.spot(4 * nibble + bit));
            [spots
                .filter(|spot| fits(way, spot))
                .fold(0, |all, spot| all | 1 << pieces.bit(way.image(spot, whole(way))))]
        };
        let groups = grouped(ways, |way| way.swaps_players);
        let crops = |cell: usize| {
            let corner = pieces.spot(cell * pieces.planes);
            let shift = |way: Way| {
                (pieces.bit(way.image(corner, whole(way))) - pieces.bit(way.image(corner, corner)))
                    as u64
            };
            // An image with more rows is larger.
            let counts = |way: Way| {
                fits(way, &corner) && (!way.transposes() || corner.across <= corner.down)
            };
            let crop = |(group, (ways, _)): (usize, &([Way; TOGETHER], bool))| {
                let shifts = ways.map(|way| if counts(way) { shift(way) } else { 0 });
                let bars = ways.map(|way| if counts(way) { 0 } else { (1 << WORD_BITS) - 1 });
                bars.contains(&0).then_some(Crop { group, shifts, bars })
            };
            groups.iter().enumerate().filter_map(crop).collect()
        };
        Self {
            kernel: Kernel::new(pieces, bits, mask),
            row_of: std::array::from_fn(|bit| pieces.spot(bit).down as u8),
            column_of: std::array::from_fn(|bit| pieces.spot(bit).across as u8),
            images: Images::new(8, &groups, share),
            crops: (0..rows * pieces.width).map(crops).collect(),
            bits,
        }
    }

    /// The state as one word, if it fits.
    #[inline(always)]
    pub fn word(&self, state: &[u64]) -> Option<u64> {
        match *state {
            [] => Some(0),
            [word] if word >> self.bits == 0 => Some(word),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn tally(&self, part: u64, sides: usize) -> Tally {
        self.kernel.tally(&Lanes([part]), sides, |tokens| tokens.0[0].count_ones().into())
    }

    /// The moves that Left and Right have on each board.
    #[inline(always)]
    fn moves(&self, boards: Lanes) -> [Lanes; 2] {
        let mut moves = [Lanes::default(); 2];
        for (moves, share) in moves.iter_mut().zip(&self.kernel.shares) {
            for stencil in &self.kernel.stencils[share.clone()] {
                *moves = moves.with(stencil.matches(&boards), |sum, matches| {
                    sum + u64::from(matches.count_ones())
                });
            }
        }
        moves
    }
}

impl Tiles {
    /// The key of a part that is not empty. `columns` has the bits of all its rows in one, and it lies within `bytes`.
    #[inline(always)]
    fn key_with(&self, part: u64, columns: u64, bytes: usize, workspace: &Workspace) -> Key {
        let Small { row_of, column_of, images, crops, .. } = &self.small;
        let [top, bottom] = [part.trailing_zeros(), 63 - part.leading_zeros()]
            .map(|bit| usize::from(row_of[bit as usize % 64]));
        let [left, right] = [columns.trailing_zeros(), 63 - columns.leading_zeros()]
            .map(|bit| usize::from(column_of[bit as usize % 64]));
        let Pieces { width, planes, .. } = self.pieces;
        let groups = crops[(bottom - top) * width + right - left].iter().map(
            |Crop { group, shifts, bars }| {
                let crop = |images: &mut [[u64; 1]; TOGETHER]| {
                    for lane in 0..TOGETHER {
                        images[lane][0] = (images[lane][0] >> (shifts[lane] % 64)) | bars[lane];
                    }
                };
                (*group, crop)
            },
        );
        let least = images.least([part >> ((top * width + left) * planes)], bytes, groups);
        workspace.keys.key(workspace.lister, &least.state, least.is_negated)
    }

    #[inline(always)]
    fn columns<const N: usize>(&self, mut parts: Lanes<N>) -> Lanes<N> {
        let mut distance = self.pieces.stride();
        while distance < self.small.bits {
            parts = parts.or(&parts.down(distance as u32));
            distance *= 2;
        }
        parts.within(&(u64::MAX >> (64 - self.pieces.stride())))
    }

    pub(super) fn small_key(&self, part: u64, workspace: &Workspace) -> Key {
        self.key_with(part, self.columns(Lanes([part])).0[0], 8, workspace)
    }

    /// Puts the board after each move of a stage into `boards`, and returns whether more moves follow.
    #[inline(always)]
    fn make_moves(
        &self,
        tokens: u64,
        mover: Player,
        stage: &Range<usize>,
        boards: &mut Batch,
    ) -> bool {
        let kernel = &self.small.kernel;
        let mut moves = 0;
        for stencil in &kernel.stencils[kernel.shares[mover as usize].clone()] {
            let mut anchors = stencil.matches(&Lanes([tokens])).0[0];
            let end = moves + anchors.count_ones() as usize;
            for _ in moves..end.min(stage.start) {
                anchors &= anchors - 1;
            }
            for first in (moves.max(stage.start)..end.min(stage.end)).step_by(LANES) {
                let mut each = Lanes::default();
                for anchor in &mut each.0 {
                    *anchor = anchors & anchors.wrapping_neg();
                    anchors ^= *anchor;
                }
                boards.push_options(
                    stencil.play(&Lanes([tokens; LANES]), &each),
                    LANES.min(end.min(stage.end) - first),
                );
            }
            moves = end;
        }
        moves > stage.end
    }

    /// Takes one part from each board, and puts the rest of it at the end of the queue.
    #[inline(always)]
    fn split(&self, Scratch { boards, parts, links, .. }: &mut Scratch, splits: bool) {
        let kernel = &self.small.kernel;
        links.resize(kernel.steps.len(), Lanes::default());
        let mut first = 0;
        while first < boards.length {
            let count = LANES.min(boards.length - first);
            let options = boards.options_from(first);
            let tokens = boards.lanes(first);
            if splits {
                let live = kernel.live(&tokens, Some(links));
                let part = kernel.first_part(&live, links);
                parts.push(part.and(&tokens), &options);
                boards.push(live.xor(&part).and(&tokens), &options);
            } else {
                parts.push(kernel.live(&tokens, None).and(&tokens), &options);
            }
            first += count;
        }
    }

    #[inline(always)]
    fn list(
        &self,
        tokens: u64,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> u64 {
        let scratch = &mut workspace.scratch.tiles.small;
        // No board has more parts, nor any piece more matches, than there are tokens.
        let size = tokens.count_ones() as usize;
        let most = self.small.kernel.stencils.len() * size * (size + 2);
        scratch.boards.reset(most);
        scratch.parts.reset(most);
        into.has_more = self.make_moves(tokens, mover, &into.stage, &mut scratch.boards);
        let mut places = std::mem::take(&mut scratch.places);
        places.clear();
        places.resize(scratch.boards.length, 0);
        self.split(scratch, self.splits(cut));

        let parts = &workspace.scratch.tiles.small.parts;
        parts.options().iter().for_each(|&option| places[option as usize] += 1);
        let mut end = into.parts.len() as u32;
        into.ends.extend(places.iter_mut().map(|place| {
            end += std::mem::replace(place, end);
            end
        }));
        into.parts.resize(end as usize, 0);
        let is_contested = into.wants_weights && self.is_contested(cut);
        if is_contested {
            into.weights.resize(end as usize, 0);
        }
        // Tokens stay on their cells.
        let bytes = ((tokens | 1).ilog2() as usize + self.pieces.planes).div_ceil(8).min(8);
        for (batch, options) in parts.options().chunks(LANES).enumerate() {
            let lanes = parts.lanes(LANES * batch);
            let columns = self.columns(lanes);
            if is_contested {
                let [left, right] = self.small.moves(lanes);
                for (lane, &option) in options.iter().enumerate() {
                    into.weights[places[option as usize] as usize] =
                        contested([left.0[lane], right.0[lane]], mover);
                }
            }
            for (lane, &option) in options.iter().enumerate() {
                let place = &mut places[option as usize];
                into.parts[*place as usize] =
                    self.key_with(lanes.0[lane], columns.0[lane], bytes, workspace);
                *place += 1;
            }
        }
        let work = 100 + (16 + self.small.kernel.stencils.len() as u64 * 2) * parts.length as u64;
        workspace.scratch.tiles.small.places = places;
        work
    }

    pub(super) fn list_small(
        &self,
        tokens: u64,
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> u64 {
        workspace.simd.run(
            #[inline(always)]
            || self.list(tokens, mover, cut, into, workspace),
        )
    }
}
