//! Tame games, whose misère sums are no harder than those of nim.
//!
//! A position has a normal value and a misère value: the same mex, with 0 or with 1 for a position
//! that has no move. It is *tame* if its options are, and its pair of values is (0, 1) or (1, 0),
//! which is *fickle*, or (k, k), which is *firm*. A sum of tame positions is tame, its normal value
//! is their xor, and it is fickle if they all are. `docs/misere.md` has the proof.

use std::fmt;

use super::Context;
use super::graph::Graph;
use super::search::{Label, Mex, NimSum, Ruleset, Search, Valuation};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::number::Int;
use crate::rules::Position;

/// The genus of a tame position, or of a sum of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Genus {
    /// In normal play.
    pub value: Int,
    pub is_fickle: bool,
}

/// A position whose options are tame, but which is not.
#[derive(Clone, Debug)]
pub(crate) struct Wild {
    position: Position,
    /// In normal and in misère play.
    values: [Label; 2],
}

/// The labels 0 and 1 are the fickle values, and from here on come the firm ones.
const FIRM: Label = 2;
pub(super) const WILD: Label = 1 << 31;

impl Genus {
    /// That of a position with no move.
    pub const ENDED: Genus = Genus { value: Int::ZERO, is_fickle: true };

    pub fn of_label(label: Label) -> Genus {
        Genus { value: Int::new(value_of(label).into()), is_fickle: label < FIRM }
    }

    /// The genus of this and some copies of the other, side by side.
    pub fn plus(self, other: &Genus, copies: &Int) -> Genus {
        Genus {
            value: NimSum::of([(&self.value, &Int::ONE), (&other.value, copies)]),
            is_fickle: self.is_fickle && (other.is_fickle || copies.is_zero()),
        }
    }

    pub fn is_lost(&self) -> bool {
        self.value == i64::from(self.is_fickle)
    }
}

#[inline]
fn value_of(label: Label) -> Label {
    label.checked_sub(FIRM).unwrap_or(label)
}

/// The label of a sum, from those of its parts with their copies.
#[inline]
pub(super) fn label_of_sum(parts: impl Iterator<Item = (Label, u64)>) -> Label {
    let mut sum = NimSum::new();
    let mut greatest = 0;
    for (label, copies) in parts {
        sum.add(&value_of(label), copies);
        greatest = greatest.max(label);
    }
    match greatest {
        WILD => WILD,
        ..FIRM => sum.value(),
        _ => sum.value() + FIRM,
    }
}

/// Whether a sum with this label is lost, if it is tame.
pub(super) fn is_lost(label: Label) -> Option<bool> {
    (label != WILD).then_some(label == 1 || label == FIRM)
}

/// The valuation by genus: both mexes of a position's options.
pub(super) struct Pairs {
    /// The values from 2 up are the same in both.
    high: Mex,
    /// A bit for each label of value 0 or 1 that an option has.
    low: u8,
    has_options: bool,
    has_wild: bool,
}

impl Pairs {
    pub fn new(budget: &Budget) -> Pairs {
        Pairs { high: Mex::new(false, budget), low: 0, has_options: false, has_wild: false }
    }

    /// The normal and the misère value.
    fn values(&mut self) -> Result<[Label; 2]> {
        let (high, has) = (FIRM + self.high.finish()?, |label: Label| self.low >> label & 1 == 1);
        let mex = |flip: Label| (0..2).find(|value| !has(value ^ flip) && !has(value + FIRM)).unwrap_or(high);
        Ok(if self.has_options { [mex(0), mex(1)] } else { [0, 1] })
    }
}

impl Valuation for Pairs {
    fn begin(&mut self) {
        self.high.begin();
        (self.low, self.has_options, self.has_wild) = (0, false, false);
    }

    #[inline]
    fn lone(&mut self, label: Label) -> Result<()> {
        self.has_options = true;
        match label {
            WILD => self.has_wild = true,
            ..4 => self.low |= 1 << label,
            _ => self.high.lone(label - 4)?,
        }
        Ok(())
    }

    #[inline]
    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()> {
        self.lone(label_of_sum(parts.iter().copied()))
    }

    fn finish(&mut self) -> Result<Label> {
        Ok(match self.values()? {
            _ if self.has_wild => WILD,
            [normal, misere] if normal == misere => normal + FIRM,
            [normal @ ..2, ..2] => normal,
            _ => WILD,
        })
    }
}

/// Stops the search at the first wild position, and counts those of value 0 or 1 until then.
struct WhileTame {
    pairs: Pairs,
    lows: Lows,
    wild: Option<[Label; 2]>,
}

/// How many positions of value 0 or 1 are of each kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lows {
    pub fickle: u64,
    pub firm: u64,
}

impl Valuation for WhileTame {
    fn begin(&mut self) {
        self.pairs.begin();
    }

    #[inline]
    fn lone(&mut self, label: Label) -> Result<()> {
        self.pairs.lone(label)
    }

    #[inline]
    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()> {
        self.pairs.sum(parts)
    }

    fn finish(&mut self) -> Result<Label> {
        let label = self.pairs.finish()?;
        match label {
            ..FIRM => self.lows.fickle += 1,
            FIRM..4 => self.lows.firm += 1,
            WILD => {
                self.wild = Some(self.pairs.values()?);
                return Err(Error::new(ErrorKind::NoAnswer, "the game is wild"));
            }
            _ => {}
        }
        Ok(label)
    }
}

/// The genera of positions, by a search of all that play can reach from them.
pub(crate) struct Genera<'a> {
    graph: Graph<'a>,
    search: Search<WhileTame>,
    budget: &'a Budget,
}

impl<'a> Genera<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let budget = context.budget();
        let valuation = WhileTame { pairs: Pairs::new(budget), lows: Lows::default(), wild: None };
        Genera { graph: Graph::new(context), search: Search::new(valuation, budget), budget }
    }

    /// A number for the genus, which [`Genus::of_label`] reads; or a wild position that play can reach.
    /// After running out of steps, a second call carries on.
    pub fn label(&mut self, position: &Position) -> Result<Result<Label, Wild>> {
        let label = self.search.label_of(&mut self.graph, position, self.budget);
        match self.search.valuation_mut().wild.take() {
            Some(values) => Ok(Err(Wild { position: self.graph.position(self.search.latest()), values })),
            None => label.map(Ok),
        }
    }

    /// The genus, if the search has met the position already.
    pub fn known(&mut self, position: &Position) -> Result<Option<Genus>> {
        let node = self.graph.node(position)?;
        Ok(self.search.known(node).map(Genus::of_label))
    }

    pub fn lows(&self) -> Lows {
        self.search.valuation().lows
    }

    pub fn visited(&self) -> u64 {
        self.search.visited()
    }
}

/// As Conway writes it: the normal value, and then the misère values with no, one, two, … nim heaps
/// of 2 beside the position, until the last two repeat.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, next) = (self.value.brief(), (&self.value ^ Int::new(2)).brief());
        match self.is_fickle {
            true => f.write_str(if self.value.is_zero() { "0^120" } else { "1^031" }),
            false if self.value < 8 => write!(f, "{value}^{value}{next}"),
            false => write!(f, "{value}^({value},{next})"),
        }
    }
}

/// A clause.
impl fmt::Display for Wild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [normal, misere] = self.values;
        let position = self.position.brief();
        write!(f, "the position {position} is wild, with the normal value {normal} and the misère value {misere}")
    }
}
