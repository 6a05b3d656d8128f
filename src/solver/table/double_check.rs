//! A second opinion on a table, which owes nothing to the kernels or to shape analysis.

use std::hash::BuildHasher;

use super::{Table, fill};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::number::{Int, Interval};
use crate::rules::Evaluator;
use crate::solver::{Game, analysed};

/// A plain mex costs about what a kernel spends on a tenth of the whole table, so the sample is small.
const SAMPLE: u64 = 24;

impl Table {
    /// Works out the last entry and a seeded sample again, each as the mex of its options' entries.
    /// Gives the size of the sample.
    pub(crate) fn double_check(&self, game: &Game, budget: &Budget) -> Result<usize> {
        let (mut range, end) = (self.range.clone(), self.skipped + self.len());
        range.numbers = Interval::new(&range.numbers.first - Int::from_usize(self.skipped), range.numbers.last);
        let drawn = (1..SAMPLE).map(|draw| (rustc_hash::FxBuildHasher.hash_one(draw) % self.len() as u64) as usize);
        let mut sample: Vec<usize> = drawn.map(|index| self.skipped + index).chain([end - 1]).collect();
        sample.sort_unstable();
        sample.dedup();
        sample.retain(|index| self.cell(*index).is_some());

        let evaluator = Evaluator::new(game.rules(), budget);
        analysed(&evaluator, None, |context| {
            let (mut search, mut learnt) = (fill::general_method(context)?, 0);
            for (done, &checked) in sample.iter().enumerate() {
                budget.report("entries double-checked", done as u64, Some(sample.len() as u64));
                for index in learnt..=checked {
                    budget.spend(8)?;
                    let typed = range.position(index as u64);
                    let (Some(value), Some(position)) = (self.cell(index), evaluator.started(&typed)?) else {
                        continue;
                    };
                    if index < checked {
                        search.learn(&position, &value)?;
                    } else if let Some(plain) = Some(search.value(&position)?).filter(|plain| *plain != value) {
                        let message =
                            format!("the table has {value} at {}, but the plain mex is {plain}", typed.brief());
                        return Err(
                            Error::new(ErrorKind::NoAnswer, message).cure("do not use this table, and report the rule")
                        );
                    }
                }
                learnt = checked + 1;
            }
            Ok(sample.len())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::table::Values;
    use crate::solver::Filling;

    #[test]
    fn a_wrong_value_is_caught() {
        let (game, budget) = (Game::new("0.77").unwrap(), Budget::untimed());
        let table = |values: [u32; 5]| {
            let mut known = Values::new(&budget);
            values.into_iter().for_each(|value| known.push(value).unwrap());
            let range = game.table_range(Interval::new(Int::ZERO, Int::new(4)), None, false).unwrap();
            Filling { known: Some((known, crate::Evidence::Computed)), from_zero: true, ..Filling::default() }
                .run(&game, range, &budget)
                .unwrap()
        };
        assert!(table([0, 1, 2, 3, 1]).double_check(&game, &budget).unwrap() >= 3);
        let error = table([0, 1, 2, 3, 4]).double_check(&game, &budget).unwrap_err();
        assert_eq!(error.message(), "the table has 4 at 4, but the plain mex is 1");
    }
}
