//! Positions, and which values are positions of a game.

use std::fmt;
use std::rc::Rc;

use super::board::{MAX_CELLS, too_many_cells};
use super::{Board, Cx, GameDef, Part, Position, Value};
use super::{Item, Scope};
use crate::diagnostic::{Error, Result, join};
use crate::number::Int;
use crate::syntax::ast::Form;
use crate::syntax::token::{Token, TokenKind, tokens};

impl Position {
    pub fn new(coordinates: &[Int]) -> Self {
        match coordinates {
            [heap] => Self::Heap(heap.clone()),
            several => Self::Tuple(several.into()),
        }
    }

    /// The position that a value would be in a game of its kind.
    pub fn of(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) | Value::Text(_) | Value::Graph(_) | Value::Record(_) => {
                Ok(Self::Shaped(value.clone().into()))
            }
            other => other.position().ok_or_else(|| {
                other
                    .instead_of("a position")
                    .help("a position is 7, (3, 5), [3, 4, 5] or kayles[5] + nim[3]")
            }),
        }
    }

    /// None, unless it is a heap or a tuple of numbers.
    #[inline]
    pub fn coordinates(&self) -> &[Int] {
        match self {
            Self::Heap(heap) => std::slice::from_ref(heap),
            Self::Tuple(coordinates) => coordinates,
            _ => &[],
        }
    }

    #[inline]
    pub fn heap(&self) -> Option<&Int> {
        if let Self::Heap(heap) = self { Some(heap) } else { None }
    }

    pub fn shaped(&self) -> Option<&Value> {
        if let Self::Shaped(value) = self { Some(value) } else { None }
    }

    /// The members of one that is more than numbers. Most have only one.
    pub fn members(&self) -> Option<&[Value]> {
        match self.shaped()? {
            Value::Record(members) => Some(members),
            one => Some(std::slice::from_ref(one)),
        }
    }

    pub fn of_members(mut members: Vec<Value>) -> Result<Self> {
        Self::of(&if members.len() == 1 { members.remove(0) } else { Value::tuple(members)? })
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self.shaped()? { Some(text) } else { None }
    }

    /// The heap as an index into a table.
    #[inline]
    pub fn index(&self) -> Option<usize> {
        self.heap()?.to_usize()
    }

    /// The length of the longest coordinate in binary.
    pub fn bits(&self) -> u64 {
        match self {
            Self::Foreign(part) => part.position.bits(),
            _ => self.coordinates().iter().map(Int::bits).max().unwrap_or(0),
        }
    }

    /// About the number of binary digits, cells, vertices and edges in it.
    pub fn weight(&self) -> u64 {
        fn weigh(value: &Value) -> u64 {
            match value {
                Value::Int(int) => int.bits(),
                Value::List(items) => items.iter().map(|item| 1 + weigh(item)).sum(),
                Value::Record(members) => members.iter().map(weigh).sum(),
                Value::Text(text) => text.len() as u64,
                Value::Graph(graph) => graph.size() as u64,
                _ => 0,
            }
        }
        match self {
            Self::Shaped(value) => weigh(value),
            Self::Foreign(part) => part.position.weight(),
            _ => self.coordinates().iter().map(Int::bits).sum(),
        }
    }

    pub fn is_negative(&self) -> bool {
        fn is_negative(value: &Value) -> bool {
            match value {
                Value::Int(int) => int.is_negative(),
                Value::List(items) => items.iter().any(is_negative),
                Value::Record(members) => members.iter().any(is_negative),
                _ => false,
            }
        }
        match self {
            Self::Shaped(value) => is_negative(value),
            Self::Foreign(part) => part.position.is_negative(),
            _ => self.coordinates().iter().any(Int::is_negative),
        }
    }
}

impl From<usize> for Position {
    fn from(heap: usize) -> Self {
        Self::Heap(heap.into())
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        match position {
            Position::Heap(heap) => Self::Int(heap),
            Position::Tuple(coordinates) => Self::Tuple(coordinates),
            Position::Shaped(value) => Rc::unwrap_or_clone(value),
            Position::Foreign(part) => Self::Sum(vec![Rc::unwrap_or_clone(part)].into()),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Heap(heap) => heap.fmt(f),
            other => Value::from(other.clone()).fmt(f),
        }
    }
}

/// Whether a value has this form, and if it then is in order.
fn has_form(value: &Value, form: Form) -> Result<Option<bool>> {
    let length = match (value, form) {
        (Value::Int(_), Form::Number) | (Value::Graph(_), Form::Graph) => 0,
        (Value::List(items), Form::List | Form::Multiset)
            if items.iter().all(|item| matches!(item, Value::Int(_))) =>
        {
            0
        }
        (Value::Text(text), Form::String) => text.chars().count(),
        (Value::Text(text), Form::Board) => {
            Board::measure(text).map(|(rows, columns)| rows * columns)?
        }
        _ => return Ok(None),
    };
    match (value, form) {
        _ if length > MAX_CELLS => Err(too_many_cells()),
        (Value::List(items), Form::Multiset) => Ok(Some(items.is_sorted())),
        _ => Ok(Some(true)),
    }
}

