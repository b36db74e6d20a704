//! A game that climbs to a far bound, solved down from the bound by stretches that repeat.
//!
//! Every option is a·n + b, so its residue follows from that of n. If the conditions and the
//! stretches of the options are the same at both ends of a span, they are the same throughout.

use crate::diagnostic::{Error, Result, unless_faulty};
use crate::eval::{Cx, Frame, Node, Position};
use crate::number::{Int, mex};
use crate::query::Column;
use crate::query::side::Side;
use crate::query::strategy::{Attempt, Question};
use crate::rules::{Affine, Heaps, Move, Ruleset, Target, Threshold};
use crate::solver::{Fact, Play};

/// The heaps that are looked at for a period, at first and at most.
const FEWEST: usize = 32;
const MOST: usize = 1 << 14;
/// A bound of no more bits is left to the search.
const NEAR_BITS: u64 = 16;

/// Below this a move such as 2n or 2n-1 may stay put, so those heaps are taken one by one.
const LOWEST: usize = 2;

/// From the top down: the least heap of each stretch, and its values by residue.
#[derive(Default)]
pub struct Climb {
    stretches: Vec<(Int, Vec<u32>)>,
    /// A multiple of the period of each.
    period: usize,
    failed: bool,
}

fn target(one: &Move) -> Option<&Node> {
    match &one.target {
        Target::Value(node) if one.loops.sets.is_empty() => Some(node),
        _ => None,
    }
}

/// Whether there is no move from `top` or any larger heap.
fn has_ended(top: &Int, rules: &Ruleset, cx: &Cx) -> Result<bool> {
    let stays = |test: &Option<Node>, truth: bool| match test {
        Some(test) if Threshold::of(test) == Some(Threshold { lasting: truth }) => {
            Ok::<_, Error>(test.truth(&mut Frame::new([top.clone()]), cx)? == truth)
        }
        _ => Ok(false),
    };
    let mut all_barred = true;
    for clause in &rules.clauses {
        for one in &clause.moves {
            all_barred &= stays(&clause.guard, false)? || stays(&one.loops.filter, false)?;
        }
    }
    Ok(all_barred || stays(&rules.end, true)?)
}

/// The truth of each condition at a heap, and its options.
fn inspect(heap: &Int, rules: &Ruleset, cx: &Cx) -> Result<(Vec<bool>, Vec<Int>)> {
    cx.budget.spend(200)?;
    let (mut truths, mut options) = (Vec::new(), Vec::new());
    let frame = || Frame::new([heap.clone()]);
    let mut holds = |test: &Option<Node>, absent: bool| {
        let truth = test.as_ref().map_or(Ok(absent), |test| test.truth(&mut frame(), cx))?;
        truths.push(truth);
        Ok::<_, Error>(truth)
    };
    let ended = holds(&rules.end, false)?;
    for clause in &rules.clauses {
        let applies = holds(&clause.guard, true)? && !ended;
        for one in &clause.moves {
            if let (true, Some(node)) = (holds(&one.loops.filter, true)? && applies, target(one)) {
                options.push(node.int(&mut frame(), cx)?);
            }
        }
    }
    if options.iter().any(|option| option <= heap) {
        return Err(Error::new("a move does not climb"));
    }
    Ok((truths, options))
}

impl Climb {
    pub fn bytes(&self) -> usize {
        // No heap is larger than the top.
        let heap = self.stretches.first().map_or(0, |(top, _)| top.bits() as usize / 8);
        self.stretches.capacity() * (size_of::<(Int, Vec<u32>)>() + 4 * self.period + heap)
    }

    /// Heaps below the last stretch count as part of it.
    fn place(&self, heap: &Int) -> usize {
        self.stretches.partition_point(|(least, _)| least > heap).min(self.stretches.len() - 1)
    }

    fn value(&self, heap: &Int) -> u32 {
        self.stretches[self.place(heap)].1[heap.residue(self.period)]
    }

    fn mex(&self, options: &[Int], play: Play) -> u32 {
        let values = options.iter().map(|option| self.value(option).into());
        if options.is_empty() { play.terminal() } else { mex(values) as u32 }
    }

