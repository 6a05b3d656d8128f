//! First-order formulas about whole numbers from 0 up. The constructors fold what is plainly true
//! or false, and parts are shared, not copied.

use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use super::{Automaton, Linear, Shape, Var};
use crate::number::{Int, IntSet};

#[derive(Clone)]
pub(crate) struct Claim(pub(super) Rc<Node>);

pub(super) struct Node {
    pub kind: Kind,
    /// Ascending.
    free: Vec<Var>,
    height: usize,
}

pub(super) enum Kind {
    Truth(bool),
    Zero(Linear),
    AtMostZero(Linear),
    MultipleOf(Linear, Int),
    Shape(Shape, Vec<Var>),
    Accepted(Rc<Automaton>, Vec<Var>),
    Not(Claim),
    All(Vec<Claim>),
    Any(Vec<Claim>),
    Exists(Vec<Var>, Claim),
}

impl Claim {
    fn new(kind: Kind) -> Claim {
        let (mut free, parts): (Vec<Var>, &[Claim]) = match &kind {
            Kind::Truth(_) => (Vec::new(), &[]),
            Kind::Zero(form) | Kind::AtMostZero(form) | Kind::MultipleOf(form, _) => (form.vars().collect(), &[]),
            Kind::Shape(_, vars) | Kind::Accepted(_, vars) => (vars.clone(), &[]),
            Kind::Not(part) | Kind::Exists(_, part) => (Vec::new(), std::slice::from_ref(part)),
            Kind::All(parts) | Kind::Any(parts) => (Vec::new(), parts),
        };
        free.extend(parts.iter().flat_map(Claim::free));
        free.sort_unstable();
        free.dedup();
        if let Kind::Exists(bound, _) = &kind {
            free.retain(|var| !bound.contains(var));
        }
        let height = 1 + parts.iter().map(Claim::height).max().unwrap_or(0);
        Claim(Rc::new(Node { kind, free, height }))
    }

    pub fn truth(truth: bool) -> Claim {
        Claim::new(Kind::Truth(truth))
    }

    pub fn equal(left: impl Into<Linear>, right: impl Into<Linear>) -> Claim {
        let form = left.into() - right;
        if let Some(difference) = form.as_constant() {
            return Claim::truth(difference.is_zero());
        }
        let (content, is_negative) = (form.content(), form.constant.is_negative());
        let has_one_sign = form.terms().iter().all(|(_, it)| it.is_negative() == is_negative);
        if !form.constant.mod_floor(&content).is_zero() || (has_one_sign && !form.constant.is_zero()) {
            return Claim::truth(false);
        }
        Claim::new(Kind::Zero(form.map(|number| number.div_floor(&content))))
    }

    pub fn at_most(left: impl Into<Linear>, right: impl Into<Linear>) -> Claim {
        let form = left.into() - right;
        let is_positive = form.constant > 0;
        if form.terms().iter().all(|(_, coefficient)| coefficient.is_negative() != is_positive) {
            return Claim::truth(!is_positive);
        }
        let content = form.content();
        Claim::new(Kind::AtMostZero(form.map(|number| -(-number).div_floor(&content))))
    }

    pub fn less(left: impl Into<Linear>, right: impl Into<Linear>) -> Claim {
        Claim::at_most(left.into() + Int::ONE, right)
    }

    /// The modulus is positive.
    pub fn multiple_of(form: &Linear, modulus: &Int) -> Claim {
        let form = form.map(|number| number.mod_floor(modulus));
        let common = form.content().gcd(modulus);
        match form.constant.mod_floor(&common).is_zero() {
            divides if !divides || common == *modulus => Claim::truth(divides),
            _ => Claim::new(Kind::MultipleOf(form.map(|it| it.div_floor(&common)), modulus.div_floor(&common))),
        }
    }

    pub fn between(first: impl Into<Linear>, form: impl Into<Linear>, last: impl Into<Linear>) -> Claim {
        let (first, form, last) = (first.into(), form.into(), last.into());
        if first == last {
            Claim::equal(form, first)
        } else {
            Claim::at_most(first, form.clone()) & Claim::at_most(form, last)
        }
    }

