//! Take-and-break games, whether they are written as a code or as moves.
//!
//! The ways to leave some parts fall into a few cells: which parts are empty, and whether two are
//! equal. A rule has this shape if its moves fill each cell or keep out of it altogether.

use super::linear::Linear;
use super::symbolic::{self, Leaf, Left};
use super::term::{Atom, Term};
use crate::base::{Budget, limits};
use crate::number::{Int, Interval, first_true};
use crate::rules::Rules;
use crate::rules::syntax::Statement;

/// A game in which a move takes counters from a heap and leaves the rest in up to three heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TakeAndBreak {
    /// Bit j of `digits[i]` lets a move take i and leave exactly j non-empty heaps, for j up to 3.
    /// Digit 0 has only bits 2 and 3.
    pub digits: Vec<u8>,
    /// A split in two must give unequal heaps, as in Grundy's game.
    pub unequal: bool,
}

/// For each amount taken, a set of cells: bit j for j non-empty heaps, with equal pairs apart.
#[derive(Default)]
struct Cells {
    filled: Vec<u8>,
    touched: Vec<u8>,
}

const UNEQUAL_PAIR: u8 = 1 << 2;
const EQUAL_PAIR: u8 = 1 << 4;

impl TakeAndBreak {
    /// The game of these moves from heaps, in a rule without `legal` heaps.
    pub fn of<'a>(
        statements: impl Iterator<Item = &'a Statement>,
        rules: &Rules,
        budget: &Budget,
    ) -> Option<TakeAndBreak> {
        let mut cells = Cells::default();
        for statement in statements.filter(|statement| statement.pattern.fits(None)) {
            let leaves = symbolic::leaves(statement, rules, budget)?;
            for group in Leaf::grouped(&leaves) {
                let Left::Sum(parts) = &group[0].left else { return None };
                cells.add(parts, &group, Linear { budget })?;
            }
        }
        let pairs = |digit: &u8| digit & (UNEQUAL_PAIR | EQUAL_PAIR);
        let unequal = cells.filled.iter().any(|digit| pairs(digit) == UNEQUAL_PAIR);
        let wanted = if unequal { UNEQUAL_PAIR } else { UNEQUAL_PAIR | EQUAL_PAIR };
        let is_uniform = cells.filled.iter().all(|digit| pairs(digit) == 0 || pairs(digit) == wanted);
        // Taking nothing without a split would be a cycle.
        let is_code = cells.filled == cells.touched && is_uniform && cells.filled.first()? & 0b11 == 0;
        is_code
            .then(|| TakeAndBreak { digits: cells.filled.iter().map(|digit| digit & !EQUAL_PAIR).collect(), unequal })
    }

    pub fn splits(&self) -> bool {
        self.digits.iter().any(|digit| *digit >= 4)
    }
}

impl Cells {
    fn mark(&mut self, take: &Int, cell: u8, region: &[Term], paths: &[&Leaf], linear: Linear) -> Option<()> {
        let take = take.to_usize().filter(|take| *take <= limits::CODE_DIGITS)?;
        for cells in [&mut self.filled, &mut self.touched] {
            cells.resize(cells.len().max(take + 1), 0);
        }
        if linear.meets(region, paths)? {
            self.touched[take] |= cell;
            self.filled[take] |= if linear.covers(region, paths)? { cell } else { 0 };
        }
        Some(())
    }

    fn add(&mut self, parts: &[Term], paths: &[&Leaf], linear: Linear) -> Option<()> {
        if parts.is_empty() {
            return self.add_whole_heaps(paths, linear);
        }
        let take = parts.iter().fold(Term::heap(), |rest, part| &rest - part).as_constant()?;
        if parts.len() > 3 || paths.iter().any(|path| path.loops != parts.len() - 1) || !reaches_every_split(parts) {
            return None;
        }
        let mut order: Vec<usize> = (0..parts.len()).collect();
        loop {
            let ascending: Vec<&Term> = order.iter().map(|index| &parts[*index]).collect();
            for empty in 0..=parts.len() {
                let (zeros, heaps) = ascending.split_at(empty);
                let mut region: Vec<Term> = zeros.iter().flat_map(|part| [Term::clone(part), -*part]).collect();
                region.extend(heaps.first().map(|least| *least - 1));
                region.extend(heaps.windows(2).map(|pair| pair[1] - pair[0]));
                if let [smaller, larger] = heaps {
                    self.mark(&take, EQUAL_PAIR, &[&region[..], &[*smaller - *larger]].concat(), paths, linear)?;
                    region.push(&(*larger - *smaller) - 1);
                }
                self.mark(&take, 1 << heaps.len(), &region, paths, linear)?;
            }
            if !crate::rules::next_arrangement(&mut order) {
                return Some(());
            }
        }
    }

    /// Moves to `[]`, which must be from a few small heaps.
    fn add_whole_heaps(&mut self, paths: &[&Leaf], linear: Linear) -> Option<()> {
        let heaps = Interval::new(Int::ZERO, Int::from_usize(limits::CODE_DIGITS + 1));
        let above = |heap: &Int| &Term::heap() - &heap.clone().into();
        let first = |test: &dyn Fn(&Int) -> bool| first_true(&heaps, |heap| Ok(test(heap))).ok().flatten();
        let end = first(&|heap| linear.meets(&[above(heap)], paths) == Some(false))?;
        let start =
            first(&|heap| linear.meets(&[Term::heap(), -&above(heap)], paths) != Some(false)).unwrap_or(end.clone());
        paths.iter().all(|path| path.loops == 0).then_some(())?;
        Interval::new(start, end - 1)
            .iter()
            .try_for_each(|heap| self.mark(&heap, 1, &[above(&heap), -&above(&heap)], paths, linear))
    }
}

/// Whether the loops' variables can be solved for, one by one and in whole numbers, from any parts.
fn reaches_every_split(parts: &[Term]) -> bool {
    let mut unsolved: Vec<Atom> = (1..parts.len()).map(Atom::Other).collect();
    let mut solve = |part: &Term| {
        let unknowns: Vec<_> = part.summands().filter(|(atom, ..)| unsolved.contains(atom)).collect();
        if let [(atom, coefficient, _)] = &unknowns[..]
            && coefficient.abs() == 1
        {
            unsolved.retain(|it| it != *atom);
        }
    };
    parts.iter().cycle().take(2 * parts.len()).for_each(&mut solve);
    unsolved.is_empty() && parts.iter().all(Linear::is_affine)
}
