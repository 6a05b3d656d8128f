//! Conditions such as `(n, t) not in F`, which single out a few heaps. At any one heap they are
//! conditions on `t` alone, and between those heaps they are constant.

use std::collections::BTreeSet;

use crate::number::Int;
use crate::rules::syntax::{Comparison, Expr, Op};
use crate::rules::{Rules, Set, Value};

/// The rule as it is from `heap` on, and the last heap at which it is so, if there is one.
/// `None` if it has no such condition.
pub(super) fn around(rules: &Rules, heap: &Int) -> Option<(Rules, Option<Int>)> {
    let on_heaps = || rules.moves.iter().filter(|statement| statement.pattern.fits(None));
    on_heaps().find(|statement| statement.body.any(&|expr| pair_test(expr).is_some()))?;
    let (mut moves, mut singled_out): (Vec<_>, _) = (on_heaps().cloned().collect(), BTreeSet::new());
    moves.iter_mut().for_each(|statement| specialise(&mut statement.body, heap, &mut singled_out));
    let last = singled_out.first().map(|next| (next - 1).max(heap.clone()));
    Some((Rules { moves, ..rules.clone() }, last))
}

/// The heap's place in the pair, and the set.
fn pair_test(expr: &Expr) -> Option<(usize, &Set)> {
    let (Op::Compare(comparisons), [pair, Expr { op: Op::Const(Value::Set(set)), .. }]) = expr.parts() else {
        return None;
    };
    let (Comparison::In | Comparison::NotIn, (Op::Tuple, items @ [_, _])) = (comparisons[0], pair.parts()) else {
        return None;
    };
    let is_pair = |member: &Value| matches!(member.tuple(), Ok([Value::Int(_), Value::Int(_)]));
    let is_plain = |item: &Expr| !item.is_clause() && !matches!(item.op, Op::Star);
    let place = items.iter().position(|item| item.op == Op::Local(0))?;
    (items.iter().all(is_plain) && set.others().iter().all(is_pair)).then_some((place, set))
}

/// It also notes the first heap from this one on that each condition singles out.
fn specialise(expr: &mut Expr, heap: &Int, singled_out: &mut BTreeSet<Int>) {
    if let Some((place, set)) = pair_test(expr) {
        let pairs = || set.others().iter().filter_map(|pair| Some((pair.tuple().ok()?[place].int().ok()?, pair)));
        singled_out.extend(pairs().map(|(key, _)| key).filter(|key| *key >= heap).min().cloned());
        let partners = pairs().filter(|(key, _)| *key == heap).filter_map(|(_, it)| it.tuple().ok()?.get(1 - place));
        let partners = Expr::leaf(Op::Const(Set::of(partners.cloned()).into()), expr.span);
        expr.args = vec![expr.args[0].args[1 - place].clone(), partners];
    }
    expr.args.iter_mut().for_each(|arg| specialise(arg, heap, singled_out));
}
