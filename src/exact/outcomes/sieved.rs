//! The sieve as a method: it keeps the lost positions that it has passed.

use super::CutOff;
use super::sieve::Sieve;
use crate::base::{Budget, Lease, Result};
use crate::exact::{Context, Method, NimValue};
use crate::number::Int;
use crate::rules::{Flow, Position};

pub(crate) struct Sieved<'a> {
    sieve: Sieve<'a>,
    length: Option<usize>,
    /// The words of the box's bitmap that are not 0, each after its index.
    lost: Vec<(u64, u64)>,
    /// The positions before this one are swept.
    swept: u64,
    /// For positions outside the box.
    search: CutOff<'a>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Sieved<'a> {
    pub fn new(context: Context<'a>, corner: &Position) -> Result<Option<Self>> {
        let Some(sieve) = Sieve::new(context, corner)? else { return Ok(None) };
        let (length, budget, lease) = (corner.length(), context.budget(), context.budget().lease());
        Ok(CutOff::new(context).map(|search| Sieved {
            sieve,
            length,
            lost: Vec::new(),
            swept: 0,
            search,
            budget,
            lease,
        }))
    }

    /// Sweeps the whole box. After running out of steps, it carries on.
    pub fn sweep(&mut self) -> Result<()> {
        self.sweep_past(u64::MAX)
    }

    pub fn swept_share(&self) -> f64 {
        self.sieve.progress()
    }

    /// Visits the numbers of each lost position that has been swept, in order.
    pub fn each_lost(&self, mut visit: impl FnMut(&[Int]) -> Flow) -> Flow {
        let mut numbers = vec![Int::ZERO; self.sieve.sides().len()];
        for &(at, mut word) in &self.lost {
            self.budget.spend(u64::from(word.count_ones()) * 2 * numbers.len() as u64)?;
            while word != 0 {
                let mut index = 64 * at + u64::from(word.trailing_zeros());
                for (number, side) in numbers.iter_mut().zip(self.sieve.sides()).rev() {
                    (*number, index) = ((index % *side as u64).into(), index / *side as u64);
                }
                visit(&numbers)?;
                word &= word - 1;
            }
        }
        Ok(())
    }

    fn sweep_past(&mut self, index: u64) -> Result<()> {
        while self.swept <= index {
            self.lease.make_room(&mut self.lost, 1)?;
            let Some(next) = self.sieve.next_lost()? else { break };
            match self.lost.last_mut() {
                Some((at, word)) if *at == next / 64 => *word |= 1 << (next % 64),
                _ => self.lost.push((next / 64, 1 << (next % 64))),
            }
            self.swept = next + 1;
        }
        Ok(())
    }

    fn index(&self, position: &Position) -> Option<u64> {
        let start = (position.length() == self.length).then_some(0);
        position.coordinates().iter().zip(self.sieve.sides()).try_fold(start?, |index, (number, side)| {
            Some(index * *side as u64 + number.to_usize().filter(|number| number < side)? as u64)
        })
    }
}

impl Method for Sieved<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        let Some(index) = self.index(position) else { return self.search.value(position) };
        self.sweep_past(index)?;
        let word = self.lost.binary_search_by_key(&(index / 64), |(at, _)| *at).map_or(0, |found| self.lost[found].1);
        Ok(NimValue::small((word >> (index % 64) & 1 == 0).into()))
    }

    fn reason(&self) -> String {
        self.sieve.reason()
    }

    fn progress(&self) -> Option<f64> {
        Some(self.sieve.progress())
    }

    fn reach(&self) -> Option<String> {
        Some(format!("the sieve of outcomes swept {:.0}% of the smaller positions", 100.0 * self.sieve.progress()))
    }
}
