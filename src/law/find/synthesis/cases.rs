//! Laws in cases, learnt as a decision tree in the manner of EUSolver (Alur, Radhakrishna and Udupa).
//!
//! Each term of a bank is right on some set of the examples, and each test of a term holds on some set. A case is a
//! test together with a term that is right wherever the test holds. Cases are split off, those that explain most
//! first, until one term is right on what is left.

use rustc_hash::FxHashSet;

use super::Synthesiser;
use super::bank::{Bank, Recipe};
use super::index::{Index, RowSet};
use super::operation::{Binary, UNDEFINED};
use super::term::Term;
use crate::base::Result;
use crate::law::Subject;

/// The tests of a term, with their costs. The dearer terms get only the first `BASIC_TESTS`.
const TESTS: [(Test, u32); 14] = [
    (Test::Equal(0), 1),
    (Test::Multiple(2), 1),
    (Test::AtMost(0), 1),
    (Test::AtMost(-1), 1),
    (Test::AtMost(1), 2),
    (Test::Equal(1), 2),
    (Test::AtMost(2), 3),
    (Test::Equal(2), 3),
    (Test::Multiple(3), 3),
    (Test::Multiple(4), 3),
    (Test::AtMost(3), 3),
    (Test::Equal(3), 3),
    (Test::Remainder(3, 1), 4),
    (Test::Remainder(4, 1), 4),
];
const BASIC_TESTS: usize = 5;
const FULLY_TESTED: usize = 1000;
/// How many tests, and their negations, are tried as the guard of a case: at the root, and below it.
const ROOT_GUARDS: usize = 1600;
const GUARDS: usize = 400;
/// For so many of the guards the case may be a conjunction.
const CHEAPEST_GUARDS: usize = 40;
/// How many cases are tried as the last but one, and how many are searched beyond at each depth.
const FINISHES: usize = 48;
const BEAMS: [usize; 3] = [3, 2, 0];
/// How many tests that settle some examples outright are looked at, and how many are kept.
const SETTLERS: usize = 1500;
const KEPT_SETTLERS: usize = 4;
/// A term of more nodes may be replaced by cases that cost at most so much.
const LONG: usize = 30;
const DEAREST_REPLACEMENT: u32 = 24;
/// About the bits that one unit of cost takes to write down. A term must explain more than it takes.
const BITS_PER_COST: f64 = 2.0;

#[derive(Clone, Copy)]
enum Test {
    Equal(i32),
    AtMost(i32),
    Multiple(i32),
    Remainder(i32, i32),
}

/// A test of an entry of the bank, or its negation. The two stand side by side, the negation at the odd index.
struct Literal {
    entry: usize,
    test: Test,
    cost: u32,
    /// Where the entry is at fault, neither holds.
    holds: RowSet,
}

#[derive(Clone)]
enum Tree {
    Constant(i32),
    /// A literal for outcomes, and an entry of the bank for values.
    Leaf(usize),
    /// A literal, and the trees for where it holds and where it fails.
    Branch(usize, Box<[Tree; 2]>),
}

/// A guard, with a tree for the examples where it holds.
struct Case {
    guard: usize,
    tree: Tree,
    rest: RowSet,
    merit: f64,
}

struct Learner<'l> {
    synthesiser: Synthesiser<'l>,
    bank: Bank<'l>,
    /// Ascending by cost.
    literals: Vec<Literal>,
    /// Where each leaf is right.
    index: Index,
    /// The examples whose target is not 0.
    marked: RowSet,
    is_of_outcomes: bool,
    greatest_cost: u32,
}

