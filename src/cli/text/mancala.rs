use std::io::{self, Write};

use super::{counted, grounds};
use crate::commands::mancala::{Answer, Ending, Progress, Report};

/// How much of a board is drawn after each move.
const BINS_TO_A_LINE: usize = 22;
const LINES: usize = 4;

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
        Answer::Progress(progress) => return in_progress(progress, out),
    }
    grounds(report.evidence, report.reason, out)
}

fn in_progress(progress: &Progress, out: &mut impl Write) -> io::Result<()> {
    if let Some(refusal) = &progress.refusal {
        return writeln!(out, "{refusal}");
    }
    for (bins, first) in progress.bins.chunks(BINS_TO_A_LINE).zip((1u64..).step_by(BINS_TO_A_LINE)).take(LINES) {
        let cells = || bins.iter().zip(first..);
        let numbers: String = cells().map(|(_, bin)| format!("{bin:>3} ")).collect();
        let stones: String =
            cells().map(|(stones, bin)| format!("{stones:>3}{}", if *stones == bin { '*' } else { ' ' })).collect();
        writeln!(out, "  bin    {}\n  stones {}", numbers.trim_end(), stones.trim_end())?;
    }
    if progress.length > (BINS_TO_A_LINE * LINES) as i64 {
        writeln!(out, "  and so on, up to bin {}", progress.length)?;
    }
    writeln!(out, "  store  {:>3}", progress.sown.len())?;
    match progress.ending {
        Some(Ending::Cleared) => writeln!(out, "The board is clear. You win."),
        Some(Ending::Stuck) => writeln!(out, "No bin can be emptied. You lose."),
        None => Ok(()),
    }
}

fn ten_to_a_line(numbers: impl Iterator<Item = u64>, width: usize, out: &mut impl Write) -> io::Result<()> {
    for (number, index) in numbers.zip(0u64..) {
        write!(out, "{} {number:>width$}", if index % 10 == 0 { "\n " } else { "" })?;
    }
    writeln!(out)
}
