//! The few small heaps at which a law may fail.

use super::{FITTED_SHARE, Table};
use crate::base::Result;
use crate::law::Law;
use crate::law::find::branch::{Branch, is_below};
use crate::law::formula::FormulaLaw;
use crate::number::Int;
use crate::rules::FormulaTree;
use crate::rules::expression::tuple;

/// More exceptions than this make a law doubtful.
const MOST_EXCEPTIONS: usize = 8;

impl Table<'_> {
    /// The heaps below this one may be exceptions.
    pub(super) fn settled(&self) -> usize {
        (self.cells.len() / (2 * FITTED_SHARE)).min(64)
    }

    /// Whether these ascending exceptions can be all. Ones that thin out fast may have a next member
    /// beyond the table.
    pub(super) fn ends_exceptions(&self, heaps: impl Iterator<Item = usize>) -> bool {
        let (mut last, mut widest) = (0.0, 1.0f64);
        for heap in heaps.map(|heap| heap as f64) {
            (last, widest) = (heap, widest.max((heap + 4.0) / (last + 4.0)));
        }
        last * (widest * widest).max(FITTED_SHARE as f64) <= self.cells.len() as f64
    }

    /// The formula, after the small heaps at which it fails, if they are few.
    pub(super) fn mended(&self, general: Branch) -> Result<Option<FormulaTree>> {
        let formula = general.clone().into_formula(self.subject, self.variable).into();
        let mut law = FormulaLaw::built(&formula, self.rules, self.subject, self.budget)?;
        let mut exceptions = Vec::new();
        for heap in (0..self.settled()).filter(|heap| self.at(*heap).is_some()) {
            let value = match law.value_as_typed(&Int::from_usize(heap).into()) {
                Err(error) if error.is_bad_input() => None,
                value => value?.and_then(|value| value.cell()),
            };
            exceptions.extend((value != self.at(heap)).then_some(heap));
        }
        Ok(self.after_exceptions(&exceptions, general))
    }

    pub(super) fn after_exceptions(&self, exceptions: &[usize], general: Branch) -> Option<FormulaTree> {
        let n = self.heap();
        let subject = self.subject;
        let end = exceptions.last().map_or(0, |last| last + 1);
        if exceptions.len() > MOST_EXCEPTIONS || !self.ends_exceptions(exceptions.iter().copied()) {
            return None;
        }
        let mut values: Vec<i64> = exceptions.iter().filter_map(|heap| self.at(*heap)).collect();
        values.sort_unstable();
        values.dedup();
        let whole = if values.len() > 2 && end <= 2 * exceptions.len() {
            let first = tuple((0..end).map(|heap| self.at(heap).unwrap_or(0)));
            Branch::Formula(first.item(&n)).or_else(is_below(&n, end), general, subject)
        } else {
            values.into_iter().rev().fold(general, |otherwise, value| {
                let heaps = exceptions.iter().filter(|heap| self.at(**heap) == Some(value));
                Branch::Constant(value).or_else(
                    n.is_among(&heaps.map(|it| Int::from_usize(*it)).collect()),
                    otherwise,
                    subject,
                )
            })
        };
        Some(whole.into_formula(subject, self.variable).into())
    }
}
