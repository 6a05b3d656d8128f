//! The arithmetic against a search of every point in a box.

use fastrand::Rng;

use super::{Facts, Feasibility, Polynomial, feasibility};
use crate::base::Budget;
use crate::number::Int;

const VARIABLES: usize = 3;
const RADIUS: i64 = 4;

fn random_number(rng: &mut Rng, has_products: bool) -> Polynomial {
    let mut number = Polynomial::from(rng.i64(-9..=9));
    for _ in 0..rng.usize(1..=3) {
        let degree = if has_products { rng.usize(1..=3) } else { 1 };
        let term = Polynomial::from(rng.i64(-7..=7));
        number = number + (0..degree).fold(term, |term, _| term * Polynomial::variable(rng.usize(..VARIABLES)));
    }
    number
}

#[test]
fn verdicts_agree_with_a_search_of_the_box() {
    let mut rng = Rng::with_seed(1);
    let budget = Budget::untimed();
    let side = || -RADIUS..=RADIUS;
    let points: Vec<[Int; VARIABLES]> =
        side().flat_map(|x| side().flat_map(move |y| side().map(move |z| [x, y, z].map(Int::new)))).collect();
    let mut impossible = 0;
    let mut models = 0;
    for round in 0..1500 {
        let has_products = round % 2 == 1;
        let mut numbers = Vec::new();
        for _ in 0..rng.usize(1..=3) {
            let number = random_number(&mut rng, has_products);
            // A thin slab often holds fractions and no whole numbers.
            numbers.extend(rng.bool().then(|| -&number + rng.i64(0..=2)));
            numbers.push(number);
        }
        let mut facts = Facts::default();
        for _ in 0..VARIABLES {
            let variable = Polynomial::variable(facts.new_variable(rng.bool()));
            numbers.extend([&variable + RADIUS, -variable + RADIUS]);
        }
        numbers.iter().for_each(|it| facts.add(it));
        let holds = |point: &[Int]| numbers.iter().all(|it| !it.at(point).is_negative());
        match feasibility(&facts, 200, &budget).unwrap() {
            Feasibility::Impossible => {
                assert_eq!(points.iter().find(|point| holds(&point[..])), None, "{numbers:?}");
                impossible += 1;
            }
            Feasibility::Model(model) => {
                assert!(holds(&model), "{numbers:?} at {model:?}");
                models += 1;
            }
            Feasibility::Unknown => {}
        }
    }
    // Dense systems of degree 3 are often left undecided, but the test must not come to pass by deciding nothing.
    assert!(impossible > 450 && models > 550, "{impossible} and {models}");
}
