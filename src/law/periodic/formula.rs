//! Periodic values as a person would write them. Illegal heaps take whatever value is simplest.
//!
//! Throughout, `None` means that the formula would be too long to give.

use super::repeat::{ABSENT, Cells, Repeat, WON};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::{if_else, tuple};
use crate::rules::syntax::Expr;

/// A formula longer than this, in bytes, is not given.
pub(crate) const LONGEST: usize = 100_000;
/// Each item of a list takes at least three bytes.
const MOST_ITEMS: usize = LONGEST / 3;
/// Up to this many exceptions are named one by one, where that is shorter than a list.
const MOST_NAMED: usize = 40;
/// Longer periods and preperiods are not even looked at.
const MOST_CELLS: usize = 1 << 21;

/// The formula of `tail`, after whatever exceptions the cells below its first heap make.
pub(crate) fn ultimately<C: Cells>(
    cells: &C,
    tail: &Repeat<C>,
    subject: Subject,
    n: &Expr,
    budget: &Budget,
) -> Result<Option<Expr>> {
    if tail.period.end > MOST_CELLS {
        return Ok(None);
    }
    budget.spend(16 * tail.period.end as u64)?;
    let Some(general) = General::of(tail, subject, n) else { return Ok(None) };
    let exceptions: Vec<(usize, Int)> = (0..tail.period.start)
        .map(|heap| (heap, cells.cell(heap)))
        .filter(|(heap, cell)| *cell != ABSENT && *cell != general.at(&Int::from_usize(*heap)))
        .collect();
    let formula = match subject {
        Subject::Values => value_with_exceptions(general.formula, cells, &exceptions, n),
        Subject::Losing => condition_with_exceptions(general.formula, &exceptions, n),
    };
    Ok(formula.filter(is_printable))
}

/// The formula of a repeat.
pub(crate) fn repeating<C: Cells>(repeat: &Repeat<C>, subject: Subject, n: &Expr) -> Option<Expr> {
    if repeat.period.len() > MOST_CELLS {
        return None;
    }
    Some(General::of(repeat, subject, n)?.formula)
}

/// The formula of some cells that start at the heap `first`.
pub(crate) fn listing(cells: &[Int], first: &Int, subject: Subject, n: &Expr) -> Option<Expr> {
    match subject {
        Subject::Values => indexed(cells, (n - first).simplified()),
        Subject::Losing => {
            let lost = (0..).zip(cells).filter(|(_, cell)| cell.is_zero()).map(|(offset, _)| first + offset);
            among(n, &lost.collect())
        }
    }
}

/// One formula of several, each with the first heap at which it holds, ascending.
pub(crate) fn by_cases(cases: &[(Int, Expr)], n: &Expr) -> Option<Expr> {
    // A long chain would be nested more deeply than the language allows.
    let formula = if cases.len() > MOST_NAMED {
        let (early, late) = cases.split_at(cases.len() / 2);
        if_else(n.less(&late[0].0), by_cases(early, n)?, by_cases(late, n)?)
    } else {
        let distinct = cases.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        distinct.rfold(cases.last()?.1.clone(), |later, pair| if_else(n.less(&pair[1].0), &pair[0].1, later))
    };
    Some(formula).filter(is_printable)
}

fn is_printable(formula: &Expr) -> bool {
    formula.printed_length() <= LONGEST
}

/// A formula for a repeat, and what it gives at every heap: `rows[n % p] + saltus * (n // p)`.
struct General {
    formula: Expr,
    /// `None` where it is won at once.
    rows: Vec<Option<Int>>,
    saltus: Int,
}

