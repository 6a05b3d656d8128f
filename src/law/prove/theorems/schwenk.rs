//! Take-away games in which a move of t lets the next take up to f(t), where f(t) ≥ t never falls.
//!
//! Let the *terms* be 1, and after each term H the sum of H and the least term h with f(h) ≥ H. Each number is
//! in just one way a sum of terms in which f of each is below the next, and the greedy rule finds it. A
//! position is lost exactly if its limit is below the least term of its heap, or the heap is empty. This is
//! Schwenk's theorem ("Take-away games"); `proof_steps` has the proof.

use super::Certificate;
use crate::base::{Lease, Result};
use crate::exact::{Context, Need, NimValue};
use crate::law::prove::Proof;
use crate::law::prove::automatic::NextLimit;
use crate::law::{Description, Known, Law, Question, Seeker, Step, Subject, prove};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::{call, if_else, name};
use crate::rules::syntax::{Expr, Helper, Op};
use crate::rules::{FormulaTree, MoveCollector, MoveSet, Position, Prefer, Sum};

/// So many terms are shown in words.
const SHOWN: usize = 12;

pub(crate) fn by_schwenk<'a>(context: Context<'a>, question: &Question) -> Option<Box<dyn Seeker<'a> + 'a>> {
    (question.subject == Subject::Losing).then(|| Box::new(Recognising { context, question: question.clone() }) as _)
}

struct Recognising<'a> {
    context: Context<'a>,
    question: Question,
}

impl<'a> Seeker<'a> for Recognising<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        prove(self.context, &self.question)
    }

    fn reach(&self) -> Option<String> {
        None
    }
}

pub(super) fn prove<'a>(context: Context<'a>, question: &Question) -> Result<Option<Known<'a>>> {
    let Some(limit) = NextLimit::of(context.evaluator, question)? else { return Ok(None) };
    // The terms are then the places of base 2 or of Zeckendorf's system, and an automaton can also count.
    if limit.divisor == 1 && limit.offset.is_zero() && limit.factor <= 2 {
        return Ok(None);
    }
    let mut law = Schwenk { context, limit, terms: vec![Int::ONE], added: 0, lease: context.budget().lease() };
    while law.terms.len() < SHOWN {
        law.add_term()?;
    }
    Ok(Some(Known::proved(Box::new(law), Subject::Losing, Proof::up_to(None))))
}

struct Schwenk<'a> {
    context: Context<'a>,
    limit: NextLimit,
    terms: Vec<Int>,
    /// The index of the term that was added to make the last.
    added: usize,
    lease: Lease,
}

impl Schwenk<'_> {
    fn add_term(&mut self) -> Result<()> {
        let last = &self.terms[self.terms.len() - 1];
        self.context.budget().spend(16 * last.cost())?;
        while self.limit.after(&self.terms[self.added]) < *last {
            self.added += 1;
        }
        let next = last + &self.terms[self.added];
        self.lease.grow(next.bits() / 8)?;
        self.lease.push(&mut self.terms, next)
    }

    /// The terms of the greedy sum, ascending.
    fn terms_of(&mut self, heap: &Int) -> Result<Vec<Int>> {
        while self.terms.last() < Some(heap) {
            self.add_term()?;
        }
        let (mut rest, mut terms) = (heap.clone(), Vec::new());
        while rest > 0 {
            self.context.budget().spend(32 * rest.cost())?;
            let term = &self.terms[self.terms.partition_point(|term| *term <= rest) - 1];
            rest = rest - term;
            terms.push(term.clone());
        }
        terms.reverse();
        Ok(terms)
    }

    fn limit_of(&self, taken: Expr) -> Expr {
        let NextLimit { factor, offset, divisor, .. } = self.limit.clone();
        (Expr::from(factor) * taken + offset).over(divisor).simplified()
    }

    /// The heap and the limit in play, in the variables of the main pattern.
    fn in_play(&self) -> Option<[Expr; 2]> {
        let rules = self.context.rules();
        let pattern = rules.main_pattern();
        let numbers: Vec<Expr> = match &rules.start[..] {
            [] => pattern.names.iter().map(|it| name(it)).collect(),
            [start]
                if start.body.op == Op::Tuple
                    && !start.body.any(&|it| matches!(it.op, Op::Helper(_)) || it.is_clause()) =>
            {
                start.body.args.iter().map(|it| it.with_names(&pattern.names, &rules.helpers)).collect()
            }
            _ => return None,
        };
        numbers.try_into().ok()
    }

    fn formula(&self) -> Option<FormulaTree> {
        let [heap, most] = self.in_play()?;
        let [i, j, x] = ["i", "j", "x"].map(name);
        let term = |index: Expr| call("term", [index]);
        let added = |index: Expr| call("added", [index, 0.into()]);
        let top = || term(call("top", [x.clone(), 0.into()]));
        let reaches = self.limit_of(term(j.clone())).at_least(term(i.clone()));
        let helpers = vec![
            Helper::new("term", &["i"], if_else(i.equals(0), 1, term(&i - 1) + added(&i - 1))),
            Helper::new("added", &["i", "j"], if_else(reaches, term(j.clone()), call("added", [i.clone(), &j + 1]))),
            Helper::new("top", &["x", "i"], if_else(x.less(term(&i + 1)), &i, call("top", [x.clone(), &i + 1]))),
            Helper::new("least_term", &["x"], if_else(x.equals(top()), &x, call("least_term", [&x - top()]))),
        ];
        Some(FormulaTree { helpers, body: heap.equals(0).or(most.less(call("least_term", [heap.clone()]))) })
    }

    fn first_terms(&self) -> String {
        self.terms[..SHOWN].iter().map(Int::brief).collect::<Vec<_>>().join(", ")
    }
}

