//! Outcomes alone, for one position on its own. They come far cheaper than values: one lost option
//! settles a position, and lost positions are few.

mod cut_off;
mod keys;
mod sieve;
mod sieved;

pub(crate) use cut_off::CutOff;
pub(crate) use sieved::Sieved;
