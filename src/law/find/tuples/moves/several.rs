//! Positions to aim at where a move may lower several numbers at once, so that no one loop leads there.

use super::super::term::{Fold, List, Op, Point};
use super::hunt::Hunt;
use crate::base::Result;
use crate::number::Int;

/// In a longer list, only a few counts of numbers are levelled.
const SHORT: usize = 64;

/// They are in the order of `numbers`, and need not be options or have the wanted value.
pub(super) fn targets(hunt: &Hunt, numbers: &[Int]) -> Result<Vec<Vec<Int>>> {
    let (law, budget, mut targets) = (hunt.law, hunt.law.context.budget(), Vec::new());
    budget.spend(numbers.iter().map(|number| 4 * number.bits() * number.cost()).sum())?;
    for term in law.confirmed.guess.term.subterms() {
        if let (Op::Fold(Fold::Columns, List::Whole), [modulus]) = term.parts() {
            let modulus = modulus.at(Point::new(numbers, &law.dials, budget)).and_then(|it| it.to_usize());
            targets.extend(modulus.filter(|it| *it > 0).map(|modulus| balanced(numbers, modulus)));
        }
    }
    for [ours, theirs] in &hunt.readings {
        let lowered = numbers
            .iter()
            .enumerate()
            .map(|(place, it)| (place, it ^ ours ^ theirs))
            .find(|(place, it)| *it < numbers[*place]);
        targets.extend(lowered.map(|(place, number)| [&numbers[..place], &[number], &numbers[place + 1..]].concat()));
    }
    // The greatest few come down to the least.
    let mut places: Vec<usize> = (0..numbers.len()).collect();
    places.sort_by_key(|place| std::cmp::Reverse(&numbers[*place]));
    let length = numbers.len();
    for count in (1..length).filter(|count| length <= SHORT || [1, 2, length / 2, length - 1].contains(count)) {
        let mut levelled = numbers.to_vec();
        places[..count].iter().for_each(|place| levelled[*place] = numbers[places[length - 1]].clone());
        targets.push(levelled);
    }
    Ok(targets)
}

/// Moore's move: lowers fewer than `modulus` numbers, so that each binary place has a multiple of
/// `modulus` ones. A number that has lost a higher bit is free to take any lower ones.
fn balanced(numbers: &[Int], modulus: usize) -> Vec<Int> {
    let (mut lowered, mut is_free, mut free) = (numbers.to_vec(), vec![false; numbers.len()], Vec::new());
    for place in (0..numbers.iter().map(Int::bits).max().unwrap_or(0)).rev() {
        let ones: Vec<usize> =
            (0..numbers.len()).filter(|it| !is_free[*it] && numbers[*it].shr(place).is_odd()).collect();
        let excess = ones.len() % modulus;
        if excess > 0 && modulus - excess <= free.len() {
            free[..modulus - excess].iter().for_each(|index: &usize| lowered[*index] += &Int::ONE.shl(place));
            continue;
        }
        for &index in &ones[..excess] {
            (lowered[index], is_free[index]) = (numbers[index].shr(place + 1).shl(place + 1), true);
            free.push(index);
        }
    }
    lowered
}
