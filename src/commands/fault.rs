//! An error as data, for a front that marks its place in an editor.

use serde::Serialize;

use crate::base::{Error, ErrorKind};

#[derive(Debug, Serialize)]
pub struct Fault<'a> {
    kind: &'static str,
    message: &'a str,
    notes: &'a [String],
    cure: Option<&'a str>,
    place: Option<Place<'a>>,
}

/// A range of UTF-16 code units, as a browser counts them, in the text of that origin.
#[derive(Debug, Serialize)]
struct Place<'a> {
    origin: Option<&'a str>,
    from: usize,
    to: usize,
}

impl<'a> From<&'a Error> for Fault<'a> {
    fn from(error: &'a Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::BadInput => "input",
            ErrorKind::OutOfTime => "time",
            ErrorKind::OutOfMemory => "memory",
            ErrorKind::Conjectured => "conjectured",
            _ => "unanswered",
        };
        let place = error.place().map(|(source, span)| {
            let units = |bytes| source.text[..source.text.floor_char_boundary(bytes)].encode_utf16().count();
            Place { origin: source.origin.as_deref(), from: units(span.start), to: units(span.end) }
        });
        Fault { kind, message: error.message(), notes: error.notes(), cure: error.advice(), place }
    }
}
