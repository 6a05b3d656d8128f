//! Lists of numbers that were saved by another program, and would be read as other numbers than they hold.

use crate::base::{Result, Source, Span};
use crate::number::Int;

/// A spreadsheet's `#N/A` would start a comment, and hide the rest of its row.
pub(super) fn refuse_error_cells(source: &Source) -> Result<()> {
    let text = &*source.text;
    let mut from = 0;
    while let Some(start) = text[from..].find('#').map(|offset| from + offset) {
        let comment = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let cell =
            comment.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter)).next().unwrap_or_default();
        if is_error_name(&cell[1..]) || is_between_cells(&text[..start], cell, &comment[cell.len()..]) {
            let span = Span { start, end: start + cell.len() };
            let message = format!("`{}` is a spreadsheet's error, and not a number", source.quote(span));
            let cure = "mend the cell, or empty it; if this is a comment, put a space after its `#`";
            return Err(source.error(span, message).cure(cure));
        }
        from = start + comment.len();
    }
    Ok(())
}

/// Such as `N/A`, `REF!`, `DIV/0!` or `NAME?`, in any of a spreadsheet's languages.
fn is_error_name(name: &str) -> bool {
    let name = name.trim_start_matches(['¡', '¿']);
    let is_in_capitals = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_in_capitals && (name.ends_with(['!', '?']) || name.contains('/') || matches!(name, "NV" | "NA" | "GETTING_DATA"))
}

/// Whether a word that starts with `#` fills one cell of a row, as does the `####` of a narrow column.
fn is_between_cells(before: &str, cell: &str, after: &str) -> bool {
    let goes_on = after
        .strip_prefix([',', ';', '\t'])
        .is_some_and(|next| next.trim_start().starts_with(|it: char| it.is_ascii_digit()));
    let is_in_capitals =
        cell.len() > 1 && !cell.contains(|letter: char| letter.is_lowercase() || letter.is_ascii_digit());
    is_in_capitals && (goes_on || before.ends_with([',', ';', '"']))
}

/// An OEIS b-file, or any table of `least_rows` or more with an index and a term, would add its indices.
pub(super) fn refuse_indexed_rows(source: &Source, least_rows: usize) -> Result<()> {
    let (mut first, mut previous) = (None, None::<Int>);
    let (mut rows, mut start) = (0, 0);
    for line in source.text.split_inclusive(['\n', '\r']) {
        let row = line.split('#').next().unwrap_or_default();
        let mut cells =
            row.split(|letter| super::is_blank(letter) || ",;\"".contains(letter)).filter(|it| !it.is_empty());
        match (cells.next(), cells.next(), cells.next()) {
            (None, ..) => {}
            (Some(index), Some(term), None) if term.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit()) => {
                let Ok(index) = index.parse::<i64>().map(Int::new) else { return Ok(()) };
                if previous.is_some_and(|previous| previous + 1 != index) {
                    return Ok(());
                }
                first.get_or_insert(Span { start, end: start + row.trim_end().len() });
                previous = Some(index);
                rows += 1;
            }
            _ => return Ok(()),
        }
        start += line.len();
    }
    match first {
        Some(span) if rows >= least_rows => Err(source
            .error(span, "this looks like a b-file: each line has an index, and then a term")
            .note("if the indices are meant too, put all the numbers on one line")
            .cure("keep only the second column, as `awk '!/^#/ {print $NF}' FILE` does")),
        _ => Ok(()),
    }
}
