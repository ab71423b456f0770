//! From a table to its pruned candidate families.

use super::budget::Budget;
use super::by_child::list_by_child;
use super::flaws::explain_flaws;
use super::kept::{Kept, complete, unpack};
use super::listing::Wanted;
use super::names::named;
use super::scorer::{Group, Scorer};
use super::sweep::{MOST_FLAWED, Sweep, tie};
use super::{Candidates, Family, Origin, Request, check_size};
use crate::data::Table;
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use crate::run::{Control, Error, Phase, Result, Setting, Stop, message};
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;

/// The share of the memory limit that a batch may take.
const BATCH_SHARE: usize = 4;
/// Unfinished scoring proves nothing, and more families than this would only delay the graph.
const KEPT_WHEN_CUT_SHORT: usize = if cfg!(test) { 20_000 } else { 400_000 };
/// Rounding below this is left to the tolerance of a proof, of which it is a tenth at most.
const NEGLIGIBLE_ROUNDING: f64 = 1e-7;
/// What is tried on a problem that is too large unless pruning does much, before it is refused.
const TRIAL_WORK: u64 = 100_000_000_000;
const TRIAL_BYTES: usize = 1500 << 20;
/// About two million families, which is more than a solver can bound well among 28 variables or more.
const USEFUL_BYTES: usize = 600 << 20;

/// Scores and prunes parent sets. At a limit it returns some of those that it has; but if the request
/// limits the work, and that or the memory is short, only the least. The table must have passed
/// [`super::validate`].
pub fn score_families(table: &Table, request: &Request, control: &Control) -> Result<Candidates> {
    if table.design.fills_gaps {
        return Err(Error::usage(message!(
            "under {} the local scores change in every round, so there are none to write: give \
             {}, or score the table that {} completes",
            Setting::Missing.to("em"),
            Setting::Missing.to("drop-rows"),
            Setting::SaveTable
        )));
    }
    let is_limited = control.remaining().is_some() || request.most_work.is_some();
    if is_limited {
        return candidates(table, request, &with_useful_memory(table, request, control));
    }
    let Err(refusal) = check_size(table, request) else {
        return candidates(table, request, control);
    };
    let control = control.clone().with_memory_limit(control.memory_limit().min(TRIAL_BYTES));
    let found = candidates(table, &Request { most_work: Some(TRIAL_WORK), ..*request }, &control)?;
    if is_out_of_room(found.cut_short) { Err(refusal) } else { Ok(found) }
}

/// Wide measurements with no parent limit can fill any memory in seconds. A run that must end is
/// better spent on a bound that needs no list, unless the user has asked for more memory.
fn with_useful_memory(table: &Table, request: &Request, control: &Control) -> Control {
    let limit = control.memory_limit();
    let is_raised = limit > TRIAL_BYTES && limit != Control::default().memory_limit();
    let is_vast = request.max_parents.is_none()
        && !request.function.score.definition().visits_rows
        && check_size(table, request).is_err();
    let most = if is_vast && !is_raised { USEFUL_BYTES } else { limit };
    control.clone().with_memory_limit(limit.min(most))
}

fn is_out_of_room(stop: Option<Stop>) -> bool {
    matches!(stop, Some(Stop::WorkLimit | Stop::MemoryLimit))
}

/// What the listings of all the groups have found.
#[derive(Default)]
struct Gathered<'a> {
    swept: Vec<Kept>,
    /// The children that their engine listed, with their families.
    listed: Vec<(usize, Vec<Family>)>,
    flawed: Vec<(&'a Group<'a>, VarSet)>,
    given_up: f64,
    rounding: f64,
}

impl<'a> Gathered<'a> {
    /// Lists the families of the group's children, by its engine's own means or by a sweep.
    fn add(
        &mut self,
        scorer: &Scorer,
        group: &'a Group<'a>,
        request: &Request,
        budget: &Budget,
    ) -> Result<()> {
        let (table, function) = (scorer.table, group.engine.function());
        let children = group.children.difference(&table.design.unscored);
        let children: VarSet = children.iter().filter(|&v| request.wants(v)).collect();
        if children.is_empty() || !budget.spend(work_of_setup(table)) {
            return Ok(());
        }
        let variables = taking_part(group, request.knowledge, table.variables());
        if let Some(lister) = function.lister() {
            let wanted = |child| wanted(scorer, request, &variables, child);
            let all = children.iter().filter_map(wanted).collect_vec();
            if lister.takes(&all) {
                let lists = list_by_child(lister, &all, tie(table), budget);
                let flawed = lists.iter().flat_map(|pruned| &pruned.listed.flawed);
                let flawed = flawed.k_smallest(MOST_FLAWED);
                self.flawed.extend(flawed.map(|set| (group, set.clone())));
                for (wanted, pruned) in all.iter().zip(lists) {
                    self.given_up += if pruned.has_tie { tie(table) } else { 0.0 };
                    self.rounding = self.rounding.max(pruned.listed.rounding);
                    self.listed.push((wanted.child, pruned.listed.families));
                }
                return Ok(());
            }
        }
        let batch = function.batch(variables, budget.control.memory_limit() / BATCH_SHARE);
        let batch = batch.ok_or_else(|| Error::internal("the score cannot list its families"))?;
        let request = Request { children: Some(&children), ..*request };
        let swept = Sweep::new(scorer, group, &*batch, &request, budget).run(&mut self.swept);
        self.given_up += swept.given_up;
        self.rounding = self.rounding.max(batch.rounding());
        self.flawed.extend(swept.flawed.into_iter().map(|set| (group, set)));
        Ok(())
    }
}

