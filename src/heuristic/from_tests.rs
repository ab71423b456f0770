//! The methods that start with tests of independence: PC, the hybrid, EDGE-OPT and RELAX.

use super::by_name::Numbering;
use super::climb::{Steps, hill_climb};
use super::fas::{Constraints, find_constraints};
use super::independence::Tester;
use super::search::{Search, has_interventions, pairs};
use super::{Algorithm, Options, pc, relax};
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::outcome::{Finding, Found, Relaxation};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, advice, message};
use itertools::Itertools;
use std::time::Duration;

/// How long a run that is stopped among its tests may climb, so that it has a graph to return.
const GRACE: Duration = Duration::from_millis(250);
/// An unfinished skeleton with more edges than this says nothing, and is slow to write.
const MOST_UNTESTED_EDGES: usize = 50_000;

pub fn check_fit(table: &Table, algorithm: Algorithm) -> Result<()> {
    match algorithm {
        Algorithm::Relax | Algorithm::EdgeOpt => relax::check_size(table.variables()),
        Algorithm::Pc if has_interventions(table) => Err(Error::usage(message!(
            "PC has no score by which to direct the edges that {} decide: use {}, which runs \
                 the same tests",
            Setting::Interventions,
            Setting::Algorithm.to("hybrid")
        ))),
        _ => Ok(()),
    }
}

/// The DAG is in the search's numbering. What is found besides goes into `answer`, by column.
pub fn learn(
    search: &Search,
    numbering: &Numbering,
    options: &Options,
    answer: &mut Found,
) -> Option<Dag> {
    let tests_control = search.control.clone().with_memory_limit(search.room);
    let found = {
        let tester = Tester::new(search.table, options.test, &tests_control);
        find_constraints(search, options, |x, y, given| tester.p_value(x, y, given))
    };
    let constraints = match found {
        Some(constraints) if search.cut_short().is_none() => constraints,
        _ => return salvage(search, numbering, found, options.algorithm, answer),
    };
    let dag = match options.algorithm {
        Algorithm::Pc => match pc::orient(search, &constraints) {
            Some(pattern) => return record_pattern(search, numbering, &pattern, answer),
            None => None,
        },
        Algorithm::Hybrid => {
            Some(hill_climb(search, search.sparsest.clone(), Steps::Within(&constraints.skeleton)))
        }
        _ if search.outgrows_memory(relax::bytes_needed(&constraints)) => None,
        Algorithm::EdgeOpt => Some(best_member(search, relax::edge_opt(search, &constraints))),
        _ => {
            let (dag, relaxed) = relax::relax(search, &constraints, options.published);
            let by_column = |step: Relaxation| Relaxation {
                pair: numbering.pair(step.pair),
                sepset: numbering.set(&step.sepset),
                ..step
            };
            answer.findings.push(Finding::Relaxed(relaxed.into_iter().map(by_column).collect()));
            Some(best_member(search, dag))
        }
    };
    dag.or_else(|| salvage(search, numbering, Some(constraints), options.algorithm, answer))
}

/// Gives a DAG of the pattern, if it has one that the score has a model for.
fn record_pattern(
    search: &Search,
    numbering: &Numbering,
    pattern: &pc::Pattern,
    answer: &mut Found,
) -> Option<Dag> {
    answer.essential = numbering.pdag(&pattern.graph);
    let conflicts = pattern.conflicts.iter().map(|&pair| numbering.pair(pair));
    answer.findings.push(Finding::Conflicts(conflicts.sorted().collect()));
    pattern.member().filter(|dag| search.scorer.total(dag).is_finite())
}

/// Toggling colliders never chooses among equivalent DAGs, which experiments and `mixed` tell apart.
fn best_member(search: &Search, dag: Dag) -> Dag {
    if search.tells_members_apart() {
        hill_climb(search, dag, Steps::CoveredReversals)
    } else {
        dag
    }
}

/// An unfinished skeleton is far too dense to orient as it stands.
fn salvage(
    search: &Search,
    numbering: &Numbering,
    found: Option<Constraints>,
    algorithm: Algorithm,
    answer: &mut Found,
) -> Option<Dag> {
    let is_small = |skeleton: &Pdag| skeleton.lines().nth(MOST_UNTESTED_EDGES).is_none();
    let skeleton = found.map(|found| found.skeleton);
    let skeleton = skeleton.or_else(|| complete_skeleton(search)).filter(is_small);
    let (dag, what) = match &skeleton {
        Some(skeleton) if algorithm == Algorithm::Pc => {
            answer.essential = numbering.pdag(skeleton);
            (None, "these are the edges that they had not ruled out")
        }
        _ => {
            let grace = Control::default().with_time_limit(GRACE);
            let steps = skeleton.as_ref().map_or(Steps::Any, Steps::Within);
            let dag = hill_climb(&search.under(&grace), search.sparsest.clone(), steps);
            (Some(dag), "this graph comes from a short hill climb")
        }
    };
    answer.notes.push(Note::new(
        NoteKind::Unfinished,
        message!(
            "the independence tests did not finish, so {what}{}",
            advice(message!("; {} would shorten them", Setting::MaxDepth.to(2)))
        ),
    ));
    dag
}

/// Every allowed edge, unless the pairs are too many.
fn complete_skeleton(search: &Search) -> Option<Pdag> {
    let n = search.variables();
    (n * n / 2 <= MOST_UNTESTED_EDGES).then(|| {
        let mut skeleton = Pdag::empty(n);
        let allowed = pairs(n).filter(|&(a, b)| search.knowledge.allows_edge(a, b));
        allowed.for_each(|(a, b)| skeleton.set_line(a, b));
        skeleton
    })
}
