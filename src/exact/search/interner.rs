use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::WIN;
use super::memo::Shards;
use crate::base::{Budget, Error, ErrorKind, Lease, Result};

/// Numbers distinct lists of words consecutively, and keeps them all in one allocation.
pub(in crate::exact) struct Interner {
    lists: Lists,
    /// Each list's number and half its hash, so that growing the table never reads a list.
    numbers: Shards<(u32, u32)>,
    /// The list that was last found or added.
    latest: u32,
    lease: Lease,
}

struct Lists {
    words: Vec<i64>,
    /// Where each list starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Lists {
    #[inline]
    fn get(&self, number: u32) -> &[i64] {
        &self.words[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    /// Word by word: these lists are too short for a call of `memcmp` to pay.
    #[inline]
    fn is(&self, number: u32, list: &[i64]) -> bool {
        let ours = self.get(number);
        ours.len() == list.len() && ours.iter().zip(list).all(|(a, b)| a == b)
    }
}

impl Interner {
    pub fn new(budget: &Budget) -> Interner {
        Interner {
            lists: Lists { words: Vec::new(), bounds: vec![0] },
            numbers: Shards::new(budget),
            latest: 0,
            lease: budget.lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.lists.bounds.len() - 1
    }

    pub fn get(&self, number: u32) -> &[i64] {
        self.lists.get(number)
    }

    #[inline]
    pub fn intern(&mut self, list: &[i64]) -> Result<u32> {
        // On the way back along a chain, lists come up in reverse order, and the table is not needed.
        if let Some(before) = self.latest.checked_sub(1).filter(|before| self.lists.is(*before, list)) {
            self.latest = before;
            return Ok(before);
        }
        let hash = FxBuildHasher.hash_one(list);
        let hash = (hash ^ hash >> 32) as u32;
        self.latest =
            match self.numbers.find(spread(hash), |(number, theirs)| *theirs == hash && self.lists.is(*number, list)) {
                Some((number, _)) => *number,
                None => self.add(list, hash)?,
            };
        Ok(self.latest)
    }

    fn add(&mut self, list: &[i64], hash: u32) -> Result<u32> {
        let Some(number) = u32::try_from(self.len()).ok().filter(|number| *number < WIN) else {
            return Err(Error::new(ErrorKind::OutOfMemory, "a search cannot hold more than 4 billion positions"));
        };
        self.lease.make_room(&mut self.lists.words, list.len())?;
        self.lease.make_room(&mut self.lists.bounds, 1)?;
        self.numbers.entry(spread(hash), |_| false, |(_, hash)| spread(*hash), (number, hash))?;
        self.lists.words.extend_from_slice(list);
        self.lists.bounds.push(self.lists.words.len());
        Ok(number)
    }
}

#[inline]
fn spread(hash: u32) -> u64 {
    FxBuildHasher.hash_one(hash)
}
