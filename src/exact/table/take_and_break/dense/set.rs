//! Sets of values as bits, in pages of 128: the size of the table of one byte shuffle.

use crate::base::{Lease, Result};

/// Values in a page.
pub(super) const PAGE: usize = 128;

#[derive(Default)]
pub(super) struct ValueSet {
    bytes: Vec<u8>,
}

impl ValueSet {
    /// Makes room for the values below `ceiling`, a multiple of the page.
    #[inline(always)]
    pub fn widen(&mut self, ceiling: usize, lease: &mut Lease) -> Result<()> {
        if self.ceiling() < ceiling {
            lease.reserve(&mut self.bytes, ceiling / 8)?;
            self.bytes.resize(ceiling / 8, 0);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn ceiling(&self) -> usize {
        8 * self.bytes.len()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        match self.bytes.as_chunks_mut::<16>().0 {
            // Games with one page spend so little on a heap that a call to `memset` would show.
            [page] => *page = [0; 16],
            pages => pages.fill([0; 16]),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, value: usize) {
        self.bytes[value / 8] |= 1 << (value % 8);
    }

    #[inline(always)]
    pub fn contains(&self, value: usize) -> bool {
        self.bytes.get(value / 8).is_some_and(|byte| byte >> (value % 8) & 1 == 1)
    }

    /// The members from `PAGE * index` on. Pages beyond the ceiling are empty.
    #[inline(always)]
    pub fn page(&self, index: usize) -> u128 {
        self.bytes.as_chunks().0.get(index).map_or(0, |&page| u128::from_le_bytes(page))
    }

    #[inline(always)]
    pub fn add_page(&mut self, index: usize, members: u128) {
        let page = &mut self.bytes.as_chunks_mut().0[index];
        *page = (u128::from_le_bytes(*page) | members).to_le_bytes();
    }

    /// One page of the set of all members xor `constant`.
    #[inline(always)]
    pub fn page_xor(&self, index: usize, constant: usize) -> u128 {
        let mut page = self.page(index ^ (constant / PAGE));
        for level in 0..PAGE.ilog2() {
            // Flipping a bit of every member swaps neighbouring groups of that size.
            let (width, lower) = (1 << level, LOWER_GROUPS[level as usize]);
            let swapped = (page & lower) << width | page >> width & lower;
            page = if constant & width == 0 { page } else { swapped };
        }
        page
    }
}

/// Entry i has the values of a page in which bit i is clear.
const LOWER_GROUPS: [u128; 7] = {
    let (mut masks, mut level) = ([0; 7], 0);
    while level < masks.len() {
        masks[level] = u128::MAX / ((1 << (1 << level)) + 1);
        level += 1;
    }
    masks
};
