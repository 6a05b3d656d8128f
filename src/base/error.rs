use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. It displays as the cause, the place with a caret, and the cure.
///
/// ```
/// use grundy::{ErrorKind, Game};
///
/// let error = Game::new("take 1..2n").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::BadInput);
/// assert!(error.to_string().contains("write `2*n`"));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// The broad reason for an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rule, a position or an argument is at fault.
    BadInput,
    /// The budget's time ran out.
    OutOfTime,
    /// The budget's memory ran out.
    OutOfMemory,
    /// The budget was cancelled.
    Cancelled,
    /// No answer of the kind asked for can be given, whatever the budget.
    NoAnswer,
    /// The best answer is a conjecture, which was not asked for. The message gives what it says.
    Conjectured,
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<(Source, Span)>,
    notes: Vec<String>,
    cure: Option<String>,
}

/// A text that the user wrote, and the file that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub origin: Option<Arc<str>>,
    pub text: Arc<str>,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Source {
    pub fn new(origin: Option<&str>, text: &str) -> Self {
        Source { origin: origin.map(Arc::from), text: text.into() }
    }

    /// The text at `span`, shortened to fit in a message.
    pub fn quote(&self, span: Span) -> String {
        let text = self.text[span.start..span.end].split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(60) {
            Some((cut, _)) => format!("{}…", &text[..cut]),
            None => text,
        }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::input(message).at(self, span)
    }
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start.min(last.start), end: self.end.max(last.end) }
    }
}

impl Error {
    /// The broad reason.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, on one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn place(&self) -> Option<&(Source, Span)> {
        self.0.place.as_ref()
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub(crate) fn advice(&self) -> Option<&str> {
        self.0.cure.as_deref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error(Box::new(Details { kind, message: message.into(), place: None, notes: Vec::new(), cure: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn is_bad_input(&self) -> bool {
        self.kind() == ErrorKind::BadInput
    }

    /// Whether the fault was placed in this text.
    pub(crate) fn is_in(&self, source: &Source) -> bool {
        self.0.place.as_ref().is_some_and(|(place, _)| Arc::ptr_eq(&place.text, &source.text))
    }

    /// Places a fault in the input, unless it has a place already.
    #[cold]
    pub(crate) fn at(mut self, source: &Source, span: Span) -> Self {
        if self.is_bad_input() {
            self.0.place.get_or_insert_with(|| (source.clone(), span));
        }
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says what to do about it, unless that has been said.
    pub(crate) fn cure(mut self, cure: impl Into<String>) -> Self {
        self.0.cure.get_or_insert_with(|| cure.into());
        self
    }

    /// Adds to an exhausted budget what had been found by then.
    pub(crate) fn known(self, fact: impl FnOnce() -> String) -> Self {
        if self.is_bad_input() { self } else { self.note(fact()) }
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let Details { message, place, notes, cure, .. } = &*self.0;
        // The renderer passes a note's control characters through, and notes may quote the user.
        let inert = |text: &String| text.replace(char::is_control, "\u{FFFD}");
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        if let Some((source, span)) = place {
            // The renderer needs tens of bytes for each letter of a line, and a file may be one long line.
            const REACH: usize = 1 << 14;
            let (text, origin) = (&*source.text, source.origin.as_deref());
            let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
            let start = line_start.max(text.ceil_char_boundary(span.start.saturating_sub(REACH)));
            let end = text.floor_char_boundary(span.start + REACH);
            let line = text.as_bytes()[..start].iter().filter(|byte| **byte == b'\n').count() + 1;
            let caret = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
            let snippet = Snippet::source(&text[start..end]).line_start(line).annotation(caret);
            group = group.element(snippet.path(origin.filter(|_| start == line_start)));
            if start > line_start {
                let (origin, column) = (origin.unwrap_or("the text"), text[line_start..span.start].chars().count() + 1);
                group = group.element(Level::NOTE.message(inert(&format!("this is at {origin}:{line}:{column}"))));
            }
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(inert(note))));
        group = group.elements(cure.iter().map(|cure| Level::HELP.message(inert(cure))));
        renderer.render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = match self.kind() {
            ErrorKind::Conjectured => &self.clone().cure("to use it all the same, ask with `Query::guess`"),
            _ => self,
        };
        f.write_str(&error.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// The known name that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= (typed.len() + 1) / 3)
        .min()
        .map(|(_, name)| name)
}
