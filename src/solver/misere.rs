//! Sums in misère play.

use super::select::{add_moves, moves_worth, passing};
use super::{Query, Solution, choose, top_heap};
use crate::base::Result;
use crate::exact::{Context, Method, Misere, NimValue, Referee};
use crate::rules::Part;

pub(super) fn solve(context: Context, typed: &[Part], parts: &[Part], query: &Query) -> Result<Solution> {
    let mut referee = Referee::new(context);
    // One position that never splits stays one position, and needs no search of sums.
    if let ([Part { position, copies }], false) = (parts, context.rules().may_split())
        && *copies == 1
    {
        let lost = NimValue::small(0);
        let (mut method, values) = choose::values(context, &[position], top_heap([position]), true)?;
        let mut solution = Solution::new(values[0] != lost, method.evidence(), method.reason());
        add_moves(&mut solution, typed, query, |_, need| {
            moves_worth(&mut *method, &referee.moves(position)?, &0.into(), need, context.budget())
        })?;
        return Ok(solution);
    }
    let mut misere = Misere::new(context)?;
    let is_lost = misere.is_lost(parts).map_err(|error| error.known(|| misere.reach().unwrap_or_default()))?;
    let mut solution = Solution::new(!is_lost, misere.evidence(), misere.reason());
    add_moves(&mut solution, typed, query, |index, need| {
        let stays = Part::new(parts[index].position.clone(), &parts[index].copies - 1);
        let others = || parts[..index].iter().chain(&parts[index + 1..]).chain([&stays]);
        passing(&referee.moves(&parts[index].position)?, need, context.budget(), |left| {
            misere.is_lost(others().chain(left))
        })
    })?;
    Ok(solution)
}
