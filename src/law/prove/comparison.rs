//! A formula against a proved law, a whole stretch of heaps at a time.
//!
//! On each residue class of a stretch the law is linear, and the formula's own inverse finds the first
//! heap at which it is not that line. If both end in a period, two common periods decide all the rest.

use super::{Justification, Refutation, automatic};
use crate::base::Result;
use crate::exact::{Context, Method, NimValue, Referee};
use crate::law::formula::{FormulaLaw, Progression};
use crate::law::periodic::repeat::WON;
use crate::law::{Known, Law, Question, Stretch, Subject};
use crate::number::{Int, Interval};
use crate::rules::{Formula, Position};

/// How far the two are compared if that proves nothing, as a power of 2.
const FAR_BITS: u64 = 256;

pub(crate) enum Agreement {
    Everywhere(Justification),
    /// The least heap at which the formula is wrong.
    FailsAt(Refutation),
    /// They agree as far as they were compared, which proves nothing.
    SoFar,
}

pub(crate) struct Comparison<'a> {
    context: Context<'a>,
    known: Known<'a>,
    formula: Formula,
    guess: FormulaLaw<'a>,
    subject: Subject,
    /// The heaps that are still to be compared.
    rest: Interval,
    /// If they agree on those, they agree everywhere.
    is_proof: bool,
    /// The formula has been set beside the law's own.
    has_read_both: bool,
}

impl<'a> Comparison<'a> {
    /// The law must be proved, or computed.
    pub fn new(context: Context<'a>, known: Known<'a>, formula: &Formula, question: &Question) -> Result<Self> {
        let subject = question.subject;
        let guess = FormulaLaw::new(formula.clone(), context.rules(), subject, context.budget())?;
        let tails = known.periodicity().zip(guess.periodicity()).filter(|_| known.is_proved_for_all());
        let decisive = tails.map(|(ours, theirs)| {
            let common = ours.period.div_floor(&ours.period.gcd(&theirs.period)) * theirs.period;
            ours.first.max(theirs.first).max(question.from.clone()) + common * 2
        });
        let is_proof = decisive.is_some();
        let last = decisive.or(known.proved_to().cloned()).unwrap_or(&question.from + Int::ONE.shl(FAR_BITS));
        let rest = Interval::new(question.from.clone(), last);
        Ok(Comparison {
            context,
            known,
            formula: formula.clone(),
            guess,
            subject,
            rest,
            is_proof,
            has_read_both: false,
        })
    }

    pub fn checked_to(&self) -> Int {
        &self.rest.first - 1
    }

    /// After running out of steps, it carries on.
    pub fn carry_on(&mut self) -> Result<Agreement> {
        // A law of heaps in play says nothing of those that `start` maps.
        if !self.context.rules().start.is_empty() {
            return Ok(Agreement::SoFar);
        }
        if !self.has_read_both && self.is_the_laws_own()? {
            self.is_proof = true;
            self.rest.last = self.checked_to();
        }
        self.has_read_both = true;
        let justification = self.known.justification();
        Ok(match self.first_difference()? {
            Some(heap) => {
                let position = Position::Heap(heap);
                let value = Some(self.subject.of(self.known.value(&position)?));
                Agreement::FailsAt(Refutation { position, value, justification })
            }
            None if self.is_proof => Agreement::Everywhere(
                justification.reworded(|reason| format!("{reason} The formula agrees with that at every heap.")),
            ),
            None => Agreement::SoFar,
        })
    }

    fn first_difference(&mut self) -> Result<Option<Int>> {
        let mut referee = Referee::new(self.context);
        while !self.rest.is_empty() {
            let heap = self.rest.first.clone();
            let lone = Stretch { first: heap.clone(), last: Some(heap.clone()), period: Int::ONE, saltus: Int::ZERO };
            let Stretch { last, period, saltus, .. } = self.known.law().stretch_at(&heap)?.unwrap_or(lone);
            let heaps = Interval::new(heap, last.into_iter().fold(self.rest.last.clone(), Int::min));
            match self.first_in(&heaps, &period, &saltus)? {
                Some(heap) if referee.is_legal(&heap.clone().into())? => return Ok(Some(heap)),
                found => self.rest.first = found.unwrap_or(heaps.last) + 1,
            }
        }
        Ok(None)
    }

    /// Whether the formula is that of the law, perhaps with its recurrence spelt another way.
    fn is_the_laws_own(&mut self) -> Result<bool> {
        if !self.known.is_proved_for_all() || self.known.subject() != self.subject {
            return Ok(false);
        }
        let Some(own) = self.known.checked_formula(self.context)? else { return Ok(false) };
        Ok(own.rules.is_same_as(&self.formula.rules)
            || (self.subject == Subject::Values && automatic::recur_alike(&own, &self.formula, self.context.budget())?))
    }

    fn first_in(&mut self, heaps: &Interval, period: &Int, saltus: &Int) -> Result<Option<Int>> {
        let (mut last, mut found) = (heaps.last.clone(), None);
        for first in Interval::new(heaps.first.clone(), &heaps.first + period - 1).iter() {
            if first > last {
                break;
            }
            self.context.budget().spend(64 * first.cost())?;
            let Some(value) = self.known.law().value(&first.clone().into())? else { continue };
            let class = Progression { count: (&last - &first).div_floor(period) + 1, first, step: period.clone() };
            if let Some(heap) = self.first_in_class(class, value, saltus)? {
                last = &heap - 1;
                found = Some(heap);
            }
        }
        Ok(found)
    }

    fn first_in_class(&self, mut class: Progression, value: NimValue, saltus: &Int) -> Result<Option<Int>> {
        let rises = value.number().is_some() && !saltus.is_zero();
        let first = self.subject.of(value).number().cloned().unwrap_or(WON);
        if self.subject == Subject::Values || !rises {
            return self.guess.first_unlike(&class, &first, &(saltus * i64::from(rises)));
        }
        // Values that rise are 0 at most once.
        let count = std::mem::replace(&mut class.count, Int::ONE);
        match self.guess.first_unlike(&class, &first, &Int::ZERO)? {
            None if count > 1 => self.guess.first_unlike(
                &Progression { first: class.at(&Int::ONE), count: count - 1, ..class },
                &Int::ONE,
                &Int::ZERO,
            ),
            found => Ok(found),
        }
    }
}
