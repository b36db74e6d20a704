//! Runs `for` statements. Whatever happens in one rests on its ranges and its filter.

use std::rc::Rc;

use super::{Host, Session};
use crate::basis::{Basis, Status};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::{Constant, Cx, Frame, Function, Item, Resolver};
use crate::flow::leave_if;
use crate::syntax::ast::{Expr, Loops, Statement, StatementKind};

impl Session {
    pub(super) fn repeat(
        &mut self,
        loops: &Loops,
        body: &[Statement],
        host: &mut dyn Host,
    ) -> Result<()> {
        let (before, outer) = (self.scope.clone(), self.conditions.clone());
        let result = self.turns(loops, 0, body, host);
        let mut conditions = std::mem::replace(&mut self.conditions, outer);
        if self.vars.is_empty() {
            self.turn.set(0);
            self.written.end_loop();
        }
        match &result {
            // What the rest of the loop would have defined is not known.
            Err(error) if error.is_limit() => {
                conditions.include(&Basis {
                    incomplete: true,
                    is_groundless: true,
                    ..Basis::unknown("a limit cut short a loop that this rests on")
                });
                self.make_conditional(body, &conditions).and(result)
            }
            Ok(()) if conditions.status > Status::Computed => {
                self.make_conditional(body, &conditions)
            }
            Ok(()) => Ok(()),
            Err(_) => {
                self.scope = before;
                result
            }
        }
    }

    /// Each statement of the body gets a budget of its own.
    fn turns(
        &mut self,
        loops: &Loops,
        level: usize,
        body: &[Statement],
        host: &mut dyn Host,
    ) -> Result<()> {
        let (solver, budget) = (self.solver.clone(), self.budget());
        let cx = Cx::new(&budget, &*solver);
        let rest_on_it = |session: &mut Self, host: &mut dyn Host| {
            cx.basis().notes.iter().for_each(|note| session.remark(note, host));
            session.conditions.include(&Basis { notes: Vec::new(), via: Vec::new(), ..cx.basis() });
        };
        let Some((name, set)) = loops.binders.get(level) else {
            let test = |filter: &Expr| {
                Resolver::new(&self.scope, &cx).node(filter)?.truth(&mut Frame::default(), &cx)
            };
            budget.poll()?;
            let passes = loops.filter.as_ref().map_or(Ok(true), test)?;
            rest_on_it(self, host);
            return if passes { self.run_block(body, host) } else { Ok(()) };
        };
        let items = Resolver::evaluate(set, &self.scope, &cx)?;
        rest_on_it(self, host);
        let (shadowed, unlimited) = (self.scope.items.remove(&name.text), Budget::default());
        let result = items.each_until(&Cx::new(&unlimited, &*solver), &mut |item| {
            self.scope.items.insert(
                name.text.clone(),
                Item::constant(item.clone(), Basis { notes: Vec::new(), ..cx.basis() }),
            );
            let outer = self.vars.len();
            // A tuple that is taken apart shows as its members.
            self.vars.extend((!name.text.starts_with('(')).then(|| (name.text.to_string(), item)));
            self.turn.set(self.turn.get() + 1);
            let result = self.turns(loops, level + 1, body, host);
            self.vars.truncate(outer);
            result.and(leave_if(self.finished))
        });
        self.scope.items.remove(&name.text);
        self.scope.items.extend(shadowed.map(|item| (name.text.clone(), item)));
        result.map(drop).map_err(|error| error.at(&set.span))
    }

    /// Makes all that `body` can define rest on `conditions`. A turn that was left out decides what a
    /// name means as much as one that was taken.
    fn make_conditional(&mut self, body: &[Statement], conditions: &Basis) -> Result<()> {
        for statement in body {
            let selects = match &statement.kind {
                StatementKind::Repeat(_, inner) => {
                    self.make_conditional(inner, conditions).map(|()| false)?
                }
                StatementKind::Let(binding) => {
                    self.weaken(&binding.name.text, conditions).map(|()| false)?
                }
                StatementKind::Source(_) => false,
                StatementKind::Input(wanted) => wanted
                    .iter()
                    .try_for_each(|wanted| self.weaken(&wanted.name.text, conditions))
                    .map(|()| false)?,
                StatementKind::Game(game) => {
                    let def =
                        game.name.as_ref().and_then(|name| self.scope.games.get_mut(&name.text));
                    def.into_iter().for_each(|def| *def = def.resting_on(conditions));
                    true
                }
                StatementKind::Command(command) if &*command.word.text == "load" => {
                    let names: Vec<_> = self.scope.items.keys().cloned().collect();
                    names.iter().try_for_each(|name| self.weaken(name, conditions))?;
                    self.scope.games.values_mut().for_each(|def| *def = def.resting_on(conditions));
                    true
                }
                StatementKind::Command(command) => &*command.word.text == "use",
                StatementKind::Bare(_) => self.as_clause(statement).is_some(),
            };
            if let Some(current) = self.scope.current.as_mut().filter(|_| selects) {
                Rc::make_mut(&mut current.basis).include(conditions);
            }
        }
        Ok(())
    }

    fn weaken(&mut self, name: &str, conditions: &Basis) -> Result<()> {
        let (solver, budget) = (self.solver.clone(), self.budget());
        match self.scope.items.get_mut(name) {
            Some(Item::Constant(constant)) => {
                let mut basis = constant.basis.clone();
                basis.include(conditions);
                let origin = constant
                    .origin
                    .clone()
                    .filter(|_| basis.status == Status::Proved || !constant.value.has_literal());
                *constant = Constant::new(constant.value.clone(), basis, origin);
            }
            Some(Item::Function(function)) => {
                let mut weaker = Function::define(
                    &function.syntax,
                    &function.scope,
                    &Cx::new(&budget, &*solver),
                )?;
                [&function.basis, conditions]
                    .into_iter()
                    .for_each(|basis| weaker.basis.include(basis));
                *function = weaker.into();
            }
            _ => {}
        }
        Ok(())
    }
}
