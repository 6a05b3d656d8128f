//! The digits of a code, sorted by what a move leaves.

use crate::shape::TakeAndBreak;

/// How many counters a move may take, in rising order, for each number of heaps that it leaves.
#[derive(Debug)]
pub(super) struct Takes {
    pub leaving_none: Vec<usize>,
    pub leaving_one: Vec<usize>,
    pub leaving_two: Vec<usize>,
    pub leaving_three: Vec<usize>,
    /// Whether the two heaps of a split in two may be equal.
    pub halving: bool,
    /// No move takes more.
    pub most: usize,
}

impl Takes {
    pub fn new(shape: &TakeAndBreak) -> Self {
        let leaving = |heaps: u8| {
            // Taking nothing is a move only if it splits the heap.
            (usize::from(heaps < 2)..shape.digits.len()).filter(|&take| shape.digits[take] >> heaps & 1 == 1).collect()
        };
        Takes {
            leaving_none: leaving(0),
            leaving_one: leaving(1),
            leaving_two: leaving(2),
            leaving_three: leaving(3),
            halving: !shape.unequal,
            most: shape.digits.iter().rposition(|&digit| digit != 0).unwrap_or(0),
        }
    }
}

/// What is left of `heap` after each of `takes` that leaves at least `least` counters.
#[inline(always)]
pub(super) fn rests(takes: &[usize], heap: usize, least: usize) -> impl Iterator<Item = usize> {
    takes.iter().take_while(move |&&take| take + least <= heap).map(move |&take| heap - take)
}
