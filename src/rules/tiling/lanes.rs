//! Several small boards side by side, so that the compiler can work on them with vector instructions.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

pub const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Lanes(pub [u64; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn with(mut self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) == 0
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $other:ty),*) => {$(
        impl $name<$other> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                self.map(|lane| lane.$method(other))
            }
        }
    )*};
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, u64::$method)
            }
        }
    )*};
}
operators!(BitAnd bitand u64, Shl shl u32, Shr shr u32);
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);
