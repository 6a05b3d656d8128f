//! A sieve for games whose moves take fixed amounts: each lost position crosses out all that can
//! move to it, and the next position that still stands is lost.
//!
//! The box is swept a row of bits at a time, the last coordinate running along the row. For each
//! step, a ring holds what the earlier rows cross out, and a shift by the step's last amount carries
//! it on to this row. A row therefore costs a few operations a word, however long its lines are.

use crate::base::{Budget, Lease, Result};
use crate::exact::{Context, Referee};
use crate::number::Int;
use crate::rules::Position;
use crate::shape::{Lines, is_subtraction_game};

/// The steps that recognising the shape may take.
const RECOGNITION: u64 = 1 << 25;
/// A row is cleared without a look at the clock.
const LONGEST_ROW: usize = 1 << 30;

pub(super) struct Sieve<'a> {
    budget: &'a Budget,
    sides: Vec<usize>,
    misere: bool,
    across: Vec<Crossing>,
    /// The amounts of the steps that stay in their row, ascending.
    row_rays: Vec<usize>,
    row_hops: Vec<usize>,
    /// The coordinates of the row but the last, and its number; `None` before the first.
    row: Vec<usize>,
    number: Option<u64>,
    /// The row's positions that are settled, and those among them that are lost.
    settled: Vec<u64>,
    lost: Vec<u64>,
    /// The words before this one are all settled.
    cursor: usize,
    _lease: Lease,
}

/// A step that leads to an earlier row.
struct Crossing {
    step: Vec<usize>,
    is_ray: bool,
    /// One row of bits for each row that the step goes back. This row's starts at `slot`.
    ring: Vec<u64>,
    slot: usize,
}

impl<'a> Sieve<'a> {
    /// For the positions whose numbers are at most those of `corner`, if the rule has this shape and
    /// the sweep could end within the budget.
    pub fn new(context: Context<'a>, corner: &Position) -> Result<Option<Self>> {
        let (rules, budget) = (context.rules(), context.budget());
        let is_plain = rules.win.is_empty() && !context.has_legal(corner.length());
        let sides: Option<Vec<usize>> = corner.coordinates().iter().map(|it| it.to_usize()?.checked_add(1)).collect();
        let sides = sides.filter(|sides| sides.last() <= Some(&LONGEST_ROW));
        let Some(sides) = sides.filter(|sides| is_plain && Sieve::words(sides) <= budget.allowance()) else {
            return Ok(None);
        };
        let Some(lines) = budget.attempt(RECOGNITION, || lines_below(context, corner))?.flatten() else {
            return Ok(None);
        };
        let Some((length, outer)) = sides.split_last() else { return Ok(None) };
        let width = length.div_ceil(64);
        let steps = lines.rays.into_iter().map(|step| (step, true)).chain(lines.hops.into_iter().map(|it| (it, false)));
        let (mut across, mut row_rays, mut row_hops, mut lease) = (Vec::new(), Vec::new(), Vec::new(), budget.lease());
        for (step, is_ray) in steps.filter(|(step, _)| step.iter().zip(&sides).all(|(amount, side)| amount < side)) {
            let back = step.iter().zip(outer).fold(0, |rows, (amount, side)| rows * *side as u64 + *amount as u64);
            match usize::try_from(back * width as u64) {
                Ok(0) => if is_ray { &mut row_rays } else { &mut row_hops }.push(step[outer.len()]),
                Ok(words) if lease.grow(8 * words as u64).is_ok() => {
                    across.push(Crossing { step, is_ray, ring: vec![0; words], slot: 0 });
                }
                _ => return Ok(None),
            }
        }
        row_hops.sort_unstable();
        Ok(lease.grow(16 * width as u64).is_ok().then(|| Sieve {
            budget,
            misere: rules.misere,
            across,
            row_rays,
            row_hops,
            row: vec![0; sides.len() - 1],
            number: None,
            settled: vec![0; width],
            lost: vec![0; width],
            cursor: width,
            sides,
            _lease: lease,
        }))
    }

    fn words(sides: &[usize]) -> u64 {
        let Some((length, outer)) = sides.split_last() else { return 0 };
        outer.iter().fold(length.div_ceil(64) as u64, |words, side| words.saturating_mul(*side as u64))
    }

    /// How many numbers each coordinate ranges over.
    pub fn sides(&self) -> &[usize] {
        &self.sides
    }

    /// The share of the box that is swept.
    pub fn progress(&self) -> f64 {
        let words = self.number.map_or(0, |number| number * self.settled.len() as u64 + self.cursor as u64);
        words as f64 / Sieve::words(&self.sides) as f64
    }

    pub fn reason(&self) -> String {
        "A sieve of outcomes, in which each lost position crosses out those that can move to it.".into()
    }

