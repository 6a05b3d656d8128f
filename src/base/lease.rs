use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Error, ErrorKind, Result};

/// A claim on a budget's memory, given back when dropped. Whatever grows with the input holds one,
/// and claims before it allocates.
#[derive(Debug)]
pub(crate) struct Lease {
    held: Arc<AtomicU64>,
    limit: u64,
    bytes: u64,
}

impl Lease {
    pub(super) fn new(held: Arc<AtomicU64>, limit: u64) -> Self {
        Lease { held, limit, bytes: 0 }
    }

    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        fit(self.held.load(Relaxed), bytes, self.limit)?;
        self.held.fetch_add(bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    pub fn shrink(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.held.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Makes room for exactly `len` items in all.
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, len: usize) -> Result<()> {
        if len > items.capacity() {
            self.grow(((len - items.capacity()) as u64).saturating_mul(size_of::<T>() as u64))?;
            items
                .try_reserve_exact(len - items.len())
                .map_err(|_| Error::new(ErrorKind::OutOfMemory, "the system has no more memory to give"))?;
        }
        Ok(())
    }

    /// Makes room for `more` items, in amortised constant time.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        let len = items.len().saturating_add(more);
        if len <= items.capacity() { Ok(()) } else { self.reserve(items, len.saturating_add(items.len() / 2 + 3)) }
    }

    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.make_room(items, 1)?;
        items.push(item);
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}

pub(super) fn fit(held: u64, more: u64, limit: u64) -> Result<()> {
    if held.saturating_add(more) <= limit {
        return Ok(());
    }
    let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| limit.trailing_zeros() >= *shift || limit >> shift >= 10)
        .unwrap_or((0, "bytes"));
    Err(Error::new(ErrorKind::OutOfMemory, format!("no answer within {} {unit} of memory", limit >> shift)))
}

#[cfg(test)]
mod tests {
    use crate::base::{Budget, ErrorKind};

    #[test]
    fn leases_share_the_limit_and_give_it_back() {
        let budget = Budget::untimed().with_memory(1 << 20);
        let mut first = budget.lease();
        first.reserve(&mut Vec::<u32>::new(), 200_000).unwrap();
        let refusal = budget.lease().grow(300_000).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::OutOfMemory);
        assert_eq!(refusal.message(), "no answer within 1 MiB of memory");
        drop(first);
        assert!(budget.lease().grow(1 << 20).is_ok());
    }
}
