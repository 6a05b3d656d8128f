//! How far the last part of a sequence must go on repeating.
//!
//! Its latest p heaps have their true values. A later heap has the value of the one p below, plus
//! the saltus, for as long as its options' values stand in the same relation to that heap's. This
//! can be told from the pieces in which the ends of the spans move, until an end leaves its piece.

use super::sequence::{Piece, Sequence};
use crate::base::Result;
use crate::number::{Int, IntSet, Interval};
use crate::shape::{End, Phase, Row, Span, earlier};

/// The last heap that is shown to follow the last part's pattern, if any is; `Some(None)` if all do.
pub(super) fn reach(sequence: &Sequence, phase: &Phase) -> Result<Option<Option<Int>>> {
    let next = &sequence.end;
    let current = sequence.piece_at(&(next - 1));
    let is_level = current.pattern.saltus.is_zero();
    let known = next - (&current.first).max(&phase.first);
    let mut period = lcm(&current.pattern.len(), &phase.modulus());
    for span in phase.spans() {
        sequence.budget.spend(128 * next.cost())?;
        let heaps = span.at(next);
        if heaps.first.is_negative() || heaps.is_empty() || heaps.last >= *next {
            return Ok(None);
        }
        for end in [&span.low, &span.high].into_iter().filter(|end| end.distance().is_some()) {
            let Piece { pattern, is_listed, .. } = sequence.piece_at(&end.at(next));
            let matters = pattern.saltus.is_zero() == is_level && !(is_level && heaps.len() >= pattern.len());
            period = if matters { lcm(&period, &pattern.len()) } else { period };
            if is_listed || period > known {
                return Ok(None);
            }
        }
    }
    if period > known {
        return Ok(None);
    }
    let mut leap = Leap { sequence, from: next - &period, period, current, last: phase.last.clone() };
    let holds = if is_level { leap.is_level(phase)? } else { leap.rises(phase)? };
    Ok(holds.then_some(leap.last))
}

fn lcm(a: &Int, b: &Int) -> Int {
    a.div_floor(&a.gcd(b)) * b
}

struct Leap<'s> {
    sequence: &'s Sequence<'s>,
    current: Piece<'s>,
    /// p: a multiple of the current period and of the phase's modulus.
    period: Int,
    /// The first of the latest p heaps.
    from: Int,
    /// The last heap for which all that was shown so far holds.
    last: Option<Int>,
}

impl<'s> Leap<'s> {
    fn stop_at(&mut self, last: Option<Int>) {
        self.last = earlier(self.last.take(), last);
    }

