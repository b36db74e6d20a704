//! Fills a table for any rules. Long runs of options are kept as windows that slide from one
//! position to the next, so `take 1..n/2` costs a few steps a position and not n/2.

use std::ops::Range;
use std::rc::Rc;

use super::latest::Latest;
use super::multiset::Multiset;
use super::{Engine, Holes, MAX_HOLES};
use crate::diagnostic::{Fault, Result, unless_faulty};
use crate::eval::{Cx, Position};
use crate::flow::{Flow, GO_ON, LEAVE, proceed};
use crate::rules::{Choice, Key, Listing, Machine, Ruleset};
use crate::solver::store::{Cell, with_values};
use crate::solver::{Play, Store};

/// Shorter runs are cheaper to mark one by one.
const LEAST_WINDOW: usize = 8;
/// After a window has had to jump further than this, runs up to the last heap need none.
const MOST_SLID: usize = 64;

pub struct General {
    rules: Rc<Ruleset>,
    machine: Option<Machine>,
    options: Options,
}

/// The values among the options of the position in hand.
struct Options {
    play: Play,
    /// `seen[v] == stamp` marks v. The length is a power of two above every value, so it also
    /// covers every xor of values.
    seen: Vec<u32>,
    stamp: u32,
    any: bool,
    windows: Vec<Range<usize>>,
    windows_used: usize,
    in_windows: Multiset,
    /// The start of the longest run up to the last heap that was too far from its window to slide there.
    suffix: Option<usize>,
    latest: Latest,

    /// For each total, the values of its cuts into two heaps. Cuts into three are built on them.
    pair_values: Vec<Vec<u32>>,
    pair_bytes: usize,
}

impl General {
    pub fn new(rules: Rc<Ruleset>, machine: Option<Machine>, play: Play) -> Self {
        let options = Options {
            play,
            // The block-wise engine appends values below 32 between calls of this one.
            seen: vec![0; 32],
            stamp: 0,
            any: false,
            windows: Vec::new(),
            windows_used: 0,
            in_windows: Multiset::default(),
            suffix: None,
            latest: Latest::default(),
            pair_values: Vec::new(),
            pair_bytes: 0,
        };
        Self { rules, machine, options }
    }
}

impl Engine for General {
    fn name(&self) -> &'static str {
        "a table, with sliding windows for ranges"
    }

    fn fill(
        &mut self,
        values: &mut Store,
        holes: &mut Holes,
        length: usize,
        cx: &Cx,
    ) -> Result<()> {
        while values.len() < length && !holes.closed {
            let heap: usize = values.len();
            cx.budget.progress("positions", heap as u64, 0);
            let options: &mut Options = &mut self.options;
            options.begin();
            // The listing is left at an option that the table lacks, and the heap becomes a hole.
            let listed = if let Some(machine) = &mut self.machine
                && machine.list(heap as Key, cx)?
            {
                options.add_listing(machine.listing(), values, holes, cx)
            } else {
                self.rules.choices(&heap.into(), cx, &mut |choice| match choice {
                    Choice::Parts(parts) if self.rules.leaves => {
                        options.add_mixed(parts, &self.rules, values, holes, cx)
                    }
                    _ => options.add(choice, values, holes, cx),
                })
            };
            holes.closed |= listed.as_ref().is_err_and(|error| error.is(Fault::TooMany));
            if unless_faulty(listed)?.is_some_and(|flow| flow.is_continue()) {
                options.finish(values, cx)?;
            } else {
                values.push(0);
                holes.positions.push(heap);
                holes.closed |= holes.positions.len() > MAX_HOLES;
            }
        }
        Ok(())
    }

    fn overhead(&self, _length: usize) -> usize {
        4 * self.options.seen.len()
            + self.options.in_windows.bytes()
            + self.options.latest.bytes()
            + self.options.pair_bytes
    }
}

impl Holes {
    /// Whether some heap of `range` is past a table of this length, or is a hole.
    #[inline]
    fn lacks(&mut self, range: Range<usize>, length: usize) -> bool {
        self.climbs |= range.end > length;
        range.end > length || self.positions.iter().any(|hole| range.contains(hole))
    }

    /// The value of a heap, unless the table lacks it.
    #[inline]
    fn value(&mut self, heap: usize, values: &Store) -> Option<u32> {
        (!self.lacks(heap..heap + 1, values.len())).then(|| values.at(heap))
    }
}

