//! Ways to write a number as digits.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::beyond;
use crate::base::{Budget, Result};
use crate::number::{Int, digits};

/// The most letters that an automaton may have: three tracks in base 50, or 17 in base 2.
const LETTERS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Numeration {
    Base(u8),
    /// The places are worth 1, 2, 3, 5, 8, …, and no two adjacent digits are both 1.
    Zeckendorf,
}

impl Numeration {
    pub const BINARY: Numeration = Numeration::Base(2);

    pub fn base(base: &Int) -> Option<Numeration> {
        u8::try_from(base.word()?).ok().filter(|base| *base >= 2).map(Numeration::Base)
    }

    /// The least base of which `number` is a power, and the exponent.
    pub fn root_of(number: &Int) -> Option<(Numeration, u32)> {
        (2..=u8::MAX).filter(|_| *number > 1 && number.bits() <= 512).find_map(|base| {
            let (mut power, mut exponent) = (Int::new(base.into()), 1);
            while power < *number {
                (power, exponent) = (power * i64::from(base), exponent + 1);
            }
            (power == *number).then_some((Numeration::Base(base), exponent))
        })
    }

    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base.into(),
            Numeration::Zeckendorf => 2,
        }
    }

    /// How many letters there are on this many tracks.
    pub fn letters(self, tracks: usize) -> Result<usize> {
        let letters = u32::try_from(tracks).ok().and_then(|tracks| self.radix().checked_pow(tracks));
        letters
            .filter(|letters| *letters <= LETTERS && self.radix() >= 2)
            .ok_or_else(|| beyond(format!("an automaton cannot read {tracks} numbers at once in {self}")))
    }

    /// A letter is a number in the radix, with the first track as its lowest digit.
    pub fn digit(self, letter: usize, track: usize) -> usize {
        letter / self.radix().pow(track as u32) % self.radix()
    }

    /// What each of the lowest places is worth, highest first, as far as a word holds them.
    pub fn weights(self, places: usize) -> Vec<u64> {
        let next = |&(weight, lower): &(u64, u64)| match self {
            Numeration::Base(base) => Some((weight.checked_mul(base.into())?, weight)),
            Numeration::Zeckendorf => Some((weight.checked_add(lower)?, weight)),
        };
        let mut weights: Vec<u64> = std::iter::successors(Some((1, 1)), next).take(places).map(|it| it.0).collect();
        weights.reverse();
        weights
    }

    /// Highest place first; none for 0.
    pub fn digits(self, number: &Int, budget: &Budget) -> Result<Vec<u8>> {
        let mut written: Vec<u8> = match self {
            Numeration::Base(2) => {
                let limbs = number.limbs();
                (0..number.bits() as usize).map(|place| (limbs[place / 32] >> (place % 32) & 1) as u8).collect()
            }
            Numeration::Base(base) => {
                let digits = digits::digits(number, &Int::new(base.into()), budget)?;
                digits.iter().map(|digit| digit.saturating_u64() as u8).collect()
            }
            Numeration::Zeckendorf => {
                let (mut written, mut weight, mut lower) = (Vec::new(), Int::ONE, Int::ONE);
                for term in digits::zeckendorf(number, budget)? {
                    while weight <= term {
                        budget.spend(weight.cost())?;
                        written.push(u8::from(weight == term));
                        (lower, weight) = (weight.clone(), weight + lower);
                    }
                }
                written
            }
        };
        written.reverse();
        Ok(written)
    }

    /// The number with these digits, highest place first.
    pub fn number(self, digits: impl Iterator<Item = usize>, budget: &Budget) -> Result<Int> {
        // In Zeckendorf's system, `lower` is what the digits so far are worth one place down.
        let (mut number, mut lower) = (Int::ZERO, Int::ZERO);
        for digit in digits.map(|digit| digit as i64) {
            budget.spend(number.cost())?;
            match self {
                Numeration::Base(base) => number = number * i64::from(base) + digit,
                Numeration::Zeckendorf => (lower, number) = (&number + digit, number + lower + digit),
            }
        }
        Ok(number)
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::Zeckendorf => write!(f, "Zeckendorf's system"),
        }
    }
}
