//! Sets and tuples of whole numbers: loops over them, tests of membership, and lists.

use std::rc::Rc;

use super::{Body, Lowering, Operand};
use crate::number::{Int, IntSet, Interval, Sequence};
use crate::rules::compile::program::{Instr, LONGEST_LIST, List, Reg, Target};
use crate::rules::syntax::{Binary, Expr, Op};

/// A set, described so that it need not be built.
#[derive(Debug)]
pub(super) enum Members {
    Range(Reg, Reg),
    /// The first so many words of an ascending list.
    Prefix(List, Reg),
    Constant(IntSet),
    /// Only for a test.
    AtMost(Reg),
    Sequence(Sequence),
    /// The members of the first that are (true) or are not (false) in the second.
    Filter(Rc<Members>, Rc<Members>, bool),
    /// It has no order, so it can be tested or be a move's results, but not be looped over.
    Union(Rc<Members>, Rc<Members>),
}

impl Members {
    pub fn combine(op: Binary, left: Rc<Members>, right: Rc<Members>) -> Option<Members> {
        match op {
            Binary::Or => Some(Members::Union(left, right)),
            Binary::And | Binary::Subtract => Some(Members::Filter(left, right, op == Binary::And)),
            _ => None,
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn tuple(&mut self, expr: &'a Expr) -> Option<List> {
        match self.operand(expr)? {
            Operand::Tuple(list) => Some(list),
            _ => None,
        }
    }

    /// The set of a list's words, which must be ascending and distinct.
    pub(super) fn ascending(&mut self, list: List) -> Members {
        Members::Prefix(list, self.compute(|to| Instr::Length(to, list)))
    }

    pub(super) fn build(&mut self, fill: impl FnOnce(&mut Self, List) -> Option<()>) -> Option<List> {
        let list = self.list(Vec::new());
        self.emit(Instr::Clear(list));
        fill(self, list).map(|()| list)
    }

    pub(super) fn append_items(&mut self, list: List, items: &'a [Expr]) -> Option<()> {
        items.iter().try_for_each(|item| {
            self.under_clauses(item, &mut |lowering, item| match item.parts() {
                (Op::Star, [collection]) => lowering.append(list, collection),
                _ => lowering.word(item).map(|word| lowering.emit(Instr::Push(list, word))),
            })
        })
    }

    /// Appends the members of a set or a tuple.
    pub(super) fn append(&mut self, list: List, collection: &'a Expr) -> Option<()> {
        let (from, start, end) = match collection.parts() {
            (Op::Tuple, items) => return self.append_items(list, items),
            (Op::Slice, [tuple, start, end]) => (self.tuple(tuple)?, self.word(start)?, self.word(end)?),
            _ => match self.operand(collection)? {
                Operand::Tuple(from) => (from, self.constant(0), self.constant(i64::MAX)),
                set => return self.iterate(&set, &mut |lowering, word| lowering.end_with(Instr::Push(list, word))),
            },
        };
        self.emit(Instr::Append(list, from, start, end));
        Some(())
    }

    /// Loops over a set or a tuple, without building a tuple that is written in place.
    pub(super) fn each_member(&mut self, collection: &'a Expr, body: Body<'_, 'a, Reg>) -> Option<()> {
        let (Op::Tuple, items) = collection.parts() else {
            return self.operand(collection).and_then(|collection| self.iterate(&collection, body));
        };
        items.iter().try_for_each(|item| {
            self.under_clauses(item, &mut |lowering, item| match item.parts() {
                (Op::Star, [inner]) => lowering.each_member(inner, body),
                _ => lowering.word(item).and_then(|word| body(lowering, word)),
            })
        })
    }

    pub(super) fn iterate(&mut self, collection: &Operand, body: Body<'_, 'a, Reg>) -> Option<()> {
        match collection {
            Operand::Tuple(list) => {
                let whole = self.ascending(*list);
                self.iterate_members(&whole, body)
            }
            Operand::Set(members) => self.iterate_members(members, body),
            Operand::Number(_) => None,
        }
    }

    pub(super) fn iterate_members(&mut self, members: &Members, body: Body<'_, 'a, Reg>) -> Option<()> {
        match members {
            Members::Range(first, last) => {
                let (top, end) = (self.label(), self.label());
                let counter = self.compute(|to| Instr::Copy(to, *first));
                self.emit(Instr::JumpIfLess(*last, counter, end));
                self.place(top);
                body(self, counter)?;
                self.emit(Instr::Next(counter, *last, top));
                self.place(end);
                Some(())
            }
            Members::Prefix(list, count) => {
                let indices = Members::Range(self.constant(0), self.offset(*count, -1));
                self.iterate_members(&indices, &mut |lowering, index| {
                    let member = lowering.compute(|to| Instr::Index(to, *list, index));
                    body(lowering, member)
                })
            }
            Members::Constant(set) => self.spelt_out(set).and_then(|members| self.iterate_members(&members, body)),
            Members::Filter(source, test, keep) => self.iterate_members(source, &mut |lowering, member| {
                let skip = lowering.label();
                lowering.jump_if_in(!keep, member, test, skip)?;
                body(lowering, member)?;
                lowering.place(skip);
                Some(())
            }),
            Members::AtMost(_) | Members::Sequence(_) | Members::Union(..) => None,
        }
    }

    /// A constant set as a range or a list.
    pub(super) fn spelt_out(&mut self, set: &IntSet) -> Option<Members> {
        if let [only] = set.intervals() {
            return Some(Members::Range(self.constant(only.first.word()?), self.constant(only.last.word()?)));
        }
        let count = set.len().to_usize().filter(|count| *count <= LONGEST_LIST)?;
        let list = self.list(set.iter().map(|member| member.word()).collect::<Option<_>>()?);
        Some(Members::Prefix(list, self.constant(count as i64)))
    }

    pub(super) fn up_to(&mut self, collection: Operand, bound: Reg) -> Option<Operand> {
        match &collection {
            Operand::Number(_) => Some(collection),
            Operand::Set(members) => self.members_up_to(members, bound).map(Operand::from),
            // Only a loop takes the result, and a loop needs no order.
            Operand::Tuple(list) => {
                Some(Members::Filter(self.ascending(*list).into(), Members::AtMost(bound).into(), true).into())
            }
        }
    }

    pub(super) fn members_up_to(&mut self, members: &Members, bound: Reg) -> Option<Members> {
        Some(match members {
            Members::AtMost(_) => return None,
            Members::Range(first, last) => Members::Range(*first, self.compute(|to| Instr::Min(to, *last, bound))),
            Members::Prefix(list, count) => {
                let rank = self.compute(|to| Instr::Rank(to, *list, bound));
                Members::Prefix(*list, self.compute(|to| Instr::Min(to, rank, *count)))
            }
            Members::Constant(set) => {
                let beyond_words = Interval::new(Int::new(i64::MAX) + 1, set.last().cloned().unwrap_or(Int::ZERO));
                let members = self.spelt_out(&set.difference(&beyond_words.into()))?;
                self.members_up_to(&members, bound)?
            }
            Members::Sequence(sequence) => {
                let (list, sequence) = (self.list(Vec::new()), self.sequence(sequence));
                self.emit(Instr::Cover(list, sequence, bound));
                Members::Prefix(list, self.compute(|to| Instr::Rank(to, list, bound)))
            }
            Members::Filter(source, test, keep) => {
                Members::Filter(self.members_up_to(source, bound)?.into(), Rc::clone(test), *keep)
            }
            Members::Union(left, right) => {
                self.count_node()?;
                Members::Union(self.members_up_to(left, bound)?.into(), self.members_up_to(right, bound)?.into())
            }
        })
    }

    pub(super) fn sequence(&mut self, sequence: &Sequence) -> usize {
        self.program.sequences.push(sequence.clone());
        self.program.sequences.len() - 1
    }

    /// Jumps to `target` if the word's being a member comes out as `truth`.
    pub(super) fn jump_if_member(
        &mut self,
        truth: bool,
        word: Reg,
        collection: &Operand,
        target: Target,
    ) -> Option<()> {
        match collection {
            Operand::Set(members) => self.jump_if_in(truth, word, members, target),
            Operand::Tuple(list) => {
                let found = self.compute(|to| Instr::Contains(to, *list, word));
                self.jump_if_word(truth, found, target)
            }
            Operand::Number(_) => None,
        }
    }

    fn jump_if_in(&mut self, truth: bool, word: Reg, members: &Members, target: Target) -> Option<()> {
        self.count_node()?;
        let found = match members {
            Members::Constant(set) => {
                let index = self.program.sets.len();
                self.program.sets.push(set.clone());
                self.compute(|to| Instr::InSet(to, index, word))
            }
            Members::Sequence(sequence) => {
                let index = self.sequence(sequence);
                self.compute(|to| Instr::InSequence(to, index, word))
            }
            Members::Prefix(list, count) => {
                // A member raises the rank, and within the prefix.
                let before = self.offset(word, -1);
                let [below, rank] = [before, word].map(|bound| self.compute(|to| Instr::Rank(to, *list, bound)));
                let rank = self.compute(|to| Instr::Min(to, rank, *count));
                self.apply(|below, rank| Some((below < rank).into()), below, rank)
            }
            Members::AtMost(bound) if truth => return self.end_with(Instr::JumpIfAtMost(word, *bound, target)),
            Members::AtMost(bound) => return self.end_with(Instr::JumpIfLess(*bound, word, target)),
            Members::Range(first, last) => {
                return self.jump_if_early(!truth, target, |lowering, outside| {
                    lowering.emit(Instr::JumpIfLess(word, *first, outside));
                    lowering.emit(Instr::JumpIfLess(*last, word, outside));
                    Some(())
                });
            }
            Members::Filter(source, test, keep) => {
                return self.jump_if_early(!truth, target, |lowering, outside| {
                    lowering.jump_if_in(false, word, source, outside)?;
                    lowering.jump_if_in(!keep, word, test, outside)
                });
            }
            Members::Union(left, right) => {
                return self.jump_if_early(truth, target, |lowering, inside| {
                    lowering.jump_if_in(true, word, left, inside)?;
                    lowering.jump_if_in(true, word, right, inside)
                });
            }
        };
        self.jump_if_word(truth, found, target)
    }
}
