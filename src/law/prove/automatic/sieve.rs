//! The lost positions of a large box, for a game in which they are few. It only feeds guesses.
//!
//! Positions are visited by their total. One that still stands is lost, and crosses out all that can move
//! to it. The box is a bitmap in Z-order, which is the order of the words in base 2, and so a tree with a
//! level for each digit. The automaton of the moves walks down that tree, and skips what is crossed out
//! already. A lost position therefore costs about the outline of its region, however many moves there are.

use std::rc::Rc;

use super::arena::{Arena, Candidate, orders};
use super::grounds::Grounds;
use super::measures::Measure;
use super::model::slot;
use crate::automata::{Automaton, Claim, Var, beyond};
use crate::base::{Budget, Lease, Result};
use crate::law::Subject;

/// The most numbers of a position. The lowest digits of all of them make up the 6 bits of a place in a word.
const WIDTH: usize = 3;
const WORD_BITS: usize = 6;
/// With more lost positions than this, an ordinary table is as good.
const MOST_LOST: usize = 1 << 15;

/// What the sieve needs of a game, in base 2.
pub(super) struct Crossings {
    pub width: usize,
    /// The positions that are out of the question whatever else is lost: unsorted, illegal or won outright.
    excluded: Rc<Automaton>,
    /// A position, and one that it can move to.
    moves: Rc<Automaton>,
    symmetric: bool,
    /// No move leaves a box. Otherwise only the positions with a small total can be trusted.
    stays_in_box: bool,
}

impl Crossings {
    /// If play stays on one kind of position, never splits it, and lowers its total.
    pub fn of(arena: &Arena, grounds: &Grounds) -> Result<Option<Crossings>> {
        let is_plain = arena.model.stages.len() == 1 && arena.model.basis(Subject::Losing) == Subject::Losing;
        if !is_plain || grounds.stride != 1 || grounds.measures != [Measure::Total] {
            return Ok(None);
        }
        let (logic, numbers) = (&arena.logic, arena.numbers(0));
        let (width, symmetric) = (numbers.len(), arena.model.symmetric);
        if !(1..=WIDTH).contains(&width) {
            return Ok(None);
        }
        let target: Vec<Var> = (0..width).map(|place| slot(8, place)).collect();
        let mut ways = Vec::new();
        for way in arena.moves(0)? {
            for part in way.odd_parts() {
                let is_target = Claim::all(part.vars.iter().zip(&target).map(|(a, b)| Claim::equal(*a, *b)));
                ways.push((way.claim.clone() & is_target).about(&[&numbers[..], &target].concat()));
            }
        }
        let moves = arena.in_any_order(0, &Claim::any(ways), &target)?;
        let none_lost =
            Candidate { basis: Subject::Losing, automata: vec![logic.automaton(&Claim::truth(false), &numbers)?] };
        let mut excluded = !grounds.domain(arena, 0) | arena.is_won(0, &none_lost)?;
        if symmetric {
            excluded = excluded | Claim::any(numbers.windows(2).map(|pair| Claim::less(pair[1], pair[0])));
        }
        let rises = Measure::Greatest.is_lower(&(0, numbers.clone()), &(0, target.clone()));
        Ok(Some(Crossings {
            width,
            excluded: logic.automaton(&excluded, &numbers)?,
            moves: logic.automaton(&moves, &[numbers, target].concat())?,
            symmetric,
            stays_in_box: !logic.is_possible(&(moves & rises))?,
        }))
    }
}

pub(super) struct Sieve<'a> {
    crossings: Rc<Crossings>,
    bitmap: Bitmap<'a>,
    /// Each number with its bits spread out, so that those of the other numbers fit between them.
    spread: Vec<usize>,
    masks: Masks,
    /// The total of the positions that are visited next.
    total: usize,
    lost: Vec<Vec<u64>>,
}

/// For each state of an automaton, and the lowest digits of a target: the places in a word that it accepts.
type Masks = Vec<[Option<u64>; 1 << WORD_BITS]>;

impl<'a> Sieve<'a> {
    /// For the positions whose numbers have this many bits, which together are at least 6.
    pub fn new(crossings: &Rc<Crossings>, bits: usize, budget: &'a Budget) -> Result<Self> {
        let width = crossings.width;
        let mut bitmap = Bitmap::new(width, bits, budget)?;
        let states = crossings.moves.states().max(crossings.excluded.states());
        bitmap.lease.grow((states * size_of::<[Option<u64>; 1 << WORD_BITS]>() + (8 << bits)) as u64)?;
        budget.spend((bits << bits) as u64)?;
        let masks = || vec![[None; 1 << WORD_BITS]; states];
        bitmap.cross_out(&mut Walk { automaton: &crossings.excluded, masks: &mut masks(), target: 0 }, 0, 0, 0)?;
        let spread = |number: usize| (0..bits).map(|bit| (number >> bit & 1) << (bit * width)).sum();
        let spread = (0..1 << bits).map(spread).collect();
        Ok(Sieve { crossings: Rc::clone(crossings), bitmap, spread, masks: masks(), total: 0, lost: Vec::new() })
    }

    /// The lost positions that it gives are all those whose numbers are below this.
    pub fn side(&self) -> u64 {
        (self.spread.len() / if self.crossings.stays_in_box { 1 } else { self.crossings.width }) as u64
    }

