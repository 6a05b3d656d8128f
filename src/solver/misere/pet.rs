//! Pet games: those whose misère sums are played as in misère nim, on the normal values.

use super::{FIRST_TURN, Pattern, Survey};
use crate::base::{Budget, Evidence, Result};
use crate::exact::analysed;
use crate::number::Int;
use crate::rules::Evaluator;
use crate::solver::Game;

impl Game {
    /// The proof that every heap up to `top` is tame, and fickle if its value is 0 or 1, if there is one.
    pub(crate) fn proof_of_pet(&self, top: &Int, budget: &Budget) -> Result<Option<String>> {
        let (rules, heap) = (self.rules(), top.clone().into());
        if rules.may_split() || !rules.start.is_empty() || !rules.patterns().all(|pattern| pattern.fits(None)) {
            return Ok(None);
        }
        analysed(&Evaluator::new(rules, budget), Some(top), |context| {
            let (mut survey, mut steps) = (Survey::new(context, [&heap].into_iter(), Some(top)), FIRST_TURN);
            while survey.wants(steps) {
                if let Some(tameness) = budget.attempt(steps, || survey.prove())?.flatten() {
                    let is_pet = !matches!(tameness.pattern, Pattern::Lows { are_fickle: false })
                        && tameness.small.lows().firm == 0
                        && tameness.evidence == Evidence::Proved;
                    return Ok(is_pet.then_some(tameness.statement));
                }
                steps *= 2;
            }
            Ok(None)
        })
    }
}
