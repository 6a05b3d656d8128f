//! Standard output: buffered, stopped by the budget, and quiet about a reader that has left.

use std::io::{self, BufWriter, Write};

use crate::base::{Budget, Error, ErrorKind, Result, Watch};

/// Writing so much at once is the main work, and its progress is what to show.
const LONG: u64 = 1 << 26;

pub(super) type Output<'a> = BufWriter<Watched<'a>>;

pub(super) struct Watched<'a> {
    stdout: io::StdoutLock<'static>,
    budget: &'a Budget,
    watch: &'a Watch,
    written: u64,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.check().map_err(io::Error::other)?;
        if self.written >= LONG {
            self.budget.report("bytes written", self.written, None);
        }
        self.stdout.write(bytes).inspect(|count| self.written += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Tells whether the reader took it all.
pub(super) fn write(
    budget: &Budget,
    watch: Watch,
    content: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<bool> {
    let mut out =
        BufWriter::with_capacity(1 << 16, Watched { stdout: io::stdout().lock(), budget, watch: &watch, written: 0 });
    match content(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            let error = watch.check().err().unwrap_or_else(|| {
                Error::new(ErrorKind::NoAnswer, format!("cannot write the answer: {cause}"))
                    .cure("send it somewhere else")
            });
            Err(error.note("the output is cut off, but right as far as it goes"))
        }
        outcome => Ok(outcome.is_ok()),
    }
}
