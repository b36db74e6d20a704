//! The fields and rows of a result, for programs.

pub use serde_json::Value as Json;

use crate::budget::Budget;
use crate::eval::{MAX_ITEMS, Position, Value};
use crate::number::Int;
use crate::solver::{Grundy, Outcome};

impl From<&Int> for Json {
    /// Past 2^53 a reader of JSON may round a number, so it is written as a string.
    fn from(int: &Int) -> Json {
        int.to_i64()
            .filter(|small| small.unsigned_abs() <= 1 << 53)
            .map_or_else(|| int.to_string().into(), Json::from)
    }
}

impl From<&Grundy> for Json {
    fn from(value: &Grundy) -> Json {
        match value {
            Grundy::Finite(value) => value.into(),
            Grundy::Infinite => "inf".into(),
            Grundy::Unknown => Json::Null,
        }
    }
}

impl From<Outcome> for Json {
    fn from(outcome: Outcome) -> Json {
        outcome.letter().into()
    }
}

impl From<&Position> for Json {
    fn from(position: &Position) -> Json {
        position.heap().map_or_else(|| Json::from(&Value::from(position.clone())), Json::from)
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Json {
        match value {
            Value::Int(int) => int.into(),
            Value::Truth(truth) => (*truth).into(),
            Value::Text(text) => (**text).into(),
            Value::Tuple(items) => items.iter().collect(),
            Value::Record(members) => members.iter().collect(),
            Value::List(items) | Value::MixedSet(items) => items.iter().collect(),
            Value::Set(set) if set.len().clamped() <= MAX_ITEMS / 10 => {
                set.iter().map(|member| Json::from(&member)).collect()
            }
            Value::Infinite => "inf".into(),
            other => other.to_string().into(),
        }
    }
}

/// A value, or as much of it as the limits allow.
pub fn json_in_time(value: &Value, budget: &Budget) -> Json {
    match value {
        Value::List(items) | Value::MixedSet(items) => {
            let mut made = Vec::new();
            for item in budget.in_time(items.iter()) {
                made.push(json_in_time(item, budget));
                if budget.cut().is_some() && matches!(item, Value::List(_) | Value::MixedSet(_)) {
                    break;
                }
            }
            made.into()
        }
        other => other.into(),
    }
}

/// The variables of a loop, or of a counterexample.
pub fn bindings(vars: &[(String, Value)]) -> Json {
    vars.iter().map(|(name, value)| (name.clone(), Json::from(value))).collect()
}

/// Items that need never be in memory all at once.
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

pub enum Field<'a> {
    One(Json),
    Many(Stream<'a, Json>),
    /// The document, as plain text.
    Text,
    /// The document, block by block.
    Blocks,
}

#[derive(Default)]
pub struct Data<'a> {
    pub fields: Vec<(&'static str, Field<'a>)>,
    /// A header and rows, where one row of the fields would not do.
    pub sheet: Option<(Vec<String>, Stream<'a, Vec<Json>>)>,
    /// Whether each row is an answer of its own, which a `?` in another does not touch.
    pub has_rows_apart: bool,
}

impl<'a> Data<'a> {
    fn with(mut self, key: &'static str, field: Field<'a>) -> Self {
        self.fields.push((key, field));
        self
    }

    pub fn put(self, key: &'static str, value: impl Into<Json>) -> Self {
        self.with(key, Field::One(value.into()))
    }

    pub fn list(self, key: &'static str, items: impl Iterator<Item = Json> + 'a) -> Self {
        self.with(key, Field::Many(Box::new(items)))
    }

    pub fn apart(self) -> Self {
        Self { has_rows_apart: true, ..self }
    }

    pub fn text(self) -> Self {
        self.with("text", Field::Text)
    }

    pub fn blocks(self) -> Self {
        self.with("blocks", Field::Blocks)
    }

    pub fn rows(
        self,
        header: impl IntoIterator<Item: Into<String>>,
        rows: impl Iterator<Item = Vec<Json>> + 'a,
    ) -> Self {
        Self { sheet: Some((header.into_iter().map(Into::into).collect(), Box::new(rows))), ..self }
    }
}
