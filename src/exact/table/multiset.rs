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

    /// The least value from `value` on that is absent.
    #[inline]
    pub fn absent_from(&self, value: u32) -> u32 {
        let (mut index, mut level) = (value as usize, 0);
        // Up to the first word with a gap from here on, and then down through its first gaps.
        loop {
            let Some(word) = self.full[level].get(index / 64) else { return value };
            let gaps = !word >> (index % 64);
            if gaps != 0 {
                index += gaps.trailing_zeros() as usize;
                break;
            }
            (index, level) =
                if level + 1 < LEVELS { (index / 64 + 1, level + 1) } else { (index / 64 * 64 + 64, level) };
        }
        self.full[..level].iter().rev().fold(index, |index, words| index * 64 + words[index].trailing_ones() as usize)
            as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_found_across_every_level() {
        let mut multiset = Multiset::new(&Budget::untimed());
        multiset.admit(300_000).unwrap();
        (0..300_000).for_each(|value| multiset.insert(value));
        let gaps = [63, 64, 128, 4095, 8192, 262_144, 300_000];
        gaps[..6].iter().for_each(|gap| multiset.remove(*gap));
        for from in (0..300_000).step_by(31).chain(gaps).chain(gaps.map(|gap| gap + 1)).chain([1 << 25]) {
            assert_eq!(multiset.absent_from(from), gaps.into_iter().find(|gap| *gap >= from).unwrap_or(from), "{from}");
        }
    }
}
