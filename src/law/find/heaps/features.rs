//! What a small expression may look at in a heap.
//!
//! A feature is composed once, from operations that each build an expression and a quick function
//! that evaluates it. The search tries far too many features for the plain evaluator.

use std::rc::Rc;

use super::Table;
use crate::rules::expression::{call, name, set};
use crate::rules::syntax::{Binary, Expr};

/// The bases that are always tried. The rule's own small constants are too.
const BASES: [usize; 3] = [2, 3, 10];
const LARGEST_BASE: usize = 16;

/// A function of the heap. It is asked about heaps from 2 on, up to one below the sieve's end.
#[derive(Clone)]
pub(super) struct Feature<'s> {
    pub formula: Expr,
    function: Rc<dyn Fn(usize) -> usize + 's>,
}

/// The least prime factor of each number, and how many primes there are up to it.
pub(super) struct Sieve {
    pub least: Vec<usize>,
    pub rank: Vec<usize>,
}

impl Sieve {
    /// For each number, with room for one count.
    pub const BYTES: u64 = 24;

    pub fn new(len: usize) -> Sieve {
        let mut least = vec![0; len];
        let mut rank = vec![0; len];
        let mut primes = 0;
        for number in 2..len {
            if least[number] == 0 {
                primes += 1;
                least[number..].iter_mut().step_by(number).filter(|it| **it == 0).for_each(|it| *it = number);
            }
            rank[number] = primes;
        }
        Sieve { least, rank }
    }

    fn factors(&self, mut number: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let factor = (number > 1).then(|| self.least[number])?;
            number /= factor;
            Some(factor)
        })
    }

    fn exponents(&self, number: usize) -> Vec<usize> {
        self.factors(number).collect::<Vec<_>>().chunk_by(|a, b| a == b).map(<[usize]>::len).collect()
    }
}

impl<'s> Feature<'s> {
    fn new(formula: Expr, function: impl Fn(usize) -> usize + 's) -> Self {
        Feature { formula, function: Rc::new(function) }
    }

    /// For a condition, 0 or 1.
    pub fn at(&self, heap: usize) -> usize {
        (self.function)(heap)
    }

    /// A function of this feature.
    fn then(&self, formula: impl FnOnce(Expr) -> Expr, function: impl Fn(usize) -> usize + 's) -> Self {
        let inner = self.function.clone();
        Feature::new(formula(self.formula.clone()), move |heap| function(inner(heap)))
    }

    fn combined(&self, op: Binary, other: &Self, function: impl Fn(usize, usize) -> usize + 's) -> Self {
        let (left, right) = (self.function.clone(), other.function.clone());
        Feature::new(Expr::binary(op, &self.formula, &other.formula), move |heap| function(left(heap), right(heap)))
    }

    fn minus(&self, other: &Self) -> Self {
        self.combined(Binary::Subtract, other, |a, b| a - b)
    }

    fn divided_by(&self, other: &Self) -> Self {
        self.combined(Binary::FloorDivide, other, |a, b| a / b)
    }

    fn xor(&self, other: &Self) -> Self {
        self.combined(Binary::Xor, other, |a, b| a ^ b)
    }

    fn plus(&self, shift: i32) -> Self {
        let op = if shift < 0 { Binary::Subtract } else { Binary::Add };
        self.then(|x| Expr::binary(op, x, shift.abs()), move |x| x.saturating_add_signed(shift as isize))
    }

    fn times(&self, factor: usize) -> Self {
        self.then(|x| Expr::from(factor) * x, move |x| factor * x)
    }

    fn half(&self) -> Self {
        self.then(|x| x.floor_div(2), |x| x / 2)
    }

    fn modulo(&self, modulus: usize) -> Self {
        self.then(|x| x % modulus, move |x| x % modulus)
    }

    fn squared(&self) -> Self {
        self.then(|x| x.pow(2), |x| x * x)
    }

    fn as_exponent_of(&self, base: usize) -> Self {
        self.then(|x| Expr::from(base).pow(x), move |x| base.pow(x as u32))
    }

    fn isqrt(&self) -> Self {
        self.then(|x| call("isqrt", [x]), usize::isqrt)
    }

    fn cube_root(&self) -> Self {
        self.then(|x| call("floor", [call("root", [x, 3.into()])]), |x| (x as f64 + 0.5).cbrt() as usize)
    }

    fn valuation(&self, base: usize) -> Self {
        let zeros = move |x| digits(x, base).take_while(|digit| *digit == 0).count();
        self.then(|x| call("valuation", [x, base.into()]), zeros)
    }

    fn ilog(&self, base: usize) -> Self {
        self.then(|x| call("ilog", [x, base.into()]), move |x| x.ilog(base) as usize)
    }

    fn digit_sum(&self, base: usize) -> Self {
        match base {
            2 => self.then(|x| call("popcount", [x]), |x| x.count_ones() as usize),
            _ => self.then(|x| call("sum", [call("digits", [x, base.into()])]), move |x| digits(x, base).sum()),
        }
    }

    fn factor_count(&self, sieve: &'s Sieve) -> Self {
        self.then(|x| len_of("factors", x), |x| sieve.factors(x).count())
    }

    fn primes_up_to(&self, sieve: &'s Sieve) -> Self {
        self.then(|x| len_of("primes", x), |x| sieve.rank[x])
    }

    fn fibonacci_numbers_up_to(&self) -> Self {
        self.then(|x| len_of("fibonacci", x), |x| fibonacci().take_while(|it| *it <= x).count())
    }

    fn equals(&self, number: usize) -> Self {
        self.then(|x| x.equals(number), move |x| (x == number).into())
    }

