//! An expression as an affine function of the heap.

use crate::eval::{Builtin, Node, Op};
use crate::number::Int;
use crate::syntax::ast::Arith;

/// `(times * n + plus) / over`, rounded down. It equals its expression at every heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affine {
    pub times: Int,
    pub plus: Int,
    /// Positive.
    pub over: Int,
}

impl Affine {
    pub const HEAP: Self = Self { times: Int::ONE, plus: Int::ZERO, over: Int::ONE };

    pub fn fixed(plus: Int) -> Self {
        Self { times: Int::ZERO, plus, over: Int::ONE }
    }

    /// `None` unless the node, in a rule on one heap, has this form.
    pub fn of(node: &Node) -> Option<Self> {
        match &node.op {
            Op::Slot(0) => Some(Self::HEAP),
            Op::Const(_) => node.as_int().cloned().map(Self::fixed),
            Op::Arith(Arith::Add, pair) => Self::of(&pair[0])?.plus(&Self::of(&pair[1])?),
            Op::Arith(Arith::Sub, pair) => Self::of(&pair[0])?.minus(&Self::of(&pair[1])?),
            Op::Arith(Arith::Mul, pair) => Self::of(&pair[0])?.product(&Self::of(&pair[1])?),
            Op::Arith(Arith::Div, pair) => Self::of(&pair[0])?.divided(pair[1].as_int()?),
            Op::Builtin(Builtin::Ceil, pair) => {
                Some(Self::of(&pair[0])?.negated().divided(pair[1].as_int()?)?.negated())
            }
            _ => None,
        }
    }

    /// Whether nothing is rounded.
    pub fn is_whole(&self) -> bool {
        self.over == Int::ONE
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.negated())
    }

    /// A whole number can go inside the rounding, but two roundings do not make one.
    fn plus(&self, other: &Self) -> Option<Self> {
        let (whole, part) = if self.is_whole() { (self, other) } else { (other, self) };
        if !whole.is_whole() {
            return None;
        }
        Some(Self {
            times: &part.times + &product(&whole.times, &part.over)?,
            plus: &part.plus + &product(&whole.plus, &part.over)?,
            over: part.over.clone(),
        })
    }

    /// -⌊x/k⌋ = ⌊(k - 1 - x)/k⌋.
    fn negated(&self) -> Self {
        Self { times: -&self.times, plus: &(&self.over - 1) - &self.plus, over: self.over.clone() }
    }

    /// A factor cannot go inside the rounding, so both must be whole.
    fn product(&self, other: &Self) -> Option<Self> {
        let (factor, rest) = if self.times.is_zero() { (self, other) } else { (other, self) };
        if !factor.times.is_zero() || !factor.is_whole() || !rest.is_whole() {
            return None;
        }
        Some(Self {
            times: product(&rest.times, &factor.plus)?,
            plus: product(&rest.plus, &factor.plus)?,
            over: Int::ONE,
        })
    }

    /// ⌊⌊x/k⌋/m⌋ = ⌊x/km⌋ for a positive m.
    fn divided(self, by: &Int) -> Option<Self> {
        let over = product(&self.over, by).filter(|over| *over > Int::ZERO)?;
        Some(Self { over, ..self })
    }
}

/// `None` past the limit on numbers.
fn product(a: &Int, b: &Int) -> Option<Int> {
    (a * b).limited().ok()
}

#[cfg(test)]
mod tests {
    use super::Affine;
    use crate::number::Int;

    /// The forms with small coefficients, each of which is compared at the first heaps.
    fn small() -> impl Iterator<Item = Affine> + Clone {
        itertools::iproduct!(-2..=2_i64, -2..=2_i64, 1..=3_i64).map(|(times, plus, over)| Affine {
            times: times.into(),
            plus: plus.into(),
            over: over.into(),
        })
    }

    fn at(form: &Affine, heap: i64) -> Int {
        (&(&form.times * heap) + &form.plus).div_mod(&form.over).0
    }

    #[test]
    fn operations_agree_with_those_on_numbers() {
        let three = Int::from(3_i64);
        for (a, b, heap) in itertools::iproduct!(small(), small(), 0..7) {
            let x = at(&a, heap);
            let y = at(&b, heap);
            let found = |form: Option<Affine>| form.map(|form| at(&form, heap));
            let can_add = a.is_whole() || b.is_whole();
            let can_multiply = a.is_whole() && b.is_whole() && (&a.times * &b.times).is_zero();
            assert_eq!(found(a.plus(&b)), can_add.then(|| &x + &y));
            assert_eq!(found(a.minus(&b)), can_add.then(|| &x - &y));
            assert_eq!(found(a.product(&b)), can_multiply.then(|| &x * &y));
            assert_eq!(found(a.divided(&three)), Some(x.div_mod(&three).0));
        }
    }
}
