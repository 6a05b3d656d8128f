//! Runs of equal values, for moves that are monotone windows.
//!
//! A heap's value depends only on which runs its windows touch. So it can change only where an end
//! of a window passes into another run, or a window empties or fills, and everything between is
//! skipped. Where windows shrink the heap fast there are few runs: root nim has 16 up to 10^1000.

use super::search::{Mex, Valuation};
use super::{Context, Method, NimValue, Searched};
use crate::base::{Budget, Error, Lease, Result};
use crate::number::{Int, IntSet, Interval};
use crate::rules::Position;
use crate::shape::{Domain, Piece, Window};

/// An irregular piece is searched heap by heap, so a long one would only repeat the search's work.
const MOST_IRREGULAR: i64 = 1 << 12;

pub(crate) struct Runs<'a> {
    pieces: &'a [Piece],
    budget: &'a Budget,
    /// For the heaps of irregular pieces.
    search: Searched<'a>,
    starts: Vec<Int>,
    values: Vec<Worth>,
    /// The first heap that is not covered yet.
    next: Int,
    faults: Vec<Error>,
    mex: Mex,
    lease: Lease,
}

#[derive(Clone, Copy, PartialEq)]
enum Worth {
    Known(u32),
    /// Play from here reaches the fault at this index.
    Fault(usize),
}

impl<'a> Runs<'a> {
    /// For the heaps up to `top`, if the rule has windows on nearly all of them.
    pub fn new(context: Context<'a>, top: &Int) -> Option<Self> {
        let (windows, budget) = (context.windows.filter(|_| context.rules().win.is_empty())?, context.budget());
        if windows.pieces_to(top).iter().any(|piece| piece.windows.is_none() && piece.heaps.len() > MOST_IRREGULAR) {
            return None;
        }
        Some(Runs {
            pieces: windows.pieces(),
            budget,
            search: Searched::top_down(context),
            starts: Vec::new(),
            values: Vec::new(),
            next: Int::ZERO,
            faults: Vec::new(),
            mex: Mex::new(context.rules().misere, budget),
            lease: budget.lease(),
        })
    }

    #[inline]
    fn run_of(&self, heap: &Int) -> usize {
        self.starts.partition_point(|start| start <= heap) - 1
    }

    /// The last run counts as going on up to `horizon`.
    fn extent(&self, run: usize, horizon: &Int) -> Interval {
        Interval::new(self.starts[run].clone(), self.starts.get(run + 1).map_or(horizon.clone(), |next| next - 1))
    }

