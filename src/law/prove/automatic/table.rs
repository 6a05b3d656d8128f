//! The values of a function at all arguments with up to so many digits, and the automata that they suggest.

use std::rc::Rc;

use super::model::{VALUE, numbers};
use super::within_reach;
use crate::automata::{Automaton, Claim, Logic, Sample, Solutions, beyond};
use crate::base::{Lease, Result};
use crate::number::Int;

/// The fewest digits from which anything can be guessed.
pub(super) const FIRST_DIGITS: usize = 3;
/// The most positions of a table.
pub(super) const POSITIONS: u64 = 1 << 22;
/// Values below this may be labels of states. Others need a track of their own.
const LABELS: u32 = 64;

pub(super) struct Table<'t> {
    logic: &'t Logic<'t>,
    width: usize,
    digits: usize,
    positions: Solutions<'t>,
    /// In the order of the positions' words; `None` where the function has no small value.
    values: Vec<Option<u32>>,
    _lease: Lease,
}

impl<'t> Table<'t> {
    pub fn new(
        logic: &'t Logic<'t>,
        domain: &Automaton,
        digits: usize,
        mut value_at: impl FnMut(Vec<Int>) -> Result<Option<Int>>,
    ) -> Result<Self> {
        let (numeration, budget, width) = (logic.numeration, logic.budget, domain.tracks);
        let (positions, weights) = (Solutions::of_length(domain, digits, budget)?, numeration.weights(digits + 1));
        if weights.len() <= digits || positions.count()? > POSITIONS as i64 {
            return Err(beyond("the table is too long to learn from"));
        }
        let (mut values, mut lease) = (Vec::new(), budget.lease());
        positions.each_word(|word| {
            budget.spend(24 + 2 * (digits * width) as u64)?;
            let digit = |letter: &u32, track| numeration.digit(*letter as usize, track) as u64;
            let number =
                |track| word.iter().zip(&weights[1..]).map(|(it, weight)| digit(it, track) * weight).sum::<u64>();
            let value = value_at((0..width).map(|track| number(track).into()).collect())?;
            lease.push(&mut values, value.and_then(|value| u32::try_from(value.word()?).ok()))
        })?;
        Ok(Table { logic, width, digits, positions, values, _lease: lease })
    }

    pub fn positions(&self) -> u64 {
        self.values.len() as u64
    }

    /// Guesses from a sample with this many more tracks, to which `add` adds each position.
    fn guess(
        &self,
        more: usize,
        add: impl Fn(&mut Sample, &[u32], u32) -> Result<()>,
    ) -> Result<Option<Rc<Automaton>>> {
        let mut sample = Sample::new(self.logic.numeration, self.width + more, self.digits, self.logic.budget)?;
        let mut values = self.values.iter().copied();
        self.positions
            .each_word(|word| values.next().flatten().map_or(Ok(()), |value| add(&mut sample, word, value)))?;
        Ok(sample.guess()?.map(Rc::new))
    }

    /// A guess at where the value is 0.
    pub fn losing_set(&self) -> Result<Option<Rc<Automaton>>> {
        self.guess(0, |sample, word, value| sample.label(word.iter().copied(), u32::from(value == 0)))
    }

    /// A guess at the graph, with the value on the last track.
    pub fn graph(&self) -> Result<Option<Rc<Automaton>>> {
        // Labels are learned from fewer digits than a track is.
        if let Ok(Some(graph)) = within_reach(self.graph_by_labels())? {
            return Ok(Some(graph));
        }
        let numeration = self.logic.numeration;
        let (stride, weights) = (numeration.letters(self.width)? as u32, numeration.weights(self.digits + 1));
        self.guess(1, |sample, word, value| {
            let mut rest = u64::from(value);
            // A value with more digits is simply not among the words of this length.
            let fits = u32::from(rest < weights[0]);
            let with_value = word.iter().zip(&weights[1..]).map(|(letter, weight)| {
                let digit = rest / weight;
                rest %= weight;
                letter + stride * digit as u32
            });
            sample.label(with_value, fits)
        })
    }

    fn graph_by_labels(&self) -> Result<Option<Rc<Automaton>>> {
        let (logic, numbers) = (self.logic, numbers(Some(self.width)));
        let Some(greatest) = self.values.iter().flatten().copied().max().filter(|it| *it < LABELS) else {
            return Ok(None);
        };
        let labelled = self.guess(0, |sample, word, value| sample.label(word.iter().copied(), value + 1))?;
        let Some(labelled) = labelled else { return Ok(None) };
        let class = |value: u32| {
            let positions = Rc::new(labelled.relabelled(|label| u32::from(label == value + 1), logic.budget)?);
            Ok(Claim::accepted(&positions, &numbers) & Claim::equal(VALUE, Int::new(value.into())))
        };
        let graph = Claim::any((0..=greatest).map(class).collect::<Result<Vec<_>>>()?);
        logic.automaton(&graph, &[&numbers[..], &[VALUE]].concat()).map(Some)
    }
}
