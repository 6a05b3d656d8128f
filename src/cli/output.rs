//! Standard output: buffered, stopped by the budget, and quiet about a reader that has left.

use std::io::{self, BufWriter, Write};

use crate::base::{Budget, Error, ErrorKind, Result, Watch};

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
        self.budget.report("bytes written", self.written, None);
        self.stdout.write(bytes).inspect(|count| self.written += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

pub(super) fn write(budget: &Budget, watch: Watch, content: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
    let mut out =
        BufWriter::with_capacity(1 << 16, Watched { stdout: io::stdout().lock(), budget, watch: &watch, written: 0 });
    match content(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            let error = watch.check().err().unwrap_or_else(|| {
                Error::new(ErrorKind::NoAnswer, format!("cannot write the answer: {cause}"))
                    .cure("send it somewhere else")
            });
            Err(error.note(format!("the output is cut off after {} bytes, which are right", out.get_ref().written)))
        }
        _ => Ok(()),
    }
}
