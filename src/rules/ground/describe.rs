//! Says what was inferred, for `show`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Inferred;
use crate::diagnostic::counted;
use crate::eval::{Board, Graph, Op, Position, Value, WILD};
use crate::rules::Ruleset;
use crate::syntax::ast::Form;

impl std::fmt::Display for Inferred {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match (self.parts, self.shifts) {
            (true, true) => "positions fall into parts, which play alike wherever they lie",
            (true, false) => "positions fall into parts",
            (false, _) => "no parts were inferred",
        })?;
        match self.images {
            1 => f.write_str("; the rules have no symmetry")?,
            images => write!(f, "; {images} symmetries keep the rules")?,
        }
        if self.swaps > 0 {
            write!(
                f,
                "; another {} the players",
                if self.swaps == 1 {
                    "one swaps".into()
                } else {
                    counted(self.swaps, "image") + " swap"
                }
            )?;
        }
        Ok(())
    }
}

impl Ruleset {
    /// A small position with every symbol that the rules name.
    fn sample(&self) -> Option<Value> {
        let symbols = RefCell::new(BTreeSet::from(['.']));
        for node in self.sides().flat_map(Ruleset::nodes) {
            node.any_within_calls(&|op| {
                if let Op::Const(Value::Text(text)) = op {
                    symbols
                        .borrow_mut()
                        .extend(text.chars().filter(|&cell| cell != '/' && cell != WILD));
                }
                false
            });
        }
        let symbols = symbols.into_inner();
        let text = |rows: usize, columns: usize| {
            let cells = symbols.iter().copied().cycle().take(rows * columns).collect();
            Value::Text(Board { rows, columns, cells }.text())
        };
        match self.def.syntax.forms[..] {
            [Form::Board] => Some(text(4, 4)),
            [Form::String] => Some(text(1, 12)),
            [Form::Graph] => Graph::new((0..6).map(|at| [at, (at + 1) % 6]).collect(), Vec::new())
                .ok()
                .map(Value::from),
            _ => None,
        }
    }

    /// What was read off the ground moves for the last position that was asked about, or for a small one.
    pub fn inferred(&self) -> Option<Inferred> {
        let latest = self.grounds.borrow().latest;
        latest.or_else(|| self.ground(&Position::of(&self.sample()?).ok()?))
    }
}
