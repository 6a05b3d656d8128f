//! A law that a finite automaton can read off a list, from the class of each item: its parity, say.
//!
//! The automaton is learnt from the sample by evidence-driven state merging (Lang, Pearlmutter and Price). It is
//! learnt from the shorter lists, and must then give the longest, which one that only counts up to some bound cannot.

use rustc_hash::FxHashMap;

use super::{Guess, Material};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::law::find::synthesis::UNDEFINED;
use crate::law::find::synthesis::lists::each_arrangement;
use crate::number::{Int, IntSet};
use crate::rules::expression::{call, name, tuple};
use crate::rules::syntax::Expr;

const EXAMPLES: usize = 4096;
/// The greatest cost of the list that is read.
const LIST_COST: u32 = 4;
const CLASSES: usize = 8;
const STATES: usize = 20;
/// How many readings of the sample an automaton is sought for.
const ATTEMPTS: usize = 24;
/// There must be so many distinct words for each transition.
const WORDS_PER_TRANSITION: usize = 4;
/// One word in so many is held back.
const HELD_BACK: usize = 6;

const NONE: u32 = u32::MAX;

/// The sample as words, none of which has two targets.
struct Reading {
    /// Shortest first.
    words: Vec<(Vec<i32>, i32)>,
    class: Expr,
    list: Expr,
    /// Less is better.
    rank: usize,
}

#[derive(Clone, Copy)]
struct State {
    next: [u32; CLASSES],
    /// `UNDEFINED` if no word ends here.
    target: i32,
    /// How many words pass through.
    weight: u32,
}

pub(super) fn fit(material: &mut Material) -> Result<Vec<Guess>> {
    let budget = material.budget;
    let examples = material.examples(EXAMPLES)?;
    if examples.rows.iter().any(|row| row.target >= STATES as i32) {
        return Ok(Vec::new());
    }
    let mut lease = budget.lease();
    lease.grow((80 * (ATTEMPTS + 16) * examples.len()) as u64)?;
    let mut readings: Vec<Reading> = Vec::new();
    each_arrangement(&examples, LIST_COST, budget, |arrangement| {
        let mut targets: FxHashMap<Vec<i32>, i32> = FxHashMap::default();
        let mut word = Vec::new();
        for (example, row) in examples.rows.iter().enumerate() {
            budget.spend(30)?;
            if !arrangement.word(example, &mut word) || word.iter().any(|class| !(0..CLASSES as i32).contains(class)) {
                return Ok(());
            }
            match targets.get(&word) {
                Some(target) if *target != row.target => return Ok(()),
                Some(_) => {}
                None => drop(targets.insert(word.clone(), row.target)),
            }
        }
        budget.spend(60 * targets.len() as u64)?;
        let mut words: Vec<(Vec<i32>, i32)> = targets.into_iter().collect();
        words.sort_unstable_by(|a, b| (a.0.len(), a).cmp(&(b.0.len(), b)));
        let (class, list) = arrangement.exprs();
        // The fewer distinct words, the more it says that none has two targets.
        readings.push(Reading { rank: words.len() * (4 + arrangement.cost as usize), words, class, list });
        readings.sort_by_key(|reading| reading.rank);
        readings.truncate(ATTEMPTS);
        Ok(())
    })?;
    let mut guesses = Vec::new();
    for reading in readings {
        if let Some(states) = learnt(&reading.words, budget)? {
            let classes = classes(&reading.words);
            guesses.push((states.len() * classes, formula(&reading, &states, classes, examples.domain.subject)));
        }
    }
    guesses.sort_by_key(|(size, _)| *size);
    Ok(guesses.into_iter().map(|(_, expr)| Guess { kind: "automaton", expr }).collect())
}

fn classes(words: &[(Vec<i32>, i32)]) -> usize {
    words.iter().flat_map(|(word, _)| word).max().map_or(1, |greatest| *greatest as usize + 1)
}

fn formula(reading: &Reading, states: &[State], classes: usize, subject: Subject) -> Expr {
    let table = tuple(states.iter().flat_map(|state| state.next[..classes].iter().copied()));
    let next = table.item(Expr::from(classes) * name("s") + &reading.class);
    let last = call("scan", [tuple([next.for_each(&["x"], &reading.list).with("s", 0.into())])]).item(-1);
    match subject {
        Subject::Values => tuple(states.iter().map(|state| state.target)).item(last),
        Subject::Losing => {
            let lost = (0..states.len()).filter(|state| states[*state].target == 1);
            last.is_among(&lost.map(Int::from_usize).collect::<IntSet>())
        }
    }
}

