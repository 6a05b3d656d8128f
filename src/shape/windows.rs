//! The moves of a one-heap rule as monotone windows, piece by piece.

use super::piece::{Form, Piece, Unsettled, Window, settle};
use super::symbolic::{self, Moves};
use super::{Domain, Term};
use crate::base::{Budget, Result, limits};
use crate::number::{Int, Interval, first_true};
use crate::rules::Rules;

const MOST_PIECES: usize = 512;
/// A guard such as `n % 2 == 0` cuts for ever. It shows as narrow pieces, and ends the analysis early.
const MOST_NARROW_PIECES: usize = 48;
const NARROW: i64 = 16;
/// The work allowed, about a tenth of a second, for heaps that fit in a word.
const STEPS: u64 = 1 << 23;

/// Consecutive pieces from heap 0 on.
#[derive(Debug)]
pub(crate) struct Windows {
    pieces: Vec<Piece>,
}

impl Windows {
    /// Pieces reach at least this far, which lets a law be stated for the rule, not for its first few heaps.
    pub const HORIZON: Int = Int::new(1 << 62);

    /// The rule's windows at least up to the heap `top`, if it has that shape.
    pub fn of(rules: &Rules, top: &Int, budget: &Budget) -> Result<Option<Windows>> {
        Ok(Windows::towards(rules, top, budget)?.filter(|windows| windows.reach(top)))
    }

    /// The rule's first windows, as far towards the horizon as it has that shape.
    pub fn within_horizon(rules: &Rules, budget: &Budget) -> Result<Option<Windows>> {
        Windows::towards(rules, &Windows::HORIZON, budget)
    }

    fn towards(rules: &Rules, top: &Int, budget: &Budget) -> Result<Option<Windows>> {
        let mut pieces = Vec::new();
        let horizon = top.clone().max(Windows::HORIZON);
        budget.attempt(STEPS.saturating_mul(top.cost()), || match symbolic::moves(rules, budget) {
            Some(moves) if is_affordable(&moves, top) => {
                cut(&mut pieces, |first| longest(&moves, first, &horizon, budget))
            }
            _ => Ok(()),
        })?;
        Ok((!pieces.is_empty()).then_some(Windows { pieces }))
    }

    pub fn reach(&self, top: &Int) -> bool {
        self.pieces.last().is_some_and(|piece| piece.heaps.last >= *top)
    }

    /// The rule's windows at every heap, if the last piece can be shown never to end.
    pub fn endless(rules: &Rules, budget: &Budget) -> Result<Option<Windows>> {
        let mut pieces = Vec::new();
        budget.attempt(4 * STEPS, || match symbolic::moves(rules, budget) {
            Some(moves) => cut(&mut pieces, |first| unbounded(&moves, first, budget)),
            None => Ok(()),
        })?;
        Ok(pieces.last().is_some_and(|piece| piece.is_endless).then_some(Windows { pieces }))
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The pieces as far as the one that holds `heap`.
    pub fn pieces_to(&self, heap: &Int) -> &[Piece] {
        &self.pieces[..self.pieces.partition_point(|piece| piece.heaps.first <= *heap)]
    }

    /// The windows that hold the legal moves from `heap`, unless it is in no regular piece.
    pub fn at(&self, heap: &Int) -> Option<&[Window]> {
        self.pieces_to(heap).last().filter(|piece| piece.heaps.contains(heap))?.windows.as_deref()
    }
}

fn terms(moves: &Moves) -> impl Iterator<Item = &Term> {
    let all = moves.options.iter().chain(&moves.faults);
    all.flat_map(|bounds| [&bounds.guards, &bounds.lower, &bounds.upper]).flatten()
}

fn is_affordable(moves: &Moves, top: &Int) -> bool {
    terms(moves).all(|term| term.degree() * top.bits() <= 2 * limits::BITS)
}

/// Takes the next piece, again and again.
fn cut(pieces: &mut Vec<Piece>, mut next: impl FnMut(&Int) -> Result<Option<Piece>>) -> Result<()> {
    let (mut first, mut narrow) = (Int::ZERO, 0);
    while pieces.len() < MOST_PIECES && narrow < MOST_NARROW_PIECES && !pieces.last().is_some_and(|it| it.is_endless) {
        let Some(piece) = next(&first)? else { break };
        narrow += usize::from(piece.heaps.len() < NARROW);
        first = &piece.heaps.last + 1;
        pieces.push(piece);
    }
    Ok(())
}

fn form_on(moves: &Moves, domain: Domain) -> Result<Option<Form>> {
    match settle(moves, domain) {
        Ok(form) => Ok(Some(form)),
        Err(Unsettled::Cut) => Ok(None),
        Err(Unsettled::Failed(error)) => Err(error),
    }
}

/// The longest piece that settles, from `first` to at most `horizon`.
pub(super) fn longest(moves: &Moves, first: &Int, horizon: &Int, budget: &Budget) -> Result<Option<Piece>> {
    let mut longest = None;
    let mut needs_cut = |last: &Int| {
        let Some(form) = form_on(moves, Domain { first, last: Some(last), budget })? else { return Ok(true) };
        longest = Some((last.clone(), form));
        Ok(false)
    };
    if first <= horizon && needs_cut(horizon)? {
        first_true(&Interval::new(first.clone(), horizon.clone()), needs_cut)?;
    }
    Ok(longest.map(|(last, form)| Piece::new(Interval::new(first.clone(), last), form)))
}

/// The piece from `first` on: one that never ends, or else the longest within sight of the rule's constants.
pub(super) fn unbounded(moves: &Moves, first: &Int, budget: &Budget) -> Result<Option<Piece>> {
    let bits = 2 * terms(moves).map(Term::bits).max().unwrap_or(0) + 256;
    let horizon = Int::ONE.shl(bits.min(limits::BITS));
    if !is_affordable(moves, first.max(&horizon)) {
        return Ok(None);
    }
    match form_on(moves, Domain { first, last: None, budget })? {
        Some(form) => {
            let heaps = Interval::new(first.clone(), (first * 2).max(Windows::HORIZON));
            Ok(Some(Piece { is_endless: true, ..Piece::new(heaps, form) }))
        }
        None => longest(moves, first, &horizon, budget),
    }
}
