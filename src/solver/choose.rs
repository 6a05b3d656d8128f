//! Which method answers a question.
//!
//! A proved law always wins. Otherwise there is no telling in advance whether a rule has few runs,
//! reaches few positions, or needs a whole table. So the methods take turns, each turn twice as
//! long as the last and carrying on from it, which costs a small multiple of the best one.

use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::table::{Tabulated, Tabulator};
use crate::exact::{Context, Method, NimValue, Runs, Searched};
use crate::law;
use crate::number::Int;
use crate::rules::Position;

/// The steps of the first turn: a fraction of a millisecond.
const FIRST_TURN: u64 = 1 << 16;
/// A table's turns are this many times as long: if it is needed, nothing else can finish.
const TABLE_SHARE: u64 = 16;

pub(super) type Chosen<'a> = Box<dyn Method + 'a>;

struct Contender<'a> {
    method: Chosen<'a>,
    share: u64,
    values: Vec<NimValue>,
}

impl<'a> Contender<'a> {
    fn new(method: Chosen<'a>, share: u64) -> Self {
        Contender { method, share, values: Vec::new() }
    }
}

/// A table that holds all the positions: by a kernel if one suits the rule, or else by a sweep of heaps.
fn table<'a>(context: Context<'a>, positions: &[&Position], top: Option<&Int>) -> Result<Option<Chosen<'a>>> {
    let length = positions.first().and_then(|position| position.length());
    let numbers = || positions.iter().flat_map(|position| position.coordinates());
    let top_of_box = top.or_else(|| numbers().max().filter(|_| positions.iter().all(|it| it.length() == length)));
    Ok(match top_of_box.map(|top| Tabulator::new(context, top, length)).transpose()?.flatten() {
        Some(tabulator) => Some(Box::new(Tabulated::new(tabulator, context))),
        None => top.map(|_| Box::new(Searched::bottom_up(context)) as _),
    })
}

/// The values of the positions, and the method that found them. `top` is the largest of them, if
/// all are heaps.
pub(super) fn values<'a>(
    context: Context<'a>,
    positions: &[&Position],
    top: Option<&Int>,
    use_laws: bool,
) -> Result<(Chosen<'a>, Vec<NimValue>)> {
    let budget = context.budget();
    let mut contenders = contenders(context, top, use_laws)?;
    let (mut given_up, mut out_of_memory) = (Vec::new(), None);
    let (mut turn, mut steps) = (0, FIRST_TURN);
    // Most questions are answered in the first turns, and never pay for choosing a kernel.
    let mut awaits_table = contenders[0].method.evidence() == Evidence::Computed;
    loop {
        let is_alone = contenders.len() == 1 && !awaits_table;
        let Contender { method, share, values } = &mut contenders[turn];
        let outcome = budget.attempt(if is_alone { u64::MAX } else { steps.saturating_mul(*share) }, || {
            values.reserve(positions.len() - values.len());
            positions[values.len()..]
                .iter()
                .try_for_each(|position| method.value(position).map(|value| values.push(value)))
        });
        match outcome {
            Ok(Some(())) => {
                let Contender { method, values, .. } = contenders.swap_remove(turn);
                return Ok((method, values));
            }
            Ok(None) => turn += 1,
            Err(error) if error.kind() == ErrorKind::OutOfMemory && !is_alone => {
                given_up.extend(contenders.remove(turn).method.reach());
                out_of_memory = Some(error);
            }
            Err(error) => return Err(with_what_is_known(error, &contenders, given_up, positions)),
        }
        if turn == contenders.len() && std::mem::take(&mut awaits_table) {
            contenders.extend(table(context, positions, top)?.map(|method| Contender::new(method, TABLE_SHARE)));
        }
        if let Some(error) = out_of_memory.take_if(|_| contenders.is_empty()) {
            return Err(with_what_is_known(error, &contenders, given_up, positions));
        }
        if turn == contenders.len() {
            (turn, steps) = (0, steps.saturating_mul(2));
        }
    }
}

fn contenders<'a>(context: Context<'a>, top: Option<&Int>, use_laws: bool) -> Result<Vec<Contender<'a>>> {
    let mut contenders = Vec::new();
    if let Some(top) = top {
        if let Some(law) = if use_laws { law::prove::theorems::at_once(context, Some(top))? } else { None } {
            return Ok(vec![Contender::new(Box::new(law), 1)]);
        }
        contenders.extend(Runs::new(context, top).map(|runs| Contender::new(Box::new(runs), 1)));
    }
    contenders.push(Contender::new(Box::new(Searched::top_down(context)), 1));
    Ok(contenders)
}

fn with_what_is_known(
    error: Error,
    contenders: &[Contender],
    mut facts: Vec<String>,
    positions: &[&Position],
) -> Error {
    if error.is_bad_input() {
        return error;
    }
    facts.extend(contenders.iter().filter_map(|contender| contender.method.reach()));
    let values =
        contenders.iter().map(|contender| &contender.values[..]).max_by_key(|values| values.len()).unwrap_or_default();
    if let Some(stuck) = positions.get(values.len()) {
        facts.push(format!("the value of {} is not known", stuck.brief()));
    }
    facts.into_iter().fold(error, Error::note)
}