impl Synthesiser<'_> {
    /// A long conjunction is often a law of two cases in disguise, so the shorter of the two is taken.
    pub fn with_edges_or_cases(&self, effort: usize) -> Result<Option<Term>> {
        let size = |term: &Term| term.expr.nodes().count();
        let Some(term) = self.with_edges(effort)? else { return Ok(None) };
        let in_cases = if size(&term) > LONG { self.by_cases(effort / 4, DEAREST_REPLACEMENT)? } else { None };
        Ok([Some(term), in_cases].into_iter().flatten().min_by_key(size))
    }

    /// A law in a few cases, from a bank of `effort` terms.
    pub fn by_cases(&self, effort: usize, greatest_cost: u32) -> Result<Option<Term>> {
        let rows = self.interior()?;
        let height = self.examples.len();
        let region = RowSet::of(height, &rows);
        let mut bank = Bank::new(&self.vocabulary.leaves, &rows[..rows.len().min(128)], effort, self.budget)?;
        while !bank.is_full() {
            bank.grow()?;
        }
        let mut lease = self.budget.lease();
        let tests = BASIC_TESTS * bank.len() + TESTS.len() * FULLY_TESTED;
        lease.grow((tests * (4 * height / 8 + 160)) as u64)?;

        let targets: Vec<i32> = self.examples.rows.iter().map(|row| row.target).collect();
        let marked = RowSet::passing(&targets, &targets, |target, _| target != 0);
        let is_of_outcomes = self.examples.domain.subject == Subject::Losing;
        let mut right = Vec::new();
        let literals = literals(&bank, &region, |values| {
            if !is_of_outcomes {
                right.push(RowSet::passing(values, &targets, |value, target| value == target));
            }
        })?;
        if is_of_outcomes {
            let is_right = |it: usize| literals[it].holds.and(&marked).or(&literals[it ^ 1].holds.without(&marked));
            self.budget.spend(60 * literals.len() as u64)?;
            right = (0..literals.len()).map(is_right).collect();
        }
        let index = Index::new(&right, self.budget)?;
        let learner = Learner { synthesiser: *self, bank, literals, index, marked, is_of_outcomes, greatest_cost };
        let Some(tree) = learner.search(&region, 0, 0)? else { return Ok(None) };
        self.mended(&learner.term(&tree))
    }
}

/// The tests that differ within the region. `visit` is shown the values of each entry.
fn literals(bank: &Bank, region: &RowSet, mut visit: impl FnMut(&[i32])) -> Result<Vec<Literal>> {
    let mut tests = Vec::new();
    for entry in 0..bank.len() {
        let values = bank.values(Recipe::Same(entry))?;
        visit(&values);
        let defined = RowSet::passing(&values, &values, |value, _| value != UNDEFINED).and(region);
        let count = if entry < FULLY_TESTED || (bank.is_leaf(entry) && entry < 4 * FULLY_TESTED) {
            TESTS.len()
        } else {
            BASIC_TESTS
        };
        bank.budget.spend((count as u64 + 2) * (40 + values.len() as u64 / 8))?;
        for (test, cost) in &TESTS[..count] {
            let holds = test.passing(&values).and(&defined);
            let fails = defined.without(&holds);
            if holds.len() > 0 && fails.len() > 0 {
                tests.push((bank.cost(entry) + cost, entry, *test, [holds, fails]));
            }
        }
    }
    tests.sort_by_key(|(cost, ..)| *cost);
    let mut seen = FxHashSet::default();
    let mut literals = Vec::new();
    for (cost, entry, test, sides) in tests {
        if sides.iter().any(|side| !seen.contains(side)) {
            seen.extend(sides.clone());
            literals.extend(sides.map(|holds| Literal { entry, test, cost, holds }));
        }
    }
    Ok(literals)
}

impl Test {
    fn passing(self, values: &[i32]) -> RowSet {
        match self {
            Test::Equal(number) => RowSet::passing(values, values, |value, _| value == number),
            Test::AtMost(number) => RowSet::passing(values, values, |value, _| value <= number),
            Test::Multiple(modulus) => Test::Remainder(modulus, 0).passing(values),
            // Constant moduli spare a division for each example.
            Test::Remainder(3, rest) => RowSet::passing(values, values, |value, _| value.rem_euclid(3) == rest),
            Test::Remainder(power, rest) => RowSet::passing(values, values, |value, _| value & (power - 1) == rest),
        }
    }

