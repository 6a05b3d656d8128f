//! From claims to automata. Under a quantifier, each variable is projected away as soon as the
//! parts that mention it are joined, the narrowest join first, so alphabets stay small.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::{self, SMALL_CONSTANT, Test, affordable};
use super::claim::{Kind, Node};
use super::relation::{Relation, joint};
use super::{Automaton, Claim, End, Linear, Numeration, Shape, Solutions, Var, beyond};
use crate::base::{Budget, Result};
use crate::number::Int;

/// The deepest claim that is taken on, since the passes here recurse.
const HEIGHT: usize = 256;
/// The most constraints of a claim that are tried in its place.
const CONSTRAINTS: usize = 48;
/// Variables that no claim uses: the track of a large constant, and a bound on a solution's numbers.
const SPARE: Var = Var::MAX;
const CEILING: Var = Var::MAX - 1;

/// Decides claims in one numeration.
pub(crate) struct Logic<'a> {
    pub numeration: Numeration,
    pub budget: &'a Budget,
    atoms: RefCell<FxHashMap<Atom, Rc<Automaton>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Atom {
    Constraint(Vec<i64>, Test),
    Shape(Shape),
}

/// The shared parts of one claim that are done. Each is kept alive, so that no other takes its address.
type Done = FxHashMap<*const Node, (Claim, Relation)>;

impl<'a> Logic<'a> {
    pub fn new(numeration: Numeration, budget: &'a Budget) -> Self {
        Logic { numeration, budget, atoms: RefCell::default() }
    }

    /// The automaton with a track for each of `vars`, which are distinct and include the free ones.
    pub fn automaton(&self, claim: &Claim, vars: &[Var]) -> Result<Rc<Automaton>> {
        if !claim.free().iter().all(|var| vars.contains(var)) {
            return Err(beyond("a claim has a variable too many"));
        }
        self.relation(claim, &mut Done::default())?.over(vars, self.budget)
    }

    /// The same claim, worked out once for many uses.
    pub fn settled(&self, claim: &Claim) -> Result<Claim> {
        Ok(Claim::accepted(&self.automaton(claim, claim.free())?, claim.free()))
    }

    /// The same claim as a few of its own linear constraints together, if it is that. A range that ends at a
    /// `min` is translated by cases, which make far larger automata on the way than the constraints do.
    pub fn as_conjunction(&self, claim: &Claim) -> Result<Option<Claim>> {
        let (whole, mut implied) = (self.settled(claim)?, Vec::new());
        for constraint in claim.constraints().into_iter().take(CONSTRAINTS) {
            if !self.is_possible(&(whole.clone() & !constraint.clone()))? {
                implied.push(constraint);
            }
        }
        let suffices = |parts: &[Claim]| self.is_possible(&(Claim::all(parts.to_vec()) & !whole.clone())).map(|it| !it);
        if !suffices(&implied)? {
            return Ok(None);
        }
        implied.sort_by_key(|constraint| constraint.free().len());
        for index in (0..implied.len()).rev() {
            if suffices(&[&implied[..index], &implied[index + 1..]].concat())? {
                implied.remove(index);
            }
        }
        Ok(Some(Claim::all(implied)))
    }

    /// The claim that the variables, in order, are one of these tuples.
    pub fn one_of(&self, tuples: &[Vec<Int>], vars: &[Var]) -> Result<Claim> {
        Ok(Claim::accepted(&Rc::new(arithmetic::tuples(self.numeration, vars.len(), tuples, self.budget)?), vars))
    }

    /// Whether it holds for some values of its variables.
    pub fn is_possible(&self, claim: &Claim) -> Result<bool> {
        self.has_solution(claim, &mut Done::default())
    }

