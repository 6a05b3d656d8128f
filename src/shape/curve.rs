//! A monotone term on a range of heaps, made ready to be evaluated and inverted many times.

use super::term::{Atom, Function, Term};
use crate::base::{Budget, Result};
use crate::number::{Int, Interval, first_true, word};
use crate::rules::syntax::Expr;

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    heaps: Interval,
    /// If the term falls, the other fields describe its negative.
    falls: bool,
    rising: Term,
    values: Interval,
    /// The same function as stages that each have an exact inverse. Without them it is bisected.
    stages: Option<Vec<Stage>>,
    /// The stages of the heap minus the term: what is taken is often simpler than what is left.
    taken: Option<Vec<Stage>>,
}

#[derive(Clone, Debug)]
enum Stage {
    /// (factor·x + offset) // divisor, with a positive factor and divisor.
    Affine {
        factor: Int,
        offset: Int,
        divisor: Int,
    },
    Apply(Function),
}

impl Curve {
    /// The term must be monotone on `heaps`.
    pub fn new(term: &Term, heaps: &Interval) -> Curve {
        let (start, end) = (term.at(&heaps.first), term.at(&heaps.last));
        let falls = start > end;
        let (rising, values) =
            if falls { (-term, Interval::new(-start, -end)) } else { (term.clone(), Interval::new(start, end)) };
        Curve {
            heaps: heaps.clone(),
            falls,
            stages: stages(&rising),
            taken: stages(&(&Term::heap() - term)),
            rising,
            values,
        }
    }

    #[inline]
    pub fn at(&self, heap: &Int) -> Int {
        let value = self.rising_at(heap);
        if self.falls { -value } else { value }
    }

    #[inline]
    fn rising_at(&self, heap: &Int) -> Int {
        match &self.stages {
            Some(stages) => stages.iter().fold(heap.clone(), |x, stage| stage.at(&x)),
            None if self.values.first == self.values.last => self.values.first.clone(),
            None => self.rising.at(heap),
        }
    }

    /// As `at`, but -1 in place of a value that does not fit in a word.
    #[inline]
    pub fn at_word(&self, heap: i64) -> i64 {
        let through =
            |stages: &Option<Vec<Stage>>| stages.as_deref()?.iter().try_fold(heap, |x, stage| stage.at_word(x));
        let staged = through(&self.stages).filter(|_| !self.falls).or_else(|| heap.checked_sub(through(&self.taken)?));
        staged.or_else(|| self.at(&Int::new(heap)).word()).unwrap_or(-1)
    }

    /// For a rising curve, its value at `heap` and the first heap that has it, all on machine words.
    /// `None` on the curve's first level, and wherever words or stages do not suffice.
    #[inline]
    pub fn level_of_word(&self, heap: i64) -> Option<(i64, i64)> {
        let stages = self.stages.as_deref()?;
        let value =
            stages.iter().try_fold(heap, |x, stage| stage.at_word(x)).filter(|value| self.values.first < *value)?;
        Some((value, stages.iter().rev().try_fold(value, |value, stage| stage.threshold_word(value))?))
    }

    /// The first heap from `from` on at which the curve has left `band`, where it is at `from`.
    pub fn first_outside(&self, band: &Interval, from: &Int, budget: &Budget) -> Result<Option<Int>> {
        self.first_above(&if self.falls { -&band.first } else { band.last.clone() }, from, budget)
    }

    /// The first heap from `from` on at which a rising curve is above `level`.
    #[inline]
    pub fn first_above(&self, level: &Int, from: &Int, budget: &Budget) -> Result<Option<Int>> {
        match &self.stages {
            _ if *level >= self.values.last || *from > self.heaps.last => Ok(None),
            _ if *level < self.values.first => Ok(Some(from.clone())),
            Some(stages) => Ok(Some(threshold(stages, level + 1).max(from.clone()))),
            None => first_true(&Interval::new(from.clone(), self.heaps.last.clone()), |heap| {
                budget.spend(16 * heap.cost()).map(|()| self.rising.at(heap) > *level)
            }),
        }
    }

