//! Tables of values or outcomes, over heaps or over every tuple in a box.

use std::fmt;

use serde::{Serialize, Serializer};

use super::choose::{self, Chosen};
use super::{analysed, grounds};
use crate::base::{Budget, Evidence, Lease, Result};
use crate::exact::table::Values;
use crate::exact::{Context, Misere, NimValue, Referee, Searched};
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Position, Rules};

/// What a table says about one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// Its value.
    Value(NimValue),
    /// A P-position: the player to move loses. Misère tables hold outcomes in place of values.
    P,
    /// An N-position: the player to move wins.
    N,
    /// It is not a legal position.
    Illegal,
}

/// The entries of consecutive heaps, or of tuples in lexicographic order.
#[derive(Debug)]
pub struct Table {
    codes: Values,
    /// The values that have no code of their own, in order.
    large: Vec<Int>,
    lease: Lease,
    evidence: Evidence,
    reason: String,
}

/// The first codes. The others are a value plus the length of this list.
const MARKS: [Option<Entry>; 5] =
    [Some(Entry::Illegal), Some(Entry::P), Some(Entry::N), Some(Entry::Value(NimValue::Win)), None];

/// The positions of a table.
#[derive(Clone, Debug)]
pub(crate) struct TableRange {
    /// What a heap, or each coordinate, ranges over. Not empty.
    pub numbers: Interval,
    /// `None` for heaps.
    pub length: Option<usize>,
    pub outcomes: bool,
}

/// A table is worth filling from heap 0 if it is short, or if this share of it is asked for.
const SHORT_TABLE: i64 = 1 << 22;
const WANTED_SHARE: i64 = 16;

impl TableRange {
    pub fn count(&self) -> u64 {
        let length = self.length.map_or(1, |length| length.try_into().unwrap_or(u32::MAX));
        self.numbers.len().saturating_u64().saturating_pow(length)
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let Interval { first, last } = self.numbers.clone();
        let start = match self.length {
            Some(length) => Position::Tuple(vec![first.clone(); length].into()),
            None => Position::Heap(first.clone()),
        };
        std::iter::successors(Some(start), move |position| match position {
            Position::Heap(heap) => (*heap < last).then(|| Position::Heap(heap + 1)),
            Position::Tuple(coordinates) => {
                let place = coordinates.iter().rposition(|coordinate| *coordinate < last)?;
                let mut next = coordinates.clone();
                next[place] = &next[place] + 1;
                next[place + 1..].fill(first.clone());
                Some(Position::Tuple(next))
            }
        })
    }

    /// Visits each position's entry, and tells how they are known.
    pub(super) fn visit(
        &self,
        rules: &Rules,
        use_laws: bool,
        budget: &Budget,
        mut visit: impl FnMut(&Position, Entry) -> Result<()>,
    ) -> Result<(Evidence, String)> {
        budget.afford(self.count())?;
        let evaluator = Evaluator::new(rules, budget);
        let is_started = rules.start.iter().any(|start| start.pattern.fits(self.length));
        let top = (self.length.is_none() && !is_started).then_some(&self.numbers.last);
        let (total, is_as_typed) = (self.count(), self.length.is_none() && rules.admits_every_heap());
        analysed(&evaluator, top, |context| {
            let (mut referee, mut method) = (Referee::new(context), self.method(context, top, use_laws)?);
            for (typed, done) in self.positions().zip(0..) {
                let mut entry = || match is_as_typed {
                    true => method.value(&typed).map(Entry::Value),
                    false => match evaluator.started(&typed)? {
                        Some(position) if referee.is_legal(&position)? => method.value(&position).map(Entry::Value),
                        _ => Ok(Entry::Illegal),
                    },
                };
                let outcome = budget.spend(4).and_then(|()| entry()).and_then(|entry| {
                    visit(&typed, if self.outcomes || rules.misere { entry.outcome() } else { entry })
                });
                outcome.map_err(|error| {
                    error.known(|| format!("the table is known up to, but not at, {}", typed.brief()))
                })?;
                if done % (1 << 10) == 1 << 8 {
                    budget.report("positions tabulated", done, Some(total));
                }
            }
            Ok(grounds(&evaluator, method.evidence(), method.reason()))
        })
    }

