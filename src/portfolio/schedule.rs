//! The one loop in which methods take turns: a round-robin portfolio whose turns double each round.
//!
//! There is no telling in advance which method will finish first, and this costs a small multiple of
//! the best. Turns are counted in steps, so the clock can end the work but cannot change its course.

use super::strategy::{self, Patience, Role, Strategy};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::law::Subject;

/// Work that can be interrupted. While it is pending, it fails with the budget's `OutOfTime`; the next
/// call may carry on or start again.
pub(crate) trait Task<R> {
    fn resume(&mut self) -> Result<Status<R>>;

    /// The steps that it needs in all, having taken `spent`, if it can tell. Only time depends on it.
    fn forecast(&mut self, _spent: u64) -> Result<Option<f64>> {
        Ok(None)
    }

    /// How far it came or why it declined, as a clause, for when there is no answer.
    fn reach(&self) -> Option<String> {
        None
    }
}

pub(crate) enum Status<R> {
    Done(R),
    /// It has a result, and may have another.
    Proposes(R),
    Declined,
}

impl<R> Status<R> {
    pub fn map<S>(self, change: impl FnOnce(R) -> S) -> Status<S> {
        match self {
            Status::Done(result) => Status::Done(change(result)),
            Status::Proposes(result) => Status::Proposes(change(result)),
            Status::Declined => Status::Declined,
        }
    }
}

/// A task whose results are wrapped, so that it can share a schedule with tasks of other kinds.
pub(super) struct Mapped<T, R, S> {
    pub task: T,
    pub wrap: fn(R) -> S,
}

impl<T: Task<R>, R, S> Task<S> for Mapped<T, R, S> {
    fn resume(&mut self) -> Result<Status<S>> {
        Ok(self.task.resume()?.map(self.wrap))
    }

    fn forecast(&mut self, spent: u64) -> Result<Option<f64>> {
        self.task.forecast(spent)
    }

    fn reach(&self) -> Option<String> {
        self.task.reach()
    }
}

/// A method, and what it is to find.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub strategy: &'static Strategy,
    pub subject: Subject,
}

pub(crate) type Boxed<'t, R> = Box<dyn Task<R> + 't>;
/// Makes a task when its round has come, unless the method does not suit the question.
type Maker<'t, R> = Box<dyn FnOnce() -> Result<Option<Boxed<'t, R>>> + 't>;

struct Slot<'t, R> {
    label: Label,
    maker: Option<Maker<'t, R>>,
    task: Option<Boxed<'t, R>>,
    spent: u64,
    is_paused: bool,
    /// It had no turn in the last round, because it is no longer waited for.
    is_given_up: bool,
}

pub(crate) struct Schedule<'t, R> {
    budget: &'t Budget,
    slots: Vec<Slot<'t, R>>,
    round: u32,
    /// The slot whose turn is next.
    cursor: usize,
    /// The steps that the budget had taken before.
    start: u64,
    patience: Option<Patience>,
    /// What the tasks that have ended have to say.
    facts: Vec<String>,
    out_of_memory: Option<Error>,
}

impl<'t, R> Schedule<'t, R> {
    pub fn new(budget: &'t Budget) -> Self {
        Schedule {
            budget,
            slots: Vec::new(),
            round: 0,
            cursor: 0,
            start: budget.spent(),
            patience: None,
            facts: Vec::new(),
            out_of_memory: None,
        }
    }

