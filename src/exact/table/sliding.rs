//! Sliding windows with an incremental mex. From one heap to the next, a monotone window gains and
//! loses few options, so a table takes linear time however wide its windows are.

use std::ops::Range;

use super::multiset::Multiset;
use super::{Kernel, Values};
use crate::base::{Budget, Result};
use crate::exact::Context;
use crate::number::Int;
use crate::shape::Windows;

pub(super) fn kernel<'a>(context: Context<'a>, top: &Int) -> Option<Box<dyn Kernel + 'a>> {
    // The counts in the multiset must hold a window's length for each window.
    let windows = context.windows.filter(|_| *top < 1 << 32)?;
    let is_regular = windows.pieces_to(top).iter().all(|piece| piece.windows.is_some());
    is_regular.then(|| {
        Box::new(Sliding { windows, held: Vec::new(), options: Multiset::new(context.budget()), admitted: 0 }) as _
    })
}

struct Sliding<'a> {
    windows: &'a Windows,
    /// For each window, the heaps whose values are in `options`.
    held: Vec<Range<usize>>,
    options: Multiset,
    /// The multiset has room for the values of the heaps below this one.
    admitted: usize,
}

impl Kernel for Sliding<'_> {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        self.options.admit(0)?;
        for heap in values.len()..len {
            for earlier in std::mem::replace(&mut self.admitted, heap)..heap {
                self.options.admit(values.get(earlier)).inspect_err(|_| self.admitted = earlier)?;
            }
            let number = Int::from_usize(heap);
            let windows = self.windows.at(&number).unwrap_or_default();
            self.held.resize(self.held.len().max(windows.len()), 0..0);
            for (index, held) in self.held.iter_mut().enumerate() {
                let options = windows.get(index).map(|window| window.at(&number)).filter(|options| !options.is_empty());
                let wanted = options
                    .map_or(0..0, |it| it.first.saturating_u64() as usize..it.last.saturating_u64() as usize + 1);
                let (leaving, entering) = (outside(held, &wanted), outside(&wanted, held));
                budget.spend(8 + leaving.iter().chain(&entering).map(|range| range.len() as u64).sum::<u64>())?;
                leaving.into_iter().flatten().for_each(|option| self.options.remove(values.get(option)));
                entering.into_iter().flatten().for_each(|option| self.options.insert(values.get(option)));
                *held = wanted;
            }
            values.push(self.options.mex())?;
            if heap % (1 << 16) == 1 << 15 {
                budget.report("heaps tabulated", heap as u64, Some(len as u64));
            }
        }
        Ok(())
    }
}

/// The parts of `range` below and above `other`.
fn outside(range: &Range<usize>, other: &Range<usize>) -> [Range<usize>; 2] {
    [range.start..range.end.min(other.start), range.start.max(other.end)..range.end]
}
