//! The mex condition at one position: no move keeps its value, and some move leaves each smaller one.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::base::{Lease, Result};
use crate::exact::{Context, NimSum, NimValue, Referee};
use crate::law::{Known, Subject};
use crate::number::{Int, Interval};
use crate::rules::compile::Words;
use crate::rules::move_form::Batch;
use crate::rules::{Flow, Found, Halt, Part, Position, Prefer, Sum, finished};

/// How many moves are tried at each end of a loop or a range that is too wide to run.
const ENDS: usize = 64;
/// How many of the least and of the greatest missing values are looked for in ranges of moves.
const FEW_VALUES: usize = 16;

/// How the condition fails.
pub(in crate::law) enum Fault {
    Keeps(Int),
    Misses(Int),
    LostLeadsToLost,
    WonHasNoWinningMove,
    WinsAtOnce,
    DoesNotWinAtOnce,
    /// In misère play.
    HasNoMove,
}

pub(super) enum Verdict {
    Fails(Fault),
    /// On all the moves. With an option to go on to: a lost one, if there is one.
    Holds(Option<Position>),
    /// On those moves that could be tried.
    Open,
}

pub(super) struct MexCheck<'m, 'a, 'k> {
    pub context: Context<'a>,
    pub known: &'m mut Known<'k>,
    pub referee: &'m mut Referee<'a>,
    /// The guess is not meant for positions with a number below this.
    pub from: &'m Int,
}

/// What the guess says of the options that have been seen.
struct Options<'o, 'a, 'k> {
    context: Context<'a>,
    known: &'o mut Known<'k>,
    from: &'o Int,
    claimed: &'o NimValue,
    /// Their values, where those are less than the claimed one.
    smaller: FxHashSet<Int>,
    lease: Lease,
    /// Ranges of heaps that only the inverse of the guess can search.
    ranges: Vec<Interval>,
    next: Option<Position>,
    has_move: bool,
    is_complete: bool,
    /// Why the walk over the moves was stopped.
    verdict: Option<Verdict>,
}

impl MexCheck<'_, '_, '_> {
    /// Lists the moves if about `steps` allow, and otherwise tries the two ends of each loop.
    pub fn at(self, position: &Position, claimed: &NimValue, steps: u64) -> Result<Verdict> {
        let MexCheck { context, known, referee, from } = self;
        let budget = context.budget();
        let mut options = Options {
            context,
            known,
            from,
            claimed,
            smaller: FxHashSet::default(),
            lease: budget.lease(),
            ranges: Vec::new(),
            next: None,
            has_move: false,
            is_complete: true,
            verdict: None,
        };
        if let Some(verdict) = budget.attempt(steps - steps / 4, || options.list(position, referee))? {
            return Ok(verdict);
        }
        options.is_complete = true;
        let mut ends = || {
            finished(context.evaluator.each_batch(position, &mut |batch| options.follow(batch, referee)))?;
            options.conclude()
        };
        Ok(budget.attempt(steps / 4, &mut ends)?.unwrap_or(Verdict::Open))
    }
}

/// The members of a range, from both ends inwards.
fn from_the_ends(range: &Interval) -> impl Iterator<Item = Int> + use<> {
    let mut members = range.iter();
    (0..2 * ENDS).map_while(move |turn| if turn % 2 == 0 { members.next() } else { members.next_back() })
}

