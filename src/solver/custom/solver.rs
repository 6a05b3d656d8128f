//! Sums of a function's positions: by search if that ends in time, and otherwise by a law.

use super::referee::Referee;
use super::search::Search;
use super::{Move, Ruleset, Solution, guess};
use crate::base::{Budget, Error, ErrorKind, Evidence, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::solver::solution::Detail;
use crate::solver::{Law, Query, Winner};

/// A search from a larger heap ends only if it meets few of the smaller ones, so it gets few steps.
const LARGEST_DENSE: i64 = 1 << 22;
const SPARSE_STEPS: u64 = 1 << 24;
/// How many of the heaps that a law speaks for are tested.
const SPOTS: usize = 16;
/// The steps spent on such a heap in search of a move that raises its value.
const GAMBLE_STEPS: u64 = 1 << 18;

/// Answers questions about a [`Ruleset`], and remembers every value that it has worked out.
#[derive(Debug)]
pub struct Solver<R: Ruleset> {
    ruleset: R,
    search: Search<R::Position>,
    law: Option<Law>,
}

/// Where the values of one sum come from.
struct Analysis<'a, R: Ruleset> {
    referee: &'a Referee<'a, R>,
    search: &'a mut Search<R::Position>,
    /// It speaks for the heaps that the search has not reached.
    law: Option<&'a Law>,
}

impl<R: Ruleset> Solver<R> {
    /// A solver that knows nothing yet.
    pub fn new(ruleset: R) -> Self {
        Solver { ruleset, search: Search::new(), law: None }
    }

    /// The game.
    pub fn ruleset(&self) -> &R {
        &self.ruleset
    }

    /// Who wins the sum of the parts, their values, and a winning move.
    pub fn solve(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Solution<R::Position>, R::Error> {
        self.solve_with(parts, &Query::default(), budget)
    }

    /// As [`Solver::solve`], with a say in which moves are found. Positions have no order here, so no
    /// move can be preferred.
    pub fn solve_with(
        &mut self,
        parts: &[R::Position],
        query: &Query,
        budget: &Budget,
    ) -> Result<Solution<R::Position>, R::Error> {
        if query.prefer.is_some() {
            let error = Error::input("the positions of a function have no order to prefer a move by");
            return Err(error.cure("list all winning moves, and choose among them").into());
        }
        let Solver { ruleset, search, law } = self;
        Referee::run(ruleset, budget, |referee| {
            let mut analysis = Analysis { referee, search, law: None };
            let mut refusal = None;
            if analysis.needs_law(parts)? {
                match budget.leaving_time(|| analysis.trusted(law, parts)) {
                    Ok(found) => analysis.law = found,
                    Err(error) if error.kind() == ErrorKind::NoAnswer => refusal = Some(error),
                    Err(error) => return Err(error),
                }
            }
            let solution = analysis
                .solve(parts, query.detail > Detail::Move)
                .map_err(|error| refusal.iter().fold(error, |error, why| error.known(|| why.message().into())))?;
            solution.evidence.admit(query.guess, &solution.reason, || match &solution.winning_move {
                Some(Move { heap, to }) => format!("the first player wins, by leaving {to:?} of part {heap}"),
                None => format!("the {} player wins", solution.winner),
            })?;
            Ok(solution)
        })
    }

    /// The value of each position, by search alone.
    pub fn table(
        &mut self,
        positions: impl IntoIterator<Item = R::Position>,
        budget: &Budget,
    ) -> Result<Vec<u32>, R::Error> {
        Referee::run(&self.ruleset, budget, |referee| {
            let (mut values, mut lease) = (Vec::new(), budget.lease());
            for position in positions {
                budget.spend(8)?;
                lease.push(&mut values, self.search.value(referee, &position)?)?;
            }
            Ok(values)
        })
    }

    /// What each move leaves, without repeats, for up to a million moves.
    pub fn moves(&self, from: &R::Position, budget: &Budget) -> Result<Vec<Vec<R::Position>>, R::Error> {
        Referee::run(&self.ruleset, budget, |referee| referee.moves(from, usize::MAX, |_| Ok(true)))
    }

    /// A law that fits the values of the first [heaps](Ruleset::heap). It is always conjectured.
    pub fn law(&mut self, budget: &Budget) -> Result<Law, R::Error> {
        let law = Referee::run(&self.ruleset, budget, |it| guess::law(it, &mut self.search, Subject::Values))?;
        Ok(self.law.insert(law).clone())
    }

    /// The same for the losing heaps alone.
    pub fn losing_law(&mut self, budget: &Budget) -> Result<Law, R::Error> {
        Referee::run(&self.ruleset, budget, |referee| guess::law(referee, &mut self.search, Subject::Losing))
    }
}

impl<R: Ruleset> Analysis<'_, R> {
    /// The sizes of the heaps whose values are still unknown.
    fn open_heaps(&self, parts: &[R::Position]) -> impl Iterator<Item = Int> {
        let open = parts.iter().filter(|part| self.search.known(part).is_none());
        open.filter_map(|part| self.referee.ruleset.size(part)).filter(|size| !size.is_negative())
    }