impl General {
    fn of<C: Cells>(repeat: &Repeat<C>, subject: Subject, n: &Expr) -> Option<General> {
        let period = repeat.len();
        let saltus = repeat.saltus.clone();
        let periods = repeat.first.div_ceil(&period);
        let start = &periods * &period;
        let cells: Vec<Int> = repeat.opening(&Interval::new(start.clone(), start + &period)).collect();
        let lowered = |cell: &Int| cell - &periods * &saltus;
        if subject == Subject::Values && !cells.contains(&WON) {
            let known: Vec<_> = cells.iter().map(|cell| (*cell != ABSENT).then(|| lowered(cell))).collect();
            let (formula, rows) = if saltus.is_zero() { level(&known, n)? } else { rising(&known, &saltus, n)? };
            return Some(General { formula, rows: rows.into_iter().map(Some).collect(), saltus });
        }
        let filler = Int::new((subject == Subject::Losing).into());
        let rows: Vec<Option<Int>> = (cells.iter())
            .map(|cell| (*cell != WON).then(|| if *cell == ABSENT { filler.clone() } else { lowered(cell) }))
            .collect();
        let residues = |test: &dyn Fn(&Option<Int>) -> bool| -> IntSet {
            (0..).zip(&rows).filter(|(_, row)| test(row)).map(|(residue, _)| Int::new(residue)).collect()
        };
        let formula = match subject {
            Subject::Losing => congruence(&residues(&|row| *row == Some(Int::ZERO)), &period, n)?,
            Subject::Values if saltus.is_zero() => {
                indexed(&rows.iter().map(|row| row.clone().unwrap_or(WON)).collect::<Vec<_>>(), n % &period)?
            }
            Subject::Values => {
                let numbers: Vec<_> = rows.iter().map(|row| Some(row.clone().unwrap_or(Int::ZERO))).collect();
                let won = congruence(&residues(&Option::is_none), &period, n)?;
                if_else(won, WON, rising(&numbers, &saltus, n)?.0)
            }
        };
        Some(General { formula, rows, saltus })
    }

    /// `ABSENT` in place of a negative number, which is no value.
    fn at(&self, heap: &Int) -> Int {
        let period = Int::from_usize(self.rows.len());
        let row = self.rows[heap.mod_floor(&period).saturating_u64() as usize].as_ref();
        let number = row.map(|row| row + heap.div_floor(&period) * &self.saltus);
        number.map_or(WON, |number| if number.is_negative() { ABSENT } else { number })
    }
}

/// The rows that `guess` gives, if they agree with the known ones.
fn fitted(known: &[Option<Int>], guess: impl Fn(i64) -> Int) -> Option<Vec<Int>> {
    let row =
        |(residue, row): (i64, &Option<Int>)| Some(guess(residue)).filter(|it| row.as_ref().is_none_or(|r| r == it));
    (0..).zip(known).map(row).collect()
}

/// A constant, `(n + shift) % period // width`, or a list; and the rows that it gives.
fn level(known: &[Option<Int>], n: &Expr) -> Option<(Expr, Vec<Int>)> {
    let period = known.len() as i64;
    let first = known.iter().flatten().next().cloned().unwrap_or(Int::ZERO);
    if let Some(rows) = fitted(known, |_| first.clone()) {
        return Some((first.into(), rows));
    }
    let is_zero = |residue: i64| known[residue.rem_euclid(period) as usize] == Some(Int::ZERO);
    let width = (0..period).filter(|residue| is_zero(*residue)).count().max(1) as i64;
    for origin in [Some(0), (0..period).find(|it| is_zero(*it) && !is_zero(it - 1))].into_iter().flatten() {
        if let Some(rows) = fitted(known, |residue| Int::new((residue - origin).rem_euclid(period) / width)) {
            let shift = if 2 * origin <= period { -origin } else { period - origin };
            return Some((((n + shift).simplified() % period).over(Int::new(width)), rows));
        }
    }
    let rows: Vec<Int> = known.iter().map(|row| row.clone().unwrap_or(Int::ZERO)).collect();
    (rows.len() <= MOST_ITEMS).then(|| (tuple(&rows).item(n % period), rows))
}

