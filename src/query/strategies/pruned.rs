//! Search with cut-offs, for lists, strings, boards and graphs.

use crate::diagnostic::Result;
use crate::eval::{Builtin, Cx, Op, Position, Tool};
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::query::thresholds::PATIENT;
use crate::rules::Ruleset;
use crate::solver::{Play, Want};
use crate::syntax::ast::Form;

/// A string that falls apart has few different parts, so a fold does better.
pub fn accepts(rules: &Ruleset, cx: &Cx) -> Result<bool> {
    Ok(rules.def.is_shaped()
        && !rules.leaves
        && !(rules.tiling(cx)?.is_some() && rules.def.syntax.forms == [Form::String]))
}

/// It pays for values only where positions fall into many different parts.
pub fn attempt(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    let rules = side.rules.clone();
    let is_tiling = rules.tiling(cx)?.is_some();
    let is_components = |op: &Op| matches!(op, Op::Builtin(Builtin::Shaped(Tool::Components), _));
    let falls_apart = side.play == Play::Normal
        && (is_tiling || rules.nodes().any(|node| node.any(&is_components)));
    let work = match question.want {
        _ if falls_apart => work,
        // A list that fits a key has compiled moves, which get far in that time.
        Want::Outcome if side.explorer.is_packed(&question.farthest) => {
            cx.budget.patient(2 * PATIENT)
        }
        Want::Outcome => cx.budget.patient(PATIENT / 2),
        Want::Value => return Ok(Attempt::PASS),
    };
    let mut hopeless = false;
    let search = |position: &Position| {
        if !hopeless && !side.computed(position).answers(question.want) {
            let key = side.explorer.key(position);
            hopeless = !side.explorer.prune(key, question.want, work, cx)?;
        }
        Ok(side.computed(position))
    };
    Column::of(question.positions, cx, search).map(Attempt::Settled)
}
