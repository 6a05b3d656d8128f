//! Sliding windows with an incremental mex. From one heap to the next, a monotone window gains and
//! loses few options, so a table takes linear time however wide its windows are.
//!
//! A rule may also split heaps in two, as Lasker's nim does. The windows then rule out most values,
//! and only those left are looked for among the splits.

use std::ops::Range;

use super::multiset::Multiset;
use super::splits::Splits;
use super::{Kernel, Values};
use crate::base::{Budget, Result};
use crate::exact::Context;
use crate::number::Int;
use crate::rules::Rules;
use crate::rules::syntax::{Op, Statement};
use crate::shape::{TakeAndBreak, Windows};

/// With no more options than this, running the rule on lanes is quicker.
const NARROW: i64 = 24;

pub(super) fn kernel<'a>(context: Context<'a>, top: usize) -> Option<Box<dyn Kernel + 'a>> {
    let (rules, budget, top) = (context.rules(), context.budget(), Int::from_usize(top));
    let is_split = |statement: &&Statement| statement.body.any(&|expr| matches!(expr.op, Op::Sum));
    let splits = match rules.moves.iter().any(|statement| is_split(&statement)) {
        true => Some(Splits::new(&TakeAndBreak::of(rules.moves.iter().filter(is_split), rules, budget)?, budget)?),
        false => None,
    };
    let others = Rules { moves: rules.moves.iter().filter(|it| !is_split(it)).cloned().collect(), ..rules.clone() };
    let windows = Windows::of(&others, &top, budget).ok()??;
    let width = windows.at(&top)?.iter().map(|window| window.at(&top).len()).max().unwrap_or(Int::ZERO);
    // The multiset counts in 32 bits.
    let fits = windows
        .pieces_to(&top)
        .iter()
        .all(|piece| piece.windows.as_ref().is_some_and(|it| &top * Int::from_usize(it.len()) < 1 << 32));
    let sliding = Sliding { windows, splits, held: Vec::new(), options: Multiset::new(budget), admitted: 0 };
    (fits && (width > NARROW || sliding.splits.is_some())).then(|| Box::new(sliding) as _)
}

struct Sliding {
    windows: Windows,
    splits: Option<Splits>,
    /// For each window, the heaps whose values are in `options`.
    held: Vec<Range<usize>>,
    options: Multiset,
    /// The multiset has room for the values of the heaps below this one.
    admitted: usize,
}

impl Kernel for Sliding {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        self.options.admit(0)?;
        for piece in self.windows.pieces_to(&Int::from_usize(len - 1)) {
            let windows = piece.windows.as_deref().unwrap_or_default();
            self.held.resize(self.held.len().max(windows.len()), 0..0);
            for heap in values.len()..len.min(piece.heaps.last.to_usize().map_or(len, |last| last.saturating_add(1))) {
                while self.admitted < heap {
                    self.options.admit(values.get(self.admitted))?;
                    self.admitted += 1;
                }
                for (index, held) in self.held.iter_mut().enumerate() {
                    let ends = windows.get(index).map(|it| (it.low.at_word(heap as i64), it.high.at_word(heap as i64)));
                    let wanted = ends
                        .filter(|(low, high)| (0..=*high).contains(low))
                        .map_or(0..0, |(low, high)| low as usize..high as usize + 1);
                    let (leaving, entering) = (outside(held, &wanted), outside(&wanted, held));
                    budget.spend(4 + leaving.iter().chain(&entering).map(|range| range.len() as u64).sum::<u64>())?;
                    for range in leaving {
                        range.for_each(|option| self.options.remove(values.get(option)));
                    }
                    for range in entering {
                        range.for_each(|option| self.options.insert(values.get(option)));
                    }
                    *held = wanted;
                }
                let value = match &mut self.splits {
                    Some(splits) => splits.mex(&self.options, values, budget)?,
                    None => self.options.absent_from(0),
                };
                values.push(value)?;
                if heap % (1 << 12) == 1 << 11 {
                    budget.report("heaps tabulated", heap as u64, Some(len as u64));
                }
            }
        }
        Ok(())
    }
}

/// The parts of `range` below and above `other`.
#[inline]
fn outside(range: &Range<usize>, other: &Range<usize>) -> [Range<usize>; 2] {
    [range.start..range.end.min(other.start), range.start.max(other.end)..range.end]
}
