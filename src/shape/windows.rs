//! The moves of a one-heap rule as monotone windows, piece by piece.

use super::Domain;
use super::piece::{Piece, Unsettled, Window, settle};
use super::symbolic::{self, Moves};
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
    /// The rule's windows at least up to the heap `top`, if it has that shape.
    pub fn of(rules: &Rules, top: &Int, budget: &Budget) -> Result<Option<Windows>> {
        let mut pieces = Vec::new();
        budget.attempt(STEPS.saturating_mul(top.cost()), || match symbolic::moves(rules, budget) {
            Some(moves) if is_affordable(&moves, top) => cut(&moves, top, &mut pieces, budget),
            _ => Ok(()),
        })?;
        Ok(pieces.last().is_some_and(|piece| piece.heaps.last >= *top).then_some(Windows { pieces }))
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

fn is_affordable(moves: &Moves, top: &Int) -> bool {
    let all = moves.options.iter().chain(&moves.faults);
    let mut terms = all.flat_map(|bounds| [&bounds.guards, &bounds.lower, &bounds.upper]).flatten();
    terms.all(|term| term.degree() * top.bits() <= 2 * limits::BITS)
}

/// Takes the longest piece that settles, again and again.
fn cut(moves: &Moves, top: &Int, pieces: &mut Vec<Piece>, budget: &Budget) -> Result<()> {
    // Looking past a small `top` lets a law be stated for the rule, not for its first few heaps.
    let horizon = top.clone().max(Int::new(1 << 62));
    let (mut first, mut narrow) = (Int::ZERO, 0);
    while first <= horizon && pieces.len() < MOST_PIECES && narrow < MOST_NARROW_PIECES {
        let mut longest = None;
        let mut needs_cut = |last: &Int| {
            let heaps = Interval::new(first.clone(), last.clone());
            match settle(moves, Domain { heaps: &heaps, budget }) {
                Ok(form) => {
                    longest = Some((heaps, form));
                    Ok(false)
                }
                Err(Unsettled::Cut) => Ok(true),
                Err(Unsettled::Failed(error)) => Err(error),
            }
        };
        if needs_cut(&horizon)? {
            first_true(&Interval::new(first.clone(), horizon.clone()), needs_cut)?;
        }
        let Some((heaps, form)) = longest else { break };
        narrow += usize::from(heaps.len() < NARROW);
        first = &heaps.last + 1;
        pieces.push(Piece::new(heaps, form));
    }
    Ok(())
}
