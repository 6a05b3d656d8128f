//! Games whose moves are given by a function, for what the rule language cannot say.
//!
//! Implement [`Ruleset`] over any hashable position, and give it to a [`Solver`].
//!
//! ```
//! use grundy::custom::{Options, Ruleset, Solver};
//! use grundy::{Budget, Error, Winner};
//!
//! /// Cross out two equal neighbours, which cuts the word in two.
//! struct Doubles;
//!
//! impl Ruleset for Doubles {
//!     type Position = &'static str;
//!     type Error = Error;
//!
//!     fn moves(&self, word: &&'static str, options: &mut Options<&'static str>) -> Result<(), Error> {
//!         for (at, pair) in word.as_bytes().windows(2).enumerate() {
//!             if pair[0] == pair[1] {
//!                 options.sum(&[&word[..at], &word[at + 2..]])?;
//!             }
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let solution = Solver::new(Doubles).solve(&["bookkeeper", "aaaa"], &Budget::default())?;
//! assert_eq!(solution.winner, Winner::First);
//! assert_eq!(solution.winning_move.unwrap().to, ["", "aa"]);
//! # Ok::<(), Error>(())
//! ```

mod graph;
mod guess;
mod memory;
mod normal;
mod referee;
mod solver;

use std::fmt::Debug;
use std::hash::Hash;

pub(crate) use guess::stand_in;
pub use referee::Options;
pub use solver::Solver;

use super::Winner;
use crate::base::{Error, Evidence};
use crate::number::Int;

/// The moves of an impartial game. Whoever cannot move loses, or wins in [misère play](Solver::solve_misere).
pub trait Ruleset {
    /// One component of a sum.
    type Position: Clone + Eq + Hash + Debug;

    /// What the solver's methods fail with, so that an error of [`Ruleset::moves`] reaches the caller
    /// as it was made. It may be [`Error`] itself.
    type Error: From<Error>;

    /// Gives `options` what each move leaves, the same every time it is asked.
    fn moves(&self, from: &Self::Position, options: &mut Options<Self::Position>) -> Result<(), Self::Error>;

    /// The position that is one heap of this size. A game that defines this and [`Ruleset::size`] can
    /// have a [law](Solver::law).
    fn heap(&self, _size: &Int) -> Option<Self::Position> {
        None
    }

    /// The inverse of [`Ruleset::heap`].
    fn size(&self, _position: &Self::Position) -> Option<Int> {
        None
    }
}

/// The answer for a sum of positions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<P> {
    /// Who wins.
    pub winner: Winner,
    /// The nim-sum of the parts.
    pub value: Int,
    /// The value of each part.
    pub values: Vec<Int>,
    /// A winning move on the first part that has one.
    pub winning_move: Option<Move<P>>,
    /// Every winning move, if they were to be listed or counted.
    pub all_moves: Option<Vec<Move<P>>>,
    /// Computed; or conjectured, if a guess was asked for and a law spoke for heaps too large to search.
    pub evidence: Evidence,
    /// The method, in a sentence or two.
    pub reason: String,
}

impl<P: Debug> Solution<P> {
    /// The winner and the move, as a clause.
    fn gist(&self) -> String {
        match &self.winning_move {
            Some(Move { heap, to }) => format!("the first player wins, by leaving {to:?} of part {heap}"),
            None => format!("the {} player wins", self.winner),
        }
    }
}

/// The answer for a sum of positions in misère play, which has no values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereSolution<P> {
    /// Who wins.
    pub winner: Winner,
    /// A winning move on the first part that has one. A player with no move at all wins without one.
    pub winning_move: Option<Move<P>>,
    /// Every winning move, if they were to be listed or counted.
    pub all_moves: Option<Vec<Move<P>>>,
    /// How the answer is known.
    pub evidence: Evidence,
    /// The method, in a sentence.
    pub reason: String,
}

/// A move in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move<P> {
    /// Which part of the sum is moved in, counting from 1.
    pub heap: usize,
    /// What that part becomes.
    pub to: Vec<P>,
}
