//! Theorems. Each prover checks its hypotheses on the rule's shape, and only then gives a law.

mod barrier;
mod levine;
mod take_range;

use super::Law;
use crate::base::{Evidence, Result};
use crate::exact::{Context, Method, NimValue};
use crate::number::{Int, IntSet, Interval};
use crate::rules::Position;
use crate::shape::Piece;

/// Gives a law for the heaps of the pieces, which start at heap 0, if its theorem applies.
type Prover = for<'a> fn(Context<'a>, &[Piece]) -> Result<Option<Box<dyn Law + 'a>>>;

/// The provers, quickest law first.
const PROVERS: &[Prover] = &[take_range::prove, barrier::prove, levine::prove];

/// A proved law for the heaps up to `top`, in normal play.
pub(crate) fn proved<'a>(context: Context<'a>, top: &Int) -> Result<Option<Box<dyn Method + 'a>>> {
    let Some(windows) = context.windows.filter(|_| !context.rules().misere) else { return Ok(None) };
    // A rule may change its shape beyond the heaps that matter.
    let (all, needed) = (windows.pieces(), windows.pieces_to(top));
    for pieces in [Some(all), (needed.len() < all.len()).then_some(needed)].into_iter().flatten() {
        for prove in PROVERS {
            if let Some(law) = prove(context, pieces)? {
                let last = pieces.last().map(|piece| piece.heaps.last.clone()).filter(|last| *last < 1 << 62);
                return Ok(Some(Box::new(Proved { law, last })));
            }
        }
    }
    Ok(None)
}

struct Proved<'a> {
    law: Box<dyn Law + 'a>,
    /// Where the rule was seen to leave the theorem's shape.
    last: Option<Int>,
}

impl Method for Proved<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        self.law.value(&position.coordinates()[0])
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<Option<IntSet>> {
        self.law.heaps_worth(value, within).map(Some)
    }

    fn evidence(&self) -> Evidence {
        Evidence::Proved
    }

    fn reason(&self) -> String {
        match &self.last {
            Some(last) => format!("{} That was shown for the heaps up to {last}.", self.law.statement()),
            None => self.law.statement(),
        }
    }
}
