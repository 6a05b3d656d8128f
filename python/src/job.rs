//! Work that leaves the interpreter free, and stops at Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use grundy::Budget;
use pyo3::prelude::*;

use crate::Result;

/// How often signals are looked for.
const TICK: Duration = Duration::from_millis(50);
/// What the command line's main thread has. Passes over a rule's syntax recurse.
const STACK: usize = 8 << 20;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    pub memory: u64,
    pub threads: Option<usize>,
}

/// From seconds, bytes and threads.
impl FromPyObject<'_, '_> for Limits {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Limits> {
        let (seconds, memory, threads): (Option<f64>, _, _) = object.extract()?;
        Ok(Limits { time: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()), memory, threads })
    }
}

impl Limits {
    pub fn budget(self) -> Budget {
        let budget = Budget::untimed().with_memory(self.memory);
        let budget = self.threads.into_iter().fold(budget, Budget::with_threads);
        self.time.into_iter().fold(budget, Budget::with_time)
    }
}

/// Works on another thread, since Python runs its signal handlers only on the main one. If a handler
/// raises an exception, the work is cancelled.
pub fn run<T: Send>(py: Python, limits: Limits, work: impl FnOnce(&Budget) -> Result<T> + Send) -> Result<T> {
    let budget = limits.budget();
    let canceller = budget.canceller();
    py.detach(|| {
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                let _alive = alive;
                work(&budget)
            });
            let worker = worker.map_err(PyErr::from)?;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| canceller.cancel())?;
            }
            worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
}
