//! A formula on a whole progression of heaps at once. It is linear there, or else it has bounds and
//! an obstacle: a remainder, a comparison or the like, which says where to cut.

use super::progression::{Cut, Progression};
use crate::base::{Result, limits};
use crate::number::{Int, Interval, digits, roots};
use crate::rules::syntax::{Binary, Comparison, Expr, Op};
use crate::rules::{Builtin, Evaluator, Value};

/// A remainder with no more classes than this is cut into them, and otherwise into blocks.
const FEW_CLASSES: i64 = 64;

#[derive(Clone, Debug)]
pub(super) enum Estimate {
    /// The values themselves, index by index. A constant has the step 0.
    Line(Progression),
    /// A constant that is no whole number.
    Other(Value),
    Within(Option<Interval>, Cut),
}

pub(super) struct Estimator<'e> {
    pub evaluator: &'e Evaluator<'e>,
    pub count: Int,
    /// Bounds on what the helper at this index gives, if they are known.
    pub known: Option<(usize, Interval)>,
    /// How many more calls may be followed.
    pub calls: usize,
}

impl Estimate {
    const UNKNOWN: Estimate = Estimate::Within(None, Cut::Halves);

    pub fn bounds(&self) -> Option<Interval> {
        match self {
            Estimate::Line(line) => Some(line.hull()),
            Estimate::Other(_) => None,
            Estimate::Within(bounds, _) => bounds.clone(),
        }
    }

    pub fn constant(&self) -> Option<&Int> {
        if let Estimate::Line(line) = self { line.step.is_zero().then_some(&line.first) } else { None }
    }

    fn value(&self) -> Option<Value> {
        if let Estimate::Other(value) = self { Some(value.clone()) } else { self.constant().cloned().map(Value::Int) }
    }

    fn cut(&self) -> Option<Cut> {
        if let Estimate::Within(_, cut) = self { Some(cut.clone()) } else { None }
    }
}

