//! Tables that repeat along each of a few axes, perhaps after a start and with a saltus. The axes
//! are the coordinates, or else run along a ray from the corner and away from it.

use rustc_hash::FxHashMap;

use super::super::guess::Guess;
use super::super::sample::Row;
use super::super::synthesis::holds;
use super::super::term::{Binary, Fold, List, Op, Term, Unary};
use super::{Material, coordinates};
use crate::base::{Budget, Result};
use crate::law::Subject;

const AXES: usize = 4;
/// The most entries of a table.
const ENTRIES: i64 = 1 << 12;
const RAYS: [(i64, i64); 7] = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)];

type Cell = [i64; AXES];

/// From `start` on, a step of `period` adds `saltus`.
struct Repetition {
    start: i64,
    period: i64,
    saltus: i64,
}

pub(super) fn fit(material: &Material) -> Result<Option<Guess>> {
    let (rows, axes) = (material.sample.rows.iter().collect::<Vec<_>>(), coordinates::all(material));
    let on = |rows: &[&Row], axes: &[Term]| table(rows, axes, material.sample.subject, material.budget);
    let found = |term| Ok(Some(Guess::new("periodic", term)));
    let by_rank = match &axes[..] {
        [a, b] => vec![a.binary(Binary::Min, b), a.minus(b).unary(Unary::Abs)],
        _ => (0..axes.len() as i64).map(|rank| List::Whole.sorted().gaps(0, 0).fold_with(Fold::At, rank)).collect(),
    };
    for axes in [&axes, &by_rank] {
        if let Some(term) = on(&rows, axes)? {
            return found(term);
        }
    }
    let [a, b] = &axes[..] else { return Ok(None) };
    for (u, v) in RAYS {
        let (is_above, mut sides) = (a.over(u).at_most(b.over(v)), [Vec::new(), Vec::new()]);
        for row in &rows {
            sides[usize::from(holds(&is_above, row, material.budget)? != Some(true))].push(*row);
        }
        if let Some(above) = on(&sides[0], &[a.clone(), b.minus(Term::from(v).times(a.over(u)))])?
            && let Some(below) = on(&sides[1], &[b.clone(), a.minus(Term::from(u).times(b.over(v)))])?
        {
            return found(is_above.choose(&above, &below));
        }
    }
    Ok(None)
}

/// A term that looks the targets up, if they repeat along every axis within a third of its reach.
pub(super) fn table(rows: &[&Row], axes: &[Term], subject: Subject, budget: &Budget) -> Result<Option<Term>> {
    let (mut cells, mut lease) = (FxHashMap::default(), budget.lease());
    lease.grow(96 * rows.len() as u64)?;
    for row in rows {
        let mut cell = [0; AXES];
        for (place, axis) in axes.iter().enumerate() {
            budget.spend(6 + axis.steps(&row.numbers))?;
            match (cell.get_mut(place), axis.at(row.point(budget)).and_then(|it| it.word())) {
                (Some(slot), Some(number @ 0..)) => *slot = number,
                _ => return Ok(None),
            }
        }
        if *cells.entry(cell).or_insert(row.target) != row.target {
            return Ok(None);
        }
    }
    let mut repetitions = Vec::new();
    for axis in 0..axes.len() {
        let Some(repetition) = Repetition::along(axis, &cells, subject, budget)? else { return Ok(None) };
        repetitions.push(repetition);
    }
    let size: i64 = repetitions.iter().map(Repetition::len).product();
    if size > ENTRIES.min(cells.len() as i64 / 3) {
        return Ok(None);
    }
    let mut entries = vec![0; size as usize];
    for (cell, target) in &cells {
        let along = || repetitions.iter().zip(cell);
        let index = along().fold(0, |index, (it, x)| index * it.len() + x - it.laps(*x) * it.period);
        entries[index as usize] = target - along().map(|(it, x)| it.laps(*x) * it.saltus).sum::<i64>();
    }
    let along = || repetitions.iter().zip(axes);
    let index = along().fold(Term::from(0), |index, (it, x)| Term::from(it.len()).times(index).plus(it.class(x)));
    let entry = if size == 1 { entries[0].into() } else { Term::new(Op::Table(entries), [index]) };
    Ok(Some(match subject {
        Subject::Values => along().fold(entry, |value, (it, x)| value.plus(it.rise(x))),
        Subject::Losing => entry.equals(1),
    }))
}

impl Repetition {
    fn along(axis: usize, cells: &FxHashMap<Cell, i64>, subject: Subject, budget: &Budget) -> Result<Option<Self>> {
        let limit = cells.keys().map(|cell| cell[axis] + 1).max().unwrap_or(0) / 3;
        'periods: for period in 1..=limit {
            let rises = || {
                cells.iter().filter_map(|(cell, target)| {
                    let mut next = *cell;
                    next[axis] += period;
                    Some((cell[axis], cells.get(&next)? - target))
                })
            };
            let late = rises().find(|(x, _)| *x >= limit).filter(|_| subject == Subject::Values);
            let (mut start, saltus) = (0, late.map_or(0, |(_, rise)| rise));
            for (x, rise) in rises() {
                budget.spend(10)?;
                start = if rise == saltus { start } else { start.max(x + 1) };
                if start + period > limit {
                    continue 'periods;
                }
            }
            return Ok(Some(Repetition { start, period, saltus }));
        }
        Ok(None)
    }

    fn len(&self) -> i64 {
        self.start + self.period
    }

    fn laps(&self, x: i64) -> i64 {
        (x - self.start).max(0) / self.period
    }

    /// The place in the table.
    fn class(&self, x: &Term) -> Term {
        let repeated = x.minus(self.start).modulo(self.period).plus(self.start);
        if self.start == 0 { repeated } else { x.binary(Binary::Min, repeated) }
    }

    /// What the saltus has added.
    fn rise(&self, x: &Term) -> Term {
        let beyond = if self.start == 0 { x.clone() } else { x.minus(self.start).binary(Binary::Max, 0) };
        Term::from(self.saltus).times(beyond.over(self.period))
    }
}