    pub fn among(form: &Linear, numbers: &IntSet) -> Claim {
        Claim::any(numbers.intervals().iter().map(|it| Claim::between(it.first.clone(), form.clone(), it.last.clone())))
    }

    /// One tuple comes before another of the same length, lexicographically.
    pub fn before(left: &[Linear], right: &[Linear]) -> Claim {
        left.iter().zip(right).rev().fold(Claim::truth(false), |later, (a, b)| {
            Claim::less(a.clone(), b.clone()) | (Claim::equal(a.clone(), b.clone()) & later)
        })
    }

    pub fn shape(shape: Shape, vars: &[Var]) -> Claim {
        debug_assert_eq!(shape.tracks(), vars.len());
        Claim::new(Kind::Shape(shape, vars.to_vec()))
    }

    /// The automaton accepts these variables, one for each track.
    pub fn accepted(automaton: &Rc<Automaton>, vars: &[Var]) -> Claim {
        debug_assert_eq!(automaton.tracks, vars.len());
        if automaton.is_empty() {
            Claim::truth(false)
        } else {
            Claim::new(Kind::Accepted(Rc::clone(automaton), vars.to_vec()))
        }
    }

    pub fn all(claims: impl IntoIterator<Item = Claim>) -> Claim {
        Claim::connected(claims, true)
    }

    pub fn any(claims: impl IntoIterator<Item = Claim>) -> Claim {
        Claim::connected(claims, false)
    }

    fn connected(claims: impl IntoIterator<Item = Claim>, is_all: bool) -> Claim {
        /// Short lists are merged, so that a quantifier sees each part. Long ones stay shared.
        const MERGED: usize = 16;
        let mut parts = Vec::new();
        for claim in claims {
            match (&claim.0.kind, is_all) {
                (Kind::Truth(truth), _) if *truth == is_all => {}
                (Kind::Truth(_), _) => return claim,
                (Kind::All(inner), true) | (Kind::Any(inner), false) if inner.len() <= MERGED => {
                    parts.extend_from_slice(inner);
                }
                _ => parts.push(claim),
            }
        }
        match parts.len() {
            0 => Claim::truth(is_all),
            1 => parts.swap_remove(0),
            _ => Claim::new(if is_all { Kind::All(parts) } else { Kind::Any(parts) }),
        }
    }

    pub fn differs_from(self, other: Claim) -> Claim {
        (self.clone() & !other.clone()) | (!self & other)
    }

    /// The claim that it holds for some values of these variables.
    pub fn for_some(self, vars: &[Var]) -> Claim {
        let bound: Vec<Var> = self.free().iter().copied().filter(|var| vars.contains(var)).collect();
        if bound.is_empty() { self } else { Claim::new(Kind::Exists(bound, self)) }
    }

    /// The claim that it holds for some values of all other variables.
    pub fn about(self, kept: &[Var]) -> Claim {
        let others: Vec<Var> = self.free().iter().copied().filter(|var| !kept.contains(var)).collect();
        self.for_some(&others)
    }

    pub fn free(&self) -> &[Var] {
        &self.0.free
    }

    /// How deep passes over it recurse.
    pub fn height(&self) -> usize {
        self.0.height
    }

    /// Whether it is plainly this truth value.
    pub fn is(&self, truth: bool) -> bool {
        matches!(self.0.kind, Kind::Truth(it) if it == truth)
    }
}

impl Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        match &self.0.kind {
            Kind::Truth(truth) => Claim::truth(!truth),
            Kind::AtMostZero(form) => Claim::less(Int::ZERO, form.clone()),
            Kind::Not(claim) => claim.clone(),
            _ => Claim::new(Kind::Not(self)),
        }
    }
}

impl BitAnd for Claim {
    type Output = Claim;

    fn bitand(self, other: Claim) -> Claim {
        Claim::all([self, other])
    }
}

impl BitOr for Claim {
    type Output = Claim;

    fn bitor(self, other: Claim) -> Claim {
        Claim::any([self, other])
    }
}
