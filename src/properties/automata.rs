//! Each operation on automata equals plain arithmetic on small numbers.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;

use super::check;
use crate::Budget;
use crate::automata::{Automaton, Claim, Counted, End, Linear, Logic, Numeration, Sample, Section, Shape, Solutions};
use crate::number::Int;

/// The numbers below this are tried. Quantifiers are bounded by it too, so that loops can decide them.
const SMALL: i64 = 12;

/// A formula in three variables.
#[derive(Clone, Debug)]
enum Sentence {
    Zero([i64; 4]),
    AtMostZero([i64; 4]),
    Multiple([i64; 4], i64),
    Not(Box<Sentence>),
    And(Box<[Sentence; 2]>),
    Or(Box<[Sentence; 2]>),
    Exists(usize, Box<Sentence>),
}

impl Sentence {
    fn holds(&self, at: [i64; 3]) -> bool {
        let value = |form: &[i64; 4]| form[3] + (0..3).map(|var| form[var] * at[var]).sum::<i64>();
        match self {
            Sentence::Zero(form) => value(form) == 0,
            Sentence::AtMostZero(form) => value(form) <= 0,
            Sentence::Multiple(form, modulus) => value(form) % modulus == 0,
            Sentence::Not(inner) => !inner.holds(at),
            Sentence::And(parts) => parts.iter().all(|part| part.holds(at)),
            Sentence::Or(parts) => parts.iter().any(|part| part.holds(at)),
            Sentence::Exists(var, inner) => {
                (0..SMALL).any(|value| inner.holds([0, 1, 2].map(|it| if it == *var { value } else { at[it] })))
            }
        }
    }

    fn claim(&self) -> Claim {
        let linear = |form: &[i64; 4]| {
            let term = |var: u32| Linear::from(var).times(&Int::new(form[var as usize]));
            term(0) + term(1) + term(2) + Int::new(form[3])
        };
        match self {
            Sentence::Zero(form) => Claim::equal(linear(form), Int::ZERO),
            Sentence::AtMostZero(form) => Claim::at_most(linear(form), Int::ZERO),
            Sentence::Multiple(form, modulus) => Claim::multiple_of(&linear(form), &Int::new(*modulus)),
            Sentence::Not(inner) => !inner.claim(),
            Sentence::And(parts) => Claim::all(parts.iter().map(Sentence::claim)),
            Sentence::Or(parts) => Claim::any(parts.iter().map(Sentence::claim)),
            Sentence::Exists(var, inner) => (inner.claim() & is_small(*var as u32)).for_some(&[*var as u32]),
        }
    }
}

fn is_small(var: u32) -> Claim {
    Claim::less(var, Int::new(SMALL))
}

fn sentence() -> impl Strategy<Value = Sentence> {
    let factor = || prop_oneof![Just(0), -3..4i64];
    let form = || (factor(), factor(), factor(), prop_oneof![-6..7i64, -60..60i64]).prop_map(<[i64; 4]>::from);
    let atom = prop_oneof![
        form().prop_map(Sentence::Zero),
        form().prop_map(Sentence::AtMostZero),
        (form(), 1..7i64).prop_map(|(form, modulus)| Sentence::Multiple(form, modulus)),
    ];
    atom.prop_recursive(3, 6, 2, |inner| {
        let pair = || [inner.clone(), inner.clone()].prop_map(Box::new);
        prop_oneof![
            inner.clone().prop_map(|it| Sentence::Not(Box::new(it))),
            pair().prop_map(Sentence::And),
            pair().prop_map(Sentence::Or),
            (0..3usize, inner.clone()).prop_map(|(var, it)| Sentence::Exists(var, Box::new(it))),
        ]
    })
}

fn numeration() -> impl Strategy<Value = Numeration> {
    select(vec![Numeration::BINARY, Numeration::in_base(3), Numeration::ZECKENDORF])
}

fn ints(numbers: &[i64]) -> Vec<Int> {
    numbers.iter().copied().map(Int::new).collect()
}

fn accepts(automaton: &Rc<Automaton>, numbers: &[Int], budget: &Budget) -> bool {
    !Section::new(Rc::clone(automaton), numbers.len(), budget).unwrap().at(numbers, budget).unwrap().is_empty()
}

#[test]
fn claims_have_the_solutions_that_loops_find() {
    check(300, 50, (sentence(), numeration(), 0..SMALL), |(sentence, numeration, first)| {
        let budget = Budget::untimed();
        let (logic, claim) = (Logic::new(numeration, &budget), sentence.claim() & Claim::all((0..3).map(is_small)));
        let Some(automaton) = budget.attempt(1 << 24, || logic.automaton(&claim, &[0, 1, 2])).unwrap() else {
            return Ok(false);
        };
        let cube = (0..SMALL.pow(3)).map(|index| [index / SMALL / SMALL, index / SMALL % SMALL, index % SMALL]);
        let all: Vec<Vec<Int>> = cube.filter(|at| sentence.holds(*at)).map(|at| ints(&at)).collect();
        let mut listed =
            Section::new(Rc::clone(&automaton), 0, &budget).unwrap().at(&[], &budget).unwrap().list().unwrap();
        listed.sort();
        prop_assert_eq!(&listed, &all);
        prop_assert_eq!(logic.is_possible(&claim).unwrap(), !all.is_empty());
        let least = all.iter().min_by_key(|at| (at.iter().max(), *at));
        prop_assert_eq!(logic.least(&claim, &[0, 1, 2]).unwrap(), least.cloned());
        prop_assert_eq!(logic.least(&claim, &[1]).unwrap(), all.iter().map(|at| vec![at[1].clone()]).min());

        let rest: Vec<Vec<Int>> = all.iter().filter(|at| at[0] == first).map(|at| at[1..].to_vec()).collect();
        let section = Section::new(automaton, 1, &budget).unwrap();
        let solutions = || section.at(&[Int::new(first)], &budget).unwrap();
        prop_assert_eq!(solutions().count().unwrap(), Int::from_usize(rest.len()));
        prop_assert_eq!(solutions().extreme(End::Least).unwrap(), rest.first().cloned());
        prop_assert_eq!(solutions().extreme(End::Greatest).unwrap(), rest.last().cloned());
        Ok(!all.is_empty())
    });
}

