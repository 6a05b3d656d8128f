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

/// Something to be done on the caller's thread.
type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// The way from the work back to its caller.
pub struct Caller(mpsc::Sender<Errand>);

impl Caller {
    /// Runs Python code where Ctrl-C can reach it. After an exception it gives `None`, and the work is cancelled.
    pub fn call<T: Send + 'static>(&self, code: impl FnOnce(Python) -> PyResult<T> + Send + 'static) -> Option<T> {
        let (sender, result) = mpsc::channel();
        self.0.send(Box::new(move |py| code(py).map(|value| drop(sender.send(value))))).ok()?;
        result.recv().ok()
    }
}

/// Works on another thread, since Python runs its signal handlers only on the main one. If a handler
/// raises an exception, the work is cancelled.
pub fn run<T: Send>(py: Python, limits: Limits, work: impl FnOnce(&Budget) -> Result<T> + Send) -> Result<T> {
    run_with_caller(py, limits, |budget, _| work(budget))
}

pub fn run_with_caller<T: Send>(
    py: Python,
    limits: Limits,
    work: impl FnOnce(&Budget, &Caller) -> Result<T> + Send,
) -> Result<T> {
    let budget = limits.budget();
    let canceller = budget.canceller();
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, errands) = mpsc::channel();
            let worker = thread::Builder::new().stack_size(STACK);
            let worker = worker.spawn_scoped(scope, move || work(&budget, &Caller(sender))).map_err(PyErr::from)?;
            loop {
                let outcome = match errands.recv_timeout(TICK) {
                    Ok(errand) => Python::attach(errand),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                outcome.inspect_err(|_| canceller.cancel())?;
            }
            worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
}
