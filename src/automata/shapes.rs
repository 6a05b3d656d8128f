//! Relations that speak of digits, and so depend on the numeration.

use super::{Automaton, Numeration};
use crate::base::{Budget, Result};

/// Something to count in a number's digits. For the number 0, each is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Counted {
    TrailingZeros,
    Length,
    DigitSum,
}

/// Each variant's comment lists its tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// A number whose count is at most this.
    CountAtMost(Counted, u32),
    /// A number whose count leaves this residue.
    CountModulo { counted: Counted, residue: u32, modulus: u32 },
    /// A number with this digit.
    HasDigit(u32),
    /// x, y, and the number whose bits are bit 2x + y of this table. Bit 0 of the table is 0.
    Bitwise(u8),
    /// A number, and the worth of a place where its digit is not 0.
    Place,
    /// A number, and the same digits followed by a zero.
    Shifted,
    /// A number, and what so many of its lowest digits make.
    LowestDigits(u32),
}

impl Shape {
    pub const XOR: Shape = Shape::Bitwise(0b0110);

    pub fn tracks(self) -> usize {
        match self {
            Shape::CountAtMost(..) | Shape::CountModulo { .. } | Shape::HasDigit(_) => 1,
            Shape::Place | Shape::Shifted | Shape::LowestDigits(_) => 2,
            Shape::Bitwise(_) => 3,
        }
    }

    pub(super) fn automaton(self, numeration: Numeration, budget: &Budget) -> Result<Automaton> {
        let step = |state: &(u32, u32), letter| {
            Ok(self.step(*state, [0, 1, 2].map(|track| numeration.digit(letter, track) as u32)))
        };
        let label = |state: &(u32, u32)| u32::from(self.accepts(*state));
        Automaton::explore((numeration, self.tracks()), (0, 0), step, label, budget)?.on_numbers(budget)
    }

    fn step(self, state: (u32, u32), [x, y, z]: [u32; 3]) -> Option<(u32, u32)> {
        let count = |counted, reduce: &dyn Fn(u32) -> u32| {
            let (count, has_begun) = (state.0, state.1 == 1 || x != 0);
            let count = match counted {
                Counted::TrailingZeros if x != 0 => 0,
                Counted::TrailingZeros | Counted::Length => count + u32::from(has_begun),
                Counted::DigitSum => count + x,
            };
            Some((reduce(count), u32::from(has_begun)))
        };
        match self {
            Shape::CountAtMost(counted, most) => count(counted, &|count| count.min(most + 1)),
            Shape::CountModulo { counted, modulus, .. } => count(counted, &|count| count % modulus),
            Shape::HasDigit(digit) => {
                let has_begun = state.1 == 1 || x != 0;
                Some((state.0 | u32::from(has_begun && x == digit), u32::from(has_begun)))
            }
            Shape::Bitwise(table) => (x.max(y) <= 1 && u32::from(table) >> (2 * x + y) & 1 == z).then_some(state),
            Shape::Place if y == 0 => Some(state),
            Shape::Place => (y == 1 && x != 0 && state.0 == 0).then_some((1, 0)),
            // The state is the digit that the first track owes.
            Shape::Shifted => (x == state.0).then_some((y, 0)),
            // The state is how many more digits must agree, and how long the second number is.
            Shape::LowestDigits(places) => {
                let length = state.1 + u32::from(state.1 > 0 || y != 0);
                let owed = if x == y { state.0.saturating_sub(1) } else { places };
                (length <= places && (x == y || length == 0)).then_some((owed, length))
            }
        }
    }

    fn accepts(self, (state, _): (u32, u32)) -> bool {
        match self {
            Shape::CountAtMost(_, most) => state <= most,
            Shape::CountModulo { residue, .. } => state == residue,
            Shape::HasDigit(_) | Shape::Place => state == 1,
            Shape::Bitwise(_) | Shape::Shifted | Shape::LowestDigits(_) => state == 0,
        }
    }
}
