//! A thread beside the work. It shows progress, and ends the process if the work overstays its
//! budget, as it can inside one operation on enormous numbers or when writing to a stalled pipe.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::{Budget, Canceller, Progress, Watch};

const TICK: Duration = Duration::from_millis(50);
/// Work that ends sooner shows no progress.
const QUIET: Duration = Duration::from_millis(400);
/// How long the work has to stop by itself, which lets it say more about what it knows.
const GRACE: Duration = Duration::from_millis(700);

/// The job that Ctrl-C is meant for. A game in the terminal has one for each move.
static LATEST: Mutex<Weak<Shared>> = Mutex::new(Weak::new());

pub(super) struct Supervisor(Arc<Shared>);

struct Shared {
    canceller: Canceller,
    watch: Watch,
    is_timed: AtomicBool,
    /// There is a checkpoint to write first, however long that takes.
    is_patient: AtomicBool,
    is_terminated: Arc<AtomicBool>,
    /// `None` once nothing more may be drawn.
    bar: Mutex<Option<ProgressBar>>,
}

impl Supervisor {
    pub fn start(budget: &Budget) -> Supervisor {
        // Without a handler, Ctrl-C still ends the process; it only says less.
        let _ = ctrlc::set_handler(interrupt);
        let bar = Mutex::new(io::stderr().is_terminal().then(ProgressBar::no_length));
        let shared = Arc::new(Shared {
            canceller: budget.canceller(),
            watch: budget.watch().clone(),
            is_timed: AtomicBool::new(true),
            is_patient: AtomicBool::new(false),
            is_terminated: Arc::default(),
            bar,
        });
        *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&shared);
        let theirs = Arc::clone(&shared);
        let _ = thread::Builder::new().spawn(move || theirs.supervise());
        Supervisor(shared)
    }

    /// Makes SIGTERM stop the work as Ctrl-C does, for a command that has something to save or to clean up.
    /// SIGHUP is left alone, since a handler for it would undo `nohup`.
    pub fn stop_on_sigterm(&self) {
        let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&self.0.is_terminated));
    }

    /// From now on only Ctrl-C stops the program.
    pub fn stop_the_clock(&self) {
        self.0.is_timed.store(false, Relaxed);
    }

    /// Runs `work`, and does not end the process meanwhile.
    pub fn patiently<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.is_patient.store(true, Relaxed);
        let result = work();
        self.0.is_patient.store(false, Relaxed);
        result
    }

    /// Clears the way for output, and gives the watch that it must obey.
    pub fn begin_output(&self) -> Watch {
        if io::stdout().is_terminal() {
            self.0.clear();
        }
        self.0.watch()
    }
}

fn interrupt() {
    match LATEST.lock().unwrap_or_else(PoisonError::into_inner).upgrade() {
        Some(job) => job.canceller.cancel(),
        None => std::process::exit(super::Status::NoAnswer as i32),
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.0.clear();
    }
}

impl Shared {
    fn watch(&self) -> Watch {
        if self.is_timed.load(Relaxed) { self.watch.clone() } else { self.watch.untimed() }
    }

    fn clear(&self) {
        if let Some(bar) = self.bar.lock().unwrap_or_else(PoisonError::into_inner).take() {
            bar.finish_and_clear();
        }
    }

    fn supervise(self: Arc<Self>) {
        let (started, mut overdue_since) = (Instant::now(), None);
        // The other owner is the job.
        while Arc::strong_count(&self) > 1 {
            if self.is_terminated.load(Relaxed) {
                self.canceller.cancel();
            }
            match self.watch().check() {
                _ if self.is_patient.load(Relaxed) => overdue_since = None,
                Err(error) if overdue_since.get_or_insert_with(Instant::now).elapsed() >= GRACE => {
                    self.clear();
                    let reached = self.watch.progress().map(|progress| format!("it had come to {progress}"));
                    std::process::exit(super::complain(reached.into_iter().fold(error, crate::Error::note)) as i32);
                }
                Err(_) => {}
                Ok(()) => overdue_since = None,
            }
            if let (Some(bar), true) =
                (&*self.bar.lock().unwrap_or_else(PoisonError::into_inner), started.elapsed() >= QUIET)
            {
                draw(bar, self.watch.progress());
            }
            thread::sleep(TICK);
        }
    }
}

fn draw(bar: &ProgressBar, progress: Option<Progress>) {
    let template = match progress {
        Some(Progress { total: Some(_), .. }) => {
            "{spinner} {human_pos} of {human_len} {msg}, {per_sec:0}, about {eta} left [{bar:12}]"
        }
        Some(_) => "{spinner} {human_pos} {msg}, {elapsed}",
        None => "{spinner} working, {elapsed}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.progress_chars("=> "));
    }
    if let Some(Progress { unit, done, total }) = progress {
        let is_new = bar.message() != unit;
        bar.update(|state| {
            state.set_pos(done);
            state.set_len(total.unwrap_or(done));
        });
        if is_new {
            bar.set_message(unit);
            bar.reset_eta();
        }
    }
    bar.tick();
}
