//! The values of the heaps from 0 up, compressed into a few parts.

use std::ops::Range;

use crate::base::{Budget, Lease, Result};
use crate::law::periodic::{Repeat, Tally};
use crate::number::{Int, IntSet, Interval};
use crate::shape::earlier;

pub(super) type Pattern<'s> = Repeat<'s, Vec<Int>>;

/// It lasts until the next part starts.
#[derive(Clone)]
pub(super) struct Part {
    pub first: Int,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// One cell for each heap, from this index on.
    Listed(usize),
    /// Cells with a saltus hold no marks.
    Repeat { period: Range<usize>, saltus: Int },
    /// Each heap is worth the same as the one this far below.
    Echo(Int),
}

/// A listed or repeating part, or the image of some of it in an echo.
pub(super) struct Piece<'s> {
    pub pattern: Pattern<'s>,
    pub is_listed: bool,
    pub first: Int,
    /// `None` for the last part, which may go on.
    pub last: Option<Int>,
}

impl Piece<'_> {
    pub fn within(&self, heaps: &Interval) -> Interval {
        heaps.intersection(&Interval::new(self.first.clone(), self.last.as_ref().unwrap_or(&heaps.last).clone()))
    }
}

pub(super) struct Sequence<'a> {
    pub parts: Vec<Part>,
    cells: Vec<Int>,
    /// The first heap that is not covered. Whoever knows that the last part goes on may raise it, or ignore it.
    pub end: Int,
    pub budget: &'a Budget,
    lease: Lease,
}

