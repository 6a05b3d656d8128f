//! Runs of equal values, as a law up to the last heap for which the rule's windows are known.

use super::law::Stretches;
use super::sequence::Sequence;
use crate::base::Result;
use crate::exact::{Context, Method, Runs};
use crate::law::prove::Proof;
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;

/// More runs than this make no law.
const MOST_RUNS: usize = 1 << 12;

/// It gives a computed law, of the values or in misère play of the outcomes.
pub(crate) fn by_runs<'a>(context: Context<'a>, question: &Question) -> Option<Box<dyn Seeker<'a> + 'a>> {
    let (rules, last) = (context.rules(), context.windows?.pieces().last()?.heaps.last.clone());
    let runs = Runs::new(context, &last).filter(|_| rules.admits_every_heap() && rules.main_pattern().fits(None))?;
    let subject = if rules.misere { Subject::Losing } else { question.subject };
    Some(Box::new(Running { context, runs, subject, last }))
}

struct Running<'a> {
    context: Context<'a>,
    runs: Runs<'a>,
    subject: Subject,
    last: Int,
}

impl<'a> Seeker<'a> for Running<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        let Some(starts) = self.runs.starts_to(&self.last, MOST_RUNS)? else { return Ok(None) };
        let mut sequence = Sequence::new(self.context.budget());
        for first in starts {
            let value = self.runs.value(&first.clone().into())?.number().cloned().unwrap_or(Int::ZERO);
            sequence.begin_run(first, if self.subject == Subject::Losing { value.min(Int::ONE) } else { value })?;
        }
        sequence.end = &self.last + 1;
        let law = Stretches::of_runs(self.context, sequence, self.subject, self.runs.reason());
        Ok(Some(Known::proved(Box::new(law), self.subject, Proof::by_computation(self.last.clone()))))
    }

    fn reach(&self) -> Option<String> {
        None
    }
}
