use serde::Serialize;

use super::{Entry, LARGE, Table};
use crate::base::Budget;
use crate::exact::NimValue;
use crate::exact::table::{Histogram, Rare};
use crate::number::Int;
use crate::rules::Position;
use crate::solver::Game;

/// What is worth knowing of a table that is too long to read. Entries that are not numbers count
/// only as `last`, and `P` among the zeros.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub last: Entry,
    pub max: Option<Entry>,
    /// The first position with the greatest value.
    pub max_at: Option<Position>,
    pub zeros: Int,
    /// Fletcher's sums modulo 2^16, as eight hexadecimal digits.
    pub checksum: Option<String>,
    /// How many positions have each value, if all have small ones.
    pub histogram: Option<Vec<u64>>,
    pub rare: Option<Rare>,
}

impl Summary {
    pub fn of(table: &Table, game: &Game, budget: &Budget) -> Summary {
        let cells = table.skipped..table.skipped + table.len();
        let Some(figures) = table.cells.summary(cells.clone()).filter(|it| it.max < LARGE && !table.range.outcomes)
        else {
            return Summary::entry_by_entry(table);
        };
        let histogram = Histogram::of(&table.cells, cells.clone(), figures.max, budget);
        let has_heaps = table.range.length.is_none() && table.range.numbers.first == table.skipped as i64;
        Summary {
            last: Entry::Value(NimValue::small(figures.last)),
            max: Some(Entry::Value(NimValue::small(figures.max))),
            max_at: Some(table.range.position((figures.max_at - table.skipped) as u64)),
            zeros: Int::from_usize(figures.zeros),
            checksum: Some(format!("{:08X}", figures.checksum)),
            rare: histogram
                .as_ref()
                .filter(|_| has_heaps && game.rules().may_split())
                .and_then(|it| it.rare(&table.cells, cells)),
            histogram: histogram.map(|histogram| histogram.counts()),
        }
    }

    fn entry_by_entry(table: &Table) -> Summary {
        let (mut max, mut zeros, mut a, mut b) = (None::<(Int, u64)>, 0u64, 0u16, 0u16);
        for (entry, index) in table.iter().zip(0..) {
            if let Some(value) = entry.number() {
                a = a.wrapping_add((value & 0xFFFF).saturating_u64() as u16);
                b = b.wrapping_add(a);
                if max.as_ref().is_none_or(|(greatest, _)| value > greatest) {
                    max = Some((value.clone(), index));
                }
            }
            zeros += u64::from(entry == Entry::P || entry.number().is_some_and(Int::is_zero));
        }
        let checksum = max.is_some().then(|| format!("{b:04X}{a:04X}"));
        let (max, max_at) =
            max.map(|(value, index)| (Entry::Value(NimValue::Number(value)), table.range.position(index))).unzip();
        Summary {
            last: table.entry(table.len() - 1),
            max,
            max_at,
            zeros: zeros.into(),
            checksum,
            histogram: None,
            rare: None,
        }
    }
}
