//! Results as a header and rows.

use std::io::{self, Write};

use super::text;
use crate::eval::data::is_digits;
use crate::report::content::status_in_words;
use crate::report::data::Field;
use crate::report::{Json, Report, harmless};

/// A spreadsheet keeps this many digits of a number.
const EXACT_DIGITS: usize = 15;

/// Whether a spreadsheet would show something else: it computes a formula, rounds a long integer, drops
/// leading zeros, and takes groups of digits, such as 1/2, for a date, a time or a decimal.
fn is_misread(text: &str) -> bool {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    if is_digits(unsigned) {
        return unsigned.len() > EXACT_DIGITS || (unsigned.len() > 1 && unsigned.starts_with('0'));
    }
    text.starts_with(['=', '+', '-', '@'])
        || text.split(['/', '-', '.', ':', ',', ' ', 'e', 'E']).all(is_digits)
}

/// A cell that a spreadsheet shows as it is.
fn cell(value: &Json) -> String {
    let text = match value {
        Json::Null => return "?".into(),
        Json::String(text) => harmless(text).into_owned(),
        Json::Number(number) => number.to_string(),
        other => harmless(&other.to_string()).into_owned(),
    };
    if is_misread(&text) { format!("'{text}") } else { text }
}

pub fn write(
    report: &Report,
    last_header: &mut Vec<String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let data = report.content.data();
    let is_table = data.sheet.is_some();
    let (columns, rows) = data.sheet.unwrap_or_else(|| {
        let cells = data.fields.into_iter().filter_map(|(key, field)| match field {
            Field::One(value) => Some((key.to_owned(), value)),
            Field::Many(items) => Some((key.to_owned(), report.budget.in_time(items).collect())),
            Field::Text => Some((key.to_owned(), text::plain(report.content, text::FIELD).into())),
            Field::Blocks => None,
        });
        let (header, row) = cells.unzip();
        (header, Box::new(std::iter::once(row)))
    });
    let basis = report.final_basis();
    let taken = |name: &String| columns.contains(name) || name == "status";
    let names: Vec<_> = report
        .vars
        .iter()
        .map(|(name, _)| if taken(name) { format!("for {name}") } else { name.clone() })
        .collect();
    let width = columns.len();
    let header: Vec<_> = names.into_iter().chain(columns).chain(["status".into()]).collect();
    if !last_header.is_empty() && *last_header != header {
        out.write_all(b"\n")?;
    }
    let mut writer = csv::Writer::from_writer(out);
    // The library's own error type would hide a closed pipe.
    let plain = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    if *last_header != header {
        writer
            .write_record(header.iter().map(|name| cell(&name.as_str().into())))
            .map_err(plain)?;
    }
    *last_header = header;
    let vars: Vec<_> = report.vars.iter().map(|(_, value)| cell(&value.into())).collect();
    let whole = status_in_words(&basis);
    let settled = status_in_words(&basis.of_settled());
    for row in report.budget.in_time(rows) {
        let mut cells = vars.iter().cloned().chain(row.iter().map(cell));
        cells.try_for_each(|cell| writer.write_field(cell)).map_err(plain)?;
        writer
            .write_record([if data.has_rows_apart && !row.contains(&Json::Null) {
                &settled
            } else {
                &whole
            }])
            .map_err(plain)?;
    }
    // The rows that are there may each be right, so only a last one can tell that others are missing.
    if is_table && report.final_basis().incomplete {
        let cells = vars.iter().map(String::as_str).chain(std::iter::repeat_n("?", width));
        writer.write_record(cells.chain(["incomplete"])).map_err(plain)?;
    }
    writer.flush()
}
