//! The work, memory, cancellation and progress that every long loop is handed.
//!
//! Work is counted in units of very roughly a nanosecond. The count depends only on what was
//! computed, never on the clock, so the same script gives the same answers on every machine.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::cpu::{Simd, cores, share};
use crate::diagnostic::{Error, Halt, Result};
use crate::memory::DEFAULT_MEMORY;

/// About a second's worth of work.
pub const SECOND: u64 = 1_000_000_000;
/// The work that one command may lose on searches that settle nothing.
const PATIENCE: u64 = 4 * SECOND;
/// How long after its time limit a command may still be writing what it has.
const GRACE: Duration = Duration::from_millis(500);
/// The work between two looks at the clock, the memory and the interrupt.
const POLL: u64 = 100_000;

/// A flag that stops the running command when it is raised, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks the running command to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lowers the flag, so that the next command can run.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the flag is up.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What one command may use.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The time after which a command gives what it has.
    pub time: Option<Duration>,
    /// Bytes for tables and searches; `None` is half of the machine's memory.
    pub memory: Option<usize>,
    /// The bytes that are allocated now, if the host counts them.
    pub allocated: fn() -> usize,
    /// The factor on every work budget.
    pub effort: f64,
    /// The vector instructions to use.
    pub(crate) simd: Simd,
    /// The most threads for a table or a search; `None` is one for each core.
    pub(crate) threads: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            memory: None,
            allocated: || 0,
            effort: 1.0,
            simd: Simd::widest(),
            threads: None,
        }
    }
}

/// How far a long command has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What is being counted.
    pub task: &'static str,
    /// The count so far.
    pub done: u64,
    /// The count at the end, or 0 where it is not known.
    pub total: u64,
    /// The time since the command began.
    pub elapsed: Duration,
}

/// A function that is told of progress, thousands of times a second.
pub type Watcher = Rc<dyn Fn(Progress)>;

pub struct Budget {
    limits: Limits,
    interrupt: Interrupt,
    watcher: Option<Watcher>,
    started: Instant,
    work: Cell<u64>,
    next_poll: Cell<u64>,
    cap: Cell<u64>,
    /// The work of the attempts that failed.
    wasted: Cell<u64>,
    /// What earlier commands left allocated.
    inherited: usize,
    stage: Cell<(&'static str, u64, u64)>,
    cut: Cell<Option<Halt>>,
    is_alone: Cell<bool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default(), Interrupt::default(), None)
    }
}

impl Budget {
    pub fn new(limits: Limits, interrupt: Interrupt, watcher: Option<Watcher>) -> Self {
        Self {
            inherited: (limits.allocated)(),
            limits,
            interrupt,
            watcher,
            started: Instant::now(),
            work: Cell::new(0),
            next_poll: Cell::new(POLL),
            cap: Cell::new(u64::MAX),
            wasted: Cell::new(0),
            stage: Cell::new(("working", 0, 0)),
            cut: Cell::new(None),
            is_alone: Cell::new(false),
        }
    }

    /// Records work, and fails when the loop that did it has to stop.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    #[cold]
    pub fn poll(&self) -> Result<()> {
        if self.interrupt.is_raised() {
            return Err(Halt::Cancelled.into());
        }
        let elapsed: Duration = self.started.elapsed();
        if self.limits.time.is_some_and(|limit| elapsed >= limit) {
            return Err(Halt::Time.into());
        }
        if self.work.get() >= self.cap.get() {
            return Err(Halt::Work.into());
        }
        self.reserve((self.limits.allocated)().saturating_sub(self.inherited))?;
        if let Some(watcher) = &self.watcher {
            let (task, done, total) = self.stage.get();
            watcher(Progress { task, done, total, elapsed });
        }
        self.next_poll.set(self.work.get().saturating_add(POLL).min(self.cap.get()));
        Ok(())
    }

    pub fn spent(&self) -> u64 {
        self.work.get()
    }

    /// A default amount of work or positions, scaled by the user's `effort`.
    pub fn scaled(&self, amount: u64) -> u64 {
        (amount as f64 * self.limits.effort) as u64
    }

