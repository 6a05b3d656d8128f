//! Levine's recurrence, g(n) = g(n - f(n) - 1) where f has not just grown, as it stands in a formula.

use crate::rules::Formula;
use crate::rules::syntax::{Binary, Expr, Form, Op};

/// The call of g, and the index of the helper f.
pub(super) fn step(formula: &Formula) -> Option<(&Expr, usize)> {
    let cap = |call: &Expr| {
        let (Op::Helper(callee), [heap]) = call.parts() else { return None };
        let (Op::Binary(Binary::Subtract), [rest, one]) = heap.parts() else { return None };
        let (Op::Binary(Binary::Subtract), [own, taken]) = rest.parts() else { return None };
        let is_step = *callee == formula.index() && own.op == Op::Local(0) && one.as_int().is_some_and(|it| *it == 1);
        if let (Op::Helper(cap), [_], true) = (&taken.op, &taken.args[..], is_step) { Some(*cap) } else { None }
    };
    let call = formula.body().find(&|call| cap(call).is_some()).filter(|_| formula.form == Form::Single)?;
    Some((call, cap(call)?))
}

/// The text of the formula with all the steps of one length taken at once. It is the same function
/// if f never falls, and the recurrence holds from heap 1 on.
pub(super) fn batched(formula: &Formula) -> Option<String> {
    let ((call, cap), text) = (step(formula)?, formula.text());
    let (f, n) = (&formula.rules.helpers[cap].name, &formula.rules.helpers[formula.index()].arguments[0]);
    Some(format!(
        "let level_start(low, high, level) = low if low >= high \
         else level_start(low, (low + high) // 2, level) if {f}((low + high) // 2) >= level \
         else level_start((low + high) // 2 + 1, high, level); \
         let lowest(heap, begin) = begin + (heap - begin) % ({f}(heap) + 1); \
         {}(g(lowest({n}, level_start(0, {n}, {f}({n})))) if {f}(max(0, {n} - {f}({n}) - 1)) == {f}({n}) else {}){}",
        &text[..call.span.start],
        &text[call.span.start..call.span.end],
        &text[call.span.end..],
    ))
}
