//! Compiles the options of a game on a list, a multiset, or a tuple with those in it.

use super::builder::{FALSE, TRUE};
use super::code::{Code, Layout, Number, OWN, Register, Term};
use super::expressions::{Compiler, items};
use super::moves::Moves;
use crate::eval::{Node, Op};
use crate::syntax::ast::Form;

impl Moves<'_> {
    /// The members of the position that has these coordinates.
    pub fn members(self, mut coordinates: &[Term]) -> Vec<Term> {
        let mut lengths = self.layout.lengths.iter().copied();
        let member = |form: &Form| {
            let length = if *form == Form::Number { None } else { lengths.next() };
            let own = coordinates.split_off(..length.unwrap_or(1)).unwrap_or_default();
            if length.is_some() { Term::List(own.to_vec()) } else { own[0].clone() }
        };
        self.rules.def.syntax.forms.iter().map(member).collect()
    }

    pub fn list_option(self, node: &Node, c: &mut Compiler) -> Option<()> {
        if let Op::If(parts) = &node.op {
            return Self::either(parts, c, &|node, c| self.list_option(node, c));
        }
        let option = c.term(node)?;
        let is_on_lists = self.rules.def.is_on_lists();
        let is_sum = |parts: &Vec<Term>| {
            !is_on_lists || parts.first().is_some_and(|part| items(part).is_some())
        };
        let Some(parts) = items(&option).filter(is_sum) else {
            let key = self.list_key(option, c)?;
            return c.builder.act(
                Code::Offer,
                &[TRUE, Number::of(key.register), Number::fixed(key.plus)],
                0,
            );
        };
        for part in parts {
            let key = self.list_key(part, c)?;
            c.builder.act(Code::Part, &[key], 0)?;
        }
        c.builder.act(Code::Close, &[], 0)
    }

    /// The items in order. Those that come from one of the position's own multisets are so already.
    fn sorted(self, list: Vec<Term>, c: &mut Compiler) -> Option<Vec<Term>> {
        let own: Vec<_> =
            (0..self.layout.sizes.len()).map(|axis| Term::Number(self.own(axis))).collect();
        let forms = &self.rules.def.syntax.forms;
        let multisets =
            self.members(&own).into_iter().zip(forms).filter(|(_, form)| **form == Form::Multiset);
        let numbers = |list: &[Term]| list.iter().map(Term::number).collect::<Option<Vec<_>>>();
        let mut rest = numbers(&list)?;
        let kept = |(multiset, _)| {
            let own = numbers(&items(&multiset)?)?;
            Some(Vec::from_iter(own.into_iter().filter(|item| rest.contains(item))))
        };
        let first = multisets.filter_map(kept).max_by_key(Vec::len).unwrap_or_default();
        for item in &first {
            rest.remove(rest.iter().position(|other| other == item)?);
        }
        c.sorted(first.iter().chain(&rest).copied().map(Term::Number).collect(), first.len())
    }

    /// A coordinate of the position itself.
    fn own(self, axis: usize) -> Number {
        Number::of(OWN + Register::from(self.layout.sizes.len() > 1) + axis as Register)
    }

    fn list_key(self, position: Term, c: &mut Compiler) -> Option<Number> {
        let forms = &self.rules.def.syntax.forms;
        let members = match position {
            Term::Tuple(members) if members.len() == forms.len() && forms.len() > 1 => members,
            only => Some(vec![only]).filter(|_| forms.len() == 1)?,
        };
        let mut coordinates = Vec::new();
        let mut lengths = Vec::new();
        for (member, form) in members.into_iter().zip(forms) {
            let own = match form {
                Form::Number => vec![member],
                Form::Multiset => self.sorted(items(&member)?, c)?,
                _ => items(&member)?,
            };
            lengths.extend((*form != Form::Number).then_some(own.len()));
            coordinates.extend(own.iter().map(Term::number).collect::<Option<Vec<_>>>()?);
        }
        let count = coordinates.len();
        if lengths == self.layout.lengths && count > 1 {
            // The position's own lengths, which its key has already.
            coordinates.extend((count..self.layout.sizes.len()).map(|axis| self.own(axis)));
            return self.key(&coordinates, c);
        }
        coordinates.extend(lengths.iter().map(|&length| Number::fixed(length as i64)));
        Self::placed(
            FALSE,
            &coordinates,
            0..coordinates.len(),
            &Layout::with_lists(count, lengths)?,
            c,
        )
    }
}
