//! What `replace P with Q` means.

use once_cell::unsync::OnceCell;

use crate::diagnostic::{Error, Result};
use crate::eval::{Board, Cx, Frame, Node, WILD};
use crate::flow::{EachUntil, Flow, GO_ON, proceed};

/// A pattern and its replacement.
pub type Rewrite = [Board; 2];

#[derive(Debug)]
pub struct Replace {
    pub sides: [Node; 2],
    pub any_way: bool,
    pub on_board: bool,
    /// The rewrites, if the sides are constants.
    pub(super) fixed: OnceCell<Vec<Rewrite>>,
}

impl Replace {
    /// The rewrite as it is written, and with `any way` its images.
    pub fn rewrites(&self, frame: &mut Frame, cx: &Cx) -> Result<Vec<Rewrite>> {
        let mut side = |node: &Node| {
            let grid =
                |text: &str| if self.on_board { Board::parse(text) } else { Ok(Board::row(text)) };
            node.value(frame, cx)?.as_text().and_then(grid).map_err(|error| error.at(&node.span))
        };
        let sides = [side(&self.sides[0])?, side(&self.sides[1])?];
        cx.budget.spend(500 + 50 * sides[0].cells.len() as u64)?;
        let is_wild = sides.iter().any(|side| side.cells.contains(&WILD));
        if (self.on_board || is_wild)
            && (sides[0].rows, sides[0].columns) != (sides[1].rows, sides[1].columns)
        {
            let when = if self.on_board { "on a board" } else { "with a `?`" };
            return Err(Error::new(format!(
                "{when}, a pattern and its replacement must have one shape"
            ))
            .at(&self.sides[0].span.to(&self.sides[1].span))
            .help("fill the smaller one with `?`, which matches any cell and leaves it as it is"));
        }
        let ways = if !self.any_way {
            1
        } else if self.on_board {
            8
        } else {
            2
        };
        let mut all: Vec<_> =
            (0..ways).map(|way| sides.each_ref().map(|side| side.image(way))).collect();
        all.sort();
        all.dedup();
        Ok(all)
    }

    /// Visits each text that one rewrite at one place makes of `text`.
    pub fn each(
        &self,
        text: &str,
        frame: &mut Frame,
        cx: &Cx,
        visit: &mut dyn FnMut(Board) -> Flow,
    ) -> Flow {
        let board = if self.on_board { Board::parse(text)? } else { Board::row(text) };
        let mut apply =
            |all: &[Rewrite]| all.iter().each_until(|one| apply(one, &board, cx, visit));
        if self.sides.iter().all(|side| side.constant().is_some()) {
            apply(self.fixed.get_or_try_init(|| self.rewrites(frame, cx))?)
        } else {
            apply(&self.rewrites(frame, cx)?)
        }
    }
}

fn apply(
    [from, to]: &Rewrite,
    board: &Board,
    cx: &Cx,
    visit: &mut dyn FnMut(Board) -> Flow,
) -> Flow {
    cx.budget.spend(6 * board.cells.len() as u64)?;
    for (top, left) in board.matches(from) {
        cx.budget.spend(100 + 5 * board.cells.len() as u64)?;
        let place = |row: i64, column: i64| board.place(top + row, left + column);
        let mut next = board.clone();
        if from.columns == to.columns {
            for (row, column, cell) in to.each().filter(|(.., cell)| *cell != WILD) {
                place(row, column).into_iter().for_each(|place| next.cells[place] = cell);
            }
        } else {
            next.cells
                .splice(left as usize..left as usize + from.columns, to.cells.iter().copied());
            next.columns = next.cells.len();
        }
        proceed!(visit(next));
    }
    GO_ON
}