impl Options {
    fn begin(&mut self) {
        if self.stamp == u32::MAX {
            self.seen.fill(0);
            self.stamp = 0;
        }
        (self.stamp, self.any, self.windows_used) = (self.stamp + 1, false, 0);
        self.suffix = None;
    }

    fn add_listing(
        &mut self,
        listing: &Listing,
        values: &Store,
        holes: &mut Holes,
        cx: &Cx,
    ) -> Flow {
        let index = |key: Key| usize::try_from(key).unwrap_or(usize::MAX - 1);
        self.any = !listing.is_empty();
        for &key in &listing.singles {
            let Some(value) = holes.value(index(key), values) else { return LEAVE };
            self.seen[value as usize] = self.stamp;
        }
        for line in &listing.lines {
            let run = index(line.first)..index(line.first + line.count);
            if holes.lacks(run.clone(), values.len()) {
                return LEAVE;
            }
            self.add_run(run, values, cx)?;
        }
        for parts in listing.sums() {
            proceed!(self.admit_parts(parts.len(), holes));
            let sum =
                parts.iter().try_fold(0, |sum, &key| Some(sum ^ holes.value(index(key), values)?));
            let Some(sum) = sum else { return LEAVE };
            self.seen[if parts.is_empty() { self.play.terminal() } else { sum } as usize] =
                self.stamp;
        }
        cx.budget.spend(2 * (listing.singles.len() + listing.sums.len()) as u64).and(GO_ON)
    }

    /// Misère values do not add, so such a table ends at a move that leaves several heaps.
    #[inline]
    fn admit_parts(&self, parts: usize, holes: &mut Holes) -> Flow {
        if parts > 1 && self.play == Play::Misere {
            (holes.closed, holes.splits) = (true, true);
            return LEAVE;
        }
        GO_ON
    }

    /// An option that may have parts in other games.
    fn add_mixed(
        &mut self,
        parts: &[Position],
        rules: &Ruleset,
        values: &Store,
        holes: &mut Holes,
        cx: &Cx,
    ) -> Flow {
        if parts.iter().all(|part| part.heap().is_some()) {
            return self.add(Choice::Parts(parts), values, holes, cx);
        }
        let mut sum = 0;
        for part in parts {
            sum ^= match part.heap().map(|heap| heap.clamped().min(usize::MAX - 1)) {
                Some(heap) if let Some(value) = holes.value(heap, values) => value,
                Some(_) => return LEAVE,
                None if self.play == Play::Normal
                    && let Some(value) = rules.value_elsewhere(part, cx)? =>
                {
                    value
                }
                None => {
                    holes.closed = true;
                    return LEAVE;
                }
            } as usize;
        }
        if sum >= self.seen.len() {
            cx.budget.reserve(8 * sum)?;
            self.seen.resize((sum + 1).next_power_of_two(), 0);
        }
        (self.seen[sum], self.any) = (self.stamp, true);
        GO_ON
    }

    fn add(&mut self, choice: Choice, values: &Store, holes: &mut Holes, cx: &Cx) -> Flow {
        self.any = true;
        let several: bool =
            matches!(choice, Choice::Cuts(..) | Choice::Copies(..) | Choice::Parts([_, _, ..]));
        proceed!(self.admit_parts(1 + usize::from(several), holes));
        match choice {
            Choice::Parts([]) => self.seen[self.play.terminal() as usize] = self.stamp,
            Choice::Parts(parts) => return self.add_parts(parts, values, holes),
            Choice::Copies(heap, count) => {
                let copies = [heap.clone(), heap.clone()];
                return self.add_parts(&copies[usize::from(count.is_odd())..], values, holes);
            }
            Choice::Run(low, high) => {
                let run: Range<usize> = low.clamped()..high.clamped().saturating_add(1);
                if holes.lacks(run.clone(), values.len()) {
                    return LEAVE;
                }
                self.add_run(run, values, cx)?;
            }
            Choice::Cuts(total, 2) => {
                let total: usize = total.clamped();
                if holes.lacks(1..total, values.len()) {
                    return LEAVE;
                }
                cx.budget.spend(total as u64 / 3)?;
                with_values!(values, values => mark_pairs(&values[1..total], &mut self.seen, self.stamp));
            }
            Choice::Cuts(total, 3) => {
                if holes.lacks(1..total.clamped() - 1, values.len()) {
                    return LEAVE;
                }
                self.add_triples(total.clamped(), values, cx)?;
            }
            many => return many.each(cx, &mut |parts| self.add_parts(parts, values, holes)),
        }
        GO_ON
    }

