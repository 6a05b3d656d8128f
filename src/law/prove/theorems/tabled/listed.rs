//! A table that reached the asked heaps before it showed a period.

use crate::base::{Budget, Result};
use crate::exact::NimValue;
use crate::exact::table::Values;
use crate::law::periodic::{Repeat, Tally, repeat};
use crate::law::{Description, Histogram, Law};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Position, Prefer};

pub(super) struct Listed<'a> {
    pub values: Values,
    pub reason: String,
    pub budget: &'a Budget,
}

impl Listed<'_> {
    fn last(&self) -> Int {
        Int::from_usize(self.values.len() - 1)
    }

    fn parts(&self, within: &Interval) -> std::option::IntoIter<(Repeat<'_, Values>, Interval)> {
        let all = Repeat { first: Int::ZERO, cells: &self.values, period: 0..self.values.len(), saltus: Int::ZERO };
        let heaps = within.intersection(&Interval::new(Int::ZERO, self.last()));
        (!heaps.is_empty()).then_some((all, heaps)).into_iter()
    }
}

impl Law for Listed<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let heap = position.as_heap().and_then(Int::to_usize).filter(|heap| *heap < self.values.len());
        Ok(heap.map(|heap| NimValue::small(self.values.get(heap))))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        repeat::end_worth(self.parts(within), value, end, self.budget)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        repeat::heaps_worth(self.parts(within), value, self.budget)
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let mut tally = Tally::new(most, self.budget);
        let Some((all, heaps)) = self.parts(numbers).next() else { return Ok(None) };
        Ok((length.is_none() && heaps == *numbers && all.tally(&heaps, &Int::ONE, &mut tally)?).then(|| tally.finish()))
    }

    fn statement(&self) -> String {
        self.reason.clone()
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "table", formula: None, checked_to: Some(self.last()) })
    }
}
