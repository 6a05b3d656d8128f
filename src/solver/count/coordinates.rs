//! Tuples that are sums in disguise: every move changes one coordinate, whatever the others are.

use super::census::Census;
use super::chart::Chart;
use super::weights::Weights;
use super::{Grounds, Scope, in_context};
use crate::base::{Evidence, Result};
use crate::exact::{Context, TableRange};
use crate::rules::Rules;

/// A tuple's value is the xor of those of its coordinates, each in its own game.
pub(super) fn census(context: Context, games: &[Rules], scope: &Scope) -> Result<(Census, Grounds)> {
    let range = TableRange { numbers: scope.range.numbers.clone(), length: None, outcomes: false };
    let (mut factors, mut evidence) = (Vec::<Weights>::new(), Evidence::Computed);
    let mut reason = String::from("Each move changes one coordinate, so a tuple is a sum of heaps.");
    for (index, game) in games.iter().enumerate() {
        if let Some(twin) = games[..index].iter().position(|earlier| earlier.is_same_as(game)) {
            factors.push(factors[twin].duplicate(context.budget())?);
            continue;
        }
        let (tally, grounds) = in_context(game, &range, context.budget(), |context| {
            let mut chart = Chart::new(context, Scope { range: range.clone(), ..scope.clone() })?;
            Ok((chart.tally()?, chart.grounds()))
        })?;
        factors.push(tally.weights);
        evidence = evidence.max(grounds.0);
        reason += &if reason.contains(&grounds.1) { String::new() } else { format!(" {}", grounds.1) };
    }
    Ok((Census::new(factors), (evidence, reason)))
}
