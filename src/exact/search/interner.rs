use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::WIN;
use super::memo::Shards;
use crate::base::{Budget, Error, ErrorKind, Lease, Result};

/// Numbers distinct lists of words consecutively, and keeps them all in one allocation.
pub(in crate::exact) struct Interner {
    lists: Lists,
    numbers: Shards<u32>,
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
}

impl Interner {
    pub fn new(budget: &Budget) -> Interner {
        Interner {
            lists: Lists { words: Vec::new(), bounds: vec![0] },
            numbers: Shards::new(budget),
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
        let hash = FxBuildHasher.hash_one(list);
        match self.numbers.find(hash, |number| self.lists.get(*number) == list) {
            Some(number) => Ok(*number),
            None => self.add(list, hash),
        }
    }

    fn add(&mut self, list: &[i64], hash: u64) -> Result<u32> {
        let Some(number) = u32::try_from(self.len()).ok().filter(|number| *number < WIN) else {
            return Err(Error::new(ErrorKind::OutOfMemory, "a search cannot hold more than 4 billion positions"));
        };
        self.lease.make_room(&mut self.lists.words, list.len())?;
        self.lease.make_room(&mut self.lists.bounds, 1)?;
        self.numbers.entry(hash, |_| false, |number| FxBuildHasher.hash_one(self.lists.get(*number)), number)?;
        self.lists.words.extend_from_slice(list);
        self.lists.bounds.push(self.lists.words.len());
        Ok(number)
    }
}
