//! Leaving a loop early. It is a result of its own, so it cannot be taken for an error or a stop.

use std::ops::ControlFlow;

use crate::diagnostic::Result;

/// What a visitor tells the loop that calls it, and what that loop passes on: `Break` once the
/// visitor has seen all that it needs.
pub type Flow = Result<ControlFlow<()>>;

pub const GO_ON: Flow = Ok(ControlFlow::Continue(()));
pub const LEAVE: Flow = Ok(ControlFlow::Break(()));

#[inline]
pub fn leave_if(is_done: bool) -> Flow {
    if is_done { LEAVE } else { GO_ON }
}

/// Like `?` for a [`Flow`]: returns from the function on an error, and on a `Break` too.
macro_rules! proceed {
    ($flow:expr) => {
        if $flow?.is_break() {
            return $crate::flow::LEAVE;
        }
    };
}
pub(crate) use proceed;

pub trait EachUntil: Iterator + Sized {
    /// Visits the items until the visitor leaves or fails.
    #[inline]
    fn each_until(mut self, mut visit: impl FnMut(Self::Item) -> Flow) -> Flow {
        let ended = self.try_for_each(|item| match visit(item) {
            Ok(ControlFlow::Continue(())) => ControlFlow::Continue(()),
            other => ControlFlow::Break(other),
        });
        ended.break_value().unwrap_or(GO_ON)
    }
}

impl<I: Iterator> EachUntil for I {}
