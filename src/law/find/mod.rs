//! Finders: each fits a law to a small part of a table, and confirms it on the far larger rest.

mod heaps;
mod tuples;

use super::{Question, Seeker};
use crate::base::Result;
use crate::exact::Context;
use crate::rules::syntax::Form;

pub(super) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    let on_heaps = context.rules().main_pattern().form == Form::Single;
    let mut seekers = if on_heaps { heaps::seekers(context, question)? } else { Vec::new() };
    seekers.extend(tuples::seekers(context, question)?);
    Ok(seekers)
}
