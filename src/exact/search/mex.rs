use super::{Label, Tally};
use crate::base::{Budget, Lease, Result};

/// The minimum excludant of the options' nim values.
pub(in crate::exact) struct Mex {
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

impl Tally for Mex {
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
        self.lone(parts.iter().filter(|(_, copies)| copies % 2 == 1).fold(0, |sum, (value, _)| sum ^ value))
    }

    fn finish(&mut self) -> Result<Label> {
        let mex = self.seen.iter().take_while(|round| **round == self.round).count();
        Ok(if self.has_options { mex as Label } else { self.terminal })
    }
}
