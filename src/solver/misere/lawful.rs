//! Tame sums where the genus of a large position follows from its normal value. That value, and the
//! moves that leave a given one, come from whatever would answer in normal play.

use super::{Asked, TameSum, Tameness};
use crate::base::Result;
use crate::exact::{Context, Genera, Genus, Memory, Need, NimValue};
use crate::law::Subject;
use crate::law::prove::Justification;
use crate::moves::{Extent, MoveFinder, Winning, passing};
use crate::number::Int;
use crate::portfolio::{self, Accept, Answer, Ask};
use crate::rules::{Evaluator, MoveSet, Part, Position, Rules};
use crate::solver::select::{add_moves, add_workings};
use crate::solver::{Solution, top_heap};

/// Does `work` on the same moves in normal play.
pub(in crate::solver) fn in_normal_play<T>(
    context: Context,
    top: Option<&Int>,
    work: impl FnOnce(Context) -> Result<T>,
) -> Result<T> {
    // Varying a parameter would read the text again, with its `misere`.
    let rules = Rules { misere: false, parameters: 0, ..context.rules().clone() };
    context.memory.learned::<NormalPlay>().0.analysed(&Evaluator::new(&rules, context.budget()), top, work)
}

/// For an answer that rests on tameness, and on the values in normal play.
pub(crate) fn with_normal_play(tameness: Justification, values: &Justification) -> Justification {
    tameness.and(values, |tame, values| format!("{tame} In normal play: {values}"))
}

/// What is known of the same moves in normal play.
#[derive(Default)]
struct NormalPlay(Memory);

pub(super) fn solve(context: Context, tameness: Tameness, are_fickle: bool, sum: Asked) -> Result<Solution> {
    let Tameness { small, justification, .. } = tameness;
    let [typed, in_play] = [sum.typed, sum.parts].map(|parts| parts.iter().map(|it| &it.position).collect::<Vec<_>>());
    let top = top_heap(in_play.iter().copied());
    let mut kinds = Kinds { small, are_fickle };
    in_normal_play(context, top, |normal| {
        let ask = Ask {
            typed: &typed,
            in_play: &in_play,
            top,
            accept: Accept::guess_if(sum.query.guess),
            is_lone: false,
            needs_all_moves: false,
        };
        let Answer { source, values, .. } = portfolio::answer(normal, ask)?;
        let genera = in_play.iter().zip(values).map(|(position, value)| kinds.genus(position, value));
        let tame = TameSum::new(genera.collect::<Result<_>>()?, sum.parts);
        let mut solution = tame.solution(with_normal_play(justification, &source.justification()));

        let is_pet = are_fickle && kinds.small.lows().firm == 0 && !normal.rules().may_split();
        let mut finder = portfolio::move_finder(normal, source, Subject::Values);
        add_moves(&mut solution, sum.typed, sum.query, normal.budget(), |index, need| {
            let (Genus { value, is_fickle }, from) = (tame.without(index), in_play[index]);
            let flipped = &value ^ Int::ONE;
            // No move keeps a value.
            let worth =
                |finder: &mut MoveFinder, wanted: &Int, extent: Extent| match tame.genera[index].value == *wanted {
                    true => Ok(Winning::from(MoveSet::default())),
                    false => finder.winning(from, wanted, extent),
                };
            if !is_fickle || is_pet {
                return worth(&mut finder, if is_fickle { &flipped } else { &value }, sum.query.extent(need));
            }
            // The move must leave a fickle sum of one low value, or a firm one of the other.
            let mut moves = MoveSet::default();
            for need in [need, Need::All].into_iter().skip((need != Need::Any).into()) {
                for wanted in [&flipped, &value] {
                    let candidates = worth(&mut finder, wanted, need.into())?.moves;
                    let candidates = candidates.listed(normal.budget())?;
                    let wins = |left: &[Part]| tame.is_lost_after(index, left, |it| kinds.genus(it, finder.value(it)?));
                    moves = moves.union(passing(&candidates, need, normal.budget(), wins)?);
                    if need == Need::Any && !moves.is_empty() {
                        return Ok(moves.into());
                    }
                }
            }
            Ok(moves.into())
        })?;
        add_workings(&mut finder, &mut solution, sum.query, normal.budget())?;
        Ok(solution)
    })
}

/// Tells fickle positions from firm ones.
struct Kinds<'a> {
    small: Genera<'a>,
    /// Whether the other positions of value 0 or 1 are fickle.
    are_fickle: bool,
}

impl Kinds<'_> {
    fn genus(&mut self, position: &Position, value: NimValue) -> Result<Genus> {
        // No rule has both `misere` and `win`.
        let value = value.number().cloned().unwrap_or(Int::ZERO);
        Ok(self.small.known(position)?.unwrap_or(Genus { is_fickle: self.are_fickle && value < 2, value }))
    }
}