    /// The piece in which an end moves. The leap stops before the end leaves it.
    fn follow(&mut self, end: &End) -> Option<Piece<'s>> {
        let distance = end.distance()?;
        let piece = self.sequence.piece_at(&(&self.from - distance));
        self.stop_at(piece.last.as_ref().map(|last| last + distance));
        Some(piece)
    }

    /// The heaps of a span at the first of the latest p heaps, and the pieces in which its ends move.
    fn ends(&mut self, span: &Span) -> Option<(Interval, [Option<Piece<'s>>; 2])> {
        let heaps = Some(span.at(&self.from)).filter(|heaps| !heaps.first.is_negative() && !heaps.is_empty())?;
        let pieces = [self.follow(&span.low), self.follow(&span.high)];
        pieces.iter().flatten().all(|piece| !piece.is_listed).then_some((heaps, pieces))
    }

    fn cells(&self, piece: &Piece, from: &Int) -> Result<Interval> {
        self.sequence.budget.spend(4 * piece.pattern.period.len() as u64)?;
        let cells =
            piece.pattern.opening(&Interval::new(from.clone(), from + piece.pattern.len())).map(Interval::point);
        let hull = cells.reduce(|a, b| Interval::new(a.first.min(b.first), a.last.max(b.last)));
        Ok(hull.unwrap_or(Interval::point(Int::ZERO)))
    }

    fn keeps_step(&self, piece: &Piece) -> bool {
        self.period.mod_floor(&piece.pattern.len()).is_zero()
    }

    /// Without a saltus, each span must hold the same values as p heaps earlier, as far as they matter.
    fn is_level(&mut self, phase: &Phase) -> Result<bool> {
        let greatest = self.cells(&self.current, &self.from)?.last;
        for span in phase.spans() {
            let Some((heaps, [low, high])) = self.ends(span) else { return Ok(false) };
            if let (Some(low), Some(high)) = (&low, &high)
                && low.first == high.first
                && low.pattern.saltus.is_zero()
                && self.keeps_step(low)
            {
                continue;
            }
            for (piece, end, is_low) in [(low, &span.low, true), (high, &span.high, false)] {
                let (Some(piece), Some(distance)) = (piece, end.distance()) else { continue };
                if !piece.pattern.saltus.is_zero() {
                    // Values that come and go must be too great to matter.
                    if self.cells(&piece, &end.at(&self.from))?.first <= greatest {
                        return Ok(false);
                    }
                    continue;
                }
                // A whole period of the piece must stay in the span.
                if piece.within(&heaps).len() < piece.pattern.len() {
                    return Ok(false);
                }
                let top = earlier(piece.last, span.high.distance().is_none().then(|| heaps.last.clone()));
                self.stop_at(top.filter(|_| is_low).map(|top| top - piece.pattern.len() + 1 + distance));
            }
        }
        Ok(true)
    }

    /// With a saltus s, most options of a heap are p above an option of the heap p below, and worth
    /// s more. The values of the others, and those plus s, are the exceptions. The pattern holds
    /// while its values pass no exception, if all values below that band are those of options that stay.
    fn rises(&mut self, phase: &Phase) -> Result<bool> {
        let [Row::Moves { spans, vanishes: false }] = &phase.rows[..] else { return Ok(false) };
        let (sequence, period) = (self.sequence, self.period.clone());
        let (own_period, own_saltus) = (self.current.pattern.len(), self.current.pattern.saltus.clone());
        let saltus = period.div_floor(&own_period) * &own_saltus;
        let (mut exceptions, mut staying) = (IntSet::default(), IntSet::default());
        for span in spans {
            let Some((heaps, [low, high])) = self.ends(span) else { return Ok(false) };
            let rises_alike =
                |it: &&Piece| self.keeps_step(it) && &it.pattern.saltus * &period == &saltus * it.pattern.len();
            let highest = high.as_ref().map_or(Some(heaps.last.clone()), |high| high.last.clone());
            let mut others = Interval::new(heaps.first.clone(), highest.clone().unwrap_or(&sequence.end - 1));
            let (rising_low, rising_high) = (low.as_ref().filter(rises_alike), high.as_ref().filter(rises_alike));
            if rising_low.zip(rising_high).is_some_and(|(low, high)| low.first == high.first) {
                continue;
            }
            if let Some(top) = rising_low.and_then(|low| earlier(low.last.clone(), highest)) {
                others.first = others.first.max(top - &period + 1);
            }
            if let Some(high) = rising_high {
                others.last = others.last.min((&high.first).max(&heaps.first) + &period - 1);
            }
            let values = sequence.values_in(&others)?;
            let raised = values.intervals().iter().map(|it| Interval::new(&it.first + &saltus, &it.last + &saltus));
            exceptions = exceptions.union(&raised.chain(values.intervals().iter().cloned()).collect());
            if let Some(first) = low.map_or(Some(heaps.first), |low| low.last) {
                staying = staying.union(&sequence.values_in(&Interval::new(first, span.high.at(&sequence.end)))?);
            }
        }
        let coming = self.cells(&self.current, &sequence.end)?;
        let covered = staying.intervals().iter().find(|values| values.contains(&Int::ZERO));
        let band = covered.map_or(Int::ZERO, |values| &values.last + 1).min(coming.first);
        if let Some(exception) = exceptions.intervals().iter().find(|values| values.last >= band) {
            let periods = (&exception.first - &coming.last).div_ceil(&own_saltus);
            self.stop_at(Some(&sequence.end + periods * own_period - 1));
        }
        Ok(band >= saltus)
    }
}
