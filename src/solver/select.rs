//! From "which moves of this part win?" to the moves that a query asks for.

use super::solution::{Detail, Move, Query, Solution, Winner};
use crate::base::{Budget, Error, ErrorKind, Evidence, Result, limits};
use crate::exact::Need;
use crate::number::{Int, Interval};
use crate::rules::{Found, MoveCollector, MoveSet, Part, Position, Prefer, Sum};

/// Some of a part's winning moves; and, where all are needed, how many there are.
pub(crate) struct Winning {
    pub moves: MoveSet,
    pub count: Int,
}

impl From<MoveSet> for Winning {
    fn from(moves: MoveSet) -> Winning {
        Winning { count: moves.count(), moves }
    }
}

/// Fills in the solution's moves. `winning` gives those of the part at an index.
pub(super) fn add_moves<W: Into<Winning>>(
    solution: &mut Solution,
    typed: &[Part],
    query: &Query,
    mut winning: impl FnMut(usize, Need) -> Result<W>,
) -> Result<()> {
    let need = if query.detail >= Detail::Count { Need::All } else { query.need_of_one() };
    let (mut count, mut listed, winner) = (Int::ZERO, Vec::new(), solution.winner);
    let has_moves = winner == Winner::First && query.detail > Detail::Winner;
    for (index, part) in typed.iter().enumerate().filter(|_| has_moves) {
        let found = winning(index, need).map_err(|error| error.known(|| format!("the {winner} player wins")))?;
        let Winning { moves, count: on_one_copy } = found.into();
        let on_this_part = |to: Sum| Move { heap: index + 1, from: part.position.clone(), to };
        if solution.winning_move.is_none() {
            solution.winning_move = moves.pick(query.prefer.unwrap_or(Prefer::Largest)).map(on_this_part);
        }
        if need != Need::All && solution.winning_move.is_some() {
            break;
        }
        count += &(on_one_copy * &part.copies);
        if query.detail == Detail::All {
            check_listable(&(moves.count() + Int::from_usize(listed.len()))).map_err(|error| {
                error.note(format!("the {winner} player wins")).cure("count them with `--count-moves`")
            })?;
            listed.extend(moves.iter().map(on_this_part));
        }
    }
    solution.winning_moves = (query.detail >= Detail::Count).then_some(count);
    solution.all_moves = (query.detail == Detail::All).then_some(listed);
    Ok(())
}

/// In normal play a won position has a winning move. If a conjecture finds none, it is wrong.
pub(super) fn refuse_false_win(solution: &Solution, query: &Query) -> Result<()> {
    let lacks_move =
        solution.winner == Winner::First && solution.winning_move.is_none() && query.detail > Detail::Winner;
    if lacks_move && !solution.lacks_move && solution.evidence == Evidence::Conjectured {
        return Err(Error::new(ErrorKind::NoAnswer, "a law that fitted the table is wrong here")
            .note("it calls the position won, but no move leaves a lost one")
            .cure("ask about smaller positions"));
    }
    Ok(())
}

pub(super) fn check_listable(count: &Int) -> Result<()> {
    if count.saturating_u64() <= limits::LISTED_MOVES {
        return Ok(());
    }
    let message =
        format!("at least {} moves are too many to list; the limit is {}", count.brief(), limits::LISTED_MOVES);
    Err(Error::new(ErrorKind::NoAnswer, message))
}

/// The needed moves among those that pass `wins`, which is asked about as few as possible.
pub(super) fn passing(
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
