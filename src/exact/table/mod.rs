//! Bottom-up tables of one-heap games: one kernel for each shape of rule.

mod simd;
mod summary;
pub(crate) mod take_and_break;
mod values;

pub(crate) use values::Values;

use crate::base::{Budget, Result};

/// A way to tabulate the games of one shape.
pub(crate) trait Kernel {
    /// Extends `values`, the true values of the first heaps, to at least `len` heaps.
    /// After an error they are still true, and a later call carries on.
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()>;
}
