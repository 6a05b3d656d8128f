//! The command line: arguments, files, terminal text and progress. Only this folder prints.

mod args;
mod files;
mod output;
mod requests;
mod shell;
mod supervisor;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use annotate_snippets::Renderer;
use clap::{CommandFactory, Parser};
use serde::Serialize;

use crate::base::{Budget, Error, ErrorKind, Evidence, Result};
use crate::commands::{games, judge, mancala, moves, solve, table};
use args::{Cli, Command, Common};
use output::Output;
use supervisor::Supervisor;

const BAD_INPUT: u8 = 2;
const NO_ANSWER: u8 = 3;

/// The time limit of a command that may never find its answer.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    match shell::refuse_bare_arrow().and_then(|()| run(Cli::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => ExitCode::from(complain(error)),
    }
}

/// Prints the error, and gives its exit status.
fn complain(error: Error) -> u8 {
    let error = match error.kind() {
        ErrorKind::OutOfTime => error.cure("allow more, as in `--time 5m`, or ask about smaller positions"),
        ErrorKind::OutOfMemory => error.cure("allow more, as in `--memory 16G`, or ask about smaller positions"),
        _ => error,
    };
    // If standard error is closed too, the status is all that can be said.
    let _ = writeln!(anstream::stderr(), "{}", error.render(&Renderer::styled()));
    if error.is_bad_input() { BAD_INPUT } else { NO_ANSWER }
}

fn warn_if_conjectured(evidence: Evidence) {
    if evidence == Evidence::Conjectured {
        let _ = writeln!(io::stderr(), "warning: this is conjectured: it rests on a probable prime above 2^64");
    }
}

fn run(Cli { command, common }: Cli) -> Result<()> {
    match command {
        Command::Solve(args) => {
            let request = requests::solve(args, &common)?;
            let job = Job::start(&common, Some(DEFAULT_TIME))?;
            let report = solve::run(&request, &job.budget)?;
            job.answer(&report, |out| text::solve(&report, out))
        }
        Command::Moves(args) => {
            let request = requests::moves(args, &common)?;
            let job = Job::start(&common, Some(DEFAULT_TIME))?;
            let report = moves::run(&request, &job.budget)?;
            job.answer(&report, |out| text::moves(&report, out))
        }
        Command::Table(args) => {
            let (format, request) = (args.format, requests::table(args, &common)?);
            let job = Job::start(&common, None)?;
            let report = table::run(&request, &job.budget)?;
            if let Some(format) = format {
                format.check(&report)?;
                warn_if_conjectured(report.grounds().0);
            }
            job.stream(&report, |out| text::table(&report, format, out))
        }
        Command::Judge(args) => {
            let request = requests::judge(args, &common)?;
            let job = Job::start(&common, None)?;
            let mut report = judge::run(&request, &job.budget)?;
            warn_if_conjectured(report.evidence);
            let lines = |out: &mut Output| report.verdicts.iter().try_for_each(|verdict| writeln!(out, "{verdict}"));
            if report.failure.is_some() {
                job.answer(&report, lines)?
            } else {
                job.stream(&report, lines)?
            }
            report.failure.take().map_or(Ok(()), Err)
        }
        Command::Mancala(args) => {
            let request = requests::mancala(args)?;
            let job = Job::start(&common, None)?;
            let report = mancala::run(&request, &job.budget)?;
            job.stream(&report, |out| text::mancala(&report, out))
        }
        Command::Games { name } => {
            let report = games::run(&games::Request { name })?;
            Job::start(&common, None)?.answer(&report, |out| text::games(&report, out))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grundy", &mut script);
            let report = serde_json::json!({ "script": String::from_utf8_lossy(&script) });
            Job::start(&common, None)?.answer(&report, |out| out.write_all(&script))
        }
    }
}

/// One command's work. It starts once the input is read, so that waiting for input takes no budget.
struct Job {
    budget: Budget,
    supervisor: Supervisor,
    json: bool,
}

impl Job {
    fn start(common: &Common, default_time: Option<Duration>) -> Result<Job> {
        let budget = requests::budget(common, default_time)?;
        Ok(Job { supervisor: Supervisor::start(&budget), budget, json: common.json })
    }

    /// Writes a finished answer, however long its reader takes.
    fn answer(&self, report: &impl Serialize, text: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        self.supervisor.stop_the_clock();
        self.stream(report, text)
    }

    /// Writes an answer whose writing is part of the work, and so within the time limit.
    fn stream(&self, report: &impl Serialize, text: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        output::write(&self.budget, self.supervisor.begin_output(), |out| {
            if self.json {
                serde_json::to_writer(&mut *out, report).map_err(io::Error::from).and_then(|()| writeln!(out))
            } else {
                text(out)
            }
        })
    }
}