    /// Searches for as long as a law could still take over.
    fn needs_law(&mut self, parts: &[R::Position]) -> Result<bool> {
        let (budget, Some(top)) = (self.referee.budget, self.open_heaps(parts).max()) else { return Ok(false) };
        let steps = if top > LARGEST_DENSE { SPARSE_STEPS } else { u64::MAX };
        match budget.leaving_time(|| budget.attempt(steps, || self.values(parts))) {
            Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error),
            _ => Ok(self.open_heaps(parts).next().is_some()),
        }
    }

    /// The law, found now or kept from before, if it stands a test at the open heaps.
    fn trusted<'l>(&mut self, kept: &'l mut Option<Law>, parts: &[R::Position]) -> Result<&'l Law> {
        let law = match kept {
            Some(law) => law,
            None => kept.insert(guess::law(self.referee, self.search, Subject::Values)?),
        };
        self.open_heaps(parts).take(SPOTS).try_for_each(|size| guess::spot_check(self.referee, law, &size))?;
        Ok(law)
    }

    fn value(&mut self, position: &R::Position) -> Result<Int> {
        let law = self.law.filter(|_| self.search.known(position).is_none());
        match law.map(|law| guess::value(self.referee, law, position)).transpose()?.flatten() {
            Some(value) => Ok(value),
            None => self.search.value(self.referee, position).map(|value| Int::new(value.into())),
        }
    }

    fn values(&mut self, parts: &[R::Position]) -> Result<Vec<Int>> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn nim_sum(&mut self, parts: &[R::Position]) -> Result<Int> {
        parts.iter().try_fold(Int::ZERO, |total, part| Ok(total ^ self.value(part)?))
    }

    fn solve(&mut self, parts: &[R::Position], wants_all: bool) -> Result<Solution<R::Position>> {
        let (values, value) = (self.values(parts)?, self.nim_sum(parts)?);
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
        let (mut moves, most) = (Vec::new(), if wants_all { usize::MAX } else { 1 });
        for (index, (part, own)) in parts.iter().zip(values).enumerate() {
            if total.is_zero() || moves.len() >= most {
                break;
            }
            let (referee, wanted) = (self.referee, total ^ own);
            // A move that raises a value need not exist, and a heap beyond the search may have moves without end.
            let is_a_gamble = wanted > *own && !wants_all && self.law.is_some();
            let find = || referee.moves(part, most, |option| Ok(self.nim_sum(option)? == wanted));
            let found = referee.budget.attempt(if is_a_gamble { GAMBLE_STEPS } else { u64::MAX }, find)?;
            moves.extend(found.into_iter().flatten().map(|to| Move { heap: index + 1, to }));
        }
        Ok(moves)
    }
}
