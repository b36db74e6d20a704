//! Decides whether a monoid gives the right outcome for every sum of some heaps, and if not finds
//! the least sum for which it is wrong.
//!
//! It is right if no losing sum has a move to a losing one, and every other sum that has a move has
//! one to a losing one. The first is a test on each heap alone. For the second, a sum is summed up by
//! its element and its *wins*: the elements beside which it has a move to a losing sum. Adding a heap
//! needs only these, and a sum whose wins include those of a lesser sum with the same element can
//! never be the least failure, so finitely many sums stand for all.

use super::monoid::{Element, Monoid, Words};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A heap that has a move, as the monoid sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub heap: usize,
    pub element: Element,
    pub options: Vec<Element>,
}

struct Summary {
    element: Element,
    /// The sum that is one heap shorter, and that heap.
    shorter: usize,
    heap: usize,
}

pub struct Verifier {
    /// In increasing order; the first is the empty sum.
    sums: Vec<Summary>,
    /// The wins of each sum, `width` words each.
    wins: Vec<u64>,
    width: usize,
    by_element: Vec<Vec<u32>>,
    /// The heaps that added something, and their elements.
    heaps: Vec<usize>,
    generators: Vec<Element>,
    words: Words,
}

/// The elements whose product with the element of `row` is in `set`.
fn divide(set: &[u64], row: &[Element], quotient: &mut [u64]) {
    for (word, products) in quotient.iter_mut().zip(row.chunks(64)) {
        *word = products.iter().rev().fold(0, |word, &product| {
            word << 1 | (set[usize::from(product / 64)] >> (product % 64) & 1)
        });
    }
}

impl Verifier {
    pub fn bytes(&self) -> usize {
        // Each sum is also listed once under its element.
        self.sums.capacity() * (size_of::<Summary>() + size_of::<u32>())
            + self.wins.capacity() * size_of::<u64>()
    }

    pub fn new(monoid: &Monoid) -> Self {
        let (width, by_element) = (monoid.order().div_ceil(64), vec![Vec::new(); monoid.order()]);
        let sums: Vec<Summary> = vec![Summary { element: 0, shorter: 0, heap: 0 }];
        Self {
            sums,
            wins: vec![0; width],
            width,
            by_element,
            heaps: Vec::new(),
            generators: Vec::new(),
            words: monoid.words(&[]),
        }
    }

    /// The heaps of a sum, the largest first.
    fn heaps_of(&self, mut sum: usize) -> Vec<usize> {
        let mut heaps: Vec<usize> = Vec::new();
        while sum > 0 {
            heaps.push(self.sums[sum].heap);
            sum = self.sums[sum].shorter;
        }
        heaps
    }

    fn is_covered(&self, element: Element, wins: &[u64]) -> bool {
        let within = |&sum: &u32| {
            self.wins[sum as usize * self.width..][..self.width]
                .iter()
                .zip(wins)
                .all(|(lesser, own)| lesser & !own == 0)
        };
        self.by_element[usize::from(element)].iter().any(within)
    }

    /// Whether this heap moves from a losing sum to another, beside the element `rest`.
    pub fn moves_between_losses(
        monoid: &Monoid,
        element: Element,
        options: &[Element],
        rest: Element,
    ) -> bool {
        monoid.is_losing(monoid.times(rest, element))
            && options.iter().any(|&option| monoid.is_losing(monoid.times(rest, option)))
    }

    /// The least sum that ends in this heap and is called losing though it has a move to a losing one.
    fn false_loss(
        &self,
        monoid: &Monoid,
        image: &Image,
        earlier: &[Image],
        words: &Words,
    ) -> Option<Vec<usize>> {
        let heaps: Vec<usize> = [&self.heaps[..], &[image.heap]].concat();
        let with_moved = |moved: &Image, beside: Option<&Image>| {
            let fails = |&(rest, ..): &(usize, usize, usize)| {
                let rest: Element =
                    monoid.times(rest as Element, beside.map_or(0, |other| other.element));
                Self::moves_between_losses(monoid, moved.element, &moved.options, rest)
            };
            let mut sum: Vec<usize> = words
                .word(words.entries.iter().position(fails)?)
                .into_iter()
                .map(|generator| heaps[generator])
                .collect();
            sum.extend(beside.into_iter().chain([moved]).map(|one| one.heap));
            sum.sort_unstable_by(|a, b| b.cmp(a));
            Some(sum)
        };
        // Beside no new element, the earlier heaps have been tested already.
        let others = earlier.iter().filter(|_| words.entries.len() > self.words.entries.len());
        others
            .filter_map(|moved| with_moved(moved, Some(image)))
            .chain(with_moved(image, None))
            .min()
    }

