//! What Markdown and LaTeX have in common: a document as a few plain kinds of piece, with its
//! tables cut to the width of a page.

use std::io;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::join;
use crate::report::content::text_in_time;
use crate::report::document::Node;
use crate::report::ink::Cell;
use crate::report::{Block, Document, Ink, Layout, Picture, Report, basis_in_words};
use crate::syntax::ast::Binding;

/// About the characters across a page, and the rows down it.
const WIDTH: usize = 64;
const HEIGHT: usize = 36;

pub enum Piece<'a> {
    Paragraph(&'a str, Ink),
    Code(&'a str),
    Formula(&'a str, &'a [Arc<Binding>]),
    List(&'a [String]),
    /// Terms, each with prose about it.
    Terms(&'a [(String, String)]),
    /// Its first row is a heading. So is its first column, if the flag is set.
    Table(&'a [Vec<Cell>], bool),
    Tree(&'a Node),
    Picture(&'a dyn Picture),
    /// The title or the key of a picture's sketch.
    Key(&'a str, Ink),
}

pub type Visit<'v> = &'v mut dyn FnMut(Piece) -> io::Result<()>;

fn heading(text: impl ToString) -> Cell {
    (text.to_string().into(), Ink::Faint)
}

/// Rows of `count` cells, each after its label, as several tables one under another.
fn across(
    labels: &[String],
    count: usize,
    most: usize,
    cell: &dyn Fn(usize, usize) -> Cell,
    visit: Visit,
) -> io::Result<()> {
    let (mut next, margin) = (0, labels.iter().map(|label| label.width()).max().unwrap_or(0));
    while next < count {
        let (mut rows, mut used): (Vec<_>, _) =
            (labels.iter().map(|label| vec![heading(label)]).collect(), margin);
        while next < count && rows[0].len() <= most {
            let cells: Vec<_> = (0..labels.len()).map(|row| cell(row, next)).collect();
            used += 2 + cells.iter().map(|(text, _)| text.width()).max().unwrap_or(0);
            if used > WIDTH && rows[0].len() > 1 {
                break;
            }
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
            next += 1;
        }
        down(&rows, true, visit)?;
    }
    Ok(())
}

/// A long table as several, each under the same heading.
fn down(rows: &[Vec<Cell>], has_labels: bool, visit: Visit) -> io::Result<()> {
    if rows.len() <= HEIGHT {
        return visit(Piece::Table(rows, has_labels));
    }
    rows[1..]
        .chunks(HEIGHT)
        .try_for_each(|some| visit(Piece::Table(&[&rows[..1], some].concat(), has_labels)))
}

fn table(layout: &Layout, cell: &dyn Fn(usize, usize) -> Cell, visit: Visit) -> io::Result<()> {
    match layout {
        Layout::Stacked { labels, count } => across(labels, *count, usize::MAX, cell, visit),
        Layout::Run { first, count, period, labels, .. } => {
            let labels = labels.clone().unwrap_or(["n".into(), String::new()]);
            let cell =
                |row, index| if row == 0 { heading(first + index as i64) } else { cell(0, index) };
            across(
                &labels,
                *count,
                period.filter(|&period| period > 3).unwrap_or(usize::MAX),
                &cell,
                visit,
            )
        }
        Layout::Grid { corner, rows, columns, .. } => {
            let labels: Vec<_> =
                [corner.clone()].into_iter().chain(rows.iter().map(ToString::to_string)).collect();
            let cell = |row: usize, column: usize| {
                if row == 0 { heading(&columns[column]) } else { cell(row - 1, column) }
            };
            across(&labels, columns.len(), usize::MAX, &cell, visit)
        }
    }
}

pub fn block(block: &Block, visit: Visit) -> io::Result<()> {
    match block {
        Block::Verbatim(text, _) if text.is_empty() => Ok(()),
        Block::Verbatim(text, _) => visit(Piece::Code(text)),
        Block::Paragraph(text, ink) => visit(Piece::Paragraph(text, *ink)),
        Block::Values(values, budget) => visit(Piece::Paragraph(
            &join(values.iter().map(|value| text_in_time(value, budget)), " "),
            Ink::Plain,
        )),
        Block::Paragraphs(count, text) => {
            (0..*count).try_for_each(|index| visit(Piece::Paragraph(&text(index), Ink::Plain)))
        }
        Block::Formula(text, bindings) => visit(Piece::Formula(text, bindings)),
        Block::Equation(left, (right, _)) => {
            visit(Piece::Paragraph(&format!("{left} = {right}"), Ink::Plain))
        }
        Block::List(items) => visit(Piece::List(items)),
        Block::Columns(rows) | Block::Index(rows) => {
            rows.chunks(HEIGHT / 3).try_for_each(|rows| visit(Piece::Terms(rows)))
        }
        Block::Table(layout, cell) => table(layout, &**cell, visit),
        Block::Rows(rows) => down(rows, false, visit),
        Block::Bars { heading: name, bars, .. } => {
            let rows = bars
                .iter()
                .map(|(value, count)| vec![value.clone(), (count.to_string().into(), Ink::Plain)]);
            down(
                &Vec::from_iter(
                    [vec![heading(name), heading("positions")]].into_iter().chain(rows),
                ),
                false,
                visit,
            )
        }
        Block::Tree(root) => visit(Piece::Tree(root)),
        Block::Key(text, ink) => visit(Piece::Key(text, *ink)),
        Block::Picture(picture) => visit(Piece::Picture(*picture)),
        Block::Figure(_) => visit(Piece::Code(
            super::text::of_document(&Document::of(block.clone()), WIDTH + 16).trim_end(),
        )),
    }
}

pub fn document(document: &Document, visit: Visit) -> io::Result<()> {
    document.0.iter().try_for_each(|one| block(one, visit))
}

pub fn report(report: &Report, visit: Visit) -> io::Result<()> {
    report.label().iter().try_for_each(|label| visit(Piece::Paragraph(label, Ink::Marked)))?;
    document(&report.content.document(), visit)?;
    if report.content.shows_basis() {
        visit(Piece::Paragraph(
            &format!("({})", basis_in_words(&report.final_basis())),
            Ink::Faint,
        ))?;
    }
    Ok(())
}
