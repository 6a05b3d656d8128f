//! Sets of values as bits, in pages of 128: the size of the table of one byte shuffle.

use crate::base::{Lease, Result};

/// Values in a page.
pub(super) const PAGE: usize = 128;

#[derive(Default)]
pub(super) struct ValueSet {
    bytes: Vec<u8>,
}

impl ValueSet {
    /// An empty set with room for the values below `ceiling`, for brief use.
    pub fn with_ceiling(ceiling: usize) -> Self {
        ValueSet { bytes: vec![0; ceiling / 8] }
    }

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

    /// The bits from the page `index` on.
    #[inline(always)]
    pub fn bytes_from(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[index * PAGE / 8..]
    }

    /// The members from `PAGE * index` on. Pages beyond the ceiling are empty.
    #[inline(always)]
    pub fn page(&self, index: usize) -> u128 {
        u128::from_le_bytes(*self.page_bytes(index))
    }

    #[inline(always)]
    pub fn page_bytes(&self, index: usize) -> &[u8; 16] {
        self.bytes.as_chunks().0.get(index).unwrap_or(&[0; 16])
    }

    #[inline(always)]
    pub fn add_page(&mut self, index: usize, members: u128) {
        let page = &mut self.bytes.as_chunks_mut().0[index];
        *page = (u128::from_le_bytes(*page) | members).to_le_bytes();
    }
}
