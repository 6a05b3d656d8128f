//! Periodic values as a person would write them. Illegal heaps take whatever value is simplest.

use super::repeat::{ABSENT, Cells, Repeat, WON};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::law::notation::{bracketed, membership, plus, tuple};
use crate::number::{Int, IntSet, Interval};

/// A formula longer than this, in bytes, is not given.
pub(crate) const LONGEST: usize = 100_000;
/// Up to this many exceptions are named one by one, where that is shorter than a list.
const MOST_NAMED: usize = 40;
/// Longer periods and preperiods are not even looked at.
const MOST_CELLS: usize = 1 << 21;

/// The formula of `tail`, after whatever exceptions the cells below its first heap make.
pub(crate) fn ultimately<C: Cells>(
    cells: &C,
    tail: &Repeat<C>,
    subject: Subject,
    n: &str,
    budget: &Budget,
) -> Result<Option<String>> {
    if tail.period.end > MOST_CELLS {
        return Ok(None);
    }
    budget.spend(16 * tail.period.end as u64)?;
    let general = General::of(tail, subject, n);
    let exceptions: Vec<(usize, Int)> = (0..tail.period.start)
        .map(|heap| (heap, cells.cell(heap)))
        .filter(|(heap, cell)| *cell != ABSENT && *cell != general.at(&Int::from_usize(*heap)))
        .collect();
    let text = match (exceptions.last(), subject) {
        (None, _) => general.text,
        (Some(_), Subject::Losing) => {
            let heaps = |lost: bool| -> IntSet {
                exceptions.iter().filter(|(_, cell)| cell.is_zero() == lost).map(|it| Int::from_usize(it.0)).collect()
            };
            with_exceptions(general.text, &heaps(true), &heaps(false), n)
        }
        (Some((last, _)), Subject::Values) => {
            let head: Vec<Int> = (0..=*last).map(|heap| cells.cell(heap)).collect();
            let mut head = format!("{} if {n} < {} else ", indexed(&head, n), last + 1);
            if exceptions.len() <= MOST_NAMED {
                let named: String =
                    exceptions.iter().map(|(at, cell)| format!("{cell} if {n} == {at} else ")).collect();
                head = if named.len() <= head.len() { named } else { head };
            }
            head + &general.text
        }
    };
    Ok(Some(text).filter(|text| text.len() <= LONGEST))
}

/// The formula of a repeat, or `None` if its period is too long.
pub(crate) fn repeating<C: Cells>(repeat: &Repeat<C>, subject: Subject, n: &str) -> Option<String> {
    (repeat.period.len() <= MOST_CELLS).then(|| General::of(repeat, subject, n).text)
}

/// The formula of some cells that start at the heap `first`.
pub(crate) fn listing(cells: &[Int], first: &Int, subject: Subject, n: &str) -> String {
    match subject {
        Subject::Values => indexed(cells, &plus(n, &-first)),
        Subject::Losing => {
            let lost = (0..).zip(cells).filter(|(_, cell)| cell.is_zero()).map(|(offset, _)| first + offset);
            let lost: IntSet = lost.collect();
            if lost.is_empty() { never(n) } else { membership(n, &lost, true) }
        }
    }
}

/// One formula of several, each with the first heap at which it holds, ascending.
pub(crate) fn by_cases(cases: &[(Int, String)], n: &str) -> Option<String> {
    let closed = |text: String| if text.contains(" if ") { format!("({text})") } else { text };
    // A long chain would be nested more deeply than the language allows.
    let text = if cases.len() > MOST_NAMED {
        let (early, late) = cases.split_at(cases.len() / 2);
        format!("({}) if {n} < {} else {}", by_cases(early, n)?, late[0].0, by_cases(late, n)?)
    } else {
        let distinct = cases.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        let earlier = distinct.map(|pair| format!("{} if {n} < {} else ", closed(pair[0].1.clone()), pair[1].0));
        earlier.collect::<String>() + &cases.last()?.1
    };
    Some(text).filter(|text| text.len() <= LONGEST)
}

/// A formula for a repeat, and what it gives at every heap: `rows[n % p] + saltus * (n // p)`.
struct General {
    text: String,
    /// `None` where it is won at once.
    rows: Vec<Option<Int>>,
    saltus: Int,
}

