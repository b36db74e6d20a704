//! Lists the options of a part that fits one word. All options are split and turned together, as one
//! at a time most of the time would go to branches that cannot be predicted.

use std::sync::Arc;

use once_cell::unsync::OnceCell;

use super::cells::{Cells, Geometry};
use super::lanes::{LANES, Lanes};
use super::{NEGATED, PACKED, Pieces};
use crate::cpu::Simd;
use crate::forms::Player;
use crate::rules::{Key, Options};

/// The parts whose standard form is remembered, as finding it takes a transposition.
const TURNED: usize = 1 << 12;

pub fn unpack(key: Key) -> Cells<u64, 1> {
    let columns = (key >> PACKED) as u32;
    let bits = key & ((1 << PACKED) - 1);
    Cells { rows: (bits.ilog2() / columns + 1) as usize, columns: columns as usize, planes: [bits] }
}

fn pack(part: &Cells<u64, 1>) -> Key {
    (part.columns as Key) << PACKED | part.planes[0]
}

/// A cell of a piece other than its anchor, on a board of one size.
struct Offset {
    /// The anchors for which it is on the board.
    anchors: u64,
    /// It lies so many places after the anchor, or else before it.
    after: u32,
    before: u32,
    reads: bool,
    kills: bool,
}

impl Offset {
    #[inline(always)]
    fn of(&self, anchors: Lanes) -> Lanes {
        (anchors & self.anchors) << self.after >> self.before
    }
}

struct Piece {
    kills_anchor: bool,
    offsets: Vec<Offset>,
}

impl Piece {
    /// The anchors at which it matches. A cell that is read never lies before the anchor.
    #[inline(always)]
    fn matches(&self, cells: Lanes) -> Lanes {
        let mut matches = cells;
        for offset in self.offsets.iter().filter(|offset| offset.reads) {
            matches = matches & (cells >> offset.after) & offset.anchors;
        }
        matches
    }
}

/// The pieces on a board of one size.
struct Frame {
    rows: u32,
    columns: u32,
    pieces: Vec<Piece>,
    row_of: [u8; 64],
}

/// Cells that a match joins to those `step` places after them.
#[derive(Clone, Copy)]
struct Link {
    cells: Lanes,
    step: u32,
}

impl Frame {
    fn new(rows: usize, columns: usize, moves: &Pieces) -> Self {
        let geometry = Geometry::<u64>::new(rows as i64, columns as i64, &moves.all);
        let pieces = geometry.0.iter().map(|reaches| {
            // A cell that is a word or more away is off the board for every anchor.
            let offsets = reaches[1..].iter().map(|reach| Offset {
                anchors: reach.anchors,
                after: reach.distance.clamp(0, 63) as u32,
                before: (-reach.distance).clamp(0, 63) as u32,
                reads: reach.reads.is_some(),
                kills: reach.kills,
            });
            Piece { kills_anchor: reaches[0].kills, offsets: offsets.collect() }
        });
        Self {
            rows: rows as u32,
            columns: columns as u32,
            pieces: pieces.collect(),
            row_of: std::array::from_fn(|place| (place / columns) as u8),
        }
    }

    /// The cells that some match reads, and the part among them that has the first.
    #[inline(always)]
    fn first_part(&self, cells: Lanes, links: &mut Vec<Link>) -> [Lanes; 2] {
        let mut live = Lanes::default();
        links.clear();
        for piece in &self.pieces {
            let matches = piece.matches(cells);
            live = live | matches;
            for offset in &piece.offsets {
                if offset.reads {
                    live = live | matches << offset.after;
                }
                let cells = (matches & offset.anchors) >> offset.before;
                links.push(Link { cells, step: offset.after | offset.before });
            }
        }
        // A cell that a match only kills is joined to it if any match reads that cell.
        for link in links.iter_mut() {
            link.cells = link.cells & live & (live >> link.step);
        }
        let mut part = live.map(|cells| cells & cells.wrapping_neg());
        loop {
            let before = part;
            for &Link { cells, step } in links.iter() {
                part = part | (part >> step) & cells;
                part = part
                    | match step {
                        // A carry runs along a whole row.
                        1 => (part & cells).with(cells, u64::wrapping_add) ^ cells,
                        _ => (part & cells) << step,
                    };
            }
            if (part ^ before).is_zero() || (part ^ live).is_zero() {
                return [live, part];
            }
        }
    }

