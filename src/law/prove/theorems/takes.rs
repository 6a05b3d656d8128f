//! Taking L to R, for 1 ≤ L ≤ R: g(n) = (n mod (L + R)) // L.
//!
//! Within a period the values rise in blocks of L. A move goes back at least one block and at most
//! R, so it reaches every lower block of this period, and of the period before only heaps that are
//! at least L further along, which have higher values.

use crate::base::{Budget, Lease, Result};
use crate::law::Stretch;
use crate::law::periodic::Tally;
use crate::number::{Int, Interval};
use crate::rules::Prefer;
use crate::rules::expression::if_else;
use crate::rules::syntax::Expr;
use crate::shape::{Piece, Term, earlier};

/// A period longer than this is given as several stretches.
const SHORT_PERIOD: i64 = 1 << 12;

/// A move takes `least` to `most`, and leaves at least `floor`.
pub(super) struct Takes {
    pub least: Int,
    /// `None` if there is no limit on the heaps of the pieces.
    pub most: Option<Int>,
    pub floor: Int,
    /// The last heap of the pieces, if they end.
    last: Option<Int>,
}

impl Takes {
    /// Reads the three numbers off the pieces, and then checks every piece against them.
    pub fn of(pieces: &[Piece], budget: &Budget) -> Result<Option<Takes>> {
        let lowest = pieces.iter().find_map(|piece| Some(piece.windows.as_ref()?.first()?.low.at(&piece.heaps.first)));
        let last =
            pieces.last().and_then(|it| Some((&it.heaps.last, it.windows.as_ref()?.first()?.at(&it.heaps.last))));
        let (Some(floor), Some((top, options))) = (lowest, last) else { return Ok(None) };
        let most = (options.first > floor).then(|| top - &options.first);
        let last = pieces.last().and_then(|piece| piece.domain(budget).last.cloned());
        let takes = Takes { least: top - options.last, most, floor, last };
        for piece in pieces {
            if !takes.describes(piece, budget)? {
                return Ok(None);
            }
        }
        Ok(Some(takes))
    }

    fn describes(&self, piece: &Piece, budget: &Budget) -> Result<bool> {
        let domain = piece.domain(budget);
        let is = |term: &Term, number: &Int| domain.constant(term).map(|it| it.as_ref() == Some(number));
        let ends_by = |heap: Int| domain.last.is_some_and(|last| *last <= heap);
        let only = match piece.windows.as_deref() {
            Some([]) => return Ok(ends_by(&self.floor + &self.least - 1)),
            Some([only]) if !only.terms.may_be_empty => &only.terms,
            _ => return Ok(false),
        };
        Ok(is(&(&Term::heap() - &only.high), &self.least)?
            && match &self.most {
                Some(most) => {
                    (ends_by(&self.floor + most) && is(&only.low, &self.floor)?)
                        || (*domain.first >= &self.floor + most && is(&(&Term::heap() - &only.low), most)?)
                }
                None => is(&only.low, &self.floor)?,
            })
    }

    /// The heaps that a move within the pieces leaves, and that are therefore legal. If the pieces
    /// never end, those up to `top`.
    pub fn left_up_to(&self, top: &Int) -> Interval {
        Interval::new(self.floor.clone(), self.last.as_ref().map_or(top.clone(), |last| last - &self.least))
    }

    /// A formula in the heap `n`, after a case for the heaps below the floor if there are any.
    pub fn with_stuck_case(&self, n: &Expr, formula: Expr) -> Expr {
        if self.floor.is_zero() { formula } else { if_else(n.less(&self.floor), 0, formula) }
    }

    /// What a move takes.
    pub fn in_words(&self) -> String {
        let Takes { least, most, floor, .. } = self;
        let amount = match most {
            Some(most) if most == least => least.brief(),
            Some(most) => format!("{} to {}", least.brief(), most.brief()),
            None => format!("at least {}", least.brief()),
        };
        if floor.is_zero() { amount } else { format!("{amount} and leaves at least {}", floor.brief()) }
    }

    pub fn period(&self) -> Option<Int> {
        self.most.as_ref().map(|most| &self.least + most)
    }

    /// The value of the heap that is `height` above one with no move.
    pub fn value(&self, height: &Int) -> Int {
        match &self.most {
            Some(most) => height.mod_floor(&(&self.least + most)).div_floor(&self.least),
            None => height.div_floor(&self.least),
        }
    }

