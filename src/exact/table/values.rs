use std::ops::{BitXor, Range};

use crate::base::{Budget, Lease, Result};

/// The Grundy values of the heaps from 0 up, in the narrowest cells that hold them all.
#[derive(Debug)]
pub(crate) struct Values {
    cells: Cells,
    lease: Lease,
}

#[derive(Debug)]
pub(crate) enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Runs `$body` on the vector inside `$cells`, whatever its width.
macro_rules! with_cells {
    ($cells:expr, $vector:ident => $body:expr) => {
        match $cells {
            $crate::exact::table::values::Cells::U8($vector) => $body,
            $crate::exact::table::values::Cells::U16($vector) => $body,
            $crate::exact::table::values::Cells::U32($vector) => $body,
        }
    };
}
pub(super) use with_cells;

/// One of the widths of [`Cells`].
pub(super) trait Cell: Copy + Default + Ord + BitXor<Output = Self> + Into<u32> + Send + Sync {}

impl Cell for u8 {}
impl Cell for u16 {}
impl Cell for u32 {}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        Values { cells: Cells::U8(Vec::new()), lease: budget.lease() }
    }

    pub fn into_cells(self) -> Cells {
        self.cells
    }

    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        match &self.cells {
            Cells::U8(cells) => cells[heap].into(),
            Cells::U16(cells) => cells[heap].into(),
            Cells::U32(cells) => cells[heap],
        }
    }

    #[inline]
    pub fn push(&mut self, value: u32) -> Result<()> {
        match &mut self.cells {
            Cells::U8(cells) if value <= u8::MAX.into() => self.lease.push(cells, value as u8),
            Cells::U16(cells) if value <= u16::MAX.into() => self.lease.push(cells, value as u16),
            Cells::U32(cells) => self.lease.push(cells, value),
            _ => self.push_wider(value),
        }
    }

    /// Visits the values of `heaps` in order. Unlike a loop over `get`, it looks at the width once.
    #[inline]
    pub fn for_each(&self, heaps: Range<usize>, visit: impl FnMut(u32)) {
        fn visit_all(cells: &[impl Cell], visit: impl FnMut(u32)) {
            cells.iter().map(|&cell| cell.into()).for_each(visit);
        }
        with_cells!(&self.cells, cells => visit_all(&cells[heaps], visit));
    }

    /// The bytes of each cell.
    pub fn width(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        with_cells!(&self.cells, cells => of(cells))
    }

    /// Appends the cells of `heaps`, little-endian.
    pub fn append_bytes(&self, heaps: Range<usize>, bytes: &mut Vec<u8>) {
        with_cells!(&self.cells, cells => bytes.extend(cells[heaps].iter().flat_map(|cell| cell.to_le_bytes())));
    }

    pub(super) fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The cells, for a kernel that appends in bulk, and the lease that must pay for their growth.
    pub(super) fn cells_mut(&mut self) -> (&mut Cells, &mut Lease) {
        (&mut self.cells, &mut self.lease)
    }

    #[cold]
    #[inline(never)]
    fn push_wider(&mut self, value: u32) -> Result<()> {
        self.cells = match &self.cells {
            Cells::U8(cells) => Cells::U16(widened(cells, cells.capacity(), &mut self.lease)?),
            Cells::U16(cells) => Cells::U32(widened(cells, cells.capacity(), &mut self.lease)?),
            Cells::U32(_) => return self.push(value),
        };
        self.push(value)
    }
}

fn widened<A: Copy, B: From<A>>(cells: &[A], capacity: usize, lease: &mut Lease) -> Result<Vec<B>> {
    let mut wide = Vec::new();
    lease.reserve(&mut wide, capacity)?;
    wide.extend(cells.iter().map(|&value| B::from(value)));
    lease.shrink((capacity * size_of::<A>()) as u64);
    Ok(wide)
}