    fn of(self, term: &Term) -> Term {
        match self {
            Test::Equal(number) => term.equals(number),
            Test::AtMost(-1) => term.binary(Binary::Less, 0),
            Test::AtMost(number) => term.at_most(number),
            Test::Multiple(modulus) => term.modulo(modulus).equals(0),
            Test::Remainder(modulus, rest) => term.modulo(modulus).equals(rest),
        }
    }
}

impl Learner<'_> {
    /// `spent` is the cost of the cases that have been split off.
    fn search(&self, region: &RowSet, depth: usize, spent: u32) -> Result<Option<Tree>> {
        let is_affordable = |tree: &Tree| spent + self.cost(tree) <= self.greatest_cost;
        if depth == 0
            && let Some(tree) = self.finish(region)?.filter(is_affordable)
        {
            return Ok(Some(tree));
        }
        let cases = self.cases(region, if depth == 0 { ROOT_GUARDS } else { GUARDS })?;
        let mut trees = Vec::new();
        for case in cases.iter().take(if depth == 0 { 2 * FINISHES } else { FINISHES }) {
            trees.extend(self.finish(&case.rest)?.map(|rest| case.before(rest)));
        }
        if let Some(tree) = trees.into_iter().filter(is_affordable).min_by_key(|tree| self.cost(tree)) {
            return Ok(Some(tree));
        }
        for case in cases.iter().take(BEAMS[depth]) {
            let spent = spent + self.cost(&case.before(Tree::Constant(0)));
            if spent + 6 < self.greatest_cost
                && let Some(rest) = self.search(&case.rest, depth + 1, spent)?
            {
                return Ok(Some(case.before(rest)));
            }
        }
        Ok(None)
    }

    /// The cases that could come next, best first. One that lies within a better and cheaper one is left out.
    fn cases(&self, region: &RowSet, guards: usize) -> Result<Vec<Case>> {
        let mut cases = self.settled(region)?;
        let mut seen = FxHashSet::default();
        for guard in 0..self.literals.len() {
            self.bank.budget.spend(100)?;
            let inside = self.literals[guard].holds.and(region);
            if inside.len() == 0 || inside == *region || !self.is_defined(guard, region) || !seen.insert(inside.clone())
            {
                continue;
            }
            let tree = if seen.len() <= CHEAPEST_GUARDS { self.finish(&inside)? } else { self.leaf(&inside)? };
            cases.extend(tree.map(|tree| self.case(guard, tree, region)));
            if seen.len() == guards {
                break;
            }
        }
        cases.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let cost = |case: &Case| self.literals[case.guard].cost + self.cost(&case.tree);
        let mut kept: Vec<Case> = Vec::new();
        for case in cases {
            self.bank.budget.spend(20 * kept.len() as u64)?;
            let holds_it = |other: &Case| other.rest.shared(&case.rest) == other.rest.len();
            if kept.len() < 2 * FINISHES && !kept.iter().any(|other| holds_it(other) && cost(other) <= cost(&case) + 2)
            {
                kept.push(case);
            }
        }
        Ok(kept)
    }

    fn is_defined(&self, literal: usize, region: &RowSet) -> bool {
        let [holds, fails] = [literal, literal ^ 1].map(|side| self.literals[side].holds.shared(region));
        holds + fails == region.len()
    }

    fn case(&self, guard: usize, tree: Tree, region: &RowSet) -> Case {
        let rest = region.without(&self.literals[guard].holds);
        let cost = self.literals[guard].cost + self.cost(&tree);
        let merit = self.bits(region) - self.bits(&rest) - 2.0 * BITS_PER_COST * f64::from(cost);
        Case { guard, tree, rest, merit }
    }

    /// The best guards, however dear, under which every example is lost or every one is won.
    fn settled(&self, region: &RowSet) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        if !self.is_of_outcomes {
            return Ok(cases);
        }
        for (others, outcome) in [(region.and(&self.marked), 0), (region.without(&self.marked), 1)] {
            let rows: Vec<usize> = others.iter().collect();
            let right = self.index.holding(&rows, SETTLERS, self.bank.budget)?;
            self.bank.budget.spend(12 * right.len() as u64)?;
            let guards = right.into_iter().map(|literal| if outcome == 0 { literal ^ 1 } else { literal });
            let reach = |guard: usize| self.literals[guard].holds.shared(region) as u32;
            let mut guards: Vec<(u32, usize)> = guards.map(|guard| (reach(guard), guard)).collect();
            guards.sort_by_key(|(reach, guard)| std::cmp::Reverse(reach * 1024 / (12 + self.literals[*guard].cost)));
            let useful = guards.into_iter().filter(|(reach, guard)| *reach > 0 && self.is_defined(*guard, region));
            cases
                .extend(useful.take(KEPT_SETTLERS).map(|(_, guard)| self.case(guard, Tree::Constant(outcome), region)));
        }
        Ok(cases)
    }

    /// A leaf, or for outcomes a conjunction or a disjunction of two.
    fn finish(&self, region: &RowSet) -> Result<Option<Tree>> {
        if let Some(leaf) = self.leaf(region)? {
            return Ok(Some(leaf));
        }
        let mut trees = Vec::new();
        for case in self.settled(region)? {
            trees.extend(self.leaf(&case.rest)?.map(|rest| case.before(rest)));
        }
        Ok(trees.into_iter().filter(|tree| self.is_credible(tree, region)).min_by_key(|tree| self.cost(tree)))
    }

    /// The cheapest that is right on the whole region.
    fn leaf(&self, region: &RowSet) -> Result<Option<Tree>> {
        let marked: Vec<usize> = region.and(&self.marked).iter().collect();
        let others: Vec<usize> = region.without(&self.marked).iter().collect();
        if marked.is_empty() || (others.is_empty() && self.is_of_outcomes) {
            return Ok(Some(Tree::Constant((!marked.is_empty()).into())));
        }
        // Taking the two kinds in turn rules out the leaves that are nearly constant at once.
        let in_turn = (0..marked.len().max(others.len())).flat_map(|place| [marked.get(place), others.get(place)]);
        let rows: Vec<usize> = in_turn.flatten().copied().collect();
        let found = self.index.holding(&rows, 1, self.bank.budget)?;
        Ok(found.first().map(|leaf| Tree::Leaf(*leaf)).filter(|leaf| self.is_credible(leaf, region)))
    }

    fn is_credible(&self, tree: &Tree, region: &RowSet) -> bool {
        self.bits(region) >= BITS_PER_COST * f64::from(self.cost(tree).saturating_sub(2))
    }

    /// About how many bits it would take to list the targets of a region.
    fn bits(&self, region: &RowSet) -> f64 {
        let all = region.len() as f64;
        if !self.is_of_outcomes {
            return 1.5 * all;
        }
        let marked = region.shared(&self.marked) as f64;
        [marked, all - marked].into_iter().filter(|count| *count > 0.0).map(|count| count * (all / count).log2()).sum()
    }

    fn cost(&self, tree: &Tree) -> u32 {
        match tree {
            Tree::Constant(_) => 0,
            Tree::Leaf(literal) if self.is_of_outcomes => self.literals[*literal].cost,
            Tree::Leaf(entry) => self.bank.cost(*entry),
            Tree::Branch(guard, sides) => 1 + self.literals[*guard].cost + self.cost(&sides[0]) + self.cost(&sides[1]),
        }
    }

    fn term(&self, tree: &Tree) -> Term {
        match tree {
            Tree::Constant(number) => self.synthesiser.examples.number(*number),
            Tree::Leaf(literal) if self.is_of_outcomes => self.condition(*literal),
            Tree::Leaf(entry) => self.bank.term(Recipe::Same(*entry)),
            Tree::Branch(guard, sides) => self.condition(*guard).choose(&self.term(&sides[0]), &self.term(&sides[1])),
        }
    }

    fn condition(&self, literal: usize) -> Term {
        let Literal { entry, test, .. } = self.literals[literal];
        let condition = test.of(&self.bank.term(Recipe::Same(entry)));
        if literal % 2 == 1 { condition.negated() } else { condition }
    }
}

impl Case {
    fn before(&self, rest: Tree) -> Tree {
        Tree::Branch(self.guard, Box::new([self.tree.clone(), rest]))
    }
}
