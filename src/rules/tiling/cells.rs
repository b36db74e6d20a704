//! Matches, parts and images of a board that is kept as one set of cells for each live symbol.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::bits::Bits;

/// Rows down and columns across from the first cell that a piece reads, which is its anchor.
type Offset = (i64, i64);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// With the number of the symbol that must be there.
    pub reads: Vec<(Offset, usize)>,
    pub kills: Vec<Offset>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cells<B, const N: usize> {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub planes: [B; N],
}

/// One cell of a piece, on a board of one size.
#[derive(Debug)]
pub struct Reach<B> {
    pub distance: i64,
    /// The anchors for which it is on the board.
    pub anchors: B,
    pub reads: Option<usize>,
    pub kills: bool,
}

impl<B: Bits> Reach<B> {
    /// The anchors for which it is one of `cells`.
    #[inline]
    fn back(&self, cells: &B) -> B {
        cells.moved(-self.distance) & &self.anchors
    }

    #[inline]
    fn forth(&self, anchors: &B) -> B {
        (anchors.clone() & &self.anchors).moved(self.distance)
    }
}

/// The pieces on a board of one size.
#[derive(Debug)]
pub struct Geometry<B>(pub Vec<Vec<Reach<B>>>);

#[derive(Debug, Default)]
pub struct Geometries<B>(HashMap<(usize, usize), Geometry<B>>);

impl<B: Bits> Geometries<B> {
    #[inline]
    pub fn of<const N: usize>(&mut self, cells: &Cells<B, N>, pieces: &[Piece]) -> &Geometry<B> {
        self.0
            .entry((cells.rows, cells.columns))
            .or_insert_with(|| Geometry::new(cells.rows as i64, cells.columns as i64, pieces))
    }
}

impl<B: Bits> Geometry<B> {
    pub fn new(rows: i64, columns: i64, pieces: &[Piece]) -> Self {
        let reach = |piece: &Piece, (down, across): Offset| {
            let row = B::below((columns - across.abs()).max(0) as usize)
                << (-across).clamp(0, columns) as usize;
            let tops = (-down).max(0)..rows.min(rows - down);
            Reach {
                distance: down * columns + across,
                anchors: tops.fold(B::default(), |all, top| all | &row.moved(top * columns)),
                reads: piece.reads.iter().find(|read| read.0 == (down, across)).map(|read| read.1),
                kills: piece.kills.contains(&(down, across)),
            }
        };
        let reaches = |piece: &Piece| {
            let offsets = piece.reads.iter().map(|read| read.0).chain(piece.kills.iter().copied());
            itertools::Itertools::unique(offsets).map(|offset| reach(piece, offset)).collect()
        };
        Self(pieces.iter().map(reaches).collect())
    }

    /// For each piece, where it matches.
    #[inline]
    pub fn anchors<const N: usize>(&self, planes: &[B; N]) -> impl Iterator<Item = B> {
        self.0.iter().map(|piece| {
            let each = piece.iter().map_while(|reach| Some(reach.back(&planes[reach.reads? % N])));
            each.reduce(|all, one| all & &one).unwrap_or_default()
        })
    }

    /// The board after each move with one of these pieces.
    #[inline]
    pub fn moves<const N: usize>(
        &self,
        cells: &Cells<B, N>,
        pieces: &std::ops::Range<usize>,
    ) -> impl Iterator<Item = Cells<B, N>> {
        self.0[pieces.clone()].iter().zip(self.anchors(&cells.planes).skip(pieces.start)).flat_map(
            move |(piece, mut anchors)| {
                std::iter::from_fn(move || {
                    let anchor = B::from(1) << anchors.lowest()?;
                    anchors = std::mem::take(&mut anchors) ^ &anchor;
                    let killed = piece
                        .iter()
                        .filter(|reach| reach.kills)
                        .fold(B::default(), |all, reach| all | &reach.forth(&anchor));
                    let planes =
                        cells.planes.each_ref().map(|plane| (plane.clone() & &killed) ^ plane);
                    Some(Cells { planes, ..*cells })
                })
            },
        )
    }

