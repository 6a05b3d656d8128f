//! What a small expression may look at in a heap.

use super::Table;
use crate::law::find::text::Test;
use crate::law::notation::atom;

/// The bases that are always tried. The rule's own small constants are too.
const BASES: [usize; 3] = [2, 3, 10];
const LARGEST_BASE: usize = 16;

/// A function of the heap, and how it is written.
pub(super) struct Feature<'s> {
    pub text: String,
    pub at: Box<dyn Fn(usize) -> usize + 's>,
}

/// A condition on the heap.
pub(super) struct Property<'s> {
    pub test: Test,
    pub at: Box<dyn Fn(usize) -> bool + 's>,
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
        let (mut least, mut rank, mut primes) = (vec![0; len], vec![0; len], 0);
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
            let factor = Some(self.least[number]).filter(|_| number > 1)?;
            number /= factor;
            Some(factor)
        })
    }

    fn exponents(&self, number: usize) -> Vec<usize> {
        self.factors(number).collect::<Vec<_>>().chunk_by(|a, b| a == b).map(<[usize]>::len).collect()
    }
}

pub(super) fn bases(table: &Table) -> Vec<usize> {
    let own = table.rules.numbers().into_iter().filter_map(|number| number.to_usize());
    let mut bases: Vec<usize> = own.filter(|base| (2..=LARGEST_BASE).contains(base)).chain(BASES).collect();
    bases.sort_unstable();
    bases.dedup();
    bases
}

fn digits(mut number: usize, base: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let digit = (number > 0).then_some(number % base);
        number /= base;
        digit
    })
}

fn valuation(number: usize, base: usize) -> usize {
    digits(number, base).take_while(|digit| *digit == 0).count()
}

fn fibonacci() -> impl Iterator<Item = usize> {
    std::iter::successors(Some((1, 2)), |(a, b)| Some((*b, a + b))).map(|(a, _)| a)
}

/// The places, from 1, of the Fibonacci numbers that make up a number, largest first.
fn zeckendorf(mut number: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let (largest, place) = fibonacci().zip(1..).take_while(|(it, _)| *it <= number).last()?;
        number -= largest;
        Some(place)
    })
}

/// Each is asked about heaps from 2 on, up to one below the sieve's end.
pub(super) fn features<'s>(table: &Table, sieve: &'s Sieve) -> Vec<Feature<'s>> {
    let (n, mut all) = (table.variable, Vec::new());
    let mut add = |text: String, at: Box<dyn Fn(usize) -> usize + 's>| all.push(Feature { text, at });
    add(n.into(), Box::new(|heap| heap));
    for (x, shift) in [(n.to_string(), 0), (format!("{n} + 1"), 1), (format!("{n} - 1"), -1)] {
        let (operand, at) = (atom(&x), move |heap: usize| heap.saturating_add_signed(shift));
        for base in bases(table) {
            let (order, log) = (format!("valuation({x}, {base})"), format!("ilog({x}, {base})"));
            let lowest = move |heap| base.pow(valuation(at(heap), base) as u32);
            let highest = move |heap| base.pow(at(heap).ilog(base));
            let digit_sum = if base == 2 { format!("popcount({x})") } else { format!("sum(digits({x}, {base}))") };
            add(order.clone(), Box::new(move |heap| valuation(at(heap), base)));
            add(log.clone(), Box::new(move |heap| at(heap).ilog(base) as usize));
            add(digit_sum, Box::new(move |heap| digits(at(heap), base).sum()));
            add(format!("{base}^{order}"), Box::new(lowest));
            add(format!("{base}^{log}"), Box::new(highest));
            add(format!("{operand} // {base}^{order}"), Box::new(move |heap| at(heap) / lowest(heap)));
            add(format!("{x} - {base}^{log}"), Box::new(move |heap| at(heap) - highest(heap)));
        }
        add(format!("isqrt({x})"), Box::new(move |heap| at(heap).isqrt()));
        add(format!("floor(root({x}, 3))"), Box::new(move |heap| (at(heap) as f64 + 0.5).cbrt() as usize));
        add(format!("(isqrt(8*{operand} + 1) - 1) // 2"), Box::new(move |heap| ((8 * at(heap) + 1).isqrt() - 1) / 2));
        add(format!("{x} - isqrt({x})^2"), Box::new(move |heap| at(heap) - at(heap).isqrt().pow(2)));
        add(format!("{operand} xor {operand} // 2"), Box::new(move |heap| at(heap) ^ (at(heap) / 2)));
    }
    add(format!("len(factors({n}))"), Box::new(|heap| sieve.factors(heap).count()));
    add(format!("len({{*factors({n})}})"), Box::new(|heap| sieve.exponents(heap).len()));
    add(format!("len(divisors({n}))"), Box::new(|heap| sieve.exponents(heap).iter().map(|it| it + 1).product()));
    add(
        format!("len(factors({n})) - valuation({n}, 2)"),
        Box::new(|heap| sieve.factors(heap).filter(|it| *it > 2).count()),
    );
    add(format!("len(primes(factors({n})[0]))"), Box::new(|heap| sieve.rank[sieve.least[heap]]));
    add(format!("len(primes(factors({n})[-1]))"), Box::new(|heap| sieve.rank[sieve.factors(heap).last().unwrap_or(0)]));
    add(format!("len(zeckendorf({n}))"), Box::new(|heap| zeckendorf(heap).count()));
    add(format!("len(fibonacci(zeckendorf({n})[0]))"), Box::new(|heap| zeckendorf(heap).last().unwrap_or(0)));
    add(format!("len(fibonacci({n}))"), Box::new(|heap| zeckendorf(heap).next().unwrap_or(0)));
    all
}

