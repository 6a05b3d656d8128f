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

/// Seconds, bytes and threads.
#[derive(Clone, Copy, FromPyObject)]
pub struct Limits(Option<f64>, Option<u64>, Option<usize>);

impl Limits {
    pub fn budget(self) -> Budget {
        let (Limits(seconds, bytes, threads), mut budget) = (self, Budget::untimed());
        if let Some(time) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            budget = budget.with_time(time);
        }
        if let Some(bytes) = bytes {
            budget = budget.with_memory(bytes);
        }
        if let Some(threads) = threads {
            budget = budget.with_threads(threads);
        }
        budget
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
