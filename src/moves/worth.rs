//! The value of what a move leaves.

use super::MoveFinder;
use crate::base::{Result, limits};
use crate::exact::{Context, Method, NimSum, NimValue, Searched};
use crate::law::{FormulaLaw, Histogram, Known, Law, Subject};
use crate::number::{Int, Interval};
use crate::rules::{Formula, Part, Position, Prefer, Sum};

/// The most distinct values in a range of heaps that is not listed.
const MOST_VALUES: usize = 1 << 12;

pub(super) enum Worth {
    /// The nim-sum. If only outcomes are known, 0 for a lost sum and 1 for a won one.
    Number(Int),
    /// The opponent wins at once.
    Win,
    /// The law says nothing of some part, or the outcomes of the parts do not decide it.
    Unknown,
}

impl Worth {
    pub fn is(&self, wanted: &Int) -> bool {
        matches!(self, Worth::Number(number) if number == wanted)
    }
}

/// How many heaps of a range have each value, if the law can tell without asking about each.
pub(crate) fn range_histogram(context: Context, known: &mut Known, heaps: &Interval) -> Result<Option<Histogram>> {
    // A histogram speaks of typed heaps.
    if context.rules().start.iter().any(|start| start.pattern.fits(None)) {
        return Ok(None);
    }
    known.law().histogram(heaps, None, MOST_VALUES)
}

impl MoveFinder<'_> {
    /// By the source, or else by a search.
    pub fn value(&mut self, position: &Position) -> Result<NimValue> {
        let covered = match self.law() {
            Some(known) => known.law().value(position)?,
            None => Some(self.source.method().value(position)?),
        };
        covered.map_or_else(|| self.search.get_or_insert_with(|| Searched::top_down(self.context)).value(position), Ok)
    }

    pub(super) fn worth(&mut self, parts: &[Part]) -> Result<Worth> {
        self.add_up(parts, |finder, position| finder.value(position).map(Some))
    }

    /// It starts no search, and does not list a range of heaps unless it must.
    pub(super) fn worth_by_law(&mut self, sum: &Sum) -> Result<Worth> {
        let by_law =
            |finder: &mut Self, position: &Position| finder.law().map_or(Ok(None), |it| it.law().value(position));
        if sum.ranges().is_empty() {
            return self.add_up(sum.parts(), by_law);
        }
        let context = self.context;
        let mut total = NimSum::new();
        match self.add_up(sum.parts(), by_law)? {
            Worth::Number(listed) if self.subject == Subject::Values => total.add(&listed, 1),
            Worth::Win => return Ok(Worth::Win),
            _ => return Ok(Worth::Unknown),
        }
        for heaps in sum.ranges() {
            let histogram = self.law().map_or(Ok(None), |known| range_histogram(context, known, heaps))?;
            let Some(histogram) = histogram else {
                let is_listable = sum.unlisted().saturating_u64() <= limits::LISTED_PARTS;
                return if is_listable {
                    self.worth_by_law(&sum.listed(context.budget())?)
                } else {
                    Ok(Worth::Unknown)
                };
            };
            for (value, count) in histogram {
                match value {
                    NimValue::Number(value) => total.add(&value, &count),
                    NimValue::Win => return Ok(Worth::Win),
                }
            }
        }
        Ok(Worth::Number(total.value()))
    }

    fn add_up(
        &mut self,
        parts: &[Part],
        mut value: impl FnMut(&mut Self, &Position) -> Result<Option<NimValue>>,
    ) -> Result<Worth> {
        let mut total = NimSum::new();
        let mut won = 0;
        for part in parts {
            match value(self, &part.position)? {
                Some(NimValue::Number(value)) => {
                    total.add(&value, &part.copies);
                    won += i64::from(part.copies.is_odd() && !value.is_zero());
                }
                Some(NimValue::Win) => return Ok(Worth::Win),
                None => return Ok(Worth::Unknown),
            }
        }
        let rules = self.context.rules();
        let is_lone = matches!(parts, [part] if part.copies == 1);
        Ok(match self.subject {
            Subject::Values => Worth::Number(total.value()),
            // Only in plain normal play does a lost part change no outcome, and do copies cancel.
            Subject::Losing if !is_lone && (won > 1 || rules.misere || !rules.win.is_empty()) => Worth::Unknown,
            Subject::Losing => Worth::Number(Int::new(won)),
        })
    }

    /// Whether `legal` allows every part.
    pub(super) fn is_legal(&mut self, sum: &Sum) -> Result<bool> {
        for part in sum.parts() {
            if !self.referee.is_legal(&part.position)? {
                return Ok(false);
            }
        }
        for heaps in sum.ranges() {
            if first_illegal(self.context, heaps)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The least heap that `legal` rules out. Each condition is inverted as a law would be.
pub(crate) fn first_illegal(context: Context, heaps: &Interval) -> Result<Option<Int>> {
    let rules = context.rules();
    let mut first = None;
    for statement in rules.legal.iter().filter(|statement| statement.pattern.fits(None)) {
        // As a law of outcomes, a condition has the value 1 where it is false.
        let condition = Formula::of_statement(rules, statement);
        let mut law = FormulaLaw::new(condition, rules, Subject::Losing, context.budget())?;
        first = first.into_iter().chain(law.end_worth(&Int::ONE, heaps, Prefer::Smallest)?).min();
    }
    Ok(first)
}
