//! The definitions, the settings and the place in `input`, which the page gets whenever they change.

use serde_json::json;

use super::{recall, stored};
use crate::diagnostic::Result;
use crate::eval::{GameRef, Item, Scope};
use crate::report::post;
use crate::session::input::Input;
use crate::session::{Host, Session};
use crate::syntax::ast::{Statement, StatementKind};

/// With more definitions than this, listing them all before each new one would take too long.
const MANY: usize = 500;

/// Enough of a state to tell cheaply that it has changed.
#[derive(Default, PartialEq)]
struct Marks {
    serials: Vec<usize>,
    current: Option<GameRef>,
    settings: Vec<(String, String)>,
    input: Option<(u128, usize)>,
}

/// The state that the page has, and the session is in between jobs.
#[derive(Default)]
pub struct Sent {
    text: Option<String>,
    marks: Marks,
}

impl Session {
    fn marks(&self) -> Marks {
        let items = self.scope.items.values().map(Item::serial);
        Marks {
            serials: items.chain(self.scope.games.values().map(|def| def.id)).collect(),
            current: self.scope.current.clone(),
            settings: self.lasting_settings(),
            input: self.input.place(),
        }
    }

    /// Sends the state if it has changed. `next` is about to run.
    pub(in crate::session) fn send_state(
        &mut self,
        next: Option<&Statement>,
        host: &mut dyn Host,
    ) -> Result<()> {
        let defines =
            |next: &Statement| matches!(next.kind, StatementKind::Let(_) | StatementKind::Game(_));
        if self.scope.items.len() + self.scope.games.len() > MANY && next.is_some_and(defines) {
            return Ok(());
        }
        let marks = self.marks();
        if marks == self.page.sent.marks {
            return Ok(());
        }
        let room = self.page.room.get();
        let mut event = self.keep(host, |keeper| stored::State {
            scope: keeper.scope(&self.scope),
            settings: marks.settings.clone(),
            input: self.input.stored(),
        })?;
        // The page keeps only the last state, so it takes no room from the tables.
        self.page.room.set(room);
        self.page.sent = Sent { text: event["text"].as_str().map(String::from), marks };
        let [names, games] = self.own_words();
        event["event"] = "state".into();
        event["names"] = names.into();
        event["games"] = games.into();
        event["hasGame"] = json!(self.scope.current.is_some());
        Ok(post(&event, host.output())?)
    }

    /// Puts the session into a state that it, or an earlier one, has sent.
    pub(super) fn go_on_from(
        &mut self,
        text: Option<&str>,
        records: &[(stored::Id, String)],
    ) -> Result<()> {
        if self.page.sent.text.as_deref() == text {
            return Ok(());
        }
        match text.map(recall::read::<stored::State>).transpose()? {
            Some(state) => {
                self.scope = self.recall(records, |recall| recall.scope(state.scope))?;
                self.input = Input::resume(state.input, &*self.files);
                self.restore_settings(&state.settings);
            }
            None => {
                self.scope = Scope::default();
                self.input = Input::Standard;
            }
        }
        self.page.sent = Sent { text: text.map(String::from), marks: self.marks() };
        Ok(())
    }
}
