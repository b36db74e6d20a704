//! Points as plain numbers, which can be drawn, changed and gone through in the same way for every form.

use std::ops::{Index, IndexMut};

use itertools::Itertools;

use super::assumption::Property;
use super::{Input, values_at};
use crate::eval::{Board, Graph, Position, Value};
use crate::number::{Int, ones};
use crate::syntax::ast::Form;

/// The most points of one length, and the largest number, in the boxes that are gone through whole.
const BOX: usize = 4096;
const WIDEST: usize = 64;
/// A draft gives every graph of at most so many vertices with numbers no larger than that.
const ALL_GRAPHS: usize = 3;

#[derive(Clone, Debug)]
pub struct Draft {
    /// Some numbers for each argument. A cell is the place of its symbol. A vertex has a bit for each edge
    /// to one of the vertices just before it, or in a tree the number of vertices after its parent.
    pub numbers: Vec<Vec<Int>>,
    /// The width of each board, if it has so many cells.
    pub columns: usize,
}

/// An argument, and the place of a number in it.
pub type Slot = (usize, usize);

impl Index<Slot> for Draft {
    type Output = Int;

    fn index(&self, (argument, place): Slot) -> &Int {
        &self.numbers[argument][place]
    }
}

impl IndexMut<Slot> for Draft {
    fn index_mut(&mut self, (argument, place): Slot) -> &mut Int {
        &mut self.numbers[argument][place]
    }
}

impl Draft {
    pub fn new(numbers: Vec<Vec<Int>>) -> Self {
        Self { numbers, columns: 1 }
    }

    /// For arguments that are all numbers.
    pub fn of_numbers(numbers: impl IntoIterator<Item = Int>) -> Self {
        Self::new(numbers.into_iter().map(|number| vec![number]).collect())
    }

    /// Those that can be changed.
    pub fn slots(&self, input: &Input) -> Vec<Slot> {
        let free = self.numbers.iter().enumerate().filter(|(own, _)| !input.is_pinned(*own));
        free.flat_map(|(own, all)| (0..all.len()).map(move |place| (own, place))).collect()
    }

    /// Those that hold a number of any size, and not a cell, a vertex or a mark.
    pub fn open_slots(&self, input: &Input) -> Vec<Slot> {
        self.slots(input).into_iter().filter(|slot| input.is_unbounded(slot.0)).collect()
    }

    /// The same with each of those changed.
    pub fn map(&self, input: &Input, change: impl Fn(&Int) -> Int) -> Self {
        let mut changed = self.clone();
        self.open_slots(input).into_iter().for_each(|slot| changed[slot] = change(&self[slot]));
        changed
    }

    /// The same with each sequence changed.
    pub fn cut(&self, input: &Input, change: impl Fn(&[Int]) -> Vec<Int>) -> Self {
        let own = |(numbers, argument): (&Vec<Int>, &super::Argument)| match argument.form {
            Form::Number => numbers.clone(),
            _ => change(numbers),
        };
        Self { numbers: self.numbers.iter().zip(&input.arguments).map(own).collect(), ..*self }
    }

