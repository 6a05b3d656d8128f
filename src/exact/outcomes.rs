//! Outcomes alone, for one position on its own.

use super::{Context, Method};
use crate::base::Result;
use crate::rules::Position;

/// The methods that suit this position, each with how many times as long as a search's its turns
/// should be. Their value is 0 for a lost position, and 1 for a won one.
pub(crate) fn outcome_methods<'a>(
    _context: Context<'a>,
    _position: &Position,
) -> Result<Vec<(Box<dyn Method + 'a>, u64)>> {
    Ok(Vec::new())
}
