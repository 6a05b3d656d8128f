//! Tuples of which only one coordinate ever changes. The others are then parameters, each tuple is a
//! heap of a game of its own, and whatever is known of that game holds for the tuple.

mod restriction;

use std::collections::BTreeMap;

use super::{Proof, theorems};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::{Context, Method, Need, NimValue, Referee, Searched, analysed};
use crate::law::{Description, Inquiry, Known, Law, Question, Seeker, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Evaluator, MoveSet, Part, Position, Prefer, Sum};
use restriction::Restriction;

/// The steps of a search that is tried before a law is sought, and those that a guess waits for its proof.
const SEARCH: u64 = 1 << 18;
const PATIENCE: u64 = 1 << 25;

pub(crate) fn seekers<'a>(context: Context<'a>, question: &Question) -> Vec<Box<dyn Seeker<'a> + 'a>> {
    let length = question.asked.first().and_then(Position::length);
    let is_wanted = (question.subject == Subject::Losing) == context.rules().misere
        && !(context.rules().misere && context.rules().may_split())
        && question.asked.iter().all(|position| position.length() == length);
    let Some(restriction) = length.filter(|_| is_wanted).and_then(|length| Restriction::of(context.rules(), length))
    else {
        return Vec::new();
    };
    let mut pending = BTreeMap::<Position, Vec<Position>>::new();
    for position in &question.asked {
        let heap = position.coordinates()[restriction.place].clone();
        pending.entry(restriction.with_heap(position, &Int::ZERO)).or_default().push(heap.into());
    }
    let (subject, evidence) = (question.subject, Evidence::Computed);
    let law = Slices { context, restriction, subject, values: BTreeMap::new(), evidence, reason: String::new() };
    vec![Box::new(Slicer { pending, law: Some(law) })]
}

impl Restriction {
    fn with_heap(self, tuple: &Position, heap: &Int) -> Position {
        let mut numbers = tuple.coordinates().to_vec();
        numbers[self.place] = heap.clone();
        Position::Tuple(numbers.into())
    }
}

struct Slicer<'a> {
    /// The heaps asked about in each slice that is not done.
    pending: BTreeMap<Position, Vec<Position>>,
    law: Option<Slices<'a>>,
}

impl<'a> Seeker<'a> for Slicer<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        while let (Some(law), Some((tuple, heaps))) = (&mut self.law, self.pending.first_key_value()) {
            let found = law.in_slice(tuple, heaps, |context, source| {
                let values = heaps.iter().map(|heap| source.method().value(heap)).collect::<Result<Vec<_>>>()?;
                Ok((values, source.evidence(context), source.method().reason()))
            });
            let (values, evidence, reason) = match found {
                Ok(Some(found)) => found,
                Err(error) if error.kind() != ErrorKind::NoAnswer => return Err(error),
                _ => return Ok(None),
            };
            let tuples = heaps.iter().filter_map(Position::as_heap).map(|heap| law.restriction.with_heap(tuple, heap));
            let tuples: Vec<Position> = tuples.collect();
            if evidence > law.evidence || law.reason.is_empty() {
                (law.evidence, law.reason) = (evidence, format!("For {}: {reason}", tuples[0].brief()));
            }
            law.values.extend(tuples.into_iter().zip(values));
            self.pending.pop_first();
        }
        Ok(self.law.take().map(|law| match (law.evidence, law.subject) {
            (Evidence::Conjectured, subject) => Known::conjectured(Box::new(law), subject),
            (evidence, subject) => Known::proved(Box::new(law), subject, Proof { evidence, last: None }),
        }))
    }

    /// Theorems are quick, and then nothing else is needed.
    fn share(&self) -> u64 {
        16
    }

    fn reach(&self) -> Option<String> {
        None
    }
}

struct Slices<'a> {
    context: Context<'a>,
    restriction: Restriction,
    subject: Subject,
    /// Those of the positions asked about.
    values: BTreeMap<Position, NimValue>,
    /// The weakest of their evidence, and the reason for it.
    evidence: Evidence,
    reason: String,
}

