//! Amounts that resonate with the period of a guess: taking one would keep a value.
//!
//! Under a periodic guess only an amount's remainder matters. So the first member of an endless set that
//! has each remainder speaks for all the others, however far out it lies.

use rustc_hash::FxHashSet;

use super::Flaw;
use super::probe::{Probe, Test};
use crate::base::Result;
use crate::law::{Stretch, Subject};
use crate::number::{Int, Interval, Sequence};
use crate::rules::{Flow, Halt};

/// No table shows a longer period.
const LONGEST_PERIOD: usize = 1 << 19;
/// The steps for the members of one set, which must all be seen.
const SEQUENCE_STEPS: u64 = 1 << 24;
/// How many resonant members of one set are tested. If moves take them, the first shows it.
const TESTED: usize = 4;

/// One period of the guess.
struct Period {
    first: Int,
    /// The value that no move may keep, for each heap from `first`.
    forbidden: Vec<Option<i64>>,
}

pub(super) fn attack(probe: &mut Probe) -> Flow {
    let steps = probe.effort.aims;
    let Some(period) = probe.within(steps / 4, |probe| Ok(Period::of(probe)?))?.flatten() else { return Ok(()) };
    probe.within(steps / 8, |probe| at_constants(probe, &period, steps / 64))?;
    for sequence in probe.landmarks.sequences.clone() {
        let is_tested = probe.within(SEQUENCE_STEPS, |probe| at_sequence(probe, &period, &sequence))? == Some(true);
        // With an open parameter, its small values have shown what the set does.
        if !is_tested && !probe.effort.is_parametric {
            return probe.fail(period.untested("a member of an endless set"));
        }
    }
    Ok(())
}

fn at_constants(probe: &mut Probe, period: &Period, steps: u64) -> Flow {
    // After a `start` only a search can test a heap, so the mex condition will not show the fault elsewhere either.
    let must_test =
        !probe.context.rules().start.is_empty() && period.forbidden.len() > 1 && !probe.effort.is_parametric;
    for constant in probe.landmarks.numbers.clone().iter().rev() {
        let Some(heap) = period.heap_kept_by(constant, probe)? else { continue };
        if is_wanted(probe, &heap) && matches!(probe.test(&heap.into(), steps)?, Test::Incomplete) && must_test {
            return probe.fail(period.untested(&format!("the rule's constant {}", constant.brief())));
        }
    }
    Ok(())
}

/// Whether the heap is beyond the table, and within the question.
fn is_wanted(probe: &Probe, heap: &Int) -> bool {
    probe.question.top().is_none_or(|top| heap <= top)
        && probe.report.checked_to.as_ref().is_none_or(|last| heap > last)
}

/// Whether every resonant member that was found could be tested.
fn at_sequence(probe: &mut Probe, period: &Period, sequence: &Sequence) -> Result<bool, Halt> {
    let length = period.forbidden.len();
    let top = probe.question.top();
    // Modulo m, the Fibonacci numbers repeat within 6m members, and the other sequences sooner.
    let members = sequence.members().into_iter().flatten().take(6 * length + 64);
    let mut remainders = FxHashSet::default();
    let mut tested = 0;
    for member in members.take_while(|member| top.is_none_or(|top| member <= top)) {
        probe.context.budget().spend(4 * member.cost())?;
        if !remainders.insert(member.mod_floor(&Int::from_usize(length))) {
            // A power's remainder follows from the one before, so no new ones can come.
            if matches!(sequence, Sequence::Powers(_)) {
                break;
            }
            continue;
        }
        let Some(heap) = period.heap_kept_by(&member, probe)? else { continue };
        if !is_wanted(probe, &heap) {
            continue;
        }
        if matches!(probe.test(&heap.into(), SEQUENCE_STEPS / 4)?, Test::Incomplete) {
            return Ok(false);
        }
        tested += 1;
        if tested == TESTED {
            break;
        }
    }
    Ok(true)
}

impl Period {
    /// `None` unless the guess has a short period and no saltus.
    fn of(probe: &mut Probe) -> Result<Option<Period>> {
        let Some(Stretch { first, period, saltus, .. }) = probe.known.periodicity() else { return Ok(None) };
        if !saltus.is_zero() || period > LONGEST_PERIOD as i64 {
            return Ok(None);
        }
        let first = first.max(probe.question.from.clone());
        let is_of_values = probe.known.subject() == Subject::Values;
        let mut forbidden = Vec::new();
        for heap in Interval::new(first.clone(), &first + period - 1).iter() {
            let value = match probe.claim(&heap.into()) {
                Err(error) if error.is_bad_input() => None,
                value => value?,
            };
            forbidden.push(value.and_then(|it| it.number()?.word()).filter(|value| is_of_values || *value == 0));
        }
        Ok(Some(Period { first, forbidden }))
    }

    fn untested(&self, cause: &str) -> Flaw {
        Flaw::Untested(format!("{cause} may break its period of {}, too far out to test", self.forbidden.len()))
    }

    /// The least heap whose value would be kept by taking this amount.
    fn heap_kept_by(&self, amount: &Int, probe: &Probe) -> Result<Option<Int>> {
        let length = self.forbidden.len();
        probe.context.budget().spend(8 + length as u64 / 4)?;
        let shift = amount.mod_floor(&Int::from_usize(length)).to_usize().unwrap_or(0);
        let shifted = self.forbidden[shift..].iter().chain(&self.forbidden);
        let place = self.forbidden.iter().zip(shifted).position(|(left, from)| left.is_some() && left == from);
        Ok(place.map(|place| &self.first + Int::from_usize(place) + amount))
    }
}
