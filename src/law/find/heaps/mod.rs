//! Finders for one typed heap. Each is a function from a table to a formula, simplest kind first.

mod digits;
mod exceptions;
mod expression;
mod features;
mod least_prime;
mod polynomial;
mod runs;
mod sequence;
mod terms;

use crate::base::{Budget, Result};
use crate::exact::Context;
use crate::exact::table::Values;
use crate::law::formula::FormulaLaw;
use crate::law::periodic::{Cycle, ILLEGAL, Periodic, WIN};
use crate::law::sample::Sample;
use crate::law::{Known, Law, Question, Seeker, Subject, doubt};
use crate::number::{Int, Interval};
use crate::rules::expression::name;
use crate::rules::syntax::Expr;
use crate::rules::{FormulaTree, Rules};

type Finder = fn(&Table) -> Result<Option<Guess>>;

/// The finders after the one for periods, and what each looks for.
const FINDERS: &[(&str, Finder)] = &[
    ("polynomials", polynomial::find),
    ("small expressions", expression::find),
    ("recurrences on digits", digits::find),
    ("recurrences of runs", runs::find),
    ("terms in factors and digits", terms::find),
];

/// For each attempt, the longest table and the most steps for it. The first takes about 0.1 s.
const STAGES: [(usize, u64); 2] = [(1 << 17, 1 << 25), (1 << 22, 1 << 28)];
/// A formula of this many bytes is not worth bettering.
const SHORT: usize = 80;
/// A shorter table shows nothing.
const SHORTEST: usize = 40;
/// A law is fitted to this share of the table at most, and confirmed on the rest.
const FITTED_SHARE: usize = 8;

/// What a finder is given.
pub(super) struct Table<'t> {
    /// By heap. Those that the law need not fit are marked `ILLEGAL`.
    pub cells: &'t [u32],
    pub subject: Subject,
    pub variable: &'t str,
    pub rules: &'t Rules,
    pub budget: &'t Budget,
}

pub(super) struct Guess {
    pub kind: &'static str,
    pub formula: FormulaTree,
    /// What the law is like, as the start of a sentence.
    pub likeness: &'static str,
    /// The values are bounded, though a recursion hides that.
    pub is_bounded: bool,
}

impl Table<'_> {
    /// The variable of a formula.
    pub fn heap(&self) -> Expr {
        name(self.variable)
    }

    /// A heap's value, with -1 for `win`, unless the law need not fit it.
    pub fn at(&self, heap: usize) -> Option<i64> {
        match self.cells[heap] {
            ILLEGAL => None,
            WIN => Some(-1),
            value => Some(value.into()),
        }
    }

    /// The period of the table, if it shows in a small part and holds on the rest.
    fn cycle(&self) -> Result<Option<Cycle>> {
        Ok(self.cycle_within(self.cells.len() / FITTED_SHARE)?.filter(|cycle| {
            let later = |heap: usize| self.at(heap + cycle.period).map(|value| value - i64::from(cycle.saltus));
            self.ends_exceptions(
                (0..cycle.preperiod).filter(|heap| self.at(*heap).is_some_and(|it| later(*heap) != Some(it))),
            )
        }))
    }

    /// The period of the table, if it has been through one by this heap.
    pub fn cycle_within(&self, end: usize) -> Result<Option<Cycle>> {
        let (mut values, window) = (Values::new(self.budget), self.cells.len() - end);
        self.cells.iter().try_for_each(|cell| values.push(*cell))?;
        match Cycle::suggested(&values, window, self.budget)? {
            None if self.subject == Subject::Values => Cycle::suggested_with_saltus(&values, window, self.budget),
            found => Ok(found),
        }
    }

    /// A law other than a period, by the finders from `next` on: the first that is short, or else the shortest.
    pub fn guess(&self, next: &mut usize) -> Result<Option<Guess>> {
        let mut best = None::<Guess>;
        let mut tried = *next;
        while let Some((_, find)) = FINDERS.get(tried)
            // The last finder is the costliest and the least sure, so it never betters another's guess.
            && best.as_ref().is_none_or(|it| it.formula.printed_length() > SHORT && tried + 1 < FINDERS.len())
        {
            best = best.into_iter().chain(find(self)?).min_by_key(|guess| guess.formula.printed_length());
            tried += 1;
            // Running out of steps must not lose a guess.
            *next = if best.is_none() { tried } else { *next };
        }
        *next = tried;
        Ok(best)
    }

    /// The guess as a law, if its formula as printed gives a spread of the table's cells.
    fn law<'a>(&self, guess: &Guess, budget: &'a Budget) -> Result<Option<FormulaLaw<'a>>> {
        let mut law = FormulaLaw::built(&guess.formula, self.rules, self.subject, budget)?;
        let len = self.cells.len();
        for heap in (0..len.min(256)).chain((256..len).step_by(len / 256 + 1)) {
            if self.at(heap).is_some()
                && law.value_as_typed(&Int::from_usize(heap).into())?.and_then(|it| it.cell()) != self.at(heap)
            {
                return Ok(None);
            }
        }
        let greatest = (0..len).filter_map(|heap| self.at(heap)).max().unwrap_or(0);
        law.bounds = guess.is_bounded.then(|| Interval::new(Int::new(-1), Int::new(greatest)));
        (law.kind, law.checked_to) = (guess.kind, Some(Int::from_usize(len - 1)));
        law.statement = self.statement(guess.likeness);
        Ok(Some(law))
    }

    fn statement(&self, likeness: &str) -> String {
        let what = if self.subject == Subject::Values { "value" } else { "outcome" };
        format!("{likeness}. That fits every {what} up to heap {}, but it is not proved.", self.cells.len() - 1)
    }
}

