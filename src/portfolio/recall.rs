//! The laws that earlier questions about a game have found.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::{ErrorKind, Result};
use crate::exact::Context;
use crate::law::prove::KeptLaw;
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;

/// Laws of a few rows may pile up; the oldest are then forgotten.
const MOST_KEPT: usize = 16;

#[derive(Default)]
struct Laws(Mutex<Vec<Arc<Entry>>>);

struct Entry {
    law: KeptLaw,
    /// These are as in the question that it answered.
    subject: Subject,
    from: Int,
    is_for_all: bool,
}

/// Keeps a proved law. A guess is not kept: it was tested only where it was used.
pub(super) fn remember(context: Context, question: &Question, known: &Known) {
    if context.evaluator.in_doubt() {
        return;
    }
    let Some(law) = KeptLaw::of(known) else { return };
    let is_for_all = question.asked.is_empty();
    let laws = context.memory.learned::<Laws>();
    let mut laws = laws.0.lock().unwrap_or_else(PoisonError::into_inner);
    if laws.len() == MOST_KEPT {
        laws.remove(0);
    }
    laws.push(Arc::new(Entry { law, subject: question.subject, from: question.from.clone(), is_for_all }));
}

pub(super) fn seeker<'a>(context: Context<'a>, question: &Question) -> Result<Option<Box<dyn Seeker<'a> + 'a>>> {
    let suits = |entry: &&Arc<Entry>| {
        let may_cover = entry.is_for_all || !question.asked.is_empty();
        entry.subject == question.subject && entry.from == question.from && may_cover
    };
    let laws = context.memory.learned::<Laws>();
    let entries: Vec<_> = laws.0.lock().unwrap_or_else(PoisonError::into_inner).iter().filter(suits).cloned().collect();
    Ok((!entries.is_empty()).then(|| Box::new(Recalling { context, question: question.clone(), entries }) as _))
}

struct Recalling<'a> {
    context: Context<'a>,
    question: Question,
    /// Those still to be tried, the latest last.
    entries: Vec<Arc<Entry>>,
}

impl<'a> Recalling<'a> {
    fn covers(&self, known: &mut Known) -> Result<bool> {
        for typed in self.question.asked.iter() {
            match known.value_of(typed, &self.context.evaluator.admitted(typed)?) {
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::NoAnswer => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

impl<'a> Seeker<'a> for Recalling<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        while let Some(entry) = self.entries.last() {
            if let Some(mut known) = entry.law.revive(self.context)?
                && self.covers(&mut known)?
            {
                return Ok(Some(known));
            }
            self.entries.pop();
        }
        Ok(None)
    }

    fn reach(&self) -> Option<String> {
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::{Budget, Game};

    #[test]
    fn a_second_question_gets_the_same_answer_from_the_kept_law() {
        let far = |number: u64| [[number, 1 << 50].into(), [number + 3, 1 << 40].into()];
        let rule = "(a, b) -> {(a-1, b), (a, b-2), (a-3, b-1)}";
        let game = Game::new(rule).unwrap();
        game.solve(&far(1 << 30), &Budget::untimed()).unwrap();
        let [kept, fresh] = [game, Game::new(rule).unwrap()].map(|game| {
            let budget = Budget::untimed();
            let solution = game.solve(&far(1 << 31), &budget).unwrap();
            ((solution.values, solution.winning_move, solution.evidence), budget.spent())
        });
        assert_eq!(kept.0, fresh.0);
        assert!(kept.1 < fresh.1 / 2, "{} steps, against {}", kept.1, fresh.1);
    }
}
