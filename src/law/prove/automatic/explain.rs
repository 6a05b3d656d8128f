//! A proof by automata, written out for a person.

use super::arena::Arena;
use super::measures::Measure;
use super::model::{Model, Move, position};
use super::moves::Options;
use super::proved::Proved;
use super::within_reach;
use crate::automata::{Claim, Numeration};
use crate::base::Result;
use crate::exact::{Context, Need};
use crate::law::{Step, Subject};
use crate::number::Int;
use crate::rules::syntax::Statement;
use crate::rules::{Evaluator, Rules};

/// The examples of each kind of winning move, the most kinds, and the steps that finding them may take.
const EXAMPLES: usize = 3;
const STATEMENTS: usize = 8;
const STEPS: u64 = 1 << 28;

/// `has_formula` tells that the law's formula is not the automaton itself, and was compared with it.
pub(super) fn steps(context: Context, proved: &Proved, has_formula: bool) -> Result<Vec<Step>> {
    let (model, basis) = (&proved.arena.model, proved.candidate.basis);
    let mut steps = vec![automaton(proved, has_formula)];
    if has_formula {
        steps.push(Step::decided("The formula", "It agrees with the automaton at every position of the claim."));
    }
    steps.push(Step::decided("Play ends", ending(proved)));
    if model.has_wins {
        let text = "A position with a move that meets the `win` condition is won at once, and is given the value -1. \
                    Whoever moves to one loses, so the steps below leave those positions and moves out.";
        steps.push(Step::reasoned("Immediate wins", text));
    }
    let cases = context.budget().attempt(STEPS, || winning_moves(context, proved));
    let cases = within_reach(cases)?.ok().flatten().unwrap_or_default();
    let lead = if cases.is_empty() { "" } else { " To find it, try the rule's moves in this order." };
    if basis == Subject::Values {
        let sums = if context.rules().may_split() { " A sum is worth the xor of its parts' values." } else { "" };
        let text = format!("Every position has a value, and none of its moves leaves the same value.{sums}");
        steps.push(Step::decided("No move keeps the value", text));
        let text =
            format!("From a position of value g there is a move to each value below g. The one to 0 wins.{lead}");
        steps.push(Step::decided("Each smaller value is reached", text).with_cases(cases));
    } else {
        let (lost, won) = match model.misere {
            true => ("Each position that the automaton calls lost has a move, but none", " that has a move at all"),
            false => ("No position that the automaton calls lost has a move", ""),
        };
        steps.push(Step::decided("Lost positions", format!("{lost} to another that it calls lost.")));
        let text = format!("Every other position{won} has a move to a lost one.{lead}");
        steps.push(Step::decided("Won positions", text).with_cases(cases));
    }
    steps.push(Step::induction(basis));
    Ok(steps)
}

fn automaton(Proved { arena, candidate, .. }: &Proved, has_formula: bool) -> Step {
    let numeration = arena.logic.numeration;
    let states: usize = candidate.automata.iter().map(|automaton| automaton.live_states()).sum();
    let greedily = match numeration {
        Numeration::Base(_) => "",
        Numeration::Recurrent(_) => ", taking as much as possible at each place",
    };
    let says = if candidate.basis == Subject::Values { "its value" } else { "whether it is lost" };
    let formula = if has_formula { "" } else { " The formula above runs it, with `next_state` as its table." };
    let text = format!(
        "Write the numbers of a position in {numeration}{greedily}. A finite automaton with {states} state{} reads \
         their digits, highest first, and tells {says}.{formula} Automata can also add and compare such numbers, so a \
         statement about the moves can be decided for all positions at once (Büchi's procedure). The checks below \
         were made in that way, and not on samples. `--dot` draws the automaton, and `--certificate` saves it so \
         that `grundy verify` can repeat them.",
        if states == 1 { "" } else { "s" },
    );
    Step::reasoned("The method", text)
}

fn ending(Proved { arena, grounds, .. }: &Proved) -> String {
    let is_on_heaps = arena.model.stages.iter().all(|stage| stage.length.is_none());
    let measures: Vec<String> = grounds.measures.iter().map(|it| in_words(it, arena, is_on_heaps)).collect();
    let who = if grounds.stride == 1 {
        "Every move lowers".into()
    } else {
        format!("Any {} moves in a row lower", grounds.stride)
    };
    let descent = match &measures[..] {
        [] => "There is no move".into(),
        [only] => format!("{who} {only}"),
        _ => format!("{who} one of these, and none before it rises: {}", measures.join("; ")),
    };
    let splits = arena.model.stages.iter().flat_map(|stage| &stage.moves).any(|way| way.parts.len() > 1);
    let parts = if splits { ", in each part that is left" } else { "" };
    let caps = match grounds.caps.iter().flatten().flatten().max() {
        Some(cap) => format!(" Some numbers in play never pass {cap}, and only such positions are covered."),
        None => String::new(),
    };
    format!("{descent}{parts}. The rule has no fault, such as a division by zero, at any position.{caps}")
}

