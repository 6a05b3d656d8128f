//! The genera of the small positions, in boxes of doubling side, and what they say about the large.

use super::theorems::{self, Shapes};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::table::Values;
use crate::exact::{Context, Genera, Genus, Lows, Referee};
use crate::law::doubt;
use crate::law::periodic::{Cycle, ILLEGAL};
use crate::number::{Int, Interval};
use crate::rules::Position;
use crate::solver::TableRange;

/// The side of the first box. Longer tuples than this are beyond any survey.
const FIRST_SIDE: u64 = 2;
const LONGEST: usize = 4;
/// A guess needs a table of so many heaps, or a box of this side, and must hold beyond the first eighth.
const LEAST_HEAPS: u64 = 1 << 9;
const LEAST_SIDE: u64 = 1 << 5;
const CONFIRMING_DOUBLINGS: usize = 3;
/// Its longest turn is this share of the budget. Wild positions and periods show early, and the
/// normal values are still to be found.
const SHARE: u64 = 128;

/// Grounds for holding that every position which can arise is tame.
pub(in crate::solver) struct Tameness<'a> {
    pub pattern: Pattern,
    /// The small positions' genera; and for heaps their labels, in order.
    pub small: Genera<'a>,
    pub labels: Values,
    /// Every position whose numbers are below this is among them.
    pub side: u64,
    pub evidence: Evidence,
    pub statement: String,
}

/// How the genera go on beyond the small positions.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) enum Pattern {
    Repeating(Cycle),
    /// The positions of normal value 0 or 1 are all fickle, or all firm.
    Lows {
        are_fickle: bool,
    },
}

impl Tameness<'_> {
    /// The genus of a heap, where they repeat; `None` for an illegal one.
    pub fn repeated(&self, cycle: Cycle, heap: &Int) -> Option<Genus> {
        let in_cycle = || (heap - Int::from_usize(cycle.preperiod)).mod_floor(&Int::from_usize(cycle.period));
        let twin = heap.to_usize().filter(|heap| *heap < cycle.end());
        let label = self.labels.get(twin.unwrap_or_else(|| cycle.preperiod + in_cycle().saturating_u64() as usize));
        (label != ILLEGAL).then(|| Genus::of_label(label))
    }

    /// The genus of a legal position, where they repeat. A small heap may move to a tuple, or to a heap
    /// past those that the period was shown for, but the survey has then met it.
    pub fn genus(&mut self, cycle: Cycle, position: &Position) -> Result<Genus> {
        let silent = || Error::new(ErrorKind::NoAnswer, format!("the genus of {} is not known", position.brief()));
        self.small.known(position)?.or_else(|| self.repeated(cycle, position.as_heap()?)).ok_or_else(silent)
    }
}

pub(in crate::solver) struct Survey<'a> {
    context: Context<'a>,
    referee: Referee<'a>,
    /// The length of the positions asked about, and their greatest number.
    length: Option<usize>,
    top: Int,
    /// `None` until the rule's shape has been looked at.
    shapes: Option<Shapes>,
    genera: Genera<'a>,
    labels: Values,
    /// The next position of the box that is being surveyed.
    next: u64,
    /// The positions of low value that had been met when each box was finished.
    history: Vec<Lows>,
    /// Why it cannot go on, as a clause if there is anything to say.
    ended: Option<Option<String>>,
}

