//! The misère quotient of a one-heap game, heap by heap, after Plambeck and Siegel: propose a
//! monoid, find the least sum that it gets wrong, and refine it.
//!
//! Only the verifier has to be right. A poor refinement costs time, and nothing else.

use std::rc::Rc;

use super::monoid::{Element, Monoid, Words};
use super::verifier::{Image, Verifier};
use crate::diagnostic::{Error, Halt, Result};
use crate::eval::Cx;
use crate::rules::Ruleset;

const MAX_ORDER: usize = 12_000;
/// The size of a refined monoid before it is reduced.
const MAX_REFINED: usize = 1 << 21;

/// A monoid and an element for each heap so far.
#[derive(Clone, Debug)]
struct Candidate {
    monoid: Rc<Monoid>,
    elements: Vec<Element>,
}

/// The quotient for all sums of the heaps below [`Quotient::len`]; it is verified at all times.
pub struct Quotient {
    rules: Rc<Ruleset>,
    /// The options of each heap, without the heaps in them that have no move.
    options: Vec<Vec<Vec<usize>>>,
    /// The bytes in those lists.
    option_bytes: usize,
    verified: Candidate,
    verifier: Verifier,
    images: Vec<Image>,
}

impl Candidate {
    fn product(&self, heaps: &[usize]) -> Element {
        heaps.iter().fold(0, |product, &heap| self.monoid.times(product, self.elements[heap]))
    }

    fn image(&self, heap: usize, options: &[Vec<usize>]) -> Image {
        let mut options: Vec<Element> = options.iter().map(|option| self.product(option)).collect();
        options.sort_unstable();
        options.dedup();
        Image { heap, element: self.elements[heap], options }
    }
}

impl Quotient {
    pub fn new(rules: Rc<Ruleset>) -> Self {
        let monoid: Monoid = Monoid::trivial();
        let verifier = Verifier::new(&monoid);
        Self {
            rules,
            options: Vec::new(),
            option_bytes: 0,
            verified: Candidate { monoid: monoid.into(), elements: Vec::new() },
            verifier,
            images: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.verified.elements.len()
    }

    pub fn bytes(&self) -> usize {
        let Candidate { monoid, elements } = &self.verified;
        let products = monoid.order().pow(2);
        self.option_bytes
            + (products + elements.capacity()) * size_of::<Element>()
            + self.images.capacity() * size_of::<Image>()
            + self.verifier.bytes()
    }

    pub fn monoid(&self) -> &Rc<Monoid> {
        &self.verified.monoid
    }

    /// The pretending function.
    pub fn elements(&self) -> &[Element] {
        &self.verified.elements
    }

    fn list_options(&self, heap: usize, cx: &Cx) -> Result<Vec<Vec<usize>>> {
        let lower = |part: &crate::eval::Position| {
            part.index().filter(|&part| part < heap).ok_or_else(|| {
                Error::new(format!(
                    "a quotient needs moves that go down, and {heap} can move to {}",
                    crate::diagnostic::brief(part)
                ))
                .help("`misere solve` still answers for single sums")
            })
        };
        let options = self.rules.options(&heap.into(), cx)?;
        let live = |heaps: Vec<usize>| {
            heaps.into_iter().filter(|&part| !self.options[part].is_empty()).collect()
        };
        options
            .iter()
            .map(|heaps| heaps.iter().map(lower).collect::<Result<Vec<usize>>>().map(live))
            .collect()
    }

    /// Adds the next heap. [`Halt::Memory`] says that the monoid has grown too large.
    pub fn extend(&mut self, cx: &Cx) -> Result<()> {
        let heap: usize = self.len();
        cx.budget.progress("heaps", heap as u64, 0);
        if self.options.len() == heap {
            let options = self.list_options(heap, cx)?;
            self.option_bytes += options
                .iter()
                .map(|heaps| size_of_val(heaps) + size_of_val(&heaps[..]))
                .sum::<usize>();
            self.options.push(options);
        }
        let mut candidate: Candidate = self.verified.clone();
        candidate.elements.push(0);
        let mut image: Image = candidate.image(heap, &self.options[heap]);
        let monoid: &Monoid = &self.verified.monoid;
        // Most heaps act as an element that is there already.
        let fitting = |&element: &Element| {
            (0..monoid.order()).all(|rest| {
                !Verifier::moves_between_losses(monoid, element, &image.options, rest as Element)
            })
        };
        cx.budget.spend(20 * (monoid.order() + heap) as u64)?;
        let mut found: bool = image.options.is_empty();
        for element in (0..monoid.order() as Element)
            .filter(|_| !found)
            .filter(fitting)
            .collect::<Vec<Element>>()
        {
            (image.element, candidate.elements[heap]) = (element, element);
            if self.verifier.add(monoid, &image, &self.images, cx.budget)?.is_none() {
                self.images.push(image);
                found = true;
                break;
            }
        }
        if !found {
            candidate.elements[heap] = 0;
            return self.enlarge(candidate, cx);
        }
        self.verified = candidate;
        Ok(())
    }

    fn enlarge(&mut self, mut candidate: Candidate, cx: &Cx) -> Result<()> {
        'refining: loop {
            let (mut verifier, mut images): (Verifier, Vec<Image>) =
                (Verifier::new(&candidate.monoid), Vec::new());
            for (heap, options) in
                self.options.iter().enumerate().filter(|(_, options)| !options.is_empty())
            {
                let image: Image = candidate.image(heap, options);
                if let Some(failure) =
                    verifier.add(&candidate.monoid, &image, &images, cx.budget)?
                {
                    candidate = self.mend(&candidate, &failure, cx)?;
                    continue 'refining;
                }
                images.push(image);
            }
            (self.verified, self.verifier, self.images) = (candidate, verifier, images);
            return Ok(());
        }
    }

