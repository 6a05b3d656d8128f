//! The values or outcomes of a range of positions.

use std::cell::RefCell;

use serde::{Deserialize, Serialize, Serializer};

use super::checkpoint::Checkpoint;
use super::input::{self, GameRequest, Text, optional};
use crate::base::{Budget, Error, Evidence, Result};
use crate::number::{Int, Interval};
use crate::rules::syntax::Form;
use crate::solver::{Entry, Filling, Summary, Table};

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
    pub double_check: bool,
}

/// What a front can add to a long run.
#[derive(Default)]
pub struct Hooks<'a> {
    pub checkpoint: Option<Checkpoint<'a>>,
    /// Called now and then with the table so far, so that it can be shown as it grows.
    pub show: Option<Show<'a>>,
}

pub type Show<'a> = &'a mut dyn FnMut(&Labels, &Table) -> Result<()>;

#[derive(Debug)]
pub struct Labels {
    /// What the rule calls the heap, or each coordinate.
    pub(crate) names: Vec<String>,
    pub(crate) codes: Vec<String>,
}

#[derive(Debug)]
pub struct Report {
    pub(crate) labels: Labels,
    pub(crate) table: Table,
    pub(crate) summary: Option<Summary>,
    /// How many entries were worked out a second time.
    pub(crate) double_checked: Option<usize>,
    /// Why the finished table is not in its checkpoint.
    pub unsaved: Option<Error>,
}

pub fn run(request: &Request, Hooks { mut checkpoint, mut show }: Hooks, budget: &Budget) -> Result<Report> {
    let game = request.game.build(budget)?;
    let numbers = Interval::new(optional(&request.from, 0, budget)?.unwrap_or(Int::ZERO), request.to.natural(budget)?);
    let range = game.table_range(numbers, optional(&request.length, 0, budget)?, request.outcomes)?;
    let named = game.rules().patterns().find(|pattern| pattern.fits(range.length) && pattern.form != Form::Starred);
    let numbered = || (0..range.length.unwrap_or(0)).map(|index| format!("x{index}")).collect();
    let labels =
        Labels { names: named.map_or_else(numbered, |it| it.names.clone()), codes: input::codes_in_words(&game) };

    if checkpoint.is_some() && range.length.is_some() {
        let error = Error::input("a checkpoint holds a table of heaps, but these positions are tuples");
        return Err(error.cure("leave out `--checkpoint`"));
    }
    let known = checkpoint.as_mut().map(|it| it.open(&request.game, &game, budget)).transpose()?;
    let (is_watched, mut unsaved) = (checkpoint.is_some() || show.is_some(), None);
    let mut pause = |table: &Table, is_last: bool| {
        if let Some(checkpoint) = checkpoint.as_mut().filter(|checkpoint| is_last || checkpoint.is_due()) {
            // A full disk must not end the run: there may be room next time.
            unsaved = checkpoint.save(&request.game, &table.cells, table.evidence()).err();
        }
        table.admit(request.game.guess)?;
        show.as_mut().filter(|_| !is_last).map_or(Ok(()), |show| show(&labels, table))
    };
    let filling = Filling {
        from_zero: known.is_some() || request.double_check,
        without_laws: request.summary,
        known,
        pause: is_watched.then_some(&mut pause),
        starts_slowly: false,
    };
    let table = filling.run(&game, range, budget).map_err(|error| match (&checkpoint, &unsaved) {
        (Some(checkpoint), None) => error.known(|| checkpoint.to_string()),
        (_, unsaved) => unsaved.iter().fold(error, |error, unsaved| error.note(unsaved.message())),
    })?;
    table.admit(request.game.guess)?;
    let double_checked = request.double_check.then(|| table.double_check(&game, budget)).transpose()?;
    let summary = request.summary.then(|| Summary::of(&table, &game, budget));
    Ok(Report { labels, table, summary, double_checked, unsaved })
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(bound = "Values: Serialize")]
        struct Json<'a, Values> {
            from: &'a Int,
            to: &'a Int,
            #[serde(skip_serializing_if = "Option::is_none")]
            values: Option<Values>,
            #[serde(flatten)]
            summary: &'a Option<Summary>,
            #[serde(skip_serializing_if = "Option::is_none")]
            double_checked: Option<usize>,
            evidence: Evidence,
            reason: &'a str,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            codes: &'a [String],
        }
        let Report { table, summary, double_checked, labels, .. } = self;
        let (numbers, entries) = (&table.range.numbers, RefCell::new(table.iter()));
        let nested =
            Nested { entries: &entries, side: numbers.len().saturating_u64(), depth: table.range.length.unwrap_or(1) };
        let (values, evidence, reason) = (summary.is_none().then_some(nested), table.evidence(), table.reason());
        Json {
            from: &numbers.first,
            to: &numbers.last,
            values,
            summary,
            double_checked: *double_checked,
            evidence,
            reason,
            codes: &labels.codes,
        }
        .serialize(serializer)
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
