//! Games on tuples whose moves run along lines, as in Wythoff's game.

use super::linear::Linear;
use super::symbolic::{self, Leaf, Left};
use super::term::{Atom, Term};
use crate::base::Budget;
use crate::number::Int;
use crate::rules::syntax::{Expr, Form, Op, Pattern, Statement};
use crate::rules::{Rules, next_arrangement};

/// Under `symmetric` a step stands for all its arrangements, and longer tuples have too many.
const LONGEST: usize = 7;

/// What is taken from each coordinate.
type Step = Vec<usize>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Lines {
    /// A move takes any positive multiple of one of these.
    pub rays: Vec<Step>,
    /// Or one of these, once.
    pub hops: Vec<Step>,
}

impl Lines {
    /// The moves from tuples of this length whose numbers fit in words, in a rule that has no
    /// `legal` statement for them.
    pub fn of(rules: &Rules, length: usize, budget: &Budget) -> Option<Lines> {
        let mut lines = (length <= LONGEST).then(Lines::default)?;
        for statement in rules.moves.iter().filter(|statement| statement.pattern.fits(Some(length))) {
            let leaves = symbolic::leaves(&on_a_pair(statement)?, rules, budget)?;
            Leaf::grouped(&leaves).iter().try_for_each(|paths| lines.add(paths, length, Linear { budget }))?;
        }
        for steps in [&mut lines.rays, &mut lines.hops] {
            for mut step in steps.clone().into_iter().filter(|_| rules.symmetric) {
                step.sort_unstable();
                steps.push(step.clone());
                while next_arrangement(&mut step) {
                    steps.push(step.clone());
                }
            }
            steps.sort_unstable();
            steps.dedup();
        }
        Some(lines)
    }

    fn add(&mut self, paths: &[&Leaf], length: usize, linear: Linear) -> Option<()> {
        let Left::Tuple(left) = &paths[0].left else { return None };
        let coordinates: Vec<Term> =
            (0..length).map(|index| index.checked_sub(1).map_or(Atom::Heap, Atom::Other).into()).collect();
        let taken: Vec<Term> = coordinates.iter().zip(left).map(|(before, after)| before - after).collect();
        let step: Vec<Int> = taken.iter().map(Term::content).collect();
        // All amounts must be multiples of one term, which counts the steps.
        let count = taken.iter().zip(&step).find(|(_, step)| **step > 0).map(|(amount, step)| amount.shrunk(step))?;
        let outer_loops = length.saturating_sub(2);
        let is_ray = count.summands().any(|(atom, slope, _)| *atom == Atom::Other(outer_loops + 1) && slope.abs() == 1);
        let in_words = coordinates.iter().map(|coordinate| &Term::from(largest()) - coordinate);
        let moves: Vec<Term> = left.iter().cloned().chain(in_words).chain([&count - 1]).collect();
        let is_exact = left.len() == length
            && taken.iter().zip(&step).all(|(amount, step)| *amount == count.times(step))
            && (is_ray || count.as_constant().is_some())
            && paths.iter().all(|path| path.loops == outer_loops + usize::from(is_ray))
            && Linear::is_affine(&count)
            && !linear.meets(&[-&count], paths)?
            && linear.covers(&moves, paths)?;
        is_exact.then_some(())?;
        let steps = if is_ray { &mut self.rays } else { &mut self.hops };
        steps.push(step.iter().map(Int::to_usize).collect::<Option<_>>()?);
        Some(())
    }
}

fn largest() -> Int {
    Int::new(i64::MAX)
}

/// A symbolic run knows two coordinates. The others become the variables of outer loops over all
/// words, which leaves every variable at its index.
fn on_a_pair(Statement { pattern, body }: &Statement) -> Option<Statement> {
    let (span, (first, others)) = (body.span, pattern.names.split_at(pattern.names.len().min(2)));
    let ends = [Int::ZERO, largest()].map(|end| Expr::number(end, span));
    let words = Expr::new(Op::Range { includes_last: true }, ends.into(), span);
    let in_a_loop = |body, _| Expr::new(Op::For(Pattern::heap(span)), vec![words.clone(), body], span);
    (pattern.form == Form::Fixed).then(|| Statement {
        pattern: Pattern { names: first.to_vec(), ..pattern.clone() },
        body: others.iter().fold(body.clone(), in_a_loop),
    })
}
