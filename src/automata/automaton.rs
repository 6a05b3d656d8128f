//! Deterministic automata with a flat table of transitions, and a label on each state.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::minimise::minimised;
use super::spelling::{Pending, Spelling};
use super::{Numeration, beyond};
use crate::base::{Budget, Error, Lease, Result};

/// The most transitions of an automaton under construction. Past it, a proof is as good as lost.
const TRANSITIONS: usize = 1 << 24;

/// Always minimal, with its states numbered breadth first from the start, which is state 0. So two
/// automata that give the same labels are equal. A word is accepted unless its label is 0.
#[derive(Debug)]
pub(crate) struct Automaton {
    pub numeration: Numeration,
    pub tracks: usize,
    pub(super) letters: usize,
    /// A row for each state, with the next state for each letter.
    pub(super) next: Vec<u32>,
    pub(super) labels: Vec<u32>,
    /// The state from which nothing is accepted, or a number that is no state.
    pub(super) dead: u32,
    _lease: Lease,
}

/// An automaton as it is guessed or stored. Nothing about it can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub labels: Vec<u32>,
    pub next: Vec<Vec<u32>>,
}

pub(super) fn too_large() -> Error {
    beyond("an automaton of the proof grew too large")
}

impl Automaton {
    /// The automaton whose states are those that `step` reaches from `start`. It gives `None` where
    /// nothing more is accepted.
    pub(super) fn explore<S: Clone + Eq + Hash>(
        (numeration, tracks): (Numeration, usize),
        start: S,
        mut step: impl FnMut(&S, usize) -> Result<Option<S>>,
        label: impl Fn(&S) -> u32,
        budget: &Budget,
    ) -> Result<Automaton> {
        const DEAD: u32 = 1;
        let (letters, mut lease) = (numeration.letters(tracks)?, budget.lease());
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let (mut states, mut next, mut labels) = (vec![Some(start), None], Vec::new(), Vec::new());
        while let Some(state) = states.get_mut(labels.len()).map(Option::take) {
            if states.len() > TRANSITIONS / letters.max(16) {
                return Err(too_large());
            }
            lease.make_room(&mut next, letters)?;
            lease.grow(16 + 3 * size_of::<S>() as u64)?;
            labels.push(state.as_ref().map_or(0, &label));
            let mut live = 0;
            for letter in 0..letters {
                let Some(reached) = state.as_ref().map_or(Ok(None), |state| step(state, letter))? else {
                    next.push(DEAD);
                    continue;
                };
                live += 1;
                next.push(match numbers.entry(reached) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        states.push(Some(new.key().clone()));
                        *new.insert(states.len() as u32 - 1)
                    }
                });
            }
            budget.spend(24 + letters as u64 + 3 * live)?;
        }
        Automaton::new((numeration, tracks), &next, &labels, budget)
    }

    fn new((numeration, tracks): (Numeration, usize), next: &[u32], labels: &[u32], budget: &Budget) -> Result<Self> {
        let (letters, mut lease) = (numeration.letters(tracks)?, budget.lease());
        let (next, labels) = minimised(next, labels, budget)?;
        lease.grow(4 * (next.len() + labels.len()) as u64)?;
        let is_dead = |state: &usize| {
            labels[*state] == 0 && next[state * letters..][..letters].iter().all(|next| *next as usize == *state)
        };
        let dead = (0..labels.len()).find(is_dead).map_or(u32::MAX, |state| state as u32);
        Ok(Automaton { numeration, tracks, letters, next, labels, dead, _lease: lease })
    }

    /// Every tuple of numbers. In a recurrent numeration that is not every word.
    pub(super) fn everything(numeration: Numeration, tracks: usize, budget: &Budget) -> Result<Automaton> {
        Automaton::explore((numeration, tracks), (), |(), _| Ok(Some(())), |()| 1, budget)?.on_numbers(budget)
    }

    /// Without the words that are no numbers.
    pub(super) fn on_numbers(self, budget: &Budget) -> Result<Automaton> {
        if matches!(self.numeration, Numeration::Base(_)) {
            return Ok(self);
        }
        let spelling = Spelling::new(self.numeration, self.tracks, budget)?;
        let step = |(state, pending): &(u32, Pending), letter: usize| {
            Ok(self.step(*state, letter).and_then(|next| Some((next, spelling.step(pending, letter)?))))
        };
        Automaton::explore(self.format(), (0, Spelling::START), step, |(state, _)| self.label(*state), budget)
    }

    /// The automaton of a table, or what keeps it from being one.
    pub fn of(table: &Table, numeration: Numeration, tracks: usize, budget: &Budget) -> Result<Automaton> {
        let (letters, states) = (numeration.letters(tracks)?, table.labels.len());
        let is_row = |row: &Vec<u32>| row.len() == letters && row.iter().all(|next| (*next as usize) < states);
        if states == 0 || table.next.len() != states || !table.next.iter().all(is_row) {
            return Err(beyond(format!("the automaton needs a label and {letters} next states for each state")));
        }
        let automaton = Automaton::new((numeration, tracks), &table.next.concat(), &table.labels, budget)?;
        let automaton = automaton.on_numbers(budget)?;
        // A minimal automaton is blind to leading zeros exactly if they keep it at the start.
        if automaton.next[0] != 0 {
            return Err(beyond("leading zeros change what the automaton says"));
        }
        Ok(automaton)
    }

    pub fn table(&self) -> Table {
        Table { labels: self.labels.clone(), next: self.next.chunks(self.letters).map(<[u32]>::to_vec).collect() }
    }

    /// The same automaton with other labels.
    pub fn relabelled(&self, relabel: impl Fn(u32) -> u32, budget: &Budget) -> Result<Automaton> {
        let labels: Vec<u32> = self.labels.iter().map(|label| relabel(*label)).collect();
        let automaton = Automaton::new(self.format(), &self.next, &labels, budget)?;
        if relabel(0) == 0 { Ok(automaton) } else { automaton.on_numbers(budget) }
    }

    /// The automaton that labels a word with the place, from 1, of the first class that accepts it.
    pub fn classifying(first: &Automaton, others: &[Rc<Automaton>], budget: &Budget) -> Result<Automaton> {
        let classes = || std::iter::once(first).chain(others.iter().map(Rc::as_ref));
        let step = |states: &Vec<u32>, letter: usize| {
            budget.spend(12 + 2 * states.len() as u64)?;
            Ok(Some(classes().zip(states).map(|(class, state)| class.row(*state)[letter]).collect()))
        };
        let label = |states: &Vec<u32>| {
            classes().zip(states).position(|(class, state)| class.label(*state) != 0).map_or(0, |it| it as u32 + 1)
        };
        Automaton::explore(first.format(), vec![0; 1 + others.len()], step, label, budget)
    }

    pub(super) fn format(&self) -> (Numeration, usize) {
        (self.numeration, self.tracks)
    }

    pub fn states(&self) -> usize {
        self.labels.len()
    }

    /// The states from which something is accepted.
    pub fn live_states(&self) -> usize {
        self.states() - usize::from(self.dead != u32::MAX)
    }

    pub fn is_empty(&self) -> bool {
        self.dead == 0
    }

    pub fn is_dead(&self, state: u32) -> bool {
        self.dead == state
    }

    pub fn label(&self, state: u32) -> u32 {
        self.labels[state as usize]
    }

    /// The next state for each letter.
    #[inline]
    pub fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters..][..self.letters]
    }

    /// The next state, unless it is the dead one.
    #[inline]
    pub fn step(&self, state: u32, letter: usize) -> Option<u32> {
        Some(self.next[state as usize * self.letters + letter]).filter(|next| *next != self.dead)
    }

    /// The length of a shortest accepted word.
    pub(super) fn shortest(&self) -> Option<usize> {
        // States are numbered breadth first, so each is first named by a state that is nearest the start.
        let mut depths = vec![0];
        for (state, row) in self.next.chunks(self.letters).enumerate() {
            if self.labels[state] != 0 {
                return Some(depths[state]);
            }
            for next in row {
                if *next as usize == depths.len() {
                    depths.push(depths[state] + 1);
                }
            }
        }
        None
    }
}

impl PartialEq for Automaton {
    fn eq(&self, other: &Automaton) -> bool {
        (self.format(), &self.labels, &self.next) == (other.format(), &other.labels, &other.next)
    }
}
