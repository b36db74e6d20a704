//! One writer for each format.

mod bfile;
mod csv;
mod handout;
mod json;
mod latex;
mod markdown;
mod page;
mod text;

use std::io::{self, Write};

#[cfg(feature = "web")]
pub use page::Capped;
pub use page::{CELLS, Offer, pause};

use super::terminal::Page;
use super::{Document, Json, Report, basis_in_words};
use crate::number::Int;

/// The bytes of a table's CSV that come with it on the web page, and of a result in another format.
const PAGE_SHEET: usize = 1 << 20;
const PAGE_TEXT: usize = 20 << 20;

/// The form in which results are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For people.
    #[default]
    Text,
    /// A header and rows.
    Csv,
    /// One object a line.
    Json,
    /// Tables as OEIS b-files.
    Bfile,
    /// For a handout.
    Markdown,
    /// The same, as LaTeX that needs no package.
    Latex,
}

impl Format {
    /// Whether it shows documents, and so has a place for talk that is no result.
    pub fn is_for_people(self) -> bool {
        !matches!(self, Self::Csv | Self::Json | Self::Bfile)
    }
}

impl std::str::FromStr for Format {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.to_lowercase().as_str() {
            "text" | "txt" => Ok(Self::Text),
            "markdown" | "md" => Ok(Self::Markdown),
            "latex" | "tex" => Ok(Self::Latex),
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "bfile" | "b-file" => Ok(Self::Bfile),
            _ => Err("the formats are text, csv, json, markdown, latex and bfile".into()),
        }
    }
}

pub struct Printer {
    pub format: Format,
    pub color: bool,
    pub width: usize,
    /// Whether it writes for the web page: one JSON object a line, each with its kind under `event`.
    pub is_page: bool,
    pub offer: Option<Offer>,
    /// The header of the last CSV rows, which further rows of the same kind share.
    header: Vec<String>,
    /// The last index in a b-file.
    index: Option<Int>,
}

impl Default for Printer {
    fn default() -> Self {
        Self {
            format: Format::Text,
            color: false,
            width: 80,
            is_page: false,
            offer: None,
            header: Vec::new(),
            index: None,
        }
    }
}

/// Text that stops when its time is up, unless it is short.
struct Timed<'a> {
    out: &'a mut dyn Write,
    report: &'a Report<'a>,
    written: usize,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let before = self.written;
        self.written += bytes.len();
        if before >> 14 != self.written >> 14 && self.report.budget.cuts_output() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Sends one event to the web page.
pub fn post(event: &Json, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{event}")?;
    out.flush()
}

/// Sends to the web page what `write` writes in a format that the user has chosen.
fn post_text(
    format: Format,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut text = page::Capped(Vec::new(), PAGE_TEXT);
    write(&mut text).map_err(|error| match error.kind() {
        io::ErrorKind::WriteZero => {
            io::Error::other(format!("the page takes at most {} MB at once", PAGE_TEXT >> 20))
        }
        _ => error,
    })?;
    let extension = ["txt", "csv", "json", "txt", "md", "tex"][format as usize];
    post(&serde_json::json!({"event": "text", "extension": extension, "text": text.text()}), out)
}

impl Printer {
    /// Whether results become tables and pictures on the web page.
    pub fn is_viewed(&self) -> bool {
        self.is_page && self.format == Format::Text
    }

    pub fn write(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let sheet = || {
            let mut sheet = page::Capped(Vec::new(), PAGE_SHEET);
            let written = csv::write(report, &mut Vec::new(), &mut sheet);
            (written.is_ok() && report.budget.cut().is_none()).then(|| sheet.text())
        };
        match self.offer.take() {
            offer if self.is_viewed() => post(&page::result(report, offer.as_ref(), sheet), out),
            _ if self.is_page => {
                // Each result is a download of its own, so it has its own header.
                post_text(self.format, out, |out| Self::of_file(self.format).write(report, out))
            }
            _ => self.stream(report, out),
        }
    }

    fn stream(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Text | Format::Markdown | Format::Latex => {
                match self.show(report, &mut Timed { out, report, written: 0 }) {
                    Err(error)
                        if error.kind() == io::ErrorKind::TimedOut
                            && report.budget.cut().is_some() =>
                    {
                        writeln!(out, "…\n[{}]", basis_in_words(&report.final_basis()))
                    }
                    other => other,
                }
            }
            Format::Csv => csv::write(report, &mut self.header, out),
            Format::Json => json::write(report, out),
            Format::Bfile => bfile::write(report, &mut self.index, out),
        }?;
        out.flush()
    }

    fn show(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Markdown => handout::report(report, &mut |piece| markdown::write(piece, out)),
            Format::Latex => handout::report(report, &mut |piece| latex::write(piece, out)),
            _ => text::write(report, &mut Page::new(out, self.width, self.color)),
        }
    }

    /// Writes talk that is no result.
    pub fn say(&self, document: &Document, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            _ if self.is_page && document.0.is_empty() => Ok(()),
            _ if self.is_viewed() => post(&page::talk(document), out),
            _ if self.is_page => {
                post_text(self.format, out, |out| Self::of_file(self.format).say(document, out))
            }
            Format::Markdown => {
                handout::document(document, &mut |piece| markdown::write(piece, out))
            }
            Format::Latex => handout::document(document, &mut |piece| latex::write(piece, out)),
            _ => text::document(document, &mut Page::new(out, self.width, self.color)),
        }?;
        out.flush()
    }

    /// A printer for a file of its own.
    pub fn of_file(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

impl Document<'_> {
    /// The text without colour, and with no line folded.
    pub fn text(&self) -> String {
        text::of_document(self, 10_000)
    }
}