    /// The heaps of `within` that have this value, if the periods start at `origin`.
    pub fn blocks(&self, value: &Int, origin: &Int, within: &Interval) -> Blocks {
        let offset = value * &self.least;
        let period = self.period().unwrap_or(&within.last + &offset + &self.least + 1);
        let width = (&period - &offset).min(self.least.clone()).max(Int::ZERO);
        let below = |heap: &Int| {
            let height = (heap - origin).max(Int::ZERO);
            height.div_floor(&period) * &width + (height.mod_floor(&period) - &offset).max(Int::ZERO).min(width.clone())
        };
        let ranks = Interval::new(below(&within.first), below(&(&within.last + 1)) - 1);
        let stuck = within
            .intersection(&Interval::new(Int::ZERO, if value.is_zero() { &self.floor - 1 } else { Int::new(-1) }));
        Blocks { stuck, first: origin + offset, ranks, period, width }
    }

    /// It gives `false` if the tally overflows.
    pub fn tally(&self, origin: &Int, within: &Interval, tally: &mut Tally) -> Result<bool> {
        let heights = Interval::new((&within.first - origin).max(Int::ZERO), &within.last - origin);
        let (first, last) = (self.value(&heights.first), self.value(&heights.last));
        let greatest = self.period().map_or(last.clone(), |period| self.value(&(period - 1)));
        let periods = self.period().map(|it| heights.last.div_floor(&it) - heights.first.div_floor(&it));
        // The values that occur: from the first one up, and after a period's end from 0 up again.
        let occurring = match periods.unwrap_or(Int::ZERO).word() {
            _ if heights.is_empty() => Vec::new(),
            Some(0) => vec![(first, last)],
            Some(1) if last < first => vec![(first, greatest), (Int::ZERO, last)],
            _ => vec![(Int::ZERO, greatest)],
        };
        for value in occurring.into_iter().flat_map(|(first, last)| Interval::new(first, last).iter()) {
            let count = self.blocks(&value, origin, within).ranks.len();
            if !tally.add(value, &count)? {
                return Ok(false);
            }
        }
        tally.add(Int::ZERO, &self.blocks(&Int::ZERO, origin, within).stuck.len())
    }

    /// The stretch from `origin` on.
    pub fn cycle(&self, origin: &Int) -> Stretch {
        let (period, saltus) = self.period().map_or((self.least.clone(), Int::ONE), |period| (period, Int::ZERO));
        Stretch { first: origin.clone(), last: None, period, saltus }
    }

    /// A stretch with a short period that holds a heap from `origin` on, or one below the floor.
    pub fn stretch_at(&self, heap: &Int, origin: &Int) -> Stretch {
        let (cycle, height) = (self.cycle(origin), heap - origin);
        let end = self.period().map(|period| heap - height.mod_floor(&period) + period - 1);
        let (last, period, saltus) = match () {
            () if *heap < self.floor => (Some(&self.floor - 1), Int::ONE, Int::ZERO),
            () if cycle.period <= SHORT_PERIOD => return cycle,
            () if self.least <= SHORT_PERIOD => (end, self.least.clone(), Int::ONE),
            () => {
                let rest = &self.least
                    - 1
                    - self.period().map_or(height.clone(), |it| height.mod_floor(&it)).mod_floor(&self.least);
                (earlier(end, Some(heap + rest)), Int::ONE, Int::ZERO)
            }
        };
        Stretch { first: heap.clone(), last, period, saltus }
    }
}

/// The heaps of one value in a range: those below the floor, and then evenly spaced blocks.
pub(super) struct Blocks {
    stuck: Interval,
    /// The first heap of the first block, which may lie before the range.
    first: Int,
    width: Int,
    period: Int,
    /// The places, among all heaps of the blocks, of those in the range.
    ranks: Interval,
}

impl Blocks {
    fn heap(&self, rank: &Int) -> Int {
        &self.first + rank.div_floor(&self.width) * &self.period + rank.mod_floor(&self.width)
    }

    pub fn count(&self) -> Int {
        self.stuck.len() + self.ranks.len()
    }

    pub fn end(&self, end: Prefer) -> Option<Int> {
        let (has_stuck, has_blocks) = (!self.stuck.is_empty(), !self.ranks.is_empty());
        match end {
            Prefer::Smallest if has_stuck => Some(self.stuck.first.clone()),
            Prefer::Smallest => has_blocks.then(|| self.heap(&self.ranks.first)),
            Prefer::Largest if has_blocks => Some(self.heap(&self.ranks.last)),
            Prefer::Largest => has_stuck.then(|| self.stuck.last.clone()),
        }
    }

    pub fn list(&self, found: &mut Vec<Interval>, lease: &mut Lease, budget: &Budget) -> Result<()> {
        lease.push(found, self.stuck.clone())?;
        let mut rank = self.ranks.first.clone();
        while rank <= self.ranks.last {
            budget.spend(16 * rank.cost())?;
            let last = (&rank - rank.mod_floor(&self.width) + &self.width - 1).min(self.ranks.last.clone());
            lease.push(found, Interval::new(self.heap(&rank), self.heap(&last)))?;
            rank = last + 1;
        }
        Ok(())
    }
}
