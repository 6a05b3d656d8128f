//! Theorems which show that all heaps up to the largest are tame. `docs/misere.md` proves them.

use super::Pattern;
use crate::base::{Budget, Result};
use crate::exact::table::Values;
use crate::exact::{Context, Genus};
use crate::law::periodic::{Cycle, ILLEGAL};
use crate::law::prove::automatic;
use crate::number::{Int, Interval};
use crate::rules::syntax::{Op, Statement};
use crate::rules::{Evaluator, Part, Rules};
use crate::shape::{Domain, Piece, TakeAndBreak, Term, Windows, is_subtraction_game};

/// Automata look for anchors among so many heaps, once the table has this length.
const ANCHOR_HEAPS: u64 = 4;
const ANCHORS_SOUGHT_AT: usize = 32;
const ANCHOR_STEPS: u64 = 1 << 22;

/// The hypotheses that the rule meets.
pub(super) struct Shapes {
    /// Why each heap of value 0 that has a move can move to one of value 1.
    pairing: Option<&'static str>,
    code: Option<TakeAndBreak>,
    /// The moves that do not split, if the others take and break.
    windows: Option<Windows>,
    /// The first heap from which the moves take fixed amounts, and the greatest amount.
    offsets: Option<(usize, usize)>,
    top: Int,
    /// From which heap on automata find anchors, once they have been asked.
    anchored_from: Option<Option<u64>>,
}

impl Shapes {
    pub fn of(context: Context, top: &Int) -> Result<Shapes> {
        let (rules, budget) = (context.rules(), context.budget());
        let has_every_heap = !context.has_legal(None);
        let (splits, others): (Vec<&Statement>, Vec<_>) =
            rules.moves.iter().partition(|it| it.body.any(&|expr| matches!(expr.op, Op::Sum)));
        let breaks = |statement: &&Statement| TakeAndBreak::of([*statement].into_iter(), rules, budget).is_some();
        let is_regular = splits.is_empty() || (has_every_heap && splits.iter().all(breaks));
        let others = Rules { moves: others.into_iter().cloned().collect(), ..rules.clone() };
        let windows = if is_regular { Windows::of(&others, top, budget)? } else { None };
        let pieces = windows.as_ref().filter(|_| splits.is_empty()).map(|windows| windows.pieces_to(top));
        let pairing = if has_every_heap && !rules.may_split() && is_subtraction_game(rules) {
            Some("The moves take fixed amounts, so by Ferguson's pairing")
        } else if pieces.map_or(Ok(false), |pieces| is_maximum_nim(pieces, budget))? {
            Some("A move takes 1 to f(n), where f grows by 0 or 1, so")
        } else {
            None
        };
        let shapes = Shapes {
            pairing,
            code: if is_regular { code_of(context) } else { None },
            offsets: pieces.and_then(<[_]>::last).map(|last| offsets(last, budget)).transpose()?.flatten(),
            windows,
            top: top.clone(),
            anchored_from: None,
        };
        // A shape that was missed for want of steps must be looked for again.
        budget.spend(1 << 13).map(|()| shapes)
    }
}

/// The rule's code, if it is one for which a stretch of repeats proves a period.
pub(crate) fn code_of(context: Context) -> Option<TakeAndBreak> {
    let (rules, has_every_heap) = (context.rules(), !context.has_legal(None));
    has_every_heap.then(|| TakeAndBreak::of(rules.moves.iter(), rules, context.budget()))?.filter(|code| !code.unequal)
}

/// The most heaps that a move leaves, and the most that it takes.
pub(crate) fn extent(code: &TakeAndBreak) -> (usize, usize) {
    let parts = code.digits.iter().filter_map(|digit| digit.checked_ilog2()).max().unwrap_or(0);
    (parts.max(1) as usize, code.digits.len())
}

