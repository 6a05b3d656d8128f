//! Where the files go.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::cli::atomic::{self, Existing};
use crate::cli::files::unwritable;
use crate::commands::tests::Report;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Layout {
    /// data/secret/01.in, 01.ans and 01.desc, and output_validators/checker/checker.cpp
    Kattis,
    /// tests/01 and 01.a, and check.cpp
    Polygon,
}

pub(super) struct Folder {
    pub root: PathBuf,
    pub layout: Layout,
    pub count: usize,
    pub force: bool,
}

impl Folder {
    pub fn tests(&self) -> PathBuf {
        match self.layout {
            Layout::Kattis => self.root.join("data").join("secret"),
            Layout::Polygon => self.root.join("tests"),
        }
    }

    pub fn checker(&self) -> PathBuf {
        match self.layout {
            Layout::Kattis => self.root.join("output_validators").join("checker").join("checker.cpp"),
            Layout::Polygon => self.root.join("check.cpp"),
        }
    }

    /// Those of a test's input, its answer and perhaps its description.
    fn files(&self, number: usize) -> Vec<PathBuf> {
        // Kattis runs the tests in the order of their names.
        let (width, endings) = match self.layout {
            Layout::Kattis => (self.count.to_string().len().max(2), &[".in", ".ans", ".desc"][..]),
            Layout::Polygon => (2, &["", ".a"][..]),
        };
        endings.iter().map(|ending| self.tests().join(format!("{number:0width$}{ending}"))).collect()
    }

    /// Before any work, and so before anything is written.
    pub fn refuse_to_overwrite(&self, has_checker: bool) -> Result<()> {
        let mut paths =
            (1..=self.count).flat_map(|number| self.files(number)).chain(has_checker.then(|| self.checker()));
        match paths.find(|path| !self.force && path.symlink_metadata().is_ok()) {
            Some(path) => Err(Error::input(format!("{} exists already", path.display()))
                .cure("choose another folder, or add `--force` to overwrite")),
            None => Ok(()),
        }
    }

    /// Adds a note on whatever is left there from before.
    pub fn write(&self, report: &mut Report) -> Result<()> {
        for (case, number) in report.cases.iter().zip(1..) {
            let texts = [&case.input, &case.answer, &format!("{}\n", case.about)];
            self.files(number).iter().zip(texts).try_for_each(|(path, text)| self.write_one(path, text))?;
        }
        match &report.checker {
            Some(source) => self.write_one(&self.checker(), source)?,
            None if self.checker().exists() => report
                .notes
                .push(format!("{} was there before, and may not suit these tests.", self.checker().display())),
            None => {}
        }
        let files = fs::read_dir(self.tests()).map_or(0, Iterator::count);
        if let others @ 1.. = files.saturating_sub(self.count * self.files(1).len()) {
            report.notes.push(format!("{} also holds {others} files that were there before.", self.tests().display()));
        }
        Ok(())
    }

    fn write_one(&self, path: &Path, text: &str) -> Result<()> {
        let existing = if self.force { Existing::Replace } else { Existing::Refuse };
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| atomic::write(path, existing, text.as_bytes())).map_err(|cause| unwritable(path, cause))
    }
}
