//! Finds the parts and the symmetry of a game whose `replace` rules only use cells up.
//!
//! A symbol is *live* if some pattern asks for it. If every rule turns a live cell into a dead one and
//! changes live cells in no other way, no move makes a new match. A cell that no match reads is then
//! as good as dead, and the other cells fall into parts that no match joins.

mod bits;
mod cells;
mod lanes;
mod small;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use dashu_int::UBig;

use super::rewrite::Rewrite;
use super::{Key, Ruleset, Target};
use crate::diagnostic::{Error, Result, join};
use crate::eval::{Board, Cx, Frame, Position, Value, WILD};
use crate::forms::Player;
use crate::syntax::ast::Form;
use cells::{Cells, Geometries, Piece};
pub use small::SmallBoards;

/// The most live symbols.
const SYMBOLS: usize = 4;
/// The most cells in the rectangle around a part that is its own key. Its width is above them.
const PACKED: usize = 56;

/// Added to the key of a small part for its negative.
pub const NEGATED: Key = 1 << 62;

/// A part, with nothing around it, in the least of its images.
pub enum Patch {
    Small(Key),
    Large(Position),
}

#[derive(Debug)]
pub struct Tiling {
    live: Vec<char>,
    dead: char,
    on_board: bool,
    pub moves: Arc<Pieces>,
    large: RefCell<Geometries<UBig>>,
}

/// The moves, in a form that threads can share.
#[derive(Debug)]
pub struct Pieces {
    all: Vec<Piece>,
    /// Which of those each player may use.
    shares: [Range<usize>; 2],
    /// Bit w says that the way w turns each player's rules into the other's, and so negates values.
    swaps: u8,
    /// Bit w says that the rules are their own image in the way w of [`Board::image`].
    symmetries: u8,
}

impl Ruleset {
    /// `None` unless parts and symmetry can be inferred.
    pub fn tiling(&self, cx: &Cx) -> Result<Option<&Tiling>> {
        let infer =
            || match self.sides().map(|side| side.rewrites(cx)).collect::<Result<Option<Vec<_>>>>()
            {
                Err(Error::Bad(_)) => Ok(None),
                found => Ok(found?
                    .and_then(|sides| Tiling::of(&sides, self.def.syntax.forms == [Form::Board]))),
            };
        self.tiling.get_or_try_init(infer).map(Option::as_ref)
    }

    /// The same, if it has been asked for.
    #[inline]
    pub fn known_tiling(&self) -> Option<&Tiling> {
        self.tiling.get()?.as_ref()
    }