impl Options<'_, '_, '_> {
    fn list(&mut self, position: &Position, referee: &mut Referee) -> Result<Verdict> {
        let Referee { mover, targets } = referee;
        let mut visit = |found: Found| {
            let wins = !self.context.rules().win.is_empty()
                && match &found {
                    Found::Heaps(heaps) => targets.last_in(heaps)?.is_some(),
                    Found::Other(sum) => targets.is_met_in(sum)?,
                };
            match found {
                _ if wins => self.win_at_once(),
                Found::Heaps(heaps) => self.add_range(&heaps),
                Found::Other(sum) => self.add_sum(sum.parts()),
            }
        };
        finished(match Words::of(position, &mut Vec::new()) {
            Some(words) => mover.each_move(words, &mut visit),
            None => mover.each_move_from(position, &mut visit),
        })?;
        self.conclude()
    }

    fn follow(&mut self, batch: Batch, referee: &mut Referee) -> Flow {
        let rules = self.context.rules();
        match batch {
            Batch::Found(Found::Heaps(heaps)) if rules.legal.is_empty() && rules.win.is_empty() => {
                self.add_range(&heaps)
            }
            Batch::Found(Found::Heaps(heaps)) => {
                self.ends_of(&heaps).try_for_each(|heap| self.try_move(&Position::Heap(heap).into(), referee))
            }
            Batch::Found(Found::Other(sum)) => self.try_move(&sum, referee),
            Batch::LongSum(_) => {
                self.has_move = true;
                self.is_complete = false;
                Ok(())
            }
            Batch::Loop(long) => {
                self.is_complete &= long.numbers.range.len() <= 2 * ENDS as i64;
                let primes = &self.context.evaluator.primes;
                let from = |end| long.numbers.members(end, primes).take(ENDS);
                (from(Prefer::Smallest).zip(from(Prefer::Largest)).flat_map(<[_; 2]>::from))
                    .try_for_each(|member| long.run_at(member?, &mut |batch| self.follow(batch, referee)))
            }
        }
    }

    fn ends_of(&mut self, range: &Interval) -> impl Iterator<Item = Int> + use<> {
        self.is_complete &= range.len() <= 2 * ENDS as i64;
        from_the_ends(range)
    }

    /// For a move that may be illegal.
    fn try_move(&mut self, sum: &Sum, referee: &mut Referee) -> Flow {
        for part in sum.parts() {
            if !referee.is_legal(&part.position)? {
                return Ok(());
            }
        }
        if referee.targets.is_met_in(sum)? { self.win_at_once() } else { self.add_sum(sum.parts()) }
    }

    fn stop(&mut self, verdict: Verdict) -> Flow {
        self.verdict = Some(verdict);
        Err(Halt::Stop)
    }

    fn is_of_outcomes(&self) -> bool {
        self.known.subject() == Subject::Losing
    }

    /// The value that no move may leave. From a position that is only said to be won, a move may lead to another such.
    fn forbidden(&self) -> Option<&Int> {
        self.claimed.number().filter(|value| !self.is_of_outcomes() || value.is_zero())
    }

    fn win_at_once(&mut self) -> Flow {
        self.stop(if self.forbidden().is_some() { Verdict::Fails(Fault::WinsAtOnce) } else { Verdict::Holds(None) })
    }

    fn keep(&mut self, value: Int) -> Flow {
        self.stop(Verdict::Fails(if self.is_of_outcomes() { Fault::LostLeadsToLost } else { Fault::Keeps(value) }))
    }

    fn add_range(&mut self, heaps: &Interval) -> Flow {
        if heaps.len() <= ENDS as i64 {
            return heaps.iter().try_for_each(|heap| self.add_sum(&[heap.into()]));
        }
        self.has_move = true;
        self.is_complete &= heaps.first >= *self.from;
        let heaps = Interval::new(self.from.max(&heaps.first).clone(), heaps.last.clone());
        if heaps.is_empty() || self.known.law().value(&heaps.last.clone().into())?.is_none() {
            self.is_complete = false;
            return Ok(());
        }
        if let Some(value) = self.forbidden().cloned()
            && self.known.law().end_worth(&value, &heaps, Prefer::Largest)?.is_some()
        {
            return self.keep(value);
        }
        Ok(self.lease.push(&mut self.ranges, heaps)?)
    }

    fn add_sum(&mut self, parts: &[Part]) -> Flow {
        self.context.budget().spend(16)?;
        self.has_move = true;
        // Outcomes do not add up.
        if self.is_of_outcomes() && (parts.len() > 1 || parts.iter().any(|part| part.copies > 1)) {
            self.is_complete = false;
            return Ok(());
        }
        let mut sum = NimSum::new();
        for part in parts {
            let is_meant = self.from.is_zero() || part.position.coordinates().iter().all(|number| number >= self.from);
            match if is_meant { self.known.law().value(&part.position)? } else { None } {
                Some(NimValue::Number(value)) => sum.add(&value, &part.copies),
                Some(NimValue::Win) => return Ok(()),
                None => {
                    self.is_complete = false;
                    return Ok(());
                }
            }
        }
        // In misère play, whoever is left with nothing has won.
        let total = if parts.is_empty() && self.context.rules().misere { Int::ONE } else { sum.value() };
        if self.forbidden() == Some(&total) {
            return self.keep(total);
        }
        if total.is_zero() || self.next.is_none() {
            self.next = parts.last().map(|part| part.position.clone());
        }
        if self.claimed.number().is_some_and(|claimed| total < *claimed) && !self.smaller.contains(&total) {
            self.lease.grow(48 + total.extra_bytes())?;
            self.smaller.insert(total);
        }
        Ok(())
    }

    /// After the last move.
    fn conclude(&mut self) -> Result<Verdict> {
        if let Some(verdict) = self.verdict.take() {
            return Ok(verdict);
        }
        if !self.is_complete {
            return Ok(Verdict::Open);
        }
        let NimValue::Number(value) = self.claimed else { return Ok(Verdict::Fails(Fault::DoesNotWinAtOnce)) };
        if self.context.rules().misere && !self.has_move {
            return Ok(if value.is_zero() { Verdict::Fails(Fault::HasNoMove) } else { Verdict::Holds(None) });
        }
        Ok(match self.missing_below(value)? {
            Some(_) if self.is_of_outcomes() => Verdict::Fails(Fault::WonHasNoWinningMove),
            Some(missing) => Verdict::Fails(Fault::Misses(missing)),
            None => Verdict::Holds(self.next.take()),
        })
    }

    fn missing_below(&mut self, value: &Int) -> Result<Option<Int>> {
        let mut unseen = Interval::new(Int::ZERO, value - 1).iter().filter(|it| !self.smaller.contains(it));
        let mut sought: Vec<Int> = unseen.by_ref().take(FEW_VALUES).collect();
        sought.extend(unseen.rev().take(FEW_VALUES));
        'values: for value in sought {
            for heaps in &self.ranges {
                if self.known.law().end_worth(&value, heaps, Prefer::Largest)?.is_some() {
                    continue 'values;
                }
            }
            return Ok(Some(value));
        }
        Ok(None)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Keeps(value) => write!(f, "a move keeps the value {}", value.brief()),
            Fault::Misses(value) => write!(f, "no move leaves the value {}", value.brief()),
            Fault::LostLeadsToLost => f.write_str("a move leads from one lost position to another"),
            Fault::WonHasNoWinningMove => f.write_str("which it calls won, no move leads to a lost position"),
            Fault::WinsAtOnce => f.write_str("it overlooks a move that wins at once"),
            Fault::DoesNotWinAtOnce => f.write_str("it says that a move wins at once, but none does"),
            Fault::HasNoMove => f.write_str("which it calls lost, there is no move, and that wins in misère play"),
        }
    }
}
