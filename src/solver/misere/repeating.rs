//! Tame sums where the genera repeat.

use super::{Asked, TameSum, Tameness};
use crate::base::Result;
use crate::exact::{Context, Genus, Referee};
use crate::law::Stretch;
use crate::law::periodic::Cycle;
use crate::law::prove::tameness::code_of;
use crate::moves::{Winning, passing, splits_passing};
use crate::number::Int;
use crate::rules::Part;
use crate::solver::Solution;
use crate::solver::select::add_moves;

pub(super) fn solve(context: Context, mut tameness: Tameness, cycle: Cycle, sum: Asked) -> Result<Solution> {
    let budget = context.budget();
    let genera = sum.parts.iter().map(|part| tameness.genus(cycle, &part.position)).collect::<Result<Vec<Genus>>>()?;
    let tame = TameSum::new(genera, sum.parts);
    let mut solution = tame.solution(tameness.justification.clone());

    let splits = code_of(context).is_some_and(|code| code.splits());
    let first = Int::from_usize(cycle.preperiod.max(1));
    let periodicity = Stretch { first, last: None, period: Int::from_usize(cycle.period), saltus: Int::ZERO };
    let mut referee = Referee::new(context);
    add_moves(&mut solution, sum.typed, sum.query, budget, |index, need| {
        let from = &sum.parts[index].position;
        let wins = |left: &[Part]| tame.is_lost_after(index, left, |it| tameness.genus(cycle, it));
        match from.as_heap() {
            Some(heap) if splits => splits_passing(context, heap, &periodicity, sum.query.extent(need), wins),
            _ => passing(&referee.moves(from)?, need, budget, wins).map(Winning::from),
        }
    })?;
    Ok(solution)
}
