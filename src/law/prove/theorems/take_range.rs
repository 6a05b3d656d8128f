//! Taking L to R, for 1 ≤ L ≤ R: g(n) = (n mod (L + R)) // L.
//!
//! Within a period the values rise in blocks of L. A move goes back at least one block and at most
//! R, so it reaches every lower block of this period, and of the period before only heaps that are
//! at least L further along, which have higher values.

use crate::base::{Budget, Result};
use crate::exact::{Context, NimValue};
use crate::law::{Description, Law};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Position, Prefer};
use crate::shape::{Domain, Piece, Term};

/// A move takes `least` to `most`, and leaves at least `floor`.
pub(super) struct Takes {
    pub least: Int,
    /// If there is no limit, one that no heap of the pieces reaches.
    pub most: Int,
    pub is_limited: bool,
    pub floor: Int,
}

impl Takes {
    /// Reads the three numbers off the pieces, and then checks every piece against them.
    pub fn of(pieces: &[Piece], budget: &Budget) -> Result<Option<Takes>> {
        let window = |piece: &Piece| Some(piece.windows.as_ref()?.first()?.at(&piece.heaps.last));
        let lowest = pieces.iter().find_map(|piece| Some(piece.windows.as_ref()?.first()?.low.at(&piece.heaps.first)));
        let (Some(floor), Some((top, options))) =
            (lowest, pieces.last().and_then(|it| Some((&it.heaps.last, window(it)?))))
        else {
            return Ok(None);
        };
        let takes =
            Takes { least: top - options.last, most: top - &options.first, is_limited: options.first > floor, floor };
        for piece in pieces {
            if !takes.describes(piece, budget)? {
                return Ok(None);
            }
        }
        Ok(Some(takes))
    }

    fn describes(&self, piece: &Piece, budget: &Budget) -> Result<bool> {
        let (heaps, turn) = (&piece.heaps, &self.floor + &self.most);
        let is =
            |term: &Term, number: &Int| Domain::on(heaps, budget).constant(term).map(|it| it.as_ref() == Some(number));
        Ok(match piece.windows.as_deref() {
            Some([]) => heaps.last < &self.floor + &self.least,
            Some([only]) if !only.terms.may_be_empty => {
                is(&(&Term::heap() - &only.terms.high), &self.least)?
                    && ((heaps.last <= turn && is(&only.terms.low, &self.floor)?)
                        || (heaps.first >= turn && is(&(&Term::heap() - &only.terms.low), &self.most)?))
            }
            _ => false,
        })
    }

    /// The value of the heap that is `height` above one with no move.
    pub fn value(&self, height: &Int) -> Int {
        height.mod_floor(&(&self.least + &self.most)).div_floor(&self.least)
    }

    /// The heaps of `within` that have this value, if the periods start at `origin`.
    pub fn heaps_worth(&self, value: &Int, origin: &Int, within: &Interval, budget: &Budget) -> Result<Vec<Interval>> {
        let (period, offset) = (&self.least + &self.most, value * &self.least);
        let (mut blocks, mut lease) = (Vec::new(), budget.lease());
        if value.is_zero() {
            blocks.push(Interval::new(Int::ZERO, &self.floor - 1).intersection(within));
        }
        let first = (&within.first).max(origin);
        let mut start = first - (first - origin).mod_floor(&period);
        while start <= within.last {
            budget.spend(8 * start.cost())?;
            let block = Interval::new(&start + &offset, &start + (&offset + &self.least).min(period.clone()) - 1);
            lease.push(&mut blocks, block.intersection(within))?;
            start += &period;
        }
        Ok(blocks)
    }
}

pub(super) fn prove<'a>(context: Context<'a>, pieces: &[Piece]) -> Result<Option<Box<dyn Law + 'a>>> {
    if !context.rules().win.is_empty() {
        return Ok(None);
    }
    Ok(Takes::of(pieces, context.budget())?.map(|takes| Box::new(TakeRange { takes, budget: context.budget() }) as _))
}

struct TakeRange<'a> {
    takes: Takes,
    budget: &'a Budget,
}

impl TakeRange<'_> {
    fn worth(&mut self, heap: &Int) -> Result<NimValue> {
        self.budget.spend(4 * heap.cost())?;
        Ok(NimValue::Number(self.takes.value(&(heap - &self.takes.floor).max(Int::ZERO))))
    }
}

impl Law for TakeRange<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        position.as_heap().map(|heap| self.worth(heap)).transpose()
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let heaps = self.heaps_worth(value, within)?;
        Ok(if end == Prefer::Smallest { heaps.first() } else { heaps.last() }.cloned())
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "periodic", formula: None, checked_to: None })
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        Ok(self.takes.heaps_worth(value, &self.takes.floor, within, self.budget)?.into_iter().collect())
    }

    fn statement(&self) -> String {
        let Takes { least, most, is_limited, floor } = &self.takes;
        let mut formula = if floor.is_zero() { "n".into() } else { format!("(n - {})", floor.brief()) };
        let mut amount = format!("at least {}", least.brief());
        if *is_limited {
            formula = format!("{formula} % {}", (least + most).brief());
            amount = if least == most { least.brief() } else { format!("{} to {}", least.brief(), most.brief()) };
        }
        if *least != 1 {
            formula = format!("{formula} // {}", least.brief());
        }
        let leaving = if floor.is_zero() { String::new() } else { format!(" and leaves at least {}", floor.brief()) };
        format!("A move takes {amount}{leaving}, so g(n) = {formula}.")
    }
}
