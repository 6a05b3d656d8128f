//! A range of heaps on which the moves keep one form.

use super::isolate::Bounds;
use super::symbolic::Moves;
use super::{Curve, Domain, Term};
use crate::base::{Budget, Error, Result};
use crate::number::{Int, Interval};

/// Joining compares every pair of windows, so it is tried only where there are few.
const MOST_JOINED: usize = 8;

#[derive(Debug)]
pub(crate) struct Piece {
    pub heaps: Interval,
    /// The terms of its windows hold beyond `heaps` too, for ever. Their curves do not.
    pub is_endless: bool,
    /// `None` where the rule fails, or may move to anything but a smaller heap.
    pub windows: Option<Vec<Window>>,
}

/// The moves to the heaps from `low` to `high`. Both are monotone on their piece; `low` is never
/// negative, and `high` is below the heap.
#[derive(Debug)]
pub(crate) struct Window {
    pub terms: Ends,
    pub low: Curve,
    pub high: Curve,
}

#[derive(Clone, Debug)]
pub(crate) struct Ends {
    pub low: Term,
    pub high: Term,
    pub may_be_empty: bool,
}

impl Window {
    pub fn at(&self, heap: &Int) -> Interval {
        Interval::new(self.low.at(heap), self.high.at(heap))
    }
}

impl Piece {
    pub(super) fn new(heaps: Interval, form: Form) -> Piece {
        let window =
            |terms: Ends| Window { low: Curve::new(&terms.low, &heaps), high: Curve::new(&terms.high, &heaps), terms };
        Piece { windows: form.map(|ends| ends.into_iter().map(window).collect()), heaps, is_endless: false }
    }

    /// All the heaps on which its terms hold.
    pub fn domain<'a>(&'a self, budget: &'a Budget) -> Domain<'a> {
        Domain { first: &self.heaps.first, last: (!self.is_endless).then_some(&self.heaps.last), budget }
    }
}

/// The ends of a piece's windows, or `None` if it is irregular.
pub(super) type Form = Option<Vec<Ends>>;

/// Why a range of heaps is not one piece.
pub(super) enum Unsettled {
    /// Something changes within it, or cannot be shown not to.
    Cut,
    Failed(Error),
}

impl From<Error> for Unsettled {
    fn from(error: Error) -> Self {
        Unsettled::Failed(error)
    }
}

type Settled<T> = Result<T, Unsettled>;

/// The form of the moves on the whole domain. A single heap always has one.
pub(super) fn settle(moves: &Moves, domain: Domain) -> Settled<Form> {
    for fault in &moves.faults {
        if !is_void(fault, domain)? {
            return all_hold(conditions(fault), domain).map(|()| None);
        }
    }
    let mut windows = Vec::new();
    for bounds in &moves.options {
        if is_void(bounds, domain)? {
            continue;
        }
        all_hold(bounds.guards.iter().cloned(), domain)?;
        let (low, high) = (tightest(&bounds.lower, 1, domain)?, tightest(&bounds.upper, -1, domain)?);
        let may_be_empty = holds_or_wavers(&(&high - &low), domain)? != Some(true);
        match domain.holds(&(&(&Term::heap() - &high) - 1))? {
            Some(true) if domain.is_monotone(&low)? && domain.is_monotone(&high)? => {}
            Some(false) => return Ok(None),
            _ => return Err(Unsettled::Cut),
        }
        windows.push(Ends { low, high, may_be_empty });
    }
    if windows.len() <= MOST_JOINED {
        join(&mut windows, domain)?;
    }
    Ok(Some(windows))
}

/// The terms that are all at least 0 exactly where the bounds hold a choice.
fn conditions(bounds: &Bounds) -> impl Iterator<Item = Term> {
    let gaps = bounds.upper.iter().flat_map(|high| bounds.lower.iter().map(move |low| high - low));
    bounds.guards.iter().cloned().chain(gaps)
}

fn is_void(bounds: &Bounds, domain: Domain) -> Result<bool> {
    for condition in conditions(bounds) {
        if domain.holds(&condition)? == Some(false) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn all_hold(mut terms: impl Iterator<Item = Term>, domain: Domain) -> Settled<()> {
    terms.try_for_each(|term| if domain.holds(&term)? == Some(true) { Ok(()) } else { Err(Unsettled::Cut) })
}

/// As [`Domain::holds`], but a term that changes sign just once is worth a cut.
fn holds_or_wavers(term: &Term, domain: Domain) -> Settled<Option<bool>> {
    match domain.holds(term)? {
        None if domain.is_monotone(term)? => Err(Unsettled::Cut),
        verdict => Ok(verdict),
    }
}

/// The term that is the greatest (for sign 1) or the least (for -1) on the whole domain.
fn tightest(terms: &[Term], sign: i64, domain: Domain) -> Settled<Term> {
    for candidate in terms {
        let margins = terms.iter().filter(|it| *it != candidate).map(|it| (candidate - it).times(&Int::new(sign)));
        match all_hold(margins, domain) {
            Err(Unsettled::Cut) => {}
            outcome => return outcome.map(|()| candidate.clone()),
        }
    }
    Err(Unsettled::Cut)
}

/// Makes one window of any that touch or overlap, so that `take 1; take 2..5` is `take 1..5`.
fn join(windows: &mut Vec<Ends>, domain: Domain) -> Settled<()> {
    for (first, second) in (0..windows.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let (a, b) = (windows[first].clone(), windows[second].clone());
        let reaches = |from: &Ends, to: &Ends| holds_or_wavers(&(&(&from.high - &to.low) + 1), domain);
        if !a.may_be_empty && !b.may_be_empty && reaches(&a, &b)? == Some(true) && reaches(&b, &a)? == Some(true) {
            let (low, high) = (tightest(&[a.low, b.low], -1, domain)?, tightest(&[a.high, b.high], 1, domain)?);
            windows[first] = Ends { low, high, may_be_empty: false };
            windows.remove(second);
            return join(windows, domain);
        }
    }
    Ok(())
}
