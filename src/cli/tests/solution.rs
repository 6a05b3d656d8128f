//! Runs the user's solution on one input.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::base::{Budget, Error, Result, limits};
use crate::commands::tests::Ran;

/// How often a wait looks up, for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Solution {
    words: Vec<String>,
    limit: Duration,
}

/// Does not outlive its run, however that ends.
struct Running(Child);

impl Solution {
    pub fn new(command: &str, limit: Duration) -> Result<Solution> {
        match words(command, std::path::MAIN_SEPARATOR) {
            Some(words) if !words.is_empty() => Ok(Solution { words, limit }),
            _ => Err(Error::input("`--against` is empty, or has an unclosed quote")
                .cure("write it like `--against 'python3 solution.py'`")),
        }
    }

    pub fn run(&self, input: &str, budget: &Budget) -> Result<Ran> {
        let unusable = |cause: io::Error| {
            Error::input(format!("cannot run `{}`: {cause}", self.words[0]))
                .cure("give a path such as `./solution`, or a command such as `python3 solution.py`; no shell reads it")
        };
        let mut clock = Clock { started: Instant::now(), excused: Duration::ZERO, limit: self.limit, budget };
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = Running(command.spawn().map_err(unusable)?);
        let (stdin, input) = (child.0.stdin.take(), input.to_owned());
        // A solution need not read all of its input.
        thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        let (stdout, stderr) = (drained(child.0.stdout.take()), drained(child.0.stderr.take()));

        let Some(status) = clock.wait(|tick| child.0.wait_timeout(tick).map_err(unusable))? else {
            return Ok(Ran::TimedOut);
        };
        // Something that it started may hold the pipe open.
        let text = clock.wait(|tick| match if status.success() { &stdout } else { &stderr }.recv_timeout(tick) {
            Err(RecvTimeoutError::Timeout) => Ok(None),
            text => Ok(Some(text.unwrap_or_default())),
        })?;
        Ok(match text {
            None => Ran::TimedOut,
            Some(text) if status.success() => Ran::Printed(text),
            Some(text) => Ran::Crashed(format!("ends with {status}"), text),
        })
    }
}

/// Splits a command as a Unix shell would, except that the system's `separator` of folders escapes nothing.
fn words(command: &str, separator: char) -> Option<Vec<String>> {
    // No argument can hold a zero byte, so one can stand in.
    let words = shlex::split(&command.replace(separator, "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', &separator.to_string())).collect())
}

/// The solution's own time, which is kept off the budget.
struct Clock<'b> {
    started: Instant,
    excused: Duration,
    limit: Duration,
    budget: &'b Budget,
}

impl Clock<'_> {
    /// `None` once the limit has passed.
    fn wait<T>(&mut self, mut poll: impl FnMut(Duration) -> Result<Option<T>>) -> Result<Option<T>> {
        loop {
            let (outcome, elapsed) = (poll(TICK)?, self.started.elapsed());
            self.budget.excuse(elapsed - std::mem::replace(&mut self.excused, elapsed));
            self.budget.watch().check()?;
            if outcome.is_some() || elapsed >= self.limit {
                return Ok(outcome);
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Reads a pipe on another thread, so that the solution never waits for a reader.
fn drained(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe?.take(limits::INPUT_BYTES).read_to_end(&mut bytes).ok()?;
        sender.send(encoding_rs::UTF_8.decode(&bytes).0.into_owned()).ok()
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn paths_keep_their_separators() {
        assert_eq!(words(r#".\a.exe "C:\my files\b""#, '\\').unwrap(), [r".\a.exe", r"C:\my files\b"]);
        assert_eq!(words(r"./a my\ files/b", '/').unwrap(), ["./a", "my files/b"]);
    }
}
