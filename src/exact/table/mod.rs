//! Bottom-up tables of one-heap games: one kernel for each shape of rule.

mod multiset;
mod simd;
mod sliding;
mod summary;
mod take_and_break;
mod values;

pub(crate) use values::Values;

use super::{Context, Method, NimValue};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::number::Int;
use crate::rules::Position;

/// A way to tabulate the games of one shape.
pub(crate) trait Kernel {
    /// Extends `values`, the true values of the first heaps, to at least `len` heaps.
    /// After an error they are still true, and a later call carries on.
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()>;
}

/// Makes a kernel for the heaps up to the given one, if the rule has its shape.
type Maker = for<'a> fn(Context<'a>, &Int) -> Option<Box<dyn Kernel + 'a>>;

/// The kernels, most special first.
const KERNELS: &[Maker] = &[sliding::kernel];

pub(crate) struct Tabulated<'a> {
    kernel: Box<dyn Kernel + 'a>,
    values: Values,
    budget: &'a Budget,
}

impl<'a> Tabulated<'a> {
    /// A table of the heaps up to `top`, if a kernel suits the rule.
    pub fn new(context: Context<'a>, top: &Int) -> Option<Self> {
        let (rules, budget) = (context.rules(), context.budget());
        let kernel =
            KERNELS.iter().filter(|_| rules.win.is_empty() && !rules.misere).find_map(|make| make(context, top))?;
        Some(Tabulated { kernel, values: Values::new(budget), budget })
    }

    /// The values, at least as far as `heap`.
    pub fn through(&mut self, heap: &Int) -> Result<&Values> {
        let len = heap.saturating_u64().saturating_add(1);
        if len > self.values.len() as u64 {
            self.budget.afford(len - self.values.len() as u64)?;
            let len = len.try_into().map_err(|_| Error::new(ErrorKind::OutOfMemory, "the table cannot be so long"))?;
            self.kernel.extend(&mut self.values, len, self.budget)?;
        }
        Ok(&self.values)
    }
}

impl Method for Tabulated<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        let heap = &position.coordinates()[0];
        self.through(heap).map(|values| NimValue::small(values.get(heap.saturating_u64() as usize)))
    }

    fn reason(&self) -> String {
        "A table of the values, from heap 0 up.".into()
    }

    fn reach(&self) -> Option<String> {
        Some(format!("the table reached heap {}", self.values.len().checked_sub(1)?))
    }
}
