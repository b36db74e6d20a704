//! The `input` statement, which reads a file token by token, as contests write it.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::host::{beside, read_data};
use super::page::{keeper, recall, stored};
use super::{Files, Session};
use crate::diagnostic::{Error, Result, Source, Span, brief};
use crate::eval::data::{is_digits, refuse_grouped};
use crate::eval::{Cx, Item, MAX_ITEMS, Resolver, Scope, Value};
use crate::number::Int;
use crate::syntax::ast::{Expr, Wanted};

/// A file, and how much of it has been read.
#[derive(Clone)]
pub struct Tokens {
    source: Arc<Source>,
    /// The file's name from any folder.
    path: Arc<str>,
    /// The hash of its text. Only the web page takes one, to read on in a later job.
    hash: Option<u128>,
    read: usize,
}

/// Whether a word is a number in some other notation, such as `1,000`, `1.5`, `1e9` or `10^9`.
fn is_other_number(unsigned: &str) -> bool {
    let mut groups = unsigned
        .trim_end_matches([',', ';'])
        .split([',', ';', '.', '\'', '’', '_', '^', '*', 'e', 'E']);
    groups.all(|group| is_digits(group.trim_start_matches(['+', '-'])))
}

impl Tokens {
    fn open(path: &str, from: &Span, is_page: bool, cx: &Cx) -> Result<Self> {
        let name = if path == "-" { "<stdin>" } else { path };
        let text = cx.oracle.read(path, from)?;
        Ok(Self::new(name, &beside(path, from).to_string_lossy(), &text, is_page))
    }

    fn new(name: &str, path: &str, text: &str, is_page: bool) -> Self {
        let hash = is_page.then(|| xxh3_128(text.as_bytes()));
        Self { source: Source::new(name, text), path: path.into(), hash, read: 0 }
    }

    fn stored_hash(&self) -> String {
        self.hash.map(|hash| format!("{hash:x}")).unwrap_or_default()
    }

    fn next(&mut self, wanted: &Wanted) -> Result<Value> {
        let name = &wanted.name;
        let text = &self.source.text;
        let rest = text[self.read..].trim_start();
        let token = rest.split(char::is_whitespace).next().unwrap_or_default();
        if token.is_empty() {
            let (file, line) = (&self.source.name, text.trim_end().lines().count().max(1));
            return Err(Error::new(format!(
                "{file} ends at line {line}, before all of `{name}` has been read"
            ))
            .at(&name.span)
            .help("compare the counts in the file with the `input` statements"));
        }
        let start = text.len() - rest.len();
        self.read = start + token.len();
        if wanted.is_text {
            return Ok(Value::Text(token.into()));
        }
        let place = || Span::new(&self.source, start..self.read);
        let unsigned = token.strip_prefix(['-', '−', '+']).unwrap_or(token);
        if is_digits(unsigned) {
            refuse_grouped(token, &text[self.read..]).map_err(|error| error.at(&place()))?;
            let size = Int::parse(unsigned)?;
            Ok(if token.starts_with(['-', '−']) { &Int::ZERO - &size } else { size }.into())
        } else if is_other_number(unsigned) {
            Err(Error::new(format!("`{}` is not a whole number in plain digits", brief(token)))
            .at(&place())
            .help(format!("write numbers in plain digits with blanks between them, or read it as text with `input string {name}`")))
        } else {
            Ok(Value::Text(token.into()))
        }
    }

    fn value(&mut self, wanted: &Wanted, lengths: &[usize], cx: &Cx) -> Result<Value> {
        cx.budget.spend(50)?;
        let [length, inner @ ..] = lengths else { return self.next(wanted) };
        let mut items = Vec::new();
        (0..*length).try_for_each(|_| cx.push(&mut items, self.value(wanted, inner, cx)?))?;
        Ok(Value::List(items.into()))
    }

