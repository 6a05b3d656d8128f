//! Games on pairs whose moves run along lines. Each line keeps the set of the values on it so far,
//! so a pair's value is the first gap in a few sets of bits, whatever the length of its lines.

use super::{Kernel, Values};
use crate::base::{Budget, Lease, Result};
use crate::exact::Context;
use crate::shape::Lines;

pub(super) fn kernel<'a>(context: Context<'a>, top: usize) -> Option<Box<dyn Kernel + 'a>> {
    let Lines { rays, hops } = Lines::of(context.rules(), 2, context.budget())?;
    let on_board = |step: Vec<usize>| step.try_into().ok().filter(|[a, b]: &[usize; 2]| *a <= top && *b <= top);
    let families = rays.into_iter().filter_map(on_board).map(|step| Family { step, lines: Vec::new() }).collect();
    let hops = hops.into_iter().filter_map(on_board).collect();
    Some(Box::new(OnLines {
        side: top + 1,
        families,
        hops,
        recorded: 0,
        seen: Vec::new(),
        lease: context.budget().lease(),
    }))
}

struct OnLines {
    side: usize,
    families: Vec<Family>,
    hops: Vec<[usize; 2]>,
    /// The pairs before this one are in their lines' sets.
    recorded: usize,
    seen: Vec<u64>,
    lease: Lease,
}

/// The parallel lines of one direction.
struct Family {
    step: [usize; 2],
    lines: Vec<Vec<u64>>,
}

impl Family {
    /// The values so far on the line through (a, b), which is numbered by its first pair.
    #[inline]
    fn line(&mut self, [a, b]: [usize; 2], side: usize, lease: &mut Lease) -> Result<&mut Vec<u64>> {
        let [i, j] = self.step;
        let steps_within = |number: usize, step: usize| {
            if step == 1 { number } else { number.checked_div(step).unwrap_or(usize::MAX) }
        };
        let back = steps_within(a, i).min(steps_within(b, j));
        let (a, b) = (a - back * i, b - back * j);
        let number = if a < i { a * side + b } else { i * side + a * j + b };
        if number >= self.lines.len() {
            let more = number + 1 - self.lines.len();
            lease.make_room(&mut self.lines, more)?;
            self.lines.resize(number + 1, Vec::new());
        }
        Ok(&mut self.lines[number])
    }
}

impl Kernel for OnLines {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        let mut pair = [self.recorded / self.side, self.recorded % self.side];
        while self.recorded < len {
            budget.spend(((self.families.len() + 1) * (4 + self.seen.len() / 8)) as u64)?;
            if self.recorded == values.len() {
                values.push(self.mex(pair, values)?)?;
            }
            let value = values.get(self.recorded) as usize;
            for family in &mut self.families {
                let line = family.line(pair, self.side, &mut self.lease)?;
                if line.len() <= value / 64 {
                    self.lease.make_room(line, value / 64 + 1 - line.len())?;
                    line.resize(value / 64 + 1, 0);
                }
                line[value / 64] |= 1 << (value % 64);
            }
            self.recorded += 1;
            pair = if pair[1] + 1 < self.side { [pair[0], pair[1] + 1] } else { [pair[0] + 1, 0] };
            if pair[1] == 0 {
                budget.report("pairs tabulated", self.recorded as u64, Some(len as u64));
            }
        }
        Ok(())
    }
}

impl OnLines {
    fn mex(&mut self, [a, b]: [usize; 2], values: &Values) -> Result<u32> {
        let seen = &mut self.seen;
        seen.fill(0);
        for family in &mut self.families {
            let line = family.line([a, b], self.side, &mut self.lease)?;
            seen.resize(seen.len().max(line.len()), 0);
            seen.iter_mut().zip(line).for_each(|(seen, word)| *seen |= *word);
        }
        for [i, j] in self.hops.iter().filter(|[i, j]| *i <= a && *j <= b) {
            let value = values.get((a - i) * self.side + b - j) as usize;
            seen.resize(seen.len().max(value / 64 + 1), 0);
            seen[value / 64] |= 1 << (value % 64);
        }
        let full = seen.iter().take_while(|word| **word == u64::MAX).count();
        Ok(64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones()))
    }
}
