//! The simplest rule for a short sequence with gaps: the values by some feature of the heap, or by run.

use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::law::find::branch::Branch;
use crate::law::periodic::repeat::ABSENT;
use crate::law::periodic::{Repeat, formula};
use crate::number::Int;
use crate::rules::syntax::Expr;

/// The most cells that a rule may name: its preperiod and its period.
const LARGEST: usize = 12;
/// The last index at which a period may start.
const LATEST: usize = 256;

/// A constant, or an arithmetic period in `index`, that the sequence confirms on more than twice as
/// many members as it names. The known members come with their indices, ascending.
pub(super) fn fit(known: &[(usize, i64)], index: &Expr, subject: Subject, budget: &Budget) -> Result<Option<Branch>> {
    match known.first() {
        Some((_, first)) if known.iter().all(|(_, value)| value == first) => return Ok(Some(Branch::Constant(*first))),
        _ => budget.spend(64 + known.len() as u64)?,
    }
    let origin = known.first().map_or(0, |(at, _)| *at);
    for size in (1..=LARGEST).take_while(|size| 2 * size + 2 <= known.len()) {
        for period in (1..=size).rev() {
            let preperiod = if period == size { 0 } else { origin + size - period };
            let rest = &known[known.partition_point(|(at, _)| *at < preperiod)..];
            let Some((rows, saltus)) = repeating(rest, preperiod, period).filter(|(rows, saltus)| {
                let may_rise = subject == Subject::Values && rest.iter().all(|(_, value)| *value >= 0);
                (*saltus == 0 || may_rise) && rest.len() >= 2 * rows.iter().flatten().count() + 2
            }) else {
                continue;
            };
            // The printer takes negative cells for marks, so the rows are given from where they are not.
            let periods = if saltus > 0 {
                rows.iter().flatten().map(|row| (saltus - 1 - row) / saltus).max().unwrap_or(0).max(0)
            } else {
                0
            };
            if preperiod + periods as usize * period > LATEST {
                continue;
            }
            let start = preperiod + periods as usize * period;
            let head =
                (0..start).map(|at| known.binary_search_by_key(&at, |(at, _)| *at).ok().map(|found| known[found].1));
            let cells: Vec<Int> = head
                .chain(rows.iter().map(|row| Some((*row)? + periods * saltus)))
                .map(|it| it.map_or(ABSENT, Int::new))
                .collect();
            let tail = Repeat {
                first: Int::from_usize(start),
                cells: &cells,
                period: start..cells.len(),
                saltus: Int::new(saltus),
            };
            return Ok(formula::ultimately(&cells, &tail, subject, index, budget)?.map(Branch::Formula));
        }
    }
    Ok(None)
}

/// Whether these members alone rule out every period.
pub(super) fn is_wild(known: &[(usize, i64)]) -> bool {
    let late = known.get(LARGEST..).unwrap_or_default();
    late.len() > LARGEST && (1..=LARGEST).all(|period| repeating(late, 0, period).is_none())
}

/// The first period's values, and the saltus, if all the members keep them.
fn repeating(members: &[(usize, i64)], start: usize, period: usize) -> Option<(Vec<Option<i64>>, i64)> {
    let (mut firsts, mut saltus) = (vec![None; period], None);
    for (at, value) in members {
        let (class, periods) = ((at - start) % period, ((at - start) / period) as i64);
        let (first_periods, first) = *firsts[class].get_or_insert((periods, *value));
        if periods > first_periods {
            let saltus = *saltus.get_or_insert((value - first) / (periods - first_periods));
            if saltus < 0 || *value != first + saltus * (periods - first_periods) {
                return None;
            }
        }
    }
    let saltus = saltus.unwrap_or(0);
    Some((firsts.iter().map(|first| first.map(|(periods, value)| value - periods * saltus)).collect(), saltus))
}
