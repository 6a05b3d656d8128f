//! Normal play, by the Sprague–Grundy theorem.

use super::table::{Table, Term};
use super::{Case, Section, capital};
use crate::exact::NimValue;
use crate::law::periodic::repeat::WON;
use crate::number::Int;
use crate::rules::Part;
use crate::solver::Move;

static ZERO: Int = Int::ZERO;

pub(super) fn sections(case: Case, values: &[NimValue], total: &Int) -> Vec<Section> {
    // A sum that has a nim-sum has no part that is won at once.
    let values: Vec<&Int> = values.iter().map(|value| value.number().unwrap_or(&ZERO)).collect();
    let mut sections = vec![law(case)];
    if !case.is_lone() {
        sections.push(sum(case, &values, total));
    }
    match &case.solution.winning_move {
        Some(winning) if case.is_lone() => sections.push(lone_move(case, total, winning)),
        Some(winning) => {
            sections.extend([heap(case, &values, total, winning), the_move(case, &values, total, winning)])
        }
        None => sections.push(lost(case)),
    }
    sections
}

fn law(case: Case) -> Section {
    let noun = case.noun();
    let barrier = match case.game.rules().win.is_empty() {
        true => "",
        false => {
            "No move wins at once yet, and nobody will leave a position from which one does, so such moves are left \
             out. "
        }
    };
    let text = format!(
        "{barrier}Each {noun} plays like a nim heap whose size is its Grundy value: the least number that no move \
         from it leaves as a value. So a move can reach every smaller value, and never the same one."
    );
    let mut section = case.with_law("The values", &text);
    let law = case.solution.workings.formula.as_ref();
    let gives_win = law.is_some_and(|(_, formula)| formula.body.any(&|it| it.as_int() == Some(&WON)));
    if let Some(formula) = &mut section.formula
        && gives_win
        && !barrier.is_empty()
    {
        *formula += "  # -1: one move wins";
    }
    section
}

fn terms<'t>(parts: &'t [Part], values: &[&'t Int], named: &[usize]) -> Vec<Term<'t>> {
    let term = |(index, (part, &value))| Term { index, part, value, note: "", is_named: named.contains(&index) };
    parts.iter().zip(values).enumerate().map(term).collect()
}

/// The first part whose value has the nim-sum's highest bit.
fn with_highest_bit(values: &[&Int], total: &Int) -> Option<usize> {
    values.iter().position(|value| (*value ^ total) < **value)
}

fn sum(case: Case, values: &[&Int], total: &Int) -> Section {
    let moved = case.solution.winning_move.iter().map(|winning| winning.heap - 1);
    let named: Vec<usize> = moved.chain(with_highest_bit(values, total)).collect();
    let verdict = match total.is_zero() {
        true => "Here every column has an even number of ones, so it is 0.".into(),
        false => format!("Here it is {}, so the first player wins by making it 0.", total.brief()),
    };
    let text = format!(
        "The player to move loses exactly when the nim-sum of the values is 0: their xor, which adds them in binary \
         without carrying. {verdict}"
    );
    Section::new("The nim-sum", text).with(Table::new(&terms(case.parts, values, &named), total))
}

fn heap(case: Case, values: &[&Int], total: &Int, winning: &Move) -> Section {
    let (noun, index) = (case.noun(), winning.heap - 1);
    let (value, wanted) = (values[index], values[index] ^ total);
    let change = format!("{} xor {} = {}", value.brief(), total.brief(), wanted.brief());
    let bit = match total.bits() - 1 {
        place @ ..16 => (1 << place).to_string(),
        place => format!("2^{place}"),
    };
    let rule = format!(
        "A move changes one value, and must flip in it just the bits of the nim-sum. The highest of them is worth \
         {bit}. A value that has this bit gets smaller, so its {noun} is sure to have such a move."
    );
    let name = case.name(index);
    let choice = match with_highest_bit(values, total) {
        Some(sure) if wanted > *value => format!(
            "{} has the bit, but {name} comes first and has a winning move too. Its value must rise, to {change}, \
             which a move can sometimes do.",
            capital(&case.name(sure))
        ),
        _ => format!("{} has the bit, and its value must become {change}.", capital(&name)),
    };
    Section::new(if noun == "heap" { "The heap" } else { "The position" }, format!("{rule} {choice}"))
}

/// What the move leaves is worth `wanted`, part by part if there are a few.
fn worth(case: Case, winning: &Move, wanted: &Int) -> String {
    const MOST_NAMED: usize = 6;
    let (parts, wanted) = (winning.to.parts(), wanted.brief());
    let is_few =
        |parts: &[Part]| parts.iter().map(|it| it.copies.saturating_u64().min(9)).sum::<u64>() <= MOST_NAMED as u64;
    match (parts, &case.solution.workings.left) {
        _ if !winning.to.ranges().is_empty() => format!("leaves parts whose nim-sum is {wanted}"),
        ([], _) => "leaves nothing, which is worth 0".into(),
        ([only], _) if only.copies == 1 => format!("leaves a {} of value {wanted}", case.noun()),
        (_, Some(left)) if is_few(parts) => {
            let copies = |(part, value): (&Part, &NimValue)| {
                vec![value.number().unwrap_or(&ZERO).brief(); part.copies.saturating_u64() as usize]
            };
            let values: Vec<String> = parts.iter().zip(left).flat_map(copies).collect();
            format!("leaves parts that are worth {} = {wanted}", values.join(" xor "))
        }
        _ => format!("leaves parts whose nim-sum is {wanted}"),
    }
}

fn the_move(case: Case, values: &[&Int], total: &Int, winning: &Move) -> Section {
    let index = winning.heap - 1;
    let text = format!(
        "{} {}. The nim-sum is then 0. Any answer changes one value and so spoils that, and the same step can be \
         repeated to the end.",
        capital(&case.moved(winning)),
        worth(case, winning, &(values[index] ^ total))
    );
    let (section, part) = (Section::new("The move", text), &case.parts[index]);
    let Some(left) = &case.solution.workings.left else { return section };
    let unmoved = Part::new(part.position.clone(), &part.copies - 1);
    let stays = Term { index, part: &unmoved, value: values[index], note: "", is_named: true };
    let is_few = left.len() <= 4;
    let new = winning.to.parts().iter().zip(left).map(|(part, value)| Term {
        index,
        part,
        value: value.number().unwrap_or(&ZERO),
        note: "new",
        is_named: is_few,
    });
    let mut terms = terms(case.parts, values, &[]);
    terms.splice(index..=index, (unmoved.copies > 0).then_some(stays).into_iter().chain(new));
    if terms.is_empty() { section } else { section.with(Table::new(&terms, total)) }
}

fn lone_move(case: Case, value: &Int, winning: &Move) -> Section {
    let text = format!(
        "The value of {} is {}. That is not 0, so some move leaves 0, and the first player wins: {} {}. No answer \
         keeps the value 0, so the same step can be repeated to the end.",
        case.name(0),
        value.brief(),
        case.moved(winning),
        worth(case, winning, &ZERO)
    );
    Section::new("The move", text)
}

fn lost(case: Case) -> Section {
    let opening = match case.is_lone() {
        true => format!("The value of {} is 0, and no move from it leaves 0.", case.name(0)),
        false => "A move changes exactly one value, so none leaves the nim-sum at 0.".into(),
    };
    let end = match case.game.rules().win.is_empty() {
        true => "has no move",
        false => "has no move, or only such as let the opponent win at once",
    };
    let text = format!(
        "{opening} Whatever the first player does, the second can therefore bring it back to 0, and goes on so until \
         the first {end}."
    );
    Section::new("The defence", text)
}
