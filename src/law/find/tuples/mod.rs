//! Finders for games on tuples: pairs, triples and lists of any length. `docs/tuples.md` lists what they find.
//!
//! A `study` takes an exact `sample` of small positions, and lets each of the `families` fit a `term`
//! to it, mostly by `synthesis`. A guess must then fit the whole sample, before it is offered as a
//! `conjecture`. Large constants are first turned down (`dials`), and the falsifier tries other values of them.

mod conjecture;
mod dials;
mod families;
mod finder;
mod guess;
mod parametric;
mod sample;
mod study;
mod synthesis;
mod term;

pub(super) use parametric::parametric;

use crate::base::{Budget, ErrorKind, Result};
use crate::exact::Context;
use crate::law::{Question, Seeker, draw};
use finder::Finder;

pub(crate) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    Ok(Finder::new(context, question).map(|finder| Box::new(finder) as _).into_iter().collect())
}

/// Like [`Budget::attempt`], but work that needs too much memory is given up too.
fn within<T>(budget: &Budget, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match budget.attempt(steps, work) {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
        outcome => outcome,
    }
}
