//! A guess for tuples in which all numbers but one are capped: that each row of values is periodic in the
//! end, perhaps with a saltus, as the rows of Wythoff's game are. A short table shows such a period, where
//! it would take a long one to show the states of its automaton.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::Grounds;
use super::model::{VALUE, position};
use crate::automata::{Automaton, Claim, Linear, Var};
use crate::base::Result;
use crate::exact::Method;
use crate::exact::table::Values;
use crate::law::Subject;
use crate::law::periodic::Cycle;
use crate::number::Int;

/// The most rows, and the shortest and the longest table of each that is looked at.
const ROWS: usize = 64;
const LENGTHS: std::ops::RangeInclusive<usize> = 32..=1 << 12;

/// The graph of the values, if every row of this length spends at least its second half repeating.
pub(super) fn guess(
    arena: &Arena,
    grounds: &Grounds,
    stage: usize,
    length: usize,
    oracle: &mut dyn Method,
) -> Result<Option<Rc<Automaton>>> {
    let (logic, caps) = (&arena.logic, &grounds.caps[stage]);
    let free: Vec<usize> = (0..caps.len()).filter(|place| caps[*place].is_none()).collect();
    let count = caps.iter().flatten().fold(1usize, |count, cap| count.saturating_mul(*cap as usize + 1));
    let &[free] = &free[..] else { return Ok(None) };
    let is_plain = arena.model.stages[stage].legal.is(true) && caps.len() > 1;
    if !is_plain || count > ROWS || !LENGTHS.contains(&length) {
        return Ok(None);
    }
    let mut rows = Vec::new();
    for mut index in 0..count {
        let mut take = |side: usize| {
            let number = index % side;
            index /= side;
            Int::from_usize(number)
        };
        let numbers: Vec<Int> = caps.iter().map(|cap| take(cap.map_or(1, |cap| cap as usize + 1))).collect();
        let Some(values) = row(arena, numbers.clone(), free, length, oracle)? else { return Ok(None) };
        let cycle = Cycle::suggested_with_saltus(&values, length / 2, logic.budget)?;
        let Some(cycle) = cycle.filter(|cycle| 4 * cycle.period <= length) else { return Ok(None) };
        rows.push((numbers, values, cycle));
    }
    let mut claims = Vec::new();
    for (numbers, values, cycle) in rows {
        let fixed = (0..).zip(numbers).filter(|(var, _)| *var != free as Var);
        let is_row = Claim::all(fixed.map(|(var, number): (Var, _)| Claim::equal(var, number)));
        claims.push(is_row & logic.settled(&follows(arena, free as Var, &values, cycle)?)?);
    }
    let graph = arena.in_any_order(stage, &Claim::any(claims), &[VALUE])? & grounds.domain(arena, stage);
    logic.automaton(&graph, &Candidate::tracks(Subject::Values, Some(caps.len()))).map(Some)
}

/// The values as the number at the place `free` runs from 0, unless one is no small number.
fn row(
    arena: &Arena,
    mut numbers: Vec<Int>,
    free: usize,
    length: usize,
    oracle: &mut dyn Method,
) -> Result<Option<Values>> {
    let mut values = Values::new(arena.logic.budget);
    for number in 0..length {
        numbers[free] = Int::from_usize(number);
        let mut in_play = numbers.clone();
        if arena.model.symmetric {
            in_play.sort_unstable();
        }
        arena.logic.budget.spend(16)?;
        let value = oracle.value(&position(Some(in_play.len()), in_play))?;
        let Some(value) = value.number().and_then(Int::word).filter(|it| *it < 1 << 30) else { return Ok(None) };
        values.push(value as u32)?;
    }
    Ok(Some(values))
}

/// `VALUE` is what the table and its cycle give at `number`.
fn follows(arena: &Arena, number: Var, values: &Values, cycle: Cycle) -> Result<Claim> {
    let point = |index: usize| vec![Int::from_usize(index), Int::new(values.get(index).into())];
    let head = arena.logic.one_of(&(0..cycle.preperiod).map(point).collect::<Vec<_>>(), &[number, VALUE])?;
    let (period, saltus) = (Int::from_usize(cycle.period), Int::new(cycle.saltus.into()));
    let on_line = |index: usize| {
        let run = Linear::from(number) - Int::from_usize(index);
        let rise = Linear::from(VALUE) - Int::new(values.get(index).into());
        Claim::multiple_of(&run, &period) & Claim::equal(rise.times(&period), run.times(&saltus))
    };
    let tail = Claim::any((cycle.preperiod..cycle.end()).map(on_line));
    Ok(head | (Claim::at_most(Int::from_usize(cycle.preperiod), number) & tail))
}
