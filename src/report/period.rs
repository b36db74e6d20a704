//! The result of `period`.

use super::{Code, Content, Data, Document, Ink};
use crate::pattern::Period;
use crate::query::Survey;
use crate::solver::{Fact, Want};

/// The most terms that are shown.
const SHOWN: usize = 600;

pub struct Periodicity {
    pub survey: Survey,
    /// "values", "misère outcomes" and so on.
    pub terms: String,
}

impl Document<'_> {
    /// The table folded at the period, up to the second whole row without an exception.
    fn period(&mut self, period: &Period, want: Want, code: Code) {
        let end: usize = (period.preperiod.div_ceil(period.period)
            + if period.period > 100 { 1 } else { 2 })
            * period.period;
        let fold: usize =
            period.period * if period.period < 4 && end > 8 { 12 / period.period } else { 1 };
        let first: usize = if end <= SHOWN {
            0
        } else {
            period.preperiod.saturating_sub(period.period.min(SHOWN / 4))
        };
        let count: usize = (end - first).min(SHOWN);
        let marks: bool = (first..first + count).any(|heap| period.is_exception(heap));
        let cell = |index: usize| {
            let heap: usize = first + index;
            let fact: Fact = match heap.checked_sub(period.preperiod) {
                Some(_) if period.saltus > 0 => Fact::of_value(period.at(&heap.into())),
                Some(offset) => period.terms.fact(period.preperiod + offset % period.period),
                None => period.terms.fact(heap),
            };
            match code.cell(&fact, want) {
                (text, _) if period.is_exception(heap) => (format!("*{text}").into(), Ink::Marked),
                plain => plain,
            }
        };
        self.run(first, (0..count).map(cell).collect(), Some(fold));
        if first + count < end {
            self.prose("… and so on; a table shows any other stretch.", Ink::Faint);
        }
        if marks {
            self.prose("* marks an exception.", Ink::Faint);
        }
    }
}

impl Content for Periodicity {
    fn document(&self) -> Document<'_> {
        let (terms, length) = (&self.terms, self.survey.length);
        let Some((pattern, period)) =
            self.survey.pattern.as_ref().and_then(|found| Some((found, found.period()?)))
        else {
            let head = format!("No period in the {terms} up to {}.", length.saturating_sub(1));
            let mut document = Document::paragraph(head, Ink::Strong);
            if length >= 64 {
                let (period, preperiod) = (length / 8, length / 64);
                document.prose(format!("That rules out every period up to {period} with a preperiod up to {preperiod}, with or without saltus."), Ink::Plain);
            }
            let more =
                "`guess` looks for other kinds of pattern, and `period upto N` looks further.";
            document.prose(more, Ink::Plain);
            return document;
        };
        let (length, start, saltus) = (period.period, period.preperiod, period.saltus);
        let saltus = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
        let head = format!("The {terms} have period {length}{saltus}, with preperiod {start}.");
        let mut document = Document::paragraph(head, Ink::Strong);
        document.period(period, pattern.want(), pattern.kind.into());
        document.argument(pattern.basis());
        document
    }

    fn data(&self) -> Data<'_> {
        let period = self.survey.pattern.as_ref().and_then(|pattern| pattern.period());
        Data::default()
            .put("preperiod", period.map(|period| period.preperiod))
            .put("period", period.map(|period| period.period))
            .put("saltus", period.map(|period| period.saltus))
    }
}
