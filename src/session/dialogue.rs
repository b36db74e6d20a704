//! Commands that talk with a person. Each goes a step at a time, so that whoever hosts it decides
//! how to wait for a reply.

use super::commands::Call;
use super::page::keeper::Keeper;
use super::page::scene::Scene;
use super::page::stored::Memory;
use crate::diagnostic::Result;
use crate::report::{Content, Format, Notice};

/// What the person did since the last step.
#[derive(Clone, Copy)]
pub enum Reply<'a> {
    /// Nothing was asked.
    Nothing,
    /// What was typed.
    Line(&'a str),
    /// One of the moves in the last scene, by its key.
    Pick(&'a str),
    /// There is nobody to ask, or nobody any more.
    Silence,
}

pub enum Next {
    /// Another step, with no question between.
    Step,
    Ask(String),
    Done(Box<dyn Content>),
}

pub trait Dialogue {
    /// Goes on after a reply. What it has to say goes into `talk`.
    fn step(&mut self, reply: Reply, talk: &mut Notice, call: &Call) -> Result<Next>;

    /// What the web page shows, and while a reply is awaited, what can be clicked.
    fn scene(&mut self, is_asking: bool, call: &Call) -> Result<Scene>;

    /// What the web page keeps of it until the next reply.
    fn memory(&self, keeper: &mut Keeper) -> Memory;
}

/// Yes or no in a few languages; `None` if it is neither.
pub fn yes_or_no(reply: &str) -> Option<bool> {
    match reply.trim().trim_end_matches(['.', '!']).to_lowercase().as_str() {
        "y" | "yes" | "true" | "д" | "да" | "ja" | "oui" | "si" | "sí" => Some(true),
        "n" | "no" | "false" | "н" | "нет" | "nein" | "non" => Some(false),
        _ => None,
    }
}

impl Call<'_> {
    /// Talk is no result, so in JSON and CSV it goes out with the notes.
    fn say(&mut self, talk: &Notice) -> Result<()> {
        let (printer, document) = (&self.session.printer, talk.document());
        if printer.format.is_for_people() {
            printer.say(&document, self.host.output())?;
        } else if !self.has_word("auto") {
            document.text().lines().for_each(|line| self.host.note(line));
        }
        Ok(())
    }

    /// Whether replies can be had at all. A handout has no place for them.
    pub fn can_ask(&self) -> bool {
        !matches!(self.session.printer.format, Format::Markdown | Format::Latex)
    }

    /// Goes on until the dialogue has a question, which is returned, or until its end.
    pub(super) fn advance(
        &mut self,
        dialogue: &mut dyn Dialogue,
        mut reply: Reply,
    ) -> Result<Option<String>> {
        let mut talk = Notice::default();
        loop {
            let next = dialogue.step(reply, &mut talk, self)?;
            // The page shows a turn all at once.
            if !(self.session.printer.is_viewed() && matches!(next, Next::Step)) {
                self.say(&std::mem::take(&mut talk))?;
            }
            match next {
                Next::Step => reply = Reply::Nothing,
                Next::Ask(prompt) => return Ok(Some(prompt)),
                Next::Done(result) => return self.emit(&*result).map(|()| None),
            }
        }
    }

    pub fn converse(&mut self, mut dialogue: impl Dialogue) -> Result<()> {
        if self.session.printer.is_viewed() {
            return self.take_turn(&mut dialogue, Reply::Nothing);
        }
        let mut prompt = self.advance(&mut dialogue, Reply::Nothing)?;
        while let Some(asked) = prompt {
            let line = self.can_ask().then(|| self.host.ask(&asked)).flatten();
            prompt =
                self.advance(&mut dialogue, line.as_deref().map_or(Reply::Silence, Reply::Line))?;
        }
        Ok(())
    }
}
