//! The record that `--trace` prints: which methods ran, for how many steps, and why each stopped.

use std::fmt;

/// Later runs are left out, so that a sum of many games does not fill the screen.
const MOST_RUNS: usize = 200;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    runs: Vec<Run>,
    left_out: u64,
}

#[derive(Clone, Debug)]
struct Run {
    method: String,
    steps: u64,
    ending: String,
}

impl Trace {
    /// Runs of one method that end in the same way make one line.
    pub fn add(&mut self, method: String, steps: u64, ending: String) {
        if let Some(twin) = self.runs.iter_mut().find(|run| run.method == method && run.ending == ending) {
            twin.steps = twin.steps.saturating_add(steps);
        } else if self.runs.len() < MOST_RUNS {
            self.runs.push(Run { method, steps, ending });
        } else {
            self.left_out += 1;
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.runs.is_empty() {
            return writeln!(f, "trace: there was no method to choose");
        }
        let width = self.runs.iter().map(|run| run.method.len()).max().unwrap_or(0).max("method".len());
        writeln!(f, "trace: {:width$}  {:>11}  ending", "method", "steps")?;
        for Run { method, steps, ending } in &self.runs {
            writeln!(f, "trace: {method:width$}  {steps:>11}  {ending}")?;
        }
        if self.left_out > 0 {
            writeln!(f, "trace: and {} more", self.left_out)?;
        }
        Ok(())
    }
}
