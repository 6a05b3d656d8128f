//! Learning a sparse losing set, and the numeration that suits it.
//!
//! The lost positions of a large box come from the sieve. In each numeration of a list, an automaton is
//! guessed from those with few digits, and must then predict the others. Only in a numeration that grows
//! as the game's own pattern does will it do so, and only those guesses go on to a proof.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::Grounds;
use super::law::kept;
use super::model::{Model, asked_lengths};
use super::proved::{Outcome, Proved};
use super::sieve::{Crossings, Sieve};
use super::table::FIRST_DIGITS;
use super::within_reach;
use crate::automata::{Automaton, Numeration, Sample, beyond};
use crate::base::{Budget, Result};
use crate::exact::Context;
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;

/// The positions of the first box, as a power of 2; and of the last, for one, two and three numbers.
const FIRST_BOX: usize = 12;
const LAST_BOX: [usize; 3] = [18, 28, 27];
/// At most one in so many may be lost. A dense set is nearly periodic, and then fits many numerations by chance.
const SPARSENESS: [u64; 3] = [32, 16, 4];
/// A guess must predict at least so many lost positions, out to a quarter beyond those that it was made from.
const PREDICTED: usize = 12;
/// The most guesses from one box that go on to a proof. They are mostly one set in related numerations.
const PROOFS: usize = 3;
/// The most lost positions that a guess is made from.
const LEARNED: usize = 1 << 13;

/// The small bases, and the recurrences with small coefficients. The quadratic ones include the periods of
/// continued fractions, and so do the work of Ostrowski's numerations.
fn numerations() -> Vec<Numeration> {
    let quadratic = (1..=9).flat_map(|a| (-a..=a).map(move |b| vec![a, b]));
    let cubic = (1..=3).flat_map(|a| (0..=a).flat_map(move |b| (1..=a).map(move |c| vec![a, b, c])));
    let quartic = [vec![1, 1, 1, 1], vec![1, 0, 0, 1]];
    let recurrent = quadratic.chain(cubic).chain(quartic).filter_map(|it| Numeration::recurrent(&it));
    [2, 3, 5, 6, 7, 10].into_iter().map(Numeration::in_base).chain(recurrent).collect()
}

pub(super) struct SparseLearner<'a> {
    context: Context<'a>,
    question: Question,
    search: Option<Search<'a>>,
}

struct Search<'a> {
    model: Rc<Model>,
    grounds: Grounds,
    crossings: Rc<Crossings>,
    /// The bits of each number of the box, and its sieve until that is done.
    bits: usize,
    sieve: Option<Sieve<'a>>,
    /// The guesses that are still to be proved, the cheapest last.
    pending: Vec<(Rc<Arena<'a>>, Rc<Automaton>)>,
    failed: Vec<Rc<Automaton>>,
}

impl<'a> SparseLearner<'a> {
    pub fn new(context: Context<'a>, question: Question) -> Self {
        SparseLearner { context, question, search: None }
    }

    fn prove(&mut self) -> Result<Known<'a>> {
        let context = self.context;
        let search = kept(&mut self.search, || Search::new(context, &self.question))?;
        search.prove(context.budget())?.into_known(context, Subject::Losing, None)
    }
}

impl<'a> Seeker<'a> for SparseLearner<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        Ok(within_reach(self.prove())?.ok())
    }

    fn reach(&self) -> Option<String> {
        let (arena, _) = self.search.as_ref()?.pending.last()?;
        Some(format!("an automaton in {} fits the lost positions, but was not proved", arena.logic.numeration))
    }
}

impl<'a> Search<'a> {
    fn new(context: Context<'a>, question: &Question) -> Result<Self> {
        let unsuited = || beyond("the game does not suit a sieve");
        let model = Rc::new(Model::with_wins(context.evaluator, &asked_lengths(context.rules(), question)?)?);
        if model.numeration.is_some() {
            return Err(unsuited());
        }
        let arena = Arena::new(&model, Numeration::BINARY, context.budget());
        // A rule that needs no numeration has the same grounds in all.
        let grounds = Grounds::find(&arena, &[], &context.rules().source)?;
        let crossings = Rc::new(Crossings::of(&arena, &grounds)?.ok_or_else(unsuited)?);
        let bits = FIRST_BOX / crossings.width;
        Ok(Search { model, grounds, crossings, bits, sieve: None, pending: Vec::new(), failed: Vec::new() })
    }

