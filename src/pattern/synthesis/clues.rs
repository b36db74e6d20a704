//! The constants that a formula may use: those of the rules.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;

use crate::eval::{Op, Value, WILD};
use crate::rules::Ruleset;

/// A larger number is past what a sample can show.
const LARGEST: i64 = 64;
/// The most numbers, and the most strings.
const MOST: usize = 8;

#[derive(Clone, Default)]
pub struct Clues {
    /// From 2 up, with the next number on either side of each.
    pub numbers: Vec<i32>,
    pub texts: Vec<String>,
}

impl Clues {
    pub fn of(rules: &Ruleset) -> Self {
        let waiting = RefCell::new(Vec::new());
        for node in rules.sides().flat_map(Ruleset::nodes) {
            node.any_within_calls(&|op| {
                if let Op::Const(value) = op {
                    waiting.borrow_mut().push(value.clone());
                }
                false
            });
        }
        let mut waiting = waiting.into_inner();
        let mut numbers = BTreeSet::new();
        let mut texts = BTreeSet::new();
        while let Some(value) = waiting.pop() {
            match value {
                Value::Int(number) => numbers.extend(number.abs().to_i64()),
                Value::Text(text) => _ = texts.insert(text.to_string()),
                Value::Set(set) => {
                    let ends = set.runs().iter().take(MOST).flat_map(|(low, high)| [low, high]);
                    waiting.extend(ends.cloned().map(Value::Int))
                }
                Value::List(items) | Value::MixedSet(items) => {
                    waiting.extend(items.iter().take(MOST).cloned())
                }
                _ => {}
            }
        }
        let own = numbers.range(2..=LARGEST).map(|&own| own as i32);
        let near =
            [0, 1, -1].into_iter().flat_map(|step| own.clone().map(move |number| number + step));
        Self {
            numbers: near.filter(|&number| number > 1).unique().take(MOST).collect(),
            texts: texts.into_iter().filter(|text| !text.is_empty()).take(MOST).collect(),
        }
    }

    pub fn symbols(&self) -> Vec<char> {
        let all = self.texts.iter().flat_map(|text| text.chars());
        all.filter(|&symbol| symbol != '/' && symbol != WILD).unique().collect()
    }
}
