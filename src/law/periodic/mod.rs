//! Laws that repeat from some heap on, perhaps rising by a saltus each time. Provers and finders
//! both make them from a table.

mod cycle;
pub(crate) mod formula;
pub(crate) mod repeat;

pub(crate) use cycle::Cycle;
pub(crate) use repeat::{Cells, Repeat, Tally};

use super::{Description, Histogram, Law, Step, Stretch, Subject};
use crate::base::{Budget, Result};
use crate::exact::table::Values;
use crate::exact::{Context, NimValue};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::name;
use crate::rules::{Position, Prefer};

/// In a table, a heap that is won at once.
pub(crate) const WIN: u32 = u32::MAX;
/// In a table, a heap that is illegal, or of which the law is to say nothing.
pub(crate) const ILLEGAL: u32 = u32::MAX - 1;

/// The first values of a table, and a cycle by which they go on.
pub(crate) struct Periodic<'a> {
    values: Values,
    cycle: Cycle,
    subject: Subject,
    variable: &'a str,
    budget: &'a Budget,
    /// It starts as [`Cycle::in_words`]; whoever makes the law adds the grounds.
    pub statement: String,
    /// Those of its proof, if a prover made it.
    pub steps: Vec<Step>,
    pub checked_to: Option<Int>,
}

impl<'a> Periodic<'a> {
    /// The table must hold the preperiod and one period. For [`Subject::Losing`] its numbers are 0 and 1.
    pub fn new(context: Context<'a>, values: Values, cycle: Cycle, subject: Subject) -> Self {
        debug_assert!(values.len() >= cycle.end());
        Periodic {
            checked_to: Some(Int::from_usize(values.len() - 1)),
            statement: format!("{}.", cycle.in_words(subject)),
            variable: &context.rules().main_pattern().names[0],
            budget: context.budget(),
            steps: Vec::new(),
            values,
            cycle,
            subject,
        }
    }

    pub fn from_slice(context: Context<'a>, cells: &[u32], cycle: Cycle, subject: Subject) -> Result<Self> {
        let mut values = Values::new(context.budget());
        cells.iter().try_for_each(|cell| values.push(*cell))?;
        Ok(Periodic::new(context, values, cycle, subject))
    }

    /// The law of the losing heaps that follows from a cycle of values, with its own least period.
    pub fn of_losses(context: Context<'a>, values: &Values, cycle: Cycle) -> Result<Self> {
        let (budget, Cycle { preperiod, period, saltus }) = (context.budget(), cycle);
        // Values that rise are 0 at most in their first period.
        let of_outcomes = Cycle { preperiod: if saltus == 0 { preperiod } else { cycle.end() }, period, saltus: 0 };
        let mut outcomes = Values::new(budget);
        for heap in 0..of_outcomes.end() {
            budget.spend(1)?;
            let has_risen = heap >= cycle.end();
            outcomes.push(match values.get(if has_risen { heap - period } else { heap }) {
                ILLEGAL => ILLEGAL,
                value => u32::from(value != 0 || has_risen),
            })?;
        }
        let least = of_outcomes.least(&outcomes, budget)?;
        let law = Periodic::new(context, outcomes, least, Subject::Losing);
        Ok(Periodic { checked_to: Some(Int::from_usize(values.len() - 1)), ..law })
    }

    fn head(&self) -> Repeat<'_, Values> {
        Repeat { first: Int::ZERO, cells: &self.values, period: 0..self.cycle.preperiod, saltus: Int::ZERO }
    }

    fn tail(&self) -> Repeat<'_, Values> {
        let Cycle { preperiod, saltus, .. } = self.cycle;
        let (first, saltus) = (Int::from_usize(preperiod), Int::new(saltus.into()));
        Repeat { first, cells: &self.values, period: preperiod..self.cycle.end(), saltus }
    }

    /// The preperiod and the rest, each with its heaps of `within`, if it has any.
    fn parts(&self, within: &Interval) -> impl DoubleEndedIterator<Item = (Repeat<'_, Values>, Interval)> {
        let start = Int::from_usize(self.cycle.preperiod);
        let head = (self.head(), within.intersection(&Interval::new(Int::ZERO, &start - 1)));
        let tail = (self.tail(), within.intersection(&Interval::new(start, within.last.clone())));
        [head, tail].into_iter().filter(|(_, heaps)| !heaps.is_empty())
    }

    fn cell(&self, heap: &Int) -> Int {
        match heap.to_usize().filter(|heap| *heap < self.cycle.end()) {
            Some(heap) => self.values.cell(heap),
            None => self.tail().cell(heap),
        }
    }
}

impl Law for Periodic<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        self.budget.spend(4 * heap.cost())?;
        Ok(repeat::value_of(self.cell(heap)))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        repeat::end_worth(self.parts(within), value, end, self.budget)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        repeat::heaps_worth(self.parts(within), value, self.budget)
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        self.parts(within).try_fold(Int::ZERO, |sum, (part, heaps)| Ok(sum + part.count(value, &heaps, self.budget)?))
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let mut tally = Tally::new(most, self.budget);
        for (part, heaps) in self.parts(numbers) {
            if length.is_some() || !part.tally(&heaps, &Int::ONE, &mut tally)? {
                return Ok(None);
            }
        }
        Ok(Some(tally.finish()))
    }

    fn periodicity(&self) -> Option<Stretch> {
        let Repeat { first, saltus, period, .. } = self.tail();
        Some(Stretch { first, last: None, period: Int::from_usize(period.len()), saltus })
    }

    fn statement(&self) -> String {
        self.statement.clone()
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        Ok(self.steps.clone())
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description {
            kind: if self.cycle.saltus == 0 { "periodic" } else { "arithmetic-periodic" },
            formula: formula::ultimately(&self.values, &self.tail(), self.subject, &name(self.variable), self.budget)?
                .map(Into::into),
            checked_to: self.checked_to.clone(),
        })
    }
}
