//! A game's value function with its grounds, written by one method and rehearsed.

use super::lower::Draft;
use super::moves::{Play, value_function};
use super::program::{Expr, Kind, Native, Statement, Type};
use super::rehearsal::{Rehearsal, SMALL};
use super::values;
use crate::base::{Budget, Error, Result};
use crate::law::prove::Justification;
use crate::law::{Stretch, Subject};
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::rules::{Family, Formula, FormulaTree, Rules};
use crate::solver::Finding;

/// What code is wanted for.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub family: &'a Family,
    /// With the family's parameters open.
    pub rules: &'a Rules,
    /// The greatest number that it must take.
    pub top: &'a Int,
    /// The game is misère, but pet. The rules are those of normal play, whose values decide it.
    pub is_pet: bool,
    pub budget: &'a Budget,
}

impl Job<'_> {
    /// The rules at some values of the open parameters.
    pub fn member(&self, values: &[Int]) -> Result<Rules> {
        if self.is_pet { Ok(self.rules.clone()) } else { self.family.at(values, self.budget) }
    }
}

pub(super) struct Script<'a> {
    pub job: Job<'a>,
    pub draft: Draft,
    pub subject: Subject,
    pub justification: Justification,
    /// Its moves, or why there can be no code for them.
    pub play: Result<Play>,
    /// The formula for positions in play, if values do not come from their moves.
    pub formula: Option<Formula>,
    /// The text of the formula for typed positions.
    pub text: Option<String>,
    pub is_by_law: bool,
    /// The last heap that it covers, if there is one.
    pub last: Option<Int>,
    /// The last heap of a table that is still to take the place of the one for rehearsals.
    pub table: Option<(Int, Option<Stretch>)>,
    /// The size of position up to which values were quick, if they were slow at some larger one.
    pub quick_to: Option<Int>,
    pub rehearsal: Rehearsal<'a>,
}