/// Whether a string in a definition, or in one that it uses, has a blank.
fn mentions_blank(definition: &dyn fmt::Display, scope: &Scope) -> bool {
    let has_blank =
        |token: Token| token.kind == TokenKind::Text && token.text.contains(char::is_whitespace);
    tokens(&definition.to_string()).any(has_blank)
        || scope.games.values().any(|def| mentions_blank(&def.syntax, &def.scope))
        || scope.items.values().any(|item| match item {
            Item::Constant(constant) => mentions_blank(&constant.value, &Scope::default()),
            other => other.origin().is_some_and(|(binding, scope)| mentions_blank(binding, scope)),
        })
}

impl GameDef {
    /// Whether its positions are more than numbers.
    pub fn is_shaped(&self) -> bool {
        self.syntax.forms.iter().any(|&form| form != Form::Number)
    }

    pub fn is_on_lists(&self) -> bool {
        matches!(self.syntax.forms[..], [Form::List | Form::Multiset])
    }

    /// Whether a value is meant as one position of it, and not as a sum.
    pub fn is_single(&self, value: &Value) -> bool {
        match value {
            Value::List(items) => {
                self.is_on_lists() && !matches!(items.first(), Some(Value::List(_) | Value::Sum(_)))
            }
            other => !matches!(other, Value::Sum(_)),
        }
    }

    /// The components of a value where this game is meant.
    pub fn parts(&self, value: &Value) -> Result<Vec<Part>> {
        if self.is_single(value) {
            Ok(vec![Part { game: None, position: Position::of(value)? }])
        } else {
            value.parts()
        }
    }

    /// A position as a user means it. The blanks in a board stand between its cells, as they do when it is
    /// printed, unless the rules have a use for them.
    pub fn as_meant(&self, position: Position) -> Result<Position> {
        match position.text() {
            Some(text)
                if self.syntax.forms == [Form::Board]
                    && text.contains(char::is_whitespace)
                    && !mentions_blank(&self.syntax, &self.scope) =>
            {
                Ok(Position::Shaped(Value::Text(Board::typed(text)?.text()).into()))
            }
            _ => Ok(position),
        }
    }

    /// The set of the positions that a value names: itself, or each of its items. Each is as the game
    /// keeps it, and it is an error if one is of another kind.
    pub fn positions_in(&self, named: &Value, cx: &Cx) -> Result<Value> {
        let arity = self.syntax.coordinates.len().max(1);
        let is_heap = arity == 1 && !self.is_shaped();
        let kept = |item: &Value| match item.position() {
            _ if self.is_shaped() => {
                Position::of(item).and_then(|one| self.fit(one)).map(Value::from)
            }
            Some(position) if position.coordinates().len() == arity => Ok(item.clone()),
            _ => Err(item
                .instead_of("a position of this game")
                .help(format!("write one like {}", self.example()))),
        };
        let items = match named {
            Value::Set(_) | Value::Endless(_) if is_heap => return Ok(named.clone()),
            // Its first member is enough to show that numbers are no positions here.
            Value::Set(set) => Rc::new(set.first().into_iter().cloned().map(Value::Int).collect()),
            Value::MixedSet(items) => items.clone(),
            Value::List(items) if !self.is_single(named) => items.clone(),
            one => Rc::new(vec![one.clone()]),
        };
        Value::set(items.iter().map(kept).collect::<Result<_>>()?, cx)
    }

    /// A small position, as it is written.
    pub fn example(&self) -> String {
        let one = |form: &Form| match form {
            Form::Number => "3",
            Form::List | Form::Multiset => "[1, 2, 2]",
            Form::String => "\"++-++\"",
            Form::Board => "\"..#/...\"",
            Form::Graph => "path(4)",
        };
        match &self.syntax.forms[..] {
            [] => one(&Form::Number).into(),
            [form] => one(form).into(),
            several => format!("({})", join(several.iter().map(one), ", ")),
        }
    }

    /// The position with each multiset in order, or an error if it is of another kind. The game
    /// must be a shaped one.
    pub fn fit(&self, position: Position) -> Result<Position> {
        let forms = &self.syntax.forms[..];
        let members = position.members().unwrap_or_default();
        let wrong = || {
            let names = join(forms.iter().map(|form| form.word()), ", ");
            let kind =
                if forms.len() == 1 { format!("a {names}") } else { format!("a tuple ({names})") };
            let found = Value::from(position.clone()).describe();
            let is_word =
                position.heap().is_some() && matches!(forms, [Form::String | Form::Board]);
            let reading = if is_word { "; `input string s` reads digits as a string" } else { "" };
            Error::new(format!("this game is played on {kind}, but this is {found}"))
                .help(format!("write a position such as {}{reading}", self.example()))
        };
        let mut in_order = Some(true).filter(|_| members.len() == forms.len()).ok_or_else(wrong)?;
        for (member, &form) in members.iter().zip(forms) {
            in_order &= has_form(member, form)?.ok_or_else(wrong)?;
        }
        if in_order {
            return Ok(position);
        }
        let sorted = members.iter().zip(forms).map(|pair| match pair {
            (Value::List(items), Form::Multiset) => {
                Value::list(itertools::sorted(items.iter().cloned()))
            }
            (other, _) => other.clone(),
        });
        Position::of_members(sorted.collect())
    }
}