/// `(saltus*n + offset) // period`, or a multiple of `n` or of `n // period` plus a periodic part.
fn rising(known: &[Option<Int>], saltus: &Int, n: &Expr) -> Option<(Expr, Vec<Int>)> {
    let period = Int::from_usize(known.len());
    let common = saltus.gcd(&period);
    let top = saltus.div_floor(&common);
    let bottom = period.div_floor(&common);
    let least = (0..).zip(known).filter_map(|(residue, row)| Some(row.as_ref()? * &bottom - &top * residue));
    let offset = least.max().unwrap_or(Int::ZERO);
    if let Some(rows) = fitted(known, |residue| Int::new(residue).scale(&top, &offset, &bottom)) {
        return Some(((Expr::from(top) * n + offset).simplified().over(bottom), rows));
    }
    let slope = if bottom == 1 { top } else { Int::ZERO };
    let rest: Vec<_> = (0..).zip(known).map(|(residue, row)| Some(row.as_ref()? - &slope * residue)).collect();
    let (periodic, rows) = level(&rest, n)?;
    let trend = if bottom == 1 { Expr::from(&slope) * n } else { Expr::from(saltus) * n.floor_div(period) };
    let rows = (0..).zip(rows).map(|(residue, row)| row + &slope * residue).collect();
    Some(((trend + periodic).simplified(), rows))
}

/// The exceptions one by one, or a list of all the cells up to the last of them.
fn value_with_exceptions(general: Expr, cells: &impl Cells, exceptions: &[(usize, Int)], n: &Expr) -> Option<Expr> {
    let Some((last, _)) = exceptions.last() else { return Some(general) };
    let head: Vec<Int> = (0..=*last).map(|heap| cells.cell(heap)).collect();
    let listed = indexed(&head, n.clone()).map(|head| if_else(n.less(last + 1), head, &general));
    if exceptions.len() > MOST_NAMED {
        return listed;
    }
    let named = exceptions.iter().rfold(general, |later, (heap, cell)| if_else(n.equals(*heap), cell, later));
    [named].into_iter().chain(listed).min_by_key(Expr::printed_length)
}

fn condition_with_exceptions(general: Expr, exceptions: &[(usize, Int)], n: &Expr) -> Option<Expr> {
    let heaps = |is_lost: bool| -> IntSet {
        exceptions.iter().filter(|(_, cell)| cell.is_zero() == is_lost).map(|it| Int::from_usize(it.0)).collect()
    };
    let mut condition = general;
    let won = heaps(false);
    if !won.is_empty() {
        let allowed = !among(n, &won)?;
        condition = if condition == always(n) { allowed } else { condition.and(allowed) };
    }
    let lost = heaps(true);
    if !lost.is_empty() {
        let listed = among(n, &lost)?;
        condition = if condition == never(n) { listed } else { condition.or(listed) };
    }
    Some(condition)
}

fn congruence(residues: &IntSet, period: &Int, n: &Expr) -> Option<Expr> {
    let others = IntSet::from(Interval::new(Int::ZERO, period - 1)).difference(residues);
    match (residues.is_empty(), others.is_empty()) {
        (true, _) => Some(never(n)),
        (_, true) => Some(always(n)),
        _ if others.len() == 1 && *period > 2 => Some(!among(&(n % period), &others)?),
        _ => among(&(n % period), residues),
    }
}

fn never(n: &Expr) -> Expr {
    n.less(0)
}

fn always(n: &Expr) -> Expr {
    n.at_least(0)
}

fn among(number: &Expr, members: &IntSet) -> Option<Expr> {
    (members.intervals().len() <= MOST_ITEMS).then(|| number.is_among(members))
}

/// A list with its index, or the one value that it has.
fn indexed(cells: &[Int], index: Expr) -> Option<Expr> {
    let mut known = cells.iter().filter(|cell| **cell != ABSENT);
    let first = known.next().cloned().unwrap_or(Int::ZERO);
    if known.all(|cell| *cell == first) {
        return Some(first.into());
    }
    let items = cells.iter().map(|cell| if *cell == ABSENT { Int::ZERO } else { cell.clone() });
    (cells.len() <= MOST_ITEMS).then(|| tuple(items).item(index))
}