    /// All the moves, if each is a `replace` and nothing else looks at the position.
    fn rewrites(&self, cx: &Cx) -> Result<Option<Vec<Rewrite>>> {
        if self.conditions().next().is_some() || self.asks || self.nodes().any(|node| node.uses(0))
        {
            return Ok(None);
        }
        let mut all = Vec::new();
        for one in self.moves() {
            let Target::Replace(replace) = &one.target else { return Ok(None) };

            one.loops.each(&mut Frame::new([0]), cx, &mut |frame| {
                all.extend(replace.rewrites(frame, cx)?);
                if all.len() > 1000 {
                    Err(Error::new("too many rules to look for parts"))
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(Some(all))
    }
}

/// What a rewrite reads and kills, if it kills a cell that it reads and makes none live.
fn piece([from, to]: &Rewrite, live: &[char]) -> Option<Piece> {
    let (top, left, _) =
        from.each().find(|(.., cell)| *cell != WILD).filter(|_| from.columns == to.columns)?;
    let mut piece = Piece::default();
    for ((row, column, before), &after) in from.each().zip(&to.cells) {
        let at = (row - top, column - left);
        piece
            .reads
            .extend(live.iter().position(|&symbol| symbol == before).map(|symbol| (at, symbol)));
        if after != WILD && after != before {
            piece.kills.push((!live.contains(&after)).then_some(at)?);
        }
    }
    piece.reads.iter().any(|(at, _)| piece.kills.contains(at)).then_some(piece)
}

impl Tiling {
    /// `sides` has the rules of both players, or else Left's and Right's.
    fn of(sides: &[Vec<Rewrite>], on_board: bool) -> Option<Self> {
        let symbols = |side: usize| {
            sides
                .iter()
                .flatten()
                .flat_map(move |one| one[side].cells.iter().copied())
                .filter(|&cell| cell != WILD)
        };
        let live = Vec::from_iter(symbols(0).collect::<BTreeSet<_>>());
        let dead =
            symbols(1).find(|symbol| !live.contains(symbol)).filter(|_| live.len() <= SYMBOLS)?;
        let pieces = |way: u8| {
            let image = |one: &Rewrite| piece(&one.each_ref().map(|side| side.image(way)), &live);
            sides
                .iter()
                .map(|side| side.iter().map(image).collect())
                .collect::<Option<Vec<BTreeSet<_>>>>()
        };
        let ways = |to: &[BTreeSet<Piece>]| {
            let kept =
                (0..if on_board { 8 } else { 2 }).filter(|&way| pieces(way).as_deref() == Some(to));
            kept.fold(0, |all, way| all | 1 << way)
        };
        let mut own = pieces(0)?;
        let symmetries = ways(&own);
        own.reverse();
        let swaps = ways(&own) & !symmetries;
        let (lefts, rights) = (own[own.len() - 1].len(), own[0].len());
        let pieces: Vec<_> = own.into_iter().rev().flatten().collect();
        let shares = [0..lefts, pieces.len() - rights..pieces.len()];
        let moves = Arc::new(Pieces { all: pieces, shares, swaps, symmetries });
        Some(Self { live, dead, on_board, moves, large: RefCell::default() })
    }

    /// What was inferred, for `show`.
    pub fn describe(&self) -> String {
        let names = [
            "mirroring left and right",
            "mirroring top and bottom",
            "a half turn",
            "mirroring in the main diagonal",
            "a quarter turn",
            "a quarter turn back",
            "mirroring in the other diagonal",
        ];
        let kept = names.iter().zip(1..).filter(|(_, way)| self.moves.symmetries >> way & 1 == 1);
        let symmetry = match self.moves.symmetries {
            1 => "the rules have no symmetry".into(),
            u8::MAX => "every rotation and reflection keeps the rules".into(),
            _ => format!("the rules are kept by {}", join(kept.map(|(name, _)| name), ", ")),
        };
        let live = join(self.live.iter().map(|symbol| format!("\"{symbol}\"")), ", ");
        let swapped = if self.moves.swaps == 0 { "" } else { "; another image swaps the players" };
        format!("moves only use up {live}, so a position falls into parts; {symmetry}{swapped}")
    }

    fn read(&self, position: &Position) -> Result<Cells<UBig, SYMBOLS>> {
        let text = position.text().unwrap_or_default();
        let board = if self.on_board { Board::parse(text)? } else { Board::row(text) };
        let mut planes: [UBig; SYMBOLS] = Default::default();
        for (place, cell) in board.cells.iter().enumerate().rev() {
            self.live
                .iter()
                .position(|symbol| symbol == cell)
                .into_iter()
                .for_each(|symbol| planes[symbol].set_bit(place));
        }
        Ok(Cells { rows: board.rows, columns: board.columns, planes })
    }

    fn write<B: bits::Bits, const N: usize>(&self, part: &Cells<B, N>) -> Position {
        let mut cells = vec![self.dead; part.rows * part.columns];
        for (plane, &symbol) in part.planes.iter().zip(&self.live) {
            (0..cells.len())
                .filter(|&place| plane.has(place))
                .for_each(|place| cells[place] = symbol);
        }
        Position::Shaped(
            Value::Text(Board { rows: part.rows, columns: part.columns, cells }.text()).into(),
        )
    }

    fn patch(&self, part: &Cells<UBig, SYMBOLS>) -> Patch {
        match u64::try_from(&part.planes[0]) {
            Ok(bits) if self.live.len() == 1 && part.rows * part.columns <= PACKED => {
                Patch::Small((part.columns as Key) << PACKED | bits)
            }
            _ => Patch::Large(self.write(part)),
        }
    }

    pub fn position(&self, key: Key) -> Position {
        self.write(&small::unpack(key))
    }

    pub fn parts(&self, position: &Position, cx: &Cx) -> Result<Vec<Patch>> {
        let (cells, mut parts) = (self.read(position)?, Vec::new());
        cx.budget.spend(self.work(&cells))?;
        let mut geometries = self.large.borrow_mut();
        let geometry = geometries.of(&cells, &self.moves.all);
        geometry
            .split(&cells, &mut |part| parts.push(self.patch(&part.least(self.moves.symmetries))));
        Ok(parts)
    }

    fn work(&self, cells: &Cells<UBig, SYMBOLS>) -> u64 {
        let count = cells.rows * cells.columns;
        (2000 + 15 * count + 100 * self.moves.all.len() * cells.rows * (1 + count / 1000)) as u64
    }

    /// Visits the parts of each option of a position.
    pub fn options(
        &self,
        position: &Position,
        mover: Player,
        cx: &Cx,
        visit: &mut dyn FnMut(Vec<Patch>) -> Result<()>,
    ) -> Result<()> {
        let (cells, mut geometries) = (self.read(position)?, self.large.borrow_mut());
        let geometry = geometries.of(&cells, &self.moves.all);
        geometry.moves(&cells, &self.moves.shares[mover as usize]).try_for_each(|next| {
            let mut parts = Vec::new();
            geometry.split(&next, &mut |part| {
                parts.push(self.patch(&part.least(self.moves.symmetries)))
            });
            cx.budget.spend(self.work(&cells))?;
            visit(parts)
        })
    }
}