impl General {
    fn of<C: Cells>(repeat: &Repeat<C>, subject: Subject, n: &str) -> General {
        let (period, saltus) = (repeat.len(), repeat.saltus.clone());
        let periods = repeat.first.div_ceil(&period);
        let start = &periods * &period;
        let cells: Vec<Int> = repeat.opening(&Interval::new(start.clone(), start + &period)).collect();
        let lowered = |cell: &Int| cell - &periods * &saltus;
        if subject == Subject::Values && !cells.contains(&WON) {
            let known: Vec<_> = cells.iter().map(|cell| (*cell != ABSENT).then(|| lowered(cell))).collect();
            let (text, rows) = if saltus.is_zero() { level(&known, n) } else { rising(&known, &saltus, n) };
            return General { text, rows: rows.into_iter().map(Some).collect(), saltus };
        }
        let filler = Int::new((subject == Subject::Losing).into());
        let rows: Vec<Option<Int>> = (cells.iter())
            .map(|cell| (*cell != WON).then(|| if *cell == ABSENT { filler.clone() } else { lowered(cell) }))
            .collect();
        let residues = |test: &dyn Fn(&Option<Int>) -> bool| -> IntSet {
            (0..).zip(&rows).filter(|(_, row)| test(row)).map(|(residue, _)| Int::new(residue)).collect()
        };
        let text = match subject {
            Subject::Losing => congruence(&residues(&|row| *row == Some(Int::ZERO)), &period, n),
            Subject::Values if saltus.is_zero() => {
                indexed(&rows.iter().map(|row| row.clone().unwrap_or(WON)).collect::<Vec<_>>(), &modulo(n, &period))
            }
            Subject::Values => {
                let numbers: Vec<Int> = rows.iter().map(|row| row.clone().unwrap_or(Int::ZERO)).collect();
                let won = congruence(&residues(&Option::is_none), &period, n);
                let number = rising(&numbers.into_iter().map(Some).collect::<Vec<_>>(), &saltus, n).0;
                format!("-1 if {won} else {number}")
            }
        };
        General { text, rows, saltus }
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

/// A constant, `(n + shift) % period // width`, or a list.
fn level(known: &[Option<Int>], n: &str) -> (String, Vec<Int>) {
    let period = known.len() as i64;
    let first = known.iter().flatten().next().cloned().unwrap_or(Int::ZERO);
    if let Some(rows) = fitted(known, |_| first.clone()) {
        return (first.to_string(), rows);
    }
    let is_zero = |residue: i64| known[residue.rem_euclid(period) as usize] == Some(Int::ZERO);
    let width = (0..period).filter(|residue| is_zero(*residue)).count().max(1) as i64;
    for origin in [Some(0), (0..period).find(|it| is_zero(*it) && !is_zero(it - 1))].into_iter().flatten() {
        if let Some(rows) = fitted(known, |residue| Int::new((residue - origin).rem_euclid(period) / width)) {
            let shift = if 2 * origin <= period { -origin } else { period - origin };
            return (over(&modulo(&bracketed(&plus(n, &Int::new(shift))), &Int::new(period)), width), rows);
        }
    }
    let rows: Vec<Int> = known.iter().map(|row| row.clone().unwrap_or(Int::ZERO)).collect();
    (format!("{}[{n} % {period}]", tuple(rows.iter().take(LONGEST))), rows)
}

/// `(saltus*n + offset) // period`, or a multiple of `n` or of `n // period` plus a periodic part.
fn rising(known: &[Option<Int>], saltus: &Int, n: &str) -> (String, Vec<Int>) {
    let period = Int::from_usize(known.len());
    let common = saltus.gcd(&period);
    let (top, bottom) = (saltus.div_floor(&common), period.div_floor(&common));
    let least = (0..).zip(known).filter_map(|(residue, row)| Some(row.as_ref()? * &bottom - &top * residue));
    let offset = least.max().unwrap_or(Int::ZERO);
    if let Some(rows) = fitted(known, |residue| Int::new(residue).scale(&top, &offset, &bottom)) {
        let line = plus(&times(&top, n), &offset);
        return (if bottom == 1 { line } else { format!("{} // {bottom}", bracketed(&line)) }, rows);
    }
    let slope = if bottom == 1 { top } else { Int::ZERO };
    let rest: Vec<_> = (0..).zip(known).map(|(residue, row)| Some(row.as_ref()? - &slope * residue)).collect();
    let (periodic, rows) = level(&rest, n);
    let trend = if bottom == 1 { times(&slope, n) } else { times(saltus, &format!("({n} // {period})")) };
    (format!("{trend} + {periodic}"), (0..).zip(rows).map(|(residue, row)| row + &slope * residue).collect())
}

fn with_exceptions(general: String, lost: &IntSet, won: &IntSet, n: &str) -> String {
    let mut text = general;
    if !won.is_empty() {
        let allowed = membership(n, won, false);
        text = if text == always(n) { allowed } else { format!("{text} and {allowed}") };
    }
    if !lost.is_empty() {
        let listed = membership(n, lost, true);
        text = if text == never(n) { listed } else { format!("{text} or {listed}") };
    }
    text
}

fn congruence(residues: &IntSet, period: &Int, n: &str) -> String {
    let others = IntSet::from(Interval::new(Int::ZERO, period - 1)).difference(residues);
    match (residues.is_empty(), others.is_empty()) {
        (true, _) => never(n),
        (_, true) => always(n),
        _ if others.len() == 1 && *period > 2 => membership(&modulo(n, period), &others, false),
        _ => membership(&modulo(n, period), residues, true),
    }
}

fn never(n: &str) -> String {
    format!("{n} < 0")
}

fn always(n: &str) -> String {
    format!("{n} >= 0")
}

/// A list with its index, or the one value that it has.
fn indexed(cells: &[Int], index: &str) -> String {
    let mut known = cells.iter().filter(|cell| **cell != ABSENT);
    let first = known.next().cloned().unwrap_or(Int::ZERO);
    if known.all(|cell| *cell == first) {
        return first.to_string();
    }
    let items = cells.iter().take(LONGEST).map(|cell| if *cell == ABSENT { Int::ZERO } else { cell.clone() });
    format!("{}[{index}]", tuple(items))
}

fn times(factor: &Int, term: &str) -> String {
    if *factor == 1 { term.into() } else { format!("{factor}*{term}") }
}

fn modulo(term: &str, period: &Int) -> String {
    format!("{term} % {period}")
}

fn over(term: &str, divisor: i64) -> String {
    if divisor == 1 { term.into() } else { format!("{term} // {divisor}") }
}
