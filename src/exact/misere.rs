//! Misère sums, where values do not add and the whole sum must be searched.
//!
//! Each position is first reduced to its form: the set of its options' forms. Positions with the
//! same game tree then count as one, and those with no move drop out. That first search also finds
//! every cycle and fault in reach, which the second would skip, since it stops at a winning move.
//! It also stops at a sum whose forms are all tame.

use super::genus::{self, Pairs};
use super::graph::{Graph, copies};
use super::search::{Interner, Label, Ruleset, Search, Valuation};
use super::{Context, Method, NimValue};
use crate::base::{Budget, Lease, Result};
use crate::rules::{Part, Position};

/// Forms with their copies.
type Parts = Vec<(Label, u64)>;

/// The form with no option.
const ENDED: Label = 0;
/// The form whose one move ends it. Two of them together never change who wins.
const STAR: Label = 1;

/// Sums of forms, each interned as its ascending pairs of form and copies.
struct Sums {
    interner: Interner,
    words: Vec<i64>,
}

impl Sums {
    fn number(&mut self, parts: &mut Parts) -> Result<u32> {
        parts.retain(|(form, copies)| *form != ENDED && *copies > 0);
        parts.sort_unstable();
        self.words.clear();
        for equal in parts.chunk_by(|a, b| a.0 == b.0) {
            let add = |total: u64, more: u64| total.checked_add(more).unwrap_or(u64::MAX - 1 + (total ^ more) % 2);
            let copies = equal.iter().fold(0, |total, (_, copies)| add(total, *copies));
            let copies = if equal[0].0 == STAR { copies % 2 } else { copies };
            if copies > 0 {
                self.words.extend([equal[0].0.into(), copies as i64]);
            }
        }
        self.interner.intern(&self.words)
    }

    fn parts(&self, sum: u32) -> impl Iterator<Item = (Label, u64)> {
        self.interner.get(sum).chunks(2).map(|pair| (pair[0] as Label, pair[1] as u64))
    }
}

/// The valuation by game form.
struct Forms {
    /// Each form's options, as ascending sums.
    forms: Interner,
    /// The label of each form's genus.
    genera: Vec<Label>,
    pairs: Pairs,
    sums: Sums,
    options: Vec<i64>,
    parts: Parts,
    lease: Lease,
}

impl Forms {
    fn new(budget: &Budget) -> Forms {
        Forms {
            forms: Interner::new(budget),
            genera: Vec::new(),
            pairs: Pairs::new(budget),
            sums: Sums { interner: Interner::new(budget), words: Vec::new() },
            options: Vec::new(),
            parts: Vec::new(),
            lease: budget.lease(),
        }
    }

    /// Gives [`ENDED`] and [`STAR`] their labels, unless they have them.
    fn intern_first_forms(&mut self) -> Result<()> {
        if self.genera.is_empty() {
            let nothing = self.sums.number(&mut Parts::new())?;
            self.forms.intern(&[])?;
            self.forms.intern(&[nothing.into()])?;
            self.genera = vec![0, 1];
        }
        Ok(())
    }

    fn genus(&self, parts: impl Iterator<Item = (Label, u64)>) -> Label {
        genus::label_of_sum(parts.map(|(form, copies)| (self.genera[form as usize], copies)))
    }
}

impl Valuation for Forms {
    fn begin(&mut self) {
        self.pairs.begin();
        self.options.clear();
    }

    fn lone(&mut self, form: Label) -> Result<()> {
        self.sum(&[(form, 1)])
    }

    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()> {
        self.pairs.lone(self.genus(parts.iter().copied()))?;
        parts.clone_into(&mut self.parts);
        self.lease.push(&mut self.options, self.sums.number(&mut self.parts)?.into())
    }

    fn finish(&mut self) -> Result<Label> {
        self.options.sort_unstable();
        self.options.dedup();
        self.lease.make_room(&mut self.genera, 1)?;
        let form = self.forms.intern(&self.options)?;
        if form as usize == self.genera.len() {
            self.genera.push(self.pairs.finish()?);
        }
        Ok(form)
    }
}

/// The search of whole sums, for any ruleset.
pub(crate) struct MisereSums {
    search: Search<Forms>,
    /// Whether each sum is lost, where that is known.
    lost: Vec<Option<bool>>,
    lease: Lease,
}

/// The same for a rule.
pub(crate) struct Misere<'a> {
    graph: Graph<'a>,
    sums: MisereSums,
    budget: &'a Budget,
}