    fn method<'a>(&self, context: Context<'a>, top: Option<&Int>, use_laws: bool) -> Result<Chosen<'a>> {
        if context.rules().misere && context.rules().may_split() {
            return Ok(Box::new(Misere::new(context)?));
        }
        match top {
            None => Ok(Box::new(Searched::top_down(context))),
            Some(top) if self.numbers.first.is_zero() => Ok(choose::table(context, top)),
            Some(top) => {
                let is_dense = *top < SHORT_TABLE || self.numbers.len() * WANTED_SHARE > *top;
                let asked = [&self.numbers.first, top].map(|heap| Position::Heap(heap.clone()));
                // An illegal heap would be valued too, and its faults do not count.
                let mut referee = Referee::new(context);
                let asked: Vec<&Position> =
                    asked.iter().filter(|heap| matches!(referee.is_legal(heap), Ok(true))).collect();
                choose::values(context, &asked, Some(top), use_laws && !is_dense).map(|(method, _)| method)
            }
        }
    }
}

impl Entry {
    fn outcome(self) -> Entry {
        match self {
            Entry::Value(NimValue::Number(value)) if value.is_zero() => Entry::P,
            Entry::Value(_) => Entry::N,
            other => other,
        }
    }

    pub(crate) fn number(&self) -> Option<&Int> {
        if let Entry::Value(value) = self { value.number() } else { None }
    }
}

impl Table {
    pub(super) fn new(rules: &Rules, range: &TableRange, budget: &Budget) -> Result<Table> {
        let (codes, lease) = (Values::new(budget), budget.lease());
        let mut table = Table { codes, large: Vec::new(), lease, evidence: Evidence::Computed, reason: String::new() };
        (table.evidence, table.reason) = range.visit(rules, true, budget, |_, entry| table.push(entry))?;
        Ok(table)
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        let Some(number) = entry.number() else {
            return self.codes.push(MARKS.iter().take_while(|mark| mark.as_ref() != Some(&entry)).count() as u32);
        };
        if let Ok(code) = number.saturating_u64().saturating_add(MARKS.len() as u64).try_into() {
            return self.codes.push(code);
        }
        self.lease.grow(number.extra_bytes())?;
        self.lease.push(&mut self.large, number.clone())?;
        self.codes.push(MARKS.len() as u32 - 1)
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl Iterator<Item = Entry> + '_ {
        let mut large = self.large.iter().map(|number| Entry::Value(NimValue::Number(number.clone())));
        (0..self.codes.len()).filter_map(move |index| match self.codes.get(index).checked_sub(MARKS.len() as u32) {
            Some(value) => Some(Entry::Value(NimValue::small(value))),
            None => MARKS[self.codes.get(index) as usize].clone().or_else(|| large.next()),
        })
    }

    /// How the entries are known.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// The method or theorem, in a sentence or two.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// What is kept of a table that is too long to read. Entries that are not numbers count only as `last`.
#[derive(Debug)]
pub(crate) struct Summary {
    pub last: Entry,
    pub max: Option<Entry>,
    /// The first position with the greatest value.
    pub max_at: Option<Position>,
    /// The lost positions.
    pub zeros: Int,
    /// Fletcher's sums modulo 2^16, as eight hexadecimal digits.
    pub checksum: Option<String>,
    pub evidence: Evidence,
    pub reason: String,
}

impl Summary {
    pub(super) fn new(rules: &Rules, range: &TableRange, budget: &Budget) -> Result<Summary> {
        let (mut last, mut max, mut zeros) = (Entry::Illegal, None::<(Int, Position)>, 0u64);
        let (mut a, mut b) = (0u16, 0u16);
        let (evidence, reason) = range.visit(rules, false, budget, |position, entry| {
            if let Some(value) = entry.number() {
                a = a.wrapping_add((value & 0xFFFF).saturating_u64() as u16);
                b = b.wrapping_add(a);
                if max.as_ref().is_none_or(|(greatest, _)| value > greatest) {
                    max = Some((value.clone(), position.clone()));
                }
            }
            zeros += u64::from(entry == Entry::P || entry.number().is_some_and(Int::is_zero));
            last = entry;
            Ok(())
        })?;
        let checksum = max.is_some().then(|| format!("{b:04X}{a:04X}"));
        let (max, max_at) = max.map(|(value, position)| (Entry::Value(NimValue::Number(value)), position)).unzip();
        Ok(Summary { last, max, max_at, zeros: zeros.into(), checksum, evidence, reason })
    }
}

/// A value, `win`, `P`, `N`, or `-` for an illegal position.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Entry::Value(value) => value.fmt(f),
            Entry::P => f.pad("P"),
            Entry::N => f.pad("N"),
            Entry::Illegal => f.pad("-"),
        }
    }
}

/// A number where every reader of JSON keeps it exact, null if illegal, and otherwise a string.
impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number().and_then(Int::to_u64) {
            Some(number) if number <= 1 << 53 => serializer.serialize_u64(number),
            _ if *self == Entry::Illegal => serializer.serialize_none(),
            _ => serializer.collect_str(self),
        }
    }
}
