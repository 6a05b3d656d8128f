//! Outcomes alone, for one position on its own. They come far cheaper than values: one lost option
//! settles a position, and lost positions are few.

mod cut_off;
mod keys;
mod sieve;
mod sieved;

pub(crate) use cut_off::CutOff;
pub(crate) use sieved::Sieved;

use super::{Context, Method};
use crate::base::Result;
use crate::rules::Position;

/// A sieve is offered only if it can finish, and then nothing else is likely to.
const SIEVE_SHARE: u64 = 16;
/// Tuples seldom have a table or a law to fall back on.
const TUPLE_SHARE: u64 = 8;

/// The methods that suit this position, each with how many times as long as a search's its turns
/// should be. Their value is 0 for a lost position, and 1 for a won one.
pub(crate) fn outcome_methods<'a>(
    context: Context<'a>,
    position: &Position,
) -> Result<Vec<(Box<dyn Method + 'a>, u64)>> {
    let mut methods: Vec<(Box<dyn Method + 'a>, u64)> = Vec::new();
    if let Some(sieved) = Sieved::new(context, position)? {
        methods.push((Box::new(sieved), SIEVE_SHARE));
    }
    if let Some(search) = CutOff::new(context) {
        let share = if methods.is_empty() && position.length().is_some() { TUPLE_SHARE } else { 1 };
        methods.push((Box::new(search), share));
    }
    Ok(methods)
}
