//! Finders: each fits a law to a small part of a table, and confirms it on the far larger rest.

mod branch;
mod heaps;
mod parametric;
pub(super) mod tuples;

pub(crate) use heaps::guess_from;

use super::{Question, Seeker, Subject};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::exact::Context;
use crate::rules::Family;
use crate::rules::syntax::Form;
use parametric::Parametric;

pub(super) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    let mut seekers = Vec::new();
    if context.rules().main_pattern().form == Form::Single {
        seekers.extend(heaps::seekers(context, question));
        seekers.extend(parametric::seekers(context, question)?);
    }
    seekers.extend(super::prove::slices::seekers(context, question));
    seekers.extend(tuples::seekers(context, question)?);
    Ok(seekers)
}

/// The law of a rule whose parameters are left open.
pub(crate) fn parametric_law(family: &Family, subject: Subject, budget: &Budget) -> Result<Parametric> {
    let found = match family.some_member(budget)?.main_pattern().form {
        Form::Single => parametric::law(family, subject, budget)?,
        _ => tuples::parametric(family, subject, budget)?,
    };
    found.ok_or_else(|| {
        let error = Error::new(ErrorKind::NoAnswer, "no law was found");
        let error = error.note(format!("no one formula fits small values of {}", family.names.join(" and ")));
        error.cure(format!("give a value, as in `-p {}=3`", family.names[0]))
    })
}