    pub fn add<T: Task<R> + 't>(&mut self, label: Label, make: impl FnOnce() -> Result<Option<T>> + 't) {
        let maker: Maker<'t, R> = Box::new(|| Ok(make()?.map(|task| Box::new(task) as _)));
        self.slots.push(Slot { label, maker: Some(maker), task: None, spent: 0, is_paused: false, is_given_up: false });
    }

    /// With some patience a lesser answer is in hand, and [`Schedule::next`] ends when no task is worth more.
    pub fn wait(&mut self, patience: Option<Patience>) {
        self.patience = patience;
        self.slots.iter_mut().for_each(|slot| slot.is_given_up = false);
    }

    pub fn pause(&mut self, is_paused: bool, test: impl Fn(Label) -> bool) {
        self.slots.iter_mut().filter(|slot| test(slot.label)).for_each(|slot| slot.is_paused = is_paused);
    }

    pub fn cancel(&mut self, why: &str, test: impl Fn(Label) -> bool) {
        for index in (0..self.slots.len()).rev() {
            if test(self.slots[index].label) {
                self.remove(index, || format!("stopped: {why}"));
            }
        }
    }

    /// Gives the tasks their turns until one has a result. `None` if there is nothing more to wait for.
    pub fn next(&mut self) -> Result<Option<(Label, R)>> {
        let budget = self.budget;
        match self.patience {
            Some(patience) if patience.is_for_refusal => Ok(budget.leaving_time(|| self.run())?.flatten()),
            _ => self.run(),
        }
    }

    fn run(&mut self) -> Result<Option<(Label, R)>> {
        while self.slots.iter().any(|slot| !slot.is_paused && !slot.is_given_up) {
            if self.cursor >= self.slots.len() {
                self.cursor = 0;
                self.round += 1;
            }
            self.cursor += 1;
            if let Some(result) = self.turn(self.cursor - 1)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    fn turn(&mut self, index: usize) -> Result<Option<(Label, R)>> {
        let Slot { label, is_paused, is_given_up, .. } = self.slots[index];
        if is_paused || is_given_up || self.round < label.strategy.joins {
            return Ok(None);
        }
        let is_new = self.slots[index].maker.is_some();
        let outcome = self.resume(index);
        let has_joined = is_new && self.slots[index].task.is_some();
        let result = match outcome {
            Ok(None) => None,
            Ok(Some(Status::Proposes(result))) => Some(result),
            Ok(Some(Status::Done(result))) => {
                self.remove(index, || "done".into());
                Some(result)
            }
            Ok(Some(Status::Declined)) => {
                let reach = self.slots[index].reach();
                self.remove(index, || ending("declined", reach.as_deref()));
                self.facts.extend(reach);
                None
            }
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.facts.extend(self.slots[index].reach());
                self.remove(index, || "out of memory".into());
                self.out_of_memory = Some(error);
                None
            }
            Err(error) => return Err(error),
        };
        if has_joined && self.slots.iter().any(|slot| std::ptr::eq(slot.label.strategy, label.strategy)) {
            let is_replaced = |other: Label| label.strategy.replaces.contains(&other.strategy);
            self.cancel("another method makes the same table", is_replaced);
        }
        Ok(result.map(|result| (label, result)))
    }

    /// `None` if it is still pending.
    fn resume(&mut self, index: usize) -> Result<Option<Status<R>>> {
        let budget = self.budget;
        if let Some(make) = self.slots[index].maker.take() {
            self.slots[index].task = make()?;
        }
        let Slot { task: Some(task), spent, .. } = &mut self.slots[index] else { return Ok(Some(Status::Declined)) };
        let needed = task.forecast(*spent)?;
        let steps = self.turn_length(&self.slots[index], needed);
        let slot = &mut self.slots[index];
        slot.is_given_up = steps == 0;
        let Some(task) = slot.task.as_mut().filter(|_| steps > 0) else { return Ok(None) };
        let before = budget.spent();
        let outcome = budget.attempt(steps, || task.resume());
        slot.spent += budget.spent() - before;
        outcome
    }

    /// 0 for a task that is no longer waited for.
    fn turn_length(&self, slot: &Slot<R>, needed: Option<f64>) -> u64 {
        let strategy = slot.label.strategy;
        let turn = strategy::FIRST_TURN.saturating_mul(2u64.saturating_pow(self.round));
        // A prover that makes a table may find its law at any time.
        let is_hopeless = strategy.role == Role::Exact
            && needed.is_some_and(|needed| needed > strategy::HOPELESS * self.budget.allowance() as f64);
        let steps = match is_hopeless {
            true => turn / strategy::HOPELESS_DIVISOR,
            false => turn.saturating_mul(strategy.share(slot.spent)),
        };
        let Some(patience) = self.patience else { return steps };
        let room = patience.horizon.saturating_sub(self.budget.spent() - self.start);
        let will_finish = needed.is_some_and(|needed| needed - slot.spent as f64 <= room as f64);
        let limit = strategy.limit(patience).saturating_sub(slot.spent);
        steps.min(if will_finish { room.max(limit) } else { limit })
    }

    fn remove(&mut self, index: usize, ending: impl FnOnce() -> String) {
        let slot = self.slots.remove(index);
        self.cursor -= usize::from(index < self.cursor);
        if slot.task.is_some() {
            self.budget.trace(|| (slot.label.name(), slot.spent, ending()));
        }
    }

    pub fn note(&mut self, fact: String) {
        self.facts.push(fact);
    }

    /// The error, with how far each task came.
    pub fn explain(&self, error: Error) -> Error {
        let mut facts: Vec<String> = Vec::new();
        for fact in self.facts.iter().cloned().chain(self.slots.iter().filter_map(Slot::reach)) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts.into_iter().fold(error, |error, fact| error.known(|| fact))
    }

    /// The error of a task that had no room, if one had none.
    pub fn out_of_memory(&self) -> Option<Error> {
        self.out_of_memory.clone()
    }
}

