//! Finds the positions that meet a rule's `win` condition: its targets.

use crate::base::Result;
use crate::number::{Int, IntSet, Interval, first_true};
use crate::rules::compile::{Conditions, Words};
use crate::rules::{Evaluator, Position, Sum};
use crate::shape::Candidates;

pub(crate) struct Targets<'a> {
    evaluator: &'a Evaluator<'a>,
    conditions: Conditions<'a>,
    candidates: &'a Candidates,
    /// The last stretch of heaps found to hold no target. Neighbouring heaps ask about much the same.
    clear: Interval,
}

impl<'a> Targets<'a> {
    pub fn new(context: super::Context<'a>) -> Self {
        let (evaluator, candidates) = (context.evaluator, context.candidates);
        let conditions = Conditions::new(&evaluator.rules.win, evaluator);
        Targets { evaluator, conditions, candidates, clear: Interval::new(Int::ONE, Int::ZERO) }
    }

    pub fn is_met_by(&mut self, position: &Position) -> Result<bool> {
        self.conditions.any_is_at(true, position)
    }

    pub(super) fn is_met_by_words(&mut self, words: Words) -> Result<bool> {
        self.conditions.any_is(true, words)
    }

    pub fn is_met_in(&mut self, sum: &Sum) -> Result<bool> {
        for part in sum.parts() {
            if self.is_met_by(&part.position)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn last_in(&mut self, heaps: &Interval) -> Result<Option<Int>> {
        if heaps.first == heaps.last {
            return Ok(self.is_met_by(&Position::Heap(heaps.last.clone()))?.then(|| heaps.last.clone()));
        }
        let mut heap = heaps.last.clone();
        while heap >= heaps.first {
            self.evaluator.budget.spend(4 * heap.cost())?;
            if self.clear.contains(&heap) {
                heap = &self.clear.first - 1;
                continue;
            }
            heap = self.candidates.last_up_to(&heap, &self.evaluator.primes)?.unwrap_or(Int::new(-1));
            if heap < heaps.first || self.is_met_by(&Position::Heap(heap.clone()))? {
                break;
            }
            heap = heap - 1;
        }
        let last = if self.clear.contains(&heaps.last) { &self.clear.last } else { &heaps.last };
        self.clear = Interval::new(&heap + 1, last.clone());
        Ok(Some(heap).filter(|heap| *heap >= heaps.first))
    }

    pub fn first_in(&mut self, heaps: &Interval) -> Result<Option<Int>> {
        first_true(heaps, |last| Ok(self.last_in(&Interval::new(heaps.first.clone(), last.clone()))?.is_some()))
    }

    pub fn all_in(&mut self, heaps: &Interval) -> Result<IntSet> {
        let (mut found, mut lease) = (Vec::new(), self.evaluator.budget.lease());
        let mut rest = heaps.clone();
        while let Some(target) = self.last_in(&rest)? {
            rest.last = &target - 1;
            lease.push(&mut found, Interval::point(target))?;
        }
        Ok(found.into_iter().collect())
    }
}
