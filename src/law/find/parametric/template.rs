//! Anti-unification: one tree with parameters in it, from trees that differ only in their numbers.

use crate::number::Int;
use crate::rules::FormulaTree;
use crate::rules::expression::name;
use crate::rules::syntax::Expr;

/// A fit must be confirmed by this many points more than determine it.
const SPARE_POINTS: usize = 2;

pub(super) struct Template {
    /// The tree with 0 for each number.
    skeleton: FormulaTree,
    /// From left to right.
    numbers: Vec<Polynomial>,
}

/// A sum of multiples of monomials, each a list of parameters by their places, over a denominator.
struct Polynomial {
    terms: Vec<(i128, Vec<usize>)>,
    denominator: i128,
}

/// The tree with each of its numbers replaced, from left to right.
fn with_numbers(tree: &FormulaTree, mut replace: impl FnMut(&Int) -> Expr) -> FormulaTree {
    tree.clone().map(|body| body.rewritten(&mut |expr| expr.as_int().map(&mut replace).unwrap_or(expr)))
}

/// A tree's skeleton and its numbers.
fn split(tree: &FormulaTree) -> (FormulaTree, Vec<Int>) {
    let mut numbers = Vec::new();
    let skeleton = with_numbers(tree, |number| {
        numbers.push(number.clone());
        0.into()
    });
    (skeleton, numbers)
}

impl Template {
    /// From the trees of the commonest skeleton, each with its values of the parameters. Their
    /// numbers must be linear in the parameters, or else quadratic.
    pub fn of(trees: &[(&[i64], FormulaTree)]) -> Option<Template> {
        let split: Vec<_> = trees.iter().map(|(point, tree)| (*point, split(tree))).collect();
        let alike = |skeleton| split.iter().filter(move |(_, (other, _))| other == skeleton);
        let (point, (skeleton, first)) = split.iter().max_by_key(|(_, (skeleton, _))| alike(skeleton).count())?;
        let places = || 0..point.len();
        let linear: Vec<Vec<usize>> = [vec![]].into_iter().chain(places().map(|a| vec![a])).collect();
        let products = places().flat_map(|a| (a..point.len()).map(move |b| vec![a, b]));
        let quadratic: Vec<Vec<usize>> = linear.iter().cloned().chain(products).collect();
        let fit = |index: usize| {
            let numbers = alike(skeleton).map(|(point, (_, numbers))| Some((*point, numbers[index].word()?)));
            let numbers: Vec<(&[i64], i64)> = numbers.collect::<Option<_>>()?;
            Polynomial::through(&numbers, &linear).or_else(|| Polynomial::through(&numbers, &quadratic))
        };
        let numbers = (0..first.len()).map(fit).collect::<Option<_>>()?;
        (alike(skeleton).count() > SPARE_POINTS).then(|| Template { skeleton: skeleton.clone(), numbers })
    }

    /// Whether this tree is the one that the template gives for these values.
    pub fn gives(&self, tree: &FormulaTree, values: &[Int]) -> bool {
        let (skeleton, numbers) = split(tree);
        let is = |(polynomial, number): (&Polynomial, Int)| {
            let term = |(factor, monomial): &(i128, Vec<usize>)| {
                monomial.iter().fold(whole(*factor), |it, place| it * &values[*place])
            };
            let total = polynomial.terms.iter().map(term).fold(Int::ZERO, |total, term| total + term);
            number * whole(polynomial.denominator) == total
        };
        skeleton == self.skeleton && self.numbers.iter().zip(numbers).all(is)
    }

    /// With these names for the parameters.
    pub fn formula(&self, names: &[String]) -> FormulaTree {
        let mut numbers = self.numbers.iter().map(|number| number.formula(names));
        with_numbers(&self.skeleton, |zero| numbers.next().unwrap_or(zero.into())).simplified()
    }
}

/// The elimination keeps its numbers within a word.
fn whole(number: i128) -> Int {
    Int::new(number as i64)
}

impl Polynomial {
    /// Gauss–Jordan elimination in whole numbers. A monomial that the points cannot tell from the
    /// earlier ones is left out.
    fn through(points: &[(&[i64], i64)], monomials: &[Vec<usize>]) -> Option<Polynomial> {
        let row = |(point, number): &(&[i64], i64)| {
            let products =
                monomials.iter().map(|monomial| monomial.iter().map(|place| i128::from(point[*place])).product());
            products.chain([i128::from(*number)]).collect::<Vec<i128>>()
        };
        let (mut rows, mut pivots): (Vec<_>, Vec<usize>) = (points.iter().map(row).collect(), Vec::new());
        for column in 0..monomials.len() {
            let Some(found) = (pivots.len()..rows.len()).find(|row| rows[*row][column] != 0) else { continue };
            rows.swap(pivots.len(), found);
            let pivot = rows[pivots.len()].clone();
            for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivots.len()) {
                let factor = row[column];
                row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell = *cell * pivot[column] - above * factor);
                let common = row.iter().fold(0, |common, cell| num_integer::gcd(common, *cell)).max(1);
                row.iter_mut().for_each(|cell| *cell /= common);
                row.iter().all(|cell| cell.abs() < 1 << 40).then_some(())?;
            }
            pivots.push(column);
        }
        let solved = || pivots.iter().zip(&rows).filter(|(_, row)| row[monomials.len()] != 0);
        let (degree, rest) =
            (solved().map(|(column, _)| monomials[*column].len()).max().unwrap_or(0), &rows[pivots.len()..]);
        let needed = pivots.iter().filter(|column| monomials[**column].len() <= degree).count();
        if points.len() < needed + SPARE_POINTS || rest.iter().flatten().any(|cell| *cell != 0) {
            return None;
        }
        let own_denominator =
            |(column, row): (&usize, &Vec<i128>)| row[*column] / num_integer::gcd(row[*column], row[monomials.len()]);
        let denominator = solved()
            .map(own_denominator)
            .try_fold(1, |all, it| Some(num_integer::lcm(all, it)).filter(|it| *it < 1 << 16))?;
        let terms = solved()
            .rev()
            .map(|(column, row)| (row[monomials.len()] * denominator / row[*column], monomials[*column].clone()));
        let mut terms: Vec<_> = terms.collect();
        terms.sort_by_key(|(_, monomial)| (std::cmp::Reverse(monomial.len()), monomial.clone()));
        Some(Polynomial { terms, denominator })
    }

    fn formula(&self, names: &[String]) -> Expr {
        let product = |monomial: &[usize]| monomial.iter().map(|place| name(&names[*place])).reduce(|a, b| a * b);
        let terms = self.terms.iter().map(|(factor, monomial)| (whole(*factor), product(monomial).unwrap_or(1.into())));
        Expr::linear(terms).over(whole(self.denominator))
    }
}
