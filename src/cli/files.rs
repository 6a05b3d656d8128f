//! Files and standard input, as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::atomic::{self, Existing};
use crate::base::{Error, Result, limits};
use crate::commands::{Text, certificate};

pub(super) fn file(path: &Path) -> Result<Text> {
    read(File::open(path), path.display().to_string())
}

/// Whether a game is given as the name of its file. Windows editors add `.txt` to it.
pub fn names_rule_file(game: &str) -> bool {
    let name = game.to_ascii_lowercase();
    name.ends_with(".game") || name.ends_with(".game.txt")
}

/// Windows also hides the `.txt`, so the user may not know of it.
pub fn rule(path: &Path) -> Result<Text> {
    let as_saved = path.with_added_extension("txt");
    file(if !path.exists() && as_saved.is_file() { &as_saved } else { path })
}

/// A parameter's file. The end of its last line tells a list of one number from a number.
pub fn list(path: &Path) -> Result<Text> {
    let mut list = file(path)?;
    if !list.text.ends_with('\n') {
        list.text.push('\n');
    }
    Ok(list)
}

pub(super) fn standard_input() -> Result<Text> {
    read(Ok(io::stdin().lock()), "standard input".into())
}

fn read(reader: io::Result<impl Read>, origin: String) -> Result<Text> {
    let mut bytes = Vec::new();
    if let Err(cause) = reader.and_then(|reader| reader.take(limits::INPUT_BYTES + 1).read_to_end(&mut bytes)) {
        return Err(Error::input(format!("cannot read {origin}: {cause}")).cure("check its name and its permissions"));
    }
    if bytes.len() as u64 > limits::INPUT_BYTES {
        return Err(Error::input(format!("{origin} is longer than {} MiB", limits::INPUT_BYTES >> 20))
            .cure("give less at once"));
    }
    Ok(Text { text: encoding_rs::UTF_8.decode(&bytes).0.into_owned(), origin: Some(origin) })
}

/// Writes a certificate, but over nothing except an earlier one: the path may be that of the rule, by a slip.
pub(super) fn write_certificate(path: &Path, text: &str) -> Result<()> {
    if path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) && !certificate::is_one(&file(path)?) {
        return Err(taken(path, "a certificate"));
    }
    write(path, text.as_bytes())
}

/// Only a script that `law` wrote is replaced.
pub(super) fn write_smtlib(path: &Path, text: &str) -> Result<()> {
    if path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
        && !file(path)?.text.starts_with("; Written by grundy")
    {
        return Err(taken(path, "an SMT-LIB script of grundy's"));
    }
    write(path, text.as_bytes())
}

/// Replaces the file wholly, or leaves it as it is.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    atomic::write(path, Existing::Replace, bytes).map_err(|cause| unwritable(path, cause))
}

/// For a path that holds something other than an earlier file of this `kind`.
pub(super) fn taken(path: &Path, kind: &str) -> Error {
    Error::input(format!("{} exists, and is not {kind}", path.display()))
        .cure("choose another name, or remove it first")
}

pub(super) fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::input(format!("cannot write {}: {cause}", path.display()))
        .cure("check its folder, its permissions and the room on the disk")
}
