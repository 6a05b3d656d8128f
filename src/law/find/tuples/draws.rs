//! Random lists that show what laws single out, and the changes that may make a list legal.

use crate::law::draw::Random;

pub(super) type Repair = fn(&mut Vec<i32>, &mut Random);

/// Each meets a common `legal` condition.
pub(super) const REPAIRS: [Repair; 11] = [
    |list, _| raise(list),
    |list, _| list.sort_unstable(),
    |list, _| list.sort_unstable_by(|a, b| b.cmp(a)),
    |list, _| spread_out(list),
    |list, _| {
        spread_out(list);
        raise(list);
    },
    |list, _| {
        spread_out(list);
        raise(list);
        list.reverse();
    },
    |list, random| {
        spread_out(list);
        raise(list);
        random.shuffle(list);
    },
    // A permutation.
    |list, random| {
        let first = random.up_to(1) as i32;
        list.iter_mut().zip(first..).for_each(|(number, next)| *number = next);
        random.shuffle(list);
    },
    |list, _| list.iter_mut().for_each(|number| *number %= 2),
    |list, _| list.iter_mut().for_each(|number| *number = 1 + *number % 2),
    |list, random| {
        let place = some_place(list, random);
        list[place] = random.up_to(1) as i32;
    },
];

fn raise(list: &mut [i32]) {
    list.iter_mut().for_each(|number| *number += 1);
}

/// Makes it strictly ascending.
fn spread_out(list: &mut [i32]) {
    list.sort_unstable();
    list.iter_mut().zip(0..).for_each(|(number, place)| *number += place);
}

fn some_place(list: &[i32], random: &mut Random) -> usize {
    random.up_to(list.len() as u64 - 1) as usize
}

/// At least two numbers, most of them up to `top`.
pub(super) fn list(length: usize, top: i32, random: &mut Random) -> Vec<i32> {
    let mut list: Vec<i32> = random.numbers(length, top as u64).iter().map(|it| it.saturating_u64() as i32).collect();
    match random.up_to(19) {
        style @ (0 | 1) => {
            // A palindrome, or else only pairs.
            (0..length / 2).for_each(|place| list[length - 1 - place] = list[place]);
            if style == 1 {
                random.shuffle(&mut list);
            }
        }
        2 => list.iter_mut().filter(|_| random.up_to(3) > 0).for_each(|number| *number = 1),
        3 => {
            let factor = 2 + random.up_to(1) as i32;
            list.iter_mut().for_each(|number| *number = (*number / factor).max(1) * factor);
        }
        4 => list.iter_mut().for_each(|number| *number = (*number - 1).max(0) | 1),
        // Every number from 1 up to some point occurs.
        5 => {
            let last = 1 + random.up_to(length.min(top as usize) as u64 - 1) as i32;
            list.iter_mut().zip(1..=last).for_each(|(number, next)| *number = next);
            random.shuffle(&mut list);
        }
        _ => {}
    }
    list
}

/// The list with one number changed, or with two made equal.
pub(super) fn near(list: &[i32], top: i32, random: &mut Random) -> Vec<i32> {
    let mut list = list.to_vec();
    let number = random.up_to(top as u64) as i32;
    let [first, second] = [(); 2].map(|()| some_place(&list, random));
    match random.up_to(3) {
        0 => list[first] = number,
        1 => list.swap(first, second),
        2 => {
            let old = list[first];
            list.iter_mut().filter(|it| **it == old).for_each(|it| *it = number);
        }
        _ => [list[first], list[second]] = [number; 2],
    }
    list
}

/// Every list whose length and sum add up to `size`, by the bits of a number.
pub(super) fn of_size(size: u32) -> impl Iterator<Item = Vec<i32>> {
    (0..1u32 << (size - 1)).map(move |bits| {
        let mut list = vec![0];
        for place in 0..size - 1 {
            let last = list.len() - 1;
            if bits >> place & 1 == 1 { list[last] += 1 } else { list.push(0) }
        }
        list
    })
}
