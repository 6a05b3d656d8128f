//! Sums of a function's positions in normal play: by search if that ends in time, and otherwise by a law.

use super::memory::Memory;
use super::referee::Referee;
use super::{Move, Ruleset, Solution, guess};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::NimSum;
use crate::law::Subject;
use crate::number::Int;
use crate::solver::{Law, Winner};

/// A search from a larger heap ends only if it meets few of the smaller ones, so it gets few steps.
const LARGEST_DENSE: i64 = 1 << 22;
const SPARSE_STEPS: u64 = 1 << 24;
/// How many of the heaps that a law speaks for are tested.
const SPOTS: usize = 16;
/// The steps spent on such a heap in search of a move that raises its value.
const GAMBLE_STEPS: u64 = 1 << 18;

/// Where the values of one sum come from.
struct Analysis<'a, R: Ruleset> {
    referee: &'a Referee<'a, R>,
    memory: &'a mut Memory<R::Position>,
    /// It speaks for the heaps that the search has not reached.
    law: Option<&'a Law>,
}

/// The best answer, which may be a conjecture. A law that had to be found is left in `kept`.
pub(super) fn solve<R: Ruleset>(
    referee: &Referee<R>,
    memory: &mut Memory<R::Position>,
    kept: &mut Option<Law>,
    parts: &[R::Position],
    wants_all: bool,
) -> Result<Solution<R::Position>> {
    let mut analysis = Analysis { referee, memory, law: None };
    let mut refusal = None;
    if analysis.needs_law(parts)? {
        match referee.budget.leaving_time(|| analysis.trusted(kept, parts)) {
            Ok(found) => analysis.law = found,
            Err(error) if error.kind() == ErrorKind::NoAnswer => refusal = Some(error),
            Err(error) => return Err(error),
        }
    }
    analysis.solve(parts, wants_all).map_err(|error| match refusal {
        Some(refusal) => error.known(|| refusal.message().into()),
        None => error,
    })
}

impl<R: Ruleset> Analysis<'_, R> {
    /// The sizes of the heaps whose values are still unknown.
    fn open_heaps(&mut self, parts: &[R::Position]) -> Vec<Int> {
        let referee = self.referee;
        let open = parts.iter().filter(|part| self.memory.known(referee, part).is_none());
        open.filter_map(|part| referee.ruleset.size(part)).filter(|size| !size.is_negative()).collect()
    }

    /// Searches for as long as a law could still take over.
    fn needs_law(&mut self, parts: &[R::Position]) -> Result<bool> {
        let Some(top) = self.open_heaps(parts).into_iter().max() else { return Ok(false) };
        let budget = self.referee.budget;
        let steps = if top > LARGEST_DENSE { SPARSE_STEPS } else { u64::MAX };
        match budget.leaving_time(|| budget.attempt(steps, || self.values(parts))) {
            Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error),
            _ => Ok(!self.open_heaps(parts).is_empty()),
        }
    }

    /// The law, found now or kept from before, if it stands a test at the open heaps.
    fn trusted<'l>(&mut self, kept: &'l mut Option<Law>, parts: &[R::Position]) -> Result<&'l Law> {
        let referee = self.referee;
        let law = match kept {
            Some(law) => law,
            None => kept.insert(guess::law(referee, Subject::Values, |heap| self.memory.value(referee, heap))?),
        };
        self.open_heaps(parts).iter().take(SPOTS).try_for_each(|size| guess::spot_check(referee, law, size))?;
        Ok(law)
    }

    fn value(&mut self, position: &R::Position) -> Result<Int> {
        if let Some(law) = self.law
            && self.memory.known(self.referee, position).is_none()
            && let Some(value) = guess::value(self.referee, law, position)?
        {
            return Ok(value);
        }
        self.memory.value(self.referee, position).map(|value| Int::new(value.into()))
    }

    fn values(&mut self, parts: &[R::Position]) -> Result<Vec<Int>> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn solve(&mut self, parts: &[R::Position], wants_all: bool) -> Result<Solution<R::Position>> {
        let values = self.values(parts)?;
        let value = NimSum::of_each(&values);
        let (evidence, reason) = match self.law {
            Some(law) => {
                (Evidence::Conjectured, format!("The value is `{}`. {}", law.formula().unwrap_or("…"), law.reason()))
            }
            None => (Evidence::Computed, "A search of the positions that play can reach.".into()),
        };
        let winner = || format!("the first player wins ({evidence}); only the move is missing");
        let moves = self.winning_moves(parts, &values, &value, wants_all).map_err(|error| error.known(winner))?;
        if moves.is_empty() && !value.is_zero() {
            let error = Error::new(ErrorKind::NoAnswer, "no move leaves the value that the mex rule promises");
            return Err(error.note("the law is wrong here, or the function's moves change from call to call"));
        }
        Ok(Solution {
            winner: if value.is_zero() { Winner::Second } else { Winner::First },
            value,
            values,
            winning_move: moves.first().cloned(),
            all_moves: wants_all.then_some(moves),
            evidence,
            reason,
        })
    }

    fn winning_moves(
        &mut self,
        parts: &[R::Position],
        values: &[Int],
        total: &Int,
        wants_all: bool,
    ) -> Result<Vec<Move<R::Position>>> {
        let referee = self.referee;
        let most = if wants_all { usize::MAX } else { 1 };
        let mut moves = Vec::new();
        for (index, (part, own)) in parts.iter().zip(values).enumerate() {
            if total.is_zero() || moves.len() >= most {
                break;
            }
            let wanted = total ^ own;
            // A move that raises a value need not exist, and a heap beyond the search may have moves without end.
            let is_a_gamble = wanted > *own && !wants_all && self.law.is_some();
            let find = || referee.moves(part, most, |left| Ok(NimSum::of_each(&self.values(left)?) == wanted));
            let found = referee.budget.attempt(if is_a_gamble { GAMBLE_STEPS } else { u64::MAX }, find)?;
            moves.extend(found.into_iter().flatten().map(|to| Move { heap: index + 1, to }));
        }
        Ok(moves)
    }
}
