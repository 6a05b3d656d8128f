//! Lists that are longer than the rule's constants.
//!
//! A constant may count places or heaps, as in Moore's nim, and then no shorter list shows what it does.
//! Long lists have many moves, so these hold the least numbers that can show anything. If even they are too
//! large to test, the guess is withheld.

use std::collections::BTreeSet;

use super::Flaw;
use super::probe::{Probe, Test};
use crate::number::Int;
use crate::rules::{Flow, Halt, Position};

/// No longer list is tested.
pub(super) const LONGEST: usize = 1 << 12;
/// Up to here, any sample holds lists of twice a constant's length.
pub(super) const SMALL: i64 = 4;

pub(super) fn past_every_constant(probe: &mut Probe, steps: u64) -> Flow {
    let constants: Vec<usize> = probe.landmarks.numbers.iter().map(|it| it.to_usize().unwrap_or(usize::MAX)).collect();
    let Some(&greatest) = constants.last() else { return Ok(()) };
    let asked = probe.question.asked.iter().filter_map(Position::length).max().unwrap_or(usize::MAX);

    // Where all numbers are 0 or 1, many games are simpler than they are elsewhere.
    let just_past = test_at(probe, greatest.saturating_add(1).min(asked), 2, steps / 2)?;
    let twice = test_at(probe, greatest.saturating_mul(2).min(asked), 1, steps / 4)?;
    let is_tested =
        !matches!(just_past, Test::Incomplete) && (matches!(twice, Test::Passed(_)) || greatest <= SMALL as usize);

    let past = constants.iter().filter(|it| **it < LONGEST).flat_map(|it| [it + 1, 2 * it + 1]);
    let lengths: BTreeSet<usize> = past.collect();
    let share = steps / 4 / lengths.len().max(1) as u64;
    for length in lengths {
        test_at(probe, length, 1, share / 2)?;
        test_at(probe, length, 2, share / 2)?;
    }

    if is_tested || probe.effort.is_parametric {
        return Ok(());
    }
    let constant = probe.landmarks.numbers.last().map(Int::brief).unwrap_or_default();
    probe.fail(Flaw::Untested(format!(
        "it fits short lists, but the rule's constant {constant} may change it for long ones"
    )))
}

/// Tests some lists of this length and the next, with numbers from `least` up. They pass if one of them does.
fn test_at(probe: &mut Probe, length: usize, least: usize, steps: u64) -> Result<Test, Halt> {
    if length > LONGEST {
        return Ok(Test::Incomplete);
    }
    let end = probe.context.budget().spent() + steps;
    let mut best = Test::Skipped;
    for list in [length, length + 1].into_iter().flat_map(|length| low_lists(length, least)) {
        if probe.context.budget().spent() >= end {
            break;
        }
        best = match (best, probe.play_from(list, steps / 2)?) {
            (best @ Test::Passed(_), _) | (best, Test::Skipped) => best,
            (_, test) => test,
        };
    }
    Ok(best)
}

/// Equal, nearly equal, alternating and ascending, so that some are legal under most rules.
fn low_lists(length: usize, least: usize) -> [Position; 4] {
    let is_last = |place: usize| usize::from(place + 1 == length);
    let list = |rise: &dyn Fn(usize) -> usize| {
        Position::Tuple((0..length).map(|place| Int::from_usize(least + rise(place))).collect())
    };
    [list(&|_| 0), list(&is_last), list(&|place| place % 2), list(&|place| place + is_last(place))]
}