impl Law for Schwenk<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let [heap, most] = position.coordinates() else { return Ok(None) };
        let is_won = self.terms_of(heap)?.first().is_some_and(|least| least <= most);
        Ok(Some(NimValue::small(is_won.into())))
    }

    /// It gives no heap a value.
    fn end_worth(&mut self, _value: &Int, _within: &Interval, _end: Prefer) -> Result<Option<Int>> {
        Ok(None)
    }

    fn heaps_worth(&mut self, _value: &Int, _within: &Interval) -> Result<IntSet> {
        Ok(IntSet::default())
    }

    /// The terms of what a winning move takes and of what it leaves make one valid sum. So it takes the lowest few.
    fn moves_worth(&mut self, from: &Position, value: &Int, _need: Need) -> Result<Option<MoveSet>> {
        let ([heap, most], true) = (from.coordinates(), value.is_zero()) else { return Ok(None) };
        let (terms, mut taken) = (self.terms_of(heap)?, Int::ZERO);
        let mut moves = MoveCollector::new(self.context.budget());
        for (index, term) in terms.iter().enumerate() {
            taken += term;
            let (left, limit) = (heap - &taken, self.limit.after(&taken));
            if taken <= *most && terms.get(index + 1).is_none_or(|next| limit < *next) {
                let limit = if self.limit.is_clamped { limit.min(left.clone()) } else { limit };
                moves.add(Sum::from(Position::Tuple(vec![left, limit].into())).into())?;
            }
        }
        Ok(Some(moves.finish()))
    }

    fn statement(&self) -> String {
        format!(
            "After a move of t, the next may take up to {}. Write the heap greedily as a sum of the terms {}, …. By \
             Schwenk's theorem, the player to move wins exactly if they may take its least term.",
            self.limit_of(name("t")),
            self.first_terms(),
        )
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "take-away", formula: self.formula(), checked_to: None })
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        let moves = format!(
            "A position is a heap and a limit. A move takes any t from 1 to both, and sets the limit to f(t) = `{}`{}. \
             So f never falls, and f(t) is at least t.",
            self.limit_of(name("t")),
            if self.limit.is_clamped { ", or to the heap if that is less" } else { "" },
        );
        let terms = format!(
            "The first term is 1. After a term H comes H + h, where h is the least term with f(h) >= H: {}, …. Write \
             a heap as a sum of terms, taking the greatest each time. What is left after H is below h, so f of each \
             term is below the next. Any sum with that property stays below H + h, and so is the greedy one. The \
             claim is that a position is won exactly if the least term of its heap is within the limit.",
            self.first_terms(),
        );
        let won = "Take the least term, a. The heap is then empty, or its least term is above the new limit f(a).";
        let lost = "A move takes some t below the least term, a. The least term of what is left is that of a - t. If \
                    it were above f(t), the terms of t and of a - t would make a second such sum for a. So the \
                    opponent may take it.";
        Ok(vec![
            Step::decided("The moves", moves),
            Step::reasoned("The terms", terms),
            Step::reasoned("The winning move", won),
            Step::reasoned("A lost position has no move to another", lost),
            Step::induction(Subject::Losing),
        ])
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        Some(prove::Certificate::Theorem(Certificate::Schwenk { limit: self.limit_of(name("t")).to_string() }))
    }
}
