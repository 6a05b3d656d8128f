//! Runs a one-heap rule on an unknown heap. Wherever the rule tests something, the run forks, and
//! each path carries the inequalities that lead along it. Every function returns `None` for what
//! cannot be said with [`Term`]s.

mod conditions;
mod leaves;
mod values;

use super::isolate::{Bounds, Facts, as_linear};
use super::term::{Atom, Term};
use crate::base::Budget;
use crate::number::Int;
use crate::rules::syntax::{Expr, Form, Op};
use crate::rules::{Rules, Set, Value};
pub(super) use leaves::{Leaf, Left, leaves};
use values::Symbol;

/// Paths through one expression, and windows of one rule.
const MOST_PATHS: usize = 64;
/// Nodes visited in all: loops are tried in two ways, and helpers may recurse.
const MOST_NODES: usize = 1 << 13;
const DEEPEST_CALL: usize = 4;

type Paths<T> = Vec<(Facts, T)>;

/// The moves of a one-heap rule.
#[derive(Debug, Default)]
pub(super) struct Moves {
    /// The heaps that can be left.
    pub options: Vec<Bounds>,
    /// Wherever one of these is not empty, evaluating the rule may fail, or leave a sum.
    pub faults: Vec<Bounds>,
}

pub(super) fn moves(rules: &Rules, budget: &Budget) -> Option<Moves> {
    let mut run = Run::new(rules, budget);
    for statement in rules.moves.iter().filter(|statement| statement.pattern.fits(None)) {
        let place = Place { scope: vec![Term::heap().into()], facts: Facts::default(), loops: 0, taken: false };
        run.statement(&statement.body, &place)?;
    }
    Some(run.moves)
}

/// The heaps that meet a condition which cannot fail, as ranges with constant bounds.
pub(super) fn solutions(condition: &Expr, rules: &Rules, budget: &Budget) -> Option<Vec<Bounds>> {
    let mut run = Run::new(rules, budget);
    let paths = run.test(condition, &[Term::choice().into()], &Facts::default().and(&Term::choice())?)?;
    let cases =
        paths.iter().filter(|(_, holds)| *holds).map(|(facts, _)| facts.isolate()).collect::<Option<Vec<_>>>()?;
    run.moves.faults.is_empty().then(|| cases.concat())
}

struct Run<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    moves: Moves,
    /// If present, paths end here as they are, and are not solved for the heap that is left.
    leaves: Option<Vec<Leaf>>,
    nodes: usize,
    calls: usize,
}

/// A point on one path through a statement.
#[derive(Clone)]
struct Place {
    scope: Vec<Symbol>,
    facts: Facts,
    /// The loops whose variables are unknowns. To be solved for, there must be at most one: the choice.
    loops: usize,
    /// Inside `take`: results are amounts.
    taken: bool,
}

impl Place {
    fn with(&self, facts: Facts, variable: Option<Symbol>) -> Place {
        Place { scope: self.scope.iter().cloned().chain(variable).collect(), facts, ..*self }
    }
}

