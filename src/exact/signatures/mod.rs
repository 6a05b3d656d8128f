//! Search over prime signatures, for rules whose moves leave divisors and that are blind to which
//! prime is which.
//!
//! Heaps whose primes have the same exponents then have the same value. A heap below 2^64 may have
//! 184,320 divisors, but they have a few thousand signatures, and most moves from each are alike.

mod interpreter;
mod item;
mod monomial;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Method, NimSum, NimValue, Searched};
use crate::base::{Lease, Result};
use crate::number::Int;
use crate::rules::{Found, MoveCollector, MoveSet, Part, Position, Sum};
use interpreter::{Blind, Interpreter, Left, Stop};
use monomial::{FOREIGN, Monomial};

/// A rule must be blind on the heaps of this signature to be tried at all.
const PROBED: [i16; 3] = [2, 1, 1];

/// A method for heaps, if the rule depends only on a heap's prime signature.
pub(crate) fn by_signature<'a>(context: Context<'a>) -> Result<Option<Box<dyn Method + 'a>>> {
    let mut probed = Monomial::ONE;
    probed.0[..PROBED.len()].copy_from_slice(&PROBED);
    let mut signatures = Signatures {
        context,
        worths: FxHashMap::default(),
        primes: Vec::new(),
        search: Searched::top_down(context),
        is_refused: context.rules().misere && context.rules().may_split(),
        lease: context.budget().lease(),
    };
    let is_blind = context.budget().attempt(1 << 20, || signatures.unless_refused(|it| it.worth(probed)))?.flatten();
    Ok(is_blind.map(|_| Box::new(signatures) as _))
}

#[derive(Clone, Copy, PartialEq)]
enum Worth {
    Illegal,
    Win,
    Number(u32),
}

struct Signatures<'a> {
    context: Context<'a>,
    /// For each signature, also whether it meets the `win` condition.
    worths: FxHashMap<Monomial, (Worth, bool)>,
    /// The primes of the heap that was last factored. Its options have no others.
    primes: Vec<Int>,
    /// For heap 0; and for all, once the rule has looked at more than a signature.
    search: Searched<'a>,
    is_refused: bool,
    lease: Lease,
}