/// A pattern and its grounds, from the labels of the first heaps, which are all tame.
pub(super) fn prove(shapes: &mut Shapes, labels: &Values, context: Context) -> Result<Option<(Pattern, String)>> {
    let budget = context.budget();
    let lows = Pattern::Lows { are_fickle: true };
    if let Some(pairing) = shapes.pairing {
        return Ok(Some((lows, format!("{pairing} every heap is tame, and those of value 0 or 1 are fickle."))));
    }
    if shapes.anchored_from.is_none() && labels.len() >= ANCHORS_SOUGHT_AT {
        shapes.anchored_from = Some(budget.attempt(ANCHOR_STEPS, || anchored_from(context, labels))?.flatten());
    }
    let by_windows = |windows: &Windows| is_anchored(windows.pieces_to(&shapes.top), labels, budget);
    if shapes.anchored_from.flatten().is_some_and(|bound| bound <= labels.len() as u64)
        || shapes.windows.as_ref().map_or(Ok(false), by_windows)?
    {
        let statement = format!(
            "The heaps below {} are tame. Each larger one can move to positions of value 0 and 1, in normal and in \
             misère play, so it is tame and firm.",
            labels.len()
        );
        return Ok(Some((lows, statement)));
    }
    let Some(cycle) = Cycle::suggested(labels, labels.len() - labels.len() / 4, budget)? else { return Ok(None) };
    let cycle = Cycle { preperiod: cycle.preperiod.max(1), ..cycle };
    let Cycle { preperiod, period, .. } = cycle;
    // The table has shown that heap n + period has the genus of heap n, for n from the preperiod to below this.
    let checked = labels.len() - period;
    let by_code = shapes
        .code
        .as_ref()
        .map(extent)
        .is_some_and(|(parts, take)| checked >= parts * preperiod + (parts - 1) * period + take);
    let by_offsets = shapes.offsets.is_some_and(|(first, take)| checked >= first.max(preperiod.saturating_add(take)));
    let argument = if by_code { "the argument of Guy and Smith" } else { "the length of the longest move" };
    let statement = format!(
        "The heaps below {} are tame, and their genera repeat with period {period} from heap {preperiod} on. By \
         {argument}, they go on doing so.",
        labels.len()
    );
    Ok((by_code || by_offsets).then_some((Pattern::Repeating(cycle), statement)))
}

/// Whether the moves take 1 to f(n), where f starts at 0 and grows by 0 or 1.
fn is_maximum_nim(pieces: &[Piece], budget: &Budget) -> Result<bool> {
    let mut before = Int::ZERO;
    for piece in pieces {
        let domain = Domain::on(&piece.heaps, budget);
        let most = match piece.windows.as_deref() {
            Some([]) => Term::default(),
            Some([only]) if domain.constant(&(&Term::heap() - &only.terms.high))? == Some(Int::ONE) => {
                &Term::heap() - &only.terms.low
            }
            _ => return Ok(false),
        };
        let growth = most.at(&piece.heaps.first) - before;
        if !domain.creeps(&most)? || growth < 0 || growth > i64::from(piece.heaps.first > 0) {
            return Ok(false);
        }
        before = most.at(&piece.heaps.last);
    }
    Ok(true)
}

fn offsets(piece: &Piece, budget: &Budget) -> Result<Option<(usize, usize)>> {
    let (Some(windows), mut most) = (&piece.windows, Int::ONE) else { return Ok(None) };
    for end in windows.iter().flat_map(|window| [&window.terms.low, &window.terms.high]) {
        match Domain::on(&piece.heaps, budget).constant(&(&Term::heap() - end))? {
            Some(amount) => most = most.max(amount),
            None => return Ok(None),
        }
    }
    Ok(piece.heaps.first.to_usize().zip(most.to_usize()))
}

/// Whether every heap beyond the table has options in it with the values 0 and 1, in both kinds of play.
fn is_anchored(pieces: &[Piece], labels: &Values, budget: &Budget) -> Result<bool> {
    let table = Interval::new(Int::ZERO, Int::from_usize(labels.len()) - 1);
    for piece in pieces.iter().filter(|piece| piece.heaps.last > table.last) {
        let (Some(windows), mut seen) = (&piece.windows, [[false; 2]; 2]) else { return Ok(false) };
        let first = (&table.last + 1).max(piece.heaps.first.clone());
        for window in windows {
            // Its ends are monotone, so what it holds at both ends of the piece, it holds throughout.
            for heap in window.at(&first).intersection(&window.at(&piece.heaps.last)).intersection(&table).iter() {
                budget.spend(4)?;
                let label = labels.get(heap.saturating_u64() as usize);
                let Genus { value, is_fickle } = Genus::of_label(label);
                if label != ILLEGAL && value < 2 {
                    seen[0][usize::from(value == 1)] = true;
                    seen[1][usize::from((value == 1) != is_fickle)] = true;
                }
            }
        }
        if seen != [[true; 2]; 2] {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same for a rule of any shape that automata can read: the bound from which every heap has such options.
fn anchored_from(context: Context, labels: &Values) -> Result<Option<u64>> {
    let genus = |parts: &[Part]| {
        parts.iter().try_fold(Genus::ENDED, |total, part| {
            let label = labels.get(part.position.as_heap()?.to_usize()?);
            (label != ILLEGAL).then(|| total.plus(&Genus::of_label(label), &part.copies))
        })
    };
    let tests = [(false, 0), (false, 1), (true, 0), (true, 1)].map(|(is_misere, wanted)| {
        move |parts: &[Part]| genus(parts).is_some_and(|it| it.value == wanted ^ i64::from(is_misere && it.is_fickle))
    });
    let rules = Rules { misere: false, ..context.rules().clone() };
    automatic::anchored_from(&Evaluator::new(&rules, context.budget()), ANCHOR_HEAPS, &tests)
}
