//! The values or outcomes of a range of positions.

use std::cell::RefCell;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::input::{self, GameRequest, Text};
use crate::base::{Budget, Evidence, Result};
use crate::number::{Int, Interval};
use crate::rules::syntax::Form;
use crate::solver::{Entry, Summary, Table, TableRange};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    pub from: Option<Text>,
    pub to: Text,
    /// The length of the tuples, for a game that has several.
    pub length: Option<Text>,
    pub outcomes: bool,
    pub summary: bool,
}

#[derive(Debug)]
pub struct Report {
    pub(crate) range: TableRange,
    /// What the rule calls the heap, or each coordinate.
    pub(crate) names: Vec<String>,
    pub(crate) contents: Contents,
    pub(crate) codes: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Contents {
    Whole(Table),
    Summary(Summary),
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let game = request.game.build(budget)?;
    let optional = |text: &Option<Text>| text.as_ref().map(|text| text.natural(budget)).transpose();
    let numbers = Interval::new(optional(&request.from)?.unwrap_or(Int::ZERO), request.to.natural(budget)?);
    let range = game.table_range(numbers, optional(&request.length)?, request.outcomes)?;
    let contents = match request.summary {
        true => Contents::Summary(game.summary_of(&range, budget)?),
        false => Contents::Whole(game.table_of(&range, budget)?),
    };
    let named = game.rules().patterns().find(|pattern| pattern.fits(range.length) && pattern.form != Form::Starred);
    let numbered = || (0..range.length.unwrap_or(0)).map(|index| format!("x{index}")).collect();
    let names = named.map_or_else(numbered, |pattern| pattern.names.clone());
    let report = Report { range, names, contents, codes: input::codes_in_words(&game) };
    let (evidence, reason) = report.grounds();
    super::admit(evidence, reason, request.game.strict)?;
    Ok(report)
}

impl Report {
    pub(crate) fn grounds(&self) -> (Evidence, &str) {
        match &self.contents {
            Contents::Whole(table) => (table.evidence(), table.reason()),
            Contents::Summary(summary) => (summary.evidence, &summary.reason),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("from", &self.range.numbers.first)?;
        map.serialize_entry("to", &self.range.numbers.last)?;
        match &self.contents {
            Contents::Whole(table) => {
                let (side, depth) = (self.range.numbers.len().saturating_u64(), self.range.length.unwrap_or(1));
                map.serialize_entry("values", &Nested { entries: &RefCell::new(table.iter()), side, depth })?;
            }
            Contents::Summary(summary) => {
                map.serialize_entry("last", &summary.last)?;
                map.serialize_entry("max", &summary.max)?;
                map.serialize_entry("max_at", &summary.max_at)?;
                map.serialize_entry("zeros", &summary.zeros)?;
                map.serialize_entry("checksum", &summary.checksum)?;
            }
        }
        let (evidence, reason) = self.grounds();
        map.serialize_entry("evidence", &evidence)?;
        map.serialize_entry("reason", reason)?;
        if !self.codes.is_empty() {
            map.serialize_entry("codes", &self.codes)?;
        }
        map.end()
    }
}

/// The next entries as arrays within arrays, `depth` deep.
struct Nested<'a, I> {
    entries: &'a RefCell<I>,
    side: u64,
    depth: usize,
}

impl<I: Iterator<Item = Entry>> Serialize for Nested<'_, I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.depth.checked_sub(1) {
            Some(depth) => serializer.collect_seq((0..self.side).map(|_| Nested { depth, ..*self })),
            None => self.entries.borrow_mut().next().serialize(serializer),
        }
    }
}
