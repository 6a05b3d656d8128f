//! Subsets and partitions, as sets of sorted tuples.

use crate::base::{Budget, Result};
use crate::number::Int;
use crate::rules::Value;
use crate::rules::value::Collector;

/// The subsets of `members`, which are ascending, with one of the given sizes.
pub(super) fn subsets(members: &[Value], sizes: impl Iterator<Item = usize>, budget: &Budget) -> Result<Value> {
    let mut subsets = Collector::new(budget);
    for size in sizes.filter(|size| *size <= members.len()) {
        let mut chosen: Vec<usize> = (0..size).collect();
        loop {
            let mut subset = Collector::new(budget);
            chosen.iter().try_for_each(|&index| subset.push(members[index].clone()))?;
            subsets.push(subset.into_tuple()?)?;
            let Some(last_free) = (0..size).rfind(|&place| chosen[place] < members.len() - size + place) else { break };
            let next = chosen[last_free] + 1;
            chosen[last_free..].iter_mut().zip(next..).for_each(|(index, next)| *index = next);
        }
    }
    subsets.into_set()
}

/// The ways to write `total` as `count` positive parts.
pub(super) fn partitions(total: &Int, count: &Int, budget: &Budget) -> Result<Value> {
    let mut partitions = Collector::new(budget);
    if count.is_zero() && total.is_zero() {
        partitions.push(Value::tuple_of([]))?;
    }
    if *count < 1 || total < count {
        return partitions.into_set();
    }
    budget.afford(count.saturating_u64().saturating_mul(2 * size_of::<Value>() as u64))?;
    let last = count.saturating_u64() as usize - 1;
    let mut parts = vec![Int::ONE; last + 1];
    parts[last] = total - count + 1;
    loop {
        partitions.push(Value::tuple_of(parts.iter().cloned()))?;
        // Raise the last part that can be raised; those after it become as low as they can.
        let Some(raised) = (0..last).rfind(|&place| &parts[place] + 2 <= parts[last]) else { break };
        let rest = parts[raised..].iter().fold(Int::ZERO, |rest, part| rest + part);
        let low = &parts[raised] + 1;
        parts[last] = rest - &low * Int::from_usize(last - raised);
        parts[raised..last].fill(low);
    }
    partitions.into_set()
}
