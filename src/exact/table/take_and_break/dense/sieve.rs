//! Looks through the splits of a heap, 32 at a time, for the few whose value is still missing.
//!
//! The missing values are a table of bits. Each value of the game is kept as two bytes, its *byte*
//! and its *bit* in that table, and both of a split are the xor of those of its parts. One shuffle
//! looks the byte up in one page, so the cost grows with the pages in play, and not with the number
//! of missing values.

use std::ops::Range;

use super::set::{PAGE, ValueSet};
use crate::base::{Lease, Result};
use crate::exact::table::simd::{LANES, Simd, Vector};
use crate::exact::table::values::Cell;

/// Pages that one pass can cover, since the index of a shuffle has seven bits.
pub(super) const BANK: usize = 8;

/// Splits sifted between two updates of the missing values.
pub(super) const STRETCH: usize = 2048;

/// Vectors that share the load of each page.
const ABREAST: usize = 4;

/// For each heap, its byte within a bank, and its bit within that byte plus eight times its bank.
#[derive(Default)]
struct Places {
    bytes: Vec<u8>,
    bits: Vec<u8>,
}

impl Places {
    fn append<'a, T: Cell + 'a>(
        &mut self,
        cells: impl ExactSizeIterator<Item = &'a T> + Clone,
        lease: &mut Lease,
    ) -> Result<()> {
        lease.make_room(&mut self.bytes, cells.len())?;
        lease.make_room(&mut self.bits, cells.len())?;
        let values = cells.map(|&cell| cell.into() as usize);
        self.bytes.extend(values.clone().map(|value| (value % (BANK * PAGE) / 8) as u8));
        self.bits.extend(values.map(|value| (value % 8 + value / (BANK * PAGE) * 8) as u8));
        Ok(())
    }

    #[inline(always)]
    fn stretch(&self, first: usize) -> [&[u8; STRETCH]; 2] {
        [&self.bytes, &self.bits].map(|places| places[first..].first_chunk().expect("the sieve is up to date"))
    }
}

#[inline(always)]
fn abreast(stretch: &[u8; STRETCH]) -> std::slice::Iter<'_, [[u8; LANES]; ABREAST]> {
    stretch.as_chunks().0.as_chunks().0.iter()
}

#[derive(Default)]
pub(super) struct Sieve {
    forward: Places,
    /// At least the first half of the table, last heap first, so that both parts of a split run forward.
    backward: Places,
}

impl Sieve {
    /// Catches up with `cells`, for heaps up to one and a half times their number.
    pub fn update<T: Cell>(&mut self, cells: &[T], lease: &mut Lease) -> Result<()> {
        self.forward.append(cells[self.forward.bits.len()..].iter(), lease)?;
        if 4 * self.backward.bits.len() < 3 * cells.len() {
            self.backward.bytes.clear();
            self.backward.bits.clear();
            self.backward.append(cells.iter().rev(), lease)?;
        }
        Ok(())
    }

    /// Adds to `found` the values in `pages`, which lie in one bank, of the splits of `heap` whose
    /// smaller part is in the stretch from `first` on. Tells how many splits had a missing value.
    #[inline(always)]
    pub fn sift<S: Simd>(
        &self,
        simd: S,
        heap: usize,
        first: usize,
        pages: Range<usize>,
        found: &mut ValueSet,
    ) -> usize {
        // Lowering an index by 16 for each page makes it look up nothing in the pages above its own.
        // So each table holds the change from the page before, and their xor is the page itself.
        let mut tables = [simd.splat(0); BANK];
        let tables = &mut tables[..(pages.len() + 1).min(BANK - pages.start % BANK)];
        let mut before = 0;
        for (table, page) in tables.iter_mut().zip(pages.start..) {
            let missing = if page < pages.end { !found.page(page) } else { 0 };
            *table = simd.load_table(&(missing ^ before).to_le_bytes());
            before = missing;
        }
        let (lower, bank) = (simd.splat(16u8.wrapping_neg()), simd.splat((pages.start / BANK * 8) as u8));
        let skip = simd.splat(((pages.start % BANK * 16) as u8).wrapping_neg());
        let bit_of = simd.load_table(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);

        let last = first + STRETCH - 1;
        let [small_bytes, small_bits] = self.backward.stretch(self.backward.bits.len() - 1 - last);
        let [large_bytes, large_bits] = self.forward.stretch(heap - last);
        let mut hits = [0u32; STRETCH / LANES];
        let (bytes, bits) =
            (abreast(small_bytes).zip(abreast(large_bytes)), abreast(small_bits).zip(abreast(large_bits)));
        for ((bytes, bits), hits) in bytes.zip(bits).zip(hits.as_chunks_mut::<ABREAST>().0) {
            let [mut indices, mut missing] = [[simd.splat(0); ABREAST]; 2];
            for i in 0..ABREAST {
                indices[i] = (simd.load(&bytes.0[i]) ^ simd.load(&bytes.1[i])).wrapping_add(skip);
                missing[i] = tables[0].look_up(indices[i]);
            }
            for table in &tables[1..] {
                for i in 0..ABREAST {
                    indices[i] = indices[i].wrapping_add(lower);
                    missing[i] = missing[i] ^ table.look_up(indices[i]);
                }
            }
            for i in 0..ABREAST {
                let bit = simd.load(&bits.0[i]) ^ simd.load(&bits.1[i]) ^ bank;
                hits[i] = (missing[i] & bit_of.look_up(bit.saturating_add(simd.splat(128 - 16)))).nonzero();
            }
        }

        // Hits are too common to branch on above, and too rare to look for one vector at a time.
        let mut busy = 0;
        for (half, hits) in hits.as_chunks::<LANES>().0.iter().enumerate() {
            let mut any = [0; LANES];
            any.iter_mut().zip(hits).for_each(|(any, &hits)| *any = u8::from(hits != 0));
            busy |= u64::from(simd.load(&any).nonzero()) << (half * LANES);
        }
        // Each round takes one hit from every vector that has any, and works out all their values
        // before it stores one: a load may have to wait for the address of every earlier store.
        let found = found.bytes_from(pages.start / BANK * BANK);
        let (mut places, mut count) = ([(0, 0); STRETCH / LANES], 0);
        while busy != 0 {
            let mut round = std::mem::take(&mut busy);
            let places = &mut places[..round.count_ones() as usize];
            for place in &mut *places {
                let at = round.trailing_zeros() as usize % hits.len();
                let split = (at * LANES + hits[at].trailing_zeros() as usize) % STRETCH;
                *place = (small_bytes[split] ^ large_bytes[split], small_bits[split] ^ large_bits[split]);
                hits[at] &= hits[at] - 1;
                busy |= u64::from(hits[at] != 0) << at;
                round &= round - 1;
            }
            places.iter().for_each(|&(byte, bit)| found[usize::from(byte)] |= 1 << (bit % 8));
            count += places.len();
        }
        count
    }
}
