//! The values of a game on tuples over a whole box, in the order of their keys.
//!
//! A move that may go any distance along a fixed line, to the edge, reaches exactly the cells that
//! came earlier on that line. So each line keeps the set of its values, and a mex is a few words.

use std::rc::Rc;

use smallvec::SmallVec;

use super::store::{Cell, with_values};
use super::{Play, Store};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::rules::{END, Key, Layout, Listing, Machine, Ruleset};

/// A set of values, as bits. The words before `full` have no gap.
#[derive(Clone, Default)]
struct Values {
    words: Vec<u64>,
    full: usize,
    /// How many cells have been added.
    count: u64,
}

impl Values {
    #[inline]
    fn clear(&mut self) {
        if !self.words.is_empty() {
            self.words.fill(0);
        }
        (self.full, self.count) = (0, 0);
    }

    #[inline]
    fn insert(&mut self, value: usize) {
        if value / 64 >= self.words.len() {
            self.words.resize(value / 64 + 1, 0);
        }
        self.words[value / 64] |= 1 << (value % 64);
    }

    #[inline]
    fn add_cell(&mut self, value: usize) {
        self.insert(value);
        self.count += 1;
        while self.words.get(self.full) == Some(&u64::MAX) {
            self.full += 1;
        }
    }
}

/// The lines of one direction that are under way. The cells of a line are a fixed distance apart, so
/// that many sets serve in turn.
struct Way {
    step: Vec<i64>,
    lines: Vec<Values>,
    turn: usize,
}

#[derive(Default)]
pub struct Grid {
    layout: Layout,
    values: Rc<Store>,
    machine: Option<Machine>,
    ways: Vec<Way>,
    /// Whether a move has left the box, or gone to a later cell.
    declined: bool,
}

/// The number of cells in a box.
pub fn volume(sizes: &[i64]) -> usize {
    sizes
        .iter()
        .fold(1, |cells: usize, &size| cells.saturating_mul(size.try_into().unwrap_or(usize::MAX)))
}

impl Grid {
    #[inline]
    pub fn get(&self, position: &Position) -> Option<u32> {
        let cell = self.layout.pack(position.coordinates())?;
        (cell < self.values.len() as Key).then(|| self.values.at(cell as usize))
    }

    /// The values in order, if the box differs from this one in its first side at most.
    pub fn cells_of(&self, sizes: &[i64]) -> Option<&Rc<Store>> {
        (self.layout.sizes[1..] == sizes[1..]).then_some(&self.values)
    }

    pub fn bytes(&self) -> usize {
        let lines = self.ways.iter().map(|way| way.lines.len()).sum::<usize>();
        self.values.len() * self.values.width() + 128 * lines
    }

    /// Computes at least the box of these sizes, and returns whether the rules allowed that.
    pub fn cover(&mut self, sizes: &[i64], rules: &Ruleset, play: Play, cx: &Cx) -> Result<bool> {
        let corner: Vec<_> = sizes.iter().map(|size| (size - 1).into()).collect();
        if !self.declined && self.layout.pack(&corner).is_none() {
            self.restart(sizes, rules, cx)?;
        }
        let (Some(machine), Some(last), false) =
            (&mut self.machine, self.layout.pack(&corner), self.declined)
        else {
            return Ok(false);
        };
        let (values, mut singles) = (Rc::make_mut(&mut self.values), Values::default());
        for cell in values.len() as Key..=last {
            cx.budget.progress("positions", cell, last + 1);
            let found = machine.list(cell, cx)?.then(|| {
                for way in &mut self.ways {
                    let before = machine.coordinates().iter().zip(&way.step).zip(&self.layout.sizes);
                    if before.fold(false, |starts, ((at, step), &size)| starts | ((at - step) as u64 >= size as u64)) {
                        way.lines.get_mut(way.turn).into_iter().for_each(Values::clear);
                    }
                }
                with_values!(&*values, values => mex(machine.listing(), values, &self.ways, &mut singles, play))
            });
            let Some((value, work)) = found.flatten() else {
                self.declined = true;
                return Ok(false);
            };
            values.push(value as u32);
            for way in self.ways.iter_mut().filter(|way| !way.lines.is_empty()) {
                way.lines[way.turn].add_cell(value);
                way.turn = if way.turn + 1 == way.lines.len() { 0 } else { way.turn + 1 };
            }
            cx.budget.spend(20 + work + value as u64 / 64)?;
        }
        Ok(true)
    }

