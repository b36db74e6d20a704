//! What a formula may take for granted about its arguments.

use foldhash::HashSet;
use itertools::Itertools;

use super::{Draft, Input, values_at};
use crate::diagnostic::{Result, unless_faulty};
use crate::eval::{Cx, Position, Value};
use crate::number::Int;
use crate::pattern::formula::Formula;
use crate::pattern::tree::quote;
use crate::syntax::ast::{Expr, Form};
use crate::syntax::quoted;

/// A number up to this is taken for a mark or a count of moves, and not for a size.
const SMALL: u64 = 3;
/// The least parameter on all positions, as a game with 0 or 1 is often an exception.
const LEAST_PARAMETER: u64 = 2;
/// The least length of a sequence in the narrowest domain, as shorter ones are often exceptions.
const SHORT: usize = 4;

/// How much a domain has in common with the position that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    All,
    /// What the start of a game tends to have.
    Starts,
    /// Also what may be so by chance.
    Alike,
}

impl Breadth {
    pub const EACH: [Self; 3] = [Self::All, Self::Starts, Self::Alike];
}

/// A draft is made to have them in this order: first lengths, then items, then other arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Empty,
    LeastLength(usize),
    LengthParity(usize),
    AsLongAs(usize),
    /// It has only the symbols of its argument.
    Spelt,
    /// A graph with no loops or parallel edges, whose vertices are counted from this one.
    Numbered(i64),
    Tree,
    /// These three are said of a number, or of each item of a list.
    Equal(u64),
    AtLeast(u64),
    AtMost(u64),
    /// The items are the numbers from this one up, in any order.
    Permutation(u64),
    Distinct,
    /// No item stands beside its like.
    Unrepeated,
    Sorted,
    /// A number that is the length of a list, less some.
    Counts {
        list: usize,
        less: u64,
    },
    VertexOf(usize),
    /// A number that is at least `margin` more than another, or than each item of a list.
    Exceeds {
        other: usize,
        margin: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Assumption {
    pub property: Property,
    pub argument: usize,
}

impl Assumption {
    /// The condition under which it fails.
    pub fn breach(&self, input: &Input) -> Expr {
        let own = &input.arguments[self.argument];
        let a = &own.name;
        let name = |other: usize| &input.arguments[other].name;
        let some = |test: String| match own.form {
            Form::Number => format!("{a} {test}"),
            _ => format!("any(x {test} for x in {a})"),
        };
        let neighbours = |sign: &str| format!("any({a}[i-1] {sign} {a}[i] for i in 1..len({a})-1)");
        let length_of = |other: usize| match (input.arguments[other].form, name(other)) {
            (Form::Graph, a) => format!("len(vertices({a}))"),
            (Form::Board, a) => format!("rows({a})*columns({a})"),
            (_, a) => format!("len({a})"),
        };
        let length = length_of(self.argument);
        let symbols = || quoted(&own.symbols.iter().collect::<String>());
        quote(&match self.property {
            Property::Empty => format!("{length} > 0"),
            Property::LeastLength(1) => format!("{length} == 0"),
            Property::LeastLength(least) => format!("{length} < {least}"),
            Property::LengthParity(0) => format!("odd({length})"),
            Property::LengthParity(_) => format!("even({length})"),
            Property::AsLongAs(other) => format!("{length} != {}", length_of(other)),
            Property::Spelt if own.form == Form::Board => format!(
                "any({a}[i, j] not in {} for i in 0..rows({a})-1, j in 0..columns({a})-1)",
                symbols()
            ),
            Property::Spelt => some(format!("not in {}", symbols())),
            Property::Numbered(first) => format!(
                "min(vertices({a})) != {first} or max(vertices({a})) != {length} + {first} - 1 or 2len(edges({a})) != sum(len(neighbours({a}, x)) for x in vertices({a}))"
            ).replace(" + 0", "").replace(" + 1 - 1", ""),
            Property::Tree => format!("len(edges({a})) != {length} - 1 or len(components({a})) > 1"),
            Property::Equal(number) => some(format!("!= {number}")),
            Property::AtLeast(1) => some("== 0".into()),
            Property::AtLeast(least) => some(format!("< {least}")),
            Property::AtMost(most) => some(format!("> {most}")),
            Property::Permutation(0) => format!("not distinct({a}) or max({a}) >= {length}"),
            Property::Permutation(_) => format!("not distinct({a}) or max({a}) > {length}"),
            Property::Distinct => format!("not distinct({a})"),
            Property::Unrepeated => neighbours("=="),
            Property::Sorted => neighbours(">"),
            Property::Counts { list, less: 0 } => format!("{a} != {}", length_of(list)),
            Property::Counts { list, less } => format!("{a} != {} - {less}", length_of(list)),
            Property::VertexOf(graph) => format!("all(x != {a} for x in vertices({}))", name(graph)),
            Property::Exceeds { other, margin } => {
                let sign = if margin == 0 { "<" } else { "<=" };
                match input.arguments[other].form {
                    Form::Number => format!("{a} {sign} {}", name(other)),
                    _ => format!("{a} {sign} max({})", name(other)),
                }
            }
        })
    }

    /// Changes a draft as little as it can, so that this holds. One that meets it stays as it is.
    pub fn enforce(&self, input: &Input, draft: &mut Draft) {
        let symbols = input.arguments[self.argument].symbols.len();
        let mut own = std::mem::take(&mut draft.numbers[self.argument]);
        match self.property {
            Property::Empty => own.clear(),
            Property::LeastLength(least) => resize(&mut own, |length| length.max(least)),
            Property::LengthParity(parity) => {
                resize(&mut own, |length| length + (length + parity) % 2)
            }
            Property::AsLongAs(other) => resize(&mut own, |_| draft.numbers[other].len()),
            // Every draft is read so as to have these.
            Property::Numbered(_) | Property::Tree => {}
            Property::Spelt => own.iter_mut().for_each(|x| *x = x.residue(symbols).into()),
            Property::Equal(number) => own.fill(number.into()),
            Property::AtLeast(least) => {
                own.iter_mut().for_each(|x| *x = x.clone().max(least.into()))
            }
            Property::AtMost(most) => own.iter_mut().for_each(|x| *x = x.clone().min(most.into())),
            Property::Permutation(first) => {
                let order = (0..own.len()).sorted_by_key(|&place| own[place].clone()).collect_vec();
                order.into_iter().zip(first..).for_each(|(place, rank)| own[place] = rank.into());
            }
            Property::Distinct => {
                let mut seen = HashSet::default();
                for item in &mut own {
                    while !seen.insert(item.clone()) {
                        *item = &*item + 1;
                    }
                }
            }
            Property::Unrepeated => {
                for place in 1..own.len() {
                    if own[place] == own[place - 1] {
                        let next = &own[place] + 1;
                        own[place] = if symbols > 0 { next.residue(symbols).into() } else { next };
                    }
                }
            }
            Property::Sorted => own.sort(),
            Property::Counts { list, less } => {
                own.fill((draft.numbers[list].len() as u64).saturating_sub(less).into())
            }
            Property::VertexOf(graph) => {
                let first = input.first_vertex(graph);
                own[0] =
                    (first + (&own[0] - first).residue(draft.numbers[graph].len()) as i64).into()
            }
            Property::Exceeds { other, margin } => {
                let least = draft.numbers[other].iter().max().map(|most| most + margin as i64);
                least.filter(|least| own[0] < *least).inspect(|least| own[0] = &own[0] + least);
            }
        }
        draft.numbers[self.argument] = own;
    }
}

/// New items repeat the first ones.
fn resize(items: &mut Vec<Int>, length: impl FnOnce(usize) -> usize) {
    let length = length(items.len());
    *items =
        items.iter().cycle().cloned().chain(std::iter::repeat(Int::ZERO)).take(length).collect();
}

/// Properties of which a domain gets the first that holds, and how narrow it has to be for that.
type Choice = (Breadth, Vec<Property>);

impl Input {
    /// What may be assumed of an argument that has this value.
    fn choices(&self, argument: usize, value: &Value) -> Vec<Choice> {
        use Breadth::*;
        use Property::*;
        let own = &self.arguments[argument];
        let others = || (0..self.arguments.len()).filter(move |&other| other != argument);
        let is_sequence =
            |&other: &usize| !matches!(self.arguments[other].form, Form::Number | Form::Board);
        let as_long = || (0..argument).filter(is_sequence).map(AsLongAs).collect();
        let is_in_order =
            matches!(value, Value::List(items) if own.form == Form::List && items.is_sorted());
        let equal = (0..=SMALL).map(Equal);
        let mut all = vec![(Starts, vec![Empty]), (Alike, vec![LeastLength(SHORT)])];
        all.push((All, vec![LeastLength(1)]));
        all.push((Alike, vec![LengthParity(0), LengthParity(1)]));
        all.push((Starts, as_long()));
        match (own.form, value) {
            (Form::Number, _) => {
                let counts = others().filter(is_sequence).cartesian_product([0, 1]);
                let counts = counts.map(|(list, less)| Counts { list, less });
                // A small parameter is pinned last, as the next question may well have another.
                let pinned = if own.is_parameter { Alike } else { Starts };
                let least = if own.is_parameter { All } else { Starts };
                all = vec![(Starts, counts.collect()), (pinned, equal.collect())];
                all.extend(own.is_parameter.then(|| (All, vec![AtLeast(LEAST_PARAMETER)])));
                all.push((least, vec![AtLeast(1)]));
                let graphs = others().filter(|&other| self.arguments[other].form == Form::Graph);
                all.insert(0, (All, graphs.map(VertexOf).collect()));
                for other in others().filter(|&other| self.arguments[other].is_numeric()) {
                    all.push((Alike, [1, 0].map(|margin| Exceeds { other, margin }).into()));
                }
            }
            (Form::Graph, Value::Graph(graph)) => {
                let first = graph.vertices().next().filter(|first| *first >= 0).unwrap_or(0);
                all = vec![(All, vec![LeastLength(1)]), (All, vec![Numbered(first)])];
                all.extend([(Starts, as_long()), (Starts, vec![Tree])]);
            }
            (Form::Board, _) => all = vec![(All, vec![LeastLength(1)]), (All, vec![Spelt])],
            (Form::String, _) => all.extend([(All, vec![Spelt]), (Alike, vec![Unrepeated])]),
            _ => all.extend([
                (Starts, equal.collect()),
                (Starts, vec![AtLeast(1)]),
                (Starts, (1..=SMALL).map(AtMost).collect()),
                (Starts, vec![Permutation(0), Permutation(1)]),
                // Counters on a strip are listed in order, and no two share a place.
                (if is_in_order { Starts } else { Alike }, vec![Distinct, Unrepeated]),
                (Starts, Vec::from_iter(is_in_order.then_some(Sorted))),
            ]),
        }
        all
    }

    /// Whether a property says nothing new, or ties a pinned number to the others.
    fn is_idle(&self, argument: usize, property: &Property) -> bool {
        use Property::*;
        let says_as_much = |known: &Property| match (known, property) {
            (Empty | Counts { .. }, _) | (VertexOf(_), AtLeast(_) | Counts { .. }) => true,
            (LeastLength(_), LeastLength(_)) | (AtLeast(_), AtLeast(_)) => true,
            (Permutation(_), Distinct | Unrepeated) => true,
            (Equal(_), _) => *property > Tree,
            _ => false,
        };
        self.properties(argument).any(says_as_much)
            || matches!(*property, Exceeds { other, .. } if self.is_pinned(other))
    }

    /// The domain of this breadth around a point. `mentioned` are the symbols in the rules. There is none
    /// around a graph of a kind that is never drawn: with loops, parallel edges, or gaps in its numbers.
    pub fn around(
        mut self,
        point: &Position,
        breadth: Breadth,
        mentioned: &[char],
        cx: &Cx,
    ) -> Result<Option<Self>> {
        let values = values_at(point);
        for (argument, value) in self.arguments.iter_mut().zip(&values) {
            if let Value::Text(text) = value {
                let cells =
                    text.chars().filter(|&cell| cell != '/' || argument.form != Form::Board);
                let cells = cells.unique().collect_vec();
                let more = if breadth == Breadth::All { mentioned } else { &[] };
                argument.symbols =
                    with_kindred(&cells).chain(more.iter().copied()).sorted().dedup().collect();
            }
        }
        // Numbers come last, as they may be tied to the others.
        let order =
            (0..values.len()).sorted_by_key(|&own| self.arguments[own].form == Form::Number);
        let choices = order.flat_map(|own| {
            self.choices(own, &values[own]).into_iter().map(move |choice| (own, choice))
        });
        let is_tie =
            |(_, (_, all)): &(usize, Choice)| matches!(all[..], [Property::Exceeds { .. }, ..]);
        for (argument, (least, properties)) in choices.sorted_by_key(is_tie).collect_vec() {
            for property in properties.into_iter().filter(|_| least <= breadth) {
                let assumption = Assumption { property, argument };
                if self.is_idle(argument, &assumption.property) {
                    continue;
                }
                let fails = Formula::compile("", self.unguarded(assumption.breach(&self)), cx)?;
                if unless_faulty(fails.at_point(point, cx))? == Some(Int::ONE) {
                    self = self.assuming(argument, assumption.property);
                    break;
                }
            }
        }
        let is_drawn = |own: usize| {
            self.arguments[own].form != Form::Graph
                || self.properties(own).any(|own| matches!(own, Property::Numbered(_)))
        };
        Ok((0..values.len()).all(is_drawn).then_some(self))
    }
}

/// Some symbols, and all the small letters, capitals or digits if several of those are among them.
fn with_kindred(symbols: &[char]) -> impl Iterator<Item = char> {
    let is_used = |class: &std::ops::RangeInclusive<char>| {
        symbols.iter().filter(|symbol| class.contains(symbol)).count() > SMALL as usize + 2
    };
    ['a'..='z', 'A'..='Z', '0'..='9']
        .into_iter()
        .filter(is_used)
        .flatten()
        .chain(symbols.iter().copied())
}