#[test]
fn long_numbers_are_compared_with_long_constants() {
    check(100, 100, (numeration(), any::<u64>(), any::<u64>(), -2..3i64), |(numeration, x, constant, gap)| {
        let (budget, x, constant) = (Budget::untimed(), Int::from(x).shl(9), Int::from(constant));
        let (logic, form) = (Logic::new(numeration, &budget), Linear::from(0).times(&Int::new(2)) + constant.clone());
        let at = [x.clone(), x * 2 + constant + gap];
        for (claim, truth) in [(Claim::equal(form.clone(), 1), gap == 0), (Claim::less(form, 1), gap > 0)] {
            prop_assert_eq!(accepts(&logic.automaton(&claim, &[0, 1]).unwrap(), &at, &budget), truth);
        }
        Ok(true)
    });
}

#[test]
fn a_hidden_number_may_be_longer_than_the_others() {
    for numeration in [Numeration::BINARY, Numeration::in_base(10), Numeration::ZECKENDORF] {
        let budget = Budget::untimed();
        let has_multiple = Claim::equal(Linear::from(0).times(&Int::new(9)) + Int::new(1000), 1).for_some(&[1]);
        assert!(!Logic::new(numeration, &budget).is_possible(&!has_multiple).unwrap());
    }
}

#[test]
fn shapes_say_what_the_digits_do() {
    let budget = Budget::untimed();
    for numeration in [Numeration::BINARY, Numeration::in_base(3), Numeration::ZECKENDORF] {
        let mut weights: Vec<i64> = numeration.weights(12).iter().map(|it| *it as i64).collect();
        // Greedily, and then lowest place first.
        let digits = |mut number: i64| {
            let take = |weight: &i64| (number / weight, number %= weight).0;
            let mut digits: Vec<i64> = weights.iter().map(take).skip_while(|digit| *digit == 0).collect();
            digits.reverse();
            digits
        };
        let table: Vec<Vec<i64>> = (0..60).map(digits).collect();
        weights.reverse();
        let worth = |digits: &[i64]| digits.iter().zip(&weights).map(|(digit, weight)| digit * weight).sum::<i64>();
        let count = |counted, digits: &[i64]| match counted {
            Counted::TrailingZeros => digits.iter().take_while(|digit| **digit == 0).count() as i64,
            Counted::Length => digits.len() as i64,
            Counted::DigitSum => digits.iter().sum(),
        };
        let test = |shape: Shape, holds: &dyn Fn(&[i64], i64) -> bool| {
            let vars = &[0, 1][..shape.tracks()];
            let automaton = Logic::new(numeration, &budget).automaton(&Claim::shape(shape, vars), vars).unwrap();
            for (x, y) in (0..60).flat_map(|x| (0..60).map(move |y| (x, y))) {
                let is_accepted = accepts(&automaton, &ints(&[x, y][..vars.len()]), &budget);
                assert_eq!(is_accepted, holds(&table[x as usize], y), "{shape:?} of {x}, {y} in {numeration}");
            }
        };
        for counted in [Counted::TrailingZeros, Counted::Length, Counted::DigitSum] {
            test(Shape::CountAtMost(counted, 2), &|x, _| count(counted, x) <= 2);
            test(Shape::CountModulo { counted, residue: 0, modulus: 3 }, &|x, _| count(counted, x) % 3 == 0);
        }
        test(Shape::HasDigit(0), &|x, _| x.contains(&0));
        test(Shape::Place, &|x, y| x.iter().zip(&weights).any(|(digit, weight)| *digit != 0 && *weight == y));
        test(Shape::Shifted, &|x, y| worth(&[&[0], x].concat()) == y);
        test(Shape::LowestDigits(2), &|x, y| worth(&x[..x.len().min(2)]) == y);
    }
}

#[test]
fn enough_digits_give_the_automaton_back() {
    check(150, 40, (sentence(), numeration()), |(sentence, numeration)| {
        let (budget, digits) = (Budget::untimed(), if numeration == Numeration::in_base(3) { 5 } else { 8 });
        let claim = (sentence.claim() & Claim::equal(2, Int::ONE)).for_some(&[2]);
        let made = budget.attempt(1 << 24, || Logic::new(numeration, &budget).automaton(&claim, &[0, 1]));
        let Some(automaton) = made.unwrap() else { return Ok(false) };
        let words = |automaton: &Automaton| {
            let mut words = Vec::new();
            let solutions = Solutions::of_length(automaton, digits, &budget).unwrap();
            let keep = |word: &[u32]| {
                words.push(word.to_vec());
                Ok(())
            };
            solutions.each_word(keep).map(|()| words).unwrap()
        };
        let mut sample = Sample::new(numeration, 2, digits, &budget).unwrap();
        words(&automaton).iter().for_each(|word| sample.label(word.iter().copied(), 1).unwrap());
        let Some(guess) = sample.guess().unwrap() else { return Ok(false) };
        prop_assert!(words(&guess) == words(&automaton));
        Ok(guess == *automaton)
    });
}
