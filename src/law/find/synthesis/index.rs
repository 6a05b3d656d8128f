//! Sets of examples as bits, and an index that tells which of many such sets hold some given examples.

use super::bank::mask;
use crate::base::{Budget, Lease, Result};

/// The sets of one block take a cache line for each example.
const BLOCK_WORDS: usize = 8;
const BLOCK: usize = 64 * BLOCK_WORDS;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RowSet(Box<[u64]>);

impl RowSet {
    pub fn of(height: usize, rows: &[usize]) -> RowSet {
        let mut words = vec![0; height.div_ceil(64)];
        rows.iter().for_each(|row| words[row / 64] |= 1 << (row % 64));
        RowSet(words.into())
    }

    /// Where the values of two columns pass a test.
    #[inline]
    pub fn passing(left: &[i32], right: &[i32], passes: impl Fn(i32, i32) -> bool + Copy) -> RowSet {
        RowSet(left.chunks(64).zip(right.chunks(64)).map(|(left, right)| mask(left, right, passes) as u64).collect())
    }

    fn combined(&self, other: &RowSet, op: impl Fn(u64, u64) -> u64) -> RowSet {
        RowSet(self.0.iter().zip(&other.0).map(|(a, b)| op(*a, *b)).collect())
    }

    pub fn and(&self, other: &RowSet) -> RowSet {
        self.combined(other, |a, b| a & b)
    }

    pub fn or(&self, other: &RowSet) -> RowSet {
        self.combined(other, |a, b| a | b)
    }

    pub fn without(&self, other: &RowSet) -> RowSet {
        self.combined(other, |a, b| a & !b)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The size of the intersection.
    pub fn shared(&self, other: &RowSet) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, word)| ones(*word).map(move |bit| 64 * index + bit))
    }
}

fn ones(word: u64) -> impl Iterator<Item = usize> {
    let words = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    words.take_while(|word| *word != 0).map(|word| word.trailing_zeros() as usize)
}

/// The sets as a transposed bit matrix, so that one `and` asks 64 of them about an example.
pub(super) struct Index {
    height: usize,
    /// For each block of sets and each example, the sets that hold it.
    holders: Vec<[u64; BLOCK_WORDS]>,
    _lease: Lease,
}

impl Index {
    pub fn new(sets: &[RowSet], budget: &Budget) -> Result<Index> {
        let words = sets.first().map_or(0, |set| set.0.len());
        let height = 64 * words;
        let size = height * sets.len().div_ceil(BLOCK);
        let mut lease = budget.lease();
        lease.grow((size * 8 * BLOCK_WORDS) as u64)?;
        let mut holders = vec![[0; BLOCK_WORDS]; size];
        for (group, sets) in sets.chunks(64).enumerate() {
            budget.spend(160 * words as u64)?;
            for word in 0..words {
                let mut square = std::array::from_fn(|place| sets.get(place).map_or(0, |set| set.0[word]));
                transpose(&mut square);
                let lines = &mut holders[group / BLOCK_WORDS * height + 64 * word..];
                lines.iter_mut().zip(square).for_each(|(line, bits)| line[group % BLOCK_WORDS] = bits);
            }
        }
        Ok(Index { height, holders, _lease: lease })
    }

    /// The first sets that hold all these examples, up to `most`. There must be at least one example.
    pub fn holding(&self, rows: &[usize], most: usize, budget: &Budget) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        let mut lines = 0;
        for (block, holders) in self.holders.chunks(self.height.max(1)).enumerate() {
            let mut left = [u64::MAX; BLOCK_WORDS];
            for row in rows {
                lines += 1;
                left = std::array::from_fn(|word| left[word] & holders[*row][word]);
                if left == [0; BLOCK_WORDS] {
                    break;
                }
            }
            for (word, bits) in left.into_iter().enumerate() {
                found.extend(ones(bits).map(|bit| BLOCK * block + 64 * word + bit));
            }
            if found.len() >= most {
                found.truncate(most);
                break;
            }
        }
        budget.spend(lines + rows.len() as u64)?;
        Ok(found)
    }
}

/// Swaps ever smaller blocks across the diagonal.
fn transpose(square: &mut [u64; 64]) {
    let mut low_halves = u64::from(u32::MAX);
    for width in [32, 16, 8, 4, 2, 1] {
        for row in (0..64).filter(|row| row & width == 0) {
            let swapped = ((square[row] >> width) ^ square[row + width]) & low_halves;
            square[row] ^= swapped << width;
            square[row + width] ^= swapped;
        }
        low_halves ^= low_halves << (width / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_the_sets_that_a_plain_search_finds() {
        let budget = Budget::untimed();
        let mut random = fastrand::Rng::with_seed(1);
        let members: Vec<Vec<usize>> = (0..1100).map(|_| (0..150).filter(|_| random.u8(..4) > 0).collect()).collect();
        let sets: Vec<RowSet> = members.iter().map(|rows| RowSet::of(150, rows)).collect();
        let index = Index::new(&sets, &budget).unwrap();
        for size in 1..20 {
            let rows: Vec<usize> = (0..size).map(|_| random.usize(..150)).collect();
            let plain: Vec<usize> =
                (0..1100).filter(|set| rows.iter().all(|row| members[*set].contains(row))).collect();
            assert_eq!(index.holding(&rows, usize::MAX, &budget).unwrap(), plain);
        }
    }
}
