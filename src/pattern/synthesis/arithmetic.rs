//! The operations on numbers, as they run on the examples and as they are written.

use super::rows::{Column, LARGEST, Numbers, Rows};
use crate::number::nim_product;
use crate::pattern::tree::call;
use crate::syntax::ast::{Arith, Expr, ExprKind, Operator};

/// It is exact unless it is too large anyway.
#[inline(always)]
fn product(a: i32, b: i32) -> i32 {
    let limit = LARGEST as f32;
    (a as f32 * b as f32).clamp(-limit, limit) as i32
}

/// A function of one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Plus(i32),
    Double,
    Half,
    Square,
    Abs,
    Popcount,
    Bitlen,
    Isqrt,
    Twos,
    /// The lowest bit that is 0.
    FirstGap,
    Primes,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, x: i32) -> Option<i32> {
        Some(match self {
            Self::Plus(step) => x + step,
            Self::Double => 2 * x,
            Self::Half => x >> 1,
            Self::Square => product(x, x),
            Self::Abs => x.abs(),
            Self::Popcount => u32::try_from(x).ok()?.count_ones() as i32,
            Self::Bitlen => 32 - u32::try_from(x).ok()?.leading_zeros() as i32,
            Self::Isqrt => x.checked_isqrt()?,
            Self::Twos => (x > 0).then(|| x.trailing_zeros())? as i32,
            Self::FirstGap => Self::Twos.apply(x + 1)?,
            Self::Primes => {
                let mut rest = Some(x).filter(|x| (1..1 << 12).contains(x))?;
                let mut count = 0;
                for divisor in 2..=x.isqrt() {
                    while rest % divisor == 0 {
                        rest /= divisor;
                        count += 1;
                    }
                }
                count + i32::from(rest > 1)
            }
        })
    }

    pub fn text(self) -> String {
        match self {
            Self::Plus(step @ 0..) => format!("x + {step}"),
            Self::Plus(step) => format!("x - {}", -step),
            Self::Double => "2x".into(),
            Self::Half => "x/2".into(),
            Self::Square => "x^2".into(),
            Self::FirstGap => "v2(x + 1)".into(),
            Self::Abs => "abs(x)".into(),
            Self::Popcount => "popcount(x)".into(),
            Self::Bitlen => "bitlen(x)".into(),
            Self::Isqrt => "isqrt(x)".into(),
            Self::Twos => "v2(x)".into(),
            Self::Primes => "len(factors(x))".into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Mod,
    Add,
    Sub,
    Xor,
    Div,
    Mul,
    Min,
    Max,
    Distance,
    BitAnd,
    BitOr,
    Gcd,
    NimProduct,
}

impl Binary {
    /// Each with its cost.
    pub const ALL: [(Self, usize); 13] = {
        use Binary::*;
        [
            (Mod, 1),
            (Add, 1),
            (Sub, 1),
            (Xor, 1),
            (Div, 1),
            (Mul, 1),
            (Min, 1),
            (Max, 1),
            (Distance, 1),
            (BitAnd, 2),
            (BitOr, 2),
            (Gcd, 2),
            (NimProduct, 2),
        ]
    };

    pub fn commutes(self) -> bool {
        !matches!(self, Self::Mod | Self::Sub | Self::Div)
    }

    pub fn apply(self, a: &Column, b: &Column) -> Column {
        #[inline(always)]
        fn each(a: &Column, b: &Column, operate: impl Fn(i32, i32) -> i32) -> Numbers {
            std::array::from_fn(|row| operate(a.numbers[row], b.numbers[row]))
        }
        // Below 2^22, a quotient in floating point is never rounded past a whole number.
        let quotient = |a: i32, b: i32| {
            let towards_zero = (a as f32 / b.max(1) as f32) as i32;
            towards_zero - i32::from(towards_zero * b.max(1) > a)
        };
        let natural = |own: i32| own.max(0) as u64;
        let numbers = match self {
            Self::Mod => each(a, b, |a, b| a - quotient(a, b) * b.max(1)),
            Self::Div => each(a, b, quotient),
            Self::Add => each(a, b, |a, b| a + b),
            Self::Sub => each(a, b, |a, b| a - b),
            Self::Mul => each(a, b, product),
            Self::Xor => each(a, b, |a, b| a ^ b),
            Self::Min => each(a, b, i32::min),
            Self::Max => each(a, b, i32::max),
            Self::Distance => each(a, b, |a, b| (a - b).abs()),
            Self::BitAnd => each(a, b, |a, b| a & b),
            Self::BitOr => each(a, b, |a, b| a | b),
            Self::Gcd => each(a, b, num_integer::gcd),
            Self::NimProduct => {
                each(a, b, |a, b| nim_product(natural(a), natural(b)).min(LARGEST as u64) as i32)
            }
        };
        let mut defined = a.defined & b.defined & Rows::of(|row| numbers[row].abs() < LARGEST);
        match self {
            Self::Mod | Self::Div => defined = defined & Rows::of(|row| b.numbers[row] > 0),
            Self::NimProduct => {
                defined = defined & Rows::of(|row| a.numbers[row].min(b.numbers[row]) >= 0)
            }
            _ => {}
        }
        let mut column = Column { numbers, defined };
        if defined != Rows::ALL {
            (Rows::ALL - defined).members().into_iter().for_each(|row| column.numbers[row] = 0);
        }
        column
    }

    pub fn write(self, a: Expr, b: Expr) -> Expr {
        let is_number = |own: &Expr| matches!(own.kind, ExprKind::Number(_));
        match self {
            Self::Mul if is_number(&b) => b * a,
            _ if self.commutes() && self != Self::Mul && is_number(&a) && !is_number(&b) => {
                self.write(b, a)
            }
            Self::Mod => a % b,
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Div => a / b,
            Self::Mul => a * b,
            Self::Xor => a.join(Operator::Arith(Arith::Xor), b),
            Self::Min => call("min", [a, b]),
            Self::Max => call("max", [a, b]),
            Self::Distance => call("abs", [a - b]),
            Self::BitAnd => call("bitand", [a, b]),
            Self::BitOr => call("bitor", [a, b]),
            Self::Gcd => call("gcd", [a, b]),
            Self::NimProduct => call("nimproduct", [a, b]),
        }
    }
}
