//! Rules whose moves are offsets, however large, and which may change far out.
//!
//! The values are kept as a few parts: listed, repeating, or an echo of earlier parts. The
//! `builder` works out heaps one by one until a pattern shows, `leap` proves how far that pattern
//! must go on, and so the exact state is carried across each phase of the rule. With a huge step,
//! leaps end whenever that step lands in another part, and then `repetition` finds the echo.

mod builder;
mod explain;
mod law;
mod leap;
mod options;
mod repetition;
mod runs;
mod sequence;

pub(crate) use runs::by_runs;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::exact::Context;
use crate::law::prove::Proof;
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;
use crate::rules::Position;
use crate::rules::syntax::Form;
use crate::shape::Phases;
use builder::Builder;
use law::Stretches;
use options::Scoring;

/// A rule is given up if its phases are so short that more than about this many lead to the asked heap.
const MOST_PHASES: i64 = 1 << 16;
/// With no heap asked, that is judged here.
const PROBED: Int = Int::new(1 << 40);
/// With no heap asked, a law is given once this many phases have passed 2^64 without an end.
const PHASES_BEYOND: usize = 32;

pub(super) fn seeker<'a>(context: Context<'a>, question: &Question) -> Option<Box<dyn Seeker<'a> + 'a>> {
    let rules = context.rules();
    let has_fixed_lengths = rules.patterns().all(|pattern| pattern.form != Form::Starred);
    let subject = if rules.misere { Subject::Losing } else { question.subject };
    let seeker = Leaping { context, subject, asked: question.asked.clone(), work: None };
    has_fixed_lengths.then(|| Box::new(seeker) as _)
}

struct Leaping<'a> {
    context: Context<'a>,
    subject: Subject,
    asked: Rc<[Position]>,
    work: Option<Work<'a>>,
}

struct Work<'a> {
    builder: Builder<'a>,
    /// The position in play of the typed heap 0, if the others follow it heap by heap.
    origin: Option<Position>,
    /// The greatest heap in play that is asked about.
    top: Option<Int>,
    /// How many phases there were up to 2^64.
    near_phases: usize,
}

impl<'a> Leaping<'a> {
    fn start(&self) -> Result<Option<Work<'a>>> {
        let evaluator = self.context.evaluator;
        let in_play =
            self.asked.iter().filter_map(|typed| evaluator.started(typed).transpose()).collect::<Result<Vec<_>>>()?;
        let of_heaps = self.asked.iter().all(|typed| typed.as_heap().is_some());
        let (phases, origin) = match Phases::from_typed_heaps(evaluator)?.filter(|_| of_heaps) {
            Some((phases, origin)) => (Some(phases), Some(origin)),
            None => (Phases::from_positions(evaluator, &in_play).filter(|_| !in_play.is_empty()), None),
        };
        let Some(phases) = phases else { return Ok(None) };
        let top = in_play.iter().flat_map(Position::coordinates).max().cloned();
        let scoring = match self.subject {
            Subject::Values => Scoring::Values,
            Subject::Losing if evaluator.rules.misere => Scoring::MisereOutcomes,
            Subject::Losing => Scoring::Outcomes,
        };
        let is_worthwhile = has_long_phases(phases.clone(), top.as_ref().unwrap_or(&PROBED))?;
        let builder = Builder::new(phases, scoring, evaluator.budget);
        Ok(is_worthwhile.then_some(Work { builder, origin, top, near_phases: 0 }))
    }
}

/// Looks at a few phases on the way to `top`.
fn has_long_phases(mut phases: Phases, top: &Int) -> Result<bool> {
    let first = top - top.div_floor(&Int::new(7));
    let mut heap = first.clone();
    for _ in 0..4 {
        let Some(phase) = phases.at(&heap)? else { return Ok(false) };
        let Some(last) = phase.last else { return Ok(true) };
        heap = (last + 1).div_floor(&Int::from_usize(phases.states.len()));
    }
    Ok(&heap - &first > top.div_floor(&Int::new(MOST_PHASES / 4)).max(Int::new(64)).min(top - &first))
}

impl<'a> Seeker<'a> for Leaping<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        if self.work.is_none() {
            self.work = self.start()?;
        }
        let Some(Work { builder, top, near_phases, .. }) = &mut self.work else { return Ok(None) };
        while !builder.is_endless {
            if builder.sequence.end.bits() <= 64 {
                *near_phases = builder.phases_seen;
            }
            let is_done = match top {
                Some(top) => builder.next_heap() > *top,
                None => builder.phases_seen > *near_phases + PHASES_BEYOND,
            };
            if is_done {
                break;
            }
            if builder.is_hopeless() {
                return Ok(None);
            }
            if !builder.advance()? {
                if top.is_some() || builder.next_heap() < PROBED {
                    return Ok(None);
                }
                break;
            }
        }
        let Some(Work { builder, origin, .. }) = &mut self.work else { return Ok(None) };
        let last = builder.next_heap() - 1;
        let proof = match builder.has_leapt {
            true => Proof::up_to((!builder.is_endless).then_some(last)),
            false => Proof::by_computation(last),
        };
        let law = Stretches::new(self.context, builder, origin.as_ref(), self.subject)?;
        self.work = None;
        Ok(Some(Known::proved(Box::new(law), self.subject, proof)))
    }

    fn reach(&self) -> Option<String> {
        let builder = &self.work.as_ref()?.builder;
        let last = Some(builder.next_heap() - 1).filter(|_| builder.has_leapt)?;
        Some(format!("periodic stretches were proved up to heap {}", last.brief()))
    }
}

/// That the values or outcomes of a rule are these parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    subject: Subject,
    parts: Vec<ClaimedPart>,
}

/// Numbers are written out, since they may be of any size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClaimedPart {
    first: String,
    period: String,
    saltus: String,
    /// Those of the first period, with spaces between; none for an echo.
    values: String,
}

/// Finding the parts takes no longer than checking them, so they are found again and compared.
pub(super) fn verify<'a>(context: Context<'a>, claim: &Claim) -> Result<Result<Known<'a>, String>> {
    let mut seeker = seeker(context, &Question::new(claim.subject, Vec::new()));
    let Some(known) = seeker.as_mut().map(|seeker| seeker.seek()).transpose()?.flatten() else {
        return Ok(Err("the moves of the rule are not offsets".into()));
    };
    let Some(super::super::Certificate::Theorem(super::Certificate::Stretches(truth))) = known.certificate() else {
        return Ok(Err("the rule has no stretches".into()));
    };
    let is_wrong = |index: &usize| truth.parts.get(*index) != claim.parts.get(*index);
    Ok(match (0..truth.parts.len().max(claim.parts.len())).find(is_wrong) {
        _ if truth.subject != claim.subject => Err("misère play has outcomes, not values".into()),
        Some(index) => Err(format!("part {} is not the one that the rule gives", index + 1)),
        None => Ok(known),
    })
}
