use std::io::{self, Write};

use super::{WIDTH, grounds, heading};
use crate::base::{Error, Result};
use crate::cli::args::Format;
use crate::commands::table::{Contents, Report};
use crate::exact::NimValue;
use crate::number::Int;
use crate::solver::{Entry, Summary, Table};

impl Format {
    pub(in crate::cli) fn check(self, report: &Report) -> Result<()> {
        if self == Format::Bfile && report.range.length.is_some() {
            return Err(Error::input("a b-file is indexed by one number, but these positions are tuples")
                .cure("use `--format csv`"));
        }
        Ok(())
    }
}

pub(in crate::cli) fn table(report: &Report, format: Option<Format>, out: &mut impl Write) -> io::Result<()> {
    if let (Contents::Whole(table), Some(format)) = (&report.contents, format) {
        return lines(report, table, format, out);
    }
    let (evidence, reason) = report.grounds();
    heading(evidence, &report.codes, out)?;
    match &report.contents {
        Contents::Summary(summary) => figures(summary, out)?,
        Contents::Whole(table) if report.range.length.is_none() => heaps(report, table, out)?,
        Contents::Whole(table) => tuples(report, table, out)?,
    }
    grounds(evidence, reason, out)
}

/// Names in a rule are letters, digits and `_`, so no field needs quotes.
fn lines(report: &Report, table: &Table, format: Format, out: &mut impl Write) -> io::Result<()> {
    if format == Format::Csv {
        report.names.iter().try_for_each(|name| write!(out, "{name},"))?;
        writeln!(out, "value")?;
    }
    for (position, entry) in report.range.positions().zip(table.iter()) {
        match (format, entry) {
            (Format::Bfile, Entry::Illegal) => {}
            (Format::Bfile, entry) => writeln!(out, "{position} {entry}")?,
            (Format::Csv, entry) => {
                position.coordinates().iter().try_for_each(|coordinate| write!(out, "{coordinate},"))?;
                if entry == Entry::Illegal { writeln!(out)? } else { writeln!(out, "{entry}")? }
            }
        }
    }
    Ok(())
}

fn figures(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "last      {}", summary.last)?;
    if let (Some(max), Some(max_at)) = (&summary.max, &summary.max_at) {
        writeln!(out, "greatest  {max}, first at {max_at}")?;
    }
    writeln!(out, "zeros     {}", summary.zeros)?;
    summary.checksum.iter().try_for_each(|checksum| writeln!(out, "checksum  {checksum}"))
}

/// Rows of ten or twenty, so that a heap's row and column add up to it.
fn heaps(report: &Report, table: &Table, out: &mut impl Write) -> io::Result<()> {
    let (numbers, width) = (&report.range.numbers, widest(table).max(3));
    let margin = numbers.last.to_string().len().max(report.names[0].chars().count()).min(WIDTH);
    let columns = [20, 10, 5, 2].into_iter().find(|count| margin + 2 + count * (width + 1) <= WIDTH).unwrap_or(1);
    let skipped = numbers.first.mod_floor(&Int::from_usize(columns)).saturating_u64() as usize;
    write!(out, "{:>margin$} |", report.names[0])?;
    let shown = (&numbers.len() + Int::from_usize(skipped)).saturating_u64().min(columns as u64);
    (0..shown).try_for_each(|column| write!(out, " {:>width$}", format!("+{column}")))?;
    rule(margin, shown as usize * (width + 1), out)?;
    let mut row = &numbers.first - Int::from_usize(skipped);
    for (index, entry) in std::iter::repeat_n(None, skipped).chain(table.iter().map(Some)).enumerate() {
        if index % columns == 0 {
            write!(out, "\n{row:>margin$} |")?;
            row += &Int::from_usize(columns);
        }
        match entry {
            Some(entry) => write!(out, " {entry:>width$}")?,
            None => write!(out, " {:width$}", "")?,
        }
    }
    writeln!(out)
}

/// One row for each choice of all coordinates but the last.
fn tuples(report: &Report, table: &Table, out: &mut impl Write) -> io::Result<()> {
    let Some((across, down)) = report.names.split_last() else {
        return table.iter().try_for_each(|entry| writeln!(out, "() | {entry}"));
    };
    let numbers = &report.range.numbers;
    let (digits, corner) = (numbers.last.to_string().len().min(WIDTH), format!("{} \\ {across}", down.join(", ")));
    let (width, margin) = (widest(table).max(digits), corner.chars().count().max(down.len() * (digits + 2)).min(WIDTH));
    write!(out, "{corner:>margin$} |")?;
    numbers.iter().try_for_each(|column| write!(out, " {column:>width$}"))?;
    rule(margin, numbers.len().saturating_u64() as usize * (width + 1), out)?;
    for (position, entry) in report.range.positions().zip(table.iter()) {
        if let Some((_, others)) = position.coordinates().split_last().filter(|(last, _)| **last == numbers.first) {
            write!(out, "\n{:>margin$} |", others.iter().map(Int::to_string).collect::<Vec<_>>().join(", "))?;
        }
        write!(out, " {entry:>width$}")?;
    }
    writeln!(out)
}

fn rule(margin: usize, body: usize, out: &mut impl Write) -> io::Result<()> {
    write!(out, "\n{}+{}", "-".repeat(margin + 1), "-".repeat(body))
}

/// The width of the widest entry, within reason.
fn widest(table: &Table) -> usize {
    let (mut greatest, mut width) = (Int::ZERO, 1);
    for entry in table.iter() {
        match entry {
            Entry::Value(NimValue::Number(value)) => greatest = greatest.max(value),
            Entry::Value(NimValue::Win) => width = "win".len(),
            _ => {}
        }
    }
    greatest.to_string().len().clamp(width, WIDTH)
}