    /// The solution for `vars` whose greatest number is least, and of those the first
    /// lexicographically. Other free variables may have any value, and are not projected away.
    pub fn least(&self, claim: &Claim, vars: &[Var]) -> Result<Option<Vec<Int>>> {
        let others = claim.free().iter().filter(|var| !vars.contains(var));
        let all: Vec<Var> = [CEILING].iter().chain(vars).chain(others).copied().collect();
        let bounded = claim.clone() & Claim::all(vars.iter().map(|var| Claim::at_most(*var, CEILING)));
        let (mut rest, mut best) = (self.automaton(&bounded, &all)?, None);
        while let Some(length) = rest.shortest() {
            let solutions = Solutions::of_length(&rest, length, self.budget)?;
            let Some(mut numbers) = solutions.extreme(End::Least)? else { break };
            numbers.truncate(1 + vars.len());
            if all.len() == numbers.len() {
                return Ok(Some(numbers.split_off(1)));
            }
            // A better solution may need a longer word, for the sake of the other variables.
            let better =
                Claim::before(&Linear::each(&all), &numbers.iter().cloned().map(Linear::from).collect::<Vec<_>>());
            rest = self.automaton(&(Claim::accepted(&rest, &all) & better), &all)?;
            best = Some(numbers.split_off(1));
        }
        Ok(best)
    }

    fn has_solution(&self, claim: &Claim, done: &mut Done) -> Result<bool> {
        within_height(claim)?;
        match &claim.0.kind {
            Kind::Exists(_, body) => self.has_solution(body, done),
            Kind::Any(parts) => parts.iter().try_fold(false, |found, it| Ok(found || self.has_solution(it, done)?)),
            Kind::All(parts) => {
                // The last product is only walked, and up to the first solution.
                let parts = self.eliminate(self.conjuncts(parts, done)?, claim.free(), 2)?;
                let Some((last, others)) = parts.split_last() else { return Ok(true) };
                self.intersection(others.to_vec())?.meets(last, self.budget)
            }
            _ => Ok(!self.relation(claim, done)?.automaton.is_empty()),
        }
    }

    fn relation(&self, claim: &Claim, done: &mut Done) -> Result<Relation> {
        within_height(claim)?;
        if let Some((_, relation)) = done.get(&Rc::as_ptr(&claim.0)) {
            return Ok(relation.clone());
        }
        self.budget.spend(64)?;
        let relation = match &claim.0.kind {
            Kind::Truth(truth) => self.truth(*truth)?,
            Kind::Zero(form) => self.comparison(form, Test::Equals)?,
            Kind::AtMostZero(form) => self.comparison(form, Test::AtMost)?,
            Kind::MultipleOf(form, modulus) => {
                let modulus = affordable(modulus, self.numeration)?;
                let residue = (-affordable(&form.constant, self.numeration)?).rem_euclid(modulus);
                self.constraint(form, Test::Congruent { residue, modulus })?
            }
            Kind::Shape(shape, vars) => self.atom(Atom::Shape(*shape), vars.clone())?,
            Kind::Accepted(automaton, vars) => Relation { automaton: Rc::clone(automaton), vars: vars.clone() },
            Kind::Not(part) => self.relation(part, done)?.not(self.budget)?,
            Kind::All(parts) => self.intersection(self.conjuncts(parts, done)?)?,
            Kind::Any(parts) => self.union(parts.iter().map(|it| self.relation(it, done)).collect::<Result<_>>()?)?,
            Kind::Exists(vars, body) => self.projection(vars, body, done)?,
        };
        if Rc::strong_count(&claim.0) > 1 {
            done.insert(Rc::as_ptr(&claim.0), (claim.clone(), relation.clone()));
        }
        Ok(relation)
    }

    fn truth(&self, truth: bool) -> Result<Relation> {
        let always = Relation::new(Automaton::everything(self.numeration, 0, self.budget)?, Vec::new());
        if truth { Ok(always) } else { always.not(self.budget) }
    }

    /// The form is equal to 0, or at most 0.
    fn comparison(&self, form: &Linear, test: fn(i64) -> Test) -> Result<Relation> {
        if let Some(constant) = form.constant.word().filter(|it| (-SMALL_CONSTANT..=SMALL_CONSTANT).contains(it)) {
            return self.constraint(form, test(-constant));
        }
        let constant = arithmetic::constant(self.numeration, &form.constant.abs(), self.budget)?;
        let form = if form.constant.is_negative() { form.clone() - SPARE } else { form.clone() + SPARE };
        let both = self.constraint(&form, test(0))?.and(&Relation::new(constant, vec![SPARE]), self.budget)?;
        both.hiding(&[SPARE], self.budget)
    }