impl Signatures<'_> {
    fn unless_refused<T>(&mut self, work: impl FnOnce(&mut Self) -> Blind<T>) -> Result<Option<T>> {
        match if self.is_refused { Err(Stop::Refused) } else { work(self) } {
            Ok(result) => Ok(Some(result)),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::Refused) => {
                self.is_refused = true;
                Ok(None)
            }
        }
    }

    /// The exponents of a positive heap, by the places of `primes`.
    fn factored(&mut self, heap: &Int) -> Blind<Monomial> {
        let (mut rest, mut exponents) = (heap.clone(), Monomial::ONE);
        for (prime, exponent) in self.primes.iter().zip(&mut exponents.0) {
            while rest.mod_floor(prime).is_zero() {
                self.context.budget().spend(4 * rest.cost())?;
                (rest, *exponent) = (rest.div_floor(prime), exponent.checked_add(1).ok_or(Stop::Refused)?);
            }
        }
        if rest == 1 {
            return Ok(exponents);
        }
        let mut primes = self.context.evaluator.primes.factors(heap)?;
        primes.dedup();
        self.primes = Some(primes).filter(|primes| primes.len() <= FOREIGN).ok_or(Stop::Refused)?;
        self.factored(heap)
    }

    fn worth(&mut self, signature: Monomial) -> Blind<Worth> {
        let (mut pending, mut lease) = (vec![signature], self.context.budget().lease());
        while let Some(&next) = pending.last() {
            if self.worths.contains_key(&next) {
                pending.pop();
                continue;
            }
            // The least go first, so that the others find their options known at the first try.
            let mut unknown = Vec::from_iter(self.settle(next)?);
            unknown.sort_unstable_by_key(|signature| (-signature.degree(), *signature));
            lease.make_room(&mut pending, unknown.len())?;
            pending.extend(unknown);
        }
        Ok(self.worths[&signature].0)
    }

    /// Records the worth of a signature, or gives those of its options that are not known yet.
    fn settle(&mut self, signature: Monomial) -> Blind<FxHashSet<Monomial>> {
        let (evaluator, rules) = (self.context.evaluator, self.context.rules());
        let mut run = Interpreter::new(evaluator, signature, false);
        let (mut unknown, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let (is_illegal, mut wins) = (run.any_is(false, &rules.legal)?, false);
        let mut visit = |left: Left| {
            let Left::Parts(parts) = left else {
                // Heap 0 has no signature.
                let is_plain = rules.win.is_empty() && rules.legal.is_empty();
                let value = self.search.value(&Int::ZERO.into())?.number().filter(|_| is_plain).cloned();
                seen.insert(value.ok_or(Stop::Refused)?.saturating_u64() as u32);
                return Ok(());
            };
            let (mut total, mut is_legal, mut is_target) = (Some(NimSum::new()), true, false);
            for (part, copies) in parts {
                evaluator.budget.spend(24)?;
                let Some((worth, meets)) = self.worths.get(&part.signature()) else {
                    unknown.insert(part.signature());
                    continue;
                };
                (is_legal, is_target) = (is_legal && *worth != Worth::Illegal, is_target || *meets);
                match (worth, &mut total) {
                    (Worth::Number(value), Some(total)) => total.add(value, copies),
                    _ => total = None,
                }
            }
            wins |= is_legal && is_target;
            seen.extend(total.map(NimSum::value));
            Ok(())
        };
        if !is_illegal {
            run.each_move(&mut visit)?;
        }
        if unknown.is_empty() {
            let worth = match () {
                () if is_illegal => Worth::Illegal,
                () if wins => Worth::Win,
                () if rules.misere => Worth::Number((seen.is_empty() || seen.contains(&0)).into()),
                () => Worth::Number((0..).find(|value| !seen.contains(value)).unwrap_or(0)),
            };
            self.lease.grow(96)?;
            self.worths.insert(signature, (worth, !is_illegal && run.any_is(true, &rules.win)?));
        }
        Ok(unknown)
    }

    /// The legal moves from a positive heap.
    fn listed(&mut self, heap: &Int) -> Blind<MoveSet> {
        let exponents = self.factored(heap)?;
        self.worth(exponents.signature())?;
        let mut moves = MoveCollector::new(self.context.budget());
        let number =
            |part: &Monomial| self.primes.iter().zip(part.0).fold(Int::ONE, |so_far, (p, e)| so_far * p.pow(e as u32));
        let is_legal = |part: &Monomial| self.worths.get(&part.signature()).is_some_and(|it| it.0 != Worth::Illegal);
        Interpreter::new(self.context.evaluator, exponents, true).each_move(&mut |left| {
            self.context.budget().spend(64)?;
            let parts = match left {
                Left::Zero => vec![Part::from(Int::ZERO)],
                Left::Parts(parts) if !parts.iter().all(|(part, _)| is_legal(part)) => return Ok(()),
                Left::Parts(parts) => {
                    parts.iter().map(|(it, copies)| Part::new(number(it).into(), copies.clone())).collect()
                }
            };
            Ok(moves.add(Found::from(Sum::new(parts)))?)
        })?;
        Ok(moves.finish())
    }
}

impl Method for Signatures<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        let Some(heap) = position.as_heap().filter(|heap| **heap > 0) else { return self.search.value(position) };
        match self.unless_refused(|it| it.factored(heap).and_then(|exponents| it.worth(exponents.signature())))? {
            Some(Worth::Number(value)) => Ok(NimValue::small(value)),
            Some(Worth::Win) => Ok(NimValue::Win),
            _ => self.search.value(position),
        }
    }

    fn moves(&mut self, from: &Position) -> Result<Option<MoveSet>> {
        from.as_heap().filter(|heap| **heap > 0).map_or(Ok(None), |heap| self.unless_refused(|it| it.listed(heap)))
    }

    fn reason(&self) -> String {
        if self.is_refused {
            return self.search.reason();
        }
        format!(
            "Every move leaves divisors, and the rule is blind to which prime is which, so {} prime signatures \
             were searched.",
            self.worths.len()
        )
    }

    fn reach(&self) -> Option<String> {
        (!self.is_refused).then(|| format!("{} prime signatures were searched", self.worths.len()))
    }
}