struct HeapFinder<'a> {
    context: Context<'a>,
    question: Question,
    sample: Option<Sample<'a>>,
    stage: usize,
    /// The next finder to try on this stage's table, once the period has been tried.
    next: Option<usize>,
    /// The heaps in which no law was found, and why a law for them cannot be trusted further.
    seen: usize,
    doubt: Option<String>,
}

pub(super) fn seekers<'a>(context: Context<'a>, question: &Question) -> Vec<Box<dyn Seeker<'a> + 'a>> {
    let finder = HeapFinder::new(context, question.clone());
    if question.asked.iter().all(|it| it.as_heap().is_some()) { vec![Box::new(finder)] } else { Vec::new() }
}

/// A law for a table from elsewhere. The context's rule only names the variable.
pub(crate) fn guess_from<'a>(context: Context<'a>, cells: &[u32], subject: Subject) -> Result<Option<Known<'a>>> {
    let mut finder = HeapFinder::new(context, Question::new(subject, Vec::new()));
    let law = if cells.len() >= SHORTEST { finder.on_table(cells)? } else { None };
    Ok(law.map(|law| Known::conjectured(law, subject)))
}

impl<'a> HeapFinder<'a> {
    fn new(context: Context<'a>, question: Question) -> Self {
        HeapFinder { context, question, sample: None, stage: 0, next: None, seen: 0, doubt: None }
    }

    fn on_table(&mut self, cells: &[u32]) -> Result<Option<Box<dyn Law + 'a>>> {
        let (rules, budget, subject) = (self.context.rules(), self.context.budget(), self.question.subject);
        let table = Table { cells, subject, variable: &rules.main_pattern().names[0], rules, budget };
        if self.next.is_none() {
            let cycle = table.cycle()?;
            self.next = Some(0);
            if let Some(cycle) = cycle {
                let mut law = Periodic::from_slice(self.context, &cells[..cycle.end()], cycle, subject)?;
                (law.statement, law.checked_to) =
                    (table.statement(&cycle.in_words(subject)), Some(Int::from_usize(cells.len() - 1)));
                if rules.start.is_empty() {
                    return Ok(Some(Box::new(law)));
                }
                // A periodic law speaks of heaps in play, and a formula of typed ones.
                let description = law.describe()?;
                if let Some(formula) = description.formula {
                    let mut typed = FormulaLaw::built(&formula, rules, subject, budget)?;
                    typed.least_period = law.periodicity();
                    (typed.kind, typed.statement, typed.checked_to) = (description.kind, law.statement, law.checked_to);
                    return Ok(Some(Box::new(typed)));
                }
            }
        }
        while let Some(guess) = table.guess(self.next.get_or_insert(0))? {
            if let Some(law) = table.law(&guess, budget)? {
                return Ok(Some(least_prime::hastened(law, &table, budget)));
            }
        }
        Ok(None)
    }
}

impl<'a> Seeker<'a> for HeapFinder<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        let (rules, budget, subject) = (self.context.rules(), self.context.budget(), self.question.subject);
        while let Some((most, steps)) = STAGES.get(self.stage).copied() {
            let doubt_at = |len: usize| doubt::change_beyond(rules, &Int::from_usize(len), self.question.top(), budget);
            self.doubt = doubt_at(most)?;
            if self.doubt.is_none() {
                let sample = self.sample.take().map_or_else(|| Sample::new(self.context, subject), Ok)?;
                let sample = self.sample.insert(sample);
                sample.grow(most, steps)?;
                let mut cells = sample.cells.clone();
                cells
                    .iter_mut()
                    .take(self.question.from.to_usize().unwrap_or(usize::MAX))
                    .for_each(|cell| *cell = ILLEGAL);
                self.doubt = doubt_at(cells.len())?;
                let is_enough = cells.len() >= SHORTEST && self.question.from < (cells.len() / FITTED_SHARE) as i64;
                if let Some(law) = if is_enough && self.doubt.is_none() { self.on_table(&cells)? } else { None } {
                    return Ok(Some(Known::conjectured(law, subject)));
                }
                self.seen = cells.len();
            }
            (self.stage, self.next) = (self.stage + 1, None);
        }
        Ok(None)
    }

    fn reach(&self) -> Option<String> {
        if let Some(doubt) = &self.doubt {
            return Some(format!("no law is guessed from a table, because {doubt}"));
        }
        let what = if self.question.subject == Subject::Values { "values" } else { "outcomes" };
        let tried: Vec<&str> = FINDERS.iter().map(|(name, _)| *name).collect();
        Some(format!("the {what} up to heap {} fit none of: periods, {}", self.seen.checked_sub(1)?, tried.join(", ")))
    }
}