    fn is_in(&self, set: Expr, contains: impl Fn(usize) -> bool + 's) -> Self {
        self.then(|x| x.is_in(set), move |x| contains(x).into())
    }
}

pub(super) fn bases(table: &Table) -> Vec<usize> {
    let own = table.rules.numbers().into_iter().filter_map(|number| number.to_usize());
    let mut bases: Vec<usize> = own.filter(|base| (2..=LARGEST_BASE).contains(base)).chain(BASES).collect();
    bases.sort_unstable();
    bases.dedup();
    bases
}

fn len_of(function: &str, argument: Expr) -> Expr {
    call("len", [call(function, [argument])])
}

fn digits(mut number: usize, base: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let digit = (number > 0).then_some(number % base);
        number /= base;
        digit
    })
}

fn fibonacci() -> impl Iterator<Item = usize> {
    std::iter::successors(Some((1, 2)), |(a, b)| Some((*b, a + b))).map(|(a, _)| a)
}

/// The Fibonacci numbers that make up a number, largest first.
fn zeckendorf(mut number: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let largest = fibonacci().take_while(|it| *it <= number).last()?;
        number -= largest;
        Some(largest)
    })
}

/// The numbers that a value may be a function of.
pub(super) fn features<'s>(table: &Table, sieve: &'s Sieve) -> Vec<Feature<'s>> {
    let n = Feature::new(table.heap(), |heap| heap);
    let mut all = vec![n.clone()];
    for x in [n.clone(), n.plus(1), n.plus(-1)] {
        for base in bases(table) {
            let lowest = x.valuation(base).as_exponent_of(base);
            let highest = x.ilog(base).as_exponent_of(base);
            let rests = [x.divided_by(&lowest), x.minus(&highest)];
            all.extend([x.valuation(base), x.ilog(base), x.digit_sum(base), lowest, highest]);
            all.extend(rests);
        }
        let triangular_root = x.times(8).plus(1).isqrt().plus(-1).half();
        all.extend([x.isqrt(), x.cube_root(), triangular_root, x.minus(&x.isqrt().squared()), x.xor(&x.half())]);
    }
    let factors = |x: Expr| call("factors", [x]);
    let least_factor = n.then(|x| factors(x).item(0), |x| sieve.least[x]);
    let greatest_factor = n.then(|x| factors(x).item(-1), |x| sieve.factors(x).last().unwrap_or(0));
    let least_fibonacci = n.then(|x| call("zeckendorf", [x]).item(0), |x| zeckendorf(x).last().unwrap_or(0));
    all.extend([
        n.factor_count(sieve),
        n.then(|x| call("len", [set([factors(x).spread()])]), |x| sieve.exponents(x).len()),
        n.then(|x| len_of("divisors", x), |x| sieve.exponents(x).iter().map(|it| it + 1).product()),
        n.factor_count(sieve).minus(&n.valuation(2)),
        least_factor.primes_up_to(sieve),
        greatest_factor.primes_up_to(sieve),
        n.then(|x| len_of("zeckendorf", x), |x| zeckendorf(x).count()),
        least_fibonacci.fibonacci_numbers_up_to(),
        n.fibonacci_numbers_up_to(),
    ]);
    all
}

/// The conditions that may make a case.
pub(super) fn properties<'s>(table: &Table, sieve: &'s Sieve) -> Vec<Feature<'s>> {
    let n = Feature::new(table.heap(), |heap| heap);
    let mut all = Vec::new();
    for modulus in bases(table).into_iter().chain([4]).filter(|modulus| *modulus <= 6) {
        all.extend((0..modulus).map(|remainder| n.modulo(modulus).equals(remainder)));
    }
    all.extend([n.digit_sum(2).equals(1), n.plus(1).digit_sum(2).equals(1)]);
    for base in bases(table).into_iter().skip(1) {
        all.push(n.is_in(call("powers", [base]), move |x| x % base == 0 && digits(x, base).sum::<usize>() == 1));
    }
    let is_square = |x: usize| x.isqrt().pow(2) == x;
    all.extend([
        n.valuation(2).modulo(2).equals(1),
        n.digit_sum(2).modulo(2).equals(1),
        n.then(|x| call("prime", [x]), |x| (sieve.least[x] == x).into()),
        n.factor_count(sieve).equals(2),
        n.is_in(name("squares"), is_square),
        n.is_in(name("triangular"), move |x| is_square(8 * x + 1)),
        n.is_in(name("fibonacci"), |x| fibonacci().find(|it| *it >= x) == Some(x)),
    ]);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::Subject;
    use crate::number::Int;
    use crate::rules::{Evaluator, Formula, Value};
    use crate::{Budget, Game};

    #[test]
    fn each_feature_gives_what_its_formula_does() {
        let game = Game::new("take {1, 5}").unwrap();
        let budget = Budget::untimed();
        let table = Table { cells: &[], subject: Subject::Values, variable: "n", rules: game.rules(), budget: &budget };
        let sieve = Sieve::new(2200);
        for feature in features(&table, &sieve).into_iter().chain(properties(&table, &sieve)) {
            let formula = Formula::built(game.rules(), &feature.formula.clone().into(), &budget).unwrap();
            let evaluator = Evaluator::new(&formula.rules, &budget);
            for heap in (2..130).chain([999, 1000, 1024, 1597, 2187]) {
                let value = formula.at(&Int::from_usize(heap).into(), &evaluator).unwrap();
                assert_eq!(value, Value::Int(Int::from_usize(feature.at(heap))), "{} at {heap}", feature.formula);
            }
        }
    }
}
