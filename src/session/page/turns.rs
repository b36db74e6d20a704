//! A game or a quiz on the web page, where each turn is a job of its own.

use std::io::Write;

use serde::Deserialize;
use serde_json::json;

use super::stored::{self, Memory};
use super::{keeper, recall};
use crate::diagnostic::{Result, brief};
use crate::eval::Cx;
use crate::report::{Json, post};
use crate::session::commands::Call;
use crate::session::dialogue::{Dialogue, Reply};
use crate::session::play::Match;
use crate::session::quiz::Quiz;
use crate::session::{Host, Session};
use crate::syntax::Mentions;

/// What a click or a typed line sends.
#[derive(Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Line(String),
    /// A move, by its key in the scene.
    Pick(String),
    /// Go on from where the game was given up.
    Resume,
    /// Run the command again.
    Restart,
}

/// Gathers the events of one turn, so that the page gets all of it or nothing.
#[derive(Default)]
struct Log(Vec<u8>);

impl Host for Log {
    fn output(&mut self) -> &mut dyn Write {
        &mut self.0
    }

    fn note(&mut self, text: &str) {
        _ = post(&json!({"event": "note", "text": text}), &mut self.0);
    }
}

impl Call<'_> {
    /// Goes on until the dialogue has a question or ends, and sends that with what it goes on from.
    pub(in crate::session) fn take_turn(
        &mut self,
        dialogue: &mut dyn Dialogue,
        reply: Reply,
    ) -> Result<()> {
        let mut log = Log::default();
        let is_asking = Call::new(self.session, self.command, &mut log, self.cx)
            .advance(dialogue, reply)?
            .is_some();
        let log = serde_json::Deserializer::from_slice(&log.0).into_iter::<Json>().flatten();
        let scene = dialogue.scene(is_asking, self)?.json(self.cx)?;
        let mentions = self.command.arguments.iter().flat_map(|expr| Mentions::in_expr(expr, &[]));
        let mut scope = self.session.scope.capture(mentions);
        scope.current.clone_from(&self.session.scope.current);
        let next = self.session.keep_if_room(self.host, |keeper| stored::Dialogue {
            command: self.command.span.text().into(),
            scope: keeper.scope(&scope),
            basis: keeper::basis(&self.cx.basis()),
            memory: dialogue.memory(keeper),
        })?;
        let event = json!({
            "event": "dialogue", "command": self.spec.name(), "source": brief(self.command.span.text()),
            "log": Json::from_iter(log), "isAsking": is_asking, "scene": scene, "next": next,
        });
        Ok(post(&event, self.host.output())?)
    }
}

impl Session {
    pub(super) fn reply(
        &mut self,
        kept: stored::Dialogue,
        answer: &Answer,
        records: &[(stored::Id, String)],
        host: &mut dyn Host,
    ) -> Result<()> {
        let command = recall::command(&kept.command)?;
        let scope = self.recall(records, |recall| recall.scope(kept.scope))?;
        let solver = self.solver.clone();
        let budget = self.budget();
        let cx = Cx::new(&budget, &*solver);
        cx.rest_on(&recall::basis(kept.basis));
        self.aside(scope, |session| {
            let reply = match answer {
                Answer::Line(line) => Reply::Line(line),
                Answer::Pick(key) => Reply::Pick(key),
                Answer::Resume => Reply::Nothing,
                Answer::Restart => return Call::run(session, &command, host, &cx),
            };
            let mut call = Call::new(session, &command, host, &cx);
            let mut dialogue = call.session.recall(records, |recall| {
                Ok::<Box<dyn Dialogue>, _>(match kept.memory {
                    Memory::Match(memory) => Box::new(Match::resume(memory, recall, &call)?),
                    Memory::Quiz(memory) => Box::new(Quiz::resume(memory, recall, &call)?),
                })
            })?;
            call.take_turn(&mut *dialogue, reply)
        })
    }
}
