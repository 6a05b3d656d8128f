//! The finder for games on tuples: pairs, triples and lists of any length. `docs/tuples.md` lists what it finds.
//!
//! A `study` takes an exact `sample` of small positions, and lets each of the `families` fit an expression to it,
//! mostly by synthesis. As a formula it must give the whole sample, before it is offered as a `conjecture`. Large
//! constants become `parameters` with small values, and the falsifier tries other values of them.

mod conjecture;
mod draws;
mod families;
mod finder;
mod parameters;
mod parametric;
mod sample;
mod study;

pub(super) use parametric::parametric;

use crate::base::Result;
use crate::exact::Context;
use crate::law::{Question, Seeker};
use finder::Finder;

pub(crate) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    Ok(Finder::new(context, question).map(|finder| Box::new(finder) as _).into_iter().collect())
}
