use crate::base::{Budget, Lease, Result};

/// Four levels leave at most 256 words to scan at the top, and one for values below 2^24.
const LEVELS: usize = 4;

/// A multiset of values whose mex takes a few steps, however many there are.
pub(super) struct Multiset {
    counts: Vec<u32>,
    /// Level 0 has a bit for each value present; each further level, one for each full word below.
    full: [Vec<u64>; LEVELS],
    lease: Lease,
}

impl Multiset {
    pub fn new(budget: &Budget) -> Multiset {
        Multiset { counts: Vec::new(), full: Default::default(), lease: budget.lease() }
    }

    /// Makes room for the values up to `value`, and for their mex.
    #[inline]
    pub fn admit(&mut self, value: u32) -> Result<()> {
        if (value as usize) + 1 < self.counts.len() {
            return Ok(());
        }
        let len = (value as usize + 2).next_power_of_two();
        self.lease.reserve(&mut self.counts, len)?;
        self.counts.resize(len, 0);
        self.full.iter_mut().zip(1..).for_each(|(words, level)| words.resize((len >> (6 * level)) + 1, 0));
        Ok(())
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        let mut index = value as usize;
        self.counts[index] += 1;
        for words in &mut self.full {
            words[index / 64] |= 1 << (index % 64);
            index /= 64;
            if words[index] != u64::MAX {
                break;
            }
        }
    }

    #[inline]
    pub fn remove(&mut self, value: u32) {
        let mut index = value as usize;
        self.counts[index] -= 1;
        if self.counts[index] == 0 {
            for words in &mut self.full {
                words[index / 64] &= !(1 << (index % 64));
                index /= 64;
            }
        }
    }

    #[inline]
    pub fn mex(&self) -> u32 {
        let top = self.full[LEVELS - 1].iter().take_while(|word| **word == u64::MAX).count();
        self.full.iter().rev().fold(top, |index, words| index * 64 + words[index].trailing_ones() as usize) as u32
    }
}
