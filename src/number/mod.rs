//! Exact integers and number theory.

mod int;
mod lcm;
mod primes;
mod set;
mod sort;
mod span;
mod stairs;
mod tally;
mod walsh;

use std::collections::BTreeMap;

pub use int::Int;
pub use lcm::CommonMultiple;
pub use primes::{
    TRIAL_LIMIT, count_primes, divisors, factors, is_prime, primes_upto, small_factors,
};
pub use set::IntSet;
pub use sort::sort;
pub use stairs::Stairs;
pub use tally::Tally;
pub use walsh::{Spectrum, power, reduce_count};

/// Euclid's method, which is twice as fast as the binary one on a heap and a small amount.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Adds to the count of `key`. Adding nothing makes no entry.
pub fn add_count<K: Ord>(counts: &mut BTreeMap<K, Int>, key: K, more: &Int) {
    if !more.is_zero() {
        let count: &mut Int = counts.entry(key).or_default();
        *count = &*count + more;
    }
}

/// The product of two nimbers, in the field that Conway's rule makes of the numbers below 2^64.
pub fn nim_product(a: u64, b: u64) -> u64 {
    fn within(a: u64, b: u64, bits: u32) -> u64 {
        if a <= 1 || b <= 1 {
            return a * b;
        }
        // With F = 2^half: F times F is F + F/2, and F times a smaller number is their usual product.
        let half = bits / 2;
        let ([a_high, b_high], [a_low, b_low]) =
            ([a, b].map(|x| x >> half), [a, b].map(|x| x & ((1 << half) - 1)));
        let (low, high) = (within(a_low, b_low, half), within(a_high, b_high, half));
        let middle = within(a_low ^ a_high, b_low ^ b_high, half) ^ low;
        middle << half | (low ^ within(high, 1 << (half - 1), half))
    }
    within(a, b, 64)
}

/// The least number that is not among `values`.
pub fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let mut small: u64 = 0;
    let mut large: Vec<u64> = Vec::new();
    for value in values {
        if value < 64 { small |= 1 << value } else { large.push(value) }
    }
    if small < u64::MAX {
        return small.trailing_ones().into();
    }
    let mut seen: Vec<bool> = vec![false; large.len()];
    for value in large {
        if let Some(mark) = usize::try_from(value - 64).ok().and_then(|at| seen.get_mut(at)) {
            *mark = true;
        }
    }
    64 + seen.iter().take_while(|&&mark| mark).count() as u64
}

/// The places of the bits that are set in some words, the lowest first.
#[inline]
pub fn ones(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(word, &bits)| {
        let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| 64 * word + rest.trailing_zeros() as usize)
    })
}
