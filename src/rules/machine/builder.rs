//! Writes instructions: folds constants, shares equal ones, and moves each that cannot fail out of
//! the loops and conditions that it does not depend on.

use foldhash::HashMap;

use super::code::{
    ANY, Bounds, Code, Escape, Instruction, Number, Program, REGISTERS, Register, ZERO,
};
use super::sweep::Sweep;

pub const TRUE: Number = Number::fixed(1);
pub const FALSE: Number = Number::fixed(0);

/// The body of the program, of a loop or of a condition.
#[derive(Default)]
struct Block {
    code: Vec<Instruction>,
    computed: HashMap<(Code, [Register; 3]), Register>,
}

pub struct Builder {
    pub program: Program,
    pub escapes: Vec<Escape>,
    /// The open blocks, from the outermost.
    blocks: Vec<Block>,
    /// For each register, the block that gives it its value, and the bounds of that.
    about: Vec<(usize, Bounds)>,
    constants: HashMap<i64, Register>,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            program: Program { registers: vec![0], ..Program::default() },
            escapes: Vec::new(),
            blocks: vec![Block::default()],
            about: vec![(0, (0, 0))],
            constants: [(0, ZERO)].into_iter().collect(),
        }
    }

    pub fn finish(mut self) -> (Program, Vec<Escape>) {
        (Program { code: self.blocks.swap_remove(0).code, ..self.program }, self.escapes)
    }

    fn allocate(&mut self, level: usize, bounds: Bounds) -> Option<Register> {
        self.about.push((level, bounds));
        self.program.registers.push(0);
        (self.about.len() <= REGISTERS).then(|| (self.about.len() - 1) as Register)
    }

    pub fn fresh(&mut self, bounds: Bounds) -> Option<Register> {
        self.allocate(self.blocks.len() - 1, bounds)
    }

    /// Whether `a` is never above `b`. A register plus a constant may be past the range of a word, so
    /// the bounds of [`Self::bounds`], which stop at its ends, cannot tell.
    fn is_at_most(&self, a: Number, b: Number) -> bool {
        let highest = i128::from(self.about[usize::from(a.register)].1.1) + i128::from(a.plus);
        let lowest = i128::from(self.about[usize::from(b.register)].1.0) + i128::from(b.plus);
        highest <= lowest
    }

    /// A bound at an end of the range of a word stands for any number from there on.
    pub fn bounds(&self, number: Number) -> Bounds {
        let (low, high) = self.about[usize::from(number.register)].1;
        (low.saturating_add(number.plus), high.saturating_add(number.plus))
    }

    pub fn register(&mut self, number: Number) -> Option<Register> {
        if number.plus == 0 {
            return Some(number.register);
        } else if number.register != ZERO {
            let plus = self.register(Number::fixed(number.plus))?;
            return self.place(Code::Add, [number.register, plus, ZERO]);
        } else if let Some(&known) = self.constants.get(&number.plus) {
            return Some(known);
        }
        let register = self.allocate(0, (number.plus, number.plus))?;
        self.program.registers[usize::from(register)] = number.plus;
        self.constants.insert(number.plus, register);
        Some(register)
    }

    fn place(&mut self, code: Code, operands: [Register; 3]) -> Option<Register> {
        if let Some(&known) = self.blocks.iter().find_map(|b| b.computed.get(&(code, operands))) {
            return Some(known);
        }
        let [a, b, c] = operands.map(|register| self.about[usize::from(register)]);
        let bounds = code.bounds(a.1, b.1, c.1);
        let level = if bounds.is_some() { a.0.max(b.0).max(c.0) } else { self.blocks.len() - 1 };
        let to = self.allocate(level, bounds.unwrap_or(ANY))?;
        self.blocks[level].code.push(Instruction { code, to, operands });
        self.blocks[level].computed.insert((code, operands), to);
        Some(to)
    }

    /// An instruction that stays where it is written.
    pub fn write(&mut self, code: Code, to: Register, operands: [Register; 3]) -> Option<()> {
        self.blocks.last_mut()?.code.push(Instruction { code, to, operands });
        Some(())
    }

    /// The same on numbers. `index` is the third operand, where that is no register.
    pub fn act(&mut self, code: Code, numbers: &[Number], index: usize) -> Option<()> {
        let operands = self.operands(numbers, index)?;
        self.write(code, ZERO, operands)
    }

    /// The same with a result.
    pub fn fetch(&mut self, code: Code, numbers: &[Number], index: usize) -> Option<Number> {
        let (operands, to) = (self.operands(numbers, index)?, self.fresh(ANY)?);
        self.write(code, to, operands).map(|()| Number::of(to))
    }

    fn operands(&mut self, numbers: &[Number], index: usize) -> Option<[Register; 3]> {
        let mut operands = [ZERO, ZERO, index.try_into().ok()?];
        for (operand, &number) in operands.iter_mut().zip(numbers) {
            *operand = self.register(number)?;
        }
        Some(operands)
    }

    /// Sets a register that changes to the result of `code` on it and `number`.
    pub fn update(&mut self, variable: Register, code: Code, number: Number) -> Option<()> {
        let operand = self.register(number)?;
        self.write(code, variable, [variable, operand, ZERO])
    }

    pub fn assign(&mut self, variable: Register, number: Number) -> Option<()> {
        let operands =
            self.operands(&[Number::of(number.register), Number::fixed(number.plus)], 0)?;
        self.write(Code::Add, variable, operands)
    }

    pub fn op(&mut self, code: Code, a: Number, b: Number) -> Option<Number> {
        let is_truth = |number| matches!(self.bounds(number), (0..=1, 0..=1));
        let is_power = |b: i64| b > 0 && b.count_ones() == 1;
        match (code, a.constant(), b.constant()) {
            (_, Some(_), Some(_)) => self.op3(code, [a, b, FALSE]),
            (Code::Add | Code::Mul | Code::And | Code::Or | Code::Join, Some(_), None) => {
                self.op(code, b, a)
            }
            (Code::Join, ..) if self.bounds(a).0 >= 0 && self.bounds(b).0 >= 0 => {
                self.op(Code::Add, a, b)
            }
            (Code::Add, _, Some(b)) => Some(Number { plus: a.plus.checked_add(b)?, ..a }),
            (Code::Sub, _, Some(b)) => Some(Number { plus: a.plus.checked_sub(b)?, ..a }),
            (Code::Add | Code::Sub, None, None) => {
                let sum =
                    self.op3(code, [Number::of(a.register), Number::of(b.register), FALSE])?;
                self.op(Code::Add, sum, Number::fixed(code.apply(a.plus, b.plus, 0)?))
            }
            (Code::Mul | Code::Div | Code::Pow, _, Some(1)) => Some(a),
            (Code::Or | Code::Shr | Code::Join, _, Some(0)) => Some(a),
            (Code::Mul | Code::And, _, Some(0)) => Some(FALSE),
            (Code::And, _, Some(1)) if is_truth(a) => Some(a),
            (Code::Or, _, Some(1)) if is_truth(a) => Some(TRUE),
            (Code::Div, _, Some(b)) if is_power(b) => {
                self.op(Code::Shr, a, Number::fixed(b.ilog2().into()))
            }
            (Code::Mod, _, Some(b)) if is_power(b) => self.op(Code::And, a, Number::fixed(b - 1)),
            (Code::Pow, _, Some(2)) => self.op(Code::Mul, a, a),
            (Code::Pow, Some(2), _) => self.op(Code::Shl, TRUE, b),
            (Code::Min | Code::Max, ..) if self.is_at_most(a, b) => {
                Some(if code == Code::Min { a } else { b })
            }
            (Code::Min | Code::Max, ..) if a == b || self.is_at_most(b, a) => {
                Some(if code == Code::Min { b } else { a })
            }
            _ => self.op3(code, [a, b, FALSE]),
        }
    }

    pub fn op3(&mut self, code: Code, numbers: [Number; 3]) -> Option<Number> {
        if let [Some(a), Some(b), Some(c)] = numbers.map(Number::constant)
            && let Some(result) = code.apply(a, b, c)
        {
            return Some(Number::fixed(result));
        }
        let [a, b, c] = numbers.map(|number| self.bounds(number));
        let saturated = [a, b].iter().any(|&(low, high)| low == i64::MAX || high == i64::MIN);
        match (code, code.bounds(a, b, c)) {
            (Code::Less | Code::Equal, Some((low, high))) if low == high && !saturated => {
                Some(Number::fixed(low))
            }
            (Code::Place, _) if a.0 >= 0 && a.1 < b.0 => self.op(Code::Mul, numbers[0], numbers[2]),
            (Code::Select, _) if let Some(holds) = numbers[0].constant() => {
                Some(numbers[if holds == 0 { 2 } else { 1 }])
            }
            (Code::Select, _) if numbers[1] == numbers[2] => Some(numbers[1]),
            _ => {
                let operands = self.operands(&numbers, 0)?;
                self.place(code, operands).map(Number::of)
            }
        }
    }

    /// Tells it bounds that the arithmetic does not show.
    pub fn assume(&mut self, number: Number, bounds: Bounds) -> Option<Number> {
        let register = self.register(number)?;
        if number.constant().is_none() {
            let known = &mut self.about[usize::from(register)].1;
            *known = (known.0.max(bounds.0), known.1.min(bounds.1));
        }
        Some(if number.constant().is_some() { number } else { Number::of(register) })
    }

    pub fn not(&mut self, truth: Number) -> Option<Number> {
        self.op(Code::Equal, truth, FALSE)
    }

    pub fn open(&mut self) {
        self.blocks.push(Block::default());
    }

    pub fn is_block_empty(&self) -> bool {
        self.blocks.last().is_some_and(|block| block.code.is_empty())
    }

    /// Closes a block that counts only if `condition` holds. One that only offers needs no jump.
    pub fn close_if(&mut self, condition: Number) -> Option<()> {
        let body = self.blocks.pop()?.code;
        if body.iter().all(|one| matches!(one.code, Code::Offer | Code::Pass | Code::Fail)) {
            return body.into_iter().try_for_each(
                |Instruction { code, to, operands: [a, b, c] }| {
                    let own = if self.constants.get(&1) == Some(&a) { TRUE } else { Number::of(a) };
                    let both = self.op(Code::And, condition, own)?;
                    let both = self.register(both)?;
                    self.write(code, to, [both, b, c])
                },
            );
        }
        self.act(Code::Skip, &[condition], body.len())?;
        self.blocks.last_mut()?.code.extend(body);
        Some(())
    }

    /// Closes the body of a loop of `counter` from `low` to `high`.
    pub fn close_loop(&mut self, counter: Register, low: Number, high: Number) -> Option<()> {
        let body = self.blocks.pop()?.code;
        if let Some(sweep) = Sweep::of(counter, &body, |register| self.bounds(Number::of(register)))
        {
            self.program.sweeps.push(sweep);
            return self.act(Code::Sweep, &[low, high], self.program.sweeps.len() - 1);
        }
        let operands = self.operands(&[low, high], body.len() + 1)?;
        self.write(Code::Enter, counter, operands)?;
        self.blocks.last_mut()?.code.extend(body);
        self.write(Code::Again, counter, operands)
    }
}
