//! Tuples whose values come from smaller games, each of which is put to the portfolio in turn.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use super::moves::move_finder;
use super::values::{Accept, Answer, Ask, answer};
use crate::base::{ErrorKind, Result};
use crate::exact::{Context, Memory, Need, NimValue};
use crate::law::prove::{self, Justification};
use crate::law::{Description, Known, Law, Question, Seeker, Subject};
use crate::moves::Winning;
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Evaluator, MoveSet, Part, Position, Prefer, Rules, Sum};
use crate::shape::{Component, Reduction};

/// The smaller games that are kept between questions. A sum may have another for each heap.
const MOST_KEPT: usize = 64;

type Key = Vec<Int>;
type Smaller = Arc<(Rules, Memory)>;

#[derive(Default)]
struct SmallerGames(Mutex<BTreeMap<(usize, Key), Smaller>>);

pub(crate) fn seeker<'a>(
    context: Context<'a>,
    question: &Question,
    accept: Accept,
) -> Result<Option<Box<dyn Seeker<'a> + 'a>>> {
    let rules = context.rules();
    let subject = question.subject;
    let Some(length) = question.asked.first().and_then(Position::length) else { return Ok(None) };
    if question.asked.iter().any(|it| it.length() != Some(length)) || (subject == Subject::Losing && rules.may_split())
    {
        return Ok(None);
    }
    let Some(reduction) = Reduction::of(rules, length, context.budget()) else { return Ok(None) };
    // The outcome alone is sought apart from the value only for a lone position.
    let is_lone = subject == Subject::Losing && !rules.misere;
    if is_lone && !(reduction.is_one_to_one() && question.asked.len() == 1) {
        return Ok(None);
    }
    let mut pending = BTreeMap::<Key, Pending>::new();
    for (index, tuple) in question.asked.iter().enumerate() {
        for Component { key, position, .. } in reduction.components(tuple) {
            pending
                .entry(key)
                .or_insert(Pending { first_tuple: index, positions: Vec::new() })
                .positions
                .push(position);
        }
    }
    let reduction = Rc::new(reduction);
    let law = Reduced { context, reduction, subject, accept, is_lone, values: BTreeMap::new(), weakest: None };
    Ok(Some(Box::new(Reducing { asked: Rc::clone(&question.asked), pending, law: Some(law) })))
}

/// What is asked of one smaller game.
struct Pending {
    /// The index of the first asked tuple that plays it.
    first_tuple: usize,
    positions: Vec<Position>,
}

struct Reducing<'a> {
    asked: Rc<[Position]>,
    /// The games that are not done.
    pending: BTreeMap<Key, Pending>,
    law: Option<Reduced<'a>>,
}

impl<'a> Seeker<'a> for Reducing<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        while let (Some(law), Some((key, Pending { first_tuple, positions }))) =
            (&mut self.law, self.pending.first_key_value())
        {
            let found = law.ask(key, positions, |_, answer| Ok((answer.values, answer.source.justification())))?;
            let Some((values, justification)) = found else { return Ok(None) };
            if law.weakest.as_ref().is_none_or(|weakest| justification.evidence() > weakest.evidence()) {
                law.weakest = Some(
                    justification.reworded(|reason| format!("For {}: {reason}", self.asked[*first_tuple].brief())),
                );
            }
            let subject = law.subject;
            let values = positions.iter().cloned().zip(values.into_iter().map(|value| subject.of(value)));
            law.values.insert(key.clone(), values.collect());
            self.pending.pop_first();
        }
        let Some(mut law) = self.law.take() else { return Ok(None) };
        let Some(weakest) = law.weakest.clone() else { return Ok(None) };
        if !weakest.is_conjectured() {
            law.accept = Accept::Proved;
        }
        let reduction = Rc::clone(&law.reduction);
        let subject = law.subject;
        Ok(Some(prove::by_reduction(&reduction, &weakest, Box::new(law), subject)))
    }

    fn reach(&self) -> Option<String> {
        None
    }
}

struct Reduced<'a> {
    context: Context<'a>,
    reduction: Rc<Reduction>,
    subject: Subject,
    /// Once the law is made, no answer weaker than its own evidence is used.
    accept: Accept,
    is_lone: bool,
    /// Those of the components asked about.
    values: BTreeMap<Key, BTreeMap<Position, NimValue>>,
    weakest: Option<Justification>,
}