    /// How hard parts are to solve: their cells and their moves, and more for cells that are free on
    /// all sides.
    #[inline(always)]
    fn weights(&self, parts: Lanes) -> Lanes {
        let plus = |sum: u64, cells: u64| sum + u64::from(cells.count_ones());
        let mut weights = Lanes::default().with(parts, plus);
        let mut inner = parts;
        for piece in &self.pieces {
            let matches = piece.matches(parts);
            weights = weights.with(matches, plus);
            inner = inner & matches;
            for offset in &piece.offsets {
                inner = inner & offset.of(matches);
            }
        }
        weights.with(inner, |sum, cells| sum + 3 * u64::from(cells.count_ones()))
    }

    /// Each part in the least rectangle around it, as the least of its images among `ways` that keep
    /// rows as rows. With the keys come, as bits, the lanes that are at least as high as they are wide.
    #[inline(always)]
    fn upright(&self, parts: Lanes, ways: u8) -> (Lanes, u32) {
        let Self { rows, columns, .. } = *self;
        let whole_row = (1 << columns) - 1;
        let mut used = Lanes::default();
        let mut flipped = Lanes::default();
        for row in 0..rows {
            let cells = (parts >> (row * columns)) & whole_row;
            used = used | cells;
            flipped = flipped << columns | cells;
        }
        let turn = |parts: Lanes| parts.map(u64::reverse_bits) >> (64 - rows * columns);
        let images = [parts, turn(flipped), flipped, turn(parts)];
        let mut least = Lanes::default();
        let mut widths = Lanes::default();
        let mut are_high = 0;
        for lane in 0..LANES {
            // A lane that is not in use is empty, and gives a key that nobody reads.
            let part = parts.0[lane].max(1);
            let used = used.0[lane].max(1);
            let top = u32::from(self.row_of[part.trailing_zeros() as usize % 64]);
            let bottom = u32::from(self.row_of[part.ilog2() as usize]);
            let left = used.trailing_zeros();
            let right = used.ilog2();
            let above = [top * columns, (rows - 1 - bottom) * columns];
            let beside = [left, columns - 1 - right];
            let image = |way: usize| {
                let cropped = images[way].0[lane] >> (above[way / 2] + beside[way % 2]);
                if ways >> way & 1 == 1 { cropped } else { u64::MAX }
            };
            // Which image is least does not depend on the empty columns, so they are dropped last.
            least.0[lane] = image(0).min(image(1)).min(image(2).min(image(3)));
            widths.0[lane] = (right - left + 1).into();
            are_high |= u32::from(bottom - top >= right - left) << lane;
        }
        let mut keys = Lanes::default();
        for row in (0..rows).rev() {
            keys = keys.with(widths, |key, width| key << (width % 64))
                | (least >> (row * columns)) & whole_row;
        }
        (keys | widths << PACKED as u32, are_high)
    }
}

/// Numbers, each with the option that it belongs to, with room for a whole vector after the last.
#[derive(Default)]
struct Batch {
    cells: Vec<u64>,
    options: Vec<u32>,
    length: usize,
}

impl Batch {
    fn reset(&mut self, most: usize) {
        self.cells.resize(self.cells.len().max(most + 2 * LANES), 0);
        self.options.resize(self.cells.len(), 0);
        self.length = 0;
    }