/// A small automaton that gives every word its target. It starts at state 0.
fn learnt(words: &[(Vec<i32>, i32)], budget: &Budget) -> Result<Option<Vec<State>>> {
    let longest = words.get(words.len() - words.len() / HELD_BACK).map_or(0, |(word, _)| word.len());
    let training = &words[..words.partition_point(|(word, _)| word.len() < longest)];
    let mut merger = Merger::new(training);
    budget.spend(20 * merger.states.len() as u64)?;
    let most = STATES.min(words.len() / (WORDS_PER_TRANSITION * classes(words)));
    let Some(states) = merger.run(most, budget)? else { return Ok(None) };
    let end = |word: &[i32]| word.iter().fold(0, |state, class| states[state].next[*class as usize] as usize);
    Ok(words.iter().all(|(word, target)| states[end(word)].target == *target).then_some(states))
}

/// The tree of the words' prefixes, whose states are folded one by one into the few that are kept.
struct Merger {
    states: Vec<State>,
    /// What the present merge has overwritten.
    undo: Vec<(u32, State)>,
}

impl Merger {
    fn new(words: &[(Vec<i32>, i32)]) -> Merger {
        let blank = State { next: [NONE; CLASSES], target: UNDEFINED, weight: 0 };
        let mut states = vec![blank];
        for (word, target) in words {
            let mut at = 0;
            for class in word.iter().map(|class| *class as usize) {
                if states[at].next[class] == NONE {
                    states[at].next[class] = states.len() as u32;
                    states.push(blank);
                }
                at = states[at].next[class] as usize;
                states[at].weight += 1;
            }
            states[at].target = *target;
        }
        Merger { states, undo: Vec::new() }
    }

    /// `None` if it needs more than `most` states.
    fn run(&mut self, most: usize, budget: &Budget) -> Result<Option<Vec<State>>> {
        let mut kept = vec![0];
        while let Some((parent, class)) = self.busiest_exit(&kept) {
            let mut best = None;
            for &into in &kept {
                let evidence = self.merge(parent, class, into);
                budget.spend(10 + 8 * self.undo.len() as u64)?;
                if evidence > best.map(|(evidence, _)| evidence) {
                    best = evidence.map(|evidence| (evidence, into));
                }
                while let Some((index, state)) = self.undo.pop() {
                    self.states[index as usize] = state;
                }
            }
            match best {
                Some((_, into)) => drop(self.merge(parent, class, into)),
                None if kept.len() >= most => return Ok(None),
                None => kept.push(self.states[parent as usize].next[class]),
            }
            self.undo.clear();
        }
        // A transition that no word takes stays where it is.
        let renumbered = |(own, index): (usize, &u32)| {
            let state = self.states[*index as usize];
            let next = state.next.map(|next| kept.iter().position(|it| *it == next).unwrap_or(own) as u32);
            State { next, target: if state.target == UNDEFINED { 0 } else { state.target }, ..state }
        };
        Ok(Some(kept.iter().enumerate().map(renumbered).collect()))
    }

    /// The transition out of the kept states that most words take.
    fn busiest_exit(&self, kept: &[u32]) -> Option<(u32, usize)> {
        let exits = kept.iter().flat_map(|parent| (0..CLASSES).map(move |class| (*parent, class)));
        let child = |(parent, class): (u32, usize)| self.states[parent as usize].next[class];
        let exits = exits.filter(|exit| child(*exit) != NONE && !kept.contains(&child(*exit)));
        exits.max_by_key(|exit| self.states[child(*exit) as usize].weight)
    }

    /// Leads a transition to a kept state, and tells how many targets then agree. `None` if two conflict.
    fn merge(&mut self, parent: u32, class: usize, into: u32) -> Option<u32> {
        let child = std::mem::replace(&mut self.changed(parent).next[class], into);
        self.fold(child, into)
    }

    fn fold(&mut self, from: u32, into: u32) -> Option<u32> {
        let source = self.states[from as usize];
        let state = self.changed(into);
        state.weight += source.weight;
        let mut evidence = match (source.target, state.target) {
            (UNDEFINED, _) => 0,
            (target, UNDEFINED) => {
                state.target = target;
                0
            }
            (ours, theirs) => (ours == theirs).then_some(1)?,
        };
        for (class, next) in source.next.into_iter().enumerate().filter(|(_, next)| *next != NONE) {
            match self.states[into as usize].next[class] {
                NONE => self.states[into as usize].next[class] = next,
                known => evidence += self.fold(next, known)?,
            }
        }
        Some(evidence)
    }

    fn changed(&mut self, index: u32) -> &mut State {
        self.undo.push((index, self.states[index as usize]));
        &mut self.states[index as usize]
    }
}
