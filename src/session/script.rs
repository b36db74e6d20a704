//! Writes definitions as a script that makes them again.
//!
//! A game or function keeps the names that it was defined with, even after they are redefined. So
//! the script tracks what its own lines have bound so far, and restates whatever the next needs.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::embed::Embedder;
use crate::basis::{Basis, Status};
use crate::diagnostic::{Result, Source, join};
use crate::eval::{GameDef, GameRef, Item, Scope, Value};
use crate::syntax::ast::{self, Clause, StatementKind, Target};
use crate::syntax::parse;

/// How every file that `save` has written starts. In format 1, that is the whole first line.
pub const SAVED: &str = "# Definitions saved by grundy. `load` brings them back.";

/// The first line of a file that is saved now.
pub fn first_line() -> String {
    format!("{SAVED} Format 2.")
}

/// A game as its file meant it. In format 1, a move that left the position as it was did not count.
pub fn migrated(game: Arc<ast::Game>) -> Result<Arc<ast::Game>> {
    let may_stay =
        |one: &ast::Move| matches!(one.target, Target::Value(_) | Target::Replace { .. });
    let has_such_move =
        |clause: &Clause| matches!(clause, Clause::Moves(_, moves) if moves.iter().any(may_stay));
    if game.span.source.text.lines().next() != Some(SAVED)
        || !game.clauses.iter().any(has_such_move)
        || game.clauses.iter().any(|clause| clause.after_word("stay").is_some())
    {
        return Ok(game);
    }
    let mut game = Arc::unwrap_or_clone(game);
    for statement in parse(&Source::new("<format 1>", "stay: false"))? {
        if let StatementKind::Bare(clause) = statement.kind {
            game.clauses.push(clause);
        }
    }
    Ok(game.into())
}

#[derive(Default)]
pub struct Script<'a> {
    lines: Vec<String>,
    bound: Scope,
    /// The number of lines when an unnamed game was last written.
    unnamed_at: Option<usize>,
    embedder: Option<&'a Embedder<'a>>,
}

enum Definition {
    Item(Arc<str>, Item),
    Game(Rc<GameDef>),
}

/// Collects all the user's definitions that `scope` needs, by when they were made.
fn collect(scope: &Scope, all: &mut BTreeMap<usize, Definition>) {
    let mut games: Vec<_> =
        scope.games.values().chain(scope.current.iter().map(|game| &game.def)).collect();
    games.retain(|def| !def.is_from_catalogue());
    for def in games {
        if all.insert(def.id, Definition::Game(def.clone())).is_none() {
            collect(&def.scope, all);
        }
    }
    for (name, item) in &scope.items {
        if all.insert(item.serial(), Definition::Item(name.clone(), item.clone())).is_none() {
            item.origin().into_iter().for_each(|(_, scope)| collect(scope, all));
        }
    }
}

/// A form needs `form` around it to be read back.
fn literal(value: &Value) -> String {
    match value {
        Value::Form(form) => format!("form(\"{form}\")"),
        Value::List(items) if !value.has_literal() => {
            format!("[{}]", join(items.iter().map(literal), ", "))
        }
        other => other.to_string(),
    }
}

/// The text of a value, which says so if the value is only checked.
fn resting(value: &Value, basis: &Basis) -> String {
    let value = literal(value);
    match basis.checked_to.filter(|_| basis.status >= Status::Checked) {
        Some(to) => format!("checked({value}, {to})"),
        None => value,
    }
}

impl<'a> Script<'a> {
    /// The definitions come in the order in which they were made, so that none is hidden by a later one.
    pub fn of_session(scope: &Scope, embedder: &'a Embedder<'a>) -> Self {
        let (mut script, mut all) =
            (Self { embedder: Some(embedder), ..Self::default() }, BTreeMap::new());
        collect(scope, &mut all);
        for definition in all.values() {
            match definition {
                Definition::Item(name, item) => script.item(name, item),
                Definition::Game(def) => script.definition(def),
            }
        }
        script.scope(scope);
        script
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Makes everything in `scope` hold.
    pub fn scope(&mut self, scope: &Scope) {
        // Restating one name can disturb another, so the passes go on until one adds nothing.
        for _ in 0..8 {
            let before: usize = self.lines.len();
            let (functions, constants): (Vec<_>, Vec<_>) =
                scope.items.iter().partition(|(_, item)| matches!(item, Item::Function(_)));
            scope.games.values().for_each(|def| self.definition(def));
            functions.into_iter().for_each(|(name, item)| self.item(name, item));
            scope.current.iter().for_each(|game| self.select(game));
            constants.into_iter().for_each(|(name, item)| self.item(name, item));
            if self.lines.len() == before {
                break;
            }
        }
    }

    pub fn item(&mut self, name: &Arc<str>, item: &Item) {
        if self.bound.items.get(name).is_some_and(|old| old.serial() == item.serial()) {
            return;
        }
        let line = match (item.origin(), item) {
            (Some((binding, scope)), _) => {
                self.scope(scope);
                let mut binding = (**binding).clone();
                self.embedder.iter().for_each(|embedder| embedder.binding(&mut binding, scope));
                binding.to_string()
            }
            (None, Item::Constant(constant)) => {
                format!("let {name} = {}", resting(&constant.value, &constant.basis))
            }
            _ => return,
        };
        self.lines.push(line);
        self.bound.items.insert(name.clone(), item.clone());
    }

    pub fn definition(&mut self, def: &Rc<GameDef>) {
        let name: Option<&Arc<str>> = def.syntax.name.as_ref().map(|name| &name.text);
        if name.and_then(|name| self.bound.games.get(name)).is_some_and(|known| known.is_same(def))
        {
            return;
        }
        self.scope(&def.scope);
        if name.is_none() && self.unnamed_at == Some(self.lines.len()) {
            // Two unnamed games in a row would be read as one.
            self.lines.push("use nim".into());
        }
        let mut syntax = (*def.syntax).clone();
        self.embedder.iter().for_each(|embedder| embedder.game(&mut syntax, &def.scope));
        self.lines.extend(def.syntax.doc.iter().map(|comment| format!("# {comment}")));
        self.lines.push(syntax.to_string());
        self.unnamed_at = name.is_none().then_some(self.lines.len());
        self.bound.games.extend(name.map(|name| (name.clone(), def.clone())));
        if let Ok(game) = GameRef::new(def.clone(), Vec::new(), Default::default()) {
            self.bound.current = Some(game);
        }
    }

    pub fn select(&mut self, game: &GameRef) {
        let shadowed: bool = game
            .def
            .syntax
            .name
            .as_ref()
            .is_some_and(|name| self.bound.games.contains_key(&name.text));
        if self.bound.current.as_ref() != Some(game) && (shadowed || !game.def.is_from_catalogue())
        {
            self.definition(&game.def);
        }
        if self.bound.current.as_ref() != Some(game) && game.def.syntax.name.is_some() {
            let arguments =
                join(game.arguments.iter().map(|value| resting(value, &game.basis)), ", ");
            let name = join(&game.def.syntax.name, "");
            self.lines.push(if arguments.is_empty() {
                format!("use {name}")
            } else {
                format!("use {name}({arguments})")
            });
            self.bound.current = Some(game.clone());
        }
    }
}
