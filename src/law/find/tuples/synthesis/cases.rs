//! Laws in several cases: a few exceptions, an edge that differs, or regions that conditions part.

use super::super::term::{Op, Term};
use super::{GLANCE, Synthesiser, holds};
use crate::base::Result;

/// At most this many positions are listed as exceptions, and their numbers are at most `CORNER`.
const EXCEPTIONS: usize = 8;
pub(in super::super) const CORNER: i64 = 5;
/// The most regions that are split off one after another.
const REGIONS: usize = 3;

impl Synthesiser<'_> {
    /// The rows where the condition holds, and the others. `None` if it is at fault somewhere, or parts nothing.
    fn split(&self, rows: &[usize], condition: &Term) -> Result<Option<[Vec<usize>; 2]>> {
        let mut sides = [Vec::new(), Vec::new()];
        for &row in rows {
            let Some(holds) = holds(condition, self.rows[row], self.budget)? else { return Ok(None) };
            sides[usize::from(!holds)].push(row);
        }
        Ok(Some(sides).filter(|sides| sides.iter().all(|side| !side.is_empty())))
    }

    /// One term for the rows away from the edges and the corner, mended for the others.
    pub fn inland(&self, effort: usize) -> Result<Option<Term>> {
        let mut rows = self.all();
        if let Some(edge) = self.vocabulary.edges.last()
            && let Some([_, inland]) = self.split(&rows, edge)?
        {
            rows = inland;
        }
        if self.has_one_length() {
            rows.retain(|row| self.rows[*row].top() > CORNER);
        }
        self.fit(&rows, effort)?.map_or(Ok(None), |term| self.mended(&term))
    }

    /// The term, with exceptions or another term for an edge if it needs them.
    pub fn mended(&self, term: &Term) -> Result<Option<Term>> {
        let all = self.all();
        let is_fixed = self.has_one_length();
        for most in [0, EXCEPTIONS] {
            if let Some(term) = self.with_exceptions(term, &all, if is_fixed { most.max(2) } else { most })? {
                return Ok(Some(term));
            }
            for condition in &self.vocabulary.edges {
                if let Some([edge, inland]) = self.split(&all, condition)?
                    && let Some(term) = self.with_exceptions(term, &inland, most)?
                    && let Some(on_edge) = self.regions(&edge, 1)?
                {
                    return Ok(Some(condition.choose(&on_edge, &term)));
                }
            }
        }
        Ok(None)
    }

    fn has_one_length(&self) -> bool {
        self.rows.iter().all(|row| row.numbers.len() == self.rows[0].numbers.len())
    }

    fn with_exceptions(&self, term: &Term, rows: &[usize], most: usize) -> Result<Option<Term>> {
        let failures = self.failures(term, rows, 8 * most + 1)?;
        let mut exceptions: Vec<_> =
            failures.iter().map(|row| (self.rows[*row].target, &self.rows[*row].numbers)).collect();
        exceptions.sort_unstable();
        exceptions.dedup();
        if exceptions.len() > most || failures.iter().any(|row| self.rows[*row].top() > CORNER) {
            return Ok(None);
        }
        let mended = exceptions.chunk_by(|a, b| a.0 == b.0).fold(term.clone(), |term, equal| {
            let positions = equal.iter().map(|(_, numbers)| numbers.to_vec()).collect();
            Term::from(Op::Among(positions)).choose(&equal[0].0.into(), &term)
        });
        // An exception must be one at every setting of the dials.
        Ok(self.failures(&mended, rows, 1)?.is_empty().then_some(mended))
    }

    /// A term for each of a few regions.
    pub fn by_regions(&self) -> Result<Option<Term>> {
        let all = self.all();
        for condition in self.vocabulary.edges.iter().rev().take(1) {
            if let Some([_, inland]) = self.split(&all, condition)? {
                return self.regions(&inland, REGIONS)?.map_or(Ok(None), |term| self.mended(&term));
            }
        }
        self.regions(&all, REGIONS)
    }

    /// Splits off the largest region that has a term of its own, until the rest has one too.
    fn regions(&self, rows: &[usize], depth: usize) -> Result<Option<Term>> {
        let whole = self.fit(rows, if depth == REGIONS { GLANCE } else { 4 * GLANCE })?;
        if whole.is_some() || depth == 0 {
            return Ok(whole);
        }
        let (mut seen, mut largest) = (Vec::new(), None::<(Term, Term, Vec<usize>)>);
        for guard in self.vocabulary.edges.iter().chain(&self.vocabulary.guards) {
            let Some(sides) = self.split(rows, guard)?.filter(|sides| !seen.contains(&sides[0])) else { continue };
            let terms = [self.fit(&sides[0], GLANCE)?, self.fit(&sides[1], GLANCE)?];
            let (condition, term, rest) = match terms {
                [Some(if_true), Some(if_false)] => return Ok(Some(guard.choose(&if_true, &if_false))),
                [Some(if_true), None] => (guard.clone(), Some(if_true), &sides[1]),
                [None, if_false] => (guard.negated(), if_false, &sides[0]),
            };
            // Slivers have terms in games that have no law at all.
            let most_left = largest.as_ref().map_or(rows.len() - rows.len() / 7, |(_, _, rest)| rest.len());
            if let Some(term) = term.filter(|_| rest.len() < most_left) {
                largest = Some((condition, term, rest.clone()));
            }
            seen.extend(sides);
        }
        let Some((condition, term, rest)) = largest else { return Ok(None) };
        Ok(self.regions(&rest, depth - 1)?.map(|otherwise| condition.choose(&term, &otherwise)))
    }
}
