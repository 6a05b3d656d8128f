//! Laws: closed descriptions of a one-heap game's values, good at any size.

mod prove;

pub(crate) use prove::proved;

use crate::base::Result;
use crate::exact::NimValue;
use crate::number::{Int, IntSet, Interval};

/// A law claims nothing by itself. Only `prove` can turn one into a method whose answers are proved.
trait Law {
    fn value(&mut self, heap: &Int) -> Result<NimValue>;

    /// The inverse, which finds a winning move without listing moves.
    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet>;

    /// The law and its theorem, in a sentence.
    fn statement(&self) -> String;
}
