//! Makes the points at which a formula is tried.

use itertools::Itertools;

use crate::eval::{Position, Value};
use crate::number::Int;
use crate::pattern::{Input, Restriction};

/// The most lists of one length, and the largest number, in the boxes that are gone through whole.
const BOX: usize = 4096;
const WIDEST: usize = 64;

/// The coordinates of a point, or the items of its list.
pub(super) fn numbers(point: &Position) -> Vec<Int> {
    match point.shaped() {
        Some(Value::List(items)) => {
            items.iter().filter_map(|item| item.clone().into_int().ok()).collect()
        }
        _ => point.coordinates().to_vec(),
    }
}

/// Its largest number, or the length of its list if that is more.
pub(super) fn size(point: &Position) -> usize {
    let numbers = numbers(point);
    let length = if point.shaped().is_some() { numbers.len() } else { 0 };
    numbers.iter().map(Int::clamped).fold(length, usize::max)
}

/// Each way to choose `length` numbers up to `most`.
fn tuples(length: usize, most: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::repeat_n(0..=most, length).multi_cartesian_product()
}

/// Draws numbers in a fixed order, so that the same rules always get the same trial. It draws no
/// `usize`, which would give other numbers on a 32-bit machine.
pub(super) struct Dice(fastrand::Rng);

impl Dice {
    pub fn new() -> Self {
        Self(fastrand::Rng::with_seed(2))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.u64(..end.max(1) as u64) as usize
    }

    fn number(&mut self, bits: u32) -> Int {
        self.0.u64(..1 << bits).into()
    }

    /// Numbers of up to `bits` bits that are related in one of the ways that games often turn on.
    pub fn shape(&mut self, length: usize, bits: u32) -> Vec<Int> {
        let mut numbers = Vec::from_iter((0..length).map(|_| self.number(bits)));
        let (first, large) = (numbers[0].clone(), self.below(length));
        match self.below(8) {
            0 => numbers.fill(first),
            1 | 2 => numbers = (0..length).map(|place| numbers[place / 2].clone()).collect(),
            3 => numbers = (0..length).map(|place| &first + place as i64).collect(),
            4 => {
                numbers.iter_mut().filter(|_| self.0.bool()).for_each(|number| *number = Int::ZERO)
            }
            5 => {
                numbers = (0..length)
                    .map(|place| if place == large { first.clone() } else { self.number(2) })
                    .collect()
            }
            _ => {}
        }
        if self.0.bool() {
            (1..length).for_each(|place| numbers.swap(place, self.below(place + 1)));
        }
        numbers
    }

    /// Changes one number a little, or in a list adds or drops one.
    pub fn nudge(&mut self, numbers: &mut Vec<Int>, is_list: bool) {
        let (place, other) = (self.below(numbers.len()), self.below(numbers.len()));
        match self.below(if is_list { 7 } else { 5 }) {
            0 => numbers[place] = &numbers[place] + 1,
            1 => numbers[place] = &numbers[place] - 1,
            2 => numbers[place] = numbers[other].clone(),
            3 => numbers[place] = &numbers[place] ^ (1 << self.below(5)),
            4 => numbers.swap(place, other),
            5 if numbers.len() > 1 => _ = numbers.remove(place),
            _ => numbers.insert(place, numbers[other].clone()),
        }
    }
}

impl Input {
    /// The size that the points come to in each of their numbers; for lists, in length and in some item.
    pub fn reach<'p>(points: impl Iterator<Item = &'p Position>) -> usize {
        let mut largest = Vec::new();
        for point in points {
            let mut sizes = numbers(point).iter().map(Int::clamped).collect_vec();
            if point.shaped().is_some() {
                sizes = vec![sizes.len(), sizes.iter().copied().max().unwrap_or(0)];
            }
            largest.resize(sizes.len(), 0);
            largest.iter_mut().zip(sizes).for_each(|(largest, size)| *largest = size.max(*largest));
        }
        largest.into_iter().min().unwrap_or(0)
    }

    /// How many numbers a point has, unless it is a list.
    pub(super) fn arity(&self) -> Option<usize> {
        if let Self::Numbers(names) = self { Some(names.len()) } else { None }
    }

    /// The point with these numbers, or a near one if the formula is not meant for that.
    pub(super) fn point(&self, mut numbers: Vec<Int>) -> Position {
        match *self {
            Self::Numbers(ref names) => {
                let raised = numbers
                    .into_iter()
                    .zip(names)
                    .map(|(number, (_, least))| number.max((*least).into()));
                Position::new(&raised.collect_vec())
            }
            Self::List { restriction, is_multiset } => {
                if is_multiset || restriction == Restriction::Increasing {
                    numbers.sort();
                }
                let mut least = Int::from(i64::from(restriction == Restriction::Positive));
                for number in &mut numbers {
                    *number = number.clone().max(least.clone());
                    if restriction == Restriction::Increasing {
                        least = &*number + 1;
                    }
                }
                Position::Shaped(Value::list(numbers).into())
            }
        }
    }

    /// All points of this size; `None` if they are too many. Numbers count from their least values.
    pub(super) fn shell(&self, size: usize) -> Option<Vec<Position>> {
        let lengths = self.arity().map_or(0..=size, |arity| arity..=arity);
        let count = (size + 1).checked_pow(*lengths.end() as u32)?;
        if size > WIDEST || count > 2 * BOX {
            return None;
        }
        let all = lengths.flat_map(|length| tuples(length, size));
        let new = all.filter(|tuple| {
            tuple.contains(&size) || (self.arity().is_none() && tuple.len() == size)
        });
        Some(new.map(|tuple| self.offset(tuple)).collect())
    }

    /// Of lists, each length has a box of its own, so that short ones get large items.
    pub(super) fn boxes(&self) -> impl Iterator<Item = Position> {
        let lengths = (1..=10).filter(|_| self.arity().is_none());
        let one_box = |length: usize| {
            let fits = |most: &usize| (most + 1).saturating_pow(length as u32) <= BOX;
            tuples(length, (1..=WIDEST / length).take_while(fits).last().unwrap_or(1))
        };
        lengths.flat_map(one_box).map(|tuple| self.offset(tuple))
    }

    fn offset(&self, tuple: Vec<usize>) -> Position {
        let least = |place: usize| if let Self::Numbers(names) = self { names[place].1 } else { 0 };
        self.point(
            tuple
                .into_iter()
                .enumerate()
                .map(|(place, more)| (least(place) + more as u64).into())
                .collect(),
        )
    }
}