impl<'a> Survey<'a> {
    /// For these positions in play. `top` is the largest, if all are heaps.
    pub fn new<'p>(
        context: Context<'a>,
        mut positions: impl Iterator<Item = &'p Position> + Clone,
        top: Option<&Int>,
    ) -> Self {
        let greatest = top.or_else(|| positions.clone().flat_map(Position::coordinates).max());
        let top = greatest.cloned().unwrap_or(Int::ZERO);
        let length = positions.clone().next().and_then(Position::length);
        let is_uniform = positions.all(|it| it.length() == length) && length <= Some(LONGEST) && length != Some(0);
        Survey {
            context,
            referee: Referee::new(context),
            length,
            top,
            shapes: None,
            genera: Genera::new(context),
            labels: Values::new(context.budget()),
            next: 0,
            history: Vec::new(),
            ended: (!is_uniform).then_some(None),
        }
    }

    /// Whether it should have another turn, of this length.
    pub fn wants(&self, steps: u64) -> bool {
        self.is_open() && steps <= (self.context.budget().allowance() / SHARE).clamp(1 << 22, 1 << 26)
    }

    fn is_open(&self) -> bool {
        self.ended.is_none()
    }

    /// The side of the last box that was finished.
    fn side(&self) -> u64 {
        (FIRST_SIDE << self.history.len()) / 2
    }

    pub fn facts(&self) -> Vec<String> {
        let tame =
            || format!("the positions with numbers below {} are tame, but nothing shows the rest to be", self.side());
        self.ended.clone().unwrap_or_else(|| (!self.history.is_empty()).then(tame)).into_iter().collect()
    }

    /// Surveys until a theorem applies, or it cannot go on. After running out of steps, it carries on.
    pub fn prove(&mut self) -> Result<Option<Tameness<'a>>> {
        if self.length.is_none() && self.shapes.is_none() && self.is_open() {
            self.shapes = Some(Shapes::of(self.context, &self.top)?);
        }
        while self.is_open() {
            let proof = self.shapes.as_ref().map(|it| theorems::prove(it, &self.labels, self.context.budget()));
            if let Some((pattern, statement)) = proof.transpose()?.flatten() {
                return Ok(Some(self.conclude(pattern, Evidence::Proved, statement)));
            }
            match self.finish_box() {
                // Play from the positions asked about may never reach a fault.
                Err(error) if error.is_bad_input() || error.kind() == ErrorKind::OutOfMemory => self.ended = Some(None),
                outcome => outcome?,
            }
        }
        Ok(None)
    }

    fn finish_box(&mut self) -> Result<()> {
        let numbers = Interval::new(Int::ZERO, (2 * self.side() - 1).into());
        let range = TableRange { numbers, length: self.length, outcomes: true };
        while self.next < range.count() {
            self.context.budget().spend(16)?;
            let position = range.position(self.next);
            let is_in_play = !self.context.rules().symmetric || position.coordinates().is_sorted();
            let label = match is_in_play && self.referee.is_legal(&position)? {
                true => self.genera.label(&position)?,
                false => Ok(ILLEGAL),
            };
            match label {
                Ok(label) if self.length.is_none() => self.labels.push(label)?,
                Ok(_) => {}
                Err(wild) => {
                    self.ended = Some(Some(wild.to_string()));
                    return Ok(());
                }
            }
            self.next += 1;
        }
        // A table of heaps just goes on, but a larger box is numbered afresh.
        self.next = self.labels.len() as u64;
        self.history.push(self.genera.lows());
        Ok(())
    }

    /// What the small positions suggest, if the rule shows no sign of changing beyond them.
    pub fn guess(&mut self) -> Result<Option<Tameness<'a>>> {
        let (side, budget) = (self.side(), self.context.budget());
        if !self.is_open()
            || side < if self.length.is_none() { LEAST_HEAPS } else { LEAST_SIDE }
            || doubt::change_beyond(self.context.rules(), &side.into(), Some(&self.top), budget)?.is_some()
        {
            return Ok(None);
        }
        let (early, now) = (self.history[self.history.len() - 1 - CONFIRMING_DOUBLINGS], self.genera.lows());
        let cycle =
            Cycle::suggested(&self.labels, self.labels.len() - (self.labels.len() >> CONFIRMING_DOUBLINGS), budget)?;
        let (pattern, how) = match cycle {
            Some(cycle) => (Pattern::Repeating(cycle), format!("their genera repeat with period {}", cycle.period)),
            None if now.firm == early.firm => {
                (Pattern::Lows { are_fickle: true }, "those of value 0 or 1 are fickle, early ones apart".into())
            }
            None if now.fickle == early.fickle => {
                (Pattern::Lows { are_fickle: false }, "only early ones are fickle".into())
            }
            None => return Ok(None),
        };
        let statement = format!("The positions with numbers below {side} are tame, and {how}; that is taken to go on.");
        Ok(Some(self.conclude(pattern, Evidence::Conjectured, statement)))
    }

    fn conclude(&mut self, pattern: Pattern, evidence: Evidence, statement: String) -> Tameness<'a> {
        self.ended = Some(None);
        let small = std::mem::replace(&mut self.genera, Genera::new(self.context));
        let labels = std::mem::replace(&mut self.labels, Values::new(self.context.budget()));
        // A theorem may rest on heaps of a box that was not finished.
        let side = self.side().max(labels.len() as u64);
        Tameness { pattern, small, labels, side, evidence, statement }
    }
}
