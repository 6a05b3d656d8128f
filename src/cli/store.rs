//! A checkpoint's file.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use super::supervisor::Supervisor;
use crate::commands::checkpoint::Store;

pub(super) struct FileStore<'a> {
    pub path: &'a Path,
    pub supervisor: Option<&'a Supervisor>,
}

impl Store for FileStore<'_> {
    fn open(&self) -> io::Result<Option<Box<dyn BufRead>>> {
        match File::open(self.path) {
            Ok(file) => Ok(Some(Box::new(BufReader::new(file)))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Writes beside the file and then renames, so that the old contents last until the new are whole.
    fn replace(&self, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let path = fs::canonicalize(self.path).unwrap_or_else(|_| self.path.into());
        // A fixed name, so that killed runs leave one such file and not many; the lock keeps two runs apart.
        let partial: PathBuf = path.with_added_extension("partial");
        let mut file = File::options().write(true).create(true).truncate(false).open(&partial)?;
        file.try_lock()?;
        let mut save = || {
            file.set_len(0)?;
            write(&mut file)?;
            file.sync_all()?;
            fs::rename(&partial, &path)
        };
        let saved = match self.supervisor {
            Some(supervisor) => supervisor.patiently(save),
            None => save(),
        };
        saved.inspect_err(|cause| {
            let _ = fs::remove_file(&partial);
            let _ = writeln!(io::stderr(), "warning: {self} was not updated: {cause}");
        })
    }
}

impl fmt::Display for FileStore<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}
