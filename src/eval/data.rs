//! Reads the integers of a data file, as contests, people and spreadsheets write them.
//!
//! A file has one separator. Rows of words before the first number are a title or a heading. After
//! that, every cell must be a whole number.

use std::path::{Path, PathBuf};

use super::Cx;
use crate::diagnostic::{Error, Result, Source, Span, brief};
use crate::number::Int;

/// What programs write for a value that is missing. Such a cell is never a heading.
const MISSING: [&str; 10] = ["nan", "na", "n/a", "<na>", "null", "none", "inf", "-inf", "?", "-"];

pub struct Data {
    /// The numbers of each line that has any, and that line.
    pub rows: Vec<(Vec<Int>, Span)>,
    pub has_heading: bool,
}

/// The file that `name` means in `folder`; `-` is standard input, and `~/` the home folder.
pub fn path_from(folder: &Path, name: &str) -> PathBuf {
    if name == "-" || name.starts_with("~/") { name.into() } else { folder.join(name) }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The blanks that many languages, and their spreadsheets, put between thousands.
const GROUPING: [char; 4] = ['\u{A0}', '\u{202F}', '\u{2009}', '\u{2007}'];

/// Fails if a word and the text after it may be one number with a no-break space in it. Pages on the
/// web put the same blank between numbers, so neither reading is safe.
pub fn refuse_grouped(word: &str, after: &str) -> Result<()> {
    let Some(rest) = after.strip_prefix(GROUPING) else { return Ok(()) };
    let group = rest.bytes().take_while(u8::is_ascii_digit).count();
    let lead = word.bytes().rev().take_while(u8::is_ascii_digit).count();
    if group != 3 || !(1..=3).contains(&lead) {
        return Ok(());
    }
    Err(Error::ambiguous(format!(
        "`{} {}` has a no-break space in it, so it can be one number or two",
        &word[word.len() - lead..],
        &rest[..group]
    ))
    .help("write one number without a blank, or part two with an ordinary one"))
}

/// Fails on a number alone in round brackets, which is how spreadsheets for accounts write a negative one.
fn refuse_bracketed(line: &str) -> Result<()> {
    let mut insides =
        line.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.trim()));
    match insides.find(|inside| is_digits(inside)) {
        Some(digits) => Err(Error::ambiguous(format!(
            "`({0})` can be {0}, or -{0} as accounts write it",
            brief(digits)
        ))
        .help("write the number without brackets")),
        None => Ok(()),
    }
}

/// A spreadsheet's error in any language, such as `#N/A`, `#ЗНАЧ!` or `Err:502`.
fn is_error(text: &str) -> bool {
    let word = text
        .strip_prefix('#')
        .and_then(|rest| rest.split([' ', ',', ';', '\t', '"']).next())
        .unwrap_or("");
    (word.contains(char::is_uppercase) && !word.contains(char::is_lowercase))
        || text.starts_with("Err:")
}

/// Whether a cell can be part of a title or a heading.
fn is_word(cell: &str) -> bool {
    !is_error(cell)
        && !MISSING.contains(&cell.to_lowercase().as_str())
        && (cell.contains(char::is_alphabetic) || !cell.contains(|c: char| c.is_ascii_digit()))
        && cell
            .trim_start_matches(['-', '+', '\''])
            .split_once(['e', 'E'])
            .is_none_or(|(digits, _)| digits.replace(',', ".").parse::<f64>().is_err())
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut record = csv::StringRecord::new();
    let mut reader = csv::ReaderBuilder::new();
    // A reader is costly to make, and only quotes need one.
    if line.contains('"')
        && reader
            .has_headers(false)
            .delimiter(separator)
            .from_reader(line.as_bytes())
            .read_record(&mut record)
            .is_ok()
    {
        record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
    } else {
        line.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect()
    }
}

/// The rows of a file. Where its heading has all of `columns`, only those are read.
pub fn read(path: &str, from: &Span, columns: &[&str], cx: &Cx) -> Result<Data> {
    let name = if path == "-" { "<stdin>" } else { path };
    let source = Source::new(name, &cx.oracle.read(path, from)?);
    let is_sheet = [".csv", ".tsv"].iter().any(|end| name.to_lowercase().ends_with(end));
    let code = |line: &str| match line.find('#') {
        Some(at) if !is_sheet && !is_error(&line[at..]) => at,
        _ => line.len(),
    };
    let lines = || source.text.lines().map(|line| &line[..code(line)]);
    let numeric = || {
        lines()
            .map(str::trim)
            .filter(|line| line.contains(|c: char| c.is_ascii_digit()))
            .skip_while(|line| line.contains(char::is_alphabetic))
    };
    let unquoted = |line: &str, sign: &u8| {
        line.split('"').step_by(2).any(|part| part.as_bytes().contains(sign))
    };
    let found = |lines: &dyn Fn(&u8) -> bool| b"\t;,|".iter().copied().find(lines);
    let separator = match numeric().next() {
        Some(_) => found(&|sign| numeric().any(|line| unquoted(line, sign))),
        None => found(&|sign| lines().next_back().is_some_and(|line| unquoted(line.trim(), sign))),
    };
    let mut sheet = Sheet { separator, columns, ..Sheet::default() };
    let mut rows = Vec::new();
    for line in lines() {
        cx.budget.spend(100 + 40 * line.len() as u64)?;
        let start = line.as_ptr() as usize - source.text.as_ptr() as usize;
        let span = Span::new(&source, start..start + line.len());
        match sheet.row(line, rows.is_empty()).map_err(|error| error.at(&span))? {
            Row::Numbers(numbers) => cx.push(&mut rows, (numbers, span))?,
            Row::Words => {
                cx.note(&format!("{name}: skipped the heading \"{}\"", brief(line.trim())));
                sheet.last_words = Some(span);
            }
            Row::Empty => {}
        }
    }
    match sheet.last_words {
        Some(words) if rows.is_empty() => {
            Err(Error::ambiguous("this file has words, and no numbers")
                .at(&words)
                .help("keep whole numbers in it"))
        }
        _ => Ok(Data { rows, has_heading: sheet.heading.len() > 1 }),
    }
}

