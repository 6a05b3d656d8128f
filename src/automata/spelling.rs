//! Which words are numbers. In a base all are. In a recurrent numeration each track is matched against
//! the word of limits, and here all tracks are matched at once, as bits.

use super::recurrence::ORDER;
use super::{Numeration, Recurrence};
use crate::base::{Budget, Result};

/// For each index of a limit from 1, the tracks whose next digit is held to it. The others are at index 0.
pub(super) type Pending = [u32; ORDER - 1];

pub(super) struct Spelling {
    recurrence: Recurrence,
    /// For each letter and each limit: the tracks whose digits meet it, and those that pass it.
    letters: Vec<[(u32, u32); ORDER]>,
}

impl Spelling {
    pub const START: Pending = [0; ORDER - 1];

    pub fn new(numeration: Numeration, tracks: usize, budget: &Budget) -> Result<Spelling> {
        let recurrence = numeration.recurrence();
        budget.spend(4 * numeration.letters(tracks)? as u64)?;
        let mut letters = vec![[(0, 0); ORDER]];
        for track in 0..tracks {
            let with_digit = |mut masks: [(u32, u32); ORDER], digit: usize| {
                for (index, (meeting, passing)) in masks.iter_mut().enumerate().take(recurrence.order()) {
                    *meeting |= u32::from(digit == recurrence.limit(index)) << track;
                    *passing |= u32::from(digit > recurrence.limit(index)) << track;
                }
                masks
            };
            let digits = 0..numeration.radix();
            letters = digits.flat_map(|digit| letters.iter().map(move |masks| with_digit(*masks, digit))).collect();
        }
        Ok(Spelling { recurrence, letters })
    }

    /// `None` if a digit of the letter passes its limit.
    #[inline]
    pub fn step(&self, pending: &Pending, letter: usize) -> Option<Pending> {
        let at_first = !pending.iter().fold(0, |all, tracks| all | tracks);
        let mut next = [0; ORDER];
        for (index, (meeting, passing)) in self.letters[letter].iter().enumerate().take(self.recurrence.order()) {
            let tracks = if index == 0 { at_first } else { pending[index - 1] };
            if tracks & passing != 0 {
                return None;
            }
            next[self.recurrence.after(index)] |= tracks & meeting;
        }
        let [_, pending @ ..] = next;
        Some(pending)
    }
}