/// A sum being searched, and the next move to try: an option of one of its parts.
struct Frame {
    sum: u32,
    part: usize,
    option: usize,
}

impl MisereSums {
    /// Its memory is claimed from this budget.
    pub fn new(budget: &Budget) -> Self {
        MisereSums { search: Search::new(Forms::new(budget), budget), lost: Vec::new(), lease: budget.lease() }
    }

    /// Whether the player to move loses the sum of these positions, each with its copies.
    pub fn is_lost<'p, R: Ruleset<Position: 'p>>(
        &mut self,
        game: &mut R,
        parts: impl IntoIterator<Item = (&'p R::Position, u64)>,
        budget: &Budget,
    ) -> Result<bool> {
        self.search.valuation_mut().intern_first_forms()?;
        let mut forms = Parts::new();
        for (position, copies) in parts {
            budget.spend(4)?;
            forms.push((self.search.label_of(game, position, budget)?, copies));
        }
        let root = self.search.valuation_mut().sums.number(&mut forms)?;
        let (mut path, mut lease) = (vec![Frame { sum: root, part: 0, option: 0 }], budget.lease());
        while let (Some(frame), None) = (path.last_mut(), self.known(root)) {
            let verdict = match self.result_of(frame, &mut forms, budget)? {
                // A sum with no move is tame, so every move has been tried.
                None => true,
                Some(next) => match self.known(next) {
                    Some(true) => false,
                    Some(false) => {
                        frame.option += 1;
                        continue;
                    }
                    None => {
                        lease.push(&mut path, Frame { sum: next, part: 0, option: 0 })?;
                        continue;
                    }
                },
            };
            self.record(frame.sum, verdict, budget)?;
            path.pop();
        }
        Ok(self.known(root) == Some(true))
    }

    /// How far it has come.
    pub fn reach(&self) -> String {
        format!("the search visited {} positions and {} sums of them", self.search.visited(), self.sums())
    }

    fn known(&self, sum: u32) -> Option<bool> {
        let forms = self.search.valuation();
        self.lost.get(sum as usize).copied().flatten().or_else(|| genus::is_lost(forms.genus(forms.sums.parts(sum))))
    }

    fn record(&mut self, sum: u32, lost: bool, budget: &Budget) -> Result<()> {
        let (sums, more) = (self.sums(), self.sums() - self.lost.len());
        self.lease.make_room(&mut self.lost, more)?;
        self.lost.resize(sums, None);
        self.lost[sum as usize] = Some(lost);
        if sum % (1 << 12) == 1 << 11 {
            budget.report("sums searched", sums as u64, None);
        }
        Ok(())
    }

    fn sums(&self) -> usize {
        self.search.valuation().sums.interner.len()
    }

    /// The sum that the frame's next move leaves, if it has one.
    fn result_of(&mut self, frame: &mut Frame, parts: &mut Parts, budget: &Budget) -> Result<Option<u32>> {
        let Forms { forms, sums, .. } = self.search.valuation_mut();
        parts.clear();
        parts.extend(sums.parts(frame.sum));
        budget.spend(16 + 4 * parts.len() as u64)?;
        while let Some((form, copies)) = parts.get_mut(frame.part) {
            if let Some(option) = forms.get(*form).get(frame.option) {
                *copies -= 1;
                parts.extend(sums.parts(*option as u32));
                return sums.number(parts).map(Some);
            }
            (frame.part, frame.option) = (frame.part + 1, 0);
        }
        Ok(None)
    }
}

impl<'a> Misere<'a> {
    pub fn new(context: Context<'a>) -> Result<Self> {
        let budget = context.budget();
        Ok(Misere { graph: Graph::new(context), sums: MisereSums::new(budget), budget })
    }

    /// Whether the player to move loses this sum.
    pub fn is_lost<'p>(&mut self, parts: impl IntoIterator<Item = &'p Part>) -> Result<bool> {
        let present = parts.into_iter().filter(|part| part.copies > 0);
        self.sums.is_lost(&mut self.graph, present.map(|part| (&part.position, copies(&part.copies))), self.budget)
    }
}

impl Method for Misere<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        self.is_lost([&position.clone().into()]).map(|lost| NimValue::small((!lost).into()))
    }

    fn reason(&self) -> String {
        format!("A search of whole sums, since misère values do not add; it met {} of them.", self.sums.sums())
    }

    fn reach(&self) -> Option<String> {
        Some(self.sums.reach())
    }
}
