//! A piece on which a move takes 1 to f(n), and f is one term.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::base::{Budget, Result};
use crate::number::{Int, Interval};
use crate::shape::{Curve, Piece, Term};

pub(super) struct Segment {
    pub heaps: Interval,
    pub is_endless: bool,
    pub term: Term,
    /// f(n), which is of use only if it `creeps`: grows by 0 or 1 within the segment.
    pub cap: Curve,
    pub creeps: bool,
    /// n - f(n).
    pub low: Curve,
    /// By how much f grows from the heap before the first, if that is in a segment.
    pub growth: Option<Int>,
}

impl Segment {
    pub fn of(piece: &Piece, budget: &Budget) -> Result<Option<Segment>> {
        let domain = piece.domain(budget);
        let low = match piece.windows.as_deref() {
            Some([]) => Term::heap(),
            Some([only])
                if !only.terms.may_be_empty
                    && domain.constant(&(&Term::heap() - &only.terms.high))? == Some(Int::ONE) =>
            {
                only.terms.low.clone()
            }
            _ => return Ok(None),
        };
        let (term, heaps) = (&Term::heap() - &low, piece.heaps.clone());
        let (cap, low, creeps) = (Curve::new(&term, &heaps), Curve::new(&low, &heaps), domain.creeps(&term)?);
        Ok(Some(Segment { heaps, is_endless: piece.is_endless, term, cap, creeps, low, growth: None }))
    }

    /// Whether the recurrence runs on from the segment before, through all of this one.
    pub fn is_smooth(&self) -> bool {
        self.creeps && self.growth.as_ref().is_some_and(|growth| *growth == 0 || *growth == 1)
    }

    /// Makes the curves of an endless segment reach this heap.
    #[inline]
    pub fn cover(&mut self, heap: &Int) {
        if self.is_endless && *heap > self.heaps.last {
            self.heaps.last = heap * 2;
            self.cap = Curve::new(&self.term, &self.heaps);
            self.low = Curve::new(&(&Term::heap() - &self.term), &self.heaps);
        }
    }

    /// Whether f is constant, or grows at every heap: 0 or 1.
    pub fn slope(&self) -> Option<Int> {
        let is_constant = |term: &Term| term.as_constant().is_some();
        let slope = [&self.term, &(&Term::heap() - &self.term)].into_iter().position(is_constant)?;
        Some(Int::from_usize(slope))
    }

    /// The last heap at which f has the value that it has at this one.
    pub fn level_end(&self, heap: &Int, budget: &Budget) -> Result<Int> {
        Ok(self.cap.first_above(&self.cap.at(heap), heap, budget)?.map_or(self.heaps.last.clone(), |next| next - 1))
    }

    /// The recurrence on machine words, through the levels of f that start above `floor`. It ends
    /// with the value, or with a heap of that value which needs more care.
    pub fn descend(&self, mut heap: i64, floor: i64, budget: &Budget) -> Result<ControlFlow<i64, i64>> {
        while heap > floor
            && let Some((cap, start)) = self.cap.level_of_word(heap)
            && start > floor
        {
            budget.spend(4)?;
            let height = if heap - start > cap { (heap - start) % (cap + 1) } else { heap - start };
            if height == 0 {
                return Ok(Break(cap));
            }
            heap = start + height - cap - 1;
        }
        Ok(Continue(heap))
    }
}
