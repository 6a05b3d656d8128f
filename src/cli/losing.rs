//! The `losing` command: its arguments and its text.

use std::io::{self, Write};

use super::args::Common;
use super::count::RangeArgs;
use super::job::Job;
use super::requests::given;
use super::{DEFAULT_TIME, Status, text};
use crate::base::Result;
use crate::commands::losing::{self, Report};

/// The positions of a range that are lost for the player to move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy losing 'take squares' --to 100
  grundy losing wythoff --to 20 --sorted
  grundy losing 'take 1..n/2' --nth 50")]
pub(super) struct Args {
    #[command(flatten)]
    range: RangeArgs,
    /// Give only the K-th, counting from 1; heaps then need no --to
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    nth: Option<String>,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Status> {
    let (game, range) = args.range.requests("losing", common)?;
    let request = losing::Request { game, range, nth: given("--nth", args.nth) };
    let job = Job::start(common, Some(DEFAULT_TIME))?;
    let report = losing::run(&request, &job.budget)?;
    job.answer(&report, |out| write(&report, out)).map(|()| Status::Answered)
}

fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    text::heading(report.evidence, &report.codes, out)?;
    if report.positions.is_empty() {
        writeln!(out, "No position of the range is lost.")?;
    }
    report.positions.iter().try_for_each(|position| writeln!(out, "{position}"))?;
    text::grounds(report.evidence, &report.reason, out)
}
