//! The `table` command, which writes and saves while it works.

use std::time::Duration;

use super::args::{Common, Format, TableArgs};
use super::job::Job;
use super::store::FileStore;
use super::text::TablePrinter;
use super::{requests, warn_if_conjectured};
use crate::base::{Error, ErrorKind, Result};
use crate::commands::checkpoint::Checkpoint;
use crate::commands::table::{self, Hooks, Labels};
use crate::solver::Table;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

pub(super) fn run(args: &TableArgs, common: &Common) -> Result<()> {
    let request = requests::table(args, common)?;
    let interval =
        args.checkpoint_every.as_deref().map(|text| requests::duration("--checkpoint-every", text)).transpose()?;
    let job = Job::start(common, None)?;
    let store = args.checkpoint.as_deref().map(|path| FileStore { path, supervisor: Some(&job.supervisor) });
    let checkpoint = store.as_ref().map(|store| Checkpoint::new(store, interval.unwrap_or(CHECKPOINT_EVERY)));

    let (mut printer, mut is_read) = (TablePrinter::new(args.format), true);
    let mut show = |labels: &Labels, table: &Table| {
        check_format(args.format, table)?;
        if table.len() > 0 {
            is_read = job.write(|out| printer.more(labels, table, out))?;
        }
        if is_read { Ok(()) } else { Err(Error::new(ErrorKind::Cancelled, "the reader has left")) }
    };
    // What is still to be double-checked is not shown yet.
    let streams = !(common.json || args.summary || args.double_check);
    let outcome = table::run(&request, Hooks { checkpoint, show: streams.then_some(&mut show) }, &job.budget);
    if !is_read {
        return Ok(());
    }
    let mut report = outcome?;
    check_format(args.format, &report.table)?;
    if args.format.is_some() {
        warn_if_conjectured(report.table.evidence());
    }
    job.stream(&report, |out| printer.finish(&report, out))?;
    report.unsaved.take().map_or(Ok(()), |error| Err(error.cure("make room, and run the command again")))
}

fn check_format(format: Option<Format>, table: &Table) -> Result<()> {
    if format == Some(Format::Bfile) && table.range.length.is_some() {
        return Err(Error::input("a b-file is indexed by one number, but these positions are tuples")
            .cure("use `--format csv`"));
    }
    Ok(())
}
