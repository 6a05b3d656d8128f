//! Writing a file by rename, so that its old contents last until the new are whole.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const SUFFIX: &str = ".partial";
const RANDOM_LETTERS: usize = 6;
/// Linux follows no more.
const MOST_LINKS: usize = 40;

/// What to do if the file exists.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Existing {
    Replace,
    Refuse,
}

/// Every output file is written by this, or by [`replace`]. A device or a pipe is written to in place.
pub(super) fn write(path: &Path, existing: Existing, bytes: &[u8]) -> io::Result<()> {
    let target = resolved(path);
    if [Path::new("/dev/fd/1"), Path::new("/proc/self/fd/1")].contains(&&*target) {
        // Opened anew, a file that the shell has redirected it to would be written over by the answer.
        return io::stdout().write_all(bytes);
    }
    if is_descriptor(&target) || target.metadata().is_ok_and(|it| !it.is_file()) {
        return File::options().append(true).open(target)?.write_all(bytes);
    }
    replace(path, existing, |file| file.write_all(bytes)).map(drop)
}

/// Fills a new file beside `path`, renames it, and gives it still open. A symbolic link goes on pointing to the file,
/// and the file keeps its permissions.
pub(super) fn replace(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<File> {
    let target = resolved(path);
    // A rename would not stop at a file that is read-only.
    let permissions = match File::options().write(true).open(&target) {
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let mut draft = tempfile::Builder::new()
        .prefix(&prefix(&target))
        .rand_bytes(RANDOM_LETTERS)
        .suffix(SUFFIX)
        .make_in(folder(&target), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    let renamed = if existing == Existing::Replace { draft.persist(target) } else { draft.persist_noclobber(target) };
    renamed.map_err(|failure| failure.error)
}

/// Removes the unfinished files of writers that were killed. The caller must be the only writer of `path`.
pub(super) fn remove_drafts(path: &Path) {
    let target = resolved(path);
    let prefix = prefix(&target);
    for entry in fs::read_dir(folder(&target)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes());
        if rest.and_then(|rest| rest.strip_suffix(SUFFIX.as_bytes())).is_some_and(|it| it.len() == RANDOM_LETTERS) {
            // One that stays only takes room.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The end of a chain of symbolic links, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder(&path).join(next),
            _ => break,
        }
    }
    path
}

/// Whether the path names an open file of this process, as `/dev/stdout` and a shell's `>(…)` do.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn prefix(path: &Path) -> OsString {
    let mut prefix = path.file_name().unwrap_or_default().to_owned();
    prefix.push(".");
    prefix
}