    /// A candidate that agrees with `old` on every sum below `failure`, and not on that. It is
    /// refined by counting the copies of one of that sum's heaps, or of as many as it takes.
    fn mend(&self, old: &Candidate, failure: &[usize], cx: &Cx) -> Result<Candidate> {
        let counted: Vec<(usize, usize)> =
            failure.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
        let singly = counted.chunks(1);
        for counters in singly.chain((2..=counted.len()).map(|count| &counted[..count])) {
            if let Some(new) = self.refine(old, counters, failure, cx)? {
                return Ok(new);
            }
        }
        Err(Halt::Memory.into())
    }

    /// Each counter tells up to that many copies of its heap exactly, and beyond that their parity.
    fn refine(
        &self,
        old: &Candidate,
        counters: &[(usize, usize)],
        failure: &[usize],
        cx: &Cx,
    ) -> Result<Option<Candidate>> {
        let order: usize = old.monoid.order();
        let size: usize =
            counters.iter().fold(order, |size, (_, copies)| size.saturating_mul(copies + 3));
        if size > MAX_REFINED {
            return Err(Halt::Memory.into());
        }
        // Heaps with one element act alike, unless they are counted, so the least stands for them all.
        let kind = |heap: usize| {
            (old.elements[heap], counters.iter().position(|counter| counter.0 == heap))
        };
        let mut kinds: indexmap::IndexMap<(Element, Option<usize>), usize> = Default::default();
        let generator_of: Vec<usize> = (0..old.elements.len())
            .map(|heap| {
                let entry = kinds.entry(kind(heap));
                (entry.index(), entry.or_insert(heap)).0
            })
            .collect();
        cx.budget.spend((10 * size * kinds.len()) as u64)?;
        cx.budget.reserve(24 * size * kinds.len())?;
        let times = |state: usize, generator: usize| {
            let Some((&(element, counter), _)) = kinds.get_index(generator) else { return state };
            let state: usize = state - state % order
                + usize::from(old.monoid.times(element, (state % order) as Element));
            let Some(counter) = counter else { return state };
            let stride: usize =
                counters[..counter].iter().fold(order, |stride, (_, copies)| stride * (copies + 3));
            let states: usize = counters[counter].1 + 3;
            if state / stride % states + 1 == states { state - stride } else { state + stride }
        };
        let words = Words::list(size, kinds.len(), times);
        let place = |state: usize| words.places[state].unwrap_or(0);
        let actions: Vec<Vec<usize>> = (0..kinds.len())
            .map(|generator| {
                words.entries.iter().map(|entry| place(times(entry.0, generator))).collect()
            })
            .collect();
        let after = |start: usize, heaps: &[usize]| {
            heaps.iter().fold(start, |at, &heap| actions[generator_of[heap]][at])
        };
        // An element gets the outcome of its least sum, whose options have all had theirs.
        let mut losing: Vec<bool> = vec![false];
        for place in 1..words.entries.len() {
            let word: Vec<usize> = words.word(place);
            cx.budget.spend(50 * word.len() as u64)?;
            let wins = (0..word.len())
                .filter(|&moved| moved == 0 || word[moved] != word[moved - 1])
                .any(|moved| {
                    let rest: usize = word
                        .iter()
                        .enumerate()
                        .filter(|(index, _)| *index != moved)
                        .fold(0, |at, (_, &generator)| actions[generator][at]);
                    self.options[kinds[word[moved]]]
                        .iter()
                        .any(|option| losing[after(rest, option)])
                });
            losing.push(!wins);
        }
        if losing[after(0, failure)] == old.monoid.is_losing(old.product(failure)) {
            return Ok(None);
        }
        let (monoid, images) =
            Monoid::reduce(&actions, &losing, MAX_ORDER, cx.budget)?.ok_or(Halt::Memory)?;
        Ok(Some(Candidate {
            monoid: monoid.into(),
            elements: generator_of.iter().map(|&generator| images[generator]).collect(),
        }))
    }
}
