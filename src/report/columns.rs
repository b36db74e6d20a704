//! The result of `table`: a column for each expression.

use super::content::text_in_time;
use super::data::json_in_time;
use super::lane::inked;
use super::{Block, Content, Data, Document, Ink, Json};
use crate::budget::Budget;
use crate::eval::Value;

pub struct Columns<'a> {
    pub headings: Vec<String>,
    /// How many columns on the left are the variables of the loop.
    pub variables: usize,
    /// `None` is not determined.
    pub rows: Vec<Vec<Option<Value>>>,
    pub budget: &'a Budget,
}

impl Content for Columns<'_> {
    fn document(&self) -> Document<'_> {
        let cell = |(column, value): (usize, &Option<Value>)| match value {
            Some(value) if column < self.variables => {
                (text_in_time(value, self.budget).into(), Ink::Faint)
            }
            Some(Value::Form(form)) => inked(super::lane::cut(form.to_string().into())),
            Some(value) => inked(text_in_time(value, self.budget).into()),
            None => inked("?".into()),
        };
        let headings =
            self.headings.iter().map(|text| (text.clone().into(), Ink::Strong)).collect();
        let rows = self
            .budget
            .in_time(self.rows.iter())
            .map(|row| row.iter().enumerate().map(cell).collect());
        Document::of(Block::Rows(Vec::from_iter([headings].into_iter().chain(rows)).into()))
    }

    fn data(&self) -> Data<'_> {
        let cell = |value: &Option<Value>| {
            value.as_ref().map(|value| json_in_time(value, self.budget)).into()
        };
        let rows = || self.rows.iter().map(move |row| row.iter().map(cell).collect());
        let data = Data::default()
            .put("columns", self.headings.clone())
            .list("rows", rows().map(Json::Array));
        data.rows(self.headings.clone(), rows()).apart()
    }
}
