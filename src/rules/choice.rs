//! Options as the rules give them: one at a time, or many that belong together.

use smallvec::SmallVec;

use super::MAX_OPTIONS;
use crate::diagnostic::{Error, Fault};
use crate::eval::{Cx, Position};
use crate::flow::{EachUntil, Flow};
use crate::number::{Int, IntSet};

/// What one move leaves.
pub type Heaps = SmallVec<[Position; 2]>;

/// One option, or many that an engine may be able to treat at once. An option may come twice.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    Parts(&'a [Position]),
    /// Any one heap from the first to the second, which is larger.
    Run(&'a Int, &'a Int),
    /// Any way to cut this total into that many non-empty heaps, at least two.
    Cuts(&'a Int, usize),
    /// One option of so many equal heaps, which are many.
    Copies(&'a Position, &'a Int),
}

pub(super) fn too_many() -> Error {
    Error::of(Fault::TooMany, format!("this move has too many options: the limit is {MAX_OPTIONS}"))
        .help("bound it by the position, as in `for k in 1..n`, or ask about a smaller position")
}

impl Choice<'_> {
    /// Visits each single option, in increasing order.
    pub fn each(self, cx: &Cx, visit: &mut dyn FnMut(&[Position]) -> Flow) -> Flow {
        match self {
            Choice::Parts(parts) => visit(parts),
            Choice::Copies(_, count) if count.clamped() > MAX_OPTIONS => Err(too_many()),
            Choice::Copies(heap, count) => {
                cx.budget.spend(20 * count.clamped() as u64)?;
                visit(&vec![heap.clone(); count.clamped()])
            }
            Choice::Run(low, high) => {
                IntSet::range(low.clone(), high.clone()).iter().each_until(|heap| {
                    cx.budget.spend(10 * heap.cost())?;
                    visit(&[Position::Heap(heap)])
                })
            }
            Choice::Cuts(total, parts) => {
                cuts(total, parts, &Int::ONE, &mut Heaps::new(), cx, visit)
            }
        }
    }

    /// A lower bound on the number of options.
    pub fn at_least(self) -> usize {
        match self {
            Choice::Parts(_) | Choice::Copies(..) => 1,
            Choice::Run(low, high) => (high - low).clamped(),
            Choice::Cuts(total, parts) => total.clamped() / parts / parts,
        }
    }
}

/// The ways to write `total` as `parts` heaps in increasing order, the first at least `least`.
fn cuts(
    total: &Int,
    parts: usize,
    least: &Int,
    made: &mut Heaps,
    cx: &Cx,
    visit: &mut dyn FnMut(&[Position]) -> Flow,
) -> Flow {
    let most: Int = total.div_mod(&parts.into()).0;
    let least: Int = if parts == 1 { total.clone() } else { least.clone() };
    IntSet::range(least, most).iter().each_until(|heap| {
        cx.budget.spend(20 * heap.cost())?;
        made.push(Position::Heap(heap.clone()));
        let flow = if parts == 1 {
            visit(made)
        } else {
            cuts(&(total - &heap), parts - 1, &heap, made, cx, visit)
        };
        made.pop();
        flow
    })
}
