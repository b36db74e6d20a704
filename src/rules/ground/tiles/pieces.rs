//! Recognises a net whose moves are the same everywhere on a board or a row: a few pieces, each of which
//! can be played wherever it fits. A part then plays alike wherever it lies.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::rules::ground::frame::Strip;
use crate::rules::ground::net::{Net, Transition};

/// The most kinds of token.
pub const MAX_PLANES: usize = 4;

/// A token, as seen from the cell of the first token that a piece needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub down: i64,
    pub across: i64,
    pub plane: usize,
}

impl Spot {
    fn seen_from(self, anchor: Spot) -> Self {
        Self { down: self.down - anchor.down, across: self.across - anchor.across, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub side: usize,
    pub needs: BTreeSet<Spot>,
    /// Each is on a cell of which it needs a token, so that tokens never spread to other cells.
    pub sets: BTreeSet<Spot>,
    /// Those that are off the board do not matter.
    pub clears: BTreeSet<Spot>,
}

impl Piece {
    /// The piece after each spot is moved, and with the first of its needs at the origin again.
    fn moved(&self, side: usize, motion: impl Fn(Spot) -> Spot) -> Self {
        let anchor = self.needs.iter().copied().map(&motion).min().expect("a move needs a token");
        let all = |spots: &BTreeSet<Spot>| {
            spots.iter().map(|&spot| motion(spot).seen_from(anchor)).collect()
        };
        Self { side, needs: all(&self.needs), sets: all(&self.sets), clears: all(&self.clears) }
    }
}

/// A rotation or reflection that may also change the kinds of the tokens, and swap the players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    /// Bit 2 swaps rows and columns; then bit 0 reverses each row, and bit 1 the order of the rows.
    pub turn: u8,
    pub planes: [usize; MAX_PLANES],
    pub swaps_players: bool,
}

impl Way {
    pub fn transposes(self) -> bool {
        self.turn & 4 != 0
    }

    /// The image of a spot in a rectangle whose last row and column are those of `corner`.
    #[inline]
    pub fn image(self, spot: Spot, corner: Spot) -> Spot {
        let turned = |spot: Spot| {
            if self.transposes() { (spot.across, spot.down) } else { (spot.down, spot.across) }
        };
        let (down, across) = turned(spot);
        let (last_row, last_column) = turned(corner);
        Spot {
            down: if self.turn & 2 == 0 { down } else { last_row - down },
            across: if self.turn & 1 == 0 { across } else { last_column - across },
            plane: self.planes[spot.plane],
        }
    }
}

/// A game on a strip of any length. A token is the bit `(row * width + column) * planes + plane`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces {
    pub width: usize,
    pub planes: usize,
    pub sides: usize,
    /// In order, so Left's come first.
    pub all: Vec<Piece>,
}

impl Pieces {
    /// `None` unless the moves of the net are exactly those of some pieces.
    pub fn of(net: &Net, strip: Strip) -> Option<Self> {
        let width = strip.width;
        let spot = |&token: &usize| {
            let token = &net.tokens[token];
            Spot {
                down: (token.cell / width) as i64,
                across: (token.cell % width) as i64,
                plane: token.plane,
            }
        };
        (net.planes <= MAX_PLANES).then_some(())?;
        let board = Tokens::new((0..net.tokens.len()).map(|token| spot(&token)), strip)?;
        let mut groups = BTreeMap::<Piece, Vec<(Spot, Piece)>>::new();
        for Transition { side, needs, clears, sets } in &net.moves {
            let [needs, sets, clears] =
                [needs, sets, clears].map(|tokens| tokens.iter().map(spot).collect());
            let placed = Piece { side: *side, needs, sets, clears };
            let piece = placed.moved(*side, |spot| spot);
            let is_needed = |set: &Spot| {
                piece.needs.iter().any(|need| (need.down, need.across) == (set.down, set.across))
            };
            piece.sets.iter().all(is_needed).then_some(())?;
            let kind = Piece { clears: BTreeSet::new(), ..piece.clone() };
            groups.entry(kind).or_default().push((*placed.needs.first()?, piece));
        }
        let mut all = Vec::new();
        for (kind, placed) in groups {
            // At the edge only some of what a piece clears is to be seen.
            let clears =
                placed.iter().flat_map(|(_, piece)| piece.clears.iter().copied()).collect();
            let mut pieces = vec![Piece { clears, ..kind }];
            if !board.are_all_placed(&pieces, &placed) {
                pieces = placed
                    .iter()
                    .map(|(_, piece)| piece.clone())
                    .sorted()
                    .dedup()
                    .take(17)
                    .collect();
                let is_in_another = |piece: &Piece| {
                    pieces
                        .iter()
                        .any(|other| other != piece && other.clears.is_superset(&piece.clears))
                };
                pieces = pieces.iter().filter(|piece| !is_in_another(piece)).cloned().collect();
                board.are_all_placed(&pieces, &placed).then_some(())?;
            }
            all.extend(pieces);
        }
        all.sort();
        Some(Self { width, planes: net.planes, sides: net.sides, all })
    }

