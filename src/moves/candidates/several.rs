//! Positions to aim at where a move may lower several numbers at once, so that no one loop leads there.

use super::loops::Search;
use crate::base::Result;
use crate::number::Int;

/// In a longer list, only a few counts of numbers are brought down to the least.
const SHORT: usize = 64;

/// They are in the order of `numbers`, and need not be options or have the wanted value.
pub(super) fn targets(search: &Search, numbers: &[Int]) -> Result<Vec<Vec<Int>>> {
    let steps: u64 = numbers.iter().map(|number| 4 * number.bits() * number.cost()).sum();
    let mut targets = Vec::new();
    for modulus in search.moduli.iter().filter_map(Int::to_usize).chain([2]) {
        search.finder.context.budget().spend(steps)?;
        targets.push(balanced(numbers, modulus));
    }
    for [ours, theirs] in &search.sides {
        let change = ours ^ theirs;
        if let Some(place) = numbers.iter().position(|number| (number ^ &change) < *number) {
            let mut lowered = numbers.to_vec();
            lowered[place] ^= &change;
            targets.push(lowered);
        }
    }
    let length = numbers.len();
    let mut descending: Vec<usize> = (0..length).collect();
    descending.sort_by_key(|place| std::cmp::Reverse(&numbers[*place]));
    for count in (1..length).filter(|count| length <= SHORT || [1, 2, length / 2, length - 1].contains(count)) {
        let mut levelled = numbers.to_vec();
        descending[..count].iter().for_each(|place| levelled[*place] = numbers[descending[length - 1]].clone());
        targets.push(levelled);
    }
    Ok(targets)
}

/// Moore's move: lowers fewer than `modulus` numbers, so that each binary place has a multiple of
/// `modulus` ones. A number that has lost a higher bit is free to take any lower ones.
fn balanced(numbers: &[Int], modulus: usize) -> Vec<Int> {
    let mut lowered = numbers.to_vec();
    let mut is_free = vec![false; numbers.len()];
    let mut free: Vec<usize> = Vec::new();
    for place in (0..numbers.iter().map(Int::bits).max().unwrap_or(0)).rev() {
        let ones: Vec<usize> =
            (0..numbers.len()).filter(|it| !is_free[*it] && numbers[*it].shr(place).is_odd()).collect();
        let excess = ones.len() % modulus;
        if excess > 0 && modulus - excess <= free.len() {
            free[..modulus - excess].iter().for_each(|index| lowered[*index] += &Int::ONE.shl(place));
            continue;
        }
        for &index in &ones[..excess] {
            lowered[index] = numbers[index].shr(place + 1).shl(place + 1);
            is_free[index] = true;
            free.push(index);
        }
    }
    lowered
}
