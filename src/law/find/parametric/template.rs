//! One text with parameters in it, from texts that differ only in their numbers.

use crate::law::notation::{atom, sum};
use crate::number::Int;

/// A fit must be confirmed by this many points more than determine it.
const SPARE_POINTS: usize = 2;

pub(super) struct Template {
    /// What stands before, between and after the numbers.
    skeleton: Vec<String>,
    numbers: Vec<Polynomial>,
}

/// A sum of multiples of monomials, each a list of parameters by their places, over a denominator.
struct Polynomial {
    terms: Vec<(i128, Vec<usize>)>,
    denominator: i128,
}

/// A text's skeleton and its numbers. Digits in a name are not numbers.
fn split(text: &str) -> (Vec<String>, Vec<&str>) {
    let (mut skeleton, mut numbers, mut rest) = (vec![String::new()], Vec::new(), text);
    while !rest.is_empty() {
        let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(if word > 0 { word } else { rest.ceil_char_boundary(1) });
        if token.bytes().all(|letter| letter.is_ascii_digit()) {
            numbers.push(token);
            skeleton.push(String::new());
        } else if let Some(last) = skeleton.last_mut() {
            last.push_str(token);
        }
        rest = after;
    }
    (skeleton, numbers)
}

impl Template {
    /// From the texts of the commonest skeleton, each with its values of the parameters. Their
    /// numbers must be linear in the parameters, or else quadratic.
    pub fn of(texts: &[(&[i64], String)]) -> Option<Template> {
        let split: Vec<_> = texts.iter().map(|(point, text)| (*point, split(text))).collect();
        let alike = |skeleton| split.iter().filter(move |(_, (other, _))| other == skeleton);
        let (point, (skeleton, _)) = split.iter().max_by_key(|(_, (skeleton, _))| alike(skeleton).count())?;
        let places = || 0..point.len();
        let linear: Vec<Vec<usize>> = [vec![]].into_iter().chain(places().map(|a| vec![a])).collect();
        let products = places().flat_map(|a| (a..point.len()).map(move |b| vec![a, b]));
        let quadratic: Vec<Vec<usize>> = linear.iter().cloned().chain(products).collect();
        let fit = |index: usize| {
            let numbers =
                alike(skeleton).map(|(point, (_, numbers))| Some((*point, numbers[index].parse::<i64>().ok()?)));
            let numbers: Vec<(&[i64], i64)> = numbers.collect::<Option<_>>()?;
            Polynomial::through(&numbers, &linear).or_else(|| Polynomial::through(&numbers, &quadratic))
        };
        let numbers = (0..skeleton.len() - 1).map(fit).collect::<Option<_>>()?;
        (alike(skeleton).count() > SPARE_POINTS).then(|| Template { skeleton: skeleton.clone(), numbers })
    }

    /// Whether this text is the one that the template gives for these values.
    pub fn gives(&self, text: &str, values: &[Int]) -> bool {
        let (skeleton, numbers) = split(text);
        let is = |(polynomial, number): (&Polynomial, &str)| {
            let term = |(factor, monomial): &(i128, Vec<usize>)| {
                monomial.iter().fold(whole(*factor), |it, place| it * &values[*place])
            };
            let total = polynomial.terms.iter().map(term).fold(Int::ZERO, |total, term| total + term);
            number.parse::<Int>().is_ok_and(|number| number * whole(polynomial.denominator) == total)
        };
        skeleton == self.skeleton && self.numbers.iter().zip(numbers).all(is)
    }

    pub fn written(&self, names: &[String]) -> String {
        let mut text = self.skeleton[0].clone();
        for (number, after) in self.numbers.iter().zip(&self.skeleton[1..]) {
            let opens = text.is_empty()
                || ["< ", "> ", "= ", "(", "{", ", ", "else ", "+ "].iter().any(|it| text.ends_with(it));
            let closes = after.is_empty()
                || [" if", " else", " and", " or", " +", " -", ")", "}", ","].iter().any(|it| after.starts_with(it));
            let number = number.written(names);
            let is_loose = opens && closes && !(text.ends_with("+ ") && number.starts_with('-'));
            text += &if is_loose { number } else { atom(&number) };
            text += after;
        }
        text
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

    fn written(&self, names: &[String]) -> String {
        let product = |monomial: &[usize]| monomial.iter().map(|place| &*names[*place]).collect::<Vec<_>>().join("*");
        let products: Vec<String> = self.terms.iter().map(|(_, monomial)| product(monomial)).collect();
        let total =
            sum(&self.terms.iter().zip(&products).map(|((factor, _), it)| (whole(*factor), &**it)).collect::<Vec<_>>());
        if self.denominator == 1 { total } else { format!("{} // {}", atom(&total), self.denominator) }
    }
}