    /// After running out of steps, it carries on.
    pub fn lost(&mut self) -> Result<Vec<Vec<u64>>> {
        let (width, side) = (self.crossings.width, self.side());
        while self.total <= width * (side as usize - 1) {
            self.visit(&mut [0; WIDTH], 0, self.total, 0)?;
            self.total += 1;
        }
        Ok(self.lost.iter().filter(|numbers| numbers.iter().all(|it| *it < side)).cloned().collect())
    }

    /// Visits the positions whose numbers from this place on add up to `rest`. `cell` holds the earlier ones.
    fn visit(&mut self, numbers: &mut [usize; WIDTH], place: usize, rest: usize, cell: usize) -> Result<()> {
        let (later, last) = (self.crossings.width - place - 1, self.spread.len() - 1);
        let most = if self.crossings.symmetric { rest / (later + 1) } else { rest };
        let range = rest.saturating_sub(later * last)..most.min(last) + 1;
        self.bitmap.budget.spend(2 + range.len() as u64)?;
        for number in range {
            numbers[place] = number;
            let cell = cell | self.spread[number] << place;
            // Nearly all the time goes here, so a position that is crossed out costs no further call.
            let is_crossed = later <= 1 && self.bitmap.has(cell | self.spread[rest - number] << (place + 1));
            match later {
                _ if is_crossed => {}
                0 => self.record(&numbers[..=place], cell)?,
                _ => self.visit(numbers, place + 1, rest - number, cell)?,
            }
        }
        Ok(())
    }

    fn record(&mut self, numbers: &[usize], cell: usize) -> Result<()> {
        if self.lost.len() >= MOST_LOST {
            return Err(beyond("too many positions are lost for a sieve"));
        }
        let mut arrangements = if self.crossings.symmetric { orders(numbers) } else { vec![numbers.to_vec()] };
        arrangements.sort_unstable();
        arrangements.dedup();
        for numbers in &arrangements {
            let target = numbers.iter().enumerate().map(|(place, it)| self.spread[*it] << place).sum();
            self.bitmap.cross_out(
                &mut Walk { automaton: &self.crossings.moves, masks: &mut self.masks, target },
                0,
                0,
                0,
            )?;
        }
        self.bitmap.words[cell >> WORD_BITS] |= 1 << (cell % 64);
        self.lost.extend(arrangements.iter().map(|numbers| numbers.iter().map(|it| *it as u64).collect()));
        Ok(())
    }
}

/// An automaton that reads a position, and then perhaps a fixed `target`, which is given as a cell.
struct Walk<'w> {
    automaton: &'w Automaton,
    masks: &'w mut Masks,
    target: usize,
}

struct Bitmap<'a> {
    width: usize,
    words: Vec<u64>,
    /// For each level of the tree above the words, whether each node is crossed out altogether.
    full: Vec<Vec<bool>>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Bitmap<'a> {
    fn new(width: usize, bits: usize, budget: &'a Budget) -> Result<Self> {
        let levels = bits - WORD_BITS / width;
        let mut lease = budget.lease();
        lease.grow(9 << (levels * width))?;
        let full = (0..levels).map(|level| vec![false; 1 << (level * width)]).collect();
        Ok(Bitmap { width, words: vec![0; 1 << (levels * width)], full, budget, lease })
    }

    fn has(&self, cell: usize) -> bool {
        self.words[cell >> WORD_BITS] >> (cell % 64) & 1 == 1
    }

    fn is_full(&self, level: usize, node: usize) -> bool {
        self.full.get(level).map_or_else(|| self.words[node] == u64::MAX, |full| full[node])
    }

    /// The letter of a cell and a target at the digit that is so many bits up.
    fn letter(&self, cell: usize, target: usize, shift: usize) -> usize {
        let mask = (1 << self.width) - 1;
        (cell >> shift & mask) | (target >> shift & mask) << self.width
    }

    /// Crosses out the cells under a node that the walk accepts from this state.
    fn cross_out(&mut self, walk: &mut Walk, level: usize, node: usize, state: u32) -> Result<()> {
        if level == self.full.len() {
            self.words[node] |= self.mask(walk, state)?;
            return Ok(());
        }
        self.budget.spend(2 << self.width)?;
        let digits = walk.target >> (WORD_BITS + (self.full.len() - level - 1) * self.width);
        let mut is_full = true;
        for child in node << self.width..(node + 1) << self.width {
            if self.is_full(level + 1, child) {
                continue;
            }
            if let Some(next) = walk.automaton.step(state, self.letter(child, digits, 0)) {
                self.cross_out(walk, level + 1, child, next)?;
            }
            is_full &= self.is_full(level + 1, child);
        }
        self.full[level][node] = is_full;
        Ok(())
    }

    fn mask(&self, walk: &mut Walk, state: u32) -> Result<u64> {
        let (automaton, target) = (walk.automaton, walk.target % 64);
        let known = &mut walk.masks[state as usize][target];
        if let Some(mask) = known {
            return Ok(*mask);
        }
        self.budget.spend(256)?;
        let accepts = |cell: &usize| {
            let mut shifts = (0..WORD_BITS).step_by(self.width).rev();
            let end = shifts.try_fold(state, |state, shift| automaton.step(state, self.letter(*cell, target, shift)));
            end.is_some_and(|end| automaton.label(end) != 0)
        };
        Ok(*known.insert((0..64).filter(accepts).map(|cell| 1 << cell).sum()))
    }
}