    /// The form passes the test, leaving out its constant.
    fn constraint(&self, form: &Linear, test: Test) -> Result<Relation> {
        let factors = form.terms().iter().map(|(_, factor)| affordable(factor, self.numeration));
        self.atom(Atom::Constraint(factors.collect::<Result<_>>()?, test), form.vars().collect())
    }

    fn atom(&self, atom: Atom, vars: Vec<Var>) -> Result<Relation> {
        if let Some(automaton) = self.atoms.borrow().get(&atom) {
            return Ok(Relation { automaton: Rc::clone(automaton), vars });
        }
        let automaton = Rc::new(match &atom {
            Atom::Constraint(factors, test) => arithmetic::constraint(self.numeration, factors, *test, self.budget)?,
            Atom::Shape(shape) => shape.automaton(self.numeration, self.budget)?,
        });
        self.atoms.borrow_mut().insert(atom, Rc::clone(&automaton));
        Ok(Relation { automaton, vars })
    }

    fn conjuncts(&self, parts: &[Claim], done: &mut Done) -> Result<Vec<Relation>> {
        let mut relations = Vec::new();
        for part in parts {
            let relation = self.relation(part, done)?;
            if relation.automaton.is_empty() {
                return Ok(vec![self.truth(false)?]);
            }
            relations.push(relation);
        }
        Ok(relations)
    }

    fn intersection(&self, mut parts: Vec<Relation>) -> Result<Relation> {
        parts.sort_by_key(|part| (part.vars.len(), part.automaton.states()));
        let mut parts = parts.into_iter();
        let first = parts.next().map_or_else(|| self.truth(true), Ok)?;
        parts.try_fold(first, |all, part| all.and(&part, self.budget))
    }

    /// Pair by pair, so that a long list does not rebuild one growing automaton each time.
    fn union(&self, mut parts: Vec<Relation>) -> Result<Relation> {
        parts.retain(|part| !part.automaton.is_empty());
        while parts.len() > 1 {
            let join = |pair: &[Relation]| pair.get(1).map_or(Ok(pair[0].clone()), |it| pair[0].or(it, self.budget));
            parts = parts.chunks(2).map(join).collect::<Result<_>>()?;
        }
        parts.pop().map_or_else(|| self.truth(false), Ok)
    }

    fn projection(&self, vars: &[Var], body: &Claim, done: &mut Done) -> Result<Relation> {
        // Outside base 2, a track multiplies the letters or the states by more than a wider constraint costs.
        if self.numeration != Numeration::BINARY
            && let Some(narrower) = body.solved_for_one_of(vars)
        {
            return self.projection(vars, &narrower, done);
        }
        let parts = match &body.0.kind {
            Kind::Any(parts) => {
                return self.union(parts.iter().map(|it| self.projection(vars, it, done)).collect::<Result<_>>()?);
            }
            Kind::All(parts) => self.conjuncts(parts, done)?,
            _ => vec![self.relation(body, done)?],
        };
        self.intersection(self.eliminate(parts, vars, 0)?)
    }

    /// Projects `vars` out of a conjunction, or stops early once it has only `enough` parts.
    fn eliminate(&self, mut parts: Vec<Relation>, vars: &[Var], enough: usize) -> Result<Vec<Relation>> {
        while parts.len() > enough {
            let width = |var: &Var| joint(parts.iter().filter(|part| part.vars.contains(var))).len();
            let Some(var) = vars.iter().filter(|var| width(var) > 0).min_by_key(|var| width(var)) else { break };
            let joined = parts.extract_if(.., |part| part.vars.contains(var)).collect();
            if enough > 0 && parts.is_empty() {
                return Ok(joined);
            }
            parts.push(self.intersection(joined)?.hiding(&[*var], self.budget)?);
        }
        Ok(parts)
    }
}

fn within_height(claim: &Claim) -> Result<()> {
    if claim.height() > HEIGHT { Err(beyond("the conditions are nested too deeply")) } else { Ok(()) }
}
