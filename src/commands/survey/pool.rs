//! Games examined side by side, on this machine's threads.

use std::collections::HashMap;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Record, Survey};
use crate::base::limits::STACK_BYTES;
use crate::base::{Budget, Canceller, Error, ErrorKind, Result};

/// How soon a cancellation is passed on to the games.
const TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For each game.
    pub time: Duration,
    /// For all together. Each thread has an equal share, so that no game can starve another.
    pub memory: u64,
    pub threads: usize,
}

/// Examines the games at `indices`, and hands over each record as soon as it is made. It ends early if `keep` fails or
/// `stop` is cancelled; nothing else of that budget counts.
pub fn run(
    survey: &Survey,
    indices: &[usize],
    limits: Limits,
    stop: &Budget,
    mut keep: impl FnMut(usize, Record) -> Result<()>,
) -> Result<()> {
    let (threads, watch) = (limits.threads.clamp(1, indices.len().max(1)), stop.watch().untimed());
    let share = || Budget::untimed().with_time(limits.time).with_memory(limits.memory / threads as u64).with_threads(1);
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let (mut waiting, mut running, mut done) = (indices.iter().copied(), Running::default(), 0);
        while done < indices.len() {
            watch.check()?;
            stop.report("games examined", done as u64, Some(indices.len() as u64));
            for index in waiting.by_ref().take(threads - running.0.len()) {
                let (budget, sender) = (share(), sender.clone());
                running.0.insert(index, budget.canceller());
                let examine = move || drop(sender.send((index, survey.member(index).examine(&budget))));
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, examine).map_err(|cause| {
                    Error::new(ErrorKind::NoAnswer, format!("cannot start a thread: {cause}")).cure("use fewer threads")
                })?;
            }
            if let Ok((index, record)) = finished.recv_timeout(TICK) {
                running.0.remove(&index);
                keep(index, record?)?;
                done += 1;
            }
        }
        Ok(())
    })
}

/// The games under way, by index. They stop when it is dropped.
#[derive(Default)]
struct Running(HashMap<usize, Canceller>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.values().for_each(Canceller::cancel);
    }
}
