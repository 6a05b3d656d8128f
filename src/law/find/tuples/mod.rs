//! Finders for games on tuples.

use crate::base::Result;
use crate::exact::Context;
use crate::law::{Question, Seeker};

pub(super) fn seekers<'a>(_context: Context<'a>, _question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    Ok(Vec::new())
}
