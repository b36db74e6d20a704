//! Draws the points on which a formula is fitted and tried.

use itertools::Itertools;

use super::{Draft, Input};
use crate::number::Int;
use crate::syntax::ast::Form;

/// Draws numbers in a fixed order, so that the same rules always get the same formula. It draws no
/// `usize`, which would give other numbers on a 32-bit machine.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.u64(..end.max(1) as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.below(place + 1)));
    }

    fn number(&mut self, bits: u32) -> Int {
        self.0.u64(..1 << bits).into()
    }

    /// Numbers of up to `bits` bits that are related in one of the ways that games often turn on.
    fn shape(&mut self, length: usize, bits: u32) -> Vec<Int> {
        let mut numbers = Vec::from_iter((0..length).map(|_| self.number(bits)));
        let first = self.number(bits);
        let large = self.below(length);
        match self.below(16) {
            0 => numbers.fill(first),
            1 | 2 => numbers = (0..length).map(|place| numbers[place / 2].clone()).collect(),
            3 => numbers = (0..length).map(|place| &first + place as i64).collect(),
            4 => numbers.iter_mut().filter(|_| self.0.bool()).for_each(|x| *x = Int::ZERO),
            5 | 6 => {
                let item =
                    |place| if place == large { first.clone() } else { self.number(bits.min(2)) };
                numbers = (0..length).map(item).collect()
            }
            7 => {
                let factor = 2 + self.below(3) as i64;
                let shift = self.below(2) as i64;
                numbers.iter_mut().for_each(|x| *x = &(&x.shr(1) * factor) + shift)
            }
            8 => {
                numbers = (0..length)
                    .map(|place| numbers[place.min(length - 1 - place)].clone())
                    .collect()
            }
            9 => numbers[..large].sort(),
            10 => {
                numbers = (0..length).map(|_| numbers[self.below(2.min(length))].clone()).collect()
            }
            _ => {}
        }
        match self.below(8) {
            0 | 1 => self.shuffle(&mut numbers),
            2 | 3 => numbers.reverse(),
            _ => {}
        }
        numbers
    }

    /// A draft whose longest sequence has about this length, and whose numbers have about so many bits.
    pub fn draft(&mut self, input: &Input, length: usize, bits: u32) -> Draft {
        let count = input.arguments.iter().filter(|own| own.form == Form::Number).count();
        let mut numbers = self.shape(count, bits);
        let sequences =
            (0..input.arguments.len()).filter(|&own| input.arguments[own].form != Form::Number);
        let sequences = sequences.filter(|&own| !input.is_pinned(own)).collect_vec();
        let longest = sequences.get(self.below(sequences.len()));
        let mut all = Vec::new();
        for (index, argument) in input.arguments.iter().enumerate() {
            if argument.form == Form::Number {
                let number = numbers.pop().unwrap_or_default();
                // A game is told by positions that are several times its parameters.
                let is_smaller = self.below(4) < if argument.is_parameter { 3 } else { 1 };
                all.push(vec![number.shr(if is_smaller { self.below(bits as usize) } else { 0 })]);
                continue;
            }
            let least = usize::from(!input.may_be_empty(index));
            let length = if longest == Some(&index) {
                length
            } else {
                least + self.below(length + 1 - least)
            };
            let mut items = self.shape(length, bits);
            if argument.is_text() {
                // Few bits stand for few symbols, which may be any.
                let mut symbols = (0..argument.symbols.len()).collect_vec();
                self.shuffle(&mut symbols);
                items.iter_mut().for_each(|x| *x = symbols[x.residue(symbols.len())].into());
            }
            all.push(items);
        }
        let mut draft = Draft::new(all);
        draft.columns = 1 + self.below(length.min(2 * length.isqrt()));
        input.raised(draft)
    }

    /// Changes one number a little, or in a sequence adds or drops one.
    pub fn nudge(&mut self, input: &Input, draft: &mut Draft) {
        let slots = draft.slots(input);
        let (Some(&(argument, place)), Some(&other)) =
            (slots.get(self.below(slots.len())), slots.get(self.below(slots.len())))
        else {
            return;
        };
        let other_number = draft[other].clone();
        let is_sequence = input.arguments[argument].form != Form::Number;
        let own = &mut draft.numbers[argument];
        match self.below(if is_sequence { 7 } else { 5 }) {
            0 => own[place] = &own[place] + 1,
            1 => own[place] = (&own[place] - 1).abs(),
            2 => own[place] = other_number,
            3 => own[place] = &own[place] ^ (1 << self.below(3)),
            4 => draft[other] = std::mem::replace(&mut own[place], other_number),
            5 if own.len() > 1 => _ = own.remove(place),
            _ => own.insert(place, other_number),
        }
    }
}
