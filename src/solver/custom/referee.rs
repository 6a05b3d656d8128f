//! The calls of the user's function: their cost, their early end, and their errors.

use std::cell::Cell;
use std::fmt::{self, Debug};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Ruleset;
use crate::base::{Budget, Error, ErrorKind, Result, limits};
use crate::rules::{Flow, Halt, finished};

/// The steps for a call and for each position that it gives, at the pace of an interpreter.
const CALL_STEPS: u64 = 256;
const PART_STEPS: u64 = 32;

/// Takes the moves from a position.
///
/// Its methods fail once the budget runs out or the solver has seen enough; pass that on with `?`.
pub struct Options<'a, P> {
    visit: &'a mut dyn FnMut(&[P]) -> Flow,
    budget: &'a Budget,
    flow: Flow,
}

impl<P> Options<'_, P> {
    /// A move that leaves one position.
    pub fn position(&mut self, position: P) -> Result<()> {
        self.sum(&[position])
    }

    /// A move that leaves any number of positions, side by side.
    pub fn sum(&mut self, parts: &[P]) -> Result<()> {
        if self.flow.is_ok() {
            let spent = self.budget.spend(PART_STEPS * parts.len().max(1) as u64);
            self.flow = spent.and_then(|()| self.budget.watch().check()).map_err(Halt::from);
        }
        if self.flow.is_ok() {
            self.flow = (self.visit)(parts);
        }
        match &self.flow {
            Ok(()) => Ok(()),
            Err(Halt::Stop) => Err(Error::new(ErrorKind::Cancelled, "no more moves are needed")),
            Err(Halt::Failed(error)) => Err(error.clone()),
        }
    }
}

impl<P> Debug for Options<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").finish_non_exhaustive()
    }
}

pub(super) struct Referee<'a, R: Ruleset> {
    pub ruleset: &'a R,
    pub budget: &'a Budget,
    /// The user's error waits here while one of ours, which nothing catches, unwinds the work.
    failure: Cell<Option<R::Error>>,
}

impl<'a, R: Ruleset> Referee<'a, R> {
    pub fn run<T>(ruleset: &'a R, budget: &'a Budget, work: impl FnOnce(&Self) -> Result<T>) -> Result<T, R::Error> {
        let referee = Referee { ruleset, budget, failure: Cell::new(None) };
        work(&referee).map_err(|error| referee.failure.take().unwrap_or_else(|| error.into()))
    }

    /// Visits what each move leaves, with repeats, and tells whether the visitor saw them all.
    pub fn each_move(&self, from: &R::Position, visit: &mut dyn FnMut(&[R::Position]) -> Flow) -> Result<bool> {
        self.budget.spend(CALL_STEPS)?;
        // One call may take any time.
        self.budget.watch().check()?;
        let mut options = Options { visit, budget: self.budget, flow: Ok(()) };
        match (self.ruleset.moves(from, &mut options), options.flow) {
            (Err(failure), Ok(())) => {
                self.failure.set(Some(failure));
                Err(Error::new(ErrorKind::Cancelled, "the function failed"))
            }
            (_, flow) => finished(flow),
        }
    }

    /// The first `most` distinct moves that pass a test.
    pub fn moves(
        &self,
        from: &R::Position,
        most: usize,
        mut passes: impl FnMut(&[R::Position]) -> Result<bool>,
    ) -> Result<Vec<Vec<R::Position>>> {
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        self.each_move(from, &mut |parts| {
            if passes(parts)? {
                // Positions have no order, but the order of a sum's parts must not count.
                let mut key = parts.to_vec();
                key.sort_by_key(|part| FxBuildHasher.hash_one(part));
                moves.extend(seen.insert(key).then(|| parts.to_vec()));
            }
            if moves.len() as u64 > limits::LISTED_MOVES {
                let message = format!("there are more than {} moves to list", limits::LISTED_MOVES);
                return Err(Error::new(ErrorKind::NoAnswer, message).into());
            }
            if moves.len() < most { Ok(()) } else { Err(Halt::Stop) }
        })?;
        Ok(moves)
    }
}

/// A position for a message, shortened if it is long.
pub(super) fn brief(position: &impl Debug) -> String {
    let text = format!("{position:?}");
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}
