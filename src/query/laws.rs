//! The patterns that are known for one game in one play.

use std::rc::Rc;

use crate::basis::{Basis, Status};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::pattern::{Conjecture, Pattern, Subject, Verdict};
use crate::solver::Want;

/// What a look for a pattern found.
#[derive(Clone, Default)]
pub struct Survey {
    pub pattern: Option<Rc<Pattern>>,
    /// How many positions it looked at; on pairs, along each side.
    pub length: usize,
    /// Why the pattern must not answer for far positions, or why there is none.
    pub doubts: Vec<Rc<str>>,
    /// Where the last formula that fitted turned out to be wrong.
    pub counterexample: Option<Position>,
}

impl Survey {
    /// What is left of a conjecture after its trial. When a limit has struck, there is no time for one.
    pub fn tried(
        found: Option<Conjecture>,
        length: usize,
        subject: &mut dyn Subject,
        cx: &Cx,
    ) -> Result<Self> {
        let verdict = match found {
            None => return Ok(Self { length, ..Self::default() }),
            Some(found) if cx.basis().incomplete => Verdict::Stands(found.within_table().into()),
            Some(found) => found.tried(subject, cx)?,
        };
        Ok(Self::of(verdict, length))
    }

    pub fn of(verdict: Verdict, length: usize) -> Self {
        match verdict {
            Verdict::Stands(pattern) => {
                Self { pattern: Some(pattern.into()), length, ..Self::default() }
            }
            Verdict::Refused { why, counterexample } => {
                Self { pattern: None, length, doubts: vec![why.into()], counterexample }
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.pattern.as_deref().map_or(0, Pattern::bytes)
    }

    /// Makes the answer rest on what was found, or on nothing having been found.
    pub fn on(self, cx: &Cx) -> Self {
        let nothing = Basis {
            status: Status::Unknown,
            ..Basis::checked(self.length.saturating_sub(1) as u64)
        };
        cx.rest_on(self.pattern.as_ref().map_or(&nothing, |pattern| pattern.basis()));
        let obstacle = self.pattern.as_ref().and_then(|pattern| pattern.obstacle.as_deref());
        self.doubts.iter().map(|doubt| &**doubt).chain(obstacle).for_each(|note| cx.note(note));
        self
    }
}

/// For the values and for the outcomes: the best look so far, and the work that it was allowed.
#[derive(Default)]
pub struct Laws([(Survey, u64); 2]);

impl Laws {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(survey, _)| survey.bytes()).sum()
    }

    pub fn keep(&mut self, want: Want, survey: Survey, work: u64) {
        self.0[want as usize] = (survey, work);
    }

    pub fn keep_proved(&mut self, pattern: Rc<Pattern>, length: usize) {
        let want = pattern.want();
        self.keep(want, Survey { pattern: Some(pattern), length, ..Survey::default() }, u64::MAX);
    }

    /// An earlier look that was allowed at least this much work.
    pub fn looked(&self, want: Want, work: u64) -> Option<&Survey> {
        let (survey, allowed) = &self.0[want as usize];
        (*allowed >= work.max(1)).then_some(survey)
    }

    /// Drops a pattern that has been seen to break the rules.
    pub fn withdraw(&mut self, want: Want, why: &str) {
        let survey = &mut self.0[want as usize].0;
        (survey.pattern, survey.doubts) = (None, vec![why.into()]);
    }

    /// A pattern for the values also gives the outcomes.
    fn surveys(&self, want: Want) -> impl Iterator<Item = &Survey> {
        self.0[..=want as usize].iter().rev().map(|(survey, _)| survey)
    }

    pub fn patterns(&self, want: Want) -> impl Iterator<Item = &Rc<Pattern>> {
        self.surveys(want).flat_map(|survey| &survey.pattern)
    }

    pub fn proved(&self, want: Want) -> Option<Rc<Pattern>> {
        self.patterns(want).find(|pattern| pattern.is_proved()).cloned()
    }

    /// The strongest pattern that may answer, within its domain.
    pub fn usable(&self, want: Want, cx: &Cx) -> Option<Rc<Pattern>> {
        let mut trusted = self
            .surveys(want)
            .filter(|survey| survey.doubts.is_empty())
            .flat_map(|survey| &survey.pattern);
        self.proved(want).or_else(|| trusted.find(|pattern| cx.accepts(pattern.basis())).cloned())
    }

    /// Why no pattern answers everywhere.
    pub fn doubts(&self, want: Want) -> Vec<Rc<str>> {
        let notes = self.patterns(want).flat_map(|pattern| &pattern.basis().notes);
        self.surveys(want).flat_map(|survey| &survey.doubts).chain(notes).cloned().collect()
    }
}
