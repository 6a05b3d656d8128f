//! Automata whose tracks have names: products, complements and projections.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Automaton, Numeration, Var};
use crate::base::{Budget, Result};

/// A set of solutions. One variable may stand for several tracks.
#[derive(Clone)]
pub(super) struct Relation {
    pub automaton: Rc<Automaton>,
    pub vars: Vec<Var>,
}

/// The distinct variables of these relations, ascending.
pub(super) fn joint<'r>(relations: impl IntoIterator<Item = &'r Relation>) -> Vec<Var> {
    let mut vars: Vec<Var> = relations.into_iter().flat_map(|relation| relation.vars.iter().copied()).collect();
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// For each letter on the tracks `all`, what it shows on the tracks `some`.
fn views(numeration: Numeration, all: &[Var], some: &[Var], budget: &Budget) -> Result<Vec<usize>> {
    budget.spend(60 + numeration.letters(all.len())? as u64)?;
    let (radix, mut views) = (numeration.radix(), vec![0]);
    for var in all {
        let worth = some.iter().rev().fold(0, |worth, other| worth * radix + usize::from(other == var));
        views = (0..radix).flat_map(|digit| views.iter().map(move |view| view + digit * worth)).collect();
    }
    Ok(views)
}

impl Relation {
    pub fn new(automaton: Automaton, vars: Vec<Var>) -> Relation {
        Relation { automaton: Rc::new(automaton), vars }
    }

    fn numeration(&self) -> Numeration {
        self.automaton.numeration
    }

    fn views(&self, all: &[Var], budget: &Budget) -> Result<Vec<usize>> {
        views(self.numeration(), all, &self.vars, budget)
    }

    /// The automaton with one track for each of `vars`, which are distinct and include its own.
    pub fn over(&self, vars: &[Var], budget: &Budget) -> Result<Rc<Automaton>> {
        if self.vars == vars {
            return Ok(Rc::clone(&self.automaton));
        }
        let (automaton, views) = (&self.automaton, self.views(vars, budget)?);
        let step = |state: &u32, letter: usize| Ok(automaton.step(*state, views[letter]));
        let wider = Automaton::explore((self.numeration(), vars.len()), 0, step, |it| automaton.label(*it), budget)?;
        Ok(Rc::new(wider.on_numbers(budget)?))
    }

    pub fn not(&self, budget: &Budget) -> Result<Relation> {
        Ok(Relation::new(self.automaton.relabelled(|label| u32::from(label == 0), budget)?, self.vars.clone()))
    }

    pub fn and(&self, other: &Relation, budget: &Budget) -> Result<Relation> {
        let (vars, a, b) = (joint([self, other]), &*self.automaton, &*other.automaton);
        let (ours, theirs) = (self.views(&vars, budget)?, other.views(&vars, budget)?);
        let step = |&(p, q): &(u32, u32), letter: usize| Ok(a.step(p, ours[letter]).zip(b.step(q, theirs[letter])));
        let label = |&(p, q): &(u32, u32)| u32::from(a.label(p) != 0 && b.label(q) != 0);
        Ok(Relation::new(Automaton::explore((self.numeration(), vars.len()), (0, 0), step, label, budget)?, vars))
    }

    pub fn or(&self, other: &Relation, budget: &Budget) -> Result<Relation> {
        let (vars, a, b) = (joint([self, other]), &*self.automaton, &*other.automaton);
        let (ours, theirs) = (self.views(&vars, budget)?, other.views(&vars, budget)?);
        let step = |&(p, q): &(u32, u32), letter: usize| {
            Ok(Some((a.row(p)[ours[letter]], b.row(q)[theirs[letter]])).filter(|next| *next != (a.dead, b.dead)))
        };
        let label = |&(p, q): &(u32, u32)| u32::from(a.label(p) != 0 || b.label(q) != 0);
        let union = Automaton::explore((self.numeration(), vars.len()), (0, 0), step, label, budget)?;
        // Each accepts anything on the tracks that only the other reads.
        let union = if joint([self]) == joint([other]) { union } else { union.on_numbers(budget)? };
        Ok(Relation::new(union, vars))
    }

    /// Whether the two have a common solution. It walks their product, and stops at the first.
    pub fn meets(&self, other: &Relation, budget: &Budget) -> Result<bool> {
        let (vars, a, b) = (joint([self, other]), &*self.automaton, &*other.automaton);
        let (ours, theirs) = (self.views(&vars, budget)?, other.views(&vars, budget)?);
        let (mut seen, mut pending, mut lease) = (FxHashSet::from_iter([(0, 0)]), vec![(0, 0)], budget.lease());
        while let Some((p, q)) = pending.pop() {
            if a.label(p) != 0 && b.label(q) != 0 {
                return Ok(true);
            }
            budget.spend(8 + ours.len() as u64)?;
            let before = seen.len();
            let successors = ours.iter().zip(&theirs).filter_map(|(x, y)| a.step(p, *x).zip(b.step(q, *y)));
            pending.extend(successors.filter(|pair| seen.insert(*pair)));
            lease.grow(32 * (seen.len() - before) as u64)?;
        }
        Ok(false)
    }

    /// The solutions without the `hidden` variables, by the subset construction.
    pub fn hiding(&self, hidden: &[Var], budget: &Budget) -> Result<Relation> {
        let all = joint([self]);
        let kept: Vec<Var> = all.iter().copied().filter(|var| !hidden.contains(var)).collect();
        let guesser = Guesser::new(self, &all, &kept, budget)?;
        let (mut marks, mut mark) = (vec![0u32; self.automaton.states()], 0);
        let (mut reached, mut lease) = (Vec::new(), budget.lease());
        // A state of the result is the index of a set, and whether that accepts.
        let accepts = |set: &[u32]| set.iter().any(|state| self.automaton.label(*state) != 0);
        let mut sets = vec![guesser.starts()];
        let start = (0, accepts(&sets[0]));
        let mut known = FxHashMap::from_iter([(Rc::clone(&sets[0]), start)]);
        let step = |&(index, _): &(usize, bool), letter: usize| {
            mark += 1;
            reached.clear();
            for next in sets[index].iter().flat_map(|state| guesser.successors(*state, letter)) {
                if std::mem::replace(&mut marks[*next as usize], mark) != mark {
                    reached.push(*next);
                }
            }
            budget.spend(8 + (2 * sets[index].len() + 4 * reached.len()) as u64)?;
            reached.sort_unstable();
            if let state @ Some(_) = known.get(&reached[..]).copied() {
                return Ok(state);
            }
            if reached.is_empty() {
                return Ok(None);
            }
            lease.grow(96 + 4 * reached.len() as u64)?;
            let (state, set) = ((sets.len(), accepts(&reached)), Rc::from(&reached[..]));
            known.insert(Rc::clone(&set), state);
            sets.push(set);
            Ok(Some(state))
        };
        let projection = Automaton::explore((self.numeration(), kept.len()), start, step, |it| it.1.into(), budget)?;
        Ok(Relation::new(projection, kept))
    }
}

/// An automaton that guesses the digits of the hidden tracks.
struct Guesser {
    letters: usize,
    /// Where the successors of each state by each letter begin in `successors`.
    offsets: Vec<u32>,
    successors: Vec<u32>,
}

impl Guesser {
    fn new(relation: &Relation, all: &[Var], kept: &[Var], budget: &Budget) -> Result<Guesser> {
        let (automaton, numeration) = (&relation.automaton, relation.numeration());
        let mut guesses = vec![Vec::new(); numeration.letters(kept.len())?];
        for (shown, whole) in views(numeration, all, kept, budget)?.into_iter().zip(relation.views(all, budget)?) {
            guesses[shown].push(whole);
        }
        budget.afford(8 * automaton.next.len() as u64)?;
        let (mut offsets, mut successors) = (vec![0], Vec::new());
        for state in 0..automaton.states() as u32 {
            budget.spend(automaton.letters as u64)?;
            for letters in &guesses {
                successors.extend(letters.iter().filter_map(|letter| automaton.step(state, *letter)));
                offsets.push(successors.len() as u32);
            }
        }
        Ok(Guesser { letters: guesses.len(), offsets, successors })
    }

    #[inline]
    fn successors(&self, state: u32, letter: usize) -> &[u32] {
        let cell = state as usize * self.letters + letter;
        &self.successors[self.offsets[cell] as usize..self.offsets[cell + 1] as usize]
    }

    /// A hidden number may be longer than the others, so it may have begun while they show zeros.
    fn starts(&self) -> Rc<[u32]> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([0]), vec![0]);
        while let Some(state) = pending.pop() {
            pending.extend(self.successors(state, 0).iter().filter(|next| seen.insert(**next)));
        }
        let mut starts: Vec<u32> = seen.into_iter().collect();
        starts.sort_unstable();
        starts.into()
    }
}
