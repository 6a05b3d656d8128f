//! Helpers, lists and built-in functions of an argument that varies.

use super::{Cut, Estimate, Estimator, FEW_CLASSES, Progression, applied};
use crate::base::Result;
use crate::number::{Int, Interval, digits, roots};
use crate::rules::syntax::{Binary, Comparison, Expr, Op};
use crate::rules::{Builtin, Value};

impl Estimator<'_> {
    /// An operation with some argument that varies.
    pub(super) fn operate(&mut self, op: &Op, args: &[Estimate]) -> Result<Estimate> {
        let cut = args.iter().find_map(Estimate::cut).unwrap_or(Cut::Halves);
        Ok(match (op, args) {
            (Op::Helper(index), _) if self.calls > 0 && args.iter().all(|arg| arg.cut().is_none()) => {
                self.calls -= 1;
                let body = &self.evaluator.rules.helpers[*index].body;
                let result = stacker::maybe_grow(1 << 20, 8 << 20, || self.estimate(body, args))?;
                match (result, &self.known) {
                    (Estimate::Within(None, cut), Some((known, bounds))) if known == index => {
                        self.within(Some(bounds.clone()), cut)
                    }
                    (result, _) => result,
                }
            }
            (Op::Helper(index), _) => {
                self.within(self.known.clone().filter(|(known, _)| known == index).map(|(_, it)| it), cut)
            }
            (Op::Negate, [operand]) => self.arithmetic(Binary::Subtract, &self.line(Int::ZERO, Int::ZERO), operand),
            (Op::Binary(op), [left, right]) => self.arithmetic(*op, left, right),
            (Op::Index, [Estimate::Other(Value::Tuple(items)), index]) => self.item(items, index.bounds(), cut)?,
            (Op::Builtin(Builtin::Popcount), [number]) => self.digit_tally(Builtin::Sum, number, Some(&Int::new(2)))?,
            (Op::Builtin(Builtin::Valuation), [Estimate::Line(line), base]) => self.valuation(line, base.constant())?,
            (Op::Builtin(Builtin::Isqrt | Builtin::Ilog), [number, rest @ ..]) => {
                match rest.iter().map(Estimate::value).collect::<Option<Vec<_>>>() {
                    Some(rest) => {
                        self.monotone(number, |number| applied(op, [vec![Value::Int(number)], rest.clone()].concat()))?
                    }
                    None => Estimate::Within(None, cut),
                }
            }
            (Op::Builtin(extreme @ (Builtin::Min | Builtin::Max)), [left, right]) => {
                match self.compare(
                    if *extreme == Builtin::Min { Comparison::AtMost } else { Comparison::AtLeast },
                    left,
                    right,
                )? {
                    Ok(is_left) => if is_left { left } else { right }.clone(),
                    Err(cut) => {
                        let pick = if *extreme == Builtin::Min { Int::min } else { Int::max };
                        let bounds = left.bounds().zip(right.bounds());
                        self.within(
                            bounds.map(|(a, b)| Interval::new(pick(a.first, b.first), pick(a.last, b.last))),
                            cut,
                        )
                    }
                }
            }
            (Op::Builtin(Builtin::Prime), _) => self.truth(Err(cut)),
            _ => Estimate::Within(None, cut),
        })
    }

    /// The item of a constant tuple at an index within these bounds.
    fn item(&mut self, items: &[Value], index: Option<Interval>, cut: Cut) -> Result<Estimate> {
        let len = Int::from_usize(items.len());
        if index.as_ref().is_none_or(|it| it.first < -&len || it.last >= len) {
            self.hazard.get_or_insert_with(|| cut.clone());
        }
        let places = index.filter(|it| it.first >= 0).map_or(0..items.len(), |it| {
            let end = (&it.last + 1).to_usize().map_or(items.len(), |end| end.min(items.len()));
            it.first.to_usize().map_or(end, |start| start.min(end))..end
        });
        self.evaluator.budget.spend(places.len() as u64)?;
        let items = &items[places];
        let are_whole = items.iter().all(|item| matches!(item, Value::Int(_)));
        let ends = [items.iter().min(), items.iter().max()];
        let [low, high] = ends.map(|end| end.filter(|_| are_whole).and_then(|it| it.int().ok()).cloned());
        Ok(self.within(low.zip(high).map(|(low, high)| Interval::new(low, high)), cut))
    }

    /// The floor or the ceiling of a quotient or a root.
    pub(super) fn rounded(&mut self, whole: &Expr, inner: &Expr, scope: &[Estimate]) -> Result<Estimate> {
        let (Op::Binary(Binary::Divide) | Op::Builtin(Builtin::Sqrt | Builtin::Root), [number, rest @ ..]) =
            inner.parts()
        else {
            return Ok(Some(self.estimate(inner, scope)?)
                .filter(|it| it.bounds().is_some())
                .unwrap_or(Estimate::UNKNOWN));
        };
        let (number, by) =
            (self.estimate(number, scope)?, rest.first().map(|by| self.estimate(by, scope)).transpose()?);
        let by: Option<Vec<Int>> = by.iter().map(|by| by.constant().filter(|it| **it > 0).cloned()).collect();
        Ok(match (by, inner.is_root()) {
            (Some(by), true) => self.monotone(&number, |number| {
                let root = applied(&inner.op, [number].into_iter().chain(by.clone()).map(Value::Int).collect());
                Expr::new(whole.op.clone(), vec![root], whole.span)
            })?,
            (Some(by), false) => {
                let up = if whole.op == Op::Builtin(Builtin::Ceil) { &by[0] - 1 } else { Int::ZERO };
                let number = self.arithmetic(Binary::Add, &number, &self.line(up, Int::ZERO));
                self.arithmetic(Binary::FloorDivide, &number, &self.line(by[0].clone(), Int::ZERO))
            }
            (None, _) => Estimate::UNKNOWN,
        })
    }

    /// A function that never falls, given as the expression of its value at a number.
    fn monotone(&self, number: &Estimate, at: impl Fn(Int) -> Expr) -> Result<Estimate> {
        let cut = number.cut().unwrap_or(Cut::Halves);
        let Some(Interval { first, last }) = number.bounds() else { return Ok(Estimate::Within(None, cut)) };
        let (low, high) = (self.plainly(&at(first), Vec::new())?, self.plainly(&at(last), Vec::new())?);
        let bounds = low.constant().zip(high.constant()).map(|(low, high)| Interval::new(low.clone(), high.clone()));
        Ok(self.within(bounds, cut))
    }

    fn valuation(&self, line: &Progression, base: Option<&Int>) -> Result<Estimate> {
        let Some(base) = base.filter(|base| **base > 1) else { return Ok(Estimate::UNKNOWN) };
        if let Some(zero) = line.index_of(&Int::ZERO) {
            return Ok(Estimate::Within(None, Cut::At(zero.max(Int::ONE))));
        }
        let [of_first, of_step] =
            [&line.first, &line.step].map(|it| digits::valuation(it, base, self.evaluator.budget));
        let (of_first, of_step, hull) = (of_first?, of_step?, line.hull());
        let most = if of_first < of_step {
            of_first.clone()
        } else {
            roots::log(&hull.first.abs().max(hull.last.abs()), base)
        };
        let cut = if *base <= FEW_CLASSES { Cut::Residues(base.clone()) } else { Cut::Halves };
        Ok(self.within(Some(Interval::new(of_first.min(of_step), most)), cut))
    }

    /// The sum or the number of a number's digits. The leading ones that a range shares are known.
    pub(super) fn digit_tally(&self, tally: Builtin, number: &Estimate, base: Option<&Int>) -> Result<Estimate> {
        let (Some(range), Some(base)) = (number.bounds().filter(|it| it.first >= 0), base.filter(|base| **base > 1))
        else {
            return Ok(Estimate::Within(None, number.cut().unwrap_or(Cut::Halves)));
        };
        let (low, high) = (
            digits::digits(&range.first, base, self.evaluator.budget)?,
            digits::digits(&range.last, base, self.evaluator.budget)?,
        );
        let free = (0..high.len()).rev().find(|place| low.get(*place) != high.get(*place)).map_or(0, |place| place + 1);
        let shared = high[free..].iter().fold(Int::ZERO, |sum, digit| sum + digit);
        let bounds = match tally {
            Builtin::Len => Interval::new(Int::from_usize(low.len()), Int::from_usize(high.len())),
            _ if free == 0 => Interval::point(shared),
            _ => {
                let least = &shared + low.get(free - 1).unwrap_or(&Int::ZERO);
                Interval::new(least, shared + &high[free - 1] + (base - 1) * Int::from_usize(free - 1))
            }
        };
        Ok(self.within(
            Some(bounds),
            match number {
                Estimate::Line(line) if free > 0 => {
                    line.cut_at(&(&range.last - range.last.mod_floor(&base.pow(free as u32 - 1))))
                }
                _ => number.cut().unwrap_or(Cut::Halves),
            },
        ))
    }
}