impl<R> Drop for Schedule<'_, R> {
    fn drop(&mut self) {
        for slot in self.slots.iter().filter(|slot| slot.task.is_some()) {
            let why = match (slot.is_paused, slot.is_given_up) {
                (true, _) => "paused, with a guess in hand",
                (_, true) => "no longer waited for",
                _ => "still at work",
            };
            let reach = || if slot.is_paused { None } else { slot.reach() };
            self.budget.trace(|| (slot.label.name(), slot.spent, ending(why, reach().as_deref())));
        }
    }
}

impl<R> Slot<'_, R> {
    fn reach(&self) -> Option<String> {
        self.task.as_ref()?.reach()
    }
}

impl Label {
    pub fn new(strategy: &'static Strategy, subject: Subject) -> Label {
        Label { strategy, subject }
    }

    fn name(self) -> String {
        match self.subject {
            Subject::Values => self.strategy.name.into(),
            Subject::Losing => format!("{} (outcomes)", self.strategy.name),
        }
    }
}

fn ending(why: &str, reach: Option<&str>) -> String {
    reach.map_or_else(|| why.into(), |reach| format!("{why}: {reach}"))
}

/// Runs a method whose work is short and bounded, so that it needs no turns, and traces it.
pub(super) fn at_once<T>(
    budget: &Budget,
    label: Label,
    work: impl FnOnce() -> Result<T>,
    ending: impl FnOnce(&T) -> String,
) -> Result<T> {
    let before = budget.spent();
    let result = work()?;
    budget.trace(|| (label.name(), budget.spent() - before, ending(&result)));
    Ok(result)
}

/// The steps that work needs in all, if this share of it took `spent`.
pub(crate) fn extrapolated(spent: u64, done: f64) -> f64 {
    if spent < strategy::FORECAST_AFTER { 0.0 } else { spent as f64 / done }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It is done after so many steps.
    struct Work<'b> {
        budget: &'b Budget,
        left: u64,
        forecast: Option<f64>,
    }

    impl Task<()> for Work<'_> {
        fn resume(&mut self) -> Result<Status<()>> {
            while self.left > 0 {
                self.left = self.left.saturating_sub(1 << 12);
                self.budget.spend(1 << 12)?;
            }
            Ok(Status::Done(()))
        }

        fn forecast(&mut self, _spent: u64) -> Result<Option<f64>> {
            Ok(self.forecast)
        }
    }

    fn schedule<'b>(budget: &'b Budget, tasks: &[(&'static Strategy, u64, Option<f64>)]) -> Schedule<'b, ()> {
        let mut schedule = Schedule::new(budget);
        for &(strategy, left, forecast) in tasks {
            schedule.add(Label::new(strategy, Subject::Values), move || Ok(Some(Work { budget, left, forecast })));
        }
        schedule
    }

    #[test]
    fn the_quickest_task_wins_at_a_small_multiple_of_its_cost() {
        let budget = Budget::planning_for(10);
        let mut schedule = schedule(&budget, &[(&strategy::RUNS, u64::MAX, None), (&strategy::SEARCH, 1 << 24, None)]);
        assert_eq!(schedule.next().unwrap().unwrap().0.strategy, &strategy::SEARCH);
        assert!(budget.spent() <= 4 << 24);
    }

    #[test]
    fn with_a_lesser_answer_only_a_promising_task_is_waited_for() {
        let budget = Budget::planning_for(10);
        let patience = Patience::with_guess(true, &budget);
        for (needed, is_awaited) in [(patience.horizon / 2, true), (patience.horizon * 2, false)] {
            let tasks = [(&strategy::RUNS, u64::MAX, None), (&strategy::SEARCH, needed, Some(needed as f64))];
            let mut schedule = schedule(&budget, &tasks);
            schedule.wait(Some(patience));
            assert_eq!(schedule.next().unwrap().is_some(), is_awaited);
        }
    }

    #[test]
    fn a_task_that_was_given_up_goes_on_once_the_lesser_answer_is_lost() {
        let budget = Budget::planning_for(10);
        let mut schedule = schedule(&budget, &[(&strategy::SEARCH, 1 << 20, None)]);
        schedule.wait(Some(Patience::with_guess(true, &budget)));
        assert!(schedule.next().unwrap().is_none());
        schedule.wait(None);
        assert!(schedule.next().unwrap().is_some());
    }
}
