//! Refuses a target that is written to hold a negative number. No position has one, so the move
//! would vanish, where its writer meant it to be played.

use crate::diagnostic::{Error, Result, brief};
use crate::eval::{Builtin, GameDef, Item, Scope, Tool, Value};
use crate::syntax::ast::{Arith, Bracket, Expr, ExprKind, Loops, Name, Operator};

/// How many names and functions are followed, one inside another.
const DEPTH: usize = 4;

pub(super) fn refuse(target: &Expr, loops: &Loops, def: &GameDef) -> Result<()> {
    let own = def.syntax.coordinates.iter().chain(&def.syntax.parameters).map(|name| (name, None));
    let names = Names { scope: &def.scope, locals: own.collect(), depth: 0 }.inside(loops);
    let Some(negative) = names.negative_in(target) else { return Ok(()) };
    let error = Error::ambiguous(format!(
        "`{}` can be negative, and a position has no negative number, so that would be no move",
        brief(negative.span.text())
    ));
    Err(error.at(&negative.span).help(
        "keep a sign as 0 or 1 and flip it with `1-t`, or add a constant that keeps the number from going below 0; to leave the move out, put `if` after it",
    ))
}

/// What the names in an expression stand for.
#[derive(Clone)]
struct Names<'a> {
    scope: &'a Scope,
    /// Each local name, with the set that it runs through if it belongs to a loop.
    locals: Vec<(&'a Name, Option<&'a Expr>)>,
    depth: usize,
}

/// `-x`, or a product or quotient with one such factor.
fn is_negation(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Negate(inner) => {
            !is_negation(inner)
                && !matches!(&inner.kind, ExprKind::Number(number) if number.is_zero())
        }
        ExprKind::Binary(
            Operator::Quotient | Operator::Arith(Arith::Mul | Arith::Div),
            left,
            right,
        ) => is_negation(left) != is_negation(right),
        _ => false,
    }
}

impl<'a> Names<'a> {
    fn inside(mut self, loops: &'a Loops) -> Self {
        // A filter may be there to leave the negative ones out.
        let set = |set: &'a Expr| loops.filter.is_none().then_some(set);
        self.locals.extend(loops.binders.iter().map(|binder| (&binder.0, set(&binder.1))));
        self
    }

    /// A negation that goes into the value of `expr` as it stands, and not into a sum or an index.
    fn negative_in(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let among = |items: &'a [Expr]| items.iter().find_map(|item| self.negative_in(item));
        match &expr.kind {
            _ if is_negation(expr) => Some(expr),
            ExprKind::Group(_, items) => among(items),
            ExprKind::If(parts) => among(&parts[1..]),
            ExprKind::Each(_, item, loops) => self.clone().inside(loops).negative_in(item),
            // Two lists that are joined.
            ExprKind::Binary(Operator::Arith(Arith::Add), left, right) => [left, right]
                .into_iter()
                .filter(|side| matches!(side.kind, ExprKind::Group(Bracket::List, _)))
                .find_map(|side| self.negative_in(side)),
            ExprKind::Name(name) if self.depth < DEPTH => self.behind(name, expr),
            ExprKind::Call(name, arguments) => {
                match (self.scope.items.get(&name.text), Builtin::named(&name.text)) {
                    (Some(Item::Function(function)), _) if self.depth < DEPTH => {
                        let locals =
                            function.syntax.parameters.iter().flatten().map(|name| (name, None));
                        let inner = Names {
                            scope: &function.scope,
                            locals: locals.collect(),
                            depth: self.depth + 1,
                        };
                        inner.negative_in(&function.syntax.body).map(|_| expr)
                    }
                    (None, Some(Builtin::Sort | Builtin::Reverse)) => among(arguments),
                    (None, Some(Builtin::Shaped(Tool::Put))) => {
                        arguments.iter().step_by(2).find_map(|item| self.negative_in(item))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The same for a name, which is `expr`.
    fn behind(&self, name: &Name, expr: &'a Expr) -> Option<&'a Expr> {
        match (
            self.locals.iter().rfind(|local| local.0.text == name.text),
            self.scope.items.get(&name.text),
        ) {
            (Some(&(_, set)), _) => {
                Self { depth: self.depth + 1, ..self.clone() }.negative_in(set?)
            }
            (None, Some(Item::Constant(constant))) => {
                matches!(&constant.value, Value::Int(number) if number.is_negative())
                    .then_some(expr)
            }
            _ => None,
        }
    }
}