    fn prove(&mut self, budget: &'a Budget) -> Result<Proved<'a>> {
        let width = self.crossings.width;
        loop {
            while let Some((arena, guess)) = self.pending.last() {
                let candidate = Candidate { basis: Subject::Losing, automata: vec![Rc::clone(guess)] };
                if let Ok(Outcome::Holds(proved)) = within_reach(Proved::check(arena, &self.grounds, &candidate))? {
                    return Ok(proved);
                }
                self.failed.extend(self.pending.pop().map(|(_, guess)| guess));
            }
            if self.bits * width > LAST_BOX[width - 1] {
                return Err(beyond("no numeration fits the lost positions"));
            }
            let sieve = kept(&mut self.sieve, || Sieve::new(&self.crossings, self.bits, budget))?;
            let lost = sieve.lost()?;
            if lost.len() as u64 * SPARSENESS[width - 1] > sieve.side().pow(width as u32) {
                return Err(beyond("too many positions are lost for a sieve"));
            }
            let mut guesses = guesses(lost, width, sieve.side(), budget)?;
            guesses.retain(|guess| !self.failed.contains(guess));
            // A periodic set fits every numeration, and base 2 is the one that most formulas can be compared in.
            let cost = |it: &Automaton| (it.numeration != Numeration::BINARY, it.states() * it.row(0).len());
            guesses.sort_by_key(|guess| std::cmp::Reverse(cost(guess)));
            guesses.drain(..guesses.len().saturating_sub(PROOFS));
            let with_arena = |guess: Rc<Automaton>| (Rc::new(Arena::new(&self.model, guess.numeration, budget)), guess);
            self.pending = guesses.into_iter().map(with_arena).collect();
            self.sieve = None;
            self.bits += 1;
        }
    }
}

/// The automata that predict the lost positions, which are all those with numbers below `side`.
fn guesses(mut lost: Vec<Vec<u64>>, width: usize, side: u64, budget: &Budget) -> Result<Vec<Rc<Automaton>>> {
    let greatest = |numbers: &Vec<u64>| numbers.iter().copied().max().unwrap_or(0);
    lost.sort_by_key(greatest);
    let below = |bound: u64| lost.partition_point(|numbers| greatest(numbers) < bound);
    let mut guesses = Vec::new();
    for numeration in numerations() {
        let weights = numeration.weights(u64::BITS as usize / 2);
        let leaves_enough = |bound: &u64| {
            bound.saturating_add(bound / 4) <= side
                && below(*bound) <= LEARNED
                && below(*bound) + PREDICTED <= lost.len()
        };
        let Some(first) = weights.iter().position(leaves_enough) else { continue };
        let (learned, predicted) = lost.split_at(below(weights[first]));
        if let Ok(Some(guess)) = within_reach(guess(numeration, &weights[first + 1..], width, learned, budget))?
            && accepts_all(&guess, predicted, budget)?
        {
            guesses.push(Rc::new(guess));
        }
    }
    Ok(guesses)
}

/// From all the lost positions that can be written with places of these weights.
fn guess(
    numeration: Numeration,
    weights: &[u64],
    width: usize,
    lost: &[Vec<u64>],
    budget: &Budget,
) -> Result<Option<Automaton>> {
    if weights.len() < FIRST_DIGITS {
        return Ok(None);
    }
    let mut sample = Sample::new(numeration, width, weights.len(), budget)?;
    let (radix, mut rest) = (numeration.radix() as u64, Vec::new());
    for numbers in lost {
        rest.clone_from(numbers);
        let letter = |weight: &u64| {
            let digit = |number: &mut u64| {
                let digit = *number / weight;
                *number %= weight;
                digit
            };
            rest.iter_mut().rev().map(digit).fold(0, |letter, digit| letter * radix + digit) as u32
        };
        sample.label(weights.iter().map(letter), 1)?;
    }
    sample.guess()
}

fn accepts_all(automaton: &Automaton, positions: &[Vec<u64>], budget: &Budget) -> Result<bool> {
    for numbers in positions.iter().rev() {
        let numbers: Vec<Int> = numbers.iter().copied().map(Int::from).collect();
        let word = automaton.numeration.word(&numbers, 0, budget)?;
        let end = word.into_iter().try_fold(0, |state, letter| automaton.step(state, letter));
        if end.is_none_or(|end| automaton.label(end) == 0) {
            return Ok(false);
        }
    }
    Ok(true)
}