impl<'a> Script<'a> {
    /// It has no value function yet.
    fn new(job: Job<'a>, subject: Subject, is_far: bool, rehearsal: Rehearsal<'a>) -> Script<'a> {
        let mut draft = Draft::new(&job.family.names);
        let play = Play::new(&mut draft, job.rules, subject, is_far, job.budget);
        Script {
            job,
            draft,
            subject,
            justification: Justification::computed(""),
            play,
            formula: None,
            text: None,
            is_by_law: false,
            last: None,
            table: None,
            quick_to: None,
            rehearsal,
        }
    }

    /// The function for typed positions.
    pub fn value_function(&self) -> &'static str {
        value_function(self.subject, false).0
    }

    /// The trials at which values are slow are of no further use.
    fn rehearsed(mut self) -> Result<Self> {
        let passed = self.rehearsal.check_values(&self.draft.program, self.value_function(), self.subject)?.trials;
        self.quick_to = self.rehearsal.trials.get(passed).map(|slow| self.rehearsal.scale_below(&slow.scale));
        self.rehearsal.trials.truncate(passed);
        Ok(self)
    }

    fn of_law(job: Job<'a>, law: &Finding, edges: &[Int]) -> Result<Script<'a>> {
        let top = law.proved_to.as_ref().map_or(job.top, |last| last.min(job.top));
        let script = Script::new(job, law.subject, true, Rehearsal::new(job, top, edges)?);
        Ok(Script { justification: law.justification.clone(), last: law.proved_to.clone(), is_by_law: true, ..script })
    }

    /// After a `start`, moves need a law of the positions in play as well.
    pub fn by_formula(
        job: Job<'a>,
        law: &Finding,
        tree: &FormulaTree,
        in_play: Option<Result<(Rules, FormulaTree)>>,
    ) -> Result<Script<'a>> {
        let Job { rules, budget, .. } = job;
        let formula = Formula::open(rules, tree, budget)?;
        let mut script = Script::of_law(job, law, &formula.rules.numbers())?;
        let sorts = rules.symmetric && rules.start.is_empty();
        values::by_formula(
            &mut script.draft,
            &formula,
            rules.main_pattern(),
            value_function(law.subject, false),
            sorts,
        )?;
        script.text = Some(formula.text().into());
        script.formula = Some(formula);
        if let Err(error) =
            in_play.map_or(Ok(()), |law| law.and_then(|(rules, tree)| script.add_law_in_play(&rules, &tree)))
        {
            script.play = Err(error);
        }
        if script.play.as_ref().is_ok_and(|play| play.pattern.is_none()) {
            script.play = Err(Error::input("moves leave tuples of lengths that the law does not cover"));
        }
        script.rehearsed()
    }

    fn add_law_in_play(&mut self, in_play: &Rules, tree: &FormulaTree) -> Result<()> {
        let (play, function) = (self.play.as_ref().map_err(Error::clone)?, value_function(self.subject, true));
        let formula = Formula::built(in_play, tree, self.job.budget)?;
        values::by_formula(&mut self.draft, &formula, in_play.main_pattern(), function, in_play.symmetric)?;
        self.formula = Some(formula);
        values::write_start(&mut self.draft, self.job.rules, play)
    }

    /// For a period that is too long for a formula. The values go as far as the end of the first period.
    pub fn by_period(job: Job<'a>, law: &Finding, repeat: Stretch, values: Vec<Int>) -> Result<Script<'a>> {
        let mut script = Script::of_law(job, law, &[])?;
        let list = script.draft.program.table(Expr::list(values.into_iter().map(Expr::from).collect::<Vec<_>>()));
        values::by_list(&mut script.draft.program, list, law.subject, Some(&repeat));
        // With few moves from each heap, a loop makes the list as quickly as a compiler reads it.
        if script.play.as_ref().is_ok_and(Play::has_only_short_loops) {
            script.table = Some((&repeat.first + &repeat.period - 1, Some(repeat)));
        }
        script.rehearsed()
    }

    pub fn by_search(job: Job<'a>, subject: Subject, by_signature: bool) -> Result<Script<'a>> {
        let mut script = Script::new(job, subject, true, Rehearsal::new(job, job.top, &job.rules.numbers())?);
        values::by_search(&mut script.draft, job.rules, script.play.as_ref().map_err(Error::clone)?, by_signature)?;
        script.justification = Justification::computed(match by_signature {
            true => "The rule is blind to which prime is which, so the code searches over prime signatures.",
            false => "The code searches the positions that play can reach, and remembers their values.",
        });
        script.rehearsed()
    }

    pub fn by_table(job: Job<'a>, subject: Subject) -> Result<Script<'a>> {
        let small = job.top.clone().min(Int::new(SMALL));
        let mut script = Script::new(job, subject, false, Rehearsal::new(job, &small, &[])?);
        script.write_table(&small, None)?;
        script.justification = Justification::computed("The code fills a table from heap 0 up.");
        Script { last: Some(job.top.clone()), table: Some((job.top.clone(), None)), ..script }.rehearsed()
    }

    fn write_table(&mut self, last: &Int, repeat: Option<&Stretch>) -> Result<()> {
        let program = &mut self.draft.program;
        values::write_table(program, self.play.as_ref().map_err(Error::clone)?, last);
        let table = program.call("table", []);
        values::by_list(program, table, self.subject, repeat);
        Ok(())
    }

    /// Makes the changes that would be too slow to rehearse, and has the code refuse what it does not cover.
    pub fn complete(&mut self) -> Result<()> {
        if let Some((last, repeat)) = self.table.take() {
            self.write_table(&last, repeat.as_ref())?;
        }
        let (name, is_heap) = (self.value_function(), self.job.rules.main_pattern().form == Form::Single);
        let function = self.draft.program.functions.iter_mut().find(|function| *function.name == *name);
        if let (Some(last), Some(function), true) = (&self.last, function, is_heap) {
            let heap = Expr::variable(&function.arguments[0].0, Type::Number);
            function.body.insert(0, Statement::new(Kind::Assert, [Native::AtMost.of([heap, last.clone().into()])]));
        }
        Ok(())
    }
}
