//! What a session needs from the program around it.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use crate::diagnostic::{Diagnostic, Error, Halt, Result, Source, Span};
use crate::eval::data::path_from;
use crate::query::Reader;
use crate::report::{Json, describe_diagnostic, render_diagnostic};
use crate::syntax::MAX_SCRIPT;

/// The size of a data file in bytes.
const MAX_DATA: usize = 256 << 20;

/// Where results and notes go.
pub trait Host {
    /// The stream for results.
    fn output(&mut self) -> &mut dyn Write;

    /// Shows a remark that is not a result.
    fn note(&mut self, text: &str);

    /// A line from the user; `None` if there will be none.
    fn ask(&mut self, _prompt: &str) -> Option<String> {
        None
    }

    /// Waits until the user is ready for the next step, and returns whether to go on.
    fn pause(&mut self) -> bool {
        true
    }
}

/// Writes a draft, and can read the file that the draft would replace.
pub type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write, Option<&mut dyn Read>) -> io::Result<()>;

/// The file system.
pub trait Files {
    /// The text of a file, or of standard input if the path is `-`; `None` if it has over `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Option<String>>;

    /// Has `fill` write a draft, which becomes the file only if that succeeds.
    fn write(&self, path: &Path, fill: Fill) -> io::Result<()>;

    /// A path that is the same for every name of one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// Why an input did not run to its end.
#[derive(Debug)]
pub struct Failure(pub(crate) Error);

impl Failure {
    /// Whether the user stopped it.
    pub fn is_interruption(&self) -> bool {
        matches!(self.0, Error::Halt(Halt::Cancelled))
    }

    /// Whether whoever read the results has gone away.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.0, Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// The message for a terminal of this width.
    pub fn render(&self, color: bool, width: usize) -> String {
        match self.0.clone().worded() {
            Some(diagnostic) => render_diagnostic(&diagnostic, color, width),
            None => "interrupted".into(),
        }
    }

    /// The message as an event for the web page.
    pub fn describe(&self) -> Option<Json> {
        self.0.clone().worded().as_ref().map(describe_diagnostic)
    }
}

impl Error {
    /// The error as a message, unless it is the user's own interruption.
    pub(super) fn worded(self) -> Option<Diagnostic> {
        match self {
            Error::Bad(diagnostic) => Some(*diagnostic),
            Error::Halt(Halt::Cancelled) => None,
            Error::Halt(Halt::Memory) => Error::new("the memory limit was reached")
                .help("raise it with --memory-limit or `set memory`")
                .worded(),
            Error::Halt(_) => Error::new("the time limit was reached")
                .help("raise it with --time-limit or `set time`")
                .worded(),
            Error::Output(error) => {
                Error::new(format!("cannot write the results: {error}")).worded()
            }
        }
    }
}

/// The folder of the script that contains `from`.
pub(super) fn folder(from: &Span) -> &Path {
    Path::new(&from.source.name).parent().unwrap_or(Path::new(""))
}

/// The file that `path` names in that script.
pub(super) fn beside(path: &str, from: &Span) -> PathBuf {
    path_from(folder(from), path)
}

fn read_text(files: &dyn Files, path: &Path, limit: usize) -> Result<(String, String)> {
    let name: String =
        if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
    let text = files.read(path, limit).map_err(|error| {
        let error = Error::new(format!("cannot read {name}: {error}"));
        match path == Path::new("-") {
            true => error,
            false => {
                error.help("check the name; in a script, a path starts from the script's folder")
            }
        }
    })?;
    let Some(text) = text else {
        return Err(Error::new(format!("{name} is too large: the limit is {} MB", limit >> 20))
            .help("cut it into smaller files"));
    };
    Ok((name, text))
}

/// The name that errors call a script by, and its text.
pub(super) fn read_script(files: &dyn Files, path: &Path) -> Result<(String, String)> {
    read_text(files, path, MAX_SCRIPT)
}

pub(super) fn read_data(files: &dyn Files, path: &Path) -> Result<String> {
    Ok(read_text(files, path, MAX_DATA)?.1)
}

/// Each place in a script reads a file once, so a definition keeps its data when the file changes.
/// Standard input is read again in each `turn` of a loop.
pub(super) fn data_reader(files: Rc<dyn Files>, turn: Rc<Cell<u64>>) -> Reader {
    /// The script, the place in it, the file's name, the turn and the text.
    type Read = (Weak<Source>, Range<usize>, String, u64, String);
    let known: RefCell<Vec<Read>> = RefCell::default();
    Box::new(move |path, from| {
        let (mut known, script) = (known.borrow_mut(), Arc::downgrade(&from.source));
        known.retain(|(script, ..)| script.strong_count() > 0);
        if let Some((.., text)) = known.iter().find(|one| {
            one.0.ptr_eq(&script)
                && one.1 == from.range()
                && one.2 == path
                && (path != "-" || one.3 * turn.get() == 0 || one.3 == turn.get())
        }) {
            return Ok(text.clone());
        }
        let text = read_data(&*files, &beside(path, from))?;
        known.push((script, from.range(), path.into(), turn.get(), text.clone()));
        Ok(text)
    })
}