    /// Adds what is read to `scope`, where each length can use the names before it.
    fn bind(&mut self, all: &[Wanted], scope: &mut Scope, cx: &Cx) -> Result<()> {
        for wanted in all {
            let length = |expr: &Expr| match Resolver::evaluate(expr, scope, cx)? {
                Value::Int(length) if !length.is_negative() && length.clamped() <= MAX_ITEMS => {
                    Ok(length.clamped())
                }
                other => Err(Error::new(format!(
                    "{} cannot be the length of `{}`",
                    brief(other),
                    wanted.name
                ))
                .at(&expr.span)
                .help(format!("a length is a number from 0 to {MAX_ITEMS}"))),
            };
            let lengths = wanted.lengths.iter().map(length).collect::<Result<Vec<_>>>()?;
            let value = self.value(wanted, &lengths, cx)?;
            scope.items.insert(wanted.name.text.clone(), Item::constant(value, cx.basis()));
        }
        Ok(())
    }
}

/// Where `input` reads on.
#[derive(Clone, Default)]
pub enum Input {
    #[default]
    Standard,
    Open(Tokens),
    /// A limit has stopped the reading, or the file has changed, so the place in it is not known.
    Lost(Error),
}

impl Input {
    /// The hash of the open file, and how much of it has been read.
    pub fn place(&self) -> Option<(u128, usize)> {
        if let Self::Open(tokens) = self { Some((tokens.hash?, tokens.read)) } else { None }
    }

    pub fn stored(&self) -> stored::Input {
        match self {
            Self::Standard => stored::Input::Standard,
            Self::Open(tokens) => stored::Input::Open {
                name: tokens.path.to_string(),
                hash: tokens.stored_hash(),
                read: tokens.read,
            },
            Self::Lost(why) => stored::Input::Lost(keeper::refusal(why)),
        }
    }

    /// Reads on from the same place, if the file is still the same.
    pub fn resume(stored: stored::Input, files: &dyn Files) -> Self {
        match stored {
            stored::Input::Standard => Self::Standard,
            stored::Input::Lost(why) => Self::Lost(recall::refusal(why)),
            stored::Input::Open { name, hash, read } => {
                let file = read_data(files, name.as_ref()).ok();
                match file.map(|text| Tokens::new(&name, &name, &text, true)) {
                    Some(tokens) if tokens.stored_hash() == hash => {
                        Self::Open(Tokens { read, ..tokens })
                    }
                    _ => Self::Lost(
                        Error::new(format!("{name} has changed since `input` began to read it"))
                            .help("start again with `input from`"),
                    ),
                }
            }
        }
    }
}

impl Session {
    pub(super) fn input_from(&mut self, file: &Expr, cx: &Cx) -> Result<()> {
        let opened = Resolver::evaluate(file, &self.scope, cx)
            .and_then(|path| Tokens::open(path.as_text()?, &file.span, self.printer.is_page, cx));
        match opened {
            Ok(tokens) => self.input = Input::Open(tokens),
            Err(limit) if limit.is_limit() => {
                self.input = Input::Lost(limit.clone());
                return Err(limit);
            }
            Err(error) => return Err(error.at(&file.span)),
        }
        Ok(())
    }

    /// Binds all the names, or after an error none, and leaves the file where it was. After a limit the
    /// names must not keep the values of an earlier test, so whatever uses them is incomplete too.
    pub(super) fn input(&mut self, all: &[Wanted], span: &Span, cx: &Cx) -> Result<()> {
        let result = self.read_on(all, span, cx);
        if let Err(limit) = &result
            && limit.is_limit()
        {
            self.input = Input::Lost(limit.clone());
            for wanted in all {
                self.scope
                    .items
                    .insert(wanted.name.text.clone(), Item::refused(None, limit.clone()));
            }
        }
        result
    }

    fn read_on(&mut self, all: &[Wanted], span: &Span, cx: &Cx) -> Result<()> {
        let mut tokens = match &self.input {
            Input::Standard => Tokens::open("-", span, self.printer.is_page, cx)?,
            Input::Open(tokens) => tokens.clone(),
            Input::Lost(limit) => return Err(limit.clone()),
        };
        // Standard input cannot be read again, so it is kept even if this statement fails.
        self.input = Input::Open(tokens.clone());
        let mut scope = self.scope.clone();
        tokens.bind(all, &mut scope, cx)?;
        self.scope = scope;
        self.input = Input::Open(tokens);
        Ok(())
    }
}
