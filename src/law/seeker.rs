//! What a prover or a finder is asked.

use std::rc::Rc;

use crate::base::Result;
use crate::law::{Known, Subject};
use crate::number::Int;
use crate::rules::Position;

/// Which law is wanted.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub subject: Subject,
    /// The typed positions that it must cover. With none, it must cover them all.
    pub asked: Rc<[Position]>,
    /// It need not hold at typed positions with a number below this.
    pub from: Int,
}

impl Question {
    pub fn new(subject: Subject, asked: Vec<Position>) -> Question {
        Question { subject, asked: asked.into(), from: Int::ZERO }
    }

    /// The greatest number of the positions asked about.
    pub fn top(&self) -> Option<&Int> {
        self.asked.iter().flat_map(Position::coordinates).max()
    }
}

/// A prover or a finder at work.
pub(crate) trait Seeker<'a> {
    /// The next law, or `None` when it has no more. After running out of steps it is called again
    /// with twice as many, so it may either carry on or start again.
    fn seek(&mut self) -> Result<Option<Known<'a>>>;

    /// The share of its work that is done, if it tabulates the asked heaps and gives them as a computed law
    /// when it gets there without a proof.
    fn progress(&self) -> Option<f64> {
        None
    }

    /// What it tried and how far it came, as a clause, for when there is no answer.
    fn reach(&self) -> Option<String>;
}
