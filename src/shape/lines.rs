//! Games on pairs whose moves run along lines, as in Wythoff's game.

use super::linear::Linear;
use super::symbolic::{self, Leaf, Left};
use super::term::{Atom, Term};
use crate::base::Budget;
use crate::rules::Rules;
use crate::rules::syntax::Form;

/// What is taken from the two coordinates.
type Step = [usize; 2];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Lines {
    /// A move takes any positive multiple of one of these.
    pub rays: Vec<Step>,
    /// Or one of these, once.
    pub hops: Vec<Step>,
}

impl Lines {
    /// For a rule without `legal` pairs.
    pub fn of(rules: &Rules, budget: &Budget) -> Option<Lines> {
        let mut lines = Lines::default();
        for statement in rules.moves.iter().filter(|statement| statement.pattern.fits(Some(2))) {
            let leaves =
                symbolic::leaves(statement, rules, budget).filter(|_| statement.pattern.form == Form::Fixed)?;
            Leaf::grouped(&leaves).iter().try_for_each(|paths| lines.add(paths, Linear { budget }))?;
        }
        for steps in [&mut lines.rays, &mut lines.hops] {
            let mirrored: Vec<Step> = steps.iter().filter(|_| rules.symmetric).map(|[a, b]| [*b, *a]).collect();
            steps.extend(mirrored);
            steps.sort_unstable();
            steps.dedup();
        }
        Some(lines)
    }

    fn add(&mut self, paths: &[&Leaf], linear: Linear) -> Option<()> {
        let Left::Tuple(left) = &paths[0].left else { return None };
        let [a, b] = &left[..] else { return None };
        let taken = [&Term::heap() - a, &Term::from(Atom::Other(0)) - b];
        let step = taken.each_ref().map(Term::content);
        // Both amounts must be multiples of one term, which counts the steps.
        let count = taken.iter().zip(&step).find(|(_, step)| **step > 0).map(|(amount, step)| amount.shrunk(step))?;
        let is_ray = count.summands().any(|(atom, slope, _)| *atom == Atom::Other(1) && slope.abs() == 1);
        let (on_board, is_backwards) = ([a.clone(), b.clone()], [-&count]);
        let is_exact = taken.iter().zip(&step).all(|(amount, step)| *amount == count.times(step))
            && (is_ray || count.as_constant().is_some())
            && paths.iter().all(|path| path.loops == usize::from(is_ray))
            && Linear::is_affine(&count)
            && !linear.meets(&is_backwards, paths)?
            && linear.covers(&[&on_board[..], &[&count - 1]].concat(), paths)?;
        let steps = if is_ray { &mut self.rays } else { &mut self.hops };
        is_exact.then_some(())?;
        steps.push([step[0].to_usize()?, step[1].to_usize()?]);
        Some(())
    }
}
