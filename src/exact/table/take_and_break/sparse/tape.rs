//! A table that one thread appends to while others read what it has published.
//!
//! The cells are split at the published length. Those before it are never written again while the
//! tape exists, so anyone may read them; those after it are touched only through the one [`Writer`].

use std::marker::PhantomData;
use std::slice;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The side of the tape that every thread sees. It has a cache line to itself, since they poll it.
#[repr(align(128))]
pub(super) struct Tape<'a, T> {
    start: *mut T,
    published: AtomicUsize,
    cells: PhantomData<&'a mut [T]>,
}

// SAFETY: a shared tape gives out only `&[T]`, of cells that no thread writes any more.
unsafe impl<T: Send + Sync> Sync for Tape<'_, T> {}

pub(super) struct Writer<'a, T> {
    tape: &'a Tape<'a, T>,
    len: usize,
    capacity: usize,
}

/// Lets `work` append to `cells`, within their capacity. What it has published stays.
pub(super) fn with_tape<T: Copy, R>(cells: &mut Vec<T>, work: impl FnOnce(&Tape<T>, Writer<T>) -> R) -> R {
    let (len, capacity) = (cells.len(), cells.capacity());
    let tape = Tape { start: cells.as_mut_ptr(), published: AtomicUsize::new(len), cells: PhantomData };
    let result = work(&tape, Writer { tape: &tape, len, capacity });
    // SAFETY: only initialised cells within the capacity are ever published.
    unsafe { cells.set_len(tape.published.into_inner()) };
    result
}

impl<T> Tape<'_, T> {
    pub fn published(&self) -> &[T] {
        // SAFETY: this load pairs with the store in `publish`, so these cells are initialised and
        // visible, and the writer only writes beyond them.
        unsafe { slice::from_raw_parts(self.start, self.published.load(Acquire)) }
    }
}

impl<T: Copy> Writer<'_, T> {
    /// All cells, published or not.
    #[inline(always)]
    pub fn cells(&self) -> &[T] {
        // SAFETY: the first `len` cells are initialised, and are never written again.
        unsafe { slice::from_raw_parts(self.tape.start, self.len) }
    }

    #[inline(always)]
    pub fn append<const N: usize>(&mut self, block: [T; N]) {
        assert!(N <= self.capacity - self.len, "a tape cannot grow");
        // SAFETY: the block fits in the allocation, and no slice given out reaches past `len`.
        unsafe { self.tape.start.add(self.len).cast::<[T; N]>().write(block) };
        self.len += N;
    }

    pub fn publish(&self) {
        self.tape.published.store(self.len, Release);
    }
}