impl<'a> Run<'a> {
    fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Run { rules, budget, moves: Moves::default(), leaves: None, nodes: 0, calls: 0 }
    }

    /// An exhausted budget reads as "no shape" here; the caller's next step reports it.
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        self.budget.spend(256).ok().filter(|()| self.nodes <= MOST_NODES)
    }

    /// Records a fault wherever `term` is negative, and gives the facts of the path that goes on.
    fn require(&mut self, term: &Term, facts: &Facts) -> Option<Option<Facts>> {
        if let Some(failing) = facts.and(&(&-term - 1)) {
            self.moves.faults.extend(failing.isolate()?);
        }
        (self.moves.faults.len() <= MOST_PATHS).then(|| facts.and(term))
    }

    fn statement(&mut self, expr: &Expr, place: &Place) -> Option<()> {
        self.count_node()?;
        let Place { scope, facts, .. } = place;
        match expr.parts() {
            (Op::For(pattern), _) if pattern.form != Form::Single => None,
            (Op::For(_), [collection, body]) if self.leaves.is_some() => match constant_collection(collection) {
                Some(_) => self.unroll(collection, body, place),
                None => self.choose(collection, body, place),
            },
            (Op::For(_), [collection, body]) => {
                let before = (self.moves.options.len(), self.moves.faults.len());
                self.choose(collection, body, place).or_else(|| {
                    self.moves.options.truncate(before.0);
                    self.moves.faults.truncate(before.1);
                    self.unroll(collection, body, place)
                })
            }
            (Op::When, [condition, body]) => (self.test(condition, scope, facts)?.into_iter())
                .filter(|(_, holds)| *holds)
                .try_for_each(|(facts, _)| self.statement(body, &place.with(facts, None))),
            (Op::Where(_), [value, body]) => (self.symbol(value, scope, facts)?.into_iter())
                .try_for_each(|(facts, value)| self.statement(body, &place.with(facts, Some(value)))),
            (Op::IfElse, [condition, if_true, if_false]) => (self.test(condition, scope, facts)?.into_iter())
                .try_for_each(|(facts, holds)| {
                    self.statement(if holds { if_true } else { if_false }, &place.with(facts, None))
                }),
            (Op::Take, [amount]) => self.statement(amount, &Place { taken: true, ..place.clone() }),
            (Op::Set, items) => items.iter().try_for_each(|item| self.statement(item, place)),
            (Op::Tuple, amounts) if place.taken => amounts.iter().try_for_each(|amount| self.statement(amount, place)),
            (Op::Const(Value::Tuple(amounts)), _) if place.taken => {
                self.statement(&Expr::leaf(Op::Const(Set::of(amounts.iter().cloned()).into()), expr.span), place)
            }
            _ if self.leaves.is_some() => self.leaf(expr, place),
            // A code such as 0.33 takes its smallest heaps whole, and is windows from there on.
            (Op::Const(Value::Sum(_)), _) => facts.isolate().map(|heaps| self.moves.faults.extend(heaps)),
            _ => (self.symbol(expr, scope, facts)?.into_iter())
                .try_for_each(|(facts, result)| self.leave(&result, &facts, place)),
        }
    }

    /// Runs a loop once, with an unknown for its variable.
    fn choose(&mut self, collection: &Expr, body: &Expr, place: &Place) -> Option<()> {
        let variable: Term = match (&self.leaves, place.loops) {
            (Some(_), loops) => Atom::Other(loops + 1).into(),
            (None, 0) => Term::choice(),
            (None, _) => return None,
        };
        for (facts, set) in self.symbol(collection, &place.scope, &place.facts)? {
            for (facts, _) in self.membership(&variable, set.set()?, &facts)?.into_iter().filter(|(_, it)| *it) {
                self.statement(
                    body,
                    &Place { loops: place.loops + 1, ..place.with(facts, Some(variable.clone().into())) },
                )?;
            }
        }
        Some(())
    }

    /// Runs a short loop over constants once for each.
    fn unroll(&mut self, collection: &Expr, body: &Expr, place: &Place) -> Option<()> {
        let bound = match collection.parts() {
            (Op::UpTo, [_, Expr { op: Op::Local(bound), .. }]) => Some(place.scope[*bound].whole()?),
            _ => None,
        };
        constant_collection(collection)?.members().ok()?.enumerate().try_for_each(|(count, member)| {
            let (Value::Int(member), true) = (member, count < MOST_PATHS) else { return None };
            let member = Term::from(member);
            match bound.as_ref().map_or(Some(place.facts.clone()), |bound| place.facts.and(&(bound - &member))) {
                Some(facts) => self.statement(body, &place.with(facts, Some(member.into()))),
                None => Some(()),
            }
        })
    }

    /// Records the moves to `result`. From here on the choice is the heap that is left.
    fn leave(&mut self, result: &Symbol, facts: &Facts, place: &Place) -> Option<()> {
        let (left, heap) = (Term::choice(), Term::heap());
        let named = if place.taken { &heap - &left } else { left.clone() };
        let mut paths = if place.loops > 0 {
            let (slope, rest) = as_linear(&result.whole()?).filter(|(slope, _)| slope.abs() == Int::ONE)?;
            vec![(facts.choosing(&(&named - &rest).times(&slope))?, true)]
        } else {
            self.membership(&named, &*result.as_set()?, facts)?
        };
        paths = paths
            .into_iter()
            .filter_map(|(facts, moves)| facts.and(&left).filter(|_| moves).map(|it| (it, true)))
            .collect();
        for legal in self.rules.legal.iter().filter(|legal| legal.pattern.fits(None)) {
            paths = self.then(paths, |run, facts, _| run.test(&legal.body, &[left.clone().into()], &facts))?;
            paths.retain(|(_, is_legal)| *is_legal);
        }
        for (facts, _) in paths {
            self.moves.options.extend(facts.isolate()?);
        }
        (self.moves.options.len() <= MOST_PATHS).then_some(())
    }

    /// Continues each path.
    fn then<A, B>(
        &mut self,
        paths: Paths<A>,
        mut next: impl FnMut(&mut Self, Facts, A) -> Option<Paths<B>>,
    ) -> Option<Paths<B>> {
        let mut continued = Vec::new();
        for (facts, value) in paths {
            self.count_node()?;
            continued.extend(next(self, facts, value)?);
        }
        (continued.len() <= MOST_PATHS).then_some(continued)
    }
}

/// A loop's collection if it is constant, apart from any bound.
fn constant_collection(collection: &Expr) -> Option<&Value> {
    match collection.parts() {
        (Op::Const(constant), _) | (Op::UpTo, [Expr { op: Op::Const(constant), .. }, _]) => Some(constant),
        _ => None,
    }
}

/// The paths on which `term ≥ 0` holds and fails.
fn fork(term: &Term, facts: &Facts) -> Paths<bool> {
    let branches = [(facts.and(term), true), (facts.and(&(&-term - 1)), false)];
    branches.into_iter().filter_map(|(facts, holds)| Some((facts?, holds))).collect()
}
