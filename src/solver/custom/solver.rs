//! The questions that can be asked of a function's game.

use std::fmt;

use super::memory::Memory;
use super::referee::Referee;
use super::{MisereSolution, Move, Ruleset, Solution, guess, normal};
use crate::base::{Budget, Error, Evidence, Result};
use crate::law::Subject;
use crate::solver::solution::Detail;
use crate::solver::{Law, Query, Winner};

/// Answers questions about a [`Ruleset`]. It remembers what it has worked out, until a budget's memory runs
/// out or has another limit.
pub struct Solver<R: Ruleset> {
    ruleset: R,
    memory: Memory<R::Position>,
    law: Option<Law>,
}

impl<R: Ruleset> Solver<R> {
    /// A solver that knows nothing yet.
    pub fn new(ruleset: R) -> Self {
        Solver { ruleset, memory: Memory::new(0), law: None }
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
    /// move can be preferred. With [`Query::guess`], a [law](Solver::law) speaks for heaps too large to search.
    pub fn solve_with(
        &mut self,
        parts: &[R::Position],
        query: &Query,
        budget: &Budget,
    ) -> Result<Solution<R::Position>, R::Error> {
        let wants_all = wants_all_moves(query)?;
        Referee::run(&self.ruleset, budget, |referee| {
            let solution = normal::solve(referee, self.memory.within(budget), &mut self.law, parts, wants_all)?;
            solution.evidence.admit(query.guess, &solution.reason, || solution.gist())?;
            Ok(solution)
        })
    }

    /// Who wins the sum if whoever cannot move wins, and a winning move. It is always found by search.
    ///
    /// ```
    /// use grundy::custom::{Options, Ruleset, Solver};
    /// use grundy::{Budget, Error, Query, Winner};
    ///
    /// struct Nim;
    ///
    /// impl Ruleset for Nim {
    ///     type Position = u32;
    ///     type Error = Error;
    ///
    ///     fn moves(&self, heap: &u32, options: &mut Options<u32>) -> Result<(), Error> {
    ///         (0..*heap).try_for_each(|left| options.position(left))
    ///     }
    /// }
    ///
    /// let solution = Solver::new(Nim).solve_misere(&[1, 1, 5], &Query::default(), &Budget::default())?;
    /// assert_eq!(solution.winner, Winner::First);
    /// assert_eq!(solution.winning_move.unwrap().to, [1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solve_misere(
        &mut self,
        parts: &[R::Position],
        query: &Query,
        budget: &Budget,
    ) -> Result<MisereSolution<R::Position>, R::Error> {
        let wants_all = wants_all_moves(query)?;
        let most = if wants_all { usize::MAX } else { 1 };
        let memory = self.memory.within(budget);
        Referee::run(&self.ruleset, budget, |referee| {
            let is_lost = memory.is_lost(referee, parts)?;
            let mut moves = Vec::new();
            for (index, part) in parts.iter().enumerate() {
                if is_lost || moves.len() >= most {
                    break;
                }
                let others = || parts[..index].iter().chain(&parts[index + 1..]);
                let found = referee.moves(part, most, |left| memory.is_lost(referee, others().chain(left)))?;
                moves.extend(found.into_iter().map(|to| Move { heap: index + 1, to }));
            }
            Ok(MisereSolution {
                winner: winner(is_lost),
                winning_move: moves.first().cloned(),
                all_moves: wants_all.then_some(moves),
                evidence: Evidence::Computed,
                reason: "A search of whole sums, since misère values do not add.".into(),
            })
        })
    }

    /// The value of each position, by search alone.
    pub fn table(
        &mut self,
        positions: impl IntoIterator<Item = R::Position>,
        budget: &Budget,
    ) -> Result<Vec<u32>, R::Error> {
        let memory = self.memory.within(budget);
        Referee::run(&self.ruleset, budget, |referee| {
            tabulate(positions, budget, |position| memory.value(referee, position))
        })
    }

    /// Who wins each position on its own in misère play.
    pub fn misere_table(
        &mut self,
        positions: impl IntoIterator<Item = R::Position>,
        budget: &Budget,
    ) -> Result<Vec<Winner>, R::Error> {
        let memory = self.memory.within(budget);
        Referee::run(&self.ruleset, budget, |referee| {
            tabulate(positions, budget, |position| memory.is_lost(referee, [position]).map(winner))
        })
    }

    /// What each move leaves, without repeats, for up to a million moves.
    pub fn moves(&self, from: &R::Position, budget: &Budget) -> Result<Vec<Vec<R::Position>>, R::Error> {
        Referee::run(&self.ruleset, budget, |referee| referee.moves(from, usize::MAX, |_| Ok(true)))
    }

    /// A law that fits the values of the first [heaps](Ruleset::heap). It is always conjectured.
    pub fn law(&mut self, budget: &Budget) -> Result<Law, R::Error> {
        let memory = self.memory.within(budget);
        let law = Referee::run(&self.ruleset, budget, |referee| {
            guess::law(referee, Subject::Values, |heap| memory.value(referee, heap))
        })?;
        Ok(self.law.insert(law).clone())
    }

    /// The same for the losing heaps alone.
    pub fn losing_law(&mut self, budget: &Budget) -> Result<Law, R::Error> {
        let memory = self.memory.within(budget);
        Referee::run(&self.ruleset, budget, |referee| {
            guess::law(referee, Subject::Losing, |heap| Ok(memory.value(referee, heap)?.min(1)))
        })
    }

    /// The same for the heaps that are lost on their own in misère play.
    pub fn misere_law(&mut self, budget: &Budget) -> Result<Law, R::Error> {
        let memory = self.memory.within(budget);
        Referee::run(&self.ruleset, budget, |referee| {
            guess::law(referee, Subject::Losing, |heap| Ok(u32::from(!memory.is_lost(referee, [heap])?)))
        })
    }
}

impl<R: Ruleset + fmt::Debug> fmt::Debug for Solver<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("ruleset", &self.ruleset).field("law", &self.law).finish_non_exhaustive()
    }
}

fn wants_all_moves(query: &Query) -> Result<bool> {
    if query.prefer.is_some() {
        let error = Error::input("the positions of a function have no order to prefer a move by");
        return Err(error.cure("list all winning moves, and choose among them"));
    }
    Ok(query.detail > Detail::Move)
}

fn winner(is_lost: bool) -> Winner {
    if is_lost { Winner::Second } else { Winner::First }
}

fn tabulate<P, T>(
    positions: impl IntoIterator<Item = P>,
    budget: &Budget,
    mut entry: impl FnMut(&P) -> Result<T>,
) -> Result<Vec<T>> {
    let mut entries = Vec::new();
    let mut lease = budget.lease();
    for position in positions {
        budget.spend(8)?;
        lease.push(&mut entries, entry(&position)?)?;
    }
    Ok(entries)
}
