//! Whether a search will finish, judged by searches of the same positions scaled down.

use crate::base::Result;
use crate::exact::{Context, Method, Searched};
use crate::number::Int;
use crate::rules::Position;

/// The steps of the longest trial.
const TRIAL: u64 = 1 << 22;

/// Extends the growth of the last two trials as a power of the size. It is only ever used to decide
/// how long to wait, so a wrong forecast costs time and never truth.
pub(super) fn search_may_finish(context: Context, typed: &[&Position]) -> Result<bool> {
    let size = |position: &Position| position.coordinates().iter().map(Int::bits).max().unwrap_or(0);
    let Some(largest) = typed.iter().max_by_key(|position| size(position)) else { return Ok(true) };
    let (budget, bits) = (context.budget(), size(largest));
    // The size in bits of each trial, and the logarithm of its steps.
    let mut trials: Vec<(f64, f64)> = Vec::new();
    let mut kept = 3;
    while kept < bits.min(64) {
        let scaled = |number: &Int| number.shr(bits - kept).max(number.clone().min(Int::new(2)));
        let smaller = match largest {
            Position::Heap(heap) => Position::Heap(scaled(heap)),
            Position::Tuple(numbers) => Position::Tuple(numbers.iter().map(scaled).collect()),
        };
        let before = budget.spent();
        let search = || Searched::top_down(context).value(&context.evaluator.admitted(&smaller)?);
        match budget.attempt(TRIAL, search) {
            Ok(Some(_)) => trials.push((kept as f64, ((budget.spent() - before + 1) as f64).log2())),
            Ok(None) => {
                trials.push((kept as f64, (TRIAL as f64).log2()));
                break;
            }
            Err(error) if error.is_bad_input() => {}
            Err(error) => return Err(error),
        }
        kept += kept.div_ceil(2);
    }
    let [.., (small, cheap), (large, costly)] = trials[..] else { return Ok(bits <= 8) };
    let steps = costly + (costly - cheap) / (large - small) * (bits as f64 - large);
    Ok(steps <= (budget.allowance() as f64).log2() + 2.0)
}
