//! What the threads of one search tell each other, beside the table.
//!
//! All start at the root, and each puts off an option that another is busy with (Weill, "The ABDADA
//! distributed minimax search algorithm"). That only orders the work, so no answer depends on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

const MARKS: usize = 1 << 10;

pub struct Crew {
    /// The hashes of positions that have kept a thread busy for a while.
    busy: [AtomicU32; MARKS],
    is_over: AtomicBool,
    /// What the helpers have done since the main thread last looked.
    pub work: AtomicU64,
    pub positions: AtomicU64,
    /// The entries that all have added to the table.
    pub entries: AtomicU64,
}

impl Crew {
    pub fn new(entries: u64) -> Self {
        Self {
            busy: std::array::from_fn(|_| AtomicU32::new(0)),
            is_over: false.into(),
            work: 0.into(),
            positions: 0.into(),
            entries: entries.into(),
        }
    }

    #[inline]
    pub fn is_busy(&self, hash: u32) -> bool {
        self.busy[hash as usize % MARKS].load(Relaxed) == hash
    }

    pub fn mark(&self, hash: u32) {
        self.busy[hash as usize % MARKS].store(hash, Relaxed);
    }

    pub fn unmark(&self, hash: u32) {
        _ = self.busy[hash as usize % MARKS].compare_exchange(hash, 0, Relaxed, Relaxed);
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}

/// Sends the helpers home when it is dropped, which a panic does too.
pub struct Dismissal<'a>(pub &'a Crew);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}