enum Row {
    Empty,
    Words,
    Numbers(Vec<Int>),
}

#[derive(Default)]
struct Sheet<'a> {
    /// `None` for blanks.
    separator: Option<u8>,
    columns: &'a [&'a str],
    heading: Vec<String>,
    last_words: Option<Span>,
    /// How many columns on the left are empty in the first row, and so must be in all.
    margin: usize,
}

impl Sheet<'_> {
    fn row(&mut self, written: &str, first: bool) -> Result<Row> {
        let line = written.replace(['[', ']', '(', ')', '{', '}'], " ");
        let mut cells = match self.separator {
            Some(separator) => cells(&line, separator),
            None => cells(&line.replace(char::is_whitespace, " "), b' ')
                .into_iter()
                .filter(|cell| !cell.is_empty())
                .collect(),
        };
        let padded = cells.len();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let empty = cells.iter().take_while(|cell| cell.is_empty()).count();
        if cells.is_empty() {
            return Ok(Row::Empty);
        }
        // Between blanks a title may have a number in it, but "n 3 4 5" would lose its numbers.
        let numbers = cells.iter().filter(|cell| !is_word(cell)).count();
        let is_title = self.separator.is_none()
            && 2 * numbers <= cells.len()
            && cells.iter().all(|cell| is_word(cell) || integer(cell, true).is_ok());
        if first && is_word(&cells[empty]) && (numbers == 0 || is_title) {
            let lone =
                cells.len() == empty + 1 && (padded > 1 || cells[empty].contains([' ', ':', '=']));
            self.heading = if lone || numbers > 0 {
                Vec::new()
            } else {
                cells.iter().map(|cell| cell.to_lowercase()).collect()
            };
            return Ok(Row::Words);
        }
        for (at, _) in written.match_indices(GROUPING) {
            refuse_grouped(&written[..at], &written[at..])?;
        }
        refuse_bracketed(written)?;
        let width = self.heading.len();
        if self.separator.is_some() && width > 0 && cells.len() > width {
            let error = Error::ambiguous(format!(
                "this row has {} cells, and its heading has {width}",
                cells.len()
            ));
            return Err(error.help("name every column, and write numbers in plain digits"));
        }
        let named: Option<Vec<_>> = self
            .columns
            .iter()
            .map(|name| self.heading.iter().position(|own| own == name))
            .collect();
        if first {
            self.margin = if width > 0 {
                self.heading.iter().take_while(|cell| cell.is_empty()).count().min(empty)
            } else {
                0
            };
        }
        let last = if self.separator.is_some() { width.max(cells.len()) } else { cells.len() };
        let places = named
            .filter(|places| !places.is_empty())
            .unwrap_or_else(|| (self.margin.min(empty)..last).collect());
        let number =
            |place: usize| integer(cells.get(place).map_or("", String::as_str), place == 0);
        places.into_iter().map(number).collect::<Result<_>>().map(Row::Numbers)
    }
}

fn integer(cell: &str, first: bool) -> Result<Int> {
    let plain = cell.trim_start_matches('\'').replace(['−', '–'], "-").replace('_', "");
    // A spreadsheet may show a whole number as 7.0 or 7.00; 7.000 could be seven thousand.
    let whole = plain.strip_suffix(".0").or(plain.strip_suffix(".00")).unwrap_or(&plain);
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);

    // No list of heaps has "000" or "050" in it, so such a group belongs to the one before.
    let (why, help) =
        if is_digits(digits) && (first || digits.len() != 3 || !digits.starts_with('0')) {
            return Int::parse(whole);
        } else if cell.is_empty() {
            return Err(Error::ambiguous("this row has an empty cell")
                .help("fill it in, or remove the row"));
        } else if digits.split(|c: char| c.is_whitespace() || ",.;'|".contains(c)).all(is_digits) {
            (
                "is ambiguous: it could be a decimal, grouped thousands, or more than one number",
                "write whole numbers in plain digits, with one separator throughout the file",
            )
        } else if digits.replace(',', ".").parse::<f64>().is_ok() && digits.contains(['e', 'E']) {
            ("has an exponent, so its last digits may be lost", "save the numbers in plain digits")
        } else {
            ("is not a whole number", "keep only whole numbers below the heading")
        };
    Err(Error::ambiguous(format!("`{}` {why}", brief(cell))).help(help))
}
