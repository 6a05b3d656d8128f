//! Misère sums, where values do not add and the whole sum must be searched.
//!
//! Each position is first reduced to its form: the set of its options' forms. Positions with the
//! same game tree then count as one, and those with no move drop out. That first search also finds
//! every cycle and fault in reach, which the second would skip, since it stops at a winning move.
//! It also stops at a sum whose forms are all tame.

use super::genus::{self, Pairs};
use super::graph::{Graph, copies};
use super::search::{Interner, Label, Search, Tally};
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
    fn genus(&self, parts: impl Iterator<Item = (Label, u64)>) -> Label {
        genus::label_of_sum(parts.map(|(form, copies)| (self.genera[form as usize], copies)))
    }
}

impl Tally for Forms {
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

pub(crate) struct Misere<'a> {
    search: Search<'a, Graph<'a>, Forms>,
    budget: &'a Budget,
    /// Whether each sum is lost, where that is known.
    lost: Vec<Option<bool>>,
    lease: Lease,
}

/// A sum being searched, and the next move to try: an option of one of its parts.
struct Frame {
    sum: u32,
    part: usize,
    option: usize,
}

impl<'a> Misere<'a> {
    pub fn new(context: Context<'a>) -> Result<Self> {
        let budget = context.budget();
        let mut forms = Interner::new(budget);
        forms.intern(&[])?;
        let mut sums = Sums { interner: Interner::new(budget), words: Vec::new() };
        forms.intern(&[sums.number(&mut Parts::new())?.into()])?;
        let (genera, pairs, lease) = (vec![0, 1], Pairs::new(budget), budget.lease());
        let tally = Forms { forms, genera, pairs, sums, options: Vec::new(), parts: Vec::new(), lease };
        Ok(Misere {
            search: Search::new(Graph::new(context), tally, budget),
            budget,
            lost: Vec::new(),
            lease: budget.lease(),
        })
    }

    /// Whether the player to move loses this sum.
    pub fn is_lost<'p>(&mut self, parts: impl IntoIterator<Item = &'p Part>) -> Result<bool> {
        let mut forms = Parts::new();
        for part in parts.into_iter().filter(|part| part.copies > 0) {
            let node = self.search.moves.node(&part.position)?;
            self.budget.spend(4)?;
            forms.push((self.search.label(node)?, copies(&part.copies)));
        }
        let root = self.search.tally_mut().sums.number(&mut forms)?;
        let (mut path, mut lease) = (vec![Frame { sum: root, part: 0, option: 0 }], self.budget.lease());
        while let (Some(frame), None) = (path.last_mut(), self.known(root)) {
            let verdict = match self.result_of(frame, &mut forms)? {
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
            self.record(frame.sum, verdict)?;
            path.pop();
        }
        Ok(self.known(root) == Some(true))
    }

    fn known(&self, sum: u32) -> Option<bool> {
        let forms = self.search.tally();
        self.lost.get(sum as usize).copied().flatten().or_else(|| genus::is_lost(forms.genus(forms.sums.parts(sum))))
    }

    fn record(&mut self, sum: u32, lost: bool) -> Result<()> {
        let (sums, more) = (self.sums(), self.sums() - self.lost.len());
        self.lease.make_room(&mut self.lost, more)?;
        self.lost.resize(sums, None);
        self.lost[sum as usize] = Some(lost);
        if sum % (1 << 12) == 1 << 11 {
            self.budget.report("sums searched", sums as u64, None);
        }
        Ok(())
    }

    fn sums(&self) -> usize {
        self.search.tally().sums.interner.len()
    }

    /// The sum that the frame's next move leaves, if it has one.
    fn result_of(&mut self, frame: &mut Frame, parts: &mut Parts) -> Result<Option<u32>> {
        let Forms { forms, sums, .. } = self.search.tally_mut();
        parts.clear();
        parts.extend(sums.parts(frame.sum));
        self.budget.spend(16 + 4 * parts.len() as u64)?;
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

impl Method for Misere<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        self.is_lost([&position.clone().into()]).map(|lost| NimValue::small((!lost).into()))
    }

    fn reason(&self) -> String {
        format!("A search of whole sums, since misère values do not add; it met {} of them.", self.sums())
    }

    fn reach(&self) -> Option<String> {
        Some(format!("the search visited {} positions and {} sums of them", self.search.visited(), self.sums()))
    }
}