    /// Visits each part, without the rows and columns around it.
    #[inline]
    pub fn split<const N: usize>(&self, cells: &Cells<B, N>, visit: &mut impl FnMut(Cells<B, N>)) {
        let (mut links, mut left) = (SmallVec::<[(B, i64); 8]>::new(), B::default());
        for (piece, matches) in self.0.iter().zip(self.anchors(&cells.planes)) {
            for reach in &piece[1..] {
                let joined = matches.clone() & &reach.anchors;
                if reach.reads.is_some() {
                    left = left | &joined.moved(reach.distance);
                }
                links.push((joined, reach.distance));
            }
            left = left | &matches;
        }
        // Each match joins its anchor to the other cells that it reads or kills, if any match reads them.
        let links = &mut links[..];
        links.iter_mut().for_each(|(joined, step)| *joined = left.moved(-*step) & joined);
        while let Some(first) = left.lowest() {
            let (mut part, mut before) = (B::from(1) << first, B::default());
            while part != before && part != left {
                before = part.clone();
                for (joined, step) in &*links {
                    part = ((part.moved(-step) & joined) | &part).spread(joined, *step);
                }
            }
            left = left ^ &part;
            visit(cells.cropped(&part));
        }
    }
}

impl<B: Bits, const N: usize> Cells<B, N> {
    /// The cells of `part`, which is not empty, in the least rectangle around them.
    #[inline]
    fn cropped(&self, part: &B) -> Self {
        let [top, bottom] = [part.lowest().unwrap_or(0), part.length() - 1]
            .map(|place| (place as u32 / self.columns as u32) as usize);
        let used = (top..=bottom)
            .fold(B::default(), |all, row| all | &(part.clone() >> (row * self.columns)))
            & &B::below(self.columns);
        let left = used.lowest().unwrap_or(0);
        let (columns, mask) = (used.length() - left, B::below(used.length() - left));
        let crop = |plane: &B| {
            let plane = plane.clone() & part;
            if columns == self.columns {
                return plane >> (top * columns);
            }

            let row = |row: usize| (plane.clone() >> (row * self.columns + left)) & &mask;
            (top..bottom + 1).rev().fold(B::default(), |all, at| (all << columns) | &row(at))
        };
        Self { rows: bottom + 1 - top, columns, planes: self.planes.each_ref().map(crop) }
    }

    fn transposed(&self) -> Self {
        let turn = |plane: &B| {
            let (mask, mut turned) = (B::below(self.columns), B::default());
            for row in 0..self.rows {
                let mut left = (plane.clone() >> (row * self.columns)) & &mask;
                while let Some(column) = left.lowest() {
                    left = left ^ &(B::from(1) << column);
                    turned = turned | &(B::from(1) << (column * self.rows + row));
                }
            }
            turned
        };
        Self { rows: self.columns, columns: self.rows, planes: self.planes.each_ref().map(turn) }
    }

    /// The least of the images that keep rows as rows, among `ways`.
    #[inline]
    fn least_upright(&self, ways: u8) -> Option<Self> {
        let (count, mask) = (self.rows * self.columns, B::below(self.columns));
        let flipped = self.planes.each_ref().map(|plane| {
            let row = |row: usize| (plane.clone() >> (row * self.columns)) & &mask;
            (0..self.rows).fold(B::default(), |all, at| (all << self.columns) | &row(at))
        });
        let reversed = |planes: &[B; N]| planes.each_ref().map(|plane| plane.reversed(count));
        let mut least = (ways & 1 != 0).then(|| self.planes.clone());
        for (way, image) in [(2, reversed(&flipped)), (4, flipped), (8, reversed(&self.planes))] {
            if ways & way != 0 {
                least = Some(match least {
                    Some(least) => least.min(image),
                    None => image,
                });
            }
        }
        least.map(|planes| Self { planes, ..*self })
    }

    /// The least image among `symmetries`, which has the fewest rows.
    #[inline]
    pub fn least(self, symmetries: u8) -> Self {
        let turns = symmetries >> 4 != 0 && self.rows >= self.columns;
        let turned = if turns { self.transposed().least_upright(symmetries >> 4) } else { None };
        match (self.least_upright(symmetries), turned) {
            (Some(upright), Some(turned)) => upright.min(turned),
            (upright, turned) => upright.or(turned).unwrap_or(self),
        }
    }
}