    /// That of its longest sequence.
    pub fn length(&self) -> usize {
        self.numbers.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// Each way to choose `length` numbers below `end`.
fn tuples(length: usize, end: usize) -> impl Iterator<Item = Vec<Int>> + Clone {
    std::iter::repeat_n((0..end).map(Int::from), length).multi_cartesian_product()
}

impl Input {
    pub fn is_unbounded(&self, argument: usize) -> bool {
        use Property::*;
        let is_bound =
            |own: &Property| matches!(own, Equal(_) | AtMost(_) | Permutation(_) | VertexOf(_));
        self.arguments[argument].is_numeric()
            && !self.is_pinned(argument)
            && !self.properties(argument).any(is_bound)
    }

    pub(super) fn first_vertex(&self, argument: usize) -> i64 {
        let first =
            |own: &Property| if let Property::Numbered(first) = *own { Some(first) } else { None };
        self.properties(argument).find_map(first).unwrap_or(0)
    }

    /// A draft whose numbers count from their least values, and start again after their greatest.
    pub(super) fn raised(&self, mut draft: Draft) -> Draft {
        for (argument, numbers) in draft.numbers.iter_mut().enumerate() {
            let mut least = 0;
            numbers.iter_mut().for_each(|number| *number = number.abs());
            for property in self.properties(argument) {
                match *property {
                    Property::AtLeast(own) => least = own,
                    Property::AtMost(most) => numbers
                        .iter_mut()
                        .for_each(|x| *x = x.residue((most - least + 1) as usize).into()),
                    _ => {}
                }
            }
            numbers.iter_mut().for_each(|number| *number = &*number + least as i64);
        }
        draft
    }

    fn graph(&self, argument: usize, numbers: &[Int]) -> Value {
        let first = self.first_vertex(argument);
        let mut edges = Vec::new();
        for (vertex, number) in numbers.iter().enumerate().skip(1) {
            let bits = match self.is_tree(argument) {
                true => vec![number.residue(vertex)],
                false => ones(&[number.residue(1 << 16) as u64]).collect(),
            };
            let earlier = bits.into_iter().filter_map(|back| vertex.checked_sub(back + 1));
            edges.extend(earlier.map(|other| [other, vertex].map(|end| first + end as i64)));
        }
        let graph = Graph::new(edges, (first..).take(numbers.len()).collect());
        graph.map_or(Value::Infinite, |graph| Value::Graph(graph.into()))
    }

    /// The point of a draft, or a near one if the formula is not meant for that.
    pub fn point(&self, mut draft: Draft) -> Position {
        draft
            .numbers
            .iter_mut()
            .flatten()
            .for_each(|number| *number = number.clone().max(Int::ZERO));
        self.assumptions.iter().for_each(|assumption| assumption.enforce(self, &mut draft));
        if self.arity().is_some() {
            return Position::new(&draft.numbers.concat());
        }
        let value = |(index, mut numbers): (usize, Vec<Int>)| {
            let argument = &self.arguments[index];
            let symbol = |number: &Int| argument.symbols[number.residue(argument.symbols.len())];
            match argument.form {
                Form::Number => Value::Int(numbers.swap_remove(0)),
                Form::List => Value::list(numbers),
                Form::Multiset => Value::list(numbers.into_iter().sorted()),
                Form::String => Value::Text(numbers.iter().map(symbol).collect::<String>().into()),
                Form::Board => {
                    let columns = draft.columns.min(numbers.len()).max(1);
                    let rows = numbers.len() / columns;
                    let cells = numbers[..rows * columns].iter().map(symbol).collect();
                    Value::Text(Board { rows, columns, cells }.text())
                }
                Form::Graph => self.graph(index, &numbers),
            }
        };
        let mut values = draft.numbers.into_iter().enumerate().map(value).collect_vec();
        let whole = if values.len() == 1 { values.remove(0) } else { Value::Record(values.into()) };
        Position::Shaped(whole.into())
    }

    /// A point with its lists and strings emptied, if it has some.
    pub fn emptied(&self, point: &Position) -> Option<Position> {
        let empty = |(value, argument): (&Value, &super::Argument)| match argument.form {
            Form::List | Form::Multiset => Value::List(Default::default()),
            Form::String => Value::Text("".into()),
            _ => value.clone(),
        };
        Position::of_members(point.members()?.iter().zip(&self.arguments).map(empty).collect()).ok()
    }

    /// The draft of a point. Of a graph it keeps only what a draft can hold.
    pub fn draft(&self, point: &Position) -> Draft {
        let mut draft = Draft::new(Vec::new());
        for (index, value) in values_at(point).into_iter().enumerate() {
            let argument = &self.arguments[index];
            let place = |cell: char| argument.symbols.binary_search(&cell).ok().map(Int::from);
            draft.numbers.push(match value {
                Value::Int(number) => vec![number],
                Value::List(items) => {
                    items.iter().filter_map(|x| x.clone().into_int().ok()).collect()
                }
                Value::Text(text) => {
                    if argument.form == Form::Board {
                        draft.columns = Board::measure(&text).map_or(1, |(_, columns)| columns);
                    }
                    text.chars().filter_map(place).collect()
                }
                Value::Graph(graph) => {
                    let names = graph.vertices().collect_vec();
                    let mut numbers = vec![Int::ZERO; names.len()];
                    for [from, to] in graph.edges().filter(|[from, to]| from != to) {
                        let own = &mut numbers[names.partition_point(|&name| name < to)];
                        let back = to.abs_diff(from) - 1;
                        *own = if self.is_tree(index) {
                            back.into()
                        } else {
                            &*own ^ (1 << (back % 16))
                        };
                    }
                    numbers
                }
                _ => Vec::new(),
            });
        }
        draft
    }

    /// The sizes that a point has: each number, and the length and the largest item of each sequence.
    /// Those that the domain bounds are left out.
    pub fn sizes(&self, point: &Position) -> Vec<usize> {
        let mut sizes = Vec::new();
        for (index, numbers) in self.draft(point).numbers.iter().enumerate() {
            if self.arguments[index].form != Form::Number && !self.is_pinned(index) {
                sizes.push(numbers.len());
            }
            if self.is_unbounded(index) {
                sizes.push(numbers.iter().max().map_or(0, Int::clamped));
            }
        }
        sizes
    }

    pub fn size(&self, point: &Position) -> usize {
        self.sizes(point).into_iter().max().unwrap_or(0)
    }

    /// The size that some points come to in each of their sizes.
    pub fn reach<'p>(&self, points: impl Iterator<Item = &'p Position>) -> usize {
        let larger =
            |a: Vec<usize>, b: Vec<usize>| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect();
        points
            .map(|point| self.sizes(point))
            .reduce(larger)
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(0)
    }

    /// Every draft whose sequences have such lengths and whose numbers are below `end`; `None` if those
    /// are more than `most`.
    fn drafts(
        &self,
        lengths: std::ops::RangeInclusive<usize>,
        end: usize,
        most: usize,
    ) -> Option<Vec<Draft>> {
        let mut choices = Vec::new();
        let mut count = 1_usize;
        for (index, argument) in self.arguments.iter().enumerate() {
            let lengths = if argument.form == Form::Number { 1..=1 } else { lengths.clone() };
            let end = match argument.is_text() {
                _ if self.is_pinned(index) => 1,
                true => argument.symbols.len(),
                false => end,
            };
            let lengths = if self.is_pinned(index) { 1..=1 } else { lengths };
            count = count
                .checked_mul(end.checked_pow(*lengths.end() as u32)?)
                .filter(|&all| all <= most)?;
            choices.push(lengths.flat_map(|length| tuples(length, end)).collect_vec());
        }
        let has_board = self.arguments.iter().any(|own| own.form == Form::Board);
        let widths = 1..=if has_board { *lengths.end().max(&1) } else { 1 };
        let all = choices.into_iter().multi_cartesian_product().cartesian_product(widths);
        Some(all.map(|(numbers, columns)| self.raised(Draft { numbers, columns })).collect())
    }

    /// All points up to this size, with numbers counted from their least values; `None` if they are too many.
    pub fn up_to(&self, size: usize) -> Option<impl Iterator<Item = Position> + use<'_>> {
        let has_graph = self.arguments.iter().any(|own| own.form == Form::Graph);
        let is_few = size <= if has_graph { ALL_GRAPHS } else { WIDEST };
        let all = is_few.then(|| self.drafts(0..=size, size + 1, 2 * BOX))??;
        Some(all.into_iter().map(|draft| self.point(draft)))
    }

    /// Each length has a box of its own, so that short sequences get large items.
    pub fn boxes(&self) -> impl Iterator<Item = Position> {
        let one_box = |length: usize| {
            let mut ends = (2..=WIDEST / length).rev();
            ends.find_map(|end| self.drafts(length..=length, end, BOX)).unwrap_or_default()
        };
        let lengths = (1..=12).filter(|_| self.arity().is_none());
        lengths.flat_map(one_box).map(|draft| self.point(draft))
    }
}
