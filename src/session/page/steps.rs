//! A lesson on the web page, where each step is a job of its own.

use super::stored::{self, Lesson};
use crate::diagnostic::{Result, Source};
use crate::eval::Scope;
use crate::report::{Content, Json, pause, post};
use crate::session::statements::name_the_command;
use crate::session::{Host, Session};
use crate::syntax::ast::Statement;
use crate::syntax::parse;

/// A lesson's script.
struct Script<'a> {
    source: &'a Source,
    statements: &'a [Statement],
    shares_names: bool,
}

impl Session {
    /// Shows the first step, and runs nothing.
    pub(in crate::session) fn start_lesson(
        &mut self,
        name: &str,
        text: &str,
        shares_names: bool,
        host: &mut dyn Host,
    ) -> Result<()> {
        let source = Source::new(name, text);
        let statements = parse(&source).map_err(name_the_command)?;
        let script = Script { source: &source, statements: &statements, shares_names };
        self.under(Scope::default(), |session| session.offer_step(&script, 0, host)).0
    }

    /// Sends what is to be read before the next step, with what that step goes on from.
    fn offer_step(&self, script: &Script, done: usize, host: &mut dyn Host) -> Result<()> {
        let step = self.next_step(script.source, script.statements, done);
        let mut event = pause(&step.shown.document());
        event["next"] = match step.statements {
            [] => Json::Null,
            _ => self.keep(host, |keeper| Lesson {
                name: script.source.name.clone(),
                text: script.source.text.clone(),
                done,
                scope: keeper.scope(&self.scope),
                shares_names: script.shares_names,
            })?,
        };
        Ok(post(&event, host.output())?)
    }

    /// The lesson has names of its own, so nothing that is typed between its steps can spoil it. The
    /// prompt follows it.
    pub(super) fn take_step(
        &mut self,
        lesson: Lesson,
        records: &[(stored::Id, String)],
        host: &mut dyn Host,
    ) -> Result<()> {
        let before = self.recall(records, |recall| recall.scope(lesson.scope))?;
        let source = Source::new(&lesson.name, &lesson.text);
        let statements = parse(&source)?;
        let script =
            Script { source: &source, statements: &statements, shares_names: lesson.shares_names };
        self.loading.push(self.files.identity(lesson.name.as_ref()));
        let (result, after) = self.under(before.clone(), |session| {
            let step = session.next_step(&source, &statements, lesson.done).statements;
            session.run_block(step, host)?;
            match session.finished {
                true => Ok(()),
                false => session.offer_step(&script, lesson.done + step.len(), host),
            }
        });
        self.loading.pop();
        if lesson.shares_names {
            self.scope.take_changes(&before, &after);
        }
        self.scope.current = after.current.or(self.scope.current.take());
        result
    }
}
