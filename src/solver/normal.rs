//! Sums in normal play, by the Sprague–Grundy theorem, with or without a `win` rule.
//!
//! Under `win`, the first player wins at once if some part has a move that meets the condition, or
//! if one part meets it already and another has a move. Otherwise nobody will leave such a chance,
//! so the values of the game without those moves add as usual.

use super::select::{add_moves, add_workings};
use super::solution::Detail;
use super::{Query, Solution, lone, top_heap};
use crate::base::{Budget, ErrorKind, Result};
use crate::exact::{Context, Need, NimSum, NimValue, Referee};
use crate::law::Subject;
use crate::law::prove::Justification;
use crate::moves::{MoveFinder, Winning};
use crate::number::{Int, Interval};
use crate::portfolio::{self, Accept, Answer, Ask};
use crate::rules::{MoveSet, Part, Prefer};

pub(super) fn solve(context: Context, typed: &[Part], parts: &[Part], query: &Query) -> Result<Solution> {
    let mut sum = Analysis::new(context, parts)?;
    let is_decided = sum.is_decided_at_once()?;
    let mut at_once = Solution::new(true, Justification::computed("One move meets the `win` condition."));
    if is_decided {
        let any = Query { detail: query.detail.min(Detail::Move), prefer: None, ..*query };
        add_moves(&mut at_once, typed, &any, context.budget(), |index, need| sum.winning_moves(index, need, &any))?;
        if query.detail == Detail::Winner {
            return Ok(at_once);
        }
    }

    let [as_typed, in_play] = [typed, parts].map(|parts| parts.iter().map(|part| &part.position).collect::<Vec<_>>());
    let ask = Ask {
        typed: &as_typed,
        in_play: &in_play,
        top: top_heap(in_play.iter().copied()),
        // A sure win is not worth a guess about the other heaps.
        accept: if is_decided { Accept::Proved } else { Accept::guess_if(query.guess) },
        is_lone: !is_decided && matches!(parts, [only] if only.copies == 1),
        needs_all_moves: query.detail > Detail::Move,
    };
    let Answer { source, values, .. } = match portfolio::answer(context, ask) {
        Ok(answer) if ask.is_lone && (answer.subject == Subject::Losing || answer.is_guess()) => {
            return lone::by_answer(context, answer, typed, in_play[0], query);
        }
        Ok(answer) => answer,
        Err(error) if is_decided && !error.is_bad_input() => {
            let suffices =
                query.detail == Detail::Move && query.prefer.is_none() && error.kind() != ErrorKind::Cancelled;
            at_once.revise(|it| {
                it.reworded(|it| it + " The values of the other heaps are out of reach, and do not matter.")
            });
            return if suffices { Ok(at_once) } else { Err(error.note("the first player wins at once")) };
        }
        Err(error) => return Err(error),
    };
    sum.conclude(&mut portfolio::move_finder(context, source, Subject::Values), values, is_decided, typed, query)
}

/// With a method that is chosen already, and the values that it gives to the parts.
pub(super) fn by_values<'a>(
    context: Context<'a>,
    finder: &mut MoveFinder<'a>,
    values: Vec<NimValue>,
    [typed, parts]: [&[Part]; 2],
    query: &Query,
) -> Result<Solution> {
    let mut sum = Analysis::new(context, parts)?;
    let is_decided = sum.is_decided_at_once()?;
    sum.conclude(finder, values, is_decided, typed, query)
}

/// The nim-sum of the parts that have a number.
fn nim_sum<'p>(parts: impl IntoIterator<Item = (&'p Part, &'p NimValue)>) -> Int {
    NimSum::of(parts.into_iter().filter_map(|(part, value)| Some((value.number()?, &part.copies))))
}

struct Analysis<'a, 'p> {
    budget: &'a Budget,
    referee: Referee<'a>,
    parts: &'p [Part],
    /// The parts that meet the `win` condition, and those one move away from it.
    meeting: Flags,
    threatening: Flags,
    valued: Option<Valued<'a, 'p>>,
}

struct Valued<'a, 'p> {
    finder: &'p mut MoveFinder<'a>,
    values: Vec<NimValue>,
    total: Int,
}

/// Which parts have some property, and how many copies of them there are in all.
#[derive(Default)]
struct Flags {
    each: Vec<bool>,
    copies: u64,
}

impl Flags {
    fn push(&mut self, flag: bool, part: &Part) {
        self.each.push(flag);
        self.copies += u64::from(flag) * part.copies.saturating_u64().min(2);
    }

    fn at(&self, index: usize) -> bool {
        self.each.get(index) == Some(&true)
    }

    /// Whether one has it besides the copy that is moved in.
    fn besides(&self, index: usize) -> bool {
        self.copies > u64::from(self.at(index))
    }
}

