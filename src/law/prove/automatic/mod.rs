//! Proof by automata. `docs/proofs.md` says what such a proof rests on.
//!
//! `translate` and `model` turn a rule into claims about numbers. `grounds` shows that play meets
//! no fault and always ends, and `arena` decides the mex condition on a candidate automaton. The
//! candidate comes from `learn`, from a formula (`decide`) or from a `certificate`.

mod arena;
mod certificate;
mod decide;
mod grounds;
mod law;
mod learn;
mod measures;
mod model;
mod moves;
mod periods;
mod print;
mod proved;
mod reading;
mod table;
mod translate;

pub(crate) use certificate::{Certificate, verify};
pub(crate) use decide::{Verdict, decide, decide_by};
#[cfg(test)]
pub(crate) use model::translated_moves;

use crate::base::{ErrorKind, Result};
use crate::exact::Context;
use crate::law::{Question, Seeker};
use learn::{Learner, Reach};

/// The provers that learn an automaton by themselves.
pub(crate) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    let reaches = [Reach::Everywhere, Reach::NearAsked].into_iter().filter(|reach| reach.suits(context, question));
    Ok(reaches.map(|reach| Box::new(Learner::new(context, question.clone(), reach)) as _).collect())
}

/// Tells what is beyond automata, with the reason, from a budget that has run out.
fn within_reach<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(Err(error.message().into())),
        outcome => outcome.map(Ok),
    }
}
