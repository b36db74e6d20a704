//! Compiles the functions on lists whose length is known.

use super::code::{Code, Number, Term};
use super::expressions::{Compiler, gather, items};
use crate::eval::{Builtin, Node, Tool};
use crate::syntax::ast::Bracket;

impl Compiler<'_> {
    pub fn on_list(&mut self, builtin: Builtin, arguments: &[Node]) -> Option<Term> {
        let whole = self.term(arguments.first()?)?;
        let mut list =
            if let Term::Tuple(members) = &whole { members.clone() } else { items(&whole)? };
        match (builtin, &arguments[1..]) {
            (Builtin::Sort, _) => list = self.sorted(list, 0)?,
            (Builtin::Reverse, _) => list.reverse(),
            (Builtin::Shaped(Tool::Member), [index, count]) => {
                let fits = count.as_int()?.clamped() == list.len();
                return list.get(index.as_int()?.clamped()).filter(|_| fits).cloned();
            }
            (Builtin::Shaped(Tool::Remove), [at]) => {
                let at = self.number(at).and_then(|at| self.offset(at, list.len()))?;
                for place in 1..list.len() {
                    let stays = self.builder.op(Code::Less, Number::fixed(place as i64 - 1), at)?;
                    list[place - 1] = self.select(stays, &list[place - 1], &list[place])?;
                }
                list.pop();
            }
            (Builtin::Shaped(Tool::Put), changes) if changes.len() % 2 == 0 => {
                for change in changes.chunks(2) {
                    let at = self.number(&change[0]).and_then(|at| self.offset(at, list.len()))?;
                    let new = self.any(&change[1])?;
                    for (place, item) in (0..).zip(&mut list) {
                        let here = self.builder.op(Code::Equal, at, Number::fixed(place))?;
                        *item = self.select(here, &new, item)?;
                    }
                }
                if let Term::Tuple(_) = whole {
                    return gather(Bracket::Tuple, list);
                }
            }
            _ => return None,
        }
        Some(Term::List(list))
    }

    /// By a network of comparisons, so that there is no jump. The `first` items are in order already.
    pub fn sorted(&mut self, list: Vec<Term>, first: usize) -> Option<Vec<Term>> {
        let mut numbers: Vec<_> = list.iter().map(Term::number).collect::<Option<_>>()?;
        for last in first..numbers.len() {
            for place in (0..last).rev() {
                let (a, b) = (numbers[place], numbers[place + 1]);
                numbers[place] = self.builder.op(Code::Min, a, b)?;
                numbers[place + 1] = self.builder.op(Code::Max, a, b)?;
            }
        }
        Some(numbers.into_iter().map(Term::Number).collect())
    }
}
