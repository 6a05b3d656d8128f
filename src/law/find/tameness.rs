//! What the genera of the small misère positions suggest of the large ones.

use crate::base::Result;
use crate::law::doubt;
use crate::law::periodic::Cycle;
use crate::law::prove::tameness::{Pattern, Survey, Tameness};

/// A guess needs a table of so many heaps, or a box of this side, and must hold beyond the first eighth.
const LEAST_HEAPS: u64 = 1 << 9;
const LEAST_SIDE: u64 = 1 << 5;
const CONFIRMING_DOUBLINGS: usize = 3;

/// There is no guess if the rule shows a sign of changing beyond the survey.
pub(crate) fn tameness<'a>(survey: &mut Survey<'a>) -> Result<Option<Tameness<'a>>> {
    let context = survey.context;
    let side = survey.side();
    let least = if survey.length.is_none() { LEAST_HEAPS } else { LEAST_SIDE };
    if !survey.is_open()
        || side < least
        || doubt::change_beyond(context.rules(), &side.into(), Some(&survey.top), context.budget())?.is_some()
    {
        return Ok(None);
    }
    let (early, now) = survey.lows_since(CONFIRMING_DOUBLINGS);
    let labels = survey.labels();
    let cycle = Cycle::suggested(labels, labels.len() - (labels.len() >> CONFIRMING_DOUBLINGS), context.budget())?;
    let (pattern, how) = match cycle {
        Some(cycle) => (Pattern::Repeating(cycle), format!("their genera repeat with period {}", cycle.period)),
        None if now.firm == early.firm => {
            (Pattern::Lows { are_fickle: true }, "those of value 0 or 1 are fickle, early ones apart".into())
        }
        None if now.fickle == early.fickle => {
            (Pattern::Lows { are_fickle: false }, "only early ones are fickle".into())
        }
        None => return Ok(None),
    };
    let statement = format!("The positions with numbers below {side} are tame, and {how}; that is taken to go on.");
    Ok(Some(survey.conjecture(pattern, statement)))
}
