//! Theorems. Each prover checks its hypotheses on the rule's shape, and only then gives a law.

mod barrier;
mod levine;
mod stretches;
mod tabled;
mod take_range;

use serde::{Deserialize, Serialize};

use super::Proof;
use crate::base::Result;
use crate::exact::Context;
use crate::law::{Known, Law, Question, Seeker, Subject};
use crate::number::Int;
use crate::shape::Piece;

/// Gives a law for the heaps of the pieces, which start at heap 0, if its theorem applies.
type Prover = for<'a> fn(Context<'a>, &[Piece]) -> Result<Option<Box<dyn Law + 'a>>>;

/// The provers that need no table, quickest law first.
const PROVERS: &[Prover] = &[take_range::prove, barrier::prove, levine::prove];

/// A law of the values that follows from the rule's shape at once, for the heaps up to `top` or for all.
pub(crate) fn at_once<'a>(context: Context<'a>, top: Option<&Int>) -> Result<Option<Known<'a>>> {
    let rules = context.rules();
    let is_on_heaps = rules.moves.iter().any(|statement| statement.pattern.fits(None));
    let Some(windows) = context.windows.filter(|_| is_on_heaps && !rules.misere) else { return Ok(None) };
    // A rule may change its shape beyond the heaps that matter.
    let (all, needed) = (windows.pieces(), top.map_or(windows.pieces(), |top| windows.pieces_to(top)));
    for pieces in [Some(all), (needed.len() < all.len()).then_some(needed)].into_iter().flatten() {
        for prove in PROVERS {
            if let Some(law) = prove(context, pieces)? {
                let last = pieces.last().map(|piece| piece.heaps.last.clone());
                return Ok(Some(Known::proved(law, Subject::Values, Proof::up_to(last))));
            }
        }
    }
    Ok(None)
}

/// The provers that may need a long table, and whose shapes this rule has.
pub(crate) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    Ok([tabled::seeker(context, question)?, stretches::seeker(context, question)].into_iter().flatten().collect())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Certificate {
    Table(tabled::Claim),
    Stretches(stretches::Claim),
}

/// Proves the certificate's law again, or says what is wrong with it.
pub(crate) fn verify<'a>(context: Context<'a>, certificate: &Certificate) -> Result<Result<Known<'a>, String>> {
    match certificate {
        Certificate::Table(claim) => tabled::verify(context, claim),
        Certificate::Stretches(claim) => stretches::verify(context, claim),
    }
}
