//! Proof by automata.

use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::exact::Context;
use crate::law::{Known, Question, Seeker};
use crate::rules::{Formula, Position};

pub(crate) enum Verdict<'a> {
    Proved(Known<'a>),
    /// The least typed position at which the formula is wrong.
    Refuted(Position),
    /// Why automata cannot decide it, as a clause that names the part of the rule or the formula.
    OutOfReach(String),
}

/// Decides whether a formula gives the question's subject at every legal typed position whose
/// numbers are all at least the question's `from`.
pub(crate) fn decide<'a>(_context: Context<'a>, _formula: &Formula, _question: &Question) -> Result<Verdict<'a>> {
    Ok(Verdict::OutOfReach("the rule has no automaton".into()))
}

/// The provers that learn an automaton by themselves.
pub(in crate::law) fn seekers<'a>(
    _context: Context<'a>,
    _question: &Question,
) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    Ok(Vec::new())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Certificate {}
