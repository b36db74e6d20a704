//! The results of `guess` and `export`.

use super::{Block, Content, Data, Document, Ink};
use crate::pattern::{Pattern, TermKind};
use crate::query::Survey;
use crate::solver::Want;

/// A longer formula is shown with its middle left out.
const MAX_LINES: usize = 100;

pub struct Guessed {
    pub survey: Survey,
    pub asked: TermKind,
    /// "" or "misère ".
    pub play: String,
}

impl Guessed {
    fn terms(&self, kind: TermKind) -> String {
        format!("{}{}", self.play, kind.plural())
    }
}

impl Content for Guessed {
    fn document(&self) -> Document<'_> {
        let (mut document, asked) = (Document::default(), self.terms(self.asked));
        let Some(pattern) = &self.survey.pattern else {
            let both = if self.asked == TermKind::Value { " or the outcomes" } else { "" };
            let last = self.survey.length.saturating_sub(1);
            let head = format!("Nothing found: no formula fits the {asked}{both} up to {last}.");
            document.prose(head, Ink::Strong);
            document.prose("`help guess` lists the families that were tried.", Ink::Plain);
            return document;
        };
        let of = pattern.kind;
        if of.tells() == Want::Outcome && self.asked == TermKind::Value {
            let doubt = format!("No formula fits the {asked}, but one fits the outcomes.");
            document.prose(doubt, Ink::Doubt);
        }
        let meaning =
            if pattern.kind == TermKind::Outcome { ", true where the mover loses" } else { "" };
        let (terms, family) = (self.terms(of), pattern.family());
        document.prose(format!("A formula for the {terms} ({family}){meaning}:"), Ink::Strong);
        match pattern.period() {
            None if of.is_by_starter() || of.offset() > 0 => {}
            None => pattern.summary().iter().for_each(|line| document.prose(line, Ink::Plain)),
            Some(period) => document.prose(
                match period.saltus {
                    0 => format!("The period is {}, from {} on.", period.period, period.preperiod),
                    saltus => format!(
                        "The period is {} with saltus {saltus}, from {} on.",
                        period.period, period.preperiod
                    ),
                },
                Ink::Plain,
            ),
        }
        let source = pattern.source();
        let mut lines: Vec<_> = source.lines().collect();
        let hidden =
            (lines.len() > MAX_LINES).then(|| lines.splice(6..lines.len() - 6, ["  …"]).count());
        document.push(Block::Formula(lines.join("\n"), pattern.bindings()));
        if let Some(hidden) = hidden {
            let rest =
                format!("{hidden} lines are left out; `export` and `--format json` give them all.");
            document.prose(rest, Ink::Doubt);
        }
        document.argument(pattern.basis());
        document
    }

    fn data(&self) -> Data<'_> {
        let pattern = self.survey.pattern.as_deref();
        Data::default()
            .put("formula", pattern.map(Pattern::source))
            .put("family", pattern.map(Pattern::family))
            .put("of", pattern.map(|pattern| pattern.kind.plural()))
    }
}

/// `None` if there is no pattern to export.
pub struct Exported(pub Option<String>);

impl Content for Exported {
    fn document(&self) -> Document<'_> {
        let block = |code: &String| Block::Verbatim(code.trim_end().into(), Ink::Plain);
        Document(self.0.iter().map(block).collect())
    }

    fn data(&self) -> Data<'_> {
        Data::default().put("code", self.0.as_deref())
    }

    /// The code's own comment has it.
    fn shows_basis(&self) -> bool {
        false
    }
}
