//! The general method: the rule's own moves, and a search.

use super::graph::Graph;
use super::search::{Mex, Ruleset, Search, WIN};
use super::{Context, Method, NimValue};
use crate::base::{Budget, Result};
use crate::rules::Position;

pub(crate) struct Searched<'a> {
    graph: Graph<'a>,
    search: Search<Mex>,
    budget: &'a Budget,
    /// For a sweep, the heaps below this one are done.
    swept: Option<u64>,
    /// The greatest heap that it has been asked to sweep up to.
    asked: u64,
    misere: bool,
    has_barriers: bool,
}

impl<'a> Searched<'a> {
    /// Visits only what is reachable from the positions asked about.
    pub fn top_down(context: Context<'a>) -> Self {
        let (rules, budget) = (context.rules(), context.budget());
        let search = Search::new(Mex::new(rules.misere, budget), budget);
        let graph = Graph::new(context);
        Searched {
            graph,
            search,
            budget,
            swept: None,
            asked: 0,
            misere: rules.misere,
            has_barriers: !rules.win.is_empty(),
        }
    }

    /// Visits every smaller heap first. Where most are reachable anyway, that is several times as
    /// fast and needs no path.
    pub fn bottom_up(context: Context<'a>) -> Self {
        Searched { swept: Some(0), ..Searched::top_down(context) }
    }

    fn sweep_below(&mut self, heap: u64) -> Result<()> {
        self.asked = self.asked.max(heap);
        if self.swept.is_some_and(|swept| swept + 1 < heap) {
            self.budget.afford(heap.saturating_mul(4))?;
        }
        while let Some(next) = self.swept.filter(|next| *next < heap) {
            match self.search.label(&mut self.graph, next, self.budget) {
                Ok(_) => self.swept = Some(next + 1),
                // Play may never reach this fault; the search from the top will tell.
                Err(error) if error.is_bad_input() => self.swept = None,
                Err(error) => return Err(error),
            }
            if next % (1 << 12) == 1 << 11 {
                self.budget.report("heaps tabulated", next, Some(heap));
            }
        }
        Ok(())
    }
}

impl Method for Searched<'_> {
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        if let Some(heap) = position.as_heap() {
            self.sweep_below(heap.saturating_u64())?;
        }
        Ok(match self.search.label_of(&mut self.graph, position, self.budget)? {
            WIN => NimValue::Win,
            value => NimValue::small(value),
        })
    }

    fn learn(&mut self, position: &Position, value: &NimValue) -> Result<()> {
        let node = self.graph.node(position)?;
        self.search.record(node, value.number().map_or(WIN, |number| number.saturating_u64() as u32))
    }

    fn reason(&self) -> String {
        let what = if self.misere { "misère outcomes" } else { "values" };
        let count = self.search.visited();
        let positions = format!("{count} position{}", if count == 1 { "" } else { "s" });
        match (self.swept, self.has_barriers) {
            (Some(_), _) => format!("A table of the {what} of {positions}, from heap 0 up."),
            (None, false) => format!("A search of the {what} of the {positions} that play can reach."),
            (None, true) => format!("A search of {positions}, which stops wherever one move wins at once."),
        }
    }

    fn progress(&self) -> Option<f64> {
        self.swept.map(|swept| (swept + 1) as f64 / (self.asked as f64 + 1.0))
    }

    fn reach(&self) -> Option<String> {
        Some(match self.swept {
            Some(swept) => format!("the table reached heap {}", swept.checked_sub(1)?),
            None => format!("the search visited {} positions", self.search.visited()),
        })
    }
}
