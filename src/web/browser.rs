//! What a session needs from its host, in a browser: output goes out as events, and files are held
//! in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::report::Capped;
use crate::report::Json;
use crate::session::{Files, Fill, Host};

/// The files, and the bytes in all of them, past which a script can write no more.
const FILES: usize = 200;
const BYTES: usize = 100 << 20;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = onGrundyEvent)]
    fn on_event(line: &str);
}

pub fn send(event: &Json) {
    on_event(&event.to_string());
}

#[derive(Default)]
pub struct Page {
    /// The event that is being written.
    line: Vec<u8>,
}

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.line.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let line = std::mem::take(&mut self.line);
        if !line.is_empty() {
            on_event(&String::from_utf8_lossy(&line));
        }
        Ok(())
    }
}

impl Host for Page {
    fn output(&mut self) -> &mut dyn Write {
        self
    }

    fn note(&mut self, text: &str) {
        _ = crate::report::post(&json!({"event": "note", "text": text}), self);
    }
}

/// What a script writes here goes to its result. The page never stores it over a file of the user's.
#[derive(Default)]
pub struct Folder(RefCell<BTreeMap<PathBuf, String>>);

impl Folder {
    pub fn put(&self, path: PathBuf, text: Option<String>) {
        let mut files = self.0.borrow_mut();
        files.remove(&path);
        files.extend(text.map(|text| (path, text)));
    }
}

impl Files for Folder {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Option<String>> {
        let files = self.0.borrow();
        let text = files.get(&self.identity(path)).ok_or_else(|| {
            let why = match path == Path::new("-") {
                true => "the page has no standard input, so open a file and name it, as in input from \"data.txt\"",
                false => "the page has no such file, so open it under Files",
            };
            io::Error::new(ErrorKind::NotFound, why)
        })?;
        Ok((text.len() <= limit).then(|| text.clone()))
    }

    fn write(&self, path: &Path, fill: Fill) -> io::Result<()> {
        let path = self.identity(path);
        let files = self.0.borrow();
        let others = || files.iter().filter(|(name, _)| **name != path).map(|(_, text)| text.len());
        let room = if others().count() > FILES { 0 } else { BYTES.saturating_sub(others().sum()) };
        let mut draft = Capped(Vec::new(), room);
        fill(&mut draft, None).map_err(|error| match error.kind() {
            ErrorKind::WriteZero => io::Error::other(format!(
                "the page holds at most {FILES} files and {} MB",
                BYTES >> 20
            )),
            _ => error,
        })?;
        drop(files);
        let text = draft.text();
        send(&json!({"event": "file", "name": path.to_string_lossy(), "text": text}));
        self.put(path, Some(text));
        Ok(())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.components().filter(|part| *part != Component::CurDir).collect()
    }
}
