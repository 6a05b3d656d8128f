//! Reasons to doubt that what a table shows goes on: places where the rule changes beyond it.
//!
//! The rule is run on rough sizes in place of numbers, once for heaps well inside the table and again
//! for ever larger ones. It changes if a test comes out differently, if one of its constants is too
//! large for the table to have felt it, or if something grows too slowly to be seen growing. This
//! only ever withholds a guess, so it may err towards doubt, and floating point is exact enough.

mod size;
mod survey;

use crate::base::{Budget, Result, Span};
use crate::number::Int;
use crate::rules::syntax::{Expr, Form};
use crate::rules::{Formula, Rules};
use size::{LARGEST, float};
use survey::Survey;

/// A change must lie in this share of the table, so that the rest can confirm what follows it.
const INSIDE: f64 = 0.25;
/// Whatever grows must do so at least once while the heaps grow by this factor.
const SLOWEST: f64 = 16.0;

/// What changes in the rule between the numbers up to `reach` and those up to `top`, as a clause.
pub(crate) fn change_beyond(rules: &Rules, reach: &Int, top: Option<&Int>, budget: &Budget) -> Result<Option<String>> {
    let statements = [&rules.moves, &rules.legal, &rules.win, &rules.start].into_iter().flatten();
    let bodies: Vec<_> = statements.map(|it| (it.pattern.form, it.pattern.names.len(), &it.body)).collect();
    change("rule", rules, &bodies, reach, top, budget)
}

/// The same, for a formula.
pub(crate) fn formula_change_beyond(formula: &Formula, reach: &Int, budget: &Budget) -> Result<Option<String>> {
    let variables = formula.rules.helpers[formula.index()].arguments.len();
    change("formula", &formula.rules, &[(formula.form, variables, formula.body())], reach, None, budget)
}

fn change(
    what: &str,
    rules: &Rules,
    bodies: &[(Form, usize, &Expr)],
    reach: &Int,
    top: Option<&Int>,
    budget: &Budget,
) -> Result<Option<String>> {
    let (reach, top) = (float(reach), top.map_or(LARGEST, float));
    if top <= reach {
        return Ok(None);
    }
    let survey = |size: f64| Survey::of(rules, bodies, size, budget);
    let (inside, early, edge, far) = (survey(reach * INSIDE)?, survey(reach / SLOWEST)?, survey(reach)?, survey(top)?);
    let blame = |span: Span, how: &str| Ok(Some(format!("`{}` in the {what} {how}", rules.source.quote(span))));

    let is_unfelt = |size: f64| size > (reach * INSIDE).max(2.0) && size <= far.greatest;
    if let Some((span, _)) = far.constants.iter().find(|(_, size)| is_unfelt(*size)) {
        return blame(*span, "is too large for the table to show its effect");
    }
    if let Some((span, _)) = far.common_period.filter(|(_, period)| is_unfelt(*period)) {
        return blame(span, "repeats, with the other remainders, too seldom for the table to show it");
    }
    let growth = early.slow.iter().zip(&edge.slow).zip(&far.slow);
    if let Some((((span, _), _), _)) =
        growth.into_iter().find(|((early, edge), far)| early.1 == edge.1 && edge.1 < far.1)
    {
        return blame(*span, "grows too slowly for the table to show it");
    }
    let mut size = reach.max(1.0) * INSIDE;
    while size < top {
        // Past the machine's words, tests that have not changed yet do so slowly.
        size = (size * if size < 1e20 { 4.0 } else { 1e10 }).min(top);
        if let Some(((span, _), _)) = inside.tests.iter().zip(survey(size)?.tests).find(|(near, far)| near.1 != far.1) {
            return blame(*span, "comes out differently beyond the table");
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;
    use crate::rules::Setting;

    fn doubt(rule: &str) -> Option<String> {
        let budget = Budget::untimed();
        let rules = Rules::new(Source::new(None, rule), &Setting::default(), &budget).unwrap();
        change_beyond(&rules, &Int::new(1 << 16), Some(&Int::new(10).pow(18)), &budget).unwrap()
    }

    #[test]
    fn far_changes_are_doubted() {
        for late in [
            "take 3 if n > 10^12",
            "take 3 if 3*n*n > 10^24 + n",
            "take {3, 10^9}",
            "n -> n - 10^6",
            "take 3..10^7",
            "take 3 + n // 10^15",
            "take 3 if n // 1000 > 1000",
            "take 3 if ilog(n + 1, 10) == 12",
            "take 3 if len(digits(n)) > 12",
            "take 3 if popcount(n) > 40",
            "take 3 if valuation(n, 2) > 30",
            "take 3 if sum(digits(n)) == 100",
            "take 3 if len(factors(n)) > 25",
            "take 3 if isqrt(n) > 30 * ilog(n + 1, 2)",
            "take 3 if n % 1000 == 0 and n % 1001 == 0",
            "take 3 if n in powers(1000)",
            "take 3 for t in 1..1000 if n == 1000 * t",
            "take 3..min(isqrt(n), 5000)",
            "take 3 + ilog(n + 1, 1000)",
            "take 3 if n >> 40",
            "take (3, 4)[min(n >> 30, 1)]",
            "let f(x) = 0 if x == 0 else 1 + f(x // 2); take 3 if f(n) > 40",
            "win if n == 10^12",
            "legal if n != 10^12",
        ] {
            assert!(doubt(&format!("take {{1, 2}}; {late}")).is_some(), "{late}");
        }
    }

    #[test]
    fn steady_rules_are_not() {
        for rule in [
            "take {1, 3, 4}; take 7 if n > 100",
            "take 1..n; n -> [a, n-a] for a in 1..n-1",
            "take 1; n -> [10^9 of n/2] if n > 0 and n % 2 == 0",
            "take 1; take p^k for p in primes(n) for k in 1..ilog(n, p)",
            "take d for d in divisors(n) if 1 < d < n",
            "n -> y for y in 0..n-1 if y == 0 or n % y != 0",
            "take t for t in 1..n where d = digits(t) if all(d[i] == d[-1-i] for i in 0..<len(d))",
            "take d for d in digits(n) if d > 0",
            "take t for t in 1..n if popcount(t) == 1",
            "take {1, 10^30}",
            "start n -> (n, n-1); (n, m) -> (n-t, 3*t) for t in 1..min(n, m)",
            "start s -> (s, 0); (s, used) -> (s - t, used | 1 << t) for t in 1..s if (used >> t) % 2 == 0",
            "(*xs) -> (*xs[:i], *(min(x, v) for x in xs[i:])) for i in 0..len(xs)-1 for v in 0..xs[i]-1 if i+v > 0",
        ] {
            assert_eq!(doubt(rule), None, "{rule}");
        }
    }
}