impl Estimator<'_> {
    pub fn line(&self, first: Int, step: Int) -> Estimate {
        Estimate::Line(Progression { first, step, count: self.count.clone() })
    }

    fn within(&self, bounds: Option<Interval>, cut: Cut) -> Estimate {
        match bounds {
            Some(bounds) if bounds.first == bounds.last => self.line(bounds.first, Int::ZERO),
            _ => Estimate::Within(bounds, cut),
        }
    }

    fn truth(&self, truth: Result<bool, Cut>) -> Estimate {
        match truth {
            Ok(truth) => self.line(Int::new(truth.into()), Int::ZERO),
            Err(cut) => Estimate::Within(Some(Interval::new(Int::ZERO, Int::ONE)), cut),
        }
    }

    /// The plain evaluator's value. A fault may lie in a branch that no heap takes.
    fn plainly(&self, expr: &Expr, mut scope: Vec<Value>) -> Result<Estimate> {
        match self.evaluator.value(expr, &mut scope) {
            Ok(Value::Int(number)) => Ok(self.line(number, Int::ZERO)),
            Ok(other) => Ok(Estimate::Other(other)),
            Err(error) if error.is_bad_input() => Ok(Estimate::UNKNOWN),
            Err(error) => Err(error),
        }
    }

    pub fn negation(&mut self, condition: &Expr, scope: &[Estimate]) -> Result<Estimate> {
        self.test(condition, scope).map(|truth| self.truth(truth.map(|truth| !truth)))
    }

    pub fn estimate(&mut self, expr: &Expr, scope: &[Estimate]) -> Result<Estimate> {
        self.evaluator.budget.spend(24 * self.count.cost())?;
        Ok(match expr.parts() {
            (Op::Local(index), _) => scope[*index].clone(),
            (Op::Const(_), _) => self.plainly(expr, Vec::new())?,
            (Op::Not | Op::And | Op::Or | Op::Compare(_), _) => {
                self.test(expr, scope).map(|truth| self.truth(truth))?
            }
            (Op::IfElse, [condition, if_true, if_false]) => match self.test(condition, scope)? {
                Ok(truth) => self.estimate(if truth { if_true } else { if_false }, scope)?,
                Err(cut) => {
                    // Following calls down both branches would take exponential time.
                    let calls = std::mem::take(&mut self.calls);
                    let (a, b) = (self.estimate(if_true, scope)?.bounds(), self.estimate(if_false, scope)?.bounds());
                    self.calls = calls;
                    self.within(a.zip(b).map(|(a, b)| Interval::new(a.first.min(b.first), a.last.max(b.last))), cut)
                }
            },
            (Op::Builtin(Builtin::Floor | Builtin::Ceil), [inner]) => self.rounded(expr, inner, scope)?,
            (
                Op::Builtin(outer @ (Builtin::Sum | Builtin::Len)),
                [Expr { op: Op::Builtin(Builtin::Digits), args, .. }],
            ) => {
                let base =
                    args.get(1).map_or(Ok(self.line(Int::new(10), Int::ZERO)), |base| self.estimate(base, scope))?;
                let number = self.estimate(&args[0], scope)?;
                self.digit_tally(*outer, &number, base.constant())?
            }
            (_, args) if args.iter().any(Expr::is_clause) || expr.is_root() => {
                match scope.iter().map(Estimate::value).collect() {
                    Some(scope) if !expr.is_root() => self.plainly(expr, scope)?,
                    _ => Estimate::UNKNOWN,
                }
            }
            (Op::Star | Op::Copies, _) => Estimate::UNKNOWN,
            (op, args) => {
                let args = args.iter().map(|arg| self.estimate(arg, scope)).collect::<Result<Vec<_>>>()?;
                match args.iter().map(Estimate::value).collect::<Option<Vec<_>>>() {
                    Some(values) => self.plainly(&applied(op, values), Vec::new())?,
                    None => self.operate(op, &args)?,
                }
            }
        })
    }

    /// Whether the condition holds, or where to cut in order to know.
    fn test(&mut self, condition: &Expr, scope: &[Estimate]) -> Result<Result<bool, Cut>> {
        let (decisive, mut obstacle) = (condition.op == Op::Or, None);
        for index in 0..condition.args.len().max(1) {
            let truth = match condition.parts() {
                (Op::Not, [operand]) => return Ok(self.test(operand, scope)?.map(|truth| !truth)),
                (Op::And | Op::Or, operands) => self.test(&operands[index], scope)?,
                (Op::Compare(comparisons), _) if index == comparisons.len() => break,
                (Op::Compare(comparisons), sides) => {
                    let (left, right) =
                        (self.estimate(&sides[index], scope)?, self.estimate(&sides[index + 1], scope)?);
                    self.compare(comparisons[index], &left, &right)?
                }
                _ => {
                    let number = self.estimate(condition, scope)?;
                    return self.compare(Comparison::Unequal, &number, &self.line(Int::ZERO, Int::ZERO));
                }
            };
            match truth {
                Ok(truth) if truth == decisive => return Ok(Ok(decisive)),
                Ok(_) => {}
                Err(cut) => obstacle = obstacle.or(Some(cut)),
            }
        }
        Ok(obstacle.map_or(Ok(!decisive), Err))
    }

    fn compare(&mut self, comparison: Comparison, left: &Estimate, right: &Estimate) -> Result<Result<bool, Cut>> {
        if let (Some(left), Some(right)) = (left.value(), right.value()) {
            let truth = self.plainly(&applied(&Op::Compare(vec![comparison]), vec![left, right]), Vec::new())?;
            return Ok(truth.constant().map(|truth| !truth.is_zero()).ok_or(Cut::Halves));
        }
        let halves = |estimate: &Estimate| estimate.cut().unwrap_or(Cut::Halves);
        if let Comparison::In | Comparison::NotIn = comparison {
            let (Some(bounds), Estimate::Other(Value::Set(set))) = (left.bounds(), right) else {
                return Ok(Err(halves(left)));
            };
            let inside = set.numbers().intersection(&bounds.clone().into());
            self.evaluator.budget.spend(set.numbers().intervals().len() as u64)?;
            let is_decided = inside.is_empty() || inside.len() == bounds.len();
            return Ok(if is_decided {
                Ok(inside.is_empty() == (comparison == Comparison::NotIn))
            } else {
                Err(halves(left))
            });
        }
        let difference = self.arithmetic(Binary::Subtract, left, right);
        let Some(bounds) = difference.bounds() else { return Ok(Err(halves(&difference))) };
        let may_be_zero = match &difference {
            Estimate::Line(line) => line.index_of(&Int::ZERO).is_some(),
            _ => bounds.contains(&Int::ZERO),
        };
        let signs = [(bounds.first < 0, -1), (may_be_zero, 0), (bounds.last > 0, 1)];
        let mut truths =
            signs.into_iter().filter(|(occurs, _)| *occurs).map(|(_, sign)| comparison.accepts(sign.cmp(&0)));
        let first = truths.next().unwrap_or(false);
        Ok(match &difference {
            _ if truths.all(|truth| truth == first) => Ok(first),
            Estimate::Line(line) => Err(line.cut_at(&Int::new((bounds.first >= 0).into()))),
            _ => Err(halves(&difference)),
        })
    }

    /// An operation with some argument that varies.
    fn operate(&mut self, op: &Op, args: &[Estimate]) -> Result<Estimate> {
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
            (Op::Index, [Estimate::Other(Value::Tuple(items)), index]) => {
                let places = index.bounds().filter(|it| it.first >= 0).map_or(0..items.len(), |it| {
                    let end = (&it.last + 1).to_usize().map_or(items.len(), |end| end.min(items.len()));
                    it.first.to_usize().map_or(end, |start| start.min(end))..end
                });
                self.evaluator.budget.spend(places.len() as u64)?;
                let ends = [items[places.clone()].iter().min(), items[places].iter().max()];
                let [low, high] = ends.map(|end| end.and_then(|it| it.int().ok()).cloned());
                self.within(low.zip(high).map(|(low, high)| Interval::new(low, high)), cut)
            }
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

    fn arithmetic(&self, op: Binary, left: &Estimate, right: &Estimate) -> Estimate {
        let cut = left.cut().or(right.cut()).unwrap_or(Cut::Halves);
        let power =
            |shift: &Int| shift.to_u64().filter(|shift| *shift <= limits::BITS).map(|shift| Int::ONE.shl(shift));
        let instead = |op, right: Option<Int>| {
            right.map_or(Estimate::UNKNOWN, |it| self.arithmetic(op, left, &self.line(it, Int::ZERO)))
        };
        match (op, left, right, right.constant()) {
            (Binary::Add, Estimate::Line(a), Estimate::Line(b), _) => self.line(&a.first + &b.first, &a.step + &b.step),
            (Binary::Subtract, Estimate::Line(a), Estimate::Line(b), _) => {
                self.line(&a.first - &b.first, &a.step - &b.step)
            }
            (Binary::Multiply, Estimate::Line(a), Estimate::Line(b), _) if a.step.is_zero() || b.step.is_zero() => {
                self.line(&a.first * &b.first, &a.first * &b.step + &a.step * &b.first)
            }
            (Binary::ShiftLeft, _, _, Some(shift)) => instead(Binary::Multiply, power(shift)),
            (Binary::ShiftRight, _, _, Some(shift)) => instead(Binary::FloorDivide, power(shift)),
            (Binary::And, _, _, Some(mask)) if *mask > 0 && (mask + 1).count_ones() == 1 => {
                instead(Binary::Modulo, Some(mask + 1))
            }
            (Binary::FloorDivide | Binary::Modulo | Binary::Divide, Estimate::Line(line), _, Some(divisor))
                if *divisor > 0 =>
            {
                self.divided(op, line, divisor)
            }
            (Binary::Modulo, _, _, Some(divisor))
                if *divisor > 0 && (left.bounds().is_some() || !self.has_fractions()) =>
            {
                let block = left.bounds().filter(|it| it.first.div_floor(divisor) == it.last.div_floor(divisor));
                let reduced = block.map(|it| Interval::new(it.first.mod_floor(divisor), it.last.mod_floor(divisor)));
                self.within(Some(reduced.unwrap_or(Interval::new(Int::ZERO, divisor - 1))), cut)
            }
            _ => self.within(left.bounds().zip(right.bounds()).and_then(|(a, b)| bounds(op, &a, &b)), cut),
        }
    }

    /// Whatever has bounds is whole. Anything else may not be, in a formula that divides exactly.
    fn has_fractions(&self) -> bool {
        let is_fraction = |expr: &Expr| matches!(expr.op, Op::Binary(Binary::Divide) | Op::Const(Value::Fraction(_)));
        self.evaluator.rules.helpers.iter().any(|helper| helper.body.any(&is_fraction))
    }

    fn divided(&self, op: Binary, line: &Progression, divisor: &Int) -> Estimate {
        let (hull, classes) = (line.hull(), divisor.div_floor(&divisor.gcd(&line.step)));
        let blocks = Interval::new(hull.first.div_floor(divisor), hull.last.div_floor(divisor));
        let (quotient, remainder) = (line.first.div_floor(divisor), line.first.mod_floor(divisor));
        let cut = match classes <= FEW_CLASSES && classes < blocks.len() {
            true => Cut::Residues(classes.clone()),
            false if blocks.len() == 1 => Cut::Halves,
            false => line.cut_at(&((&blocks.first + &blocks.last + 1).shr(1) * divisor)),
        };
        match op {
            Binary::Modulo if classes == 1 => self.line(remainder, Int::ZERO),
            Binary::Modulo if blocks.len() == 1 => self.line(remainder, line.step.clone()),
            Binary::Modulo => self.within(Some(Interval::new(Int::ZERO, divisor - 1)), cut),
            _ if classes == 1 && (op == Binary::FloorDivide || remainder.is_zero()) => {
                self.line(quotient, line.step.div_floor(divisor))
            }
            Binary::FloorDivide => self.within(Some(blocks), cut),
            _ => Estimate::Within(None, cut),
        }
    }

    /// The floor or the ceiling of a quotient or a root.
    fn rounded(&mut self, whole: &Expr, inner: &Expr, scope: &[Estimate]) -> Result<Estimate> {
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
        let Some(Interval { first, last }) = number.bounds() else { return Ok(number.clone()) };
        let (low, high) = (self.plainly(&at(first), Vec::new())?, self.plainly(&at(last), Vec::new())?);
        let bounds = low.constant().zip(high.constant()).map(|(low, high)| Interval::new(low.clone(), high.clone()));
        Ok(self.within(bounds, number.cut().unwrap_or(Cut::Halves)))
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
    fn digit_tally(&self, tally: Builtin, number: &Estimate, base: Option<&Int>) -> Result<Estimate> {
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

fn applied(op: &Op, values: Vec<Value>) -> Expr {
    let span = Default::default();
    Expr::new(op.clone(), values.into_iter().map(|value| Expr::leaf(Op::Const(value), span)).collect(), span)
}

/// Interval arithmetic, for the operations that give whole numbers.
fn bounds(op: Binary, a: &Interval, b: &Interval) -> Option<Interval> {
    let corners = |at: &dyn Fn(&Int, &Int) -> Int| {
        let all = [at(&a.first, &b.first), at(&a.first, &b.last), at(&a.last, &b.first), at(&a.last, &b.last)];
        Some(Interval::new(all.iter().min()?.clone(), all.iter().max()?.clone()))
    };
    let are_natural = a.first >= 0 && b.first >= 0;
    let is_small_power = are_natural && (a.last.bits() + 1).saturating_mul(b.last.saturating_u64()) <= limits::BITS;
    match op {
        Binary::Add => corners(&|a, b| a + b),
        Binary::Subtract => corners(&|a, b| a - b),
        Binary::Multiply => corners(&|a, b| a * b),
        Binary::FloorDivide if b.first > 0 => corners(&Int::div_floor),
        Binary::Modulo if b.first > 0 => Some(Interval::new(Int::ZERO, &b.last - 1)),
        Binary::Power if is_small_power && (a.first > 0 || b.first > 0) => {
            corners(&|a, b| a.pow(b.saturating_u64() as u32))
        }
        Binary::And if are_natural => Some(Interval::new(Int::ZERO, (&a.last).min(&b.last).clone())),
        Binary::Or | Binary::Xor if are_natural => {
            // The bits above those in which a range's ends differ are the same throughout.
            let free = (&a.first ^ &a.last).bits().max((&b.first ^ &b.last).bits());
            let fixed = if op == Binary::Or { &a.first | &b.first } else { &a.first ^ &b.first }.shr(free);
            Some(Interval::new(fixed.shl(free), (fixed + 1).shl(free) - 1))
        }
        _ => None,
    }
}