impl<'a, 'p> Analysis<'a, 'p> {
    fn new(context: Context<'a>, parts: &'p [Part]) -> Result<Self> {
        let (mut referee, mut meeting, mut threatening) = (Referee::new(context), Flags::default(), Flags::default());
        for part in parts.iter().filter(|_| !context.rules().win.is_empty()) {
            meeting.push(referee.targets.is_met_by(&part.position)?, part);
            threatening.push(referee.immediate_win(&part.position)?.is_some(), part);
        }
        Ok(Analysis { budget: context.budget(), referee, parts, meeting, threatening, valued: None })
    }

    fn is_decided_at_once(&mut self) -> Result<bool> {
        for (_, part) in self.parts.iter().enumerate().filter(|(index, _)| self.meeting.besides(*index)) {
            if self.referee.some_move(&part.position)?.is_some() {
                return Ok(true);
            }
        }
        Ok(self.threatening.copies > 0)
    }

    fn conclude(
        mut self,
        finder: &'p mut MoveFinder<'a>,
        values: Vec<NimValue>,
        is_decided: bool,
        typed: &[Part],
        query: &Query,
    ) -> Result<Solution> {
        let total = nim_sum(self.parts.iter().zip(&values));
        let mut solution = Solution::new(is_decided || !total.is_zero(), finder.source.justification());
        solution.value = (!is_decided).then(|| total.clone());
        self.valued = Some(Valued { finder, values, total });
        add_moves(&mut solution, typed, query, self.budget, |index, need| self.winning_moves(index, need, query))?;
        if let Some(Valued { finder, values, .. }) = self.valued {
            solution.values = Some(values);
            add_workings(finder, &mut solution, query, self.budget)?;
        }
        Ok(solution)
    }

    /// Without the values, only the moves that win at once.
    fn winning_moves(&mut self, index: usize, need: Need, query: &Query) -> Result<Winning> {
        let position = &self.parts[index].position;
        let one = |found: Option<_>| Winning::from(found.map(MoveSet::from).unwrap_or_default());
        let is_threatening = self.threatening.at(index);
        match (self.meeting.besides(index), need) {
            (true, Need::Any) => return self.referee.some_move(position).map(one),
            (true, _) => return self.referee.moves(position).map(Winning::from),
            (false, Need::Any) if is_threatening => return self.referee.immediate_win(position).map(one),
            _ => {}
        }
        let wanted = self.valued.as_ref().filter(|_| !self.threatening.besides(index)).and_then(|valued| {
            let own = valued.values[index].number();
            // No move keeps a value, so none mends a nim-sum of 0.
            (own.is_none() || !valued.total.is_zero()).then(|| &valued.total ^ own.unwrap_or(&Int::ZERO))
        });
        if !is_threatening {
            return match (wanted, &mut self.valued) {
                (Some(wanted), Some(Valued { finder, values, .. })) => {
                    let is_raised = values[index].number().is_some_and(|own| wanted > *own);
                    match need {
                        Need::Any if is_raised => finder.raising(position, &wanted),
                        _ => finder.winning(position, &wanted, query.extent(need)),
                    }
                }
                _ => Ok(one(None)),
            };
        }
        let mut moves = self.referee.moves(position)?;
        let immediate = self.immediate_wins(&moves, need, query.most_moves())?;
        let wanted = wanted.filter(|_| immediate.count().saturating_u64() <= query.most_moves());
        let (Some(wanted), Some(valued)) = (wanted, &mut self.valued) else { return Ok(immediate.into()) };
        // Slower wins matter only where they could be preferred.
        if let (Need::Best(prefer), Some(first), Some(last)) = (need, immediate.heaps.first(), moves.heaps.last()) {
            let better = match prefer {
                Prefer::Smallest => Interval::new(Int::ZERO, first - 1),
                Prefer::Largest => Interval::new(immediate.heaps.last().unwrap_or(first) + 1, last.clone()),
            };
            moves.heaps = moves.heaps.intersection(&better.into());
        }
        Ok(immediate.union(valued.finder.among(&moves, &wanted, need)?).into())
    }

    fn immediate_wins(&mut self, moves: &MoveSet, need: Need, most: u64) -> Result<MoveSet> {
        let (targets, mut heaps, mut others) = (&mut self.referee.targets, Vec::new(), Vec::new());
        for options in moves.heaps.intervals() {
            match need {
                Need::All => heaps.extend_from_slice(targets.all_in(options, most)?.intervals()),
                Need::Best(Prefer::Smallest) => heaps.extend(targets.first_in(options)?.map(Interval::point)),
                _ => heaps.extend(targets.last_in(options)?.map(Interval::point)),
            }
        }
        for sum in &moves.others {
            if targets.is_met_in(sum)? {
                others.push(sum.clone());
            }
        }
        Ok(MoveSet { heaps: heaps.into_iter().collect(), others })
    }
}
