/// A game in which a move takes counters from a heap and leaves the rest in up to three heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TakeAndBreak {
    /// Bit j of `digits[i]` lets a move take i and leave exactly j non-empty heaps, for j up to 3.
    /// Digit 0 has only bits 2 and 3.
    pub digits: Vec<u8>,
    /// A split in two must give unequal heaps, as in Grundy's game.
    pub unequal: bool,
}
