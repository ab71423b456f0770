//! From a table to its pruned candidate families.

use super::flaws::{explain_flaws, refuse_hidden_relations};
use super::kept::{Kept, unpack};
use super::names::named;
use super::scorer::{Group, Scorer};
use super::sweep::Sweep;
use super::{Candidates, Family, Origin, Request, check_size};
use crate::data::Table;
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use crate::run::{Control, Error, Phase, Result, Setting, message};
use itertools::Itertools;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// The share of the memory limit that a batch may take.
const BATCH_SHARE: usize = 4;
/// Unfinished scoring proves nothing, and more families than this would only delay the graph.
const KEPT_WHEN_CUT_SHORT: usize = if cfg!(test) { 20_000 } else { 400_000 };
/// Rounding below this is left to the tolerance of a proof, of which it is a tenth at most.
const NEGLIGIBLE_ROUNDING: f64 = 1e-7;

/// Scores and prunes parent sets, by increasing size. At a limit it returns those that it has. The
/// table must have passed [`super::validate_within`].
pub fn score_families(table: &Table, request: &Request, control: &Control) -> Result<Candidates> {
    let _meter = control.meter(Phase::Scoring);
    if table.design.fills_gaps {
        return Err(Error::usage(message!(
            "under {} the local scores change in every round, so there are none to write: give \
             {}, or score the table that {} completes",
            Setting::Missing.to("em"),
            Setting::Missing.to("drop-rows"),
            Setting::SaveTable
        )));
    }
    if control.remaining().is_none() {
        check_size(table, request)?;
    }
    let scorer = Scorer::within(table, request.function, control);
    let (mut found, mut kept) = (Candidates::default(), Vec::new());
    let (bytes, mut rounding) = (AtomicUsize::new(table.bytes()), 0.0f64);
    let mut flawed = Vec::new();
    for group in &scorer.groups {
        let children: VarSet =
            group.children.iter().filter(|&child| request.wants(child)).collect();
        found.cut_short = found.cut_short.or_else(|| control.stopped());
        if children.is_empty() || found.cut_short.is_some() {
            continue;
        }
        let variables = taking_part(group, request.knowledge, table.variables());
        let batch = group.engine.function().batch(variables, control.memory_limit() / BATCH_SHARE);
        let request = Request { children: Some(&children), ..*request };
        let swept = Sweep::new(&scorer, group, &*batch, &request, &bytes, control).run(&mut kept);
        found.cut_short = swept.stop;
        found.given_up += swept.given_up;
        rounding = rounding.max(batch.rounding());
        flawed.extend(swept.flawed.into_iter().map(|set| (group, set)));
    }
    found.notes = explain_flaws(&scorer, flawed)?;
    if rounding > NEGLIGIBLE_ROUNDING {
        found.given_up += rounding;
    }
    let least = (0..table.variables()).map(|child| least_families(&scorer, request, child));
    let least: Vec<_> = least.try_collect()?;
    let is_slow = kept.iter().map(Kept::count).sum::<usize>() > KEPT_WHEN_CUT_SHORT;
    let must_stop = || found.cut_short.is_some() || is_slow && control.stopped().is_some();
    let families = unpack(&kept, &least, usize::MAX, must_stop).or_else(|| {
        found.cut_short = found.cut_short.or_else(|| control.stopped());
        unpack(&kept, &least, KEPT_WHEN_CUT_SHORT / table.variables(), || false)
    });
    let families = families.unwrap_or_default();
    refuse_hidden_relations(table, request.function, &families, control)?;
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
fn least_families(scorer: &Scorer, request: &Request, child: usize) -> Result<Vec<Family>> {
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
