//! Tables as OEIS b-files: a line `n a(n)` for each term. Everything else becomes comments.

use std::io::{self, Write};

use super::text;
use crate::number::Int;
use crate::report::{Json, Report, basis_in_words};

/// A cell as an integer. An outcome is 0 where the mover loses and 1 where the mover wins.
fn integer(cell: &Json) -> Option<String> {
    match cell {
        Json::Number(number) => Some(number.to_string()),
        Json::String(text) if text == "P" || text == "N" => Some(u8::from(text == "N").to_string()),
        Json::String(text) => Int::parse(text).ok().map(|_| text.clone()),
        _ => None,
    }
}

fn comment(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines()
        .try_for_each(|line| writeln!(out, "# {}", deunicode::deunicode(&line.replace('→', "->"))))
}

/// `last` is the index of the last term that was written, in this table or an earlier one.
pub fn write(report: &Report, last: &mut Option<Int>, out: &mut dyn Write) -> io::Result<()> {
    let is_table = ["sg", "outcome", "remoteness"].contains(&report.command);
    let sheet = is_table.then(|| report.content.data().sheet).flatten();
    let Some((header, rows)) =
        sheet.filter(|(header, _)| matches!(&header[..], [index, _] if index != "position"))
    else {
        comment(&text::plain(report.content, 78), out)?;
        return comment(&basis_in_words(&report.final_basis()), out);
    };
    comment(&format!("{}: {}", header[1], basis_in_words(report.basis)), out)?;
    for row in report.budget.in_time(rows) {
        // A b-file has no gaps.
        let Some((index, term)) = integer(&row[0]).zip(integer(&row[1])) else {
            return writeln!(
                out,
                "# The next term is unknown or infinite, so the table stops here."
            );
        };
        let number = Int::parse(&index).ok();
        if let Some(before) = last.as_ref().filter(|&before| Some(before + 1) != number) {
            return Err(io::Error::other(format!(
                "a b-file needs consecutive indices, and {index} would follow {before}; ask for one range, or use `--format csv`"
            )));
        }
        *last = number;
        writeln!(out, "{index} {term}")?;
    }
    if report.budget.cut().is_some() {
        comment(&basis_in_words(&report.final_basis()), out)?;
    }
    Ok(())
}