    /// Adds a heap that is larger than the `earlier` ones. Returns the least sum that is wrong, the
    /// largest heap first, and is then as it was before.
    pub fn add(
        &mut self,
        monoid: &Monoid,
        image: &Image,
        earlier: &[Image],
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>> {
        let generators: Vec<Element> = [&self.generators[..], &[image.element]].concat();
        let grows: bool = self.words.places[usize::from(image.element)].is_none();
        let words: Words = monoid.words(if grows { &generators } else { &self.generators });
        budget.spend((monoid.order() * (4 * generators.len() + 2 * image.options.len())) as u64)?;
        let false_loss: Option<Vec<usize>> = self.false_loss(monoid, image, earlier, &words);
        let known: usize = self.sums.len();
        let false_win: Result<Option<Vec<usize>>> =
            self.false_win(monoid, image, false_loss.as_deref(), budget);
        let failure = false_win.map(|false_win| false_win.into_iter().chain(false_loss).min());
        if !matches!(failure, Ok(None)) {
            self.sums
                .drain(known..)
                .for_each(|sum| _ = self.by_element[usize::from(sum.element)].pop());
            self.wins.truncate(known * self.width);
        } else if grows {
            self.heaps.push(image.heap);
            (self.generators, self.words) = (generators, words);
        }
        failure
    }

    /// The least sum, if it is below `bound`, that ends in this heap and is called winning though it
    /// has no move to a losing one.
    fn false_win(
        &mut self,
        monoid: &Monoid,
        image: &Image,
        bound: Option<&[usize]>,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>> {
        let mut own: Vec<u64> = vec![0; self.width];
        for beside in (0..monoid.order()).filter(|&beside| {
            image
                .options
                .iter()
                .any(|&option| monoid.is_losing(monoid.times(option, beside as Element)))
        }) {
            own[beside / 64] |= 1 << (beside % 64);
        }
        if self.is_covered(image.element, &own) {
            return Ok(None);
        }
        let (mut beside, mut wins): (Vec<Vec<u64>>, Vec<u64>) =
            (vec![Vec::new(); monoid.order()], own.clone());
        let mut shorter: usize = 0;
        while let Some(rest) = self.sums.get(shorter).map(|sum| sum.element) {
            let (element, shifted) =
                (monoid.times(rest, image.element), &mut beside[usize::from(rest)]);
            budget.spend(
                monoid.order() as u64 + 2 * self.by_element[usize::from(element)].len() as u64,
            )?;
            if shifted.is_empty() {
                shifted.resize(self.width, 0);
                divide(&own, monoid.row(rest), shifted);
            }
            divide(
                &self.wins[shorter * self.width..][..self.width],
                monoid.row(image.element),
                &mut wins,
            );
            wins.iter_mut().zip(&*shifted).for_each(|(word, more)| *word |= more);
            if !self.is_covered(element, &wins) {
                self.by_element[usize::from(element)].push(self.sums.len() as u32);
                self.sums.push(Summary { element, shorter, heap: image.heap });
                self.wins.extend_from_slice(&wins);
                if !monoid.is_losing(element) && wins[0] & 1 == 0 {
                    return Ok(Some(self.heaps_of(self.sums.len() - 1)));
                } else if bound.is_some_and(|bound| self.heaps_of(self.sums.len() - 1)[..] > *bound)
                {
                    break;
                }
            }
            shorter += 1;
        }
        Ok(None)
    }
}