    /// Appends those that are not empty. To save a branch, the others are written and then written over.
    #[inline(always)]
    fn push(&mut self, cells: Lanes, options: &[u32; LANES]) {
        let room = self.length..self.length + LANES;
        let own_cells = &mut self.cells[room.clone()];
        let own_options = &mut self.options[room];
        let mut count = 0;
        for (cells, &option) in cells.0.into_iter().zip(options) {
            own_cells[count % LANES] = cells;
            own_options[count % LANES] = option;
            count += usize::from(cells != 0);
        }
        self.length += count;
    }

    /// The lanes past the end are empty.
    #[inline(always)]
    fn lanes(&self, first: usize) -> Lanes {
        let mut lanes = Lanes::default();
        lanes.0.copy_from_slice(&self.cells[first..first + LANES]);
        let numbers = Lanes(std::array::from_fn(|lane| (first + lane) as u64));
        lanes.with(numbers, |cells, number| if number < self.length as u64 { cells } else { 0 })
    }
}

/// What one thread needs to list the options of small parts.
pub struct SmallBoards {
    moves: Arc<Pieces>,
    /// By the number of columns, and then of rows.
    frames: Vec<OnceCell<Vec<OnceCell<Box<Frame>>>>>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    /// The boards that are yet to be split.
    boards: Batch,
    parts: Batch,
    links: Vec<Link>,
    /// For each option, where its next part goes.
    places: Vec<u32>,
    /// Keys of upright parts, each with that of its standard form.
    turned: Vec<[Key; 2]>,
}

/// The key of the least image of a part. Where an image swaps the players, it may be [`NEGATED`].
#[inline(never)]
fn standard(key: Key, moves: &Pieces) -> Key {
    let part = unpack(key);
    let least = part.clone().least(moves.symmetries);
    match (moves.swaps != 0).then(|| part.least(moves.swaps)) {
        Some(swapped) if swapped < least => pack(&swapped) | NEGATED,
        _ => pack(&least),
    }
}

fn frame<'f>(
    frames: &'f [OnceCell<Vec<OnceCell<Box<Frame>>>>],
    key: Key,
    moves: &Pieces,
) -> &'f Frame {
    let Cells { rows, columns, .. } = unpack(key);
    let by_rows =
        frames[columns].get_or_init(|| (0..=PACKED / columns).map(|_| OnceCell::new()).collect());
    by_rows[rows].get_or_init(|| Frame::new(rows, columns, moves).into())
}

impl Scratch {
    /// Puts the board after each move into `boards`, and returns the number of moves.
    #[inline(always)]
    fn make_moves(&mut self, cells: u64, pieces: &[Piece]) -> usize {
        let mut count = 0;
        for piece in pieces {
            let mut anchors = piece.matches(Lanes([cells; LANES])).0[0];
            let end = count + anchors.count_ones() as usize;
            for first in (count..end).step_by(LANES) {
                let mut each = Lanes::default();
                for anchor in &mut each.0 {
                    *anchor = anchors & anchors.wrapping_neg();
                    anchors ^= *anchor;
                }
                let mut killed = if piece.kills_anchor { each } else { Lanes::default() };
                for offset in piece.offsets.iter().filter(|offset| offset.kills) {
                    killed = killed | offset.of(each);
                }
                let boards = killed.map(|killed| cells & !killed);
                let options: [_; LANES] = std::array::from_fn(|lane| (first + lane) as u32);
                self.boards.cells[first..first + LANES].copy_from_slice(&boards.0);
                self.boards.options[first..first + LANES].copy_from_slice(&options);
            }
            count = end;
        }
        self.boards.length = count;
        count
    }

    /// Takes one part from each board, and puts the rest of it at the end of the queue.
    #[inline(always)]
    fn split(&mut self, frame: &Frame) {
        let mut first = 0;
        while first < self.boards.length {
            let count = LANES.min(self.boards.length - first);
            let [live, part] = frame.first_part(self.boards.lanes(first), &mut self.links);
            let options = std::array::from_fn(|lane| self.boards.options[first..][..LANES][lane]);
            self.parts.push(part, &options);
            self.boards.push(live ^ part, &options);
            first += count;
        }
    }

