//! Tchoukaillon, the solitaire mancala.
//!
//! Bin i may be emptied when it holds exactly i stones: one goes into each lower bin and one into
//! the store. Each number of stones has exactly one board that can be cleared, and only by always
//! playing the lowest playable bin. On that board, bin i holds the stones that are not in lower
//! bins, modulo i + 1.

mod sown;

use crate::base::{Budget, Error, Result};
use crate::number::Int;
pub(crate) use sown::Sown;

const MOST_STONES: u64 = 10_000_000_000_000_000_000;
/// The fewest stones that use bin n are about n²/π, which stays below `MOST_STONES` up to here.
const HIGHEST_BIN: u64 = 5_000_000_000;

/// The board that can be cleared, for some number of stones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Board {
    stones: u64,
}

impl Board {
    pub fn new(stones: &Int) -> Result<Board> {
        match stones.to_u64() {
            Some(stones) if stones <= MOST_STONES => Ok(Board { stones }),
            _ => Err(Error::input(format!("a board cannot have {} stones", stones.brief())).cure("give 0 to 10^19")),
        }
    }

    /// The board with the fewest stones that uses `bin` (OEIS A002491).
    pub fn first_using(bin: &Int, budget: &Budget) -> Result<Board> {
        let Some(mut bin) = bin.to_u64().filter(|bin| (1..=HIGHEST_BIN).contains(bin)) else {
            return Err(Error::input(format!("there is no bin {}", bin.brief())).cure("give 1 to 5*10^9"));
        };
        // The bins from `bin` up hold `share * bin` stones; one bin lower, that is rounded up to a multiple.
        let mut share = 1u64;
        while bin > 1 {
            budget.spend(4)?;
            let rise = share.div_ceil(bin - 1);
            // The rise is the same for as long as share + j·rise ≤ rise·(bin - 1 - j).
            let steps = (rise * (bin - 1) - share) / (2 * rise) + 1;
            share += steps * rise;
            bin -= steps;
        }
        Ok(Board { stones: share })
    }

    pub fn stones(self) -> u64 {
        self.stones
    }

    /// The stones in each bin, from bin 1 to the last one used.
    pub fn bins(self) -> impl Iterator<Item = u64> {
        (2..).scan(self.stones, |rest, modulus| {
            (*rest > 0).then(|| {
                let bin = *rest % modulus;
                *rest -= bin;
                bin
            })
        })
    }

    /// The last bin used, in about the cube root of the number of stones in steps.
    pub fn length(self, budget: &Budget) -> Result<u64> {
        self.above(u64::MAX, budget).map(|(length, _)| length)
    }

    /// The stones in one bin, as quickly.
    pub fn bin(self, bin: u64, budget: &Budget) -> Result<u64> {
        let (_, rest) = self.above(bin - 1, budget)?;
        Ok(if rest == 0 { 0 } else { rest % (bin + 1) })
    }

    /// The last bin used up to `bin`, and the stones above it.
    fn above(self, bin: u64, budget: &Budget) -> Result<(u64, u64)> {
        // The bins above `length` hold `share * (length + 1)` stones.
        let (mut share, mut length) = (self.stones, 0);
        while share > 0 && length < bin {
            budget.spend(4)?;
            let (fall, excess) = fall_of(share, length);
            let steps = excess.div_ceil(2 * fall - 1).min(bin - length);
            share -= steps * fall;
            length += steps;
        }
        Ok((length, share * (length + 1)))
    }

    /// The bin to empty now, as quickly.
    pub fn next_move(self) -> Option<u64> {
        let (mut share, mut length) = (self.stones, 0);
        while share > 0 {
            let (fall, excess) = fall_of(share, length);
            let steps = excess.div_ceil(2 * fall - 1);
            (share, length) = (share - steps * fall, length + steps);
            // A bin is full where the excess is 1, which only the last of these can be.
            if excess - (steps - 1) * (2 * fall - 1) == 1 {
                return Some(length);
            }
        }
        None
    }

    /// The bins to empty, in order. Each move stores one stone, and leaves the board of one fewer.
    pub fn order_of_play(self) -> impl Iterator<Item = u64> {
        (1..=self.stones).rev().filter_map(|stones| Board { stones }.next_move())
    }

    /// Whether `bins`, which must hold this board's number of stones, are this board.
    pub fn matches(self, bins: &[Int]) -> bool {
        let ours = self.bins().chain(std::iter::repeat(0));
        bins.iter().zip(ours).all(|(theirs, ours)| theirs.to_u64() == Some(ours))
    }
}

/// Where the bins above `length` hold `share * (length + 1)` stones: how far the share falls at the next
/// bin, and its excess over the greatest share that would fall less. The excess shrinks by 2·fall − 1 from
/// bin to bin, and the fall stays the same for as long as it is positive.
fn fall_of(share: u64, length: u64) -> (u64, u64) {
    let fall = share.div_ceil(length + 2);
    (fall, share - (fall - 1) * (length + 2))
}

#[cfg(test)]
mod tests;
