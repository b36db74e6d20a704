//! The words that a prompt can complete and colour.

use super::commands::{COMMANDS, Spec};
use super::settings::SETTINGS;
use super::{Session, help};
use crate::eval::{BUILTINS, catalogue};
use crate::syntax::token::{Token, TokenKind, keywords, tokens};

/// The words that mean something in a session at one moment.
pub struct Vocabulary {
    games: Vec<String>,
    names: Vec<String>,
}

/// How a token is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The word that starts a command.
    Command,
    /// Any other word that the grammar gives a meaning.
    Keyword,
    /// Digits.
    Number,
    /// A string.
    Text,
    /// A comment.
    Comment,
    /// Names and symbols.
    Plain,
}

impl Session {
    /// The words that it knows now.
    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary::with(self.own_words())
    }

    /// The user's names, and the user's games.
    pub(super) fn own_words(&self) -> [Vec<String>; 2] {
        let (names, games) = (self.scope.items.keys(), self.scope.games.keys());
        [names.map(|name| name.to_string()).collect(), games.map(|name| name.to_string()).collect()]
    }
}

impl Vocabulary {
    /// The built-in words, with these names and these games.
    pub fn with([mut names, mut games]: [Vec<String>; 2]) -> Self {
        games.extend(catalogue::names().map(String::from));
        names.extend(BUILTINS.iter().map(|entry| {
            format!("{}{}", entry.name(), if *entry.arity.end() > 0 { "(" } else { "" })
        }));
        Self { games, names }
    }

    /// The word, string or comment that `text` ends in, and the words that it could become.
    pub fn complete<'t>(&self, text: &'t str) -> (Option<Token<'t>>, Vec<String>) {
        let all: Vec<_> = tokens(text).collect();
        let mut before =
            all.rsplit(|token| token.is_any(&["\n", ";", "{"])).next().unwrap_or_default().to_vec();
        let last = before.pop_if(|last| {
            last.range().end == text.len()
                && matches!(last.kind, TokenKind::Word | TokenKind::Text | TokenKind::Comment)
        });
        let before: Vec<_> = before.iter().map(|token| token.text).collect();
        (last, self.completions(&before, last.map_or("", |word| word.text)))
    }

    /// The words that start with `start` and can follow the words `before` in a statement.
    fn completions(&self, before: &[&str], start: &str) -> Vec<String> {
        let before: Vec<String> = before
            .iter()
            .map(|word| word.to_lowercase())
            .skip_while(|word| word.starts_with("mis"))
            .collect();
        let (games, names) =
            (self.games.iter().map(String::as_str), self.names.iter().map(String::as_str));
        let words: Vec<&str> = match &before.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
            [] => COMMANDS
                .iter()
                .map(Spec::name)
                .chain([
                    "game", "let", "for", "misere", "take", "split", "octal", "edges", "end:",
                    "stay:", "won:", "even:", "odd:", "else:",
                ])
                .collect(),
            ["use" | "show"] => games.collect(),
            ["help"] => help::topics().collect(),
            ["set"] => SETTINGS.into(),
            ["export"] => vec!["cpp", "python", "rust"],
            [command, ..] => Spec::named(command)
                .into_iter()
                .flat_map(|spec| spec.words.iter().copied())
                .filter(|word| *word != "misere")
                .chain(names)
                .chain(games)
                .collect(),
        };
        let matching = |words: &mut dyn Iterator<Item = &str>| -> Vec<String> {
            let exact = |word: &str| {
                if before.first().is_some_and(|first| first == "help") {
                    word.to_lowercase()
                } else {
                    word.to_owned()
                }
            };
            words.map(exact).filter(|word| word.starts_with(start)).collect()
        };
        let mut found: Vec<String> = matching(&mut words.into_iter());
        if found.is_empty() && before.is_empty() {
            found = matching(&mut self.names.iter().chain(&self.games).map(String::as_str));
        }
        found.sort();
        found.dedup();
        found
    }

    /// An example of a command, and what it does.
    pub fn usage(command: &str) -> Option<(&'static str, &'static str)> {
        Spec::named(&command.to_lowercase()).map(|spec| (spec.usage, spec.summary))
    }

    /// Each token of `text`, with its style.
    pub fn styles(text: &str) -> impl Iterator<Item = (Token<'_>, Style)> {
        let mut leading = true;
        tokens(text).map(move |token| {
            let style = match token.kind {
                TokenKind::Word if leading && Self::usage(token.text).is_some() => Style::Command,
                TokenKind::Word if keywords().any(|word| token.is_any(&[word])) => Style::Keyword,
                TokenKind::Number => Style::Number,
                TokenKind::Text => Style::Text,
                TokenKind::Comment => Style::Comment,
                _ => Style::Plain,
            };
            leading = token.is_any(&["\n", ";", "{", "misere", "misère"]);
            (token, style)
        })
    }
}
