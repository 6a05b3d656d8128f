//! Sums with a range of heaps that is too long to list, such as a winning move may leave.
//!
//! Heaps of one value are alike in normal play. So a law counts the heaps of each value in the range,
//! and one heap of that value, with so many copies, stands for them.

use super::solution::Detail;
use super::{Game, Query, Solution};
use crate::base::{Budget, Result, too_many_heaps};
use crate::exact::{Context, NimSum, NimValue};
use crate::law::ValueSource;
use crate::law::prove::Justification;
use crate::moves::{first_illegal, range_histogram};
use crate::number::{Int, Interval};
use crate::portfolio::{self, Accept, Ask};
use crate::rules::typed::TypedSum;
use crate::rules::{Evaluator, Part, Position, Prefer};

impl Game {
    /// Each range counts as one part, whose value is the nim-sum of its heaps. `solve` solves a sum without ranges.
    pub(crate) fn solve_with_ranges(
        &self,
        sum: &TypedSum,
        query: &Query,
        budget: &Budget,
        solve: impl FnOnce(&[Part], &Query) -> Result<Solution>,
    ) -> Result<Solution> {
        if sum.ranges.is_empty() {
            return solve(&sum.parts, query);
        }
        let rules = self.rules();
        let is_plain_game = !rules.misere && rules.win.is_empty() && rules.start.is_empty();
        if !is_plain_game || query.detail > Detail::Move || query.prefer.is_some() || query.wants_workings {
            let scope = "a longer range can be solved only for its winner and one move, in normal play with no `start` or `win`";
            return Err(too_many_heaps().note(scope));
        }
        let evaluator = Evaluator::new(rules, budget);
        let mut parts = Vec::new();
        // For each of those, the index of the typed part that it comes from.
        let mut origins = Vec::new();
        let mut weakest = Justification::computed("");
        for (index, part) in sum.parts.iter().enumerate() {
            match sum.ranges.get(&index) {
                Some(heaps) => {
                    evaluator.admitted(&part.position)?;
                    let reduce = |context: Context| representatives(context, heaps, query);
                    let (standing, justification) = self.memory().analysed(&evaluator, Some(&heaps.last), reduce)?;
                    parts.extend(standing);
                    if justification.evidence() >= weakest.evidence() {
                        weakest = justification;
                    }
                }
                None => parts.push(part.clone()),
            }
            origins.resize(parts.len(), index);
        }
        let mut solution = solve(&parts, &query.guess_if(query.guess || weakest.is_conjectured()))?;
        if let Some(winning) = &mut solution.winning_move {
            winning.heap = origins[winning.heap - 1] + 1;
        }
        solution.values = solution.values.map(|values| by_origin(&values, &parts, &origins, sum));
        solution.revise(|own| if weakest.evidence() > own.evidence() { weakest } else { own });
        solution.revise(|justification| justification.unless_in_doubt(&evaluator));
        solution.evidence.admit(query.guess, &solution.reason, || solution.gist())?;
        Ok(solution)
    }
}

fn representatives(context: Context, heaps: &Interval, query: &Query) -> Result<(Vec<Part>, Justification)> {
    if let Some(heap) = first_illegal(context, heaps)? {
        context.evaluator.admitted(&heap.into())?;
    }
    let last = Position::Heap(heaps.last.clone());
    let asked = [&last];
    let ask = Ask::values(&asked, Some(&heaps.last), Accept::guess_if(query.guess));
    let uncounted =
        || too_many_heaps().note("a longer range needs a law that gives its heaps only a few different values");
    let ValueSource::Law(mut known) = portfolio::answer(context, ask)?.source else { return Err(uncounted()) };
    let mut parts = Vec::new();
    for (value, count) in range_histogram(context, &mut known, heaps)?.ok_or_else(uncounted)? {
        let heap = known.law().end_worth(value.number().ok_or_else(uncounted)?, heaps, Prefer::Smallest)?;
        parts.push(Part::new(heap.ok_or_else(uncounted)?.into(), count));
    }
    // Exact methods give up sooner if the largest heap comes first.
    parts.sort_unstable_by(|a, b| b.cmp(a));
    Ok((parts, known.justification()))
}

/// One value for each typed part.
fn by_origin(values: &[NimValue], parts: &[Part], origins: &[usize], sum: &TypedSum) -> Vec<NimValue> {
    let mut totals: Vec<NimSum<Int>> = sum.parts.iter().map(|_| NimSum::new()).collect();
    for ((value, part), origin) in values.iter().zip(parts).zip(origins) {
        let copies = if sum.ranges.contains_key(origin) { &part.copies } else { &Int::ONE };
        totals[*origin].add(value.number().unwrap_or(&Int::ZERO), copies);
    }
    totals.into_iter().map(|total| NimValue::Number(total.value())).collect()
}
