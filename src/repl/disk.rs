//! The real file system and standard input.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use grundy::shell::{Files, Fill, Interrupt};

use super::keyboard::Keyboard;

pub struct Disk {
    keyboard: Rc<Keyboard>,
    /// Whether a file or a pipe on standard input has been read to its end.
    drained: Cell<bool>,
    interrupt: Interrupt,
}

impl Disk {
    pub fn new(keyboard: Rc<Keyboard>, interrupt: Interrupt) -> Self {
        Self { keyboard, drained: Cell::new(false), interrupt }
    }

    /// Reads on another thread, so that Ctrl-C works while nothing arrives.
    fn read_stdin(&self, limit: usize) -> io::Result<Vec<u8>> {
        if io::stdin().is_terminal() {
            return self.keyboard.typed_text();
        } else if self.drained.replace(true) {
            return Err(io::Error::other(
                "it has been read to its end; read it once, as in `let input = read()`",
            ));
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(read_limited(io::stdin(), limit)))?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) if !self.interrupt.is_raised() => {}
                Err(_) => return Err(io::Error::other("interrupted")),
            }
        }
    }
}

/// The path with a leading `~` read as the home folder, as a shell would.
fn from_home(path: &Path) -> PathBuf {
    let rest: Option<&Path> = path.strip_prefix("~").ok();
    rest.and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}

fn read_limited(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    source.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Files for Disk {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Option<String>> {
        let bytes = match path == Path::new("-") {
            true => self.read_stdin(limit + 1)?,
            false => read_limited(File::open(from_home(path))?, limit + 1)?,
        };
        Ok((bytes.len() <= limit).then(|| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    fn write(&self, path: &Path, fill: Fill) -> io::Result<()> {
        // A link is written through, and a device or a pipe is never replaced by a file.
        let path: PathBuf = self.identity(path);
        let existing: Option<std::fs::Metadata> = path.metadata().ok();
        if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only, or not a regular file"));
        }
        let folder: &Path =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new()
            .make_in(folder, |draft| File::create_new(draft))
            // The system's message would name the draft, which the user has never heard of.
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
                kind => kind.into(),
            })?;
        let mut old = existing.as_ref().map(|_| File::open(&path)).transpose()?;
        fill(draft.as_file_mut(), old.as_mut().map(|old| old as &mut dyn Read))?;
        let replace = old.take().is_some();
        existing.iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        if replace { draft.persist(&path) } else { draft.persist_noclobber(&path) }
            .map(drop)
            .map_err(|failure| failure.error)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let path: PathBuf = from_home(path);
        path.canonicalize().unwrap_or(path)
    }
}
