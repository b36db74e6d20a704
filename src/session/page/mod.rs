//! A session on the web page. The page stops a command by ending the whole session, and a reload ends
//! it too. So whatever may be needed later goes to the page, and each job brings what it goes on from.

mod counters;
mod graphs;
pub(super) mod keeper;
mod layout;
pub(super) mod recall;
pub(super) mod scene;
mod state;
mod steps;
pub(super) mod stored;
mod turns;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::embed::Embedder;
use super::{Failure, Files, Host, Session};
use crate::budget::{Budget, Interrupt};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Cx, Scope};
use crate::report::{Json, post};
use crate::syntax::with_stack;
use keeper::{Archive, Keeper};
use recall::Recall;

/// The name by which errors call the script in the editor.
const SCRIPT: &str = "<script>";

/// The bytes that the tables and dialogues of one job may give the page to keep, and the least that
/// each counts for. That leaves room for more of them than the page shows.
const ROOM: usize = 50 << 20;
const LEAST: usize = 50 << 10;

/// A job, and what it goes on from. `web/page/protocol.ts` has the same in TypeScript.
#[derive(Deserialize)]
pub struct Request {
    job: Job,
    /// The text of the last `state` event.
    state: Option<String>,
    /// Empty, unless a `missing` event has asked for them.
    records: Vec<(stored::Id, String)>,
}

/// `kept` is the text that came with the table, the dialogue or the pause.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Job {
    Script { text: String, is_lesson: bool },
    Line { text: String },
    Explain { kept: String, question: String },
    Reply { kept: String, reply: turns::Answer },
    Step { kept: String },
}

impl Request {
    /// Whether it is for a new session.
    pub fn starts_afresh(&self) -> bool {
        matches!(self.job, Job::Script { .. })
    }
}

#[derive(Default)]
pub struct Page {
    archive: RefCell<Archive>,
    sent: state::Sent,
    room: Cell<usize>,
    /// Whether the job has nothing to run after the present statement.
    pub is_last: bool,
}

impl Session {
    /// A session for the web page. Its host is never asked for a reply, and all its output is events.
    pub fn for_page(files: Rc<dyn Files>) -> Self {
        let mut session = Self::new(files, Interrupt::default());
        session.printer.is_page = true;
        session
    }

    /// Does a job for the web page. If it lacks a record, it runs nothing, and asks for them all.
    pub fn work(
        &mut self,
        request: Request,
        host: &mut dyn Host,
    ) -> std::result::Result<(), Failure> {
        self.page.room.set(ROOM);
        let result = match with_stack(|| self.do_job(&request, host)) {
            Err(error) if error.is(Fault::Unrecorded) && request.records.is_empty() => {
                post(&json!({"event": "missing"}), host.output()).map_err(Into::into)
            }
            other => other,
        };
        // `quit` ends only its own job.
        self.finished = false;
        result.map_err(Failure)
    }

    fn do_job(&mut self, request: &Request, host: &mut dyn Host) -> Result<()> {
        let records = &request.records;
        self.interactive = matches!(request.job, Job::Line { .. });
        if !request.starts_afresh() {
            self.go_on_from(request.state.as_deref(), records)?;
        }
        let result = match &request.job {
            Job::Script { text, is_lesson: true } => self.start_lesson(SCRIPT, text, true, host),
            Job::Script { text, .. } => self.run_script(SCRIPT.into(), SCRIPT, text, host),
            Job::Line { text } => self.run_text("<prompt>", text, host),
            Job::Step { kept } => self.take_step(recall::read(kept)?, records, host),
            Job::Explain { kept, question } => {
                let scope = self.recall(records, |recall| recall.scope(recall::read(kept)?))?;
                self.aside(scope, |session| session.run_text("<cell>", question, host))
            }
            Job::Reply { kept, reply } => self.reply(recall::read(kept)?, reply, records, host),
        };
        result.and(self.send_state(None, host))
    }

    /// Does what a click asks, under the definitions that the clicked result was made with.
    fn aside(&mut self, scope: Scope, job: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let format = std::mem::take(&mut self.printer.format);
        let (result, _) = self.under(scope, job);
        self.printer.format = format;
        result
    }

    /// Runs `job` with other definitions than the prompt's, and returns what it has made of them.
    fn under<T>(&mut self, scope: Scope, job: impl FnOnce(&mut Self) -> T) -> (T, Scope) {
        let outer = std::mem::replace(&mut self.scope, scope);
        self.depth += 1;
        let result = job(self);
        self.depth -= 1;
        (result, std::mem::replace(&mut self.scope, outer))
    }

    fn recall<T>(
        &self,
        records: &[(stored::Id, String)],
        job: impl FnOnce(&Recall) -> Result<T>,
    ) -> Result<T> {
        let budget = Budget::default();
        let cx = Cx::new(&budget, &*self.solver);
        job(&Recall::new(&mut self.page.archive.borrow_mut(), records, &cx)?)
    }

    /// What the page is to keep of something. The records that it needs are sent at once.
    fn keep<T: Serialize>(
        &self,
        host: &mut dyn Host,
        make: impl FnOnce(&mut Keeper) -> T,
    ) -> Result<Json> {
        let budget = self.budget();
        let cx = Cx::new(&budget, &*self.solver);
        let mut archive = self.page.archive.borrow_mut();
        let mut keeper = Keeper::new(&mut archive, Embedder { files: &*self.files, cx: &cx });
        let kept = keeper.bundle(make);
        keeper.fresh.iter().try_for_each(|record| post(record, host.output()))?;
        self.page.room.update(|room| room.saturating_sub(keeper.bytes.max(LEAST)));
        Ok(kept)
    }

    /// The same for what a loop may make any number of. It is null once the job has used up its room.
    pub(super) fn keep_if_room<T: Serialize>(
        &self,
        host: &mut dyn Host,
        make: impl FnOnce(&mut Keeper) -> T,
    ) -> Result<Json> {
        if self.page.room.get() == 0 { Ok(Json::Null) } else { self.keep(host, make) }
    }
}
