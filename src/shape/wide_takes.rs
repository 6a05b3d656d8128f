//! Take-and-break games in which one way to break serves a whole set of amounts, however large, as in
//! `n -> [a, n-t-a] for t in l..r for a in 0..n-t`.

use super::TakeAndBreak;
use crate::base::Budget;
use crate::number::{Int, IntSet, Interval};
use crate::rules::move_form::{Clause, MoveForm};
use crate::rules::syntax::{Binary, Expr, Form, Op, Statement};
use crate::rules::{Rules, Value};

/// The bits of a digit for leaving no heap or one.
const TAKE_ONLY: u8 = 0b11;

/// Any of the amounts may be taken, and what is left is treated as one digit of an octal code says.
pub(crate) struct WideTake {
    /// From 1 up.
    pub amounts: IntSet,
    pub digit: u8,
    /// A split in two must give unequal heaps.
    pub unequal: bool,
}

impl WideTake {
    /// One for each form of the moves from heaps, in a rule without `legal` heaps.
    pub fn all(rules: &Rules, budget: &Budget) -> Option<Vec<WideTake>> {
        let on_heaps = rules.moves.iter().enumerate().filter(|(_, statement)| statement.pattern.fits(None));
        let forms = on_heaps.flat_map(|(index, statement)| rules.forms_of(index).iter().map(move |it| (statement, it)));
        let all = forms.map(|(statement, form)| WideTake::of(statement, form, rules, budget));
        all.map(|take| take.filter(|it| it.digit < 8 && it.amounts.first().is_none_or(|least| *least > 0))).collect()
    }

    fn of(statement: &Statement, form: &MoveForm, rules: &Rules, budget: &Budget) -> Option<WideTake> {
        let (first, others) = form.clauses.split_first()?;
        let amounts = match (&**first, first.expr().as_int()) {
            (Clause::Take(_), Some(amount)) => Interval::point(amount.clone()).into(),
            _ => fixed_numbers(first.expr())?.clone(),
        };
        let name = match &**first {
            Clause::Take(_) => return Some(WideTake { amounts, digit: TAKE_ONLY, unequal: false }),
            Clause::For(pattern, _) if pattern.form == Form::Single => &pattern.names[0],
            _ => return None,
        };
        let mut exprs = others.iter().map(|clause| clause.expr()).chain([&form.left]);
        if !exprs.all(|expr| growth(expr) == Some(0)) || matches!(&form.left.op, Op::Const(_)) {
            return None;
        }
        // The moves depend on n - t alone, so those for t = 1 tell those for every t.
        let one = Clause::Where(name.clone(), Expr::number(Int::ONE, first.expr().span));
        let at_one = MoveForm { clauses: [&[one.into()], others].concat(), left: form.left.clone() };
        let at_one = Statement { pattern: statement.pattern.clone(), body: at_one.to_expr() };
        let TakeAndBreak { digits, unequal } = TakeAndBreak::of([&at_one].into_iter(), rules, budget)?;
        let mut takes = digits.into_iter().enumerate().filter(|(_, digit)| *digit != 0);
        let (Some((taken, digit)), None) = (takes.next(), takes.next()) else { return None };
        let extra = Int::from_usize(taken) - 1;
        let amounts = amounts.intervals().iter().map(|it| Interval::new(&it.first + &extra, &it.last + &extra));
        Some(WideTake { amounts: amounts.collect(), digit, unequal })
    }
}

/// The members of a constant set. It may be cut off at the heap, where no move is lost by that.
fn fixed_numbers(collection: &Expr) -> Option<&IntSet> {
    match collection.parts() {
        (Op::UpTo, [inner, _]) => fixed_numbers(inner),
        (Op::Const(Value::Set(set)), _) => set.as_numbers(),
        _ => None,
    }
}

/// By how much an expression grows if the heap and the first loop's variable both grow by 1, where its
/// syntax shows that.
fn growth(expr: &Expr) -> Option<i64> {
    match expr.parts() {
        (Op::Local(index), _) => Some((*index < 2).into()),
        (Op::Binary(Binary::Add), [left, right]) => Some(growth(left)? + growth(right)?),
        (Op::Binary(Binary::Subtract), [left, right]) => Some(growth(left)? - growth(right)?),
        (Op::Compare(_), [first, others @ ..]) => {
            let common = growth(first)?;
            others.iter().all(|other| growth(other) == Some(common)).then_some(0)
        }
        // A loop that is cut off at the heap loses no move by that.
        (Op::UpTo, [inner, _]) => growth(inner),
        (_, args) => args.iter().all(|arg| growth(arg) == Some(0)).then_some(0),
    }
}