/// What knows the values of one slice.
enum Source<'a> {
    Law(Known<'a>),
    Search(Box<Searched<'a>>),
}

impl<'a> Source<'a> {
    fn find(context: Context<'a>, question: Question) -> Result<Option<Source<'a>>> {
        if let Some(known) = theorems::at_once(context, question.top())? {
            return Ok(Some(Source::Law(known)));
        }
        let mut search = Box::new(Searched::top_down(context));
        if context
            .budget()
            .attempt(SEARCH, || question.asked.iter().try_for_each(|it| search.value(it).map(drop)))?
            .is_some()
        {
            return Ok(Some(Source::Search(search)));
        }
        let (mut inquiry, mut steps) = (Inquiry::new(context, question)?, SEARCH);
        while inquiry.is_open() && !(inquiry.has_guess() && inquiry.spent() > PATIENCE) {
            if let Some(known) = inquiry.turn(steps)? {
                return Ok(Some(Source::Law(known)));
            }
            steps = steps.saturating_mul(2);
        }
        Ok(inquiry.take_guess().map(Source::Law))
    }

    fn method(&mut self) -> &mut (dyn Method + 'a) {
        match self {
            Source::Law(known) => known,
            Source::Search(search) => &mut **search,
        }
    }

    fn evidence(&mut self, context: Context) -> Evidence {
        if context.evaluator.in_doubt() { Evidence::Conjectured } else { self.method().evidence() }
    }

    fn moves_worth(&mut self, context: Context, heap: &Position, wanted: &Int, need: Need) -> Result<MoveSet> {
        let (all, mut heaps) = (Referee::new(context).moves(heap)?, Vec::new());
        for range in all.heaps.intervals() {
            match (&mut *self, need) {
                (Source::Law(known), Need::All) => {
                    heaps.extend_from_slice(known.law().heaps_worth(wanted, range)?.intervals())
                }
                (Source::Law(known), _) => {
                    let end = if let Need::Best(prefer) = need { prefer } else { Prefer::Largest };
                    heaps.extend(known.law().end_worth(wanted, range, end)?.map(Interval::point));
                }
                (Source::Search(_), _) => {
                    for option in range.iter() {
                        let is_worth = self.is_worth(&Position::Heap(option.clone()).into(), wanted)?;
                        heaps.extend(is_worth.then(|| Interval::point(option)));
                    }
                }
            }
        }
        let mut others = Vec::new();
        for sum in all.others {
            others.extend(self.is_worth(&sum, wanted)?.then_some(sum));
        }
        Ok(MoveSet { heaps: heaps.into_iter().collect(), others })
    }

    fn is_worth(&mut self, sum: &Sum, wanted: &Int) -> Result<bool> {
        let mut total = Int::ZERO;
        for part in sum.parts() {
            match self.method().value(&part.position)? {
                NimValue::Number(value) if part.copies.is_odd() => total ^= &value,
                NimValue::Number(_) => {}
                NimValue::Win => return Ok(false),
            }
        }
        Ok(total == *wanted)
    }
}

impl Slices<'_> {
    /// Does `work` in the game of the tuple, once the values of these heaps of it are known.
    fn in_slice<T>(
        &self,
        tuple: &Position,
        heaps: &[Position],
        work: impl FnOnce(Context, &mut Source) -> Result<T>,
    ) -> Result<Option<T>> {
        let budget = self.context.budget();
        let rules = self.restriction.at(self.context.rules(), tuple.coordinates(), budget)?;
        let (evaluator, question) = (Evaluator::new(&rules, budget), Question::new(self.subject, heaps.to_vec()));
        analysed(&evaluator, question.top().cloned().as_ref(), |context| {
            Source::find(context, question)?.map(|mut source| work(context, &mut source)).transpose()
        })
    }

    /// The same for one tuple, unless that takes weaker evidence than the law claims.
    fn at<T>(
        &self,
        tuple: &Position,
        work: impl FnOnce(Context, &mut Source, &Position) -> Result<T>,
    ) -> Result<Option<T>> {
        if tuple.length() != Some(self.restriction.length) {
            return Ok(None);
        }
        let heap = [Position::Heap(tuple.coordinates()[self.restriction.place].clone())];
        let found = self.in_slice(tuple, &heap, |context, source| {
            let found = work(context, source, &heap[0])?;
            Ok((source.evidence(context) <= self.evidence.max(Evidence::Proved)).then_some(found))
        });
        found.map(Option::flatten)
    }
}

fn silent_on_heaps() -> Error {
    Error::new(ErrorKind::NoAnswer, "the law is about tuples, and does not cover heaps")
}

impl Law for Slices<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        match self.values.get(position) {
            Some(value) => Ok(Some(value.clone())),
            None => self.at(position, |_, source, heap| source.method().value(heap)),
        }
    }

    fn end_worth(&mut self, _value: &Int, _within: &Interval, _end: Prefer) -> Result<Option<Int>> {
        Err(silent_on_heaps())
    }

    fn heaps_worth(&mut self, _value: &Int, _within: &Interval) -> Result<IntSet> {
        Err(silent_on_heaps())
    }

    fn moves_worth(&mut self, from: &Position, value: &Int, need: Need) -> Result<Option<MoveSet>> {
        let Some(moves) = self.at(from, |context, source, heap| source.moves_worth(context, heap, value, need))? else {
            return Ok(None);
        };
        self.context.budget().afford(moves.count().saturating_u64().saturating_mul(256))?;
        let in_tuple = |part: &Part| {
            Part::new(self.restriction.with_heap(from, &part.position.coordinates()[0]), part.copies.clone())
        };
        let mut others: Vec<Sum> =
            moves.iter().map(|sum| Sum::new(sum.parts().iter().map(in_tuple).collect())).collect();
        others.sort_unstable();
        Ok(Some(MoveSet { heaps: IntSet::default(), others }))
    }

    fn statement(&self) -> String {
        format!("Only one coordinate ever changes, so each tuple is a heap in a game of its own. {}", self.reason)
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "slices", formula: None, checked_to: None })
    }
}
