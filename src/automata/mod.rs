//! Automata over digits, and first-order formulas on them. Nothing here knows of games.
//!
//! A tuple of numbers is a word: the numbers are written one under another, highest place first and
//! padded with leading zeros, and each column is a letter. An [`Automaton`] reads such words, and
//! gives the same answer however many zeros lead. A [`Claim`] is a formula about numbers from 0 up;
//! [`Logic`] turns it into the automaton that accepts its solutions (Büchi's decision procedure),
//! and a [`Section`] counts, lists or picks among them. A [`Sample`] guesses an automaton from data.

mod arithmetic;
mod automaton;
mod claim;
mod linear;
mod logic;
mod minimise;
mod numeration;
mod recurrence;
mod relation;
mod sample;
mod shapes;
mod solutions;
mod spelling;
mod substitution;

pub(crate) use automaton::{Automaton, Table};
pub(crate) use claim::Claim;
pub(crate) use linear::{Linear, Var};
pub(crate) use logic::Logic;
pub(crate) use numeration::Numeration;
pub(crate) use recurrence::Recurrence;
pub(crate) use sample::Sample;
pub(crate) use shapes::{Counted, Shape};
pub(crate) use solutions::{End, Section, Solutions};

use crate::base::{Error, ErrorKind};

/// Why automata cannot do something, whatever the budget. The reason is a clause.
pub(crate) fn beyond(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::NoAnswer, reason)
}
