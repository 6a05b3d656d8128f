//! Automata for linear constraints, built directly: the state is the value of the form on the
//! digits read so far, until that is so far out that no later digits can bring it back.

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

/// The form's value so far is `high` times the worth of the last place read, plus `low` times that
/// of the next place. In a base, `low` is 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Near { high: i64, low: i64 },
    Below,
}

/// A coefficient or a modulus as a word, if an automaton can afford a state for each number below it.
pub(super) fn affordable(number: &Int, numeration: Numeration) -> Result<i64> {
    // Zeckendorf's system needs a state for each pair of such numbers.
    let most = if numeration == Numeration::Zeckendorf { 1 << 7 } else { 1 << 13 };
    let refusal = || beyond(format!("{} is too large as a factor or a modulus in {numeration}", number.abs().brief()));
    number.word().filter(|word| (-most..=most).contains(word)).ok_or_else(refusal)
}

pub(super) fn constraint(numeration: Numeration, factors: &[i64], test: Test, budget: &Budget) -> Result<Automaton> {
    let worth = |letter| (0..).zip(factors).map(|(track, it)| it * numeration.digit(letter, track) as i64).sum();
    let letters = numeration.letters(factors.len())?;
    budget.spend((4 * letters * factors.len()) as u64)?;
    let worths: Vec<i64> = (0..letters).map(worth).collect();
    let gain: i64 = factors.iter().filter(|factor| **factor > 0).sum();
    let loss: i64 = gain - factors.iter().sum::<i64>();
    let step = |state: &State, letter: usize| {
        let State::Near { high, low } = *state else { return Ok(Some(State::Below)) };
        let (high, low) = match numeration {
            Numeration::Base(base) => (high * i64::from(base) + worths[letter], 0),
            Numeration::Zeckendorf => (high + low + worths[letter], high),
        };
        // Once its parts outweigh any one letter, the value only moves further out.
        let other = if numeration == Numeration::Zeckendorf { low } else { high };
        let (only_rises, only_falls) = (high.min(other) >= loss, high.max(other) <= -gain);
        Ok(match test {
            Test::Congruent { modulus, .. } => Some(State::Near { high: high.rem_euclid(modulus), low }),
            Test::Equals(goal) | Test::AtMost(goal) if only_rises && high + low > goal => None,
            Test::Equals(goal) if only_falls && high + low < goal => None,
            Test::AtMost(goal) if only_falls && high + low <= goal => Some(State::Below),
            _ => Some(State::Near { high, low }),
        })
    };
    let label = |state: &State| {
        let State::Near { high, low } = *state else { return 1 };
        u32::from(match test {
            Test::Equals(goal) => high + low == goal,
            Test::AtMost(goal) => high + low <= goal,
            Test::Congruent { residue, modulus } => (high + low) % modulus == residue,
        })
    };
    let start = State::Near { high: 0, low: 0 };
    Automaton::explore((numeration, factors.len()), start, step, label, budget)?.on_numbers(budget)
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
