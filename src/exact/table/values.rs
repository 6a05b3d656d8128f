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
            Cells::U8($vector) => $body,
            Cells::U16($vector) => $body,
            Cells::U32($vector) => $body,
        }
    };
}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        Values { cells: Cells::U8(Vec::new()), lease: budget.lease() }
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
            _ => self.widen().and_then(|()| self.push(value)),
        }
    }

    #[cold]
    fn widen(&mut self) -> Result<()> {
        self.cells = match &self.cells {
            Cells::U8(cells) => Cells::U16(widened(cells, cells.capacity(), &mut self.lease)?),
            Cells::U16(cells) => Cells::U32(widened(cells, cells.capacity(), &mut self.lease)?),
            Cells::U32(_) => return Ok(()),
        };
        Ok(())
    }
}

fn widened<A: Copy, B: From<A>>(cells: &[A], capacity: usize, lease: &mut Lease) -> Result<Vec<B>> {
    let mut wide = Vec::new();
    lease.reserve(&mut wide, capacity)?;
    wide.extend(cells.iter().map(|&value| B::from(value)));
    lease.shrink((capacity * size_of::<A>()) as u64);
    Ok(wide)
}