    /// Runs `job` with at most `work` to spend; `None` if that was too little.
    pub fn within<T>(&self, work: u64, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer: u64 = self.cap.get();
        self.cap.set(outer.min(self.work.get().saturating_add(work)));
        self.next_poll.set(self.next_poll.get().min(self.cap.get()));
        let result: Result<T> = job();
        self.cap.set(outer);
        match result {
            Err(Error::Halt(Halt::Work)) if self.work.get() < outer => Ok(None),
            other => other.map(Some),
        }
    }

    /// Like [`Self::within`], for work that is lost if it does not finish. Each attempt gets at most half
    /// of what earlier failures have left, so that many of them together still end in a few seconds.
    pub fn attempt<T>(&self, work: u64, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let (before, wasted) = (self.spent(), self.wasted.get());
        let share = (self.scaled(PATIENCE).saturating_sub(wasted) / 2).max(POLL);
        let result = self.within(self.scaled(work).min(share), job)?;
        if result.is_none() {
            self.wasted.set(wasted + self.spent() - before);
        }
        Ok(result)
    }

    /// Counts work as lost on a search that settled nothing.
    pub fn waste(&self, work: u64) {
        self.wasted.set(self.wasted.get().saturating_add(work));
    }

    /// The part of `work` that is in proportion to the patience that is left.
    pub fn patient(&self, work: u64) -> u64 {
        let lost = self.wasted.get() as f64 / self.scaled(PATIENCE) as f64;
        self.scaled((work as f64 * (1.0 - lost)) as u64).max(POLL)
    }

    /// Whether even the writing of a result has to stop.
    pub fn is_overdue(&self) -> bool {
        self.interrupt.is_raised()
            || self.limits.time.is_some_and(|limit| self.started.elapsed() >= limit + GRACE)
    }

    /// Whether a result that is being written has to stop here. The memory that the limit allows may all
    /// hold the result, so writing gets as much again.
    pub fn cuts_output(&self) -> bool {
        if self.cut.get().is_none() {
            if self.is_overdue() {
                self.cut.set(Some(Halt::Time));
            } else if !self.fits((self.limits.allocated)().saturating_sub(self.inherited) / 2) {
                self.cut.set(Some(Halt::Memory));
            }
        }
        self.cut.get().is_some()
    }

    /// The limit at which a result was cut short.
    pub fn cut(&self) -> Option<Halt> {
        self.cut.get()
    }

    /// As many of the items of a result as the limits allow. The first few are always written.
    pub fn in_time<T>(&self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let goes_on = |(index, _): &(usize, T)| index % 16 != 15 || !self.cuts_output();
        items.enumerate().take_while(goes_on).map(|(_, item)| item)
    }

    pub fn simd(&self) -> Simd {
        self.limits.simd
    }

    /// Runs `job` on each piece and its number, on all the threads that are allowed if it is `long`.
    /// How work is cut into pieces must not depend on the threads, or the budgets would.
    pub fn share<T: Send>(&self, long: bool, pieces: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        let threads = if long && pieces.len() > 1 { self.threads() } else { 1 };
        share(threads, pieces, job);
    }

    pub fn threads(&self) -> usize {
        if self.is_alone.get() { 1 } else { self.limits.threads.unwrap_or_else(cores) }
    }

    /// Runs `job` on one thread, so that the work of a search in it is the same in every run.
    pub fn alone<T>(&self, job: impl FnOnce() -> T) -> T {
        let outer = self.is_alone.replace(true);
        let result = job();
        self.is_alone.set(outer);
        result
    }

    /// The limits for a thread that helps. It has none of its own, as the one that it helps stops it.
    pub fn for_helper(&self) -> Limits {
        Limits { simd: self.limits.simd, ..Limits::default() }
    }

    /// The bytes that the command may still allocate.
    pub fn room(&self) -> usize {
        self.memory().saturating_sub((self.limits.allocated)().saturating_sub(self.inherited))
    }

    pub fn memory(&self) -> usize {
        self.limits.memory.unwrap_or_else(|| *DEFAULT_MEMORY)
    }

    /// Whether one structure may grow to `bytes`.
    pub fn fits(&self, bytes: usize) -> bool {
        // Small requests skip the question to the operating system, which costs start-up time.
        (self.limits.memory.is_none() && bytes < 1 << 24) || bytes <= self.memory()
    }

    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if self.fits(bytes) { Ok(()) } else { Err(Halt::Memory.into()) }
    }

    pub fn progress(&self, task: &'static str, done: u64, total: u64) {
        self.stage.set((task, done, total));
    }
}
