//! Results as JSON for the web page: what to show, cut to what a browser can lay out.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::json;

use crate::diagnostic::brief;
use crate::number::Int;
use crate::report::content::text_in_time;
use crate::report::ink::Cell;
use crate::report::{Block, Document, Ink, Json, Layout, Report, basis_in_words};

/// The cells of a table, and the characters of other text, that one result shows.
pub const CELLS: usize = 5000;
const CHARACTERS: usize = 40_000;
/// The rows and the columns of a grid that are shown.
const SIDE: usize = 70;

/// What a click on a cell of the next result asks.
pub struct Offer {
    /// What the page hands back with the question: the games as they are at this moment.
    pub kept: Json,
    /// The command for each row of values. The last serves all further rows.
    pub commands: Vec<String>,
    /// What follows the position.
    pub ending: String,
    /// The position of each column, where the headings do not name it.
    pub positions: Vec<String>,
}

/// Takes bytes up to a limit, and then fails.
pub struct Capped(pub Vec<u8>, pub usize);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fits = bytes.len().min(self.1 - self.0.len());
        self.0.extend(&bytes[..fits]);
        Ok(fits)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Capped {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

fn ink(ink: Ink) -> String {
    format!("{ink:?}").to_lowercase()
}

fn cell((text, kind): &Cell) -> Json {
    json!({"text": brief(text), "ink": ink(*kind)})
}

struct View<'a> {
    offer: Option<&'a Offer>,
    /// The characters that may still be shown.
    room: usize,
    is_cut: bool,
}

impl View<'_> {
    fn at_most(&mut self, count: usize, most: usize) -> usize {
        self.is_cut |= count > most;
        count.min(most)
    }

    fn text(&mut self, text: &str) -> String {
        let kept = &text[..text.floor_char_boundary(self.at_most(text.len(), self.room))];
        self.room = self.room.saturating_sub(kept.len() + 1);
        kept.into()
    }

    /// As many of the items as there is room for.
    fn some<T>(&mut self, items: impl Iterator<Item = T>, one: fn(&mut Self, T) -> Json) -> Json {
        let shown = |item| {
            self.is_cut |= self.room == 0;
            (self.room > 0).then(|| one(self, item))
        };
        items.map_while(shown).collect()
    }

    /// A value of a table, with the question that a click on it asks.
    fn value(&self, value: &Cell, row: usize, index: usize, heading: &str) -> Json {
        let mut value = cell(value);
        if let Some(Offer { commands, ending, positions, .. }) = self.offer {
            let position = positions.get(index).map_or(heading, String::as_str);
            value["ask"] =
                format!("{} {position}{ending}", commands[row.min(commands.len() - 1)]).into();
        }
        value
    }

    /// A heading above one value or more, for each position.
    fn tiles(
        &mut self,
        labels: &[String],
        count: usize,
        at: &dyn Fn(usize, usize) -> Cell,
    ) -> Json {
        let shown = self.at_most(count, CELLS / labels.len().saturating_sub(1).max(1));
        let tile = |index| {
            let head = at(0, index);
            let value = |row| self.value(&at(row, index), row - 1, index, &head.0);
            json!({"head": cell(&head), "values": Json::from_iter((1..labels.len()).map(value))})
        };
        json!({"type": "tiles", "labels": labels, "tiles": Json::from_iter((0..shown).map(tile))})
    }

    fn table(&mut self, layout: &Layout, at: &dyn Fn(usize, usize) -> Cell) -> Json {
        match layout {
            Layout::Stacked { labels, count } => self.tiles(labels, *count, at),
            Layout::Run { first, count, period, labels, .. } => {
                let labels = labels.clone().unwrap_or(["n".into(), String::new()]);
                let mut tiles = self.tiles(&labels, *count, &|row, index| match row {
                    0 => ((first + index as i64).to_string().into(), Ink::Faint),
                    _ => at(0, index),
                });
                tiles["period"] = json!(period);
                tiles
            }
            Layout::Grid { corner, rows, columns, .. } => {
                let [down, across] =
                    [rows, columns].map(|axis| &axis[..self.at_most(axis.len(), SIDE)]);
                let row = |(row, a): (usize, &Int)| {
                    let value = |(column, b)| {
                        self.value(
                            &at(row, column),
                            0,
                            row * columns.len() + column,
                            &format!("({a}, {b})"),
                        )
                    };
                    json!({"head": brief(a), "values": Json::from_iter(across.iter().enumerate().map(value))})
                };
                json!({
                    "type": "grid", "corner": corner, "columns": across.iter().map(brief).collect_vec(),
                    "rows": Json::from_iter(down.iter().enumerate().map(row)),
                })
            }
        }
    }

    fn block(&mut self, block: &Block) -> Option<Json> {
        Some(match block {
            Block::Key(..) | Block::Tree(_) | Block::Figure(_) => return None,
            Block::Verbatim(text, _) if text.is_empty() => return None,
            Block::Paragraph(text, kind) => {
                json!({"type": "paragraph", "text": self.text(text), "ink": ink(*kind)})
            }
            Block::Verbatim(text, kind) => {
                json!({"type": "code", "text": self.text(text), "isScript": *kind == Ink::Strong})
            }
            Block::Formula(text, _) => {
                json!({"type": "code", "text": self.text(text), "isScript": true})
            }
            Block::Values(values, budget) => {
                let mut start = Capped(Vec::new(), self.room + 1);
                _ = write!(
                    start,
                    "{}",
                    values.iter().map(|value| text_in_time(value, budget)).format(" ")
                );
                json!({"type": "paragraph", "text": self.text(&start.text()), "ink": "plain"})
            }
            Block::Paragraphs(count, text) => {
                let items =
                    self.some((0..*count).map(&**text), |view, text| view.text(&text).into());
                json!({"type": "list", "items": items})
            }
            Block::List(items) => {
                json!({"type": "list", "items": self.some(items.iter(), |view, text| view.text(text).into())})
            }
            Block::Columns(rows) | Block::Index(rows) => {
                let rows =
                    self.some(rows.iter(), |view, (a, b)| json!([view.text(a), view.text(b)]));
                json!({"type": "terms", "rows": rows, "isShort": matches!(block, Block::Index(_))})
            }
            Block::Equation(asked, value) => {
                let heading = self.offer.and_then(|offer| offer.positions.first());
                let mut shown =
                    heading.map_or_else(|| cell(value), |at| self.value(value, 0, 0, at));
                shown["text"] = self.text(&value.0).into();
                json!({"type": "equation", "asked": asked, "value": shown})
            }
            Block::Table(layout, at) => self.table(layout, &**at),
            Block::Rows(rows) => {
                let shown = rows[..self.at_most(rows.len(), (CELLS / rows[0].len()).max(2))].iter();
                json!({"type": "rows", "rows": Json::from_iter(shown.map(|row| Json::from_iter(row.iter().map(cell))))})
            }
            Block::Bars { heading, bars, most, .. } => {
                let bar = |(value, count): &(Cell, &Int)| {
                    let share = (*count * 1000).div_mod(most).0.clamped() as f64 / 1000.0;
                    json!({"value": cell(value), "count": brief(count), "share": share})
                };
                let shown = &bars[..self.at_most(bars.len(), CELLS / 10)];
                json!({"type": "bars", "heading": heading, "bars": Json::from_iter(shown.iter().map(bar))})
            }
            Block::Picture(picture) => {
                json!({"type": "picture", "title": picture.labels().title, "svg": picture.drawing().svg()})
            }
        })
    }
}

