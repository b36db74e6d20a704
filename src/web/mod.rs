//! The library as the web page calls it. The page itself is in `page/`.

mod browser;
mod editing;

use std::alloc::System;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use cap::Cap;
use serde_json::json;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::session::{Files, Request, Session};
use browser::{Folder, Page, send};

/// The time between two reports of progress.
const REFRESH: Duration = Duration::from_millis(100);

/// It only counts, as on the command line.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The compiled code, which the page hands on to its workers.
#[wasm_bindgen]
pub fn compiled() -> JsValue {
    wasm_bindgen::module()
}

/// A session with its files. Whatever it has to say goes out as events.
#[wasm_bindgen]
pub struct Engine {
    session: Session,
    folder: Rc<Folder>,
}

fn session(folder: Rc<Folder>) -> Session {
    let (mut session, told) = (Session::for_page(folder), std::cell::Cell::new(Duration::ZERO));
    session.limits.allocated = || ALLOCATOR.allocated();
    session.watch(move |progress| {
        if progress.elapsed.abs_diff(told.get()) >= REFRESH {
            told.set(progress.elapsed);
            send(&json!({"event": "progress", "task": progress.task, "done": progress.done, "total": progress.total}));
        }
    });
    session
}

#[wasm_bindgen]
impl Engine {
    /// A panic leaves its message as an event, and then traps.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| {
            send(&json!({"event": "panic", "message": panic.to_string()}))
        }));
        let folder = Rc::<Folder>::default();
        Self { session: session(folder.clone()), folder }
    }

    /// Adds or replaces a file, or without a text removes it.
    pub fn put_file(&self, name: &str, text: Option<String>) {
        self.folder.put(self.folder.identity(Path::new(name)), text);
    }

    /// Does the job that `request` describes in JSON.
    pub fn work(&mut self, request: &str) {
        let request =
            serde_json::from_str::<Request>(request).expect("the page sends only its own jobs");
        if request.starts_afresh() {
            self.session = session(self.folder.clone());
        }
        let failure = self.session.work(request, &mut Page::default()).err();
        failure.and_then(|failure| failure.describe()).iter().for_each(send);
    }
}
