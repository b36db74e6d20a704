//! Misère values and genera, from canonical forms.

use super::Explorer;
use crate::diagnostic::{Result, unless_faulty_or_full};
use crate::eval::Cx;
use crate::solver::fold::{Algebra, Fold};
use crate::solver::misere::Forms;
use crate::solver::{Genus, Key};

/// Longer chains of positions are left to the searches, as adding their forms takes a stack.
const FORM_DEPTH: usize = 20_000;

#[derive(Default)]
pub struct MisereForms {
    forms: Forms,
    of_parts: Fold,
    /// The work with which a form was last out of reach, and the size of its position.
    failed_work: u64,
    failed_size: u32,
}

impl MisereForms {
    pub fn bytes(&self) -> usize {
        self.forms.bytes() + self.of_parts.bytes()
    }
}

impl Explorer {
    /// The misère canonical form; `None` if play can cycle, or is very long.
    fn form(&mut self, key: Key, cx: &Cx) -> Result<Option<u32>> {
        let mut forms = Vec::new();
        for part in self.space.parts(key) {
            let descent = self.misere.of_parts.solve(
                part,
                FORM_DEPTH,
                &mut self.misere.forms,
                &mut self.space,
                cx,
            )?;
            let Some(form) = descent.value() else { return Ok(None) };
            forms.push(form);
        }
        self.misere.forms.add(&mut forms, cx).map(Some)
    }

    /// Runs `job` on the canonical form, unless that cannot be had for `work`.
    fn with_form<T>(
        &mut self,
        key: Key,
        work: u64,
        cx: &Cx,
        job: impl FnOnce(&mut Forms, u32) -> Result<T>,
    ) -> Result<Option<T>> {
        let allowed = cx.budget.scaled(work);
        let size = self.space.size(key);
        if self.loops || (allowed <= self.misere.failed_work && size >= self.misere.failed_size) {
            return Ok(None);
        }
        let attempt =
            || self.form(key, cx)?.map(|form| job(&mut self.misere.forms, form)).transpose();
        let result = unless_faulty_or_full(cx.budget.attempt(work, attempt))?.flatten().flatten();
        if result.is_none() {
            self.misere.failed_work = allowed;
            self.misere.failed_size = size;
        }
        Ok(result)
    }

    /// The misère value, from the canonical form.
    pub fn by_forms(&mut self, key: Key, work: u64, cx: &Cx) -> Result<Option<u32>> {
        self.with_form(key, work, cx, |forms, form| Ok(forms.value(form)))
    }

    pub fn genus(&mut self, key: Key, work: u64, cx: &Cx) -> Result<Option<Genus>> {
        self.with_form(key, work, cx, |forms, form| forms.genus(form, cx))
    }
}