    /// Whether the last stretch, which starts at `least`, goes on for so many periods below that.
    fn goes_on(
        &self,
        least: &Int,
        periods: &Int,
        rules: &Ruleset,
        play: Play,
        cx: &Cx,
    ) -> Result<bool> {
        let period = self.period as i64;
        for offset in 0..period {
            let (high, low) = (least - (period - offset), &(least - &(periods * period)) + offset);
            if low.clamped() < LOWEST {
                return Ok(false);
            }
            let (above, below) = (inspect(&high, rules, cx)?, inspect(&low, rules, cx)?);
            if above.0 != below.0
                || above.1.iter().zip(&below.1).any(|(a, b)| self.place(a) != self.place(b))
                || self.mex(&above.1, play) != self.value(&high)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The least period of the values of so many heaps from `least` up, if it shows three times.
    fn period_above(&self, least: &Int, count: usize, cx: &Cx) -> Result<Option<usize>> {
        cx.budget.spend(100 * count as u64)?;
        let values = Vec::from_iter((0..count as i64).map(|more| self.value(&(least + more))));
        Ok((1..=count / 3).find(|&period| values[period..] == values[..count - period]))
    }

    /// Finds the stretches down to the lowest heaps. Where they stay short, the values may show a period
    /// that is not yet allowed for. It then stops, and returns that.
    fn stretch_down(
        &mut self,
        top: &Int,
        rules: &Ruleset,
        play: Play,
        cx: &Cx,
    ) -> Result<Option<usize>> {
        let period = self.period;
        let mut least = top.clone();
        self.stretches = vec![(least.clone(), vec![play.terminal(); period])];
        // Where the last long stretch ended, and how far below that the next look for a period is due.
        let mut anchor = least.clone();
        let mut due = 2 * FEWEST;
        while least.clamped() > LOWEST {
            let (mut periods, last) = (Int::ONE, self.stretches.len() - 1);
            while !periods.is_zero() {
                if self.goes_on(&least, &periods, rules, play, cx)? {
                    least = &least - &(&periods * period as i64);
                    periods = &periods * 4;
                } else {
                    periods = periods.shr(2);
                }
            }
            if (&self.stretches[last].0 - &least).clamped() > MOST {
                anchor = least.clone();
                due = 2 * FEWEST;
            }
            self.stretches[last].0 = least.clone();
            // One period, heap by heap, starts the next stretch.
            self.stretches.push((least.clone(), vec![0; period]));
            for _ in 0..period.min(least.clamped() - LOWEST) {
                least = &least - 1;
                let value = self.mex(&inspect(&least, rules, cx)?.1, play);
                self.stretches[last + 1].1[least.residue(period)] = value;
            }
            self.stretches[last + 1].0 = least.clone();
            // Near the bottom, going heap by heap costs less than starting again.
            if (&anchor - &least).clamped() >= due && due <= 2 * MOST && least.clamped() > MOST {
                if let Some(seen) = self
                    .period_above(&least, due / 2, cx)?
                    .filter(|seen| !period.is_multiple_of(*seen))
                {
                    return Ok(Some(seen));
                }
                due *= 2;
            }
        }
        Ok(None)
    }

    fn descend(&mut self, top: Int, rules: &Ruleset, play: Play, cx: &Cx) -> Result<()> {
        self.period = 1;
        while let Some(seen) = self.stretch_down(&top, rules, play, cx)? {
            self.period = num_integer::lcm(self.period, seen);
        }
        for heap in (0..LOWEST).rev() {
            let Some(options) = unless_faulty(rules.options(&heap.into(), cx))? else { break };
            let above = |option: &Heaps| option[0].heap().filter(|to| to.clamped() > heap).cloned();
            let Some(options) = options.iter().map(above).collect::<Option<Vec<_>>>() else {
                break;
            };
            self.stretches.push((heap.into(), vec![self.mex(&options, play); self.period]));
        }
        Ok(())
    }
}

/// A heap past every constant in the rules.
fn top(rules: &Ruleset) -> Int {
    &rules.largest_constant + 1
}

pub fn accepts(rules: &Ruleset) -> bool {
    let is_affine =
        |one: &Move| target(one).and_then(Affine::of).is_some_and(|form| form.is_whole());
    top(rules).bits() > NEAR_BITS && rules.has_only_thresholds() && rules.moves().all(is_affine)
}

pub fn attempt(side: &mut Side, question: &Question, work: u64, cx: &Cx) -> Result<Attempt> {
    if side.caches.climb.stretches.is_empty() && !side.caches.climb.failed {
        let rules = &side.rules;
        let top = top(rules);
        let mut climb = Climb::default();
        let solve = || {
            Ok(has_ended(&top, rules, cx)?
                && climb.descend(top.clone(), rules, side.play, cx).map(|()| true)?)
        };
        side.caches.climb = match unless_faulty(cx.budget.within(work, solve))?.flatten() {
            Some(true) => climb,
            _ => Climb { failed: true, ..Climb::default() },
        };
    }
    let climb = &side.caches.climb;
    if climb.failed {
        return Ok(Attempt::PASS);
    }
    let fact = |position: &Position| match position.heap() {
        Some(heap) if climb.stretches.last().is_some_and(|lowest| *heap >= lowest.0) => {
            Ok(Fact::of_value(climb.value(heap)))
        }
        _ => Ok(Fact::UNKNOWN),
    };
    Column::of(question.positions, cx, fact).map(Attempt::Settled)
}
