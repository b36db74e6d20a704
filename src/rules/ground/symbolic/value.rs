//! The value of an expression at all the positions of a frame at once.
//!
//! A term means nothing at a position where its expression is not reached or fails, so the tests of its
//! cases need not cover those.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::Grounder;
use super::graphs::Network;
use crate::eval::Value;
use crate::rules::ground::frame::STAND_INS;
use crate::rules::ground::logic::{ALWAYS, NEVER, Test};
use crate::syntax::ast::Bracket;

/// The most values that a term is taken apart into,
const MAX_CASES: usize = 512;
/// and the most items of a list or set that a loop goes through.
const MAX_ITEMS: usize = 1 << 14;

/// Values whose tests exclude each other.
pub type Cases = Vec<(Test, Value)>;
/// Items, each of which is there only where its test holds.
pub type Items = Vec<(Test, Symbolic)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbolic {
    Known(Value),
    Truth(Test),
    /// With no case, it is the term of an expression that always fails.
    Cases(Rc<Cases>),
    /// A text in which each cell that is not known has a stand-in. The evaluator can then do whatever only
    /// moves cells about.
    Text(Rc<str>),
    /// The members of a set are known, and in increasing order.
    Items(Bracket, Rc<Items>),
    Graph(Rc<Network>),
}

pub fn is_stand_in(cell: char) -> bool {
    u32::from(cell) >= STAND_INS
}

impl Symbolic {
    pub fn nothing() -> Self {
        Self::Cases(Rc::default())
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Cases(cases) if cases.is_empty())
    }

    pub fn truth(test: Test) -> Self {
        if test <= ALWAYS { Self::Known(Value::Truth(test == ALWAYS)) } else { Self::Truth(test) }
    }

    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn list(mut items: Items) -> Self {
        items.retain(|(test, _)| *test != NEVER);
        let known =
            items.iter().map(|(test, item)| item.known().filter(|_| *test == ALWAYS).cloned());
        match known.collect::<Option<Vec<_>>>() {
            Some(values) => Self::Known(Value::list(values)),
            None => Self::Items(Bracket::List, items.into()),
        }
    }

    /// Whether it is a list, a set or a tuple with more than numbers in it.
    pub fn bracket(&self) -> Option<Bracket> {
        match self {
            Self::Items(bracket, _) => Some(*bracket),
            Self::Known(Value::List(_)) => Some(Bracket::List),
            Self::Known(Value::Set(_) | Value::MixedSet(_)) => Some(Bracket::Set),
            Self::Known(Value::Record(_)) => Some(Bracket::Tuple),
            _ => None,
        }
    }

    /// Whether it is kept by its parts, as it has too many values to go through.
    pub fn is_composite(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Items(..) | Self::Graph(_))
    }
}