    #[inline(always)]
    fn list(
        &mut self,
        cells: u64,
        frame: &Frame,
        moves: &Pieces,
        mover: Player,
        into: &mut Options<Key>,
    ) {
        let pieces = &frame.pieces[moves.shares[mover as usize].clone()];
        // No board has more parts, nor any piece more matches, than there are cells.
        let size = cells.count_ones() as usize;
        let most = pieces.len() * size * (size + 1);
        self.boards.reset(most);
        self.parts.reset(most);
        let count = self.make_moves(cells, pieces);
        self.split(frame);

        self.places.clear();
        self.places.resize(count, 0);
        let places = &mut self.places[..];
        let owners = &self.parts.options[..self.parts.length];
        owners.iter().for_each(|&option| places[option as usize] += 1);
        let mut end = into.parts.len() as u32;
        into.ends.extend(places.iter_mut().map(|place| {
            end += std::mem::replace(place, end);
            end
        }));
        into.parts.resize(end as usize, 0);
        into.weights.resize(end as usize, 0);
        let all_keys = &mut into.parts[..];
        let all_weights = &mut into.weights[..all_keys.len()];
        let turned = &mut self.turned[..TURNED];

        // Each is a set of lanes.
        let turned_if_high = if (moves.symmetries | moves.swaps) >> 4 != 0 { u32::MAX } else { 0 };
        let always_turned = if moves.swaps & 15 != 0 { u32::MAX } else { 0 };
        for first in (0..self.parts.length).step_by(LANES) {
            let parts = self.parts.lanes(first);
            let weights = frame.weights(parts);
            let (mut keys, are_high) = frame.upright(parts, moves.symmetries);
            let count = LANES.min(owners.len() - first);
            let mut to_turn = (turned_if_high & are_high | always_turned) & ((1 << count) - 1);
            while to_turn != 0 {
                let key = &mut keys.0[to_turn.trailing_zeros() as usize % LANES];
                let slot = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TURNED.ilog2());
                let known = &mut turned[slot as usize];
                if known[0] != *key {
                    *known = [*key, standard(*key, moves)];
                }
                *key = known[1];
                to_turn &= to_turn - 1;
            }
            for (lane, &option) in owners[first..first + count].iter().enumerate() {
                let place = &mut places[option as usize];
                all_keys[*place as usize] = keys.0[lane];
                all_weights[*place as usize] = weights.0[lane] as u32;
                *place += 1;
            }
        }
    }
}

impl SmallBoards {
    pub fn new(moves: Arc<Pieces>) -> Self {
        let frames = (0..=PACKED).map(|_| OnceCell::new()).collect();
        Self { moves, frames, scratch: Scratch::default() }
    }

    /// Makes another, for another thread.
    pub fn maker(&self) -> impl Fn() -> Self + Sync + use<> {
        let moves = self.moves.clone();
        move || Self::new(moves.clone())
    }

    pub fn weight(&self, key: Key) -> u32 {
        let cells = Lanes([unpack(key).planes[0]; LANES]);
        frame(&self.frames, key, &self.moves).weights(cells).0[0] as u32
    }

    /// How many more moves Left has than Right.
    pub fn lead(&self, key: Key) -> i64 {
        let cells = Lanes([unpack(key).planes[0]; LANES]);
        let pieces = &frame(&self.frames, key, &self.moves).pieces;
        let [left, right] = self.moves.shares.clone().map(|share| {
            pieces[share]
                .iter()
                .map(|piece| i64::from(piece.matches(cells).0[0].count_ones()))
                .sum::<i64>()
        });
        left - right
    }

    /// Appends the options of a part, with their weights.
    pub fn list(&mut self, key: Key, mover: Player, into: &mut Options<Key>, simd: Simd) {
        let frame = frame(&self.frames, key, &self.moves);
        let cells = key & ((1 << PACKED) - 1);
        self.scratch.turned.resize(TURNED, [0; 2]);
        simd.run(
            #[inline(always)]
            || self.scratch.list(cells, frame, &self.moves, mover, into),
        );
    }
}
