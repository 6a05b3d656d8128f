//! Tables of take-and-break games: octal and hexadecimal codes, and Grundy's game.
//!
//! Two methods take turns. The [`dense`] one looks at every split and suits any game. The [`sparse`]
//! one looks at very few, but only while the values keep to a sparse space, and it hands back each
//! heap that leaves it. `docs/kernels.md` tells how they work and why.

mod dense;
mod sparse;
mod takes;
#[cfg(test)]
mod tests;

use dense::Dense;
use sparse::Sparse;
pub(super) use sparse::census::walsh_hadamard;
pub(super) use sparse::space::{Class, Space};
use takes::Takes;

use super::simd::{Simd, Task, with_best_simd};
use super::{Kernel, Values};
use crate::base::{Budget, Result};
use crate::shape::TakeAndBreak;

/// Costs are estimated in processor cycles, and a step of the budget is a few nanoseconds.
const CYCLES_PER_STEP: usize = 10;

/// The kernel for `shape`, with the best vector instructions that this processor has.
pub(crate) fn kernel(shape: &TakeAndBreak, budget: &Budget) -> Box<dyn Kernel> {
    struct Build<'a>(&'a TakeAndBreak, &'a Budget);

    impl Task for Build<'_> {
        type Output = Box<dyn Kernel>;

        fn run<S: Simd>(self, simd: S) -> Box<dyn Kernel> {
            Box::new(DenseOrSparse::new(simd, self.0, self.1))
        }
    }

    with_best_simd(Build(shape, budget))
}

struct DenseOrSparse<S> {
    takes: Takes,
    dense: Dense<S>,
    sparse: Sparse<S>,
    /// The method is chosen again when the table is this long.
    dense_until: usize,
    /// How long the table was when the last call ended.
    seen: usize,
}

impl<S: Simd> DenseOrSparse<S> {
    fn new(simd: S, shape: &TakeAndBreak, budget: &Budget) -> Self {
        let (dense, sparse) = (Dense::new(simd, budget), Sparse::new(simd, budget));
        DenseOrSparse { takes: Takes::new(shape), dense, sparse, dense_until: 0, seen: 0 }
    }

    /// Adds some heaps on the way to `len`, or decides how to.
    fn advance(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        if values.len() < self.dense_until {
            return self.dense.extend(&self.takes, values, len.min(self.dense_until), budget);
        }
        if !self.sparse.is_settled(values.len()) {
            self.dense.look_for_repetition(&self.takes, values, budget)?;
        }
        let rival = self.dense.cycles_per_heap(values.len());
        self.dense_until = self.sparse.extend(&self.takes, values, len, rival, budget)?;
        if self.sparse.is_settled(values.len()) {
            self.dense.release(budget);
        }
        Ok(())
    }
}

impl<S: Simd> Kernel for DenseOrSparse<S> {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        assert!(values.len() >= self.seen, "a kernel serves one table, which only grows");
        while values.len() < len {
            let outcome = self.advance(values, len, budget);
            self.seen = values.len();
            budget.report("heaps tabulated", values.len().min(len) as u64, Some(len as u64));
            outcome?;
        }
        Ok(())
    }
}
