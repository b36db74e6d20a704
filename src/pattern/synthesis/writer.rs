//! Writes features as a person would: in place where that is plain and takes one pass, and otherwise as a
//! call of a small function.

use std::sync::Arc;

use crate::pattern::Program;
use crate::pattern::tree::{call, define, quote};
use crate::syntax::ast::{Arith, Binding, Expr, ExprKind, Operator};

/// The functions that have been defined so far. In a template the sequence is `items`, and the operand `y`.
#[derive(Default)]
pub struct Writer {
    pub helpers: Vec<Arc<Binding>>,
}

/// Whether it can be worked out again for each item, at no great cost.
fn is_cheap(expr: &Expr) -> bool {
    let mut are_all = !matches!(&expr.kind, ExprKind::Call(name, _) if &*name.text != "len");
    expr.kind.each_child(&mut |child| are_all &= is_cheap(child));
    are_all
}

/// Makes one loop of a loop over a comprehension, and plain arithmetic of a sum of a few items.
fn fuse(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Each(_, item, loops) => {
            let [(name, Expr { kind: ExprKind::Each(_, inner, before), .. })] = &loops.binders[..]
            else {
                return;
            };
            let mut fused = (**before).clone();
            let filter = loops.filter.clone().map(|test| test.with(&name.text, inner));
            fused.filter =
                fused.filter.into_iter().chain(filter).reduce(|a, b| a.join(Operator::And, b));
            **item = item.clone().with(&name.text, inner);
            **loops = fused;
        }
        ExprKind::Call(name, of)
            if let [Expr { kind: ExprKind::Group(_, items), .. }] = &of[..] =>
        {
            let operation = match &*name.text {
                "sum" => Arith::Add,
                "nimsum" => Arith::Xor,
                _ => return,
            };
            let whole = items.iter().cloned().reduce(|a, b| a.join(Operator::Arith(operation), b));
            whole.into_iter().for_each(|whole| *expr = whole);
        }
        _ => {}
    }
}

impl Writer {
    /// The name of a function with this body, which is defined unless there is one already.
    pub fn define(&mut self, name: &str, parameters: &[&str], body: Expr) -> String {
        let text = body.to_string();
        if let Some(known) = self.helpers.iter().find(|known| known.body.to_string() == text) {
            return known.name.text.to_string();
        }
        let name =
            match self.helpers.iter().filter(|known| known.name.text.starts_with(name)).count() {
                0 => name.into(),
                count => format!("{name}{}", count + 1),
            };
        self.helpers.push(define(&name, parameters, body));
        name
    }

    /// A call of a function that has the template as its body.
    pub fn call(&mut self, name: &str, template: &str, items: Expr, operand: Option<Expr>) -> Expr {
        let is_constant = |own: &Expr| matches!(own.kind, ExprKind::Number(_) | ExprKind::Text(_));
        let (constant, passed): (Vec<_>, Vec<_>) = operand.into_iter().partition(is_constant);
        let body = constant.iter().fold(quote(template), |body, own| body.with("y", own));
        let name = self.define(name, &[Program::SEQUENCE, "y"][..=passed.len()], body);
        call(&name, [items].into_iter().chain(passed))
    }

    /// The template in place, or a call where that would work something out more than once.
    pub fn inline(
        &mut self,
        name: &str,
        template: &str,
        items: Expr,
        operand: Option<Expr>,
    ) -> Expr {
        let is_read_once = template.matches(Program::SEQUENCE).count() == 1;
        if !(is_read_once || items.as_name().is_some()) || !operand.iter().all(is_cheap) {
            return self.call(name, template, items, operand);
        }
        let body = operand.iter().fold(quote(template), |body, own| body.with("y", own));
        let mut body = body.with(Program::SEQUENCE, &items);
        body.rewrite(&mut fuse);
        body
    }
}
