//! Sets of tokens: several small ones side by side, or one long number.

use dashu_int::UBig;

use super::lanes::Lanes;

pub trait Bits: Clone + Default + PartialEq {
    /// A set that is the same for all lanes.
    type Mask;

    fn and(self, other: &Self) -> Self;
    fn or(self, other: &Self) -> Self;
    fn xor(self, other: &Self) -> Self;
    fn within(self, mask: &Self::Mask) -> Self;
    fn up(self, by: u32) -> Self;
    fn down(self, by: u32) -> Self;
    /// The lowest bit alone.
    fn first(&self) -> Self;
    /// Adds some or all of the bits that are reached by steps either way along `links`, which has the
    /// lower end of each.
    fn spread(self, links: &Self, step: u32) -> Self;
}

impl<const N: usize> Bits for Lanes<N> {
    type Mask = u64;

    #[inline(always)]
    fn and(self, other: &Self) -> Self {
        self.with(*other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: &Self) -> Self {
        self.with(*other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: &Self) -> Self {
        self.with(*other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn within(self, mask: &u64) -> Self {
        self.map(|lane| lane & mask)
    }

    #[inline(always)]
    fn up(self, by: u32) -> Self {
        self.map(|lane| lane << by)
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        self.map(|lane| lane >> by)
    }

    #[inline(always)]
    fn first(&self) -> Self {
        self.map(|lane| lane & lane.wrapping_neg())
    }

    #[inline(always)]
    fn spread(self, links: &Self, step: u32) -> Self {
        let part = self.or(&self.down(step).and(links));
        part.or(&match step {
            // A carry runs along a whole row.
            1 => part.and(links).with(*links, u64::wrapping_add).xor(links),
            _ => part.and(links).up(step),
        })
    }
}

impl Bits for UBig {
    type Mask = UBig;

    fn and(self, other: &Self) -> Self {
        self & other
    }

    fn or(self, other: &Self) -> Self {
        self | other
    }

    fn xor(self, other: &Self) -> Self {
        self ^ other
    }

    fn within(self, mask: &Self) -> Self {
        self & mask
    }

    fn up(self, by: u32) -> Self {
        if by == 0 { self } else { self << by as usize }
    }

    fn down(self, by: u32) -> Self {
        if by == 0 { self } else { self >> by as usize }
    }

    fn first(&self) -> Self {
        self.trailing_zeros().map_or(Self::ZERO, |place| Self::ONE << place)
    }

    fn spread(self, links: &Self, mut step: u32) -> Self {
        let mut part = (&self >> step as usize) & links | self;
        if step == 1 {
            return (((&part & links) + links) ^ links) | part;
        }
        // Each round doubles the steps, for as long as that gets anywhere.
        let mut links = links.clone();
        loop {
            let reached = (&part & &links) << step as usize;
            if reached.is_zero() {
                return part;
            }
            part |= reached;
            links &= &links >> step as usize;
            step *= 2;
        }
    }
}
