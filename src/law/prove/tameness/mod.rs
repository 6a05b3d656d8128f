//! Grounds for holding that every misère position which can arise is tame. `docs/misere.md` has the proofs.

mod survey;
mod theorems;

pub(crate) use survey::Survey;
pub(crate) use theorems::code_of;

use super::Justification;
use crate::base::{Error, ErrorKind, Result};
use crate::exact::table::Values;
use crate::exact::{Genera, Genus};
use crate::law::periodic::{Cycle, ILLEGAL};
use crate::number::Int;
use crate::rules::Position;

/// Grounds for holding that every position which can arise is tame.
pub(crate) struct Tameness<'a> {
    pub pattern: Pattern,
    /// The small positions' genera; and for heaps their labels, in order.
    pub small: Genera<'a>,
    pub labels: Values,
    /// Every position whose numbers are below this is among them.
    pub side: u64,
    pub justification: Justification,
}

/// How the genera go on beyond the small positions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Repeating(Cycle),
    /// The positions of normal value 0 or 1 are all fickle, or all firm.
    Lows {
        are_fickle: bool,
    },
}

impl Tameness<'_> {
    /// The genus of a heap, where they repeat; `None` for an illegal one.
    pub fn repeated(&self, cycle: Cycle, heap: &Int) -> Option<Genus> {
        let in_cycle = || (heap - Int::from_usize(cycle.preperiod)).mod_floor(&Int::from_usize(cycle.period));
        let twin = heap.to_usize().filter(|heap| *heap < cycle.end());
        let label = self.labels.get(twin.unwrap_or_else(|| cycle.preperiod + in_cycle().saturating_u64() as usize));
        (label != ILLEGAL).then(|| Genus::of_label(label))
    }

    /// The genus of a legal position, where they repeat. A small heap may move to a tuple, or to a heap
    /// past those that the period was shown for, but the survey has then met it.
    pub fn genus(&mut self, cycle: Cycle, position: &Position) -> Result<Genus> {
        let silent = || Error::new(ErrorKind::NoAnswer, format!("the genus of {} is not known", position.brief()));
        self.small.known(position)?.or_else(|| self.repeated(cycle, position.as_heap()?)).ok_or_else(silent)
    }
}
