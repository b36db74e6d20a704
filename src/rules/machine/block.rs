//! Runs a program without jumps on a block of heaps at once, an instruction at a time.
//!
//! Before a block runs, interval arithmetic shows that no instruction can overflow or fail anywhere
//! in it, so the loops need no checks and vectorise. A block for which it cannot is declined.

use super::code::{Bounds, Code, Instruction, OWN};
use super::run::Machine;

pub const BLOCK: usize = 512;
pub type Lanes = [i32; BLOCK];

/// A move of each heap of a block: where `applies` is not 0, to `heaps` plus `plus`.
pub struct Column<'b> {
    pub applies: &'b Lanes,
    pub heaps: &'b Lanes,
    pub plus: i32,
    /// Whether `heaps` are the block's own.
    pub own: bool,
    /// The least and the greatest that it can lead to.
    pub bounds: Bounds,
}

#[derive(Clone)]
pub struct Blocks {
    code: Vec<Instruction>,
    registers: Vec<Lanes>,
    bounds: Vec<Bounds>,
    /// Whether an option that is the heap itself is no move.
    pub drops_stays: bool,
}

impl Blocks {
    /// `None` unless the program is straight, and gives each register one value.
    pub fn new(machine: &Machine) -> Option<Self> {
        let (code, constants) = (&machine.code, &machine.state.program.registers);
        let is_straight = |one: &Instruction| match one.code {
            Code::Offer | Code::Fail => true,
            code => {
                code as u8 <= Code::Select as u8
                    && one.operands.iter().all(|&operand| operand < one.to)
            }
        };
        let fits = constants.iter().all(|&constant| i32::try_from(constant).is_ok());
        (fits && code.iter().all(is_straight)).then(|| Self {
            code: code.clone(),
            drops_stays: machine.state.program.drops_stays,
            registers: constants.iter().map(|&constant| [constant as i32; BLOCK]).collect(),
            bounds: constants.iter().map(|&constant| (constant, constant)).collect(),
        })
    }

    pub fn work(&self) -> u64 {
        let offers = self.code.iter().filter(|one| one.code == Code::Offer).count();
        (BLOCK * (self.code.len() + 3 * offers) / 8) as u64
    }

    /// The moves of the heaps from `first` on.
    #[inline(always)]
    pub fn run(&mut self, first: usize) -> Option<impl Iterator<Item = Column<'_>>> {
        let own = usize::from(OWN);
        self.bounds[own] = (first as i64, i32::try_from(first + BLOCK).ok()? as i64 - 1);
        self.registers[own] = std::array::from_fn(|lane| (first + lane) as i32);
        for &Instruction { code, to, operands } in &self.code {
            let [a, b, c] = operands.map(usize::from);
            let bounds = match code {
                Code::Fail if self.registers[a].iter().fold(0, |any, lane| any | lane) != 0 => {
                    return None;
                }
                Code::Fail => continue,
                Code::Offer => Code::Add.bounds(self.bounds[b], self.bounds[c], (0, 0))?,
                _ => code.bounds(self.bounds[a], self.bounds[b], self.bounds[c])?,
            };
            (bounds.0 >= i32::MIN.into() && bounds.1 <= i32::MAX.into()).then_some(())?;
            if code != Code::Offer {
                let divisor = (self.bounds[a].0 >= 0 && self.bounds[b].0 == self.bounds[b].1)
                    .then_some(self.bounds[b].0);
                self.bounds[usize::from(to)] = bounds;
                let (done, rest) = self.registers.split_at_mut(to.into());
                apply(code, [&done[a], &done[b], &done[c]], divisor, &mut rest[0]);
            }
        }
        let (registers, bounds) = (&self.registers, &self.bounds);
        Some(self.code.iter().filter(|one| one.code == Code::Offer).map(move |offer| {
            let [a, b, c] = offer.operands.map(usize::from);
            let plus = bounds[c].0;
            let bounds = (bounds[b].0 + plus, bounds[b].1 + plus);
            Column {
                applies: &registers[a],
                heaps: &registers[b],
                plus: plus as i32,
                own: b == own,
                bounds,
            }
        }))
    }
}

/// `divisor` is the second operand, if that is a constant and the first is not negative.
#[inline(always)]
fn apply(code: Code, [a, b, c]: [&Lanes; 3], divisor: Option<i64>, out: &mut Lanes) {
    macro_rules! lanes {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
            for lane in 0..BLOCK {
                let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                out[lane] = $result;
            }
        };
    }
    match (code, divisor) {
        (Code::Add, _) => lanes!(|a, b, _| a.wrapping_add(b)),
        (Code::Sub, _) => lanes!(|a, b, _| a.wrapping_sub(b)),
        (Code::Mul, _) => lanes!(|a, b, _| a.wrapping_mul(b)),
        (Code::Shr, _) => lanes!(|a, b, _| a.wrapping_shr(b.min(31) as u32)),
        (Code::And, _) => lanes!(|a, b, _| a & b),
        (Code::Or, _) => lanes!(|a, b, _| a | b),
        (Code::Xor, _) => lanes!(|a, b, _| a ^ b),
        (Code::Min, _) => lanes!(|a, b, _| a.min(b)),
        (Code::Max, _) => lanes!(|a, b, _| a.max(b)),
        (Code::Less, _) => lanes!(|a, b, _| (a < b).into()),
        (Code::Equal, _) => lanes!(|a, b, _| (a == b).into()),
        (Code::Select, _) => lanes!(|a, b, c| if a != 0 { b } else { c }),
        // Division by a constant is a multiplication: exact for every dividend below 2^31.
        (Code::Div | Code::Mod, Some(divisor)) => {
            let shift = 31 + (divisor as u32).next_power_of_two().ilog2();
            let factor = (1_u64 << shift).div_ceil(divisor as u64) as u32;
            let quotient = |a: i32| ((u64::from(a as u32) * u64::from(factor)) >> shift) as i32;
            if code == Code::Div {
                lanes!(|a, _, _| quotient(a))
            } else {
                lanes!(|a, b, _| a.wrapping_sub(quotient(a).wrapping_mul(b)))
            }
        }
        _ => lanes!(|a, b, _| code.apply(a.into(), b.into(), 0).unwrap_or(0) as i32),
    }
}
