use std::cmp::Ordering;

use super::{Found, Position, Sum};
use crate::base::{Budget, Lease, Result, check_listed_numbers};
use crate::number::{Int, IntSet, Interval};

/// Which winning move to give, by what it leaves: lone heaps by size, lone tuples
/// lexicographically, and sums by their total and then their parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Prefer {
    /// The move that leaves the least.
    Smallest,
    /// The move that leaves the most.
    Largest,
}

impl Prefer {
    /// For a search that starts at this end: cuts off the number, and all that come before it.
    pub(crate) fn pass(self, rest: &mut Interval, number: &Int) {
        match self {
            Prefer::Smallest => rest.first = (number + 1).max(rest.first.clone()),
            Prefer::Largest => rest.last = (number - 1).min(rest.last.clone()),
        }
    }

    pub(crate) fn opposite(self) -> Prefer {
        if self == Prefer::Smallest { Prefer::Largest } else { Prefer::Smallest }
    }
}

/// Distinct moves from one position, each named by what it leaves. Ranges of heaps stay ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveSet {
    /// The moves that leave one heap.
    pub heaps: IntSet,
    /// The rest, ascending.
    pub others: Vec<Sum>,
}

impl MoveSet {
    pub fn is_empty(&self) -> bool {
        self.heaps.is_empty() && self.others.is_empty()
    }

    pub fn count(&self) -> Int {
        self.heaps.len() + Int::from_usize(self.others.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = Sum> + '_ {
        self.heaps.iter().map(lone_heap).chain(self.others.iter().cloned())
    }

    pub fn union(mut self, other: MoveSet) -> MoveSet {
        self.others.extend(other.others);
        self.others.sort_unstable();
        self.others.dedup();
        MoveSet { heaps: self.heaps.union(&other.heaps), others: self.others }
    }

    /// The same moves, with every part of their sums written out.
    pub fn listed(self, budget: &Budget) -> Result<MoveSet> {
        if self.others.iter().all(|sum| sum.ranges().is_empty()) {
            return Ok(self);
        }
        let others = self.others.iter().map(|sum| sum.listed(budget)).collect::<Result<_>>()?;
        Ok(MoveSet::default().union(MoveSet { others, ..self }))
    }

    pub fn pick(&self, prefer: Prefer) -> Option<Sum> {
        let only_tuples = self.heaps.is_empty() && self.others.iter().all(|sum| sum.lone().is_some());
        let order = |a: &&Sum, b: &&Sum| -> Ordering { if only_tuples { a.cmp(b) } else { a.compare_by_size(b) } };
        let ends: Vec<Sum> = self.heaps.first().into_iter().chain(self.heaps.last()).cloned().map(lone_heap).collect();
        let candidates = ends.iter().chain(&self.others);
        match prefer {
            Prefer::Smallest => candidates.min_by(order).cloned(),
            Prefer::Largest => candidates.max_by(order).cloned(),
        }
    }
}

fn lone_heap(heap: Int) -> Sum {
    Position::Heap(heap).into()
}

impl From<IntSet> for MoveSet {
    fn from(heaps: IntSet) -> MoveSet {
        MoveSet { heaps, others: Vec::new() }
    }
}

impl From<Sum> for MoveSet {
    fn from(sum: Sum) -> MoveSet {
        match sum.lone() {
            Some(Position::Heap(heap)) => IntSet::from(Interval::point(heap.clone())).into(),
            _ => MoveSet { heaps: IntSet::default(), others: vec![sum] },
        }
    }
}

/// Gathers moves, in any order and with repeats, into a [`MoveSet`].
pub(crate) struct MoveCollector {
    heaps: Vec<Interval>,
    others: Vec<Sum>,
    /// How many numbers the `others` hold.
    numbers: u64,
    lease: Lease,
}

impl MoveCollector {
    pub fn new(budget: &Budget) -> Self {
        MoveCollector { heaps: Vec::new(), others: Vec::new(), numbers: 0, lease: budget.lease() }
    }

    pub fn add(&mut self, found: Found) -> Result<()> {
        match found {
            Found::Heaps(heaps) => {
                match self.heaps.last_mut() {
                    Some(last) if &last.last + 1 == heaps.first => last.last = heaps.last,
                    Some(last) if &heaps.last + 1 == last.first => last.first = heaps.first,
                    _ => self.lease.push(&mut self.heaps, heaps)?,
                }
                Ok(())
            }
            Found::Other(sum) => {
                self.numbers += sum.numbers();
                check_listed_numbers(self.numbers)?;
                let parts = sum.parts().iter();
                self.lease.grow(parts.map(|part| size_of_val(part) as u64 + 16 + part.position.extra_bytes()).sum())?;
                self.lease.push(&mut self.others, sum)
            }
        }
    }

    /// Whether more than `most` distinct moves leave something other than one heap. It counts only now and then.
    pub fn has_more_sums_than(&mut self, most: usize) -> bool {
        let is_due = self.others.len() > most && self.others.len() == self.others.capacity();
        if is_due {
            self.others.sort();
            self.others.dedup();
        }
        is_due && self.others.len() > most
    }

    pub fn finish(self) -> MoveSet {
        MoveSet::default().union(MoveSet { heaps: self.heaps.into_iter().collect(), others: self.others })
    }
}
