//! A table that one thread appends to while others read what it has published.
//!
//! The cells are split at the published length. Those before it are never written again while the
//! tape exists, so anyone may read them; those after it are touched only through the one [`Writer`].

use std::marker::PhantomData;
use std::mem::MaybeUninit;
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
    end: usize,
}

/// Lets `work` append up to `room` cells, which must fit the capacity. What it has published stays.
/// It also gets the rest of the capacity, which is no part of the tape.
pub(super) fn with_tape<T: Copy, R>(
    cells: &mut Vec<T>,
    room: usize,
    work: impl FnOnce(&Tape<T>, Writer<T>, &mut [MaybeUninit<T>]) -> R,
) -> R {
    let len = cells.len();
    assert!(room <= cells.capacity() - len, "a tape cannot grow");
    let (start, end) = (cells.as_mut_ptr(), len + room);
    // SAFETY: this lies within the allocation, and neither the tape nor its writer reaches past `end`.
    let rest = unsafe { slice::from_raw_parts_mut(start.add(end).cast(), cells.capacity() - end) };
    let tape = Tape { start, published: AtomicUsize::new(len), cells: PhantomData };
    let result = work(&tape, Writer { tape: &tape, len, end }, rest);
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
        assert!(N <= self.end - self.len, "a tape cannot grow");
        // SAFETY: the block fits in the allocation, and no slice given out reaches past `len`.
        unsafe { self.tape.start.add(self.len).cast::<[T; N]>().write(block) };
        self.len += N;
    }

    pub fn publish(&self) {
        self.tape.published.store(self.len, Release);
    }
}