/// A pass over each column, and the scatter matrix of the measurements.
fn work_of_setup(table: &Table) -> u64 {
    let measured = table.columns.iter().filter(|column| column.is_measured()).count();
    table.rows() as u64 * (4 * table.variables() + measured * measured / 16) as u64
}

/// `variables` are those that can have an edge. `None` if the knowledge leaves the child no family.
pub(super) fn wanted<'a>(
    scorer: &Scorer,
    request: &Request<'a>,
    variables: &[usize],
    child: usize,
) -> Option<Wanted<'a>> {
    let required = request.knowledge.required_parents(child);
    let is_idle = |v| scorer.group(child).engine.function().is_idle(v);
    let is_choice = |&v: &usize| {
        !required.contains(v) && request.may_be_parent(scorer.table, is_idle, v, child)
    };
    let is_allowed = |parent| scorer.allows_arc(parent, child);
    let is_legal =
        request.knowledge.allows_family(child, required) && required.iter().all(is_allowed);
    is_legal.then(|| Wanted {
        child,
        choices: variables.iter().copied().filter(is_choice).collect(),
        required,
        protected: request.knowledge.required_neighbours(child),
        max_parents: request.max_parents.unwrap_or(usize::MAX),
        margin: request.margin,
        edge_penalty: request.function.edge_penalty,
    })
}

fn candidates(table: &Table, request: &Request, control: &Control) -> Result<Candidates> {
    let meter = control.meter(Phase::Scoring);
    let scorer = Scorer::within(table, request.function, control);
    let budget = Budget::new(control, request.most_work, table.variables());
    budget.hold(table.bytes());
    let mut gathered = Gathered::default();
    for group in &scorer.groups {
        gathered.add(&scorer, group, request, &budget)?;
    }
    let (cut_short, work) = (budget.cut_short(), budget.spent());
    meter.charge(work);
    if request.most_work.is_some() && is_out_of_room(cut_short) {
        gathered = Gathered::default();
    }
    let Gathered { swept, listed, flawed, given_up, rounding } = gathered;
    let mut found = Candidates { cut_short, work, given_up, ..Candidates::default() };
    found.notes = explain_flaws(&scorer, flawed);
    if rounding > NEGLIGIBLE_ROUNDING {
        found.given_up += rounding;
    }
    let least = (0..table.variables()).map(|child| least_families(&scorer, request, child));
    let least: Vec<_> = least.try_collect()?;
    let few = KEPT_WHEN_CUT_SHORT / table.variables();
    let is_slow = swept.iter().map(Kept::count).sum::<usize>() > KEPT_WHEN_CUT_SHORT;
    let must_stop = || found.cut_short.is_some() || is_slow && control.stopped().is_some();
    let families = unpack(&swept, &least, usize::MAX, must_stop).or_else(|| {
        found.cut_short = found.cut_short.or_else(|| control.stopped());
        unpack(&swept, &least, few, || false)
    });
    let mut families = families.unwrap_or_default();
    let finish = |(child, mut list): (usize, Vec<Family>)| {
        if found.cut_short.is_some() && list.len() > few {
            list.select_nth_unstable_by_key(few, |family| family.parents.len());
            list.truncate(few);
        }
        complete(&mut list, &least[child]);
        (child, list)
    };
    for (child, list) in listed.into_par_iter().map(finish).collect::<Vec<_>>() {
        families[child] = list;
    }
    let origin = Origin {
        function: request.function,
        max_parents: request.max_parents,
        margin: request.margin,
        knowledge: request.knowledge.clone(),
        regimes: table.regimes().into(),
        rows: table.rows(),
    };
    Ok(Candidates { names: table.names(), families, origin: Some(Arc::new(origin)), ..found })
}

/// The variables that can have an edge.
fn taking_part(group: &Group, knowledge: &Restrictions, variables: usize) -> Vec<usize> {
    let mut required = VarSet::new();
    for child in 0..variables {
        let ends = knowledge.required_parents(child).union(knowledge.required_neighbours(child));
        if !ends.is_empty() {
            required.add_all(&ends.with(child));
        }
    }
    (0..variables)
        .filter(|&v| required.contains(v) || !group.engine.function().is_idle(v))
        .collect()
}

/// The least that the knowledge asks for, so that even a sweep cut short leaves a graph.
pub(super) fn least_families(
    scorer: &Scorer,
    request: &Request,
    child: usize,
) -> Result<Vec<Family>> {
    if !request.wants(child) {
        return Ok(Vec::new());
    }
    let knowledge = request.knowledge;
    let required = knowledge.required_parents(child);
    if scorer.local(child, required) == f64::NEG_INFINITY {
        let (table, score) = (scorer.table, request.function.score);
        let cause = match required.iter().all(|parent| scorer.allows_arc(parent, child)) {
            true => message!("its rows are too few, or fit exactly"),
            false => message!("a discrete variable has discrete parents only")
                .advise(message!("{} allows others", Setting::Score.to("dg"))),
        };
        let family = named(table, &required.with(child));
        let fault = message!("{score} cannot score the required family of {}: {}", family, cause);
        return Err(Error::infeasible(fault));
    }
    let either_way = knowledge.required_neighbours(child).iter().map(|v| required.with(v));
    let is_legal = |parents: &VarSet| {
        knowledge.allows_family(child, parents)
            && request.max_parents.is_none_or(|limit| parents.len() <= limit)
    };
    let legal = std::iter::once(required.clone()).chain(either_way).filter(is_legal);
    let families = legal.map(|parents| Family { score: scorer.local(child, &parents), parents });
    Ok(families.filter(|family| family.score.is_finite()).collect())
}
