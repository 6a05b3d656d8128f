use super::{Int, Interval};
use crate::base::Result;

/// The least number of `within` that passes `test`, which must fail up to some point and pass from
/// there on. The cost grows with the logarithm of that number's distance from the start.
pub(crate) fn first_true(within: &Interval, mut test: impl FnMut(&Int) -> Result<bool>) -> Result<Option<Int>> {
    if within.is_empty() {
        return Ok(None);
    }
    let mut failing = &within.first - 1;
    let mut stride = Int::ONE;
    let mut passing = loop {
        let probe = (&failing + &stride).min(within.last.clone());
        if test(&probe)? {
            break probe;
        }
        if probe == within.last {
            return Ok(None);
        }
        // A quarter more bits each time: thousands of digits take a few dozen probes.
        stride = stride.shl(1 + stride.bits() / 4);
        failing = probe;
    };
    while &passing - &failing > 1 {
        let middle = (&failing + &passing).shr(1);
        if test(&middle)? { passing = middle } else { failing = middle }
    }
    Ok(Some(passing))
}
