use std::io::{self, Write};

use super::paragraph;
use crate::exact::table::Rare;
use crate::solver::Summary;

/// A longer list of values would fill the screen; JSON has them all.
const MOST_LISTED: usize = 64;

pub(super) fn summary(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let mut line = |label: &str, text: String| write!(out, "{label:11}").and_then(|()| paragraph(&text, 11, out));
    line("last", summary.last.to_string())?;
    if let (Some(max), Some(max_at)) = (&summary.max, &summary.max_at) {
        line("greatest", format!("{max}, first at {max_at}"))?;
    }
    line("zeros", summary.zeros.to_string())?;
    summary.checksum.iter().try_for_each(|checksum| line("checksum", checksum.clone()))?;
    if let Some(histogram) = &summary.histogram {
        let counts = histogram.iter().enumerate().filter(|(_, count)| **count > 0);
        line("histogram", listed(counts.map(|(value, count)| format!("{value}:{count}"))))?;
    }
    if let Some(Rare { mask, swapped_at, values, count, last }) = &summary.rare {
        let swap = swapped_at.map(|parity| format!(", or an odd number at {} heaps", ["even", "odd"][parity]));
        let last = last.as_ref().map(|heap| format!(", the last at {heap}"));
        let (swap, last) = (swap.unwrap_or_default(), last.unwrap_or_default());
        line("rare", format!("{count} heaps{last}: those whose value has an even number of bits in {mask:#X}{swap}"))?;
        line("", listed(values.iter().map(u32::to_string)))?;
    }
    Ok(())
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    match items.len().checked_sub(MOST_LISTED + 1) {
        Some(more) => format!("{} and {} more, in --json", items[..MOST_LISTED].join(" "), more + 1),
        None => items.join(" "),
    }
}
