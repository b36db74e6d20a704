//! The web page stops a command by ending the whole session. So it is sent a script of the
//! definitions whenever they change, from which a new session can go on.

use serde_json::json;

use super::embed::Embedder;
use super::script::{Script, first_line};
use super::{Failure, Host, Session};
use crate::diagnostic::Result;
use crate::eval::{Cx, GameRef, Item};
use crate::report::post;
use crate::syntax::ast::{Statement, StatementKind};

/// With more definitions than this, writing them all before each new one would take too long.
const MANY: usize = 500;

/// What the last script that was sent stands for.
#[derive(Default, PartialEq)]
pub struct Checkpoint {
    serials: Vec<usize>,
    current: Option<GameRef>,
    settings: String,
}

impl Session {
    /// Sends the definitions if they have changed. `next` is about to run.
    pub(super) fn keep(
        &self,
        last: &mut Checkpoint,
        next: Option<&Statement>,
        host: &mut dyn Host,
    ) -> Result<()> {
        let (items, games) = (&self.scope.items, &self.scope.games);
        let defines =
            |next: &Statement| matches!(next.kind, StatementKind::Let(_) | StatementKind::Game(_));
        if items.len() + games.len() > MANY && next.is_some_and(defines) {
            return Ok(());
        }
        let serials = items.values().map(Item::serial).chain(games.values().map(|def| def.id));
        let now = Checkpoint {
            serials: serials.collect(),
            current: self.scope.current.clone(),
            settings: self.settings_script(),
        };
        if *last == now {
            return Ok(());
        }
        let budget = self.budget();
        let embedder = Embedder { files: &*self.files, cx: &Cx::new(&budget, &*self.solver) };
        let script = format!(
            "{}\n{}{}",
            first_line(),
            now.settings,
            Script::of_session(&self.scope, &embedder).text()
        );
        let [names, games] = self.own_words();
        *last = now;
        Ok(post(
            &json!({"event": "definitions", "script": script, "names": names, "games": games}),
            host.output(),
        )?)
    }

    /// Replaces the definitions with those of a script that a session on the web page has sent.
    pub fn restore(
        &mut self,
        script: &str,
        host: &mut dyn Host,
    ) -> std::result::Result<(), Failure> {
        const NAME: &str = "<definitions>";
        let (checkpoint, interactive) =
            (self.checkpoint.take(), std::mem::take(&mut self.interactive));
        (self.scope, self.loading) = (Default::default(), vec![NAME.into()]);
        let result = self.run(NAME, script, host);
        (self.checkpoint, self.interactive, self.loading) = (checkpoint, interactive, Vec::new());
        self.remarks.clear();
        result
    }
}
