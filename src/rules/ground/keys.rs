//! The keys of grounded positions.
//!
//! A state of up to 54 bits is its own key, with the number of its lister. A longer one is put on a shelf
//! that all threads share, and its key says where.

use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::fast::{FixedState, RandomState};
use indexmap::{Equivalent, IndexSet};
use smallvec::{SmallVec, smallvec};

use crate::rules::Key;

/// In the key of every grounded position, and in that of no list.
pub const GROUNDED: Key = 1 << 62;
/// Added to a key for the position with the players swapped.
pub const NEGATED: Key = 1 << 61;
pub const STATE_BITS: u32 = 54;
/// In place of the number of a lister.
const SHELVED: usize = 127;
const SHELVES: usize = 64;

/// The lowest word first, and no zeros at the end.
pub type Words = SmallVec<[u64; 2]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub lister: usize,
    pub words: Words,
}

#[derive(Hash)]
struct Wanted<'w> {
    lister: usize,
    words: &'w [u64],
}

impl Equivalent<State> for Wanted<'_> {
    fn equivalent(&self, state: &State) -> bool {
        self.lister == state.lister && *self.words == *state.words
    }
}

pub struct Keys {
    shelves: [Mutex<IndexSet<State, RandomState>>; SHELVES],
    bytes: AtomicUsize,
}

impl Default for Keys {
    fn default() -> Self {
        Self { shelves: std::array::from_fn(|_| Mutex::default()), bytes: 0.into() }
    }
}

impl Keys {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline(always)]
    pub fn key(&self, lister: usize, words: &[u64], is_negated: bool) -> Key {
        let first = words.first().copied().unwrap_or(0);
        let beyond = words.iter().skip(1).fold(first >> STATE_BITS, |all, word| all | word);
        let own = match lister {
            ..SHELVED if beyond == 0 => (lister as Key) << STATE_BITS | first,
            _ => (SHELVED as Key) << STATE_BITS | self.shelve(lister, words),
        };
        GROUNDED | own | if is_negated { NEGATED } else { 0 }
    }

    #[inline(never)]
    fn shelve(&self, lister: usize, words: &[u64]) -> Key {
        let length = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let wanted = Wanted { lister, words: &words[..length] };
        let number = FixedState::default().hash_one(wanted.words) as usize % SHELVES;
        let mut shelf =
            self.shelves[number].lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let place = shelf.get_index_of(&wanted).unwrap_or_else(|| {
            self.bytes.fetch_add(80 + 8 * length, Relaxed);
            shelf.insert_full(State { lister, words: wanted.words.into() }).0
        });
        (place * SHELVES + number) as Key
    }

    /// The state that a key stands for, or is the negative of.
    #[inline]
    pub fn state(&self, key: Key) -> State {
        let own = key & ((1 << STATE_BITS) - 1);
        match (key >> STATE_BITS) as usize & SHELVED {
            SHELVED => {
                let shelf = self.shelves[own as usize % SHELVES].lock();
                shelf.unwrap_or_else(|poisoned| poisoned.into_inner())[own as usize / SHELVES]
                    .clone()
            }
            lister => State { lister, words: smallvec![own] },
        }
    }
}
