//! Grundy values: a position is worth the mex of its options, and the values of parts add by xor.

use std::borrow::Borrow;
use std::ops::BitXorAssign;

use super::{Label, Valuation};
use crate::base::{Budget, Lease, Result};
use crate::number::Int;

/// The value of a sum of independent parts.
pub(crate) struct NimSum<N>(N);

/// A Grundy value, in a machine word or of any size.
pub(crate) trait Nimber: for<'n> BitXorAssign<&'n Self> {
    const ZERO: Self;
}

impl Nimber for u32 {
    const ZERO: u32 = 0;
}

impl Nimber for Int {
    const ZERO: Int = Int::ZERO;
}

/// How often a part occurs in a sum. Equal parts cancel in pairs, so only the parity matters.
pub(crate) trait Copies {
    fn is_odd(&self) -> bool;
}

impl Copies for u64 {
    #[inline]
    fn is_odd(&self) -> bool {
        self % 2 == 1
    }
}

impl Copies for &Int {
    #[inline]
    fn is_odd(&self) -> bool {
        Int::is_odd(self)
    }
}

impl<N: Nimber> NimSum<N> {
    /// The sum of no parts.
    #[inline]
    pub fn new() -> Self {
        NimSum(N::ZERO)
    }

    #[inline]
    pub fn add(&mut self, value: &N, copies: impl Copies) {
        if copies.is_odd() {
            self.0 ^= value;
        }
    }

    #[inline]
    pub fn value(self) -> N {
        self.0
    }

    /// The value of parts with these values and copies.
    #[inline]
    pub fn of(parts: impl IntoIterator<Item = (impl Borrow<N>, impl Copies)>) -> N {
        let mut sum = Self::new();
        parts.into_iter().for_each(|(value, copies)| sum.add(value.borrow(), copies));
        sum.value()
    }

    /// The value of one part for each of these values.
    pub fn of_each(values: &[N]) -> N {
        Self::of(values.iter().map(|value| (value, 1)))
    }
}

/// The valuation by Grundy values: the minimum excludant of those of the options.
pub(crate) struct Mex {
    /// For each value, the last round in which an option had it.
    seen: Vec<u32>,
    round: u32,
    has_options: bool,
    terminal: Label,
    lease: Lease,
}

impl Mex {
    /// With `misere`, a position with no move is worth 1. That gives the misère Grundy value, which
    /// is 0 exactly where a position on its own is lost, and says nothing about sums.
    pub fn new(misere: bool, budget: &Budget) -> Mex {
        Mex { seen: Vec::new(), round: 0, has_options: false, terminal: misere.into(), lease: budget.lease() }
    }

    pub fn has(&self, value: Label) -> bool {
        self.seen.get(value as usize) == Some(&self.round)
    }

    /// Adds many options, with the state of the loop in registers.
    #[inline]
    pub fn all<T: Into<Label>>(&mut self, values: impl Iterator<Item = T>) -> Result<()> {
        let (round, mut values) = (self.round, values.map(T::into).peekable());
        self.has_options |= values.peek().is_some();
        loop {
            let seen = &mut self.seen[..];
            let Some(too_wide) = values.find(|value| seen.get_mut(*value as usize).map(|it| *it = round).is_none())
            else {
                return Ok(());
            };
            self.lone(too_wide)?;
        }
    }

    #[cold]
    fn widen(&mut self, value: usize) -> Result<()> {
        self.lease.reserve(&mut self.seen, 2 * value + 2)?;
        self.seen.resize(2 * value + 2, 0);
        Ok(())
    }
}

impl Valuation for Mex {
    fn begin(&mut self) {
        if self.round == u32::MAX {
            self.seen.fill(0);
            self.round = 0;
        }
        self.round += 1;
        self.has_options = false;
    }

    #[inline]
    fn lone(&mut self, value: Label) -> Result<()> {
        if value as usize >= self.seen.len() {
            self.widen(value as usize)?;
        }
        self.seen[value as usize] = self.round;
        self.has_options = true;
        Ok(())
    }

    #[inline]
    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()> {
        self.lone(NimSum::of(parts.iter().copied()))
    }

    fn finish(&mut self) -> Result<Label> {
        let mex = self.seen.iter().take_while(|round| **round == self.round).count();
        Ok(if self.has_options { mex as Label } else { self.terminal })
    }
}
