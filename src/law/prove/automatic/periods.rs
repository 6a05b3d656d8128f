//! Automata for heaps that are periodic in the end, perhaps with a saltus.

use std::rc::Rc;

use super::model::{SPARE, VALUE};
use super::proved::Proved;
use crate::automata::{Automaton, Claim, Linear, Logic, Numeration, Section, Var};
use crate::base::{Budget, Result};
use crate::law::{Stretch, Subject};
use crate::number::{Int, Interval};

/// The longest period that is looked for, and the longest preperiod that is transcribed.
const LONGEST: usize = 1 << 8;
const HEAP: Var = 0;

fn value(values: &Section, heap: Int, budget: &Budget) -> Result<Option<Int>> {
    Ok(values.at(&[heap], budget)?.list()?.concat().pop())
}

/// The least period is guessed from heaps far out, and then proved.
pub(super) fn periodicity(proved: &Proved, subject: Subject) -> Result<Option<Stretch>> {
    let (logic, [later, its_value]) = (&proved.arena.logic, SPARE);
    let entry = proved.arena.model.entries.iter().position(|entry| entry.length.is_none());
    let Some(graph) = entry.map(|entry| proved.typed_graph(entry, subject)).transpose()? else { return Ok(None) };
    // After `start`, a typed heap and a heap in play may differ, and a period would speak of both.
    if graph != proved.heap_graph(subject)? {
        return Ok(None);
    }
    let (values, far) = (Section::new(Rc::clone(&graph), 1, logic.budget)?, Int::new(3).pow(39));
    let seen = (0..3 * LONGEST as i64).map(|shift| value(&values, &far + shift, logic.budget));
    let Some(seen) = seen.collect::<Result<Option<Vec<Int>>>>()? else { return Ok(None) };
    let repeats = |period: &usize| seen.iter().zip(&seen[*period..]).all(|(a, b)| b - a == &seen[*period] - &seen[0]);
    let Some(period) = (1..=LONGEST).find(repeats) else { return Ok(None) };
    let (period, saltus) = (Int::from_usize(period), &seen[period] - &seen[0]);
    let keeps_to_it = Claim::all([
        Claim::accepted(&graph, &[HEAP, VALUE]),
        Claim::accepted(&graph, &[later, its_value]),
        Claim::equal(later, Linear::from(HEAP) + period.clone()),
        Claim::equal(its_value, Linear::from(VALUE) + saltus.clone()),
    ]);
    let has_exception = (!keeps_to_it.about(&[HEAP]) & Claim::at_most(later, HEAP)).about(&[later]);
    let first = logic.least(&!has_exception, &[later])?.and_then(|mut first| first.pop());
    Ok(first.map(|first| Stretch { first, last: None, period, saltus }))
}

/// The graph of the typed heaps in another numeration, which is possible for a periodic law.
pub(super) fn transcribed(proved: &Proved, subject: Subject, numeration: Numeration) -> Result<Option<Rc<Automaton>>> {
    let stretch = periodicity(proved, subject)?.filter(|stretch| stretch.first <= LONGEST as i64);
    let Some(Stretch { first, period, saltus, .. }) = stretch else { return Ok(None) };
    let (budget, periods) = (proved.arena.logic.budget, SPARE[0]);
    let (values, mut cases) = (Section::new(proved.heap_graph(subject)?, 1, budget)?, Vec::new());
    for heap in Interval::new(Int::ZERO, &first + &period - 1).iter() {
        let Some(value) = value(&values, heap.clone(), budget)? else { continue };
        let count = if heap < first { Int::ZERO.into() } else { Linear::from(periods) };
        cases.push(Claim::equal(HEAP, count.times(&period) + heap) & Claim::equal(VALUE, count.times(&saltus) + value));
    }
    Logic::new(numeration, budget).automaton(&Claim::any(cases).for_some(&[periods]), &[HEAP, VALUE]).map(Some)
}
