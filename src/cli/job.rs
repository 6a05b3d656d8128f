use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::args::Common;
use super::output::{self, Output};
use super::requests;
use super::supervisor::Supervisor;
use crate::base::{Budget, Result};

/// One command's work. It starts once the input is read, so that waiting for input takes no budget.
pub(super) struct Job {
    pub budget: Budget,
    pub supervisor: Supervisor,
    json: bool,
}

impl Job {
    pub fn start(common: &Common, default_time: Option<Duration>) -> Result<Job> {
        let budget = requests::budget(common, default_time)?;
        Ok(Job { supervisor: Supervisor::start(&budget), budget, json: common.json })
    }

    /// Writes a finished answer, however long its reader takes.
    pub fn answer(&self, report: &impl Serialize, text: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        self.supervisor.stop_the_clock();
        self.stream(report, text)
    }

    /// Writes an answer whose writing is part of the work, and so within the time limit.
    pub fn stream(&self, report: &impl Serialize, text: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        let json = |out: &mut Output| {
            serde_json::to_writer(&mut *out, report).map_err(io::Error::from).and_then(|()| writeln!(out))
        };
        self.write(|out| if self.json { json(out) } else { text(out) }).map(drop)
    }

    /// Writes some output, and tells whether anyone is still reading.
    pub fn write(&self, content: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<bool> {
        output::write(&self.budget, self.supervisor.begin_output(), content)
    }
}
