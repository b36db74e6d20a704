//! Writes files, and never over one that the user might miss.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::commands::{Call, Kind};
use super::embed::Embedder;
use super::host::beside;
use super::script::{Script, first_line};
use crate::diagnostic::{Error, Halt, Result};
use crate::eval::Value;
use crate::report::{Block, Content, Explanation, Ink, Notice, Printer, Report};
use crate::syntax::MAX_SCRIPT;

/// What this session has put into files. Only that, unedited, is replaced without asking.
#[derive(Default)]
pub struct Written {
    hashes: Vec<u64>,
    /// The files that the running `for` has written.
    in_loop: Vec<PathBuf>,
}

/// A file as it is being written, with the hash of its bytes so far.
struct Draft<'a> {
    out: &'a mut dyn Write,
    hash: Xxh3,
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hash.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// What a draft turned out to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Whole,
    /// A limit has cut the result short, and the draft says so.
    Part,
}

/// A picture, which ends with a comment if its result is incomplete.
fn write_picture(text: &str, kind: Kind, report: &Report, out: &mut dyn Write) -> io::Result<()> {
    const MARK: &str = "incomplete: a limit was reached";
    out.write_all(text.as_bytes())?;
    match kind {
        _ if !report.final_basis().incomplete => Ok(()),
        Kind::Svg => writeln!(out, "<!-- {MARK} -->"),
        _ => writeln!(out, "// {MARK}"),
    }
}

impl Written {
    pub fn end_loop(&mut self) {
        self.in_loop.clear();
    }
}

