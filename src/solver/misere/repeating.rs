//! Tame sums where the genera repeat.
//!
//! A huge heap of a take-and-break game has too many splits to list. It has a small twin, whose
//! winning moves stay winning when whole periods are put back on their parts.

use super::{Asked, TameSum, Tameness};
use crate::base::Result;
use crate::exact::{Context, Genus, Need, Referee};
use crate::law::periodic::Cycle;
use crate::law::prove::tameness::{code_of, extent};
use crate::number::Int;
use crate::rules::{MoveCollector, MoveSet, Part, Position, Sum};
use crate::solver::Solution;
use crate::solver::select::{Winning, add_moves, check_listable, passing};
use crate::solver::solution::Detail;

/// So many periods can be shared evenly among one, two or three parts.
const SHARED_PERIODS: usize = 6;

pub(super) fn solve(context: Context, mut tameness: Tameness, cycle: Cycle, sum: Asked) -> Result<Solution> {
    let (budget, mut referee) = (context.budget(), Referee::new(context));
    let genera = sum.parts.iter().map(|part| tameness.genus(cycle, &part.position)).collect::<Result<Vec<Genus>>>()?;
    let tame = TameSum::new(genera, sum.parts);
    let mut solution = tame.solution(tameness.justification.clone());

    let code = code_of(context).filter(|code| code.splits());
    let least_twin = code.as_ref().map(extent).map(|(parts, take)| parts * (cycle.end() + cycle.period) + take);
    let (stride, is_listed) = (Int::from_usize(SHARED_PERIODS * cycle.period), sum.query.detail == Detail::All);
    add_moves(&mut solution, sum.typed, sum.query, |index, need| {
        let mut winning = |from: &Position, need| {
            passing(&referee.moves(from)?, need, budget, |left| {
                tame.is_lost_after(index, left, |it| tameness.genus(cycle, it))
            })
        };
        let from = &sum.parts[index].position;
        let excess = from.as_heap().zip(least_twin).map(|(heap, least)| heap - Int::from_usize(least));
        let Some((strides, heap)) = excess.map(|it| it.div_floor(&stride)).filter(|it| *it > 2).zip(from.as_heap())
        else {
            return winning(from, need).map(Winning::from);
        };
        let twin = heap - &strides * &stride;
        let small = winning(&twin.clone().into(), Need::All)?;
        let mut count = small.count();
        if need == Need::All {
            // From twin to twin the count is a polynomial of degree 2 at most: Newton's formula.
            let mut later = |by: i64| winning(&(&twin + &stride * by).into(), need).map(|moves| moves.count());
            let (second, third) = (later(1)?, later(2)?);
            let curvature = third - &second * 2 + &count;
            count = &count + (second - &count) * &strides + curvature * (&strides * (&strides - 1)).shr(1);
        }
        if is_listed && count > small.count() {
            check_listable(&count).map_err(|error| error.cure("count them with `--count-moves`"))?;
            return winning(from, need).map(Winning::from);
        }
        Ok(Winning { moves: lifted(&small, &(strides * &stride), cycle, context)?, count })
    })?;
    Ok(solution)
}

/// Each move with the excess put on its largest part, which is what `Prefer::Smallest` wants; and
/// with the excess shared among all its parts that are past the preperiod, for `Prefer::Largest`.
fn lifted(moves: &MoveSet, excess: &Int, cycle: Cycle, context: Context) -> Result<MoveSet> {
    let (mut found, start) = (MoveCollector::new(context.budget()), Int::from_usize(cycle.preperiod.max(1)));
    for left in moves.iter() {
        context.budget().spend(64 * excess.cost())?;
        let copies = |part: &Part| vec![part.position.coordinates()[0].clone(); part.copies.saturating_u64() as usize];
        let heaps: Vec<Int> = left.parts().iter().flat_map(copies).collect();
        for sharing in [1, heaps.iter().filter(|heap| **heap >= start).count()] {
            let (share, mut heaps) = (excess.div_floor(&Int::from_usize(sharing)), heaps.clone());
            heaps.iter_mut().rev().take(sharing).for_each(|heap| *heap += &share);
            found.add(Sum::new(heaps.into_iter().map(Part::from).collect()).into())?;
        }
    }
    Ok(found.finish())
}
