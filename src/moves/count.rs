//! Counts the moves that leave a value without finding them.

use super::MoveFinder;
use super::splits::{Goal, Splits};
use crate::base::Result;
use crate::number::{Int, IntSet};
use crate::rules::move_form::Batch;
use crate::rules::{Found, Halt, MoveCollector, Position, finished};

impl MoveFinder<'_> {
    /// `None` unless the law counts them itself, or they are ranges and splits of a heap.
    pub(super) fn count(&mut self, from: &Position, wanted: &Int) -> Result<Option<Int>> {
        let context = self.context;
        let Some(known) = self.law() else { return Ok(None) };
        if let Some(count) = known.law().count_moves_worth(from, wanted)? {
            return Ok(Some(count));
        }
        let Some(heap) = from.as_heap() else { return Ok(None) };
        if !context.rules().legal.is_empty() {
            return Ok(None);
        }
        let (heaps, splits) = match self.windows(from)? {
            Some(heaps) => (Some(heaps), Default::default()),
            None => {
                let splits = self.splits()?;
                (self.ranges_besides(&splits, from)?, splits)
            }
        };
        let (Some(heaps), Some(known)) = (heaps, self.law()) else { return Ok(None) };
        let Some(mut count) = Splits::count(&splits, &mut Goal::Value(known, wanted), heap, context.budget())? else {
            return Ok(None);
        };
        for range in heaps.intervals() {
            let Some(known) = self.law_of(&range.first.clone().into())? else { return Ok(None) };
            count += &known.law().count_worth(wanted, range)?;
        }
        Ok(Some(count))
    }

    /// The heaps that the other moves leave, if they all come in ranges.
    fn ranges_besides(&self, splits: &[Splits], from: &Position) -> Result<Option<IntSet>> {
        let mut ranges = MoveCollector::new(self.context.budget());
        let flow = Splits::each_other_batch(splits, self.context.evaluator, from, &mut |_, batch| match batch {
            Batch::Found(found @ Found::Heaps(_)) => Ok(ranges.add(found)?),
            _ => Err(Halt::Stop),
        });
        Ok(finished(flow)?.then(|| ranges.finish().heaps))
    }
}
