//! The kernel for any rule on heaps.
//!
//! It runs the compiled rule on a block of consecutive heaps at once, one in each lane, so that the
//! cost of interpreting an instruction is shared by hundreds of heaps, and its work is a plain loop
//! over arrays. A block that lanes cannot do is done a heap at a time, and a heap with a move to
//! anything but smaller heaps is searched.

mod marks;
mod registers;
mod run;
mod single;
mod sleepers;

use super::simd::{Simd, Task, with_best_simd};
use super::{Kernel, Values};
use crate::base::{Budget, Error, Result};
use crate::exact::Context;
use crate::rules::compile::program_of;
use marks::Marks;
use run::Run;
use single::Single;

/// Heaps in a block. A row of them is 2 kB, so a typical rule's rows stay in the first-level cache.
const LANES: usize = 512;

/// One number for each lane. Lanes hold 32 bits, which doubles their speed over whole words.
#[derive(Clone)]
#[repr(align(64))]
struct Row([i32; LANES]);

/// Why lanes did not finish a block.
enum Stop {
    /// A number may be too large, or the rule does something that lanes cannot.
    GiveUp,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

type Step<T = ()> = Result<T, Stop>;

fn require(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Stop::GiveUp) }
}

pub(super) fn kernel<'a>(context: Context<'a>, _top: usize) -> Option<Box<dyn Kernel + 'a>> {
    let statements = context.rules().moves.iter().filter(|statement| statement.pattern.fits(None));
    let runs = statements.map(|statement| Run::new(program_of(statement, context.rules())?, context)).collect();
    Some(Box::new(Lanes { runs, marks: Marks::new(context.budget()), single: Single::new(context), single_until: 0 }))
}

struct Lanes<'a> {
    /// One for each statement, if lanes can run them all.
    runs: Option<Vec<Run<'a>>>,
    marks: Marks,
    single: Single<'a>,
    /// Lanes have given up on the heaps below this one.
    single_until: usize,
}

impl Kernel for Lanes<'_> {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        while values.len() < len {
            let start = values.len();
            match &mut self.runs {
                Some(runs) if start >= self.single_until => {
                    match with_best_simd(Block { runs, marks: &mut self.marks, values, count: LANES.min(len - start) })
                    {
                        Ok(()) => {}
                        // A wait that grows keeps hopeless attempts cheap.
                        Err(Stop::GiveUp) => self.single_until = start + LANES.max(start / 64),
                        Err(Stop::Failed(error)) => return Err(error),
                    }
                }
                _ => values.push(self.single.value(values)?)?,
            }
            if start / (8 * LANES) != values.len() / (8 * LANES) {
                budget.report("heaps tabulated", values.len() as u64, Some(len as u64));
            }
        }
        Ok(())
    }
}

/// Adds the next `count` heaps, or none.
struct Block<'s, 'a> {
    runs: &'s mut [Run<'a>],
    marks: &'s mut Marks,
    values: &'s mut Values,
    count: usize,
}

impl Task for Block<'_, '_> {
    type Output = Step;

    fn run<S: Simd>(self, simd: S) -> Step {
        let Block { runs, marks, values, count } = self;
        require(values.len() + LANES < 1 << 30)?;
        marks.begin(values, count)?;
        for run in runs {
            simd.vectorize(
                #[inline(always)]
                || run.block(values, count, marks),
            )?;
        }
        simd.vectorize(
            #[inline(always)]
            || marks.finish(values),
        )
    }
}
