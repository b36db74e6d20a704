//! What the way in which a rule is written says: passes, signed amounts, sets that could be amounts
//! or positions, and lists that a multiset can never equal.

use super::Ruleset;
use crate::diagnostic::{Error, Result, brief, join};
use crate::eval::{Node, Op, Resolver, Value};
use crate::syntax::ast::{self, Arith, Bracket, Expr, ExprKind, Form, Operator, Relation};

fn number(expr: &Expr) -> Option<&crate::number::Int> {
    if let ExprKind::Number(number) = &expr.kind { Some(number) } else { None }
}

/// Refuses `take +1`, `take 1-3` and `take 1 | 2`.
pub fn check_amounts(moves: &[ast::Move]) -> Result<()> {
    for (index, one) in moves.iter().enumerate() {
        let ast::Target::Take(amounts) = &one.target else { continue };
        for amount in amounts.iter().flat_map(Expr::members) {
            let (why, help) = match &amount.kind {
                _ if amount.has_plus_sign() => (
                    "can be added or taken",
                    format!("write `{amount}` without `take` to add it, or drop the sign"),
                ),
                ExprKind::Negate(inner) if number(inner).is_some() => (
                    "can be added or taken",
                    format!("write `take {inner}`, or `+{inner}` to add it"),
                ),
                ExprKind::Binary(Operator::Arith(Arith::Sub), low, high)
                    if number(low).is_some() && number(low) < number(high) =>
                {
                    ("is negative, so it is no move", format!("a range is written {low}..{high}"))
                }
                _ => continue,
            };
            return Err(Error::ambiguous(format!("`{}` {why}", brief(amount)))
                .at(&amount.span)
                .help(help));
        }
        if let Some(ast::Move { target: ast::Target::Value(next), .. }) = moves.get(index + 1)
            && number(next).is_some_and(|heap| !heap.is_zero())
        {
            let error = Error::ambiguous(format!(
                "`{}` can be an amount to take, or a heap to move to",
                brief(next)
            ))
            .at(&next.span);
            return Err(error.help(format!(
                "write `take {}, {next}`, or `| [{next}]` for the heap",
                brief(join(amounts, ", "))
            )));
        }
    }
    Ok(())
}

/// Whether a target is amounts with a sign, which change the heap.
pub fn is_signed(expr: &Expr, resolver: &mut Resolver) -> Result<bool> {
    let is_signed =
        |member: &Expr| member.has_plus_sign() || matches!(member.kind, ExprKind::Negate(_));
    Ok(!expr.members().is_empty()
        && expr.members().iter().all(is_signed)
        && !resolver.node(expr)?.uses(0))
}

/// The new positions that an expression stands for.
pub fn target(expr: &Expr, resolver: &mut Resolver) -> Result<Node> {
    let node = resolver.node(expr)?;
    if node.uses(0) {
        return Ok(node);
    }
    let members = expr.members();
    if is_signed(expr, resolver)? {
        let heap = || node.beside(Op::Slot(0));
        let shift = |amount: Node| node.beside(Op::Arith(Arith::Add, Box::new([heap(), amount])));
        let mut shifted = Vec::new();
        for member in members {
            shifted.push(match &member.kind {
                ExprKind::Binary(Operator::Range, low, high) => node.beside(Op::Range(Box::new([
                    shift(resolver.node(low)?),
                    shift(resolver.node(high)?),
                ]))),
                _ => shift(resolver.node(member)?),
            });
        }
        return Ok(node.beside(Op::Group(Bracket::Set, shifted)));
    }
    let is_set = matches!(
        expr.kind,
        ExprKind::Group(Bracket::Set, _) | ExprKind::Each(Bracket::Set, ..) | ExprKind::Name(_)
    );
    let is_empty = matches!(node.constant(), Some(Value::Set(set)) if set.is_empty());
    if is_set && !is_empty && node.always_gives(&[crate::eval::Kind::Set]) {
        let error = Error::ambiguous(format!(
            "`{}` can be amounts to take, or heaps to move to",
            brief(expr)
        ))
        .at(&expr.span);
        let heaps = if matches!(expr.kind, ExprKind::Group(..)) {
            join(members, " | ")
        } else {
            format!("p for p in {expr}")
        };
        return Err(error.help(format!(
            "write `take {}`, or `{}` for the heaps",
            brief(expr),
            brief(heaps)
        )));
    }
    Ok(node)
}

