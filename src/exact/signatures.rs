//! Search over prime signatures.

use super::{Context, Method};
use crate::base::Result;
use crate::number::Int;

/// A method for the heaps up to `top`, if the rule depends only on a heap's prime signature.
pub(crate) fn by_signature<'a>(_context: Context<'a>, _top: &Int) -> Result<Option<Box<dyn Method + 'a>>> {
    Ok(None)
}
