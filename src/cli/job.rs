use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::args::Common;
use super::output::{self, Output};
use super::requests;
use super::supervisor::Supervisor;
use crate::base::{Budget, Result, Trace};

/// One command's work. It starts once the input is read, so that waiting for input takes no budget.
pub(super) struct Job {
    pub budget: Budget,
    pub supervisor: Supervisor,
    json: bool,
    _trace: Option<TracePrinter>,
}

/// Prints the trace when the job ends, well or not.
struct TracePrinter(Arc<Mutex<Trace>>);

impl Drop for TracePrinter {
    fn drop(&mut self) {
        let _ = write!(anstream::stderr(), "{}", self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Job {
    pub fn start(common: &Common, default_time: Option<Duration>) -> Result<Job> {
        let mut budget = requests::budget(common, default_time)?;
        let trace = common.trace.then(|| TracePrinter(Arc::default()));
        if let Some(TracePrinter(trace)) = &trace {
            budget = budget.with_trace(Arc::clone(trace));
        }
        Ok(Job { supervisor: Supervisor::start(&budget), budget, json: common.json, _trace: trace })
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