impl Call<'_> {
    /// The file after `to`, if there is one.
    pub(super) fn read_target(&self) -> Result<Option<(PathBuf, Kind)>> {
        let Some(expr) = self.option("to")? else { return Ok(None) };
        if let Ok(Value::Int(_)) = self.evaluate(expr) {
            let error = Error::new("`to` is followed by a file's name, and this is a number")
                .at(&expr.span);
            return Err(error.help("write a range with two dots, as in 1..9"));
        }
        let path = beside(&self.text(expr)?, &expr.span);
        let extensions = match self.spec.name() {
            "plot" => &["svg", "tex", "md", "txt"][..],
            "graph" | "strategy" => &["svg", "dot", "tex", "md", "txt", "json"],
            _ => &["csv", "json", "md", "tex", "txt"],
        };
        let own = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = match own.as_str() {
            "svg" => Some(Kind::Svg),
            "dot" => Some(Kind::Dot),
            other => other.parse().ok().map(Kind::Report),
        };
        let Some(kind) = kind.filter(|_| extensions.contains(&own.as_str())) else {
            let error = Error::new(format!(
                "`{}` writes only these files: .{}",
                self.spec.name(),
                extensions.join(", .")
            ));
            let instead = path.with_extension(extensions[0]);
            return Err(error
                .at(&expr.span)
                .help(format!("write to \"{}\", and convert that if need be", instead.display())));
        };
        Ok(Some((path, kind)))
    }

    /// Whether the result goes into a file that holds one picture.
    pub fn wants_one_picture(&self) -> bool {
        matches!(self.target, Some((_, Kind::Svg | Kind::Dot)))
    }

    /// Streams what `make` writes into a file, and returns the hash of that. It returns none, and leaves
    /// an older file as it is, if the result is only a part.
    fn write(
        &self,
        path: &Path,
        make: &dyn Fn(&mut dyn Write) -> io::Result<Held>,
    ) -> Result<Option<u64>> {
        let mut kept = None;
        let mut is_dropped = false;
        let result = self.session.files.write(path, &mut |out, old| {
            let mut draft = BufWriter::with_capacity(1 << 16, Draft { out, hash: Xxh3::new() });
            let held = make(&mut draft)?;
            draft.flush()?;
            let hash = draft.get_ref().hash.digest();
            is_dropped =
                self.session.interrupt.is_raised() || (held == Held::Part && old.is_some());
            if is_dropped {
                return Err(ErrorKind::Interrupted.into());
            }
            if let Some(old) = old.filter(|_| !self.has_word("overwrite")) {
                let mut theirs = Xxh3::new();
                io::copy(old, &mut theirs)?;
                if theirs.digest() != hash
                    && !self.session.written.hashes.contains(&theirs.digest())
                {
                    return Err(ErrorKind::AlreadyExists.into());
                }
            }
            kept = Some(hash);
            Ok(())
        });
        match result {
            Ok(()) => Ok(kept),
            Err(_) if self.session.interrupt.is_raised() => Err(Halt::Cancelled.into()),
            Err(_) if is_dropped => Ok(None),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Err(Error::new(format!("{} exists already", path.display()))
                    .help("pick another name, or add the word `overwrite`"))
            }
            Err(error) => Err(Error::new(format!("cannot write {}: {error}", path.display()))
                .help("check that its folder exists, is writable and has room")),
        }
    }

    /// Writes a result into the file after `to`, and says so.
    pub(super) fn emit_to(&mut self, path: &Path, kind: Kind, content: &dyn Content) -> Result<()> {
        let name = path.display().to_string();
        if self.session.written.in_loop.iter().any(|earlier| earlier == path)
            && !self.has_word("overwrite")
        {
            let extension = path.extension().unwrap_or_default().display();
            return Err(Error::new(format!("each turn of the loop would replace {name}")).help(
                format!(
                    "put the variable into the name, as in to join([\"k\", k, \".{extension}\"])"
                ),
            ));
        }
        let svg = |block: &Block| {
            if let Block::Picture(picture) = block { Some(picture.drawing().svg()) } else { None }
        };
        let picture = match kind {
            Kind::Svg => content.document().0.iter().find_map(svg),
            Kind::Dot => content.dot(),
            Kind::Report(_) => Some(String::new()),
        };
        let Some(picture) = picture else {
            self.give_up_target("there is no picture");
            return self.emit(content);
        };
        let basis = self.cx.basis();
        let report = self.report(content, &basis);
        let hash = self.write(path, &|out| {
            match kind {
                Kind::Report(format) => Printer::of_file(format).write(&report, out)?,
                Kind::Svg | Kind::Dot => write_picture(&picture, kind, &report, out)?,
            }
            Ok(if report.final_basis().incomplete { Held::Part } else { Held::Whole })
        })?;
        let is_part = report.final_basis().incomplete;
        self.target = None;
        let mut notice = Notice::default();
        match hash {
            None => notice.prose(
                format!("The result is incomplete, so {name} was left as it is."),
                Ink::Doubt,
            ),
            Some(_) if is_part => {
                notice.prose(format!("Wrote {name}, which is incomplete."), Ink::Doubt)
            }
            Some(_) => notice.prose(format!("Wrote {name}."), Ink::Plain),
        };
        notice.field("file", hash.map(|_| name));
        self.session.written.hashes.extend(hash);
        if !self.session.vars.is_empty() {
            self.session.written.in_loop.push(path.into());
        }
        self.emit(&Explanation(notice))
    }

    /// Notes that the file after `to`, if there is one, will not be written.
    pub(super) fn give_up_target(&mut self, why: &str) {
        if let Some((path, _)) = self.target.take() {
            self.cx.note(&format!("{why}, so {} was not written", path.display()));
        }
    }
}

pub fn save(call: &mut Call) -> Result<()> {
    let [expr] = call.exactly()?;
    let path = beside(&call.text(expr)?, &expr.span);
    let embedder = Embedder { files: &*call.session.files, cx: call.cx };
    let text =
        format!("{}\n{}", first_line(), Script::of_session(&call.session.scope, &embedder).text());
    if text.len() > MAX_SCRIPT {
        let error = Error::new(format!(
            "the definitions are too large to load again: the limit is {} MB",
            MAX_SCRIPT >> 20
        ));
        return Err(
            error.help("make long lists in functions, which are saved as they were written")
        );
    }
    let hash = call.write(&path, &|out| out.write_all(text.as_bytes()).map(|()| Held::Whole));
    call.session.written.hashes.extend(hash.map_err(|error| error.at(&expr.span))?);
    call.session.remark(&format!("saved to {}", path.display()), call.host);
    Ok(())
}
