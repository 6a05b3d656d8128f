//! What repeats: a pattern among the latest cells, which is a guess for `leap` to prove, or an echo
//! of whole parts, which is proved here.

use super::sequence::{Kind, Sequence};
use crate::base::{Budget, Result};
use crate::number::{Int, Interval};
use crate::shape::{End, Phase};

/// The end of some cells repeats: from the index `start`, with this period and saltus.
pub(super) struct Pattern {
    pub start: usize,
    pub period: usize,
    pub saltus: Int,
}

/// The pattern that has recurred for longest among the `latest` cells, with or without a saltus.
pub(super) fn pattern(cells: &[Int], latest: usize, rises: bool, budget: &Budget) -> Result<Option<Pattern>> {
    let back = |distance: usize| &cells[cells.len() - 1 - distance];
    let key = |distance: usize| if rises { back(distance) - back(distance + 1) } else { back(distance).clone() };
    let (len, mut lease) = (latest.min(cells.len() - usize::from(rises)), budget.lease());
    budget.spend(8 * len as u64)?;
    // Knuth, Morris and Pratt's borders, of the cells in reverse.
    let mut borders = Vec::new();
    lease.reserve(&mut borders, len + 1)?;
    borders.push(0);
    for index in 1..len {
        let (next, mut border) = (key(index), borders[index - 1]);
        while border > 0 && key(border) != next {
            border = borders[border - 1];
        }
        borders.push(border + usize::from(key(border) == next));
    }
    let best = borders.iter().enumerate().max_by_key(|(_, border)| **border).filter(|(_, border)| **border > 0);
    let Some(period) = best.map(|(index, border)| index + 1 - border) else { return Ok(None) };
    let saltus = back(0) - back(period);
    let recurs =
        |index: &usize| !(rises && cells[*index].is_negative()) && &cells[*index] + &saltus == cells[index + period];
    let recurring = (0..cells.len() - period).rev().take_while(recurs).count();
    let is_plausible = !rises || (saltus > 0 && recurring >= period);
    Ok(is_plausible.then(|| Pattern { start: cells.len() - period - recurring, period, saltus }))
}

/// A period with which the sequence repeats to the end of the phase: all that the next heaps can
/// reach has occurred that far before. The ends of like parts are tried as landmarks.
pub(super) fn echo(sequence: &Sequence, phase: &Phase) -> Result<Option<Int>> {
    let likeness = |index: &usize| match &sequence.parts[*index].kind {
        Kind::Repeat { period, saltus } => Some((period.len(), saltus)),
        _ => None,
    };
    let end = |index: usize| &sequence.parts[index + 1].first;
    let closed = |below: usize| (0..below).rev().filter(|index| likeness(index).is_some());
    let (next, floor, open) = (&sequence.end, &sequence.end - phase.reach(), sequence.parts.len() - 1);
    sequence.budget.spend(8 * open as u64)?;
    // The latest part may be one of many short ones that a longer pattern is about to replace.
    let in_reach = closed(open).take_while(|index| *end(*index) >= floor);
    let (latest, longest) =
        (closed(open).next(), in_reach.min_by_key(|index| &sequence.parts[*index].first - end(*index)));
    for landmark in longest.filter(|_| longest != latest).into_iter().chain(latest) {
        for earlier in closed(landmark).filter(|index| likeness(index) == likeness(&landmark)) {
            sequence.budget.spend(16 * next.cost())?;
            let period = end(landmark) - end(earlier);
            if next - &period < phase.first {
                break;
            }
            if period.mod_floor(&phase.modulus()).is_zero()
                && sequence.repeats_since(&(next - 1), &period, &Int::ZERO, &floor)? <= floor
                && are_saturated(sequence, phase, &period)?
            {
                return Ok(Some(period));
            }
        }
    }
    Ok(None)
}

/// Whether no span shrinks, and those that grow gain no new value in an echo of this period.
fn are_saturated(sequence: &Sequence, phase: &Phase, period: &Int) -> Result<bool> {
    for span in phase.spans() {
        match (&span.low, &span.high) {
            (End::Back(_), End::Fixed(_)) => return Ok(false),
            (End::Fixed(_), End::Back(_)) => {
                let heaps = span.at(&(&sequence.end - period));
                let coming = Interval::new(heaps.last.clone(), &sequence.end - 1);
                if heaps.is_empty() || !sequence.values_in(&coming)?.difference(&sequence.values_in(&heaps)?).is_empty()
                {
                    return Ok(false);
                }
            }
            _ => {}
        }
    }
    Ok(true)
}
