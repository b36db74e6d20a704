//! One step of a plan for sums.

use super::{Solver, Sum};
use crate::diagnostic::Result;
use crate::eval::Cx;
use crate::solver::{Fact, Want};

/// `None` leaves the sum to the next step.
type Found = Result<Option<Fact>>;
type Accepts = fn(&Sum, Want, &Cx) -> Result<bool>;

enum Method {
    /// It bounds its own work.
    Try(fn(&Solver, &Sum, Want, &Cx) -> Found),
    /// It is allowed this much work, which it scales by `effort` or by the patience that is left.
    Within(u64, fn(&Solver, &Sum, u64, &Cx) -> Found),
}

pub(super) struct SumStep {
    /// Its name among those that an answer went by.
    pub via: &'static str,
    accepts: Accepts,
    method: Method,
}

impl SumStep {
    pub const fn new(via: &'static str, attempt: fn(&Solver, &Sum, Want, &Cx) -> Found) -> Self {
        Self { via, accepts: |_, _, _| Ok(true), method: Method::Try(attempt) }
    }

    pub const fn within(
        work: u64,
        via: &'static str,
        attempt: fn(&Solver, &Sum, u64, &Cx) -> Found,
    ) -> Self {
        Self { via, accepts: |_, _, _| Ok(true), method: Method::Within(work, attempt) }
    }

    /// The same step, for only the questions that pass a test.
    pub const fn only_if(self, accepts: Accepts) -> Self {
        Self { accepts, ..self }
    }

    pub fn attempt(&self, solver: &Solver, sum: &Sum, want: Want, cx: &Cx) -> Found {
        if !(self.accepts)(sum, want, cx)? {
            return Ok(None);
        }
        match self.method {
            Method::Try(attempt) => attempt(solver, sum, want, cx),
            Method::Within(work, attempt) => attempt(solver, sum, work, cx),
        }
    }
}