    fn restart(&mut self, sizes: &[i64], rules: &Ruleset, cx: &Cx) -> Result<()> {
        // Rising requests must not each start afresh, so a side that grows at all grows by half.
        let old = self.layout.sizes.iter().chain(std::iter::repeat(&0));
        let grown = sizes
            .iter()
            .zip(old)
            .map(|(&new, &old)| if new > old { new.max(old * 3 / 2) } else { old });
        let grown: Vec<_> = grown.collect();
        let modest = volume(&grown) / 4 <= volume(sizes).max(volume(&self.layout.sizes));
        let layout =
            Layout { sizes: if modest { grown } else { sizes.to_vec() }, lengths: Vec::new() };
        let cells = volume(&layout.sizes);
        cx.budget.reserve(cells.saturating_mul(2))?;
        let machine = Machine::new(rules, layout.clone(), cx);
        // Lines of under eight cells are cheaper to go through than to keep.
        let way = |(step, distance): &(Vec<i64>, Key)| {
            let count = if *distance <= cells as Key / 8 { *distance as usize } else { 0 };
            cx.budget.reserve(128 * count)?;
            Ok(Way { step: step.clone(), lines: vec![Values::default(); count], turn: 0 })
        };
        let ways = machine.iter().flat_map(Machine::ways).map(way).collect::<Result<_>>()?;
        *self = Self { layout, declined: machine.is_none(), machine, ways, values: Rc::default() };
        Ok(())
    }
}

/// The value of the next cell, and the work; `None` if an option is no earlier cell.
#[inline]
fn mex<T: Cell>(
    options: &Listing,
    values: &[T],
    ways: &[Way],
    singles: &mut Values,
    play: Play,
) -> Option<(usize, u64)> {
    if options.is_empty() {
        return Some((play.terminal() as usize, 0));
    }
    let value = |key: Key| Some(values.get(usize::try_from(key).ok()?)?.index());
    let (mut sets, mut work) =
        (SmallVec::<[&Values; 8]>::new(), options.singles.len() + options.sums.len());
    singles.clear();
    for line in &options.lines {
        let adjoins = line.first + line.count * line.step == values.len() as Key;
        let kept = ways[line.way].lines.get(ways[line.way].turn);
        if let Some(whole) = kept.filter(|kept| adjoins && kept.count == line.count) {
            sets.push(whole);
        } else {
            line.keys().try_for_each(|key| value(key).map(|value| singles.insert(value)))?;
            work += line.count as usize;
        }
    }
    options.singles.iter().try_for_each(|&key| value(key).map(|value| singles.insert(value)))?;
    let (mut sum, mut parts) = (0, 0);
    for &key in &options.sums {
        if key == END {
            (parts <= 1 || play == Play::Normal).then_some(())?;
            singles.insert(if parts == 0 { play.terminal() as usize } else { sum });
            (sum, parts) = (0, 0);
        } else {
            (sum, parts) = (sum ^ value(key)?, parts + 1);
        }
    }
    sets.push(singles);
    let mut word = sets.iter().map(|set| set.full).max().unwrap_or(0);
    loop {
        let union = sets.iter().fold(0, |union, set| union | set.words.get(word).unwrap_or(&0));
        if union != u64::MAX {
            return Some((64 * word + union.trailing_ones() as usize, 2 * work as u64));
        }
        word += 1;
    }
}