    /// Where the next lost position is in the box, the last coordinate running fastest. After an
    /// error, a later call carries on.
    pub fn next_lost(&mut self) -> Result<Option<u64>> {
        let length = self.sides[self.row.len()];
        loop {
            self.cursor += self.settled[self.cursor..].iter().take_while(|word| **word == u64::MAX).count();
            if let Some(word) = self.settled.get(self.cursor) {
                let place = 64 * self.cursor + word.trailing_ones() as usize;
                self.cross_out_from(place, length)?;
                return Ok(Some(self.number.unwrap_or(0) * length as u64 + place as u64));
            }
            if self.number.is_some() && self.row.iter().zip(&self.sides).all(|(at, side)| at + 1 == *side) {
                return Ok(None);
            }
            self.budget.spend(((self.across.len() + 1) * (4 + self.settled.len() / 2)) as u64)?;
            self.next_row(length);
        }
    }

    /// Records a lost position, and settles those of its row that can move to it.
    fn cross_out_from(&mut self, place: usize, length: usize) -> Result<()> {
        let hops = &self.row_hops[..self.row_hops.partition_point(|amount| *amount < length - place)];
        let on_rays: usize = self.row_rays.iter().filter(|it| **it > 1).map(|amount| (length - place) / amount).sum();
        self.budget.spend((2 + (hops.len() + on_rays) / 2) as u64)?;
        self.lost[place / 64] |= 1 << (place % 64);
        if self.row_rays.contains(&1) {
            self.cursor = self.settled.len();
            return Ok(());
        }
        let mut settle = |place: usize| self.settled[place / 64] |= 1 << (place % 64);
        settle(place);
        hops.iter().for_each(|amount| settle(place + amount));
        self.row_rays.iter().for_each(|amount| (place..length).step_by(*amount).for_each(&mut settle));
        Ok(())
    }

    fn next_row(&mut self, length: usize) {
        if self.number.is_some() {
            self.across.iter_mut().for_each(|crossing| crossing.record(&self.lost));
            for (at, side) in self.row.iter_mut().zip(&self.sides).rev() {
                *at = if *at + 1 == *side { 0 } else { *at + 1 };
                if *at > 0 {
                    break;
                }
            }
        }
        (self.number, self.cursor) = (Some(self.number.map_or(0, |number| number + 1)), 0);
        self.lost.fill(0);
        self.settled.fill(0);
        let mut first_with_move = self.row_rays.iter().chain(self.row_hops.first()).copied().fold(length, usize::min);
        for Crossing { step, ring, slot, .. } in &mut self.across {
            let crossed = &mut ring[*slot..][..self.settled.len()];
            if step.iter().zip(&self.row).any(|(amount, at)| amount > at) {
                crossed.fill(0);
                continue;
            }
            first_with_move = first_with_move.min(step[self.row.len()]);
            shift_up(crossed, step[self.row.len()]);
            self.settled.iter_mut().zip(crossed).for_each(|(settled, word)| *settled |= *word);
        }
        // In misère play a position with no move is won, and the bits past the row stand for nothing.
        let (ended, end) = (0..if self.misere { first_with_move } else { 0 }, 64 * self.settled.len());
        ended.for_each(|place| self.settled[place / 64] |= 1 << (place % 64));
        if length < end {
            self.settled[length / 64] |= u64::MAX << (length % 64);
        }
    }
}

impl Crossing {
    fn record(&mut self, lost: &[u64]) {
        let kept = if self.is_ray { u64::MAX } else { 0 };
        self.ring[self.slot..].iter_mut().zip(lost).for_each(|(word, lost)| *word = *word & kept | lost);
        self.slot = if self.slot + lost.len() == self.ring.len() { 0 } else { self.slot + lost.len() };
    }
}

/// By less than the length of the row.
fn shift_up(row: &mut [u64], places: usize) {
    let (words, bits) = (places / 64, places % 64);
    if words > 0 {
        row.rotate_right(words);
        row[..words].fill(0);
    }
    if bits > 0 {
        let mut below = 0;
        row.iter_mut().for_each(|word| (*word, below) = (*word << bits | below, *word >> (64 - bits)));
    }
}

/// The steps of the moves from the positions up to `corner`.
fn lines_below(context: Context, corner: &Position) -> Result<Option<Lines>> {
    let rules = context.rules();
    let Position::Heap(top) = corner else { return Ok(Lines::of(rules, corner.coordinates().len(), context.budget())) };
    // Windows have kernels that do not visit every move.
    if context.windows.is_some() || rules.may_split() || !is_subtraction_game(rules) {
        return Ok(None);
    }
    let moves = match Referee::new(context).moves(corner) {
        Ok(moves) if moves.others.is_empty() && moves.heaps.last().is_none_or(|last| last < top) => moves,
        Err(error) if !error.is_bad_input() => return Err(error),
        _ => return Ok(None),
    };
    context.budget().spend(moves.count().saturating_u64().saturating_mul(16))?;
    let hops: Option<_> = moves.heaps.iter().map(|left: Int| Some(vec![(top - left).to_usize()?])).collect();
    Ok(hops.map(|hops| Lines { rays: Vec::new(), hops }))
}