impl Reduced<'_> {
    fn game(&self, key: &Key) -> Result<Smaller> {
        let kept = self.context.memory.learned::<SmallerGames>();
        let games = || kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        let name = (self.reduction.length, key.clone());
        if let Some(game) = games().get(&name) {
            return Ok(Arc::clone(game));
        }
        let rules = self.reduction.game(self.context.rules(), key, self.context.budget())?;
        let game = Arc::new((rules, Memory::default()));
        if games().len() < MOST_KEPT {
            games().insert(name, Arc::clone(&game));
        }
        Ok(game)
    }

    /// Does `work` in one smaller game, if the values of these positions of it can be found.
    fn ask<T>(
        &self,
        key: &Key,
        positions: &[Position],
        work: impl for<'c> FnOnce(Context<'c>, Answer<'c>) -> Result<T>,
    ) -> Result<Option<T>> {
        let (rules, memory) = &*self.game(key)?;
        let positions: Vec<&Position> = positions.iter().collect();
        let top = positions.iter().filter_map(|position| position.as_heap()).max();
        let ask = Ask { is_lone: self.is_lone, ..Ask::values(&positions, top, self.accept) };
        let evaluator = Evaluator::new(rules, self.context.budget());
        match memory.analysed(&evaluator, top, |context| work(context, answer(context, ask)?)) {
            Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn value_of(&self, Component { key, position, .. }: &Component) -> Result<Option<NimValue>> {
        if let Some(value) = self.values.get(key).and_then(|values| values.get(position)) {
            return Ok(Some(value.clone()));
        }
        self.ask(key, std::slice::from_ref(position), |_, mut answer| Ok(self.subject.of(answer.values.swap_remove(0))))
    }

    /// The components of a tuple, with their values.
    fn valued(&self, tuple: &Position) -> Result<Option<Vec<(Component, NimValue)>>> {
        if tuple.length() != Some(self.reduction.length) {
            return Ok(None);
        }
        let valued = |component| Ok(self.value_of(&component)?.map(|value| (component, value)));
        self.reduction.components(tuple).into_iter().map(valued).collect()
    }
}

/// A component can be won at once only if it is the only one.
fn total(valued: &[(Component, NimValue)]) -> NimValue {
    let mut total = Int::ZERO;
    for (_, value) in valued {
        let Some(number) = value.number() else { return NimValue::Win };
        total ^= number;
    }
    NimValue::Number(total)
}

impl Law for Reduced<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        Ok(self.valued(position)?.map(|valued| total(&valued)))
    }

    /// It gives no heap a value.
    fn end_worth(&mut self, _value: &Int, _within: &Interval, _end: Prefer) -> Result<Option<Int>> {
        Ok(None)
    }

    fn heaps_worth(&mut self, _value: &Int, _within: &Interval) -> Result<IntSet> {
        Ok(IntSet::default())
    }

    fn moves_worth(&mut self, from: &Position, value: &Int, need: Need) -> Result<Option<MoveSet>> {
        let Some(valued) = self.valued(from)? else { return Ok(None) };
        let total = total(&valued);
        let is_symmetric = self.context.rules().symmetric;
        let mut sums = Vec::new();
        for (component, own) in &valued {
            let others = total.number().zip(own.number()).map_or(Int::ZERO, |(total, own)| total ^ own);
            let wanted = others ^ value;
            if self.subject == Subject::Values && own.number() == Some(&wanted) {
                continue;
            }
            let position = &component.position;
            let found = self.ask(&component.key, std::slice::from_ref(position), |context, answer| {
                move_finder(context, answer.source, answer.subject).winning(position, &wanted, need.into())
            });
            let Some(Winning { moves, .. }) = found? else { return Ok(None) };
            self.context.budget().afford(moves.count().saturating_u64().saturating_mul(256))?;
            let in_tuple = |it: &Part| Part::new(component.moved(from, &it.position, is_symmetric), it.copies.clone());
            for sum in moves.iter() {
                sums.push(Sum::new(sum.listed(self.context.budget())?.parts().iter().map(in_tuple).collect()));
            }
            if need == Need::Any && !sums.is_empty() {
                break;
            }
        }
        sums.sort_unstable();
        sums.dedup();
        Ok(Some(MoveSet { heaps: IntSet::default(), others: sums }))
    }

    fn statement(&self) -> String {
        format!("{} {}", self.reduction.statement(), self.weakest.as_ref().map_or("", Justification::reason))
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "slices", formula: None, checked_to: None })
    }
}