    /// In the rule language, the least heap at which a rising curve reaches `value`, if it has stages.
    pub fn threshold_formula(&self, value: &Expr) -> Option<Expr> {
        if self.falls {
            return None;
        }
        let inverse = |value: Expr, stage: &Stage| match stage {
            Stage::Affine { factor, offset, divisor } => {
                (Expr::from(divisor) * value + (factor - offset - 1)).over(factor.clone())
            }
            Stage::Apply(Function::Quotient(divisor)) => Expr::from(divisor) * value,
            Stage::Apply(Function::Root(degree)) => value.pow(*degree),
            Stage::Apply(Function::Log(base)) => Expr::from(base).pow(value),
        };
        Some(self.stages.as_ref()?.iter().rev().fold(value.clone(), inverse).simplified())
    }

    /// The first heap at which a rising curve has the `value` that it has at `heap`.
    #[inline]
    pub fn level_start(&self, value: &Int, heap: &Int, budget: &Budget) -> Result<Int> {
        match &self.stages {
            _ if *value == self.values.first => Ok(self.heaps.first.clone()),
            Some(stages) => Ok(threshold(stages, value.clone())),
            None => {
                let distances = Interval::new(Int::ONE, heap - &self.heaps.first);
                let is_lower =
                    |back: &Int| budget.spend(16 * heap.cost()).map(|()| self.rising.at(&(heap - back)) < *value);
                Ok(first_true(&distances, is_lower)?.map_or(self.heaps.first.clone(), |back| heap - back + 1))
            }
        }
    }
}

/// The least heap at which the stages reach a value that they do not start with.
#[inline]
fn threshold(stages: &[Stage], value: Int) -> Int {
    stages.iter().rev().fold(value, |value, stage| match stage {
        Stage::Affine { factor, offset, divisor } => value.scale(divisor, &(factor - offset - 1), factor),
        Stage::Apply(function) => function.threshold(&value),
    })
}

impl Stage {
    #[inline]
    fn at(&self, x: &Int) -> Int {
        match self {
            Stage::Affine { factor, offset, divisor } => x.scale(factor, offset, divisor),
            Stage::Apply(function) => function.at(x),
        }
    }

    #[inline]
    fn at_word(&self, x: i64) -> Option<i64> {
        match self {
            Stage::Affine { factor, offset, divisor } => {
                word::scale(x, factor.word()?, offset.word()?, divisor.word()?)
            }
            Stage::Apply(Function::Root(degree)) => word::root(x, (*degree).into()),
            Stage::Apply(function) => function.at(&Int::new(x)).word(),
        }
    }

    #[inline]
    fn threshold_word(&self, value: i64) -> Option<i64> {
        match self {
            Stage::Affine { factor, offset, divisor } => {
                let rounding = (factor.word()? - 1).checked_sub(offset.word()?)?;
                word::scale(value, divisor.word()?, rounding, factor.word()?)
            }
            Stage::Apply(Function::Root(degree)) => value.checked_pow(*degree),
            Stage::Apply(function) => function.threshold(&Int::new(value)).word(),
        }
    }
}

fn stages(term: &Term) -> Option<Vec<Stage>> {
    if let Some((dividend, by)) = term.as_quotient() {
        let mut stages = stages(&dividend)?;
        match stages.last_mut() {
            Some(Stage::Affine { divisor, .. }) => *divisor = &*divisor * by,
            _ => stages.push(Stage::Affine { factor: Int::ONE, offset: Int::ZERO, divisor: by }),
        }
        return Some(stages);
    }
    let (atom, factor, rest) = term.summands().next().filter(|(_, factor, _)| **factor > 0)?;
    let offset = rest.as_constant()?;
    let mut stages = match atom {
        Atom::Apply(function, inner) => stages(inner)?.into_iter().chain([Stage::Apply(function.clone())]).collect(),
        _ => Vec::new(),
    };
    if *factor != 1 || offset != 0 {
        stages.push(Stage::Affine { factor: factor.clone(), offset, divisor: Int::ONE });
    }
    Some(stages)
}
