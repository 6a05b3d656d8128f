use std::io::{self, Write};

use super::{counted, grounds};
use crate::commands::mancala::{Answer, Report};

pub(in crate::cli) fn mancala(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let stones = counted(&report.stones, "stone");
    match &report.answer {
        Answer::Board { length, bins } => {
            write!(out, "The board of {stones} has {}, from bin 1 on:", counted(length, "bin"))?;
            ten_to_a_line(bins.bins(), length.to_string().len(), out)?;
        }
        Answer::Length { length } => writeln!(out, "The board of {stones} has {}.", counted(length, "bin"))?,
        Answer::Order { order } => {
            write!(out, "To clear the board of {stones}, empty these bins in order:")?;
            ten_to_a_line(order.order_of_play(), (4 * u128::from(order.stones())).isqrt().to_string().len(), out)?;
        }
        Answer::Check { next_move: Some(bin), .. } => {
            writeln!(out, "This board of {stones} can be cleared. Empty bin {bin} next.")?
        }
        Answer::Check { clearable: true, .. } => writeln!(out, "This board is clear already.")?,
        Answer::Check { .. } => {
            writeln!(
                out,
                "This board of {stones} cannot be cleared. `grundy mancala {}` shows the one that can.",
                report.stones
            )?;
        }
        Answer::Fewest { bin } => writeln!(out, "The first board that uses bin {bin} has {stones}.")?,
    }
    grounds(report.evidence, report.reason, out)
}

fn ten_to_a_line(numbers: impl Iterator<Item = u64>, width: usize, out: &mut impl Write) -> io::Result<()> {
    for (number, index) in numbers.zip(0u64..) {
        write!(out, "{} {number:>width$}", if index % 10 == 0 { "\n " } else { "" })?;
    }
    writeln!(out)
}