    #[inline]
    fn add_parts(&mut self, parts: &[Position], values: &Store, holes: &mut Holes) -> Flow {
        let mut sum: u32 = 0;
        for part in parts {
            let heap: usize = part.index().unwrap_or(usize::MAX - 1);
            let Some(value) = holes.value(heap, values) else { return LEAVE };
            sum ^= value;
        }
        self.seen[sum as usize] = self.stamp;
        GO_ON
    }

    fn add_run(&mut self, run: Range<usize>, values: &Store, cx: &Cx) -> Result<()> {
        if run.len() < LEAST_WINDOW {
            run.for_each(|heap| self.seen[values.at(heap) as usize] = self.stamp);
            return Ok(());
        }
        let jump = self
            .windows
            .get(self.windows_used)
            .map_or(0, |window| window.start.abs_diff(run.start));
        if run.end == values.len() && (jump > MOST_SLID || self.latest.bytes() > 0) {
            self.suffix = Some(self.suffix.map_or(run.start, |start| start.min(run.start)));
            return cx.budget.spend(30 * self.latest.update(values) as u64 + 30);
        }
        if self.windows_used == self.windows.len() {
            self.windows.push(0..0);
        }
        self.windows_used += 1;
        self.slide(self.windows_used - 1, run, values, cx)
    }

    fn slide(&mut self, window: usize, new: Range<usize>, values: &Store, cx: &Cx) -> Result<()> {
        let old: Range<usize> = std::mem::replace(&mut self.windows[window], new.clone());
        let outside = |run: &Range<usize>, other: &Range<usize>| {
            (run.start..run.end.min(other.start)).chain(run.start.max(other.end)..run.end)
        };
        let mut steps: u64 = 0;
        for heap in outside(&new, &old) {
            self.in_windows.insert(values.at(heap));
            steps += 1;
        }
        for heap in outside(&old, &new) {
            self.in_windows.remove(values.at(heap));
            steps += 1;
        }
        cx.budget.spend(30 + 5 * steps)
    }

    fn add_triples(&mut self, total: usize, values: &Store, cx: &Cx) -> Result<()> {
        while self.pair_values.len() < total {
            let sum: usize = self.pair_values.len();
            cx.budget.spend((sum + self.seen.len()) as u64)?;
            let mut seen: Vec<u32> = vec![0; self.seen.len()];
            with_values!(values, values => mark_pairs(&values[sum.min(1)..sum], &mut seen, 1));
            let found: Vec<u32> =
                (0..seen.len() as u32).filter(|&v| seen[v as usize] == 1).collect();
            self.pair_bytes += 4 * found.len();
            self.pair_values.push(found);
        }
        // Some part is at most a third of the total.
        for least in 1..=total / 3 {
            let (value, pairs) = (values.at(least), &self.pair_values[total - least]);
            cx.budget.spend(2 + pairs.len() as u64 / 2)?;
            pairs.iter().for_each(|pair| self.seen[(pair ^ value) as usize] = self.stamp);
        }
        Ok(())
    }

    /// Appends the mex.
    fn finish(&mut self, values: &mut Store, cx: &Cx) -> Result<()> {
        for window in self.windows_used..self.windows.len() {
            self.slide(window, 0..0, values, cx)?;
        }
        self.windows.truncate(self.windows_used);
        let mut mex: u32 = if self.any { 0 } else { self.play.terminal() };
        loop {
            mex = self.in_windows.first_absent(mex);
            let next = self.suffix.map_or(mex, |start| self.latest.first_absent(start, mex));
            if next == mex && self.seen.get(mex as usize) != Some(&self.stamp) {
                break;
            }
            mex = next.max(mex + 1);
        }
        if mex as usize >= self.seen.len() {
            let size: usize = (mex as usize + 1).next_power_of_two();
            cx.budget.reserve(8 * size + 4 * values.len())?;
            self.seen.resize(size, 0);
        }
        values.push(mex);
        Ok(())
    }
}

/// Marks the xor of the first value with the last, the second with the last but one, and so on.
fn mark_pairs<T: Cell>(values: &[T], seen: &mut [u32], stamp: u32) {
    for (low, high) in values[..values.len().div_ceil(2)].iter().zip(values.iter().rev()) {
        seen[low.index() ^ high.index()] = stamp;
    }
}
