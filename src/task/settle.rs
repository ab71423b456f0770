//! The parent limit of a task that is not one solve. Unless it is stated, one solve finds it first.

use super::limit::{self, BUDGET, Reached, most_parents};
use super::prepare;
use super::{Plan, Solver, em};
use crate::data::Table;
use crate::outcome::{Finding, Found, Status};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, quoted};
use crate::score::{Request, family_count};
use std::borrow::Cow;

/// A file of more parent sets than this is written only if its limit is stated.
const MOST_UNPRUNED: f64 = 5e6;

/// A complete table, and the limit to which its parent sets are listed for a file.
pub struct ForFile<'a> {
    pub table: Cow<'a, Table>,
    /// The user's: a completed table has several for each row with gaps.
    pub rows: usize,
    pub plan: Plan,
    margin: f64,
    /// A limit that was found has been listed within the budget, so nothing refuses it as too large.
    pub most_work: Option<u64>,
}

impl<'a> ForFile<'a> {
    /// Neither the limit nor the filling of gaps depends on a time limit, so the shards of a job agree.
    pub fn new(
        mut table: Cow<'a, Table>,
        mut plan: Plan,
        prune: bool,
        control: &Control,
    ) -> Result<Self> {
        let (rows, most_work) = (table.rows(), plan.finds_limit.then_some(u64::MAX));
        let control = &control.silent().unhurried();
        let mut reached = None;
        if table.design.fills_gaps {
            let (completed, last_round) = em::completed(&table, &bare(&plan), control)?;
            let words = "these scores are those of the table as EM has completed it, whose filled \
                         cells count as evidence: they compare graphs on that table alone";
            plan.notes.push(Note::new(NoteKind::Completed, words));
            (table, reached) = (Cow::Owned(completed), Some(last_round));
        } else if plan.finds_limit && !limit::is_small(&table, &plan) {
            reached = Some(reach(&table, &plan, control)?);
            control.check("finding the parent limit")?;
        }
        if let Some(reached) = reached.filter(|_| plan.finds_limit) {
            plan = listed_to(&reached, plan)?;
        }
        if most_work.is_some() && !prune {
            lower_for_unpruned(&mut plan, table.variables());
        }
        let margin = if prune { 0.0 } else { f64::INFINITY };
        Ok(Self { table, rows, plan: Plan { finds_limit: false, ..plan }, margin, most_work })
    }

    /// What local scores cannot say for themselves: their table, their limit and what they leave out.
    pub fn notes(&self) -> Vec<Note> {
        let is_scope =
            |note: &&Note| matches!(note.kind(), NoteKind::LimitReached | NoteKind::Completed);
        let derived = self.plan.derived.iter().map(|derived| {
            let name = &self.table.columns[derived.variable].name;
            let fact =
                message!("{} is derived, so these local scores give it no edge", quoted(name));
            Note::new(NoteKind::Derived, fact).about([name])
        });
        self.plan.notes.iter().filter(is_scope).cloned().chain(derived).collect()
    }

    pub fn request(&self) -> Request<'_> {
        Request { margin: self.margin, most_work: self.most_work, ..prepare::request(&self.plan) }
    }
}

/// The plan for many tables like this one.
pub fn for_many(table: &Table, plan: Plan, control: &Control) -> Result<Plan> {
    if work_of_each(table, &plan).is_none() {
        return Ok(plan);
    }
    if limit::is_small(table, &plan) {
        return Ok(Plan { finds_limit: false, ..plan });
    }
    let mut settled = reach(table, &plan, control)?.plan_for_many(&plan);
    let limit = in_words(settled.max_parents);
    let note = match settled.heuristic {
        Some(_) => message!(
            "the whole table was not proved within the budget, so each part of this run is a search \
             over orders with {limit}"
        )
        .advise(message!("a stated {} asks for exact search", Setting::MaxParents)),
        None => message!("each part of this run has {limit}, as the whole table's proof has"),
    };
    settled.notes.push(Note::new(NoteKind::LimitReached, note));
    Ok(settled)
}

/// The budget of each of those tables. There is none under a stated limit, or for a heuristic.
pub fn work_of_each(table: &Table, plan: &Plan) -> Option<u64> {
    let work = if limit::is_small(table, plan) { u64::MAX } else { BUDGET };
    (plan.finds_limit && plan.heuristic.is_none()).then_some(work)
}

/// The default solve, by the native solver and with no analysis.
fn bare(plan: &Plan) -> Plan {
    let plan = plan.for_replicate(plan.seed);
    Plan { solver: Solver::Auto, warm_start: None, heuristic: None, ..plan }
}

fn reach(table: &Table, plan: &Plan, control: &Control) -> Result<Reached> {
    let (bare, control) = (&bare(plan), &control.silent());
    if !table.design.fills_gaps {
        return limit::find(table, bare, None, BUDGET, control);
    }
    let found = em::find(table, bare, control)?;
    let last_round = found.findings.iter().find_map(|finding| match finding {
        Finding::Em(report) => report.last_round,
        _ => None,
    });
    let status = last_round.map_or(Status::WorkLimit, |round| round.status);
    let limit = last_round.and_then(|round| round.max_parents).or(plan.max_parents);
    Ok(Reached { found: Found { status, ..found }, limit })
}

/// The plan at the limit that was reached, with a note of what lies beyond it.
fn listed_to(Reached { found, limit }: &Reached, mut plan: Plan) -> Result<Plan> {
    if found.stats.candidates.is_none() {
        return Err(Error::too_large(message!(
            "the parent sets cannot be scored within the budget of work: give {}",
            Setting::MaxParents
        )));
    }
    let Some(most) = limit.filter(|_| *limit != plan.max_parents) else { return Ok(plan) };
    let fact = message!("the parent limit is {most}, the one that a solve reaches");
    let needed = found.dag.as_ref().map_or(0, most_parents);
    let words = match found.score.filter(|_| needed > most) {
        Some(score) => message!(
            "{}; that solve shows a graph with up to {needed} parents, which scores {score:.3} and is not among these",
            fact
        ),
        None => fact,
    };
    plan.notes.push(Note::new(NoteKind::LimitReached, words));
    Ok(Plan { max_parents: *limit, ..plan })
}

/// Pruning is what lets a limit be high.
fn lower_for_unpruned(plan: &mut Plan, variables: usize) {
    let fits = |limit| family_count(variables, limit) <= MOST_UNPRUNED;
    if fits(plan.max_parents) {
        return;
    }
    let required = (0..variables).map(|child| plan.knowledge.required_parents(child).len());
    let fitting = (1..).take_while(|&limit| fits(Some(limit)));
    let most = fitting.chain(required).max().unwrap_or(0).max(1);
    let fact = message!("without pruning the parent limit is {most}, which keeps the file small");
    plan.notes.retain(|note| note.kind() != NoteKind::LimitReached);
    plan.notes.push(Note::new(
        NoteKind::LimitReached,
        fact.advise(message!("{} sets another", Setting::MaxParents)),
    ));
    plan.max_parents = Some(most);
}

fn in_words(limit: Option<usize>) -> String {
    limit.map_or("no parent limit".into(), |most| format!("a parent limit of {most}"))
}
