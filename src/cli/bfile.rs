//! What keeps a table from being an OEIS b-file, which has a whole number at each of a run of consecutive indices.

use crate::base::{Error, Result};
use crate::solver::{Entry, Table};

/// Follows a table as it grows, so that no line is written that would spoil the file.
#[derive(Default)]
pub(super) struct Check {
    /// The entries that have passed.
    passed: usize,
    /// The index of the last number. Illegal heaps before the first number, and after the last, are left out.
    last: Option<usize>,
}

impl Check {
    pub fn more(&mut self, table: &Table) -> Result<()> {
        if table.range.length.is_some() {
            return Err(refusal("is indexed by one number, but these positions are tuples"));
        }
        if table.range.outcomes {
            return Err(refusal("holds numbers, but this table has the outcomes P and N"));
        }
        let heap = |index: usize| table.range.position(index as u64).brief();
        for index in self.passed..table.len() {
            let entry = table.entry(index);
            if entry == Entry::Illegal {
                continue;
            }
            if entry.number().is_none() {
                return Err(refusal(&format!("holds numbers, but heap {} has the value `{entry}`", heap(index))));
            }
            if let Some(last) = self.last.filter(|last| last + 1 != index) {
                return Err(refusal(&format!("has no gaps, but heap {} is not legal", heap(last + 1))));
            }
            self.last = Some(index);
        }
        self.passed = table.len();
        Ok(())
    }
}

fn refusal(why: &str) -> Error {
    Error::input(format!("a b-file {why}")).cure("use `--format csv`")
}