impl Grounder<'_> {
    /// The term with these cases.
    pub fn gather(&mut self, cases: Cases) -> Symbolic {
        let mut merged = BTreeMap::new();
        for (test, value) in cases.into_iter().filter(|(test, _)| *test != NEVER) {
            let known = merged.entry(value).or_insert(NEVER);
            *known = self.logic.or(*known, test);
        }
        match (merged.keys().exactly_one(), merged.get(&Value::Truth(true))) {
            (Ok(only), _) => Symbolic::Known(only.clone()),
            (_, Some(&test)) if merged.keys().all(|value| matches!(value, Value::Truth(_))) => {
                Symbolic::truth(test)
            }
            _ => Symbolic::Cases(Rc::new(
                merged.into_iter().map(|(value, test)| (test, value)).collect(),
            )),
        }
    }

    /// All the values that a term can have; `None` if they are too many.
    pub fn cases(&mut self, term: &Symbolic) -> Option<Cases> {
        let (choices, bracket) = match term {
            Symbolic::Known(value) => return Some(vec![(ALWAYS, value.clone())]),
            Symbolic::Cases(cases) => return Some(cases.to_vec()),
            &Symbolic::Truth(test) => {
                return Some(vec![
                    (self.logic.not(test), Value::Truth(false)),
                    (test, Value::Truth(true)),
                ]);
            }
            Symbolic::Graph(_) => return None,
            Symbolic::Text(_) => (self.items(term)?, None),
            Symbolic::Items(bracket, items) => (items.to_vec(), Some(*bracket)),
        };
        let whole = |(test, items): (Test, Vec<Value>)| {
            let value = match bracket {
                None => Value::Text(items.iter().map(Value::bare).join("").into()),
                Some(Bracket::List) => Value::list(items),
                Some(Bracket::Set) => Value::set(items, self.cx).ok()?,
                Some(Bracket::Tuple) => Value::tuple(items).ok()?,
            };
            Some((test, value))
        };
        self.combinations(&choices)?.into_iter().map(whole).collect()
    }

    /// Each list of values that some items can be, with the test for it.
    pub fn combinations(&mut self, items: &[(Test, Symbolic)]) -> Option<Vec<(Test, Vec<Value>)>> {
        let mut all = vec![(ALWAYS, Vec::new())];
        for (is_there, item) in items {
            let cases = self.cases(item)?;
            self.spend(all.len() * (cases.len() + items.len()))?;
            let mut longer = Vec::new();
            for (before, values) in all {
                let with = self.logic.and(before, *is_there);
                for (test, value) in &cases {
                    let values = values.iter().chain([value]).cloned().collect();
                    longer.push((self.logic.and(with, *test), values));
                }
                longer.push((self.logic.but(before, *is_there), values));
            }
            longer.retain(|(test, _)| *test != NEVER);
            all = Some(longer).filter(|all| all.len() <= MAX_CASES)?;
        }
        Some(all)
    }

    /// The text of a term, with stand-ins, if it has one length.
    pub fn text(&mut self, term: &Symbolic) -> Option<Rc<str>> {
        let is_cell = |(_, value): &(Test, Value)| {
            let cell = value.as_text().ok().and_then(|text| text.chars().exactly_one().ok());
            cell.is_some_and(|cell| cell != '/' && !is_stand_in(cell))
        };
        match term {
            Symbolic::Text(text) => Some(text.clone()),
            Symbolic::Known(Value::Text(text)) if !text.contains(is_stand_in) => Some(text.clone()),
            Symbolic::Cases(cases) if !cases.is_empty() && cases.iter().all(is_cell) => {
                let (index, _) = self.cells.insert_full(cases.clone());
                Some(char::from_u32(STAND_INS + index as u32)?.to_string().into())
            }
            _ => None,
        }
    }

    pub fn cell(&self, cell: char) -> Symbolic {
        match u32::from(cell).checked_sub(STAND_INS) {
            Some(index) => Symbolic::Cases(self.cells[index as usize].clone()),
            None => Symbolic::Known(cell.into()),
        }
    }

    /// The term of a text with stand-ins.
    pub fn of_text(&self, text: Rc<str>) -> Symbolic {
        match text.chars().exactly_one() {
            Ok(cell) => self.cell(cell),
            _ if text.contains(is_stand_in) => Symbolic::Text(text),
            _ => Symbolic::Known(Value::Text(text)),
        }
    }

    /// What a loop over the term goes through.
    pub fn items(&mut self, term: &Symbolic) -> Option<Items> {
        let items = match term {
            Symbolic::Items(_, items) => items.to_vec(),
            Symbolic::Text(text) => text.chars().map(|cell| (ALWAYS, self.cell(cell))).collect(),
            Symbolic::Known(Value::Set(set)) if set.len().clamped() > MAX_ITEMS => return None,
            Symbolic::Known(value) => {
                let items = self.attempt(ALWAYS, value.items(self.cx))?.unwrap_or_default();
                items.iter().map(|item| (ALWAYS, Symbolic::Known(item.clone()))).collect()
            }
            _ => {
                // At any one position, only the items of one case are there.
                let cases = self.cases(term)?;
                let mut all = Vec::new();
                for (test, value) in &cases {
                    let items =
                        self.under(*test, |this| this.items(&Symbolic::Known(value.clone())))?;
                    all.extend(items.into_iter().map(|(_, item)| (*test, item)));
                }
                let are_sets =
                    cases.iter().all(|(_, set)| matches!(set, Value::Set(_) | Value::MixedSet(_)));
                if are_sets { self.members(all)? } else { all }
            }
        };
        self.spend(items.len())?;
        (items.len() <= MAX_ITEMS).then_some(items)
    }

    /// The members of the set of some items, with inner sets merged into it.
    fn members(&mut self, mut items: Items) -> Option<Items> {
        let mut members = BTreeMap::new();
        while let Some((is_there, item)) = items.pop() {
            let inner = match item {
                _ if item.bracket() == Some(Bracket::Set) => self.items(&item)?,
                Symbolic::Known(Value::Endless(_) | Value::Form(_)) => return None,
                Symbolic::Known(member) => {
                    let known = members.entry(member).or_insert(NEVER);
                    *known = self.logic.or(*known, is_there);
                    continue;
                }
                _ => self
                    .cases(&item)?
                    .into_iter()
                    .map(|(test, value)| (test, Symbolic::Known(value)))
                    .collect(),
            };
            items.extend(
                inner.into_iter().map(|(test, item)| (self.logic.and(is_there, test), item)),
            );
        }
        members.retain(|_, test| *test != NEVER);
        Some(members.into_iter().map(|(member, test)| (test, Symbolic::Known(member))).collect())
    }

    /// The list, set or tuple of some items.
    pub fn group(&mut self, bracket: Bracket, items: Items) -> Option<Symbolic> {
        let is_number = |(_, value): &(Test, Value)| matches!(value, Value::Int(_));
        let is_shaped = |item: &Symbolic| match item {
            Symbolic::Known(value) => {
                matches!(value, Value::List(_) | Value::Text(_) | Value::Graph(_))
            }
            Symbolic::Items(bracket, _) => *bracket == Bracket::List,
            other => other.is_composite(),
        };
        match bracket {
            Bracket::List => Some(Symbolic::list(items)),
            Bracket::Set => Some(Symbolic::Items(bracket, self.members(items)?.into())),
            Bracket::Tuple if items.iter().any(|(_, item)| is_shaped(item)) => {
                for (_, item) in items.iter().filter(|(_, item)| !is_shaped(item)) {
                    self.cases(item)?.iter().all(is_number).then_some(())?;
                }
                Some(Symbolic::Items(bracket, items.into()))
            }
            Bracket::Tuple => {
                let members = items.into_iter().map(|(_, item)| item).collect_vec();
                self.lift(&members, |values| Value::tuple(values.to_vec()))
            }
        }
    }

    /// `yes` where `test` holds, and `no` elsewhere.
    pub fn select(&mut self, test: Test, yes: &Symbolic, no: &Symbolic) -> Option<Symbolic> {
        if test == ALWAYS || yes == no || no.is_nothing() {
            return Some(yes.clone());
        } else if test == NEVER || yes.is_nothing() {
            return Some(no.clone());
        }
        let otherwise = self.logic.not(test);
        if let Some(bracket) = yes.bracket().filter(|_| yes.bracket() == no.bracket()) {
            let mut items = [self.items(yes)?, self.items(no)?];
            let is_full = |items: &Items| items.iter().all(|(is_there, _)| *is_there == ALWAYS);
            if bracket != Bracket::Set
                && items[0].len() == items[1].len()
                && items.iter().all(is_full)
            {
                let pairs = items[0].iter().zip(&items[1]);
                let merged = pairs.map(|(a, b)| Some((ALWAYS, self.select(test, &a.1, &b.1)?)));
                return Some(Symbolic::Items(bracket, Rc::new(merged.collect::<Option<_>>()?)));
            }
            for (items, holds) in items.iter_mut().zip([test, otherwise]) {
                items
                    .iter_mut()
                    .for_each(|(is_there, _)| *is_there = self.logic.and(*is_there, holds));
            }
            return self.group(Some(bracket).filter(|&own| own != Bracket::Tuple)?, items.concat());
        } else if let Some(graph) = self.select_graph(test, yes, no) {
            return Some(graph);
        } else if (yes.is_composite() || no.is_composite())
            && let Some(text) = self.select_text(test, yes, no)
        {
            return Some(text);
        }
        let mut all = Vec::new();
        for (holds, term) in [(test, yes), (otherwise, no)] {
            let cases = self.cases(term)?;
            all.extend(cases.into_iter().map(|(own, value)| (self.logic.and(holds, own), value)));
        }
        Some(self.gather(all))
    }

    fn select_text(&mut self, test: Test, yes: &Symbolic, no: &Symbolic) -> Option<Symbolic> {
        let yes = self.text(yes)?;
        let no = self.text(no)?;
        self.spend(yes.len() / 16)?;
        let mut text = String::new();
        for pair in yes.chars().zip_longest(no.chars()) {
            match pair.both()? {
                (a, b) if a == b => text.push(a),
                (a, b) => {
                    let cell = self.select(test, &self.cell(a), &self.cell(b))?;
                    text += &self.text(&cell)?;
                }
            }
        }
        Some(self.of_text(text.into()))
    }

    /// Where two terms are the same value.
    pub fn same(&mut self, a: &Symbolic, b: &Symbolic) -> Option<Test> {
        let mut tests = Vec::new();
        if a == b {
            return Some(ALWAYS);
        } else if let (Symbolic::Known(Value::Form(_)), _) | (_, Symbolic::Known(Value::Form(_))) =
            (a, b)
        {
            return None;
        } else if let (Symbolic::Known(_), Symbolic::Known(_)) = (a, b) {
            return Some(NEVER);
        } else if let (Symbolic::Cases(cases), Symbolic::Known(value))
        | (Symbolic::Known(value), Symbolic::Cases(cases)) = (a, b)
        {
            return Some(
                cases.iter().find(|(_, own)| own == value).map_or(NEVER, |&(test, _)| test),
            );
        } else if !a.is_composite() && !b.is_composite() {
            let others = self.cases(b)?;
            for (own, value) in self.cases(a)? {
                let equal = others.iter().filter(|(_, other)| *other == value);
                tests.extend(equal.map(|&(other, _)| self.logic.and(own, other)));
            }
            return Some(self.logic.any(&tests));
        } else if let (Some(a), Some(b)) = (self.text(a), self.text(b)) {
            for pair in a.chars().zip_longest(b.chars()) {
                let Some((a, b)) = pair.both() else { return Some(NEVER) };
                tests.push(self.same(&self.cell(a), &self.cell(b))?);
            }
        } else if a.bracket().is_some() && a.bracket() == b.bracket() {
            let [own, others] = [self.items(a)?, self.items(b)?];
            let pairs = if a.bracket() == Some(Bracket::Set) {
                own.into_iter()
                    .merge_join_by(others, |a, b| a.1.known().cmp(&b.1.known()))
                    .collect_vec()
            } else {
                let most = 1 + own.len().min(others.len());
                self.first_items(&own, most)?
                    .into_iter()
                    .zip_longest(self.first_items(&others, most)?)
                    .collect()
            };
            for pair in pairs {
                let ((has_a, a), (has_b, b)) =
                    pair.or((NEVER, Symbolic::nothing()), (NEVER, Symbolic::nothing()));
                let equal =
                    if has_a == NEVER || has_b == NEVER { NEVER } else { self.same(&a, &b)? };
                let both = self.logic.and(has_b, equal);
                let neither = self.logic.not(has_b);
                tests.push(self.logic.choose(has_a, both, neither));
            }
        } else {
            let [a, b] = [self.cases(a)?, self.cases(b)?].map(|cases| self.gather(cases));
            return self.same(&a, &b);
        }
        Some(self.logic.all(&tests))
    }

    /// The first `most` of the items that are there, each with the test that there are so many.
    pub fn first_items(&mut self, items: &[(Test, Symbolic)], most: usize) -> Option<Items> {
        if items.iter().all(|(is_there, _)| *is_there == ALWAYS) {
            return Some(items.iter().take(most).cloned().collect());
        }
        let mut first = vec![(NEVER, Symbolic::nothing()); most.min(items.len())];
        // An item that is there moves all those after it up by one place.
        for (is_there, item) in items.iter().rev() {
            self.spend(first.len())?;
            let mut moved = (ALWAYS, item.clone());
            for place in &mut first {
                let exists = self.logic.choose(*is_there, moved.0, place.0);
                let merged = self.select(*is_there, &moved.1, &place.1)?;
                moved = std::mem::replace(place, (exists, merged));
            }
        }
        Some(first)
    }
}
