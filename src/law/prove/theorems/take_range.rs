//! The law of a game whose moves take one range of amounts. `takes` has its proof.

use super::takes::{Blocks, Takes};
use super::{Certificate, typed_heaps};
use crate::base::Result;
use crate::exact::{Context, NimValue};
use crate::law::periodic::Tally;
use crate::law::{Description, Histogram, Law, Step, Stretch, Subject, prove};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::name;
use crate::rules::syntax::Expr;
use crate::rules::{FormulaTree, Position, Prefer};
use crate::shape::Piece;

pub(super) fn prove<'a>(
    context: Context<'a>,
    pieces: &[Piece],
    _top: Option<&Int>,
) -> Result<Option<Box<dyn Law + 'a>>> {
    if !context.rules().win.is_empty() {
        return Ok(None);
    }
    Ok(Takes::of(pieces, context.budget())?.map(|takes| Box::new(TakeRange { takes, context }) as _))
}

struct TakeRange<'a> {
    takes: Takes,
    context: Context<'a>,
}

impl TakeRange<'_> {
    fn blocks(&self, value: &Int, within: &Interval) -> Result<Blocks> {
        self.context.budget().spend(32 * within.last.cost())?;
        Ok(self.takes.blocks(value, &self.takes.floor, within))
    }

    /// For the heaps from the floor on.
    fn expression(&self, n: &Expr) -> Expr {
        let height = (n - &self.takes.floor).simplified();
        let in_period = self.takes.period().map_or(height.clone(), |period| height % period);
        in_period.over(self.takes.least.clone())
    }

    fn formula(&self) -> FormulaTree {
        let n = name(&self.context.rules().main_pattern().names[0]);
        self.takes.with_stuck_case(&n, self.expression(&n)).into()
    }
}

impl Law for TakeRange<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        self.context.budget().spend(4 * heap.cost())?;
        Ok(Some(NimValue::Number(self.takes.value(&(heap - &self.takes.floor).max(Int::ZERO)))))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        self.blocks(value, within).map(|blocks| blocks.end(end))
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (budget, mut found) = (self.context.budget(), Vec::new());
        self.blocks(value, within)?.list(&mut found, &mut budget.lease(), budget)?;
        Ok(found.into_iter().collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        self.blocks(value, within).map(|blocks| blocks.count())
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let legal = self.takes.left_up_to(&numbers.last);
        let Some(heaps) = typed_heaps(self.context, numbers, length, &legal)? else { return Ok(None) };
        let mut tally = Tally::new(most, self.context.budget());
        for heaps in heaps.intervals() {
            if !self.takes.tally(&self.takes.floor, heaps, &mut tally)? {
                return Ok(None);
            }
        }
        Ok(Some(tally.finish()))
    }

    fn periodicity(&self) -> Option<Stretch> {
        Some(self.takes.cycle(&self.takes.floor))
    }

    fn stretch_at(&mut self, heap: &Int) -> Result<Option<Stretch>> {
        Ok(Some(self.takes.stretch_at(heap, &self.takes.floor)))
    }

    fn statement(&self) -> String {
        format!("A move takes {}, so g(n) = {}.", self.takes.in_words(), self.expression(&name("n")).brief())
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        let Takes { least, most, floor, .. } = &self.takes;
        let height = (name(&self.context.rules().main_pattern().names[0]) - floor).simplified();
        let r = self.takes.period().map_or(height.clone(), |period| height % period).brief();
        let (value, step) = (name("r").over(least.clone()).brief(), least.brief());
        let stuck = if floor.is_zero() { "" } else { " The smaller heaps have no move, and are worth 0." };
        let moves =
            format!("A move takes {}.{stuck} Let r be `{r}`. The claimed value is `{value}`.", self.takes.in_words());
        let mut cases = vec![
            format!("If r is {}: the heap is lost.", if *least == 1 { "0".into() } else { format!("below {step}") }),
            "Otherwise: take r, which leaves r = 0.".into(),
        ];
        let (kept, reached) = match most {
            None => (format!("A move lowers r by at least {step}."), "0".into()),
            Some(most) => {
                let (most, period) = (most.brief(), (least + most).brief());
                if *least > 1 {
                    cases.insert(1, format!("If r is above {most}: take {most}, which leaves r below {step}."));
                }
                let kept = format!(
                    "A move of t makes r into r - t, which is at least {step} lower. If that is negative it makes it \
                     r - t + {period}, which is at least {step} higher."
                );
                (
                    kept,
                    if *least == 1 {
                        "0".into()
                    } else {
                        format!("a number below {step}, since they take up to {most}")
                    },
                )
            }
        };
        Ok(vec![
            Step::decided("The moves", moves),
            Step::reasoned("No move keeps the value", format!("{kept} So `{value}` changes.")),
            Step::reasoned(
                "Each smaller value is reached",
                format!("Where the value is not 0, the moves can make r anything from r - {step} down to {reached}."),
            ),
            Step::induction(Subject::Values),
            Step::reasoned("The winning moves", "A move wins if it leaves the value 0.").with_cases(cases),
        ])
    }

    fn describe(&mut self) -> Result<Description> {
        let kind = if self.takes.most.is_some() { "periodic" } else { "arithmetic-periodic" };
        Ok(Description { kind, formula: Some(self.formula()), checked_to: None })
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        Certificate::of_shape(self.statement(), Some(self.formula()))
    }
}
