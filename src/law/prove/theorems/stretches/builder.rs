//! Covers the heaps of one phase after another: by steps until a pattern shows, and then by a leap.

use super::options::{Options, Scoring};
use super::sequence::{Kind, Sequence};
use super::{leap, repetition};
use crate::base::{Budget, Result};
use crate::number::Int;
use crate::shape::{Phase, Phases, Span};

/// The steps after which a pattern is first looked for.
const FIRST_LOOK: usize = 4;
/// Values that keep rising have no echo. If the moves reach further back than `LISTABLE`, their
/// pattern cannot be listed either, so only this many parts are made of one phase.
const MOST_RISING_PARTS: usize = 64;
const LISTABLE: i64 = 1 << 14;
/// A long echo with at most this period is written out as one pattern. A later step that lands in it
/// would otherwise stop at each of its pieces.
const LONGEST_FLATTENED: usize = 1 << 18;

pub(super) struct Builder<'a> {
    pub phases: Phases<'a>,
    pub sequence: Sequence<'a>,
    pub scoring: Scoring,
    pub phases_seen: usize,
    /// Whether some heaps were covered by a theorem, and not one by one.
    pub has_leapt: bool,
    /// Whether the last part goes on for ever.
    pub is_endless: bool,
    phase: Option<Phase>,
    /// For each row of the phase.
    options: Vec<Options>,
    /// The steps since the last leap or the start of the phase, and how many bring the next look.
    steps: usize,
    next_look: usize,
    /// An echo is looked for once there are this many parts.
    next_echo: usize,
}

impl<'a> Builder<'a> {
    pub fn new(phases: Phases<'a>, scoring: Scoring, budget: &'a Budget) -> Self {
        Builder {
            phases,
            sequence: Sequence::new(budget),
            scoring,
            phases_seen: 0,
            has_leapt: false,
            is_endless: false,
            phase: None,
            options: Vec::new(),
            steps: 0,
            next_look: FIRST_LOOK,
            next_echo: 0,
        }
    }

    /// The first heap that is not covered in every state.
    pub fn next_heap(&self) -> Int {
        self.sequence.end.div_floor(&Int::from_usize(self.phases.states.len()))
    }

    /// Whether the parts of this phase show no sign of coming to an end.
    pub fn is_hopeless(&self) -> bool {
        let grows = |span: &Span| span.low.distance().is_none() && span.high.distance().is_some();
        let early = self.sequence.parts.iter().rev().nth(MOST_RISING_PARTS).filter(|_| self.steps == 0);
        self.phase.as_ref().zip(early).is_some_and(|(phase, early)| {
            self.scoring == Scoring::Values
                && early.first > phase.first
                && phase.spans().any(grows)
                && phase.reach() > LISTABLE
        })
    }

    /// Does a little more, or gives `false` if the rule has no next phase. After an error it can carry on.
    pub fn advance(&mut self) -> Result<bool> {
        let next = &self.sequence.end;
        let Some(phase) = self.phase.as_ref().filter(|it| it.last.as_ref().is_none_or(|last| next <= last)) else {
            return self.enter_phase();
        };
        if self.steps >= self.next_look {
            let has_leapt = self.look()?;
            (self.steps, self.next_look) = if has_leapt { (0, FIRST_LOOK) } else { (self.steps, self.steps / 2 * 3) };
            self.next_look = self.next_look.max(self.steps + 2);
            return Ok(true);
        }
        let row = phase.row_of(next);
        let cell = self.options[row].next_cell(&phase.rows[row], &self.sequence, self.scoring)?;
        self.sequence.push(cell)?;
        self.steps += 1;
        Ok(true)
    }

    fn enter_phase(&mut self) -> Result<bool> {
        let mut phases = self.phases.clone();
        let Some(phase) = phases.at(&self.next_heap())? else { return Ok(false) };
        if phases.states != self.phases.states {
            *self = Builder::new(phases, self.scoring, self.sequence.budget);
            return Ok(true);
        }
        self.options = phase.rows.iter().map(|_| Options::default()).collect();
        (self.phase, self.steps, self.next_look, self.next_echo) = (Some(phase), 0, FIRST_LOOK, 0);
        self.phases_seen += 1;
        Ok(true)
    }

    /// Whether it could leap.
    fn look(&mut self) -> Result<bool> {
        let Some(phase) = &self.phase else { return Ok(false) };
        let (parts, sequence) = (self.sequence.parts.len(), &mut self.sequence);
        let mut last = None;
        // The parts may also have become fewer.
        self.next_echo = self.next_echo.min(parts + 1 + parts / 8);
        if parts >= self.next_echo {
            if let Some(period) = repetition::echo(sequence, phase)? {
                let is_read_later = phase.last.as_ref().is_some_and(|last| last - &sequence.end > LISTABLE);
                match period.to_usize().filter(|period| is_read_later && *period <= LONGEST_FLATTENED) {
                    Some(period) => sequence.repeat_last(period).and_then(|()| sequence.absorb(&phase.first))?,
                    None => sequence.begin(sequence.end.clone(), Kind::Echo(period))?,
                }
                last = Some(phase.last.clone());
            }
            self.next_echo = parts + 1 + parts / 8;
        }
        if last.is_none() {
            last = leap_far(sequence, phase, self.scoring == Scoring::Values && phase.rows.len() == 1)?;
        }
        match &last {
            Some(Some(last)) => sequence.end = last + 1,
            Some(None) => self.is_endless = true,
            None => {}
        }
        self.has_leapt |= last.is_some();
        Ok(last.is_some())
    }
}

/// Makes the last part one that repeats, and gives how far it does, if that is worth a part.
fn leap_far(sequence: &mut Sequence, phase: &Phase, may_rise: bool) -> Result<Option<Option<Int>>> {
    // The more parts there are, the longer a leap must be. So many short ones give way to the longer
    // pattern that they make up.
    let worthwhile = &sequence.end + Int::from_usize(2 * sequence.parts.len());
    let reach = |sequence: &Sequence| {
        Ok(leap::reach(sequence, phase)?.filter(|last| last.as_ref().is_none_or(|last| *last >= worthwhile)))
    };
    let Some(listed) = sequence.parts.last().cloned().filter(|part| matches!(part.kind, Kind::Listed(_))) else {
        return reach(sequence);
    };
    for rises in [false, true].into_iter().take(1 + usize::from(may_rise)) {
        let Some((cells, index)) = sequence.listed() else { break };
        let latest = (&sequence.end - &phase.first).to_usize().unwrap_or(usize::MAX);
        let Some(pattern) = repetition::pattern(cells, latest, rises, sequence.budget)? else { continue };
        let period = index + pattern.start..index + pattern.start + pattern.period;
        sequence.begin(&listed.first + pattern.start as i64, Kind::Repeat { period, saltus: pattern.saltus })?;
        let outcome: Result<_> = reach(sequence);
        if let Ok(Some(_)) = outcome {
            return sequence.absorb(&phase.first).and(outcome);
        }
        sequence.parts.truncate(sequence.parts.partition_point(|part| part.first < listed.first));
        sequence.parts.push(listed.clone());
        outcome?;
    }
    Ok(None)
}
