//! Records as JSON lines, as CSV and as a table.

use std::io::{self, Write};

use crate::commands::survey::{Record, Status, Survey, on_one_line};
use crate::law::Subject;

/// The characters that fit in a spreadsheet's cell.
const LONGEST_CELL: usize = 32_767;
/// The digits of a number that a spreadsheet keeps.
const EXACT_DIGITS: usize = 15;
/// The most characters of a game's name, and of its law or the reason why it has none, in the table.
const NAME_WIDTH: usize = 40;
const LAW_WIDTH: usize = 50;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Jsonl,
    Csv,
}

/// Writes the records of one survey, one at a time.
pub(super) struct Printer {
    format: Format,
    name_width: usize,
    has_begun: bool,
}

impl Printer {
    pub fn new(format: Format, survey: &Survey) -> Printer {
        // The last game has the longest numbers, as a rule.
        let last = survey.member(survey.size() - 1).failed(String::new());
        Printer { format, name_width: name(&last).chars().count().max(4), has_begun: false }
    }

    pub fn print(&mut self, record: &Record, out: &mut impl Write) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        match self.format {
            Format::Jsonl => out.write_all(line(record).as_bytes()),
            Format::Csv => csv_rows(record, is_first, out),
            Format::Table => self.table_rows(record, is_first, out),
        }
    }

    fn table_rows(&self, record: &Record, with_heading: bool, out: &mut impl Write) -> io::Result<()> {
        let mut row = |[name, status, period, preperiod, saltus, law]: [&str; 6]| {
            writeln!(out, "{name:0$}  {status:11}  {period:>8}  {preperiod:>9}  {saltus:>6}  {law}", self.name_width)
        };
        if with_heading {
            row(["game", "evidence", "period", "preperiod", "saltus", "law"])?;
        }
        let status = record.evidence.as_deref().map_or_else(|| record.status.to_string(), inert);
        let [period, preperiod, saltus] =
            [&record.period, &record.preperiod, &record.saltus].map(|it| inert(it.as_deref().unwrap_or("-")));
        row([&name(record), &status, &period, &preperiod, &saltus, &law(record)])
    }
}

pub(super) fn line(record: &Record) -> String {
    serde_json::to_string(record).expect("a record has only text for keys") + "\n"
}

/// The game, and its parameters, in a few characters.
pub(super) fn name(record: &Record) -> String {
    let parameters = record.parameters.iter().map(|(name, value)| format!("{name}={value}"));
    let words: Vec<_> = [shortened(&on_one_line(&record.game), NAME_WIDTH)].into_iter().chain(parameters).collect();
    shortened(&words.join("  "), 2 * NAME_WIDTH)
}

fn law(record: &Record) -> String {
    let reach = record.proved_to.as_ref().map_or(String::new(), |last| format!("up to {last}: "));
    let law = match record.status {
        Status::Open | Status::Failed => &record.reason,
        _ => record.formula.as_deref().unwrap_or("(too long to print)"),
    };
    shortened(&(reach + law), LAW_WIDTH)
}

fn shortened(text: &str, width: usize) -> String {
    let is_long = text.chars().nth(width).is_some();
    inert(&if is_long { text.chars().take(width - 1).chain(['…']).collect() } else { text.to_string() })
}

/// A record from a file may hold anything.
fn inert(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// Writes the records of one survey as CSV, with a heading, and a column for each parameter.
pub fn write_csv<'a>(records: impl IntoIterator<Item = &'a Record>, mut out: impl Write) -> io::Result<()> {
    records.into_iter().enumerate().try_for_each(|(index, record)| csv_rows(record, index == 0, &mut out))
}

fn csv_rows(record: &Record, with_heading: bool, out: &mut impl Write) -> io::Result<()> {
    let subject = if record.subject == Subject::Values { "values" } else { "losing" };
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    let parameters = record.parameters.iter().map(|(name, value)| (format!("parameters.{name}"), value.clone()));
    let findings = [
        ("misere", record.misere.to_string()),
        ("subject", subject.into()),
        ("status", record.status.to_string()),
        ("kind", text(&record.kind)),
        ("period", text(&record.period)),
        ("preperiod", text(&record.preperiod)),
        ("saltus", text(&record.saltus)),
        ("checked_to", text(&record.checked_to)),
        ("proved_to", text(&record.proved_to)),
        ("evidence", text(&record.evidence)),
        ("formula", text(&record.formula)),
        // Some spreadsheets read only ASCII rightly.
        ("reason", record.reason.replace('–', "-")),
    ];
    let columns: Vec<(String, String)> = [("game".into(), record.game.clone())]
        .into_iter()
        .chain(parameters)
        .chain(findings.map(|(name, cell)| (name.into(), cell)))
        .collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    if with_heading {
        writer.write_record(columns.iter().map(|(name, _)| name))?;
    }
    writer.write_record(columns.iter().map(|(_, text)| cell(text)))?;
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// An apostrophe goes before what a spreadsheet would run, round, or take for a date.
fn cell(text: &str) -> String {
    let consists_of = |text: &str, signs: &str| text.chars().all(|it| it.is_ascii_digit() || signs.contains(it));
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_exact_number = consists_of(digits, ".") && digits.len() <= EXACT_DIGITS;
    let is_misread = text.trim_start().starts_with(['=', '+', '-', '@']) || consists_of(text, "./eE");
    shortened(&format!("{}{text}", if is_misread && !is_exact_number { "'" } else { "" }), LONGEST_CELL)
}
