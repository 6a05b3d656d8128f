//! Finds the positions that meet a rule's `win` condition: its targets.

use std::collections::BTreeMap;

use super::Context;
use crate::base::Result;
use crate::number::{Int, IntSet, Interval, first_true};
use crate::rules::compile::{Conditions, Words};
use crate::rules::{Evaluator, Found, MoveCollector, Position, Sum};
use crate::shape::Candidates;

/// Neighbouring heaps ask about much the same stretch, so a short memory serves.
const MOST_REMEMBERED: usize = 1 << 10;

pub(crate) struct Targets<'a> {
    evaluator: &'a Evaluator<'a>,
    conditions: Conditions<'a>,
    candidates: &'a Candidates,
    /// Stretches known to hold no target, as the last heap of each by its first. They never touch.
    clear: BTreeMap<Int, Int>,
}

impl<'a> Targets<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let (evaluator, candidates) = (context.evaluator, context.candidates);
        let conditions = Conditions::new(&evaluator.rules.win, evaluator);
        Targets { evaluator, conditions, candidates, clear: BTreeMap::new() }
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
        let mut rest = heaps.clone();
        while !rest.is_empty() {
            self.evaluator.budget.spend(8 * rest.last.cost())?;
            let known = self.clear.range(..=&rest.last).next_back();
            if let Some((first, _)) = known.filter(|(_, last)| **last >= rest.last) {
                rest.last = first - 1;
                continue;
            }
            let unknown =
                Interval::new(known.map_or(Int::ZERO, |(_, last)| last + 1).max(rest.first.clone()), rest.last);
            let target = self.scan(&unknown)?;
            self.remember(Interval::new(target.as_ref().map_or(unknown.first.clone(), |it| it + 1), unknown.last));
            if target.is_some() {
                return Ok(target);
            }
            rest.last = unknown.first - 1;
        }
        Ok(None)
    }

    fn scan(&mut self, heaps: &Interval) -> Result<Option<Int>> {
        let mut rest = heaps.clone();
        while let Some(candidate) = self.candidates.last_in(&rest, &self.evaluator.primes)? {
            self.evaluator.budget.spend(8 * candidate.cost())?;
            if self.is_met_by(&Position::Heap(candidate.clone()))? {
                return Ok(Some(candidate));
            }
            rest.last = candidate - 1;
        }
        Ok(None)
    }

    /// Adds a stretch that overlaps none that is known.
    fn remember(&mut self, stretch: Interval) {
        if self.clear.len() >= MOST_REMEMBERED {
            self.clear.clear();
        }
        if !stretch.is_empty() {
            let last = self.clear.remove(&(&stretch.last + 1)).unwrap_or(stretch.last);
            let below = self.clear.range(..&stretch.first).next_back().filter(|(_, last)| *last + 1 == stretch.first);
            self.clear.insert(below.map_or(stretch.first.clone(), |(first, _)| first.clone()), last);
        }
    }

    pub fn first_in(&mut self, heaps: &Interval) -> Result<Option<Int>> {
        first_true(heaps, |last| Ok(self.last_in(&Interval::new(heaps.first.clone(), last.clone()))?.is_some()))
    }

    /// Stops early once it has more than `most`.
    pub fn all_in(&mut self, heaps: &Interval, most: u64) -> Result<IntSet> {
        let (mut found, mut rest) = (MoveCollector::new(self.evaluator.budget), heaps.clone());
        for _ in 0..=most {
            let Some(target) = self.last_in(&rest)? else { break };
            rest.last = &target - 1;
            found.add(Found::Heaps(Interval::point(target)))?;
        }
        Ok(found.finish().heaps)
    }
}
