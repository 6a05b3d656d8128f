//! Ways to write a number as digits.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Recurrence, beyond};
use crate::base::{Budget, Result};
use crate::number::{Int, digits};

/// The most letters that an automaton may have: three tracks in base 50, or 17 in base 2.
const LETTERS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(crate) enum Numeration {
    /// Its recurrence has one term.
    Base(Recurrence),
    /// Each place is worth a combination of several below it, and not every word is a number.
    Recurrent(Recurrence),
}

/// A numeration as a certificate names it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Base(u8),
    Zeckendorf,
    Recurrence(Vec<i64>),
}

impl Numeration {
    pub const BINARY: Numeration = Numeration::in_base(2);
    /// The places are worth 1, 2, 3, 5, 8, …, and no two adjacent digits are both 1.
    pub const ZECKENDORF: Numeration = Numeration::Recurrent(Recurrence::FIBONACCI);

    pub const fn in_base(base: u8) -> Numeration {
        Numeration::Base(Recurrence::of_base(base))
    }

    pub fn base(base: &Int) -> Option<Numeration> {
        u8::try_from(base.word()?).ok().filter(|base| *base >= 2).map(Numeration::in_base)
    }

    /// The one in which a place is worth c₁ times the place below, plus c₂ times the next, and so on.
    pub fn recurrent(coefficients: &[i64]) -> Option<Numeration> {
        Recurrence::with(coefficients).map(Numeration::Recurrent)
    }

    /// The least base of which `number` is a power, and the exponent.
    pub fn root_of(number: &Int) -> Option<(Numeration, u32)> {
        (2..=u8::MAX).filter(|_| *number > 1 && number.bits() <= 512).find_map(|base| {
            let (mut power, mut exponent) = (Int::new(base.into()), 1);
            while power < *number {
                (power, exponent) = (power * i64::from(base), exponent + 1);
            }
            (power == *number).then_some((Numeration::in_base(base), exponent))
        })
    }

    pub(super) fn recurrence(self) -> Recurrence {
        let (Numeration::Base(recurrence) | Numeration::Recurrent(recurrence)) = self;
        recurrence
    }

    /// How many different digits there are.
    pub fn radix(self) -> usize {
        self.recurrence().limit(0) + 1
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
        let mut weights: Vec<u64> = self.recurrence().places().take(places).map_while(|it| it.to_u64()).collect();
        weights.reverse();
        weights
    }

    /// Highest place first; none for 0.
    pub fn digits(self, number: &Int, budget: &Budget) -> Result<Vec<u8>> {
        match self {
            Numeration::BINARY => {
                let limbs = number.limbs();
                let bit = |place: usize| (limbs[place / 32] >> (place % 32) & 1) as u8;
                Ok((0..number.bits() as usize).rev().map(bit).collect())
            }
            Numeration::Base(_) => {
                let digits = digits::digits(number, &Int::from_usize(self.radix()), budget)?;
                Ok(digits.iter().rev().map(|digit| digit.saturating_u64() as u8).collect())
            }
            Numeration::Recurrent(recurrence) => greedy_digits(number, recurrence, budget),
        }
    }

    /// The letters of a tuple, after so many leading `zeros`.
    pub fn word(self, numbers: &[Int], zeros: usize, budget: &Budget) -> Result<Vec<usize>> {
        let written = numbers.iter().map(|it| self.digits(it, budget)).collect::<Result<Vec<_>>>()?;
        let mut word = vec![0; zeros + written.iter().map(Vec::len).max().unwrap_or(0)];
        for digits in written.iter().rev() {
            let padded = digits.iter().rev().chain(std::iter::repeat(&0));
            word.iter_mut().rev().zip(padded).for_each(|(it, digit)| *it = *it * self.radix() + *digit as usize);
        }
        Ok(word)
    }

    /// The number with these digits, highest place first.
    pub fn number(self, digits: impl DoubleEndedIterator<Item = usize>, budget: &Budget) -> Result<Int> {
        let mut number = Int::ZERO;
        if let Numeration::Base(_) = self {
            for digit in digits {
                budget.spend(number.cost())?;
                number = number * self.radix() as i64 + digit as i64;
            }
            return Ok(number);
        }
        for (digit, place) in digits.rev().zip(self.recurrence().places()) {
            budget.spend(4 * place.cost())?;
            number += &(place * digit as i64);
        }
        Ok(number)
    }
}

fn greedy_digits(number: &Int, recurrence: Recurrence, budget: &Budget) -> Result<Vec<u8>> {
    let mut places = Vec::new();
    let mut lease = budget.lease();
    for place in recurrence.places().take_while(|place| place <= number) {
        budget.spend(8 * place.cost())?;
        lease.grow(place.bits() / 8)?;
        lease.push(&mut places, place)?;
    }
    let mut rest = number.clone();
    let take = |place: &Int| {
        let mut digit = 0;
        while rest >= *place {
            rest = &rest - place;
            digit += 1;
        }
        digit
    };
    Ok(places.iter().rev().map(take).collect())
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let recurrence = match *self {
            Numeration::Base(_) => return write!(f, "base {}", self.radix()),
            Numeration::ZECKENDORF => return write!(f, "Zeckendorf's system"),
            Numeration::Recurrent(recurrence) => recurrence,
        };
        if recurrence.coefficients() == [1, 1, 1] {
            return write!(f, "the tribonacci system");
        }
        let places: Vec<String> = recurrence.places().take(recurrence.order() + 3).map(|it| it.to_string()).collect();
        write!(f, "the system with the place values {}, …", places.join(", "))
    }
}

impl From<Numeration> for Stored {
    fn from(numeration: Numeration) -> Stored {
        match numeration {
            Numeration::Base(_) => Stored::Base(numeration.radix() as u8),
            Numeration::ZECKENDORF => Stored::Zeckendorf,
            Numeration::Recurrent(recurrence) => Stored::Recurrence(recurrence.coefficients()),
        }
    }
}

impl TryFrom<Stored> for Numeration {
    type Error = String;

    fn try_from(stored: Stored) -> std::result::Result<Numeration, String> {
        match stored {
            Stored::Base(base) => Ok(Numeration::in_base(base)),
            Stored::Zeckendorf => Ok(Numeration::ZECKENDORF),
            Stored::Recurrence(coefficients) => Numeration::recurrent(&coefficients)
                .ok_or_else(|| format!("the recurrence {coefficients:?} gives no numeration")),
        }
    }
}
