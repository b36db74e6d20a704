//! The positions that can be reached from some others, as far as a limit allows.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::diagnostic::{Error, Fault, Result};
use crate::eval::Cx;
use crate::solver::space::{Key, Space};

/// Lists of numbers, one after another.
#[derive(Default)]
struct Lists {
    ends: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    fn get(&self, index: usize) -> &[u32] {
        let start: usize = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start..self.ends[index]]
    }
}

/// Positions are numbered in the order in which they were met.
#[derive(Default)]
pub struct Closure {
    pub keys: IndexSet<Key, RandomState>,
    /// Whether all options of a position are listed.
    pub expanded: Vec<bool>,
    /// Whether the limit cut the exploration short.
    pub truncated: bool,
    pub fault: Option<Error>,
    options: Lists,
    parents: Lists,
}

impl Closure {
    /// Expands up to `most` positions, and none that is a `leaf`.
    pub fn explore(
        roots: &[Key],
        most: usize,
        leaf: &dyn Fn(Key) -> bool,
        space: &mut Space,
        cx: &Cx,
    ) -> Result<Self> {
        let mut closure = Self { keys: roots.iter().copied().collect(), ..Self::default() };
        let mut options: Vec<Key> = Vec::new();
        while let Some(&key) = closure.keys.get_index(closure.expanded.len()) {
            cx.budget.progress("positions searched", closure.expanded.len() as u64, 0);
            cx.budget.reserve(
                100 * closure.keys.len() + 12 * closure.options.items.len() + space.bytes(),
            )?;
            options.clear();
            let wanted: bool = !leaf(key);
            closure.truncated |= wanted && closure.expanded.len() >= most;
            let expanded: bool = wanted
                && !closure.truncated
                && match space.expand(key, &mut options, cx) {
                    Err(error) if error.is_fault() => {
                        closure.fault = closure
                            .fault
                            .or(Some(error).filter(|error| !error.is(Fault::TooLarge)));
                        options.clear();
                        false
                    }
                    other => other.map(|()| true)?,
                };
            cx.budget.spend(60 + 40 * options.len() as u64)?;
            closure
                .options
                .items
                .extend(options.iter().map(|&option| closure.keys.insert_full(option).0 as u32));
            closure.options.ends.push(closure.options.items.len());
            closure.expanded.push(expanded);
        }
        closure.link_parents(cx)?;
        Ok(closure)
    }

    fn link_parents(&mut self, cx: &Cx) -> Result<()> {
        let mut places: Vec<usize> = vec![0; self.len()];
        self.options.items.iter().for_each(|&option| places[option as usize] += 1);
        let mut total: usize = 0;
        places.iter_mut().for_each(|place| total += std::mem::replace(place, total));
        self.parents.items = vec![0; total];
        for parent in 0..self.len() {
            cx.budget.spend(5 * self.options.get(parent).len() as u64)?;
            for &option in self.options.get(parent) {
                self.parents.items[places[option as usize]] = parent as u32;
                places[option as usize] += 1;
            }
        }
        self.parents.ends = places;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn options(&self, position: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.options.get(position).iter().map(|&option| option as usize)
    }

    pub fn parents(&self, position: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.parents.get(position).iter().map(|&parent| parent as usize)
    }
}
