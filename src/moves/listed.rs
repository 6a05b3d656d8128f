//! Moves that can be listed.

use crate::base::{Budget, Error, ErrorKind, Result, limits};
use crate::exact::Need;
use crate::number::{Int, Interval};
use crate::rules::{Found, MoveCollector, MoveSet, Part, Position, Prefer};

pub(crate) fn check_listable(count: &Int) -> Result<()> {
    if count.saturating_u64() <= limits::LISTED_MOVES {
        return Ok(());
    }
    let message =
        format!("at least {} moves are too many to list; the limit is {}", count.brief(), limits::LISTED_MOVES);
    Err(Error::new(ErrorKind::NoAnswer, message))
}

/// The needed moves among those that pass `wins`, which is asked about as few as possible.
pub(crate) fn passing(
    moves: &MoveSet,
    need: Need,
    budget: &Budget,
    mut wins: impl FnMut(&[Part]) -> Result<bool>,
) -> Result<MoveSet> {
    let mut found = MoveCollector::new(budget);
    let mut heaps = moves.heaps.iter();
    while let Some(heap) = if need == Need::Best(Prefer::Smallest) { heaps.next() } else { heaps.next_back() } {
        budget.spend(8)?;
        if wins(&[Position::Heap(heap.clone()).into()])? {
            found.add(Found::Heaps(Interval::point(heap)))?;
            match need {
                Need::Any => return Ok(found.finish()),
                Need::Best(_) => break,
                Need::All => {}
            }
        }
    }
    for sum in &moves.others {
        budget.spend(8 * sum.parts().len() as u64)?;
        if wins(sum.parts())? {
            found.add(Found::Other(sum.clone()))?;
            if need == Need::Any {
                break;
            }
        }
    }
    Ok(found.finish())
}
