//! Where the values of a whole range come from.

use super::explain_size;
use crate::base::Result;
use crate::exact::{Context, Sieved, TableRange};
use crate::law::Known;
use crate::portfolio::{self, OfRange, Sweep};
use crate::solver::{Filler, Table};

pub(super) enum Source<'a> {
    Table(Table),
    /// Swept to the end. Its box starts at 0.
    Sieve(Box<Sieved<'a>>),
    Law(Known<'a>),
}

enum Exact<'a> {
    Table(Box<Filler<'a>>),
    Sieve(Box<Sieved<'a>>),
}

impl<'a> Source<'a> {
    pub fn of(context: Context<'a>, range: &TableRange, guess: bool) -> Result<Source<'a>> {
        let begin = || {
            let may_sieve = range.outcomes && !range.is_started(context.rules());
            Ok(match if may_sieve { Sieved::new(context, &range.corner())? } else { None } {
                Some(sieved) => Some(Exact::Sieve(Box::new(sieved))),
                None if range.count() > context.budget().allowance() => None,
                None => Some(Exact::Table(Box::new(Filler::exact(context, range.clone())?))),
            })
        };
        Ok(match portfolio::of_range(context, range, guess, begin).map_err(|error| explain_size(error, range))? {
            OfRange::Swept(Exact::Table(filler)) => Source::Table(filler.table),
            OfRange::Swept(Exact::Sieve(sieved)) => Source::Sieve(sieved),
            OfRange::Law(known) => Source::Law(known),
        })
    }
}

impl Sweep for Exact<'_> {
    fn sweep(&mut self) -> Result<()> {
        match self {
            Exact::Table(filler) => filler.carry_on(),
            Exact::Sieve(sieved) => sieved.sweep(),
        }
    }

    fn progress(&self) -> f64 {
        match self {
            Exact::Table(filler) => filler.table.progress(),
            Exact::Sieve(sieved) => sieved.swept_share(),
        }
    }
}
