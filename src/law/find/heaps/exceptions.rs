//! The few small heaps at which a law may fail.

use super::{FITTED_SHARE, Table};
use crate::base::Result;
use crate::law::Law;
use crate::law::find::text::{Test, Text};
use crate::law::formula::FormulaLaw;
use crate::law::notation::tuple;
use crate::number::Int;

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
    pub(super) fn mended(&self, general: Text) -> Result<Option<String>> {
        let text = general.written(self.subject, self.variable);
        let (mut law, mut exceptions) =
            (FormulaLaw::of_text(&text, self.rules, self.subject, self.budget)?, Vec::new());
        for heap in (0..self.settled()).filter(|heap| self.at(*heap).is_some()) {
            let value = match law.value_as_typed(&Int::from_usize(heap).into()) {
                Err(error) if error.is_bad_input() => None,
                value => value?.and_then(|value| value.cell()),
            };
            exceptions.extend((value != self.at(heap)).then_some(heap));
        }
        Ok(self.after_exceptions(&exceptions, general))
    }

    pub(super) fn after_exceptions(&self, exceptions: &[usize], general: Text) -> Option<String> {
        let (n, subject, end) = (self.variable, self.subject, exceptions.last().map_or(0, |last| last + 1));
        if exceptions.len() > MOST_EXCEPTIONS || !self.ends_exceptions(exceptions.iter().copied()) {
            return None;
        }
        let mut values: Vec<i64> = exceptions.iter().filter_map(|heap| self.at(*heap)).collect();
        values.sort_unstable();
        values.dedup();
        let text = if values.len() > 2 && end <= 2 * exceptions.len() {
            let first = tuple((0..end).map(|heap| self.at(heap).unwrap_or(0)));
            Text::Other(format!("{first}[{n}]")).or_else(&Test::below(n, end), general, subject)
        } else {
            values.into_iter().rev().fold(general, |otherwise, value| {
                let heaps = exceptions.iter().filter(|heap| self.at(**heap) == Some(value));
                Text::Constant(value).or_else(
                    &Test::member(n, &heaps.map(|it| Int::from_usize(*it)).collect()),
                    otherwise,
                    subject,
                )
            })
        };
        Some(text.written(subject, n))
    }
}