impl<'a> Sequence<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Sequence { parts: Vec::new(), cells: Vec::new(), end: Int::ZERO, budget, lease: budget.lease() }
    }

    /// Covers one more heap.
    pub fn push(&mut self, cell: Int) -> Result<()> {
        self.lease.make_room(&mut self.cells, 1)?;
        self.lease.grow(cell.extra_bytes())?;
        match self.parts.last().map(|part| &part.kind) {
            Some(Kind::Listed(_)) => self.cells.push(cell),
            Some(Kind::Repeat { .. }) if self.cell(&self.end) == cell => {}
            _ => {
                self.begin(self.end.clone(), Kind::Listed(self.cells.len()))?;
                self.cells.push(cell);
            }
        }
        self.end += &Int::ONE;
        Ok(())
    }

    /// Starts a part, in place of whatever came from there on.
    pub fn begin(&mut self, first: Int, kind: Kind) -> Result<()> {
        self.lease.make_room(&mut self.parts, 1)?;
        self.parts.truncate(self.parts.partition_point(|part| part.first < first));
        self.parts.push(Part { first, kind });
        Ok(())
    }

    /// Starts a part whose heaps all have one value, unless the last part is that already.
    pub fn begin_run(&mut self, first: Int, value: Int) -> Result<()> {
        if self.cells.last() != Some(&value) {
            self.lease.push(&mut self.cells, value)?;
            self.begin(first, Kind::Repeat { period: self.cells.len() - 1..self.cells.len(), saltus: Int::ZERO })?;
        }
        Ok(())
    }

    /// The cells of the last part and the index of the first, if it is listed.
    pub fn listed(&self) -> Option<(&[Int], usize)> {
        if let Kind::Listed(start) = self.parts.last()?.kind { Some((&self.cells[start..], start)) } else { None }
    }

    /// Makes the last `len` heaps a repeating part, with the least period that repeats them all.
    pub fn repeat_last(&mut self, len: usize) -> Result<()> {
        self.budget.spend(32 * len as u64)?;
        let heaps = Interval::new(&self.end - len as i64, &self.end - 1);
        let mut cells: Vec<Int> = heaps.iter().map(|heap| self.cell(&heap)).collect();
        let least = (1..len).find(|shift| len.is_multiple_of(*shift) && cells[*shift..] == cells[..len - shift]);
        cells.truncate(least.unwrap_or(len));
        self.lease.make_room(&mut self.cells, cells.len())?;
        let period = self.cells.len()..self.cells.len() + cells.len();
        self.begin(heaps.first, Kind::Repeat { period, saltus: Int::ZERO })?;
        self.cells.extend(cells);
        Ok(())
    }

    /// Frees the cells that a new, repeating last part has replaced. It also replaces the parts before
    /// it, from `floor` on, as far as they keep its pattern.
    pub fn absorb(&mut self, floor: &Int) -> Result<()> {
        let Some(Part { first, kind: Kind::Repeat { period, saltus } }) = self.parts.last().cloned() else {
            return Ok(());
        };
        self.cells.truncate(period.end);
        let len = Int::from_usize(period.len());
        let start =
            (self.repeats_since(&(&first + &len - 1), &len, &saltus, &(floor + &len))? - &len).max(floor.clone());
        let mut cells = Vec::new();
        for heap in Interval::new(start.clone(), &start + &len - 1).iter().filter(|_| start < first) {
            self.budget.spend(16 * heap.cost())?;
            cells.push(self.cell(&heap));
        }
        if !cells.is_empty() {
            self.begin(start, Kind::Repeat { period: period.clone(), saltus })?;
            self.cells.splice(period, cells);
        }
        Ok(())
    }

    fn index_of(&self, heap: &Int) -> usize {
        self.parts.partition_point(|part| part.first <= *heap) - 1
    }

    pub fn last_of(&self, index: usize) -> Option<Int> {
        self.parts.get(index + 1).map(|next| &next.first - 1)
    }

    #[inline]
    pub fn cell(&self, heap: &Int) -> Int {
        if let Some(Part { first, kind: Kind::Listed(start) }) = self.parts.last()
            && let Some(offset) = (heap - first).to_usize()
        {
            return self.cells[start + offset].clone();
        }
        self.piece_at(heap).pattern.cell(heap)
    }

    pub fn piece_at(&self, heap: &Int) -> Piece<'_> {
        let (mut shift, mut first, mut last) = (Int::ZERO, Int::ZERO, None);
        loop {
            let index = self.index_of(&(heap - &shift));
            let (part, part_last) = (&self.parts[index], self.last_of(index));
            let start = &part.first + &shift;
            (first, last) = (first.max(start.clone()), earlier(last, part_last.as_ref().map(|last| last + &shift)));
            let (period, saltus) = match &part.kind {
                Kind::Listed(from) => {
                    let len = part_last.map(|last| (last - &part.first).saturating_u64() as usize + 1);
                    (*from..len.map_or(self.cells.len(), |len| from + len), Int::ZERO)
                }
                Kind::Repeat { period, saltus } => (period.clone(), saltus.clone()),
                Kind::Echo(period) => {
                    let echo = heap - (heap - &start).mod_floor(period);
                    shift = shift + &echo - start + period;
                    (first, last) = (first.max(echo.clone()), earlier(last, Some(echo + period - 1)));
                    continue;
                }
            };
            let pattern = Repeat { first: start, cells: &self.cells, period, saltus };
            return Piece { pattern, is_listed: matches!(part.kind, Kind::Listed(_)), first, last };
        }
    }

    /// The parts that meet a range, each with its share of it.
    pub fn parts_in(&self, heaps: &Interval) -> impl DoubleEndedIterator<Item = (&Part, Interval)> {
        let indices = if heaps.is_empty() { 0..0 } else { self.index_of(&heaps.first)..self.index_of(&heaps.last) + 1 };
        indices.map(move |index| {
            let own = Interval::new(self.parts[index].first.clone(), self.last_of(index).unwrap_or(heaps.last.clone()));
            (&self.parts[index], own.intersection(heaps))
        })
    }

    /// Visits ranges of listed and repeating parts, each with how often `heaps` holds its values.
    /// It stops at a `false`.
    pub fn each_weighted(
        &self,
        heaps: &Interval,
        mut visit: impl FnMut(&Pattern, &Interval, &Int) -> Result<bool>,
    ) -> Result<bool> {
        let mut pending = vec![(heaps.clone(), Int::ONE)];
        while let Some((heaps, weight)) = pending.pop() {
            for (part, heaps) in self.parts_in(&heaps) {
                self.budget.spend(64 * heaps.last.cost())?;
                let Kind::Echo(period) = &part.kind else {
                    if visit(&self.piece_at(&heaps.first).pattern, &heaps, &weight)? {
                        continue;
                    }
                    return Ok(false);
                };
                let source = Interval::new(&part.first - period, &part.first - 1);
                let start = &source.first + (&heaps.first - &part.first).mod_floor(period);
                let last = &start + heaps.len().mod_floor(period) - 1;
                pending.push((Interval::new(source.first.clone(), &last - period), weight.clone()));
                pending.push((Interval::new(start, last).intersection(&source), weight.clone()));
                pending.extend((heaps.len() >= *period).then(|| (source, &weight * heaps.len().div_floor(period))));
            }
        }
        Ok(true)
    }

    pub fn tally(&self, heaps: &Interval, tally: &mut Tally) -> Result<bool> {
        self.each_weighted(heaps, |pattern, heaps, weight| pattern.tally(heaps, weight, tally))
    }

    /// The cells that occur in a range.
    pub fn values_in(&self, heaps: &Interval) -> Result<IntSet> {
        let (mut found, mut lease) = (Vec::new(), self.budget.lease());
        self.each_weighted(heaps, |pattern, heaps, _| {
            // Each class of heaps gives a progression of values.
            let (mut classes, mut lease_of_classes, saltus) = (Vec::new(), self.budget.lease(), &pattern.saltus);
            pattern.each_class(heaps, self.budget, |_, cell, count| {
                self.budget.spend(16)?;
                lease_of_classes
                    .push(&mut classes, Interval::new(cell.clone(), cell + (count - 1) * saltus))
                    .map(|()| true)
            })?;
            if *saltus <= 1 {
                return classes.into_iter().try_for_each(|values| lease.push(&mut found, values)).map(|()| true);
            }
            let residues: IntSet = classes.iter().map(|values| values.first.mod_floor(saltus)).collect();
            let shared = classes.iter().cloned().reduce(|shared, values| shared.intersection(&values));
            let solid = shared.filter(|shared| residues.len() == *saltus && !shared.is_empty());
            for Interval { first: mut value, last } in classes {
                if solid.is_none() {
                    lease.make_room(&mut found, (&last - &value).div_floor(saltus).to_usize().unwrap_or(usize::MAX))?;
                }
                while value <= last {
                    self.budget.spend(16 * value.cost())?;
                    if let Some(solid) = solid.as_ref().filter(|solid| solid.contains(&value)) {
                        value = &value + (&solid.last - &value).div_floor(saltus) * saltus;
                    }
                    lease.push(&mut found, Interval::point(value.clone()))?;
                    value += saltus;
                }
            }
            solid.map_or(Ok(()), |solid| lease.push(&mut found, solid)).map(|()| true)
        })?;
        Ok(found.into_iter().collect())
    }

    /// The least heap from which all those up to `last` are worth the saltus more than the one a
    /// period below. It looks no further down once that is at most `floor`.
    pub fn repeats_since(&self, last: &Int, period: &Int, saltus: &Int, floor: &Int) -> Result<Int> {
        let mut heap = last.clone();
        while heap >= *floor && heap >= *period {
            let (late, early) = (self.piece_at(&heap), self.piece_at(&(&heap - period)));
            let start = late.first.max(early.first + period);
            // By Fine and Wilf's theorem, two periodic sequences that agree this long agree throughout.
            let enough = &heap - late.pattern.len() - early.pattern.len();
            for heap in Interval::new(enough.max(start.clone()), heap).iter().rev() {
                self.budget.spend(16 * heap.cost())?;
                let before = early.pattern.cell(&(&heap - period));
                if late.pattern.cell(&heap) != if before.is_negative() { before } else { before + saltus } {
                    return Ok(heap + 1);
                }
            }
            self.budget.spend(64)?;
            heap = start - 1;
        }
        Ok(heap + 1)
    }
}
