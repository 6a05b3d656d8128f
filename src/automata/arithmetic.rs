//! Automata for linear constraints, built directly: the state is the value of the form on the
//! digits read so far, until that is so far out that no later digits can bring it back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::too_large;
use super::recurrence::ORDER;
use super::{Automaton, Numeration, beyond};
use crate::base::{Budget, Result};
use crate::number::Int;

/// A form is compared with a constant up to this size directly, at one state for each value below
/// it. A greater constant gets a track of its own.
pub(super) const SMALL_CONSTANT: i64 = 32;

/// What is asked of a form without a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    Equals(i64),
    AtMost(i64),
    Congruent { residue: i64, modulus: i64 },
}

/// What the form comes to on the digits so far, if none, one, two, … more places follow with only zeros.
/// These numbers follow the recurrence of the places, so one is kept for each of its terms.
type Window = [i32; ORDER];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Near(Window),
    /// It is at most the goal, whatever follows.
    Below,
}

/// A coefficient or a modulus as a word, if an automaton can afford the states: a window has a number
/// below it for each term of the recurrence.
pub(super) fn affordable(number: &Int, numeration: Numeration) -> Result<i64> {
    let most = 1 << (14 / numeration.recurrence().order()).min(13);
    let refusal = || beyond(format!("{} is too large as a factor or a modulus in {numeration}", number.abs().brief()));
    number.word().filter(|word| (-most..=most).contains(word)).ok_or_else(refusal)
}

/// Whether the form is sure to end above `goal`. The r places that are still to come lower it by at most
/// `loss` times U(r) − 1. If the margins over that ascend from 0 or more through one window, the
/// recurrence keeps them ascending.
fn stays_above(window: impl Iterator<Item = i64>, places: &[i64], loss: i64, goal: i64) -> bool {
    let mut least = (goal + 1 - loss).max(0);
    window.zip(places).all(|(value, place)| {
        let margin = value - loss * place;
        margin >= std::mem::replace(&mut least, margin)
    })
}

/// There are finitely many states if the recurrence has a Pisot root. Otherwise it runs into a limit on size.
pub(super) fn constraint(numeration: Numeration, factors: &[i64], test: Test, budget: &Budget) -> Result<Automaton> {
    let worth = |letter| (0..).zip(factors).map(|(track, it)| it * numeration.digit(letter, track) as i64).sum();
    let letters = numeration.letters(factors.len())?;
    budget.spend((4 * letters * factors.len()) as u64)?;
    let worths: Vec<i64> = (0..letters).map(worth).collect();
    let gain: i64 = factors.iter().filter(|factor| **factor > 0).sum();
    let loss: i64 = gain - factors.iter().sum::<i64>();
    let coefficients = numeration.recurrence().coefficients();
    let places = numeration.recurrence().first_places();
    let order = places.len();
    let step = |state: &State, letter: usize| {
        let State::Near(window) = state else { return Ok(Some(State::Below)) };
        let further: i64 =
            window[..order].iter().rev().zip(&coefficients).map(|(it, times)| i64::from(*it) * times).sum();
        let mut next = [0; ORDER];
        for (index, place) in places.iter().enumerate() {
            let shifted = if index + 1 < order { window[index + 1].into() } else { further };
            let value = shifted + worths[letter] * place;
            let value = if let Test::Congruent { modulus, .. } = test { value.rem_euclid(modulus) } else { value };
            next[index] = i32::try_from(value).map_err(|_| too_large())?;
        }
        let values = || next.into_iter().map(i64::from);
        let stays_below = |bound: i64| stays_above(values().map(|it| -it), &places, gain, -bound);
        Ok(match test {
            Test::Equals(goal) | Test::AtMost(goal) if stays_above(values(), &places, loss, goal) => None,
            Test::Equals(goal) if stays_below(goal) => None,
            Test::AtMost(goal) if stays_below(goal + 1) => Some(State::Below),
            _ => Some(State::Near(next)),
        })
    };
    let label = |state: &State| {
        let State::Near([value, ..]) = *state else { return 1 };
        u32::from(match test {
            Test::Equals(goal) | Test::Congruent { residue: goal, .. } => i64::from(value) == goal,
            Test::AtMost(goal) => i64::from(value) <= goal,
        })
    };
    Automaton::explore((numeration, factors.len()), State::Near([0; ORDER]), step, label, budget)?.on_numbers(budget)
}

/// One track, which holds this number.
pub(super) fn constant(numeration: Numeration, number: &Int, budget: &Budget) -> Result<Automaton> {
    if number.bits() > 1 << 10 {
        return Err(beyond(format!("the constant {} is too long for an automaton", number.brief())));
    }
    let digits = numeration.digits(number, budget)?;
    let step = |read: &usize, letter: usize| {
        Ok(match digits.get(*read) {
            Some(digit) if usize::from(*digit) == letter => Some(read + 1),
            _ => (*read == 0 && letter == 0).then_some(0),
        })
    };
    Automaton::explore((numeration, 1), 0, step, |read| u32::from(*read == digits.len()), budget)
}

/// A track for each number of the tuples, which accepts these and no others.
pub(super) fn tuples(numeration: Numeration, tracks: usize, tuples: &[Vec<Int>], budget: &Budget) -> Result<Automaton> {
    // A trie of the words. None of them begins with a zero.
    let mut children = FxHashMap::from_iter([((0, 0), 0)]);
    let mut ends = FxHashSet::default();
    for numbers in tuples {
        let mut node = 0;
        for letter in numeration.word(numbers, 0, budget)? {
            let new = children.len();
            node = *children.entry((node, letter)).or_insert(new);
        }
        ends.insert(node);
    }
    let step = |node: &usize, letter: usize| Ok(children.get(&(*node, letter)).copied());
    Automaton::explore((numeration, tracks), 0, step, |node| u32::from(ends.contains(node)), budget)
}