/// The condition under which a move is a pass that is written as one: a literal 0 among its
/// `amounts`, or else the position's own name as its target.
pub fn written_pass(
    target: &ast::Target,
    amounts: Option<&[Expr]>,
    arity: usize,
    resolver: &mut Resolver,
) -> Result<Option<Node>> {
    let exprs = match (amounts, target) {
        (Some(amounts), _) => amounts,
        (None, ast::Target::Value(expr)) => std::slice::from_ref(expr),
        _ => return Ok(None),
    };
    Passes { resolver, arity, takes: amounts.is_some() }.among(exprs)
}

struct Passes<'p, 'r> {
    resolver: &'p mut Resolver<'r>,
    arity: usize,
    takes: bool,
}

impl Passes<'_, '_> {
    fn is_pass(&mut self, expr: &Expr) -> Result<bool> {
        let coordinates = match &expr.kind {
            _ if self.takes => return Ok(number(expr).is_some_and(|amount| amount.is_zero())),
            ExprKind::Group(Bracket::Tuple, items) => &items[..],
            _ => std::slice::from_ref(expr),
        };
        let named = coordinates.len() == self.arity
            && coordinates.iter().all(|one| one.as_name().is_some());
        Ok(named
            && self
                .resolver
                .nodes(coordinates)?
                .iter()
                .enumerate()
                .all(|(axis, node)| matches!(node.op, Op::Slot(slot) if slot == axis)))
    }

    fn among(&mut self, exprs: &[Expr]) -> Result<Option<Node>> {
        let tests = exprs.iter().filter_map(|expr| self.test(expr).transpose());
        Ok(Node::joined(&tests.collect::<Result<Vec<_>>>()?, Op::Or))
    }

    fn test(&mut self, expr: &Expr) -> Result<Option<Node>> {
        let node = |op: Op| Node { op, span: expr.span.clone() };
        let (own, truth) =
            (node(if self.takes { Op::Const(0.into()) } else { Op::Slot(0) }), |truth| {
                node(Op::Const(Value::Truth(truth)))
            });
        Ok(match &expr.kind {
            _ if self.is_pass(expr)? => Some(truth(true)),
            ExprKind::Group(bracket, items)
                if *bracket == Bracket::Set
                    || (*bracket == Bracket::List && (self.takes || items.len() == 1)) =>
            {
                self.among(items)?
            }
            ExprKind::Binary(Operator::Range, low, high)
                if self.is_pass(low)? || self.is_pass(high)? =>
            {
                Some(own.compared(Relation::In, self.resolver.node(expr)?))
            }
            ExprKind::Binary(Operator::Except, all, _) if self.arity == 1 => {
                match self.test(all)? {
                    Some(test) => Node::joined(
                        &[test, own.compared(Relation::In, self.resolver.node(expr)?)],
                        Op::And,
                    ),
                    None => None,
                }
            }
            ExprKind::If(parts) => match [self.test(&parts[1])?, self.test(&parts[2])?] {
                [None, None] => None,
                branches => {
                    let [yes, no] = branches.map(|branch| branch.unwrap_or(truth(false)));
                    Some(node(Op::If(Box::new([self.resolver.node(&parts[0])?, yes, no]))))
                }
            },
            _ => None,
        })
    }
}

impl Ruleset {
    /// Refuses `a == [2, 1]` where `a` is a multiset, which is kept in increasing order.
    pub(super) fn refuse_unsorted(&self) -> Result<()> {
        let forms = &self.def.syntax.forms;
        let is_multiset = |node: &Node| matches!(node.op, Op::Slot(slot) if forms.get(slot) == Some(&Form::Multiset));
        let mut waiting: Vec<_> =
            self.nodes().filter(|_| forms.contains(&Form::Multiset)).collect();
        while let Some(node) = waiting.pop() {
            let sides = node.children();
            if let Op::Compare(_, links) = &node.op
                && let [(Relation::Eq | Relation::Ne | Relation::In | Relation::NotIn, _)] =
                    &links[..]
                && sides.iter().any(|side| is_multiset(side))
                && let Some(list) = sides.iter().find_map(|side| unsorted(side.constant()?))
            {
                let sorted = Value::list(itertools::sorted(list.iter().cloned()));
                return Err(Error::ambiguous(
                    "a multiset is kept in increasing order, so it never equals this list",
                )
                .at(&node.span)
                .help(format!("write {}", brief(sorted))));
            }
            waiting.extend(sides);
        }
        Ok(())
    }
}

/// A list of numbers that is out of order: the value, or one of its items.
fn unsorted(value: &Value) -> Option<&[Value]> {
    match value {
        Value::List(items) if matches!(items.first(), Some(Value::Int(_))) => {
            (!items.is_sorted()).then_some(items)
        }
        Value::List(items) | Value::MixedSet(items) => items.iter().find_map(unsorted),
        _ => None,
    }
}
