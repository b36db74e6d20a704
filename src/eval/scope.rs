//! The names in force, and the games and constants that they stand for.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicUsize};

use super::{Builtin, Constant, GameDef, GameRef, Item, Scope, Value, catalogue};
use crate::basis::Basis;
use crate::diagnostic::{Error, Result, brief, closest, counted, join};
use crate::syntax::Mentions;
use crate::syntax::ast::{self, Name};

/// Numbers the definitions in the order in which they are made.
pub(super) fn next_serial() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(catalogue::IDS);
    NEXT.fetch_add(1, atomic::Ordering::Relaxed)
}

impl Constant {
    pub fn new(value: Value, basis: Basis, origin: Option<(Arc<ast::Binding>, Scope)>) -> Rc<Self> {
        Rc::new(Self { serial: next_serial(), value, basis, origin })
    }
}

impl Item {
    pub fn serial(&self) -> usize {
        match self {
            Self::Constant(constant) | Self::Refused(constant, _) => constant.serial,
            Self::Function(function) => function.serial,
        }
    }

    /// The `let` that makes it again, with the names that that uses; none for a plain value.
    pub fn origin(&self) -> Option<(&Arc<ast::Binding>, &Scope)> {
        match self {
            Self::Constant(constant) | Self::Refused(constant, _) => {
                constant.origin.as_ref().map(|(binding, scope)| (binding, scope))
            }
            Self::Function(function) => Some((&function.syntax, &function.scope)),
        }
    }

    pub fn refused(origin: Option<(Arc<ast::Binding>, Scope)>, why: Error) -> Self {
        Self::Refused(Constant::new(Value::Infinite, Basis::default(), origin), why)
    }

    pub fn constant(value: Value, basis: Basis) -> Self {
        Self::Constant(Constant::new(value, basis, None))
    }
}

impl GameDef {
    pub fn new(syntax: Arc<ast::Game>, scope: &Scope) -> Rc<Self> {
        let scope: Scope = scope.capture(Mentions::in_game(&syntax));
        Rc::new(Self { id: next_serial(), syntax, scope, basis: Basis::default() })
    }

    /// The same rules, as a game that rests on `basis` too.
    pub fn resting_on(&self, basis: &Basis) -> Rc<Self> {
        let mut def = Self::new(self.syntax.clone(), &self.scope);
        Rc::get_mut(&mut def).into_iter().for_each(|def| {
            [&self.basis, basis].into_iter().for_each(|one| def.basis.include(one))
        });
        def
    }

    pub fn is_same(&self, other: &GameDef) -> bool {
        self.id == other.id
    }

    pub fn is_from_catalogue(&self) -> bool {
        self.id < catalogue::IDS
    }
}

impl GameRef {
    pub fn new(def: Rc<GameDef>, arguments: Vec<Value>, basis: Basis) -> Result<Self> {
        let wanted: &[Name] = &def.syntax.parameters;
        if wanted.len() != arguments.len() {
            let name: String = join(&def.syntax.name, "");
            let takes: String = counted(wanted.len(), "parameter");
            let usage = if wanted.is_empty() {
                name.clone()
            } else {
                format!("{name}({})", join(wanted, ", "))
            };
            return Err(Error::new(format!("`{name}` takes {takes}, but got {}", arguments.len()))
                .help(format!("write {usage}")));
        }
        Ok(Self { def, arguments: arguments.into(), basis: basis.into() })
    }

    fn key(&self) -> (usize, &[Value], crate::basis::Status) {
        (self.def.id, &self.arguments, self.basis.status)
    }
}

impl PartialEq for GameRef {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for GameRef {}

impl PartialOrd for GameRef {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for GameRef {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for GameRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for GameRef {
    /// The name with its arguments; for an unnamed game, the rules.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.def.syntax.name {
            None => f.write_str(&brief(&self.def.syntax)),
            Some(name) if self.arguments.is_empty() => name.fmt(f),
            Some(name) => write!(f, "{name}({})", join(self.arguments.iter(), ", ")),
        }
    }
}

pub(super) fn same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The entry called `name`, or else every entry whose name differs from it in case alone.
fn candidates<'a, T>(map: &'a BTreeMap<Arc<str>, T>, name: &str) -> Vec<(&'a Arc<str>, &'a T)> {
    match map.get_key_value(name) {
        Some(exact) => vec![exact],
        None => map.iter().filter(|(key, _)| same_but_for_case(key, name)).collect(),
    }
}

impl Scope {
    /// The part of the scope that these names can refer to.
    pub fn capture<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Scope {
        let mut kept = Scope::default();
        for name in names {
            let items = candidates(&self.items, &name.text).into_iter();
            kept.items.extend(items.map(|(key, item)| (key.clone(), item.clone())));
            let games = candidates(&self.games, &name.text).into_iter();
            kept.games.extend(games.map(|(key, game)| (key.clone(), game.clone())));
            if let Some(Builtin::Ask(_)) = Builtin::named(&name.text) {
                kept.current.clone_from(&self.current);
            }
        }
        kept
    }

    /// Removes the names that hide a built-in function or a game of the catalogue.
    pub fn take_shadows(&mut self) -> Scope {
        let is_game = |name: &str| catalogue::exact(&name.to_lowercase()).is_some();
        let items = self
            .items
            .extract_if(.., |name, _| is_game(name) || Builtin::named(name).is_some())
            .collect();
        Scope {
            items,
            games: self.games.extract_if(.., |name, _| is_game(name)).collect(),
            current: None,
        }
    }

    /// Brings back the names of `other` that have not been defined since.
    pub fn restore(&mut self, other: Scope) {
        other.items.into_iter().for_each(|(name, item)| _ = self.items.entry(name).or_insert(item));
        other.games.into_iter().for_each(|(name, game)| _ = self.games.entry(name).or_insert(game));
    }

    /// Takes over the names that have been defined between two states of another scope.
    pub fn take_changes(&mut self, before: &Scope, after: &Scope) {
        for (name, item) in &after.items {
            if before.items.get(name).is_none_or(|old| old.serial() != item.serial()) {
                self.items.insert(name.clone(), item.clone());
            }
        }
        for (name, def) in &after.games {
            if before.games.get(name).is_none_or(|old| !old.is_same(def)) {
                self.games.insert(name.clone(), def.clone());
            }
        }
    }

    pub fn find_game(&self, name: &str) -> Option<Rc<GameDef>> {
        match candidates(&self.games, name)[..] {
            [(key, game)] if **key == *name => Some(game.clone()),
            [(_, game)] => catalogue::exact(name).or(Some(game.clone())),
            _ => catalogue::exact(&name.to_lowercase()),
        }
    }

    pub fn game(&self, name: &Name) -> Result<Rc<GameDef>> {
        self.find_game(&name.text).ok_or_else(|| {
            let known =
                self.games.keys().map(|key| &**key).chain(catalogue::names().map(|n| n as &str));
            let help: String = match closest(&name.text, known) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "`list` shows the games".into(),
            };
            Error::new(format!("there is no game called `{}`", brief(name)))
                .at(&name.span)
                .help(help)
        })
    }

    pub fn current(&self) -> Result<&GameRef> {
        self.current.as_ref().ok_or_else(no_game)
    }
}

pub fn no_game() -> Error {
    Error::new("there is no game yet")
        .help("type its rules first, such as `take {1, 3, 4}`, or pick one with `use nim`")
}
