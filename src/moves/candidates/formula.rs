//! The parts of a law's formula that tell where to look for a move.

use crate::base::Result;
use crate::number::Int;
use crate::rules::syntax::{Binary, Comparison, Expr, Form, Op};
use crate::rules::{Builtin, Evaluator, Formula, Value, scope_at};

/// Each comparison adds to the cost of every long loop, so only the first few are used.
const MOST_TERMS: usize = 24;
/// How many helper calls deep they are looked for.
const DEEPEST: usize = 3;

#[derive(Default)]
pub(super) struct Terms<'f> {
    /// The two sides of each comparison. A move changes the outcome where some pair of them meets.
    pub comparisons: Vec<Term<'f>>,
    /// What numbers are reduced by.
    pub moduli: Vec<Term<'f>>,
    /// The two factors, if the whole formula is a nim product.
    pub factors: Option<Term<'f>>,
}

/// Some expressions in a formula, which depend on nothing but the position.
pub(super) struct Term<'f> {
    formula: &'f Formula,
    evaluator: &'f Evaluator<'f>,
    /// The helper calls that lead to them, outermost first.
    calls: Vec<&'f Expr>,
    exprs: &'f [Expr],
}

impl<'f> Terms<'f> {
    /// The evaluator must be one for the formula.
    pub fn of(formula: &'f Formula, evaluator: &'f Evaluator<'f>) -> Terms<'f> {
        let whole = Term { formula, evaluator, calls: Vec::new(), exprs: &[] };
        let mut terms = Terms::default();
        if let (Op::Builtin(Builtin::Nimprod), factors) = formula.body().parts() {
            terms.factors = Some(whole.with(factors));
        }
        terms.collect(formula.body(), &whole, false);
        terms.comparisons.truncate(MOST_TERMS);
        terms.moduli.truncate(MOST_TERMS);
        terms
    }

    fn collect(&mut self, expr: &'f Expr, place: &Term<'f>, is_under_clause: bool) {
        let helpers = &place.formula.rules.helpers;
        let variables = helpers[place.helper()].arguments.len();
        let is_bound = |expr: &Expr| matches!(expr.op, Op::Local(index) if index >= variables);
        let is_usable = |exprs: &[Expr]| !(is_under_clause && exprs.iter().any(|expr| expr.any(&is_bound)));
        match expr.parts() {
            (Op::Compare(comparisons), operands) => {
                for (comparison, sides) in comparisons.iter().zip(operands.windows(2)) {
                    let is_order = !matches!(comparison, Comparison::In | Comparison::NotIn);
                    if is_order && is_usable(sides) && sides.iter().any(depends_on_numbers) {
                        self.comparisons.push(place.with(sides));
                    }
                }
            }
            (Op::Binary(Binary::Modulo), [_, modulus @ ..]) if is_usable(modulus) => {
                self.moduli.push(place.with(modulus));
            }
            (Op::Helper(index), arguments) if is_usable(arguments) && place.calls.len() < DEEPEST => {
                let body = &helpers[*index].body;
                let is_recursive = body.any(&|inner| inner.op == expr.op);
                if !is_recursive && self.comparisons.len() + self.moduli.len() < 2 * MOST_TERMS {
                    let calls = [&place.calls[..], &[expr]].concat();
                    self.collect(body, &Term { calls, ..*place }, false);
                }
            }
            _ => {}
        }
        for (index, arg) in expr.args.iter().enumerate() {
            self.collect(arg, place, is_under_clause || (expr.is_clause() && index > 0));
        }
    }
}

/// Whether it uses a variable for more than its length.
fn depends_on_numbers(expr: &Expr) -> bool {
    match expr.parts() {
        (Op::Local(_), _) => true,
        (Op::Builtin(Builtin::Len), [Expr { op: Op::Local(_), .. }]) => false,
        (_, args) => args.iter().any(depends_on_numbers),
    }
}

impl<'f> Term<'f> {
    fn with(&self, exprs: &'f [Expr]) -> Term<'f> {
        Term { calls: self.calls.clone(), exprs, ..*self }
    }

    /// The index of the helper that they stand in.
    fn helper(&self) -> usize {
        match self.calls.last().map(|call| &call.op) {
            Some(Op::Helper(index)) => *index,
            _ => self.formula.index(),
        }
    }

    /// Their values at the position with these numbers, if all are whole numbers there.
    pub fn at<const N: usize>(&self, numbers: &[Int]) -> Result<Option<[Int; N]>> {
        let variables = self.formula.rules.helpers[self.formula.index()].arguments.len();
        if self.formula.form != Form::Starred && numbers.len() != variables {
            return Ok(None);
        }
        self.evaluator.budget.spend(2 * numbers.len() as u64)?;
        let evaluate = |mut scope: Vec<Value>, exprs: &[Expr]| -> Result<Vec<Value>> {
            exprs.iter().map(|expr| self.evaluator.value(expr, &mut scope)).collect()
        };
        let stages = self.calls.iter().map(|call| &call.args[..]).chain([self.exprs]);
        let values = match stages.into_iter().try_fold(scope_at(self.formula.form, numbers), evaluate) {
            Err(error) if error.is_bad_input() => return Ok(None),
            values => values?,
        };
        let numbers: Option<Vec<Int>> = values.iter().map(|value| value.int().ok().cloned()).collect();
        Ok(numbers.and_then(|numbers| numbers.try_into().ok()))
    }
}
