//! What every other folder needs: limits on work, errors, and how an answer is known.

mod budget;
mod error;
mod evidence;
mod lease;
pub(crate) mod limits;
mod trace;

pub use budget::{Budget, Canceller};
pub(crate) use budget::{Progress, Watch};
pub use error::{Error, ErrorKind};
pub(crate) use error::{Result, Source, Span, nearest};
pub use evidence::Evidence;
pub(crate) use lease::Lease;
pub(crate) use limits::{check_listed_numbers, too_many_heaps};
pub(crate) use trace::Trace;