    /// The ways that map the pieces to themselves. The identity is first.
    pub fn ways(&self) -> Vec<Way> {
        // In a single column, reversing the rows changes nothing.
        let turns = (0..8).filter(|turn| self.width > 1 || turn & 5 == 0);
        let orders = (0..self.planes).permutations(self.planes).collect_vec();
        let origin = Spot { down: 0, across: 0, plane: 0 };
        let ways =
            itertools::iproduct!(0..self.sides, &orders, turns).map(|(swap, order, turn)| Way {
                turn,
                planes: std::array::from_fn(|plane| order.get(plane).copied().unwrap_or(plane)),
                swaps_players: swap == 1,
            });
        let keeps = |way: &Way| {
            self.all.iter().all(|piece| {
                let side = piece.side ^ usize::from(way.swaps_players);
                self.all.binary_search(&piece.moved(side, |spot| way.image(spot, origin))).is_ok()
            })
        };
        ways.filter(keeps).take(16).sorted_by_key(|way| way.transposes()).collect()
    }

    /// The tokens that the pieces touch, together.
    pub fn spots(&self) -> usize {
        self.all
            .iter()
            .map(|piece| {
                piece.needs.len() + piece.clears.difference(&piece.needs).count() + piece.sets.len()
            })
            .sum()
    }

    /// The bits of one row.
    #[inline]
    pub fn stride(&self) -> usize {
        self.width * self.planes
    }

    /// How far a token lies after the first of the origin's cell.
    #[inline]
    pub fn bit(&self, spot: Spot) -> i64 {
        (spot.down * self.width as i64 + spot.across) * self.planes as i64 + spot.plane as i64
    }

    #[inline]
    pub fn spot(&self, bit: usize) -> Spot {
        let cell = bit / self.planes;
        Spot {
            down: (cell / self.width) as i64,
            across: (cell % self.width) as i64,
            plane: bit % self.planes,
        }
    }
}

/// The tokens that a net has.
struct Tokens {
    strip: Strip,
    has: Vec<[bool; MAX_PLANES]>,
}

impl Tokens {
    /// `None` if two are in one place.
    fn new(spots: impl Iterator<Item = Spot>, strip: Strip) -> Option<Self> {
        let mut has = vec![[false; MAX_PLANES]; strip.length * strip.width];
        for spot in spots {
            let place =
                &mut has[spot.down as usize * strip.width + spot.across as usize][spot.plane];
            (!std::mem::replace(place, true)).then_some(())?;
        }
        Some(Self { strip, has })
    }

    fn has(&self, anchor: Spot, spot: Spot) -> bool {
        let row =
            usize::try_from(anchor.down + spot.down).ok().filter(|&row| row < self.strip.length);
        let column = usize::try_from(anchor.across + spot.across)
            .ok()
            .filter(|&column| column < self.strip.width);
        row.zip(column)
            .is_some_and(|(row, column)| self.has[row * self.strip.width + column][spot.plane])
    }

    /// Whether the pieces, wherever the net has the tokens that they need, are just the `placed` moves.
    fn are_all_placed(&self, pieces: &[Piece], placed: &[(Spot, Piece)]) -> bool {
        let mut expected = BTreeSet::new();
        let cells = (0..self.strip.length as i64).cartesian_product(0..self.strip.width as i64);
        for ((down, across), piece) in cells.cartesian_product(pieces) {
            let anchor =
                Spot { down, across, plane: piece.needs.first().map_or(0, |first| first.plane) };
            if piece.needs.iter().all(|&spot| self.has(anchor, spot)) {
                let clears = piece.clears.iter().filter(|&&spot| self.has(anchor, spot));
                expected.insert((anchor, clears.collect_vec()));
            }
        }
        expected
            == placed
                .iter()
                .map(|(anchor, piece)| (*anchor, piece.clears.iter().collect()))
                .collect()
    }
}
