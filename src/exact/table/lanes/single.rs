//! One heap at a time, by the compiled rule.

use crate::base::{Budget, Result};
use crate::exact::search::{Mex, NimSum, Valuation};
use crate::exact::table::Values;
use crate::exact::table::values::with_cells;
use crate::exact::{Context, Method, NimValue, Referee, Searched};
use crate::number::Int;
use crate::rules::compile::{Sink, WordSum, Words};
use crate::rules::{Flow, Found, Halt, finished};

pub(super) struct Single<'a> {
    referee: Referee<'a>,
    mex: Mex,
    search: Searched<'a>,
    /// The search has been told the values of the heaps below this one.
    shared: usize,
    budget: &'a Budget,
}

impl<'a> Single<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let (budget, search) = (context.budget(), Searched::top_down(context));
        Single { referee: Referee::new(context), mex: Mex::new(false, budget), search, shared: 0, budget }
    }

    /// The value of the heap that comes after `values`.
    pub fn value(&mut self, values: &Values) -> Result<u32> {
        self.mex.begin();
        let mut sink = Smaller { values, mex: &mut self.mex, budget: self.budget };
        if finished(self.referee.mover.each_move(Words::Heap(values.len() as i64), &mut sink))? {
            return self.mex.finish();
        }
        while self.shared < values.len() {
            self.budget.spend(4)?;
            self.search.learn(&Int::from_usize(self.shared).into(), &NimValue::small(values.get(self.shared)))?;
            self.shared += 1;
        }
        let value = self.search.value(&Int::from_usize(values.len()).into())?;
        Ok(value.number().map_or(0, Int::saturating_u64) as u32)
    }
}

/// Marks options, and stops at any that is not made of heaps in the table.
struct Smaller<'s> {
    values: &'s Values,
    mex: &'s mut Mex,
    budget: &'s Budget,
}

impl Smaller<'_> {
    #[inline]
    fn value(&self, heap: Option<i64>) -> Result<u32, Halt> {
        heap.filter(|heap| *heap < self.values.len() as i64)
            .map(|heap| self.values.get(heap as usize))
            .ok_or(Halt::Stop)
    }
}

impl Sink for Smaller<'_> {
    fn found(&mut self, found: Found) -> Flow {
        match found {
            Found::Heaps(heaps) => heaps
                .first
                .word()
                .zip(heaps.last.word())
                .map_or(Err(Halt::Stop), |(first, last)| self.heaps(first, last)),
            Found::Other(sum) => {
                let mut total = NimSum::new();
                for part in sum.parts() {
                    total.add(&self.value(part.position.as_heap().and_then(Int::word))?, &part.copies);
                }
                Ok(self.mex.lone(total.value())?)
            }
        }
    }

    #[inline]
    fn heaps(&mut self, first: i64, last: i64) -> Flow {
        self.mex.lone(self.value(Some(last))?)?;
        if first < last {
            self.budget.spend((last - first) as u64 / 2)?;
            with_cells!(self.values.cells(), cells => self.mex.all(cells[first as usize..last as usize].iter().copied()))?;
        }
        Ok(())
    }

    fn sum(&mut self, sum: &WordSum) -> Flow {
        let mut total = 0;
        for (words, copies) in sum.parts() {
            let heap = if let Words::Heap(heap) = words { Some(heap) } else { None };
            total ^= self.value(heap)? * (copies % 2) as u32;
        }
        Ok(self.mex.lone(total)?)
    }
}