fn view(event: &str, document: &Document, offer: Option<&Offer>) -> Json {
    let mut view = View { offer, room: CHARACTERS, is_cut: false };
    let mut blocks = view.some(document.0.iter(), |view, block| view.block(block).into());
    blocks.as_array_mut().into_iter().for_each(|blocks| blocks.retain(|block| !block.is_null()));
    json!({"event": event, "blocks": blocks, "isCut": view.is_cut})
}

pub fn talk(document: &Document) -> Json {
    view("talk", document, None)
}

/// What is to be read before the next step of a lesson.
pub fn pause(document: &Document) -> Json {
    view("pause", document, None)
}

/// `sheet` is asked for the result as CSV if it shows a table.
pub fn result(
    report: &Report,
    offer: Option<&Offer>,
    sheet: impl FnOnce() -> Option<String>,
) -> Json {
    let (document, basis) = (report.content.document(), report.basis);
    let is_table =
        |block: &Block| matches!(block, Block::Table(..) | Block::Rows(_) | Block::Bars { .. });
    let has_sheet = document.0.iter().any(is_table) && report.content.data().sheet.is_some();
    let status = || json!({"word": basis.status.word(), "text": basis_in_words(basis)});
    let mut result = view("result", &document, offer);
    result["command"] = report.command.into();
    result["source"] = brief(report.source).into();
    result["label"] = report.label().map(brief).into();
    result["status"] = report.content.shows_basis().then(status).into();
    result["table"] = offer.map(|offer| offer.kept.clone()).into();
    result["csv"] = has_sheet.then(sheet).flatten().into();
    result
}
