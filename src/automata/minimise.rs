//! Moore's minimisation: states start in one class for each label, and a class splits while its
//! states differ in the classes of their successors. Automata over digits are shallow, so a few
//! passes over the flat table do, and states that are alone in their class are passed over.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};

/// The transitions and labels of the least automaton that does the same from state 0, with its
/// states numbered breadth first.
pub(super) fn minimised(next: &[u32], labels: &[u32], budget: &Budget) -> Result<(Vec<u32>, Vec<u32>)> {
    let letters = next.len() / labels.len();
    budget.afford(4 * next.len() as u64 + 40 * labels.len() as u64)?;
    let row = |state: usize| &next[state * letters..][..letters];
    let classes = classes(&row, labels, budget)?;

    let (mut numbers, mut order) = (vec![u32::MAX; labels.len()], vec![0]);
    numbers[classes[0] as usize] = 0;
    let (mut least, mut done) = (Vec::new(), 0);
    while let Some(&state) = order.get(done) {
        budget.spend(letters as u64)?;
        least.extend(row(state).iter().map(|next| {
            let number = &mut numbers[classes[*next as usize] as usize];
            if *number == u32::MAX {
                *number = order.len() as u32;
                order.push(*next as usize);
            }
            *number
        }));
        done += 1;
    }
    Ok((least, order.iter().map(|state| labels[*state]).collect()))
}

/// For each state, the first state that is equivalent to it.
fn classes<'t>(row: &impl Fn(usize) -> &'t [u32], labels: &[u32], budget: &Budget) -> Result<Vec<u32>> {
    let mut firsts = FxHashMap::default();
    let mut classes: Vec<u32> = (0..).zip(labels).map(|(state, label)| *firsts.entry(label).or_insert(state)).collect();
    let mut crowded: Vec<u32> = (0..labels.len() as u32).collect();
    let mut signatures: HashTable<(u64, u32)> = HashTable::new();
    let mut sizes = vec![0u32; labels.len()];
    loop {
        signatures.clear();
        let mut refined = Vec::with_capacity(crowded.len());
        for &state in &crowded {
            let (class, ours) = (classes[state as usize], row(state as usize));
            budget.spend(6 + ours.len() as u64 * 2 / 3)?;
            let mix = |hash: u64, next: &u32| spread(hash, classes[*next as usize]);
            let hash = ours.iter().fold(spread(1, class), mix).rotate_left(26);
            let is_same = |&(their_hash, other): &(u64, u32)| {
                let agree = |(a, b): (&u32, &u32)| classes[*a as usize] == classes[*b as usize];
                their_hash == hash
                    && classes[other as usize] == class
                    && ours.iter().zip(row(other as usize)).all(agree)
            };
            refined.push(signatures.entry(hash, is_same, |it| it.0).or_insert((hash, state)).get().1);
        }
        let mut is_stable = true;
        for (&state, class) in crowded.iter().zip(refined) {
            is_stable &= classes[state as usize] == class;
            classes[state as usize] = class;
            // The first state of a class comes before the others.
            sizes[class as usize] = if state == class { 1 } else { sizes[class as usize] + 1 };
        }
        if is_stable {
            return Ok(classes);
        }
        crowded.retain(|state| sizes[classes[*state as usize] as usize] > 1);
    }
}

fn spread(hash: u64, class: u32) -> u64 {
    hash.wrapping_add(class.into()).wrapping_mul(0xF135_7AEA_2E62_A9C5)
}
