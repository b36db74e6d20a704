//! A board is a string whose rows are parted by `/`. This is its grid of cells.

use std::rc::Rc;

use crate::diagnostic::{Error, Result, brief, counted};
use crate::syntax::quoted;

/// The most cells of a board, or symbols of a string, that is a position.
pub const MAX_CELLS: usize = 10_000;

/// In a pattern any cell or none, and in its replacement no change.
pub const WILD: char = '?';

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub cells: Vec<char>,
}

pub fn too_many_cells() -> Error {
    Error::new(format!("this position is too large: the limit is {MAX_CELLS} cells"))
        .help("ask about a smaller one; `period \"+\" * k for k` looks at a whole family")
}

impl Board {
    /// The number of rows and of columns.
    pub fn measure(text: &str) -> Result<(usize, usize)> {
        let mut lengths = text.split('/').map(|row| row.chars().count());
        let columns = lengths.next().unwrap_or(0);
        let rows = lengths.try_fold(1, |rows, length| match length == columns {
            true => Ok(rows + 1),
            false => Err(Error::new(format!(
                "row {} of the board {} has {}, and the first row has {columns}",
                rows + 1,
                brief(quoted(text)),
                counted(length, "cell")
            ))
            .help("give every row the same length, as in \"..#/...\"")),
        })?;
        Ok((if text.is_empty() { 0 } else { rows }, columns))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let (rows, columns) = Self::measure(text)?;
        Ok(Self { rows, columns, cells: text.chars().filter(|&cell| cell != '/').collect() })
    }

    /// A string as a board of one row, whatever is in it.
    pub fn row(text: &str) -> Self {
        let cells: Vec<_> = text.chars().collect();
        Self { rows: 1, columns: cells.len(), cells }
    }

    pub fn text(&self) -> Rc<str> {
        let mut text = String::with_capacity(self.cells.len() + self.rows);
        for row in 0..self.rows {
            text.extend((row > 0).then_some('/'));
            text.extend(&self.cells[row * self.columns..][..self.columns]);
        }
        text.into()
    }

    /// The place of a cell, if it is on the board.
    #[inline]
    pub fn place(&self, row: i64, column: i64) -> Option<usize> {
        ((row as u64) < self.rows as u64 && (column as u64) < self.columns as u64)
            .then(|| row as usize * self.columns + column as usize)
    }

    /// Each cell with its row and column.
    pub fn each(&self) -> impl Iterator<Item = (i64, i64, char)> {
        let at = |place: usize| ((place / self.columns) as i64, (place % self.columns) as i64);
        self.cells.iter().enumerate().map(move |(place, &cell)| (at(place).0, at(place).1, cell))
    }

    /// The row and column of the corner of `pattern`, wherever each of its symbols passes a test with
    /// the cell that it lies on.
    fn corners(
        &self,
        pattern: &Board,
        test: fn(char, char) -> bool,
    ) -> impl Iterator<Item = (i64, i64)> {
        let wanted: Vec<_> = pattern.each().filter(|&(.., cell)| cell != WILD).collect();
        let tops = 1 - pattern.rows as i64..self.rows as i64;
        let lefts = (1 - pattern.columns as i64).min(0)
            ..(self.columns + usize::from(pattern.cells.is_empty())) as i64;
        itertools::iproduct!(tops, lefts).filter(move |&(top, left)| {
            wanted.iter().all(|&(row, column, cell)| {
                self.place(top + row, left + column)
                    .is_some_and(|place| test(self.cells[place], cell))
            })
        })
    }

    /// The corners at which `pattern` matches.
    pub fn matches(&self, pattern: &Board) -> impl Iterator<Item = (i64, i64)> {
        self.corners(pattern, |own, wanted| own == wanted)
    }

    /// The corners at which it could match, on a board of this size.
    pub fn fits(&self, pattern: &Board) -> impl Iterator<Item = (i64, i64)> {
        self.corners(pattern, |_, _| true)
    }

    /// One of the eight images. Bit 2 of `way` swaps rows and columns; then bit 0 reverses each row,
    /// and bit 1 the order of the rows.
    pub fn image(&self, way: u8) -> Self {
        let (rows, columns) =
            if way & 4 == 0 { (self.rows, self.columns) } else { (self.columns, self.rows) };
        let cells = Self::sources(way, rows, columns).map(|place| self.cells[place]);
        Self { rows, columns, cells: cells.collect() }
    }

    /// For each cell of an image of this size, the place that it comes from.
    pub fn sources(way: u8, rows: usize, columns: usize) -> impl Iterator<Item = usize> {
        itertools::iproduct!(0..rows, 0..columns).map(move |(row, column)| {
            let row = if way & 2 == 0 { row } else { rows - 1 - row };
            let column = if way & 1 == 0 { column } else { columns - 1 - column };
            if way & 4 == 0 { row * columns + column } else { column * rows + row }
        })
    }
}

/// `part in text`. Where either has several rows, `part` is a pattern, as it is for `replace`.
/// Question marks alone are looked for as they stand, since as a pattern they would always match.
pub fn occurs(part: &str, text: &str) -> Result<bool> {
    let has_rows = part.contains('/') || text.contains('/');
    let has_symbol = part.contains(|cell| cell != WILD && cell != '/');
    if !has_symbol || !(has_rows || part.contains(WILD)) {
        return Ok(text.contains(part));
    }
    let (Ok(pattern), Ok(board)) = (Board::parse(part), Board::parse(text)) else {
        return Ok(text.contains(part));
    };
    let matches = board.matches(&pattern).next().is_some();
    if has_rows || matches == text.contains(part) {
        return Ok(matches);
    }
    let part = brief(quoted(part));
    let last = pattern.columns - 1;
    Err(Error::ambiguous(format!("the `?` in {part} can be a question mark, or any symbol")).help(format!(
        "for the mark, write any(s[i..i+{last}] == {part} for i in 0..len(s)-{}); for any symbol, compare s[i] with each of the others",
        pattern.columns
    )))
}
