//! Numerations whose places follow a linear recurrence: the systems of Parry and Bertrand.
//!
//! An endless, ultimately periodic word t of *limits* defines one. The digits of a number, from any
//! place on, are lexicographically at most t, and place n is worth U(n) = t₁·U(n − 1) + … + tₙ·U(0) + 1.
//! The word 999… gives base 10, 1010… Zeckendorf's system and 110110… the tribonacci system.
//! `docs/proofs.md` proves that each number has one spelling, and that the greedy rule finds it.

use crate::number::Int;

/// The most terms of a recurrence.
pub(super) const ORDER: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recurrence {
    /// The first `order` limits. The last `period` of them repeat for ever.
    limits: [u8; ORDER],
    order: u8,
    period: u8,
}

impl Recurrence {
    pub(super) const FIBONACCI: Recurrence = Recurrence { limits: [1, 0, 0, 0], order: 2, period: 2 };

    pub(super) const fn of_base(base: u8) -> Recurrence {
        Recurrence { limits: [base.saturating_sub(1), 0, 0, 0], order: 1, period: 1 }
    }

    /// The one with U(n) = c₁·U(n − 1) + c₂·U(n − 2) + …, if a word of limits gives these coefficients.
    pub(super) fn with(coefficients: &[i64]) -> Option<Recurrence> {
        let order = coefficients.len();
        if !(2..=ORDER).contains(&order) || coefficients[order - 1] == 0 {
            return None;
        }
        (1..=order).rev().find_map(|period| {
            let mut limits = [0u8; ORDER];
            for (index, coefficient) in coefficients.iter().enumerate() {
                let earlier = index.checked_sub(period).map_or(0, |it| i64::from(limits[it]));
                let limit = coefficient.checked_add(earlier - i64::from(index + 1 == period))?;
                limits[index] = u8::try_from(limit).ok()?;
            }
            Some(Recurrence { limits, order: order as u8, period: period as u8 }).filter(Recurrence::is_admissible)
        })
    }

    /// Parry's condition: the word does not end in zeros, and none of its tails is greater than it.
    fn is_admissible(&self) -> bool {
        let tail = |first: usize| self.word().skip(first).take(2 * ORDER);
        tail(ORDER).any(|limit| limit > 0) && (1..self.order()).all(|first| tail(first).le(tail(0)))
    }

    fn word(self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(0), move |index| Some(self.after(*index))).map(move |index| self.limits[index])
    }

    pub(super) fn order(self) -> usize {
        self.order.into()
    }

    /// The greatest digit that may follow so many which have each met their limit.
    pub(super) fn limit(self, index: usize) -> usize {
        self.limits[index].into()
    }

    /// The index of the next limit, where a digit meets this one. After a smaller digit it is 0.
    pub(super) fn after(self, index: usize) -> usize {
        if index + 1 < self.order() { index + 1 } else { self.order() - usize::from(self.period) }
    }

    /// c₁, c₂, …. Each of their partial sums is at least 1.
    pub fn coefficients(self) -> Vec<i64> {
        let period = usize::from(self.period);
        let coefficient = |index: usize| {
            let earlier = index.checked_sub(period).map_or(0, |it| i64::from(self.limits[it]));
            i64::from(self.limits[index]) + i64::from(index + 1 == period) - earlier
        };
        (0..self.order()).map(coefficient).collect()
    }

    /// What the lowest places are worth, lowest first, until the recurrence takes over.
    pub fn first_places(self) -> Vec<i64> {
        let mut places: Vec<i64> = Vec::new();
        for _ in 0..self.order {
            places.push(1 + places.iter().rev().zip(self.limits).map(|(it, limit)| it * i64::from(limit)).sum::<i64>());
        }
        places
    }

    /// What each place is worth, lowest first.
    pub(super) fn places(self) -> impl Iterator<Item = Int> {
        let coefficients = self.coefficients();
        let mut window: Vec<Int> = self.first_places().into_iter().map(Int::new).collect();
        std::iter::repeat_with(move || {
            let terms = window.iter().rev().zip(&coefficients);
            window.push(terms.fold(Int::ZERO, |sum, (place, coefficient)| sum + place * *coefficient));
            window.remove(0)
        })
    }
}