pub(super) fn properties<'s>(table: &Table, sieve: &'s Sieve) -> Vec<Property<'s>> {
    let (n, mut all) = (table.variable, Vec::new());
    let mut add = |test: Test, at: Box<dyn Fn(usize) -> bool + 's>| all.push(Property { test, at });
    let member =
        |number: &str, set: &str| Test { yes: format!("{number} in {set}"), no: format!("{number} not in {set}") };
    let moduli = bases(table).into_iter().chain([4]).filter(|modulus| *modulus <= 6);
    for (modulus, remainder) in moduli.flat_map(|modulus| (0..modulus).map(move |remainder| (modulus, remainder))) {
        add(Test::equal(&format!("{n} % {modulus}"), remainder), Box::new(move |heap| heap % modulus == remainder));
    }
    for (x, shift) in [(n.to_string(), 0), (format!("{n} + 1"), 1)] {
        add(Test::equal(&format!("popcount({x})"), 1), Box::new(move |heap| (heap + shift).is_power_of_two()));
    }
    for base in bases(table).into_iter().skip(1) {
        add(
            member(n, &format!("powers({base})")),
            Box::new(move |heap| heap % base == 0 && digits(heap, base).sum::<usize>() == 1),
        );
    }
    add(Test::equal(&format!("valuation({n}, 2) % 2"), 1), Box::new(|heap| heap.trailing_zeros() % 2 == 1));
    add(Test::equal(&format!("popcount({n}) % 2"), 1), Box::new(|heap| heap.count_ones() % 2 == 1));
    add(Test { yes: format!("prime({n})"), no: format!("not prime({n})") }, Box::new(|heap| sieve.least[heap] == heap));
    add(Test::equal(&format!("len(factors({n}))"), 2), Box::new(|heap| sieve.factors(heap).take(3).count() == 2));
    add(member(n, "squares"), Box::new(|heap| heap.isqrt().pow(2) == heap));
    add(member(n, "triangular"), Box::new(|heap| (8 * heap + 1).isqrt().pow(2) == 8 * heap + 1));
    add(member(n, "fibonacci"), Box::new(|heap| fibonacci().find(|it| *it >= heap) == Some(heap)));
    all
}
