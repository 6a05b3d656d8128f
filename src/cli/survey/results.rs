//! A survey's file of results: one record a line, each appended as soon as it is made.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Deserialize;

use crate::base::{Budget, Error, ErrorKind, Result};
use crate::commands::survey::{Record, Status, Survey};

/// How every line starts.
const OPENING: &str = r#"{"format":1,"game":"#;

/// An open file of results. No other survey can write to it meanwhile.
#[derive(Debug)]
pub struct Results {
    file: File,
    path: PathBuf,
    /// An editor or a shell may have saved it as UTF-16.
    encoding: &'static Encoding,
}

impl Results {
    /// Opens or makes the file, and gives the records that it has, by their index in the survey. A last line that
    /// was cut short is dropped. A file with anything else in it is refused, and left as it is.
    pub fn open(path: &Path, survey: &Survey, budget: &Budget) -> Result<(Results, BTreeMap<usize, Record>)> {
        let mut results = Results { file: locked(path)?, path: path.into(), encoding: UTF_8 };
        let unusable = |cause: io::Error| refusal(path, cause).cure("check its permissions");
        // Its bytes, and its records.
        let needed = results.file.metadata().map_err(unusable)?.len().saturating_mul(4);
        budget.afford(needed).map_err(|error| error.note(format!("{} is too long to read", path.display())))?;
        let mut bytes = Vec::new();
        results.file.read_to_end(&mut bytes).map_err(unusable)?;
        let text;
        (text, results.encoding, _) = UTF_8.decode(&bytes);

        let (whole, lines) = lines(&text).map_err(|error| left_alone(path, &error))?;
        let records = placed(lines, survey).map_err(|error| left_alone(path, &error))?;
        let torn = ["\u{FEFF}", ""]
            .iter()
            .find_map(|mark| bytes.strip_prefix(&results.encoded(mark)[..])?.strip_prefix(&results.encoded(whole)[..]));
        let Some(torn) = torn else {
            return Err(left_alone(path, &Error::input("it has been saved in an encoding that is not Unicode")));
        };
        results.cut((bytes.len() - torn.len()) as u64).map_err(unusable)?;
        if !whole.is_empty() && !whole.ends_with('\n') {
            results.write("\n")?;
        }
        Ok((results, records))
    }

    /// Once this returns, the record outlasts the process.
    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.write(&super::output::line(record))
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.file.write_all(&self.encoded(text)).map_err(|cause| {
            Error::new(ErrorKind::NoAnswer, format!("cannot write to {}: {cause}", self.path.display()))
                .cure("make room, and run the survey again")
        })
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}

fn refusal(path: &Path, cause: impl Display) -> Error {
    Error::input(format!("cannot keep the results in {}: {cause}", path.display()))
}

fn left_alone(path: &Path, fault: &Error) -> Error {
    refusal(path, fault.message()).note("it has been left as it is").cure("name another file, or mend this one")
}

fn locked(path: &Path) -> Result<File> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        return Err(
            refusal(path, "they are JSON lines, not CSV").cure("write `-o results.jsonl --format csv > results.csv`")
        );
    }
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(refusal(path, "it is not a plain file").cure("name one, such as `results.jsonl`"));
    }
    let unusable = |cause| refusal(path, cause).cure("check its folder and its permissions");
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(refusal(path, "another survey is writing to it").cure("wait for it, or give each shard its own file"))
        }
        Err(TryLockError::Error(cause)) => {
            Err(refusal(path, format!("it cannot be locked: {cause}")).cure("name a file on another disk"))
        }
    }
}

/// The text without a torn last line, and its records with their line numbers.
fn lines(text: &str) -> Result<(&str, Vec<(usize, Record)>)> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    // A machine that loses power may leave zeros where the last lines were to be.
    let text = if text.trim_start().starts_with('{') { text.trim_end_matches('\0') } else { text };
    let (mut records, mut end) = (Vec::new(), 0);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let start = end;
        end += line.len();
        // Files that are joined end to end bring their byte-order marks along.
        let line = line.trim().trim_start_matches('\u{FEFF}');
        let fault = |fault: &str| Err(Error::input(format!("line {number} {fault}")));
        match (serde_json::from_str(line), serde_json::from_str(line)) {
            _ if line.is_empty() => {}
            (Ok(Versioned { format }), _) if format != Record::FORMAT => {
                return fault(&format!("has format {format}, and this release reads format {}", Record::FORMAT));
            }
            (_, Ok(record)) => records.push((number, record)),
            (Err(cause), _) if line.starts_with(OPENING) || OPENING.starts_with(line) => {
                let is_torn = cause.is_eof() && text[end..].trim().is_empty();
                return if is_torn { Ok((&text[..start], records)) } else { fault("is damaged") };
            }
            _ => return fault("is not a record of a survey"),
        }
    }
    Ok((text, records))
}

/// The records by index. Where joined files have a game twice, the better record counts.
fn placed(lines: Vec<(usize, Record)>, survey: &Survey) -> Result<BTreeMap<usize, Record>> {
    let mut unplaced = HashMap::<_, Vec<_>>::new();
    for (number, record) in lines {
        unplaced.entry((record.game.clone(), record.parameters.clone())).or_default().push((number, record));
    }
    let foreign = |number, why: &str| Error::input(format!("line {number} is from another survey: {why}"));
    let (mut records, mut members) = (BTreeMap::new(), (0..survey.size()).map(|index| (index, survey.member(index))));
    while !unplaced.is_empty()
        && let Some((index, member)) = members.next()
    {
        let lines = unplaced.remove(&(member.game, member.parameters)).unwrap_or_default();
        for (number, record) in &lines {
            if (record.misere, record.subject) != (member.misere, member.subject) {
                return Err(foreign(*number, "`--misere` or `--losing` differs"));
            }
            if member.strict && record.status == Status::Conjectured {
                return Err(foreign(*number, "it is a conjecture, which `--strict` refuses"));
            }
        }
        records.extend(lines.into_iter().map(|(_, record)| (index, record)).min_by_key(|(_, record)| record.status));
    }
    match unplaced.values().flatten().min_by_key(|(number, _)| number) {
        Some((number, record)) => {
            Err(foreign(*number, &format!("this family has no `{}`", super::output::name(record))))
        }
        None => Ok(records),
    }
}
