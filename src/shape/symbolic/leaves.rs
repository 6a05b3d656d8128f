//! The ends of a statement's paths, left unsolved, for shapes with several unknowns.

use super::values::Symbol;
use super::{MOST_PATHS, Place, Run};
use crate::base::Budget;
use crate::rules::syntax::{Expr, Op, Statement};
use crate::rules::{Rules, Value};
use crate::shape::isolate::Facts;
use crate::shape::term::{Atom, Term};

/// A move for each value of the unknowns that meets the facts. The heap, or a pair's first
/// coordinate, is `Heap`; the second is `Other(0)`; and the loops' variables are `Other(1)` on.
#[derive(Debug)]
pub(in crate::shape) struct Leaf {
    pub facts: Facts,
    pub loops: usize,
    pub left: Left,
}

#[derive(Debug, PartialEq)]
pub(in crate::shape) enum Left {
    /// Of heaps.
    Sum(Vec<Term>),
    Tuple(Vec<Term>),
}

/// The leaves of a statement on heaps or pairs that cannot fail.
pub(in crate::shape) fn leaves(statement: &Statement, rules: &Rules, budget: &Budget) -> Option<Vec<Leaf>> {
    let mut run = Run { leaves: Some(Vec::new()), ..Run::new(rules, budget) };
    let coordinates = [Atom::Heap, Atom::Other(0)].map(|atom| Term::from(atom).into());
    let scope = coordinates.get(..statement.pattern.names.len())?.to_vec();
    run.statement(&statement.body, &Place { scope, facts: Facts::default(), loops: 0, taken: false })?;
    run.leaves.filter(|_| run.moves.faults.is_empty())
}

impl Leaf {
    /// The leaves that leave the same terms, together.
    pub fn grouped(leaves: &[Leaf]) -> Vec<Vec<&Leaf>> {
        let mut groups: Vec<Vec<&Leaf>> = Vec::new();
        for leaf in leaves {
            match groups.iter_mut().find(|group| group[0].left == leaf.left) {
                Some(group) => group.push(leaf),
                None => groups.push(vec![leaf]),
            }
        }
        groups
    }
}

impl Run<'_> {
    pub(super) fn leaf(&mut self, result: &Expr, place: &Place) -> Option<()> {
        let items = match result.parts() {
            (Op::Const(Value::Set(set)), _) if set.len() <= MOST_PATHS as i64 => {
                return set.iter().try_for_each(|member| self.leaf(&Expr::leaf(Op::Const(member), result.span), place));
            }
            (Op::Const(Value::Sum(parts)), _) if parts.is_empty() && !place.taken => &[],
            (Op::Sum | Op::Tuple, items) if !place.taken => items,
            _ => std::slice::from_ref(result),
        };
        for (facts, symbols) in self.arguments(items, &place.scope, &place.facts)? {
            let term = |symbol: &Symbol| symbol.whole().map(|it| if place.taken { &Term::heap() - &it } else { it });
            let terms = symbols.iter().map(term).collect::<Option<_>>()?;
            let left = if matches!(result.op, Op::Tuple) { Left::Tuple(terms) } else { Left::Sum(terms) };
            self.leaves.as_mut()?.push(Leaf { facts, loops: place.loops, left });
        }
        Some(())
    }
}