    /// Covers the next heap, and those after it that must have its value.
    fn advance(&mut self) -> Result<()> {
        let heap = self.next.clone();
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.heaps.last < heap)];
        let worth = match &piece.windows {
            Some(windows) => self.mex_of(windows, &heap)?,
            None => self.searched(&heap)?,
        };
        if self.values.last() != Some(&worth) {
            self.lease.grow(heap.extra_bytes())?;
            self.lease.make_room(&mut self.values, 1)?;
            self.lease.push(&mut self.starts, heap.clone())?;
            self.values.push(worth);
        }
        let mut stretch =
            Interval::new(heap.clone(), if piece.windows.is_some() { piece.heaps.last.clone() } else { heap });
        for window in piece.windows.iter().flatten() {
            self.shorten(&mut stretch, window)?;
        }
        self.next = stretch.last + 1;
        Ok(())
    }

    fn mex_of(&mut self, windows: &[Window], heap: &Int) -> Result<Worth> {
        self.mex.begin();
        self.budget.spend(32 * (1 + windows.len() as u64) * heap.cost())?;
        for options in windows.iter().map(|window| window.at(heap)).filter(|options| !options.is_empty()) {
            let touched = &self.values[self.run_of(&options.first)..=self.run_of(&options.last)];
            self.budget.spend(touched.len() as u64)?;
            for worth in touched {
                match *worth {
                    Worth::Known(value) => self.mex.lone(value)?,
                    fault => return Ok(fault),
                }
            }
        }
        self.mex.finish().map(Worth::Known)
    }

    fn searched(&mut self, heap: &Int) -> Result<Worth> {
        match self.search.value(&Position::Heap(heap.clone())) {
            Ok(value) => Ok(Worth::Known(value.number().map_or(0, Int::saturating_u64) as u32)),
            Err(fault) if fault.is_bad_input() => {
                self.budget.spend(1 << 10)?;
                self.lease.grow(1 << 10)?;
                self.faults.push(fault);
                Ok(Worth::Fault(self.faults.len() - 1))
            }
            Err(error) => Err(error),
        }
    }

    /// Ends the stretch before the window touches other runs than at its first heap.
    fn shorten(&self, stretch: &mut Interval, window: &Window) -> Result<()> {
        let (heap, horizon) = (stretch.first.clone(), stretch.last.clone());
        let options = window.at(&heap);
        let last_within = |bands: [Interval; 2]| -> Result<Int> {
            let exits = [
                window.low.first_outside(&bands[0], &heap, self.budget)?,
                window.high.first_outside(&bands[1], &heap, self.budget)?,
            ];
            Ok(exits.into_iter().flatten().map(|exit| exit - 1).fold(horizon.clone(), Int::min))
        };
        if !options.is_empty() {
            let runs = [self.run_of(&options.first), self.run_of(&options.last)];
            stretch.last = last_within(runs.map(|run| self.extent(run, &horizon)))?;
            if runs[0] != runs[1] || !window.terms.may_be_empty {
                return Ok(());
            }
        }
        let domain = Domain::on(stretch, self.budget);
        if domain.holds(&(&window.terms.high - &window.terms.low))?.is_none() {
            // It cannot empty or fill while both ends keep to their sides of a fixed heap.
            // A band's other end is only a place to look again.
            let below = |last: Int| Interval::new((&options.last).min(&Int::ZERO).clone(), last);
            let above = |first: Int| Interval::new(first, (&options.first).max(&horizon).clone());
            let bands = match options.is_empty() {
                true => [above(options.first.clone()), below(&options.first - 1)],
                false => [below(options.last.clone()), above(options.last.clone())],
            };
            stretch.last = last_within(bands)?.min(stretch.last.clone());
        }
        Ok(())
    }

    /// The first heap of each run up to `top`, unless there are more than `most` runs.
    pub fn starts_to(&mut self, top: &Int, most: usize) -> Result<Option<Vec<Int>>> {
        while self.next <= *top && self.starts.len() <= most {
            self.advance()?;
        }
        Ok((self.starts.len() <= most).then(|| self.starts.clone()))
    }

    /// Whether the heap is in a piece. A move from an irregular one may lead past them all.
    #[inline]
    fn reaches(&self, heap: &Int) -> bool {
        self.pieces.last().is_some_and(|piece| *heap <= piece.heaps.last)
    }

    fn cover(&mut self, heap: &Int) -> Result<()> {
        while self.next <= *heap {
            self.advance()?;
        }
        Ok(())
    }
}

impl Method for Runs<'_> {
    #[inline]
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        let Some(heap) = position.as_heap().filter(|heap| self.reaches(heap)) else {
            return self.search.value(position);
        };
        self.cover(heap)?;
        match self.values[self.run_of(heap)] {
            Worth::Known(value) => Ok(NimValue::small(value)),
            Worth::Fault(index) => Err(self.faults[index].clone()),
        }
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<Option<IntSet>> {
        if !self.reaches(&within.last) {
            return Ok(None);
        }
        self.cover(&within.last)?;
        let runs = self.run_of(&within.first)..=self.run_of(&within.last);
        self.budget.spend(runs.clone().count() as u64)?;
        let matching = runs.filter(|run| matches!(self.values[*run], Worth::Known(it) if *value == i64::from(it)));
        Ok(Some(matching.map(|run| self.extent(run, &within.last).intersection(within)).collect()))
    }

    fn reason(&self) -> String {
        let count = self.starts.len();
        let runs = format!("{count} run{}", if count == 1 { "" } else { "s" });
        format!("The moves are monotone windows, so the heaps fall into {runs} of equal value, each found exactly.")
    }
}