fn in_words(measure: &Measure, arena: &Arena, is_on_heaps: bool) -> String {
    match measure {
        Measure::Total if is_on_heaps => "the heap".into(),
        Measure::Total => "the total of the numbers".into(),
        Measure::Greatest => "the greatest number".into(),
        Measure::Least => "the least number".into(),
        Measure::Top(count) => format!("the sum of the {count} greatest numbers"),
        Measure::Bottom(count) => format!("the sum of the {count} least numbers"),
        Measure::Spread => "the gap between the greatest number and the least".into(),
        Measure::Lead(first, second) => {
            format!("the lead of the number at place {} over that at place {}", first + 1, second + 1)
        }
        Measure::Weighted(weights) => match (weights.iter().sum::<u8>(), weights.iter().position(|it| *it > 0)) {
            (1, Some(place)) => format!("the number at place {}", place + 1),
            _ => format!("the sum of the numbers with the weights {weights:?}"),
        },
        Measure::Stage(stage) => match arena.model.stages.get(*stage).and_then(|stage| stage.length) {
            Some(length) => format!("a mark that is 1 on tuples of {length} numbers, and otherwise 0"),
            None => "a mark that is 1 on heaps, and otherwise 0".into(),
        },
    }
}

/// For each statement of the rule, the first positions from which it wins and no earlier one does.
fn winning_moves(context: Context, proved: &Proved) -> Result<Vec<String>> {
    let (rules, arena) = (context.rules(), &proved.arena);
    if arena.model.stages.len() != 1 || rules.moves.len() > STATEMENTS {
        return Ok(Vec::new());
    }
    let (logic, numbers, length) = (&arena.logic, arena.numbers(0), arena.model.stages[0].length);
    let mut open = proved.grounds.domain(arena, 0) & !arena.is_won_at_once(0, &numbers)?;
    if arena.model.symmetric {
        open = open & Claim::all(numbers.windows(2).map(|pair| Claim::at_most(pair[0], pair[1])));
    }
    let mut cases = Vec::new();
    for statement in rules.moves.iter().filter(|statement| statement.pattern.fits(length)) {
        let moves = winning_by(statement, context, proved)?;
        let has_one =
            arena.in_any_order(0, &Claim::any(moves.iter().map(|it| it.claim.clone().about(&numbers))), &[])?;
        let mut options = Options::new(arena, 0, moves)?;
        let mut rest = logic.settled(&(open.clone() & has_one.clone()))?;
        open = logic.settled(&(open & !has_one))?;
        let mut examples = Vec::new();
        while examples.len() < EXAMPLES
            && let Some(at) = logic.least(&rest, &numbers)?
        {
            rest = logic.settled(&(rest & !logic.one_of(std::slice::from_ref(&at), &numbers)?))?;
            let from = position(length, at);
            let moves = options.needed(arena, &from, &Int::ZERO, Need::Any)?;
            examples.extend(moves.iter().next().map(|to| format!("{} -> {to}", from.brief())));
        }
        let quoted = rules.source.quote(statement.body.span);
        cases.push(match (examples.is_empty(), rest.is(false)) {
            (true, _) => format!("`{quoted}` is never needed."),
            (false, true) => format!("`{quoted}` is needed only for {}.", examples.join(", ")),
            (false, false) => format!("`{quoted}`, as in {}.", examples.join(", ")),
        });
    }
    Ok(cases)
}

/// The moves of one statement that leave a lost position, in a game with one stage.
fn winning_by(statement: &Statement, context: Context, proved: &Proved) -> Result<Vec<Move>> {
    let arena = &proved.arena;
    let alone = Rules { moves: vec![statement.clone()], win: Vec::new(), start: Vec::new(), ..context.rules().clone() };
    let model = Model::new(&Evaluator::new(&alone, context.budget()), &[arena.model.stages[0].length])?;
    let mut moves = Vec::new();
    for way in &model.stages[0].moves {
        let mut claim = arena.settled(&way.claim)? & proved.candidate.leaves_lost(&way.odd_parts());
        for part in &way.parts {
            claim = claim & !arena.is_won_at_once(0, &part.vars)?;
        }
        moves.push(Move { claim: arena.logic.settled(&claim)?, parts: way.parts.clone() });
    }
    Ok(moves)
}
