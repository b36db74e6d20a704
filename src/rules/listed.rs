//! The options of one position as keys, which is how every search gets them.

use std::ops::Range;

/// Each option is the sum of its parts. One may come twice.
pub struct Options<K> {
    pub parts: Vec<K>,
    /// So many of the first parts are each an option, as nearly all are in most games.
    pub singles: usize,
    /// Where each of the other options ends in `parts`.
    pub ends: Vec<u32>,
    /// How hard each part is to solve, if that came with the listing. Otherwise it is empty.
    pub weights: Vec<u32>,
}

impl<K> Default for Options<K> {
    fn default() -> Self {
        Self { parts: Vec::new(), singles: 0, ends: Vec::new(), weights: Vec::new() }
    }
}

impl<K: Copy> Options<K> {
    #[inline]
    pub fn clear(&mut self) {
        self.parts.clear();
        self.singles = 0;
        self.ends.clear();
        self.weights.clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.singles + self.ends.len()
    }

    #[inline]
    pub fn is_all_singles(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn push(&mut self, parts: &[K]) {
        self.parts.extend_from_slice(parts);
        match parts {
            [_] if self.ends.is_empty() => self.singles += 1,
            _ => self.ends.push(self.parts.len() as u32),
        }
    }

    #[inline]
    pub fn push_singles(&mut self, keys: impl IntoIterator<Item = K>) {
        let first = self.parts.len();
        self.parts.extend(keys);
        match self.ends.is_empty() {
            true => self.singles = self.parts.len(),
            false => self.ends.extend(first as u32 + 1..=self.parts.len() as u32),
        }
    }

    /// Where the parts of each option are.
    #[inline]
    pub fn places(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = (1..self.singles + 1).chain(self.ends.iter().map(|&end| end as usize));
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[K]> {
        self.places().map(|place| &self.parts[place])
    }
}
