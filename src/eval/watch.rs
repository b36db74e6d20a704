//! Records which way each decision goes while rules are evaluated.
//!
//! Besides their conditions, rules decide in ways that do not show as any: a difference turns
//! negative, a range empty, a remainder wraps round, a quotient or a count of digits takes a new
//! value. A formula that was fitted on small positions knows only the decisions that were made there.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{Builtin, Cx, Node, Op, Value};
use crate::diagnostic::Span;
use crate::number::Int;
use crate::syntax::ast::Arith;

/// Sizes from this one up count as one.
pub const LARGE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decides {
    /// A condition: way 0 is false, and 1 true.
    Truth,
    /// Two numbers: way 0 is less, 1 equal, and 2 greater.
    Order,
    /// A number that may grow far more slowly than the position: the way is the number, up to [`LARGE`].
    Size,
}

/// A decision, by its place in the source. It is the same for all parameters of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    source: usize,
    start: usize,
    end: usize,
    /// Tells apart those at one place, such as the links of `a < b < c`.
    part: usize,
    pub decides: Decides,
}

#[derive(Clone, Debug)]
pub struct Ways {
    pub span: Span,
    /// A bit for each way that the decision has gone.
    pub taken: u16,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub sites: IndexMap<Site, Ways, RandomState>,
    /// The largest number in the rules of each game whose moves were listed, by its identity.
    pub constants: IndexMap<usize, Int, RandomState>,
}

impl Site {
    pub fn new(span: &Span, part: usize, decides: Decides) -> Self {
        let source = Arc::as_ptr(&span.source) as usize;
        Self { source, start: span.range().start, end: span.range().end, part, decides }
    }

    /// The link with this number in a comparison. `end: (1, 2)` is two at one place, on two slots.
    pub fn of_link(comparison: &Node, link: usize, decides: Decides) -> Self {
        let slot = match &comparison.op {
            Op::Compare(first, _) if let Op::Slot(slot) = first.op => slot,
            _ => 0,
        };
        Self::new(&comparison.span, link + (slot << 10), decides)
    }
}

impl Trace {
    fn add(&mut self, site: Site, span: &Span, taken: u16) {
        self.sites.entry(site).or_insert_with(|| Ways { span: span.clone(), taken }).taken |= taken;
    }

    pub fn include(&mut self, other: &Trace) {
        for (site, ways) in &other.sites {
            self.add(*site, &ways.span, ways.taken);
        }
        for (game, constant) in &other.constants {
            self.add_constant(*game, constant);
        }
    }

    pub fn add_constant(&mut self, game: usize, constant: &Int) {
        let largest = self.constants.entry(game).or_default();
        *largest = constant.max(largest).clone();
    }
}

fn way_of(order: Ordering) -> u16 {
    1 << (order as i8 + 1)
}

impl Cx<'_> {
    /// Runs `job`, and returns the decisions that were made in it.
    pub fn watch<T>(&self, job: impl FnOnce() -> T) -> (T, Trace) {
        let (result, trace) = self.with_trace(Some(Trace::default()), job);
        (result, trace.unwrap_or_default())
    }

    /// Runs `job` without recording its decisions.
    pub fn unwatched<T>(&self, job: impl FnOnce() -> T) -> T {
        if self.is_watching() { self.with_trace(None, job).0 } else { job() }
    }

    fn with_trace<T>(&self, trace: Option<Trace>, job: impl FnOnce() -> T) -> (T, Option<Trace>) {
        let was_watching = self.watching.replace(trace.is_some());
        let outer = self.trace.replace(trace);
        let result = job();
        self.watching.set(was_watching);
        (result, self.trace.replace(outer))
    }

    #[inline]
    pub fn is_watching(&self) -> bool {
        self.watching.get()
    }

    /// Adds to the trace, if one is being made.
    #[inline]
    pub fn record(&self, add: impl FnOnce(&mut Trace)) {
        if self.is_watching()
            && let Some(trace) = &mut *self.trace.borrow_mut()
        {
            add(trace);
        }
    }

    #[inline]
    pub fn record_order(&self, span: &Span, part: usize, left: &Int, right: &Int) {
        self.record(|trace| {
            trace.add(Site::new(span, part, Decides::Order), span, way_of(left.cmp(right)))
        });
    }
}

impl Node {
    /// Records what this node's value says.
    #[cold]
    pub(super) fn record_value(&self, value: &Value, cx: &Cx) {
        use Builtin::*;
        let size = |size: usize| (Decides::Size, size.min(LARGE as usize));
        let (decides, way) = match (&self.op, value) {
            (Op::Builtin(..) | Op::Ask(..) | Op::Matches(..), Value::Truth(truth)) => {
                (Decides::Truth, usize::from(*truth))
            }
            (
                Op::Arith(Arith::Div | Arith::Shr, _)
                | Op::Ask(..)
                | Op::Builtin(
                    Ceil | Isqrt | Iroot | Ilog | Bitlen | Popcount | V2 | Valuation | PrimePi,
                    _,
                ),
                Value::Int(number),
            ) => size(number.abs().clamped()),
            (Op::Builtin(Digits | Factors, _), Value::List(items)) => size(items.len()),
            _ => return,
        };
        cx.record(|trace| trace.add(Site::new(&self.span, 0, decides), &self.span, 1 << way));
    }

    /// Records one link of this comparison.
    #[cold]
    pub(super) fn record_link(
        &self,
        link: usize,
        [left, right]: [&Value; 2],
        holds: bool,
        cx: &Cx,
    ) {
        let order = match (left, right) {
            // Two conditions have been recorded each for itself.
            (Value::Truth(_), _) => return,
            (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
            (Value::Int(item), Value::Set(set)) => {
                set.first().zip(set.last()).map(|(first, last)| item.cmp(item.clamp(first, last)))
            }
            _ => None,
        };
        cx.record(|trace| {
            trace.add(Site::of_link(self, link, Decides::Truth), &self.span, 1 << u16::from(holds));
            if let Some(order) = order {
                trace.add(Site::of_link(self, link, Decides::Order), &self.span, way_of(order));
            }
        });
    }
}
