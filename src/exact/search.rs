//! The native solver: split the problem into independent parts, solve each, and start again on
//! whatever a search has made smaller.

use super::data::Data;
use super::parts::{self, Part};
use super::problem::{Problem, Solution, rounding_in_sum, sum_of_bounds};
use super::proof::Recorder;
use super::scope::{Method, Scope, Surroundings};
use super::turns::{self, Ending, Restart};
use super::twins::without_copies;
use crate::data::Table;
use crate::graph::Dag;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, Error, Event, Result, Stop};
use itertools::Itertools;

/// The share of a proof's tolerance by which a node may be pruned early, to close ties.
const PRUNING_SHARE: f64 = 0.02;
/// What the problem's flat arrays, lists and copies come to for each family, its set's heap aside.
const BYTES_PER_FAMILY: usize = 256;
const FAMILIES_WHEN_STOPPED: usize = 100_000;

/// The native solver, as it is set up for one input.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub method: Method,
    /// The rows behind the scores. They only speed the search up: no bound relies on them.
    pub table: Option<&'a Table>,
}

impl Engine<'_> {
    pub fn solve(&self, problem: &Problem, control: &Control) -> Result<Solution> {
        self.solve_recorded(problem, None, control)
    }

    /// With a recorder, the problem must have no floor.
    pub fn solve_recorded(
        &self,
        problem: &Problem,
        recorder: Option<&Recorder>,
        control: &Control,
    ) -> Result<Solution> {
        let held = BYTES_PER_FAMILY * problem.candidates.count();
        let control = reporting_full_bounds(problem, control)
            .with_memory_limit(control.memory_limit().saturating_sub(held));
        // A certificate holds neither symmetry nor the cuts that come from the table.
        let smaller = recorder.is_none().then(|| without_copies(problem, &control)).flatten();
        let data = self.table.filter(|_| recorder.is_none()).map(Data::new);
        let (allowance, most_work) = (allowance(problem), problem.work_allowed());
        let scope = Scope { method: self.method, allowance, most_work, data, recorder, control };
        scope.run(search, smaller.as_ref().unwrap_or(problem), 0..problem.variables())
    }
}

/// Solves a problem from its scores alone.
pub fn solve(problem: &Problem, method: Method, control: &Control) -> Result<Solution> {
    Engine { method, table: None }.solve(problem, control)
}

/// A control whose listeners hear bounds on all that the candidates stand for.
pub(super) fn reporting_full_bounds(problem: &Problem, control: &Control) -> Control {
    let (outer, charge) = (control.clone(), problem.full_bound(0.0));
    control.silent().with_listener(move |event| match event {
        Event::Search { incumbent, bound, nodes } => {
            let bound = bound.map(|bound| bound + charge).filter(|bound| bound.is_finite());
            outer.report(Event::Search { incumbent, bound, nodes });
        }
        other => outer.report(other),
    })
}

fn allowance(problem: &Problem) -> f64 {
    let lists = problem.candidates.families.iter();
    let best: f64 = lists.clone().filter_map(|list| list.first()).map(|family| family.score).sum();
    let worst: f64 = lists.filter_map(|list| list.last()).map(|family| family.score).sum();
    // The optimum lies between the two, so it is at least this far from 0.
    PRUNING_SHARE * optimality_tolerance(worst.max(-best).max(0.0))
}

fn search(scope: &Scope, problem: &Problem) -> Result<Solution> {
    if problem.is_void() {
        return Ok(Solution::none(f64::NEG_INFINITY));
    }
    match parts::split(problem, &scope.control) {
        Some(parts) => search_parts(scope, problem, parts),
        None => search_connected(scope, problem),
    }
}

fn search_connected(scope: &Scope, problem: &Problem) -> Result<Solution> {
    let is_too_late = scope.control.stopped().is_some();
    let few = is_too_late.then(|| with_best_families(problem));
    let ending = turns::take(scope, few.as_ref().unwrap_or(problem))?;
    let Restart { smaller, so_far, ruled_out } = match ending {
        Ending::Done(solution) => return Ok(solution),
        Ending::Restart(restart) => *restart,
    };
    let Solution { nodes, work, .. } = so_far;
    let around = Surroundings { score: Some(0.0), bound: 0.0, ruled_out, nodes, work };
    let rest = scope.nested(1.0, around).run(search, &smaller, 0..smaller.variables())?;
    Ok(Solution {
        bound: so_far.bound.min(rest.bound.max(ruled_out)),
        nodes: nodes + rest.nodes,
        work: work + rest.work,
        stop: rest.stop,
        best: if rest.score() > so_far.score() { rest.best } else { so_far.best },
        cuts: so_far.cuts,
    })
}

/// A stopped search only picks a graph, and bounds it by each variable's best family. Setting
/// millions of families up for that would keep the user waiting.
fn with_best_families(problem: &Problem) -> Problem {
    let mut counts = vec![0; problem.variables()];
    let most = FAMILIES_WHEN_STOPPED / problem.variables();
    let few = problem.narrowed(|child, family| {
        counts[child] += 1;
        let is_started = |start: &Dag| *start.parents(child) == family.parents;
        counts[child] <= most.max(1)
            || family.parents.len() <= 1 + problem.knowledge.required_parents(child).len()
            || problem.start.as_ref().is_some_and(is_started)
    });
    Problem { start: problem.start.clone(), ..few }
}

fn search_parts(scope: &Scope, problem: &Problem, mut parts: Vec<Part>) -> Result<Solution> {
    if parts.iter().any(|part| part.problem.is_void()) {
        return Ok(Solution::none(f64::NEG_INFINITY));
    }
    let start = |part: &Part| part.problem.feasible_score(part.problem.start.as_ref()?);
    let mut scores = parts.iter().map(start).collect_vec();
    let mut bounds = parts.iter().map(|part| part.problem.trivial_bound()).collect_vec();
    let mut dag = Dag::empty(problem.variables());
    let mut whole = Solution::none(problem.floor);
    // A lone variable takes its best family, and most parts are such.
    for (number, part) in parts.iter().enumerate().filter(|(_, part)| part.members.len() == 1) {
        scores[number] = Some(part.problem.candidates.families[0][0].score);
        part.embed(problem, &Dag::empty(1), &mut dag);
    }
    let last = parts.len() - 1;
    for (number, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.members.len() > 1) {
        // A hard part must not starve the larger ones that follow it.
        let kept = if number < last { scope.most_work.saturating_sub(whole.work) / 2 } else { 0 };
        (bounds[number], scores[number]) = (0.0, Some(0.0));
        let around = Surroundings {
            score: scores.iter().copied().sum(),
            bound: sum_of_bounds(bounds.iter().copied()),
            ruled_out: problem.floor,
            nodes: whole.nodes,
            work: whole.work + kept,
        };
        let rounding = rounding_in_sum(2, problem.floor.abs() + around.bound.abs());
        part.problem.floor = problem.floor - around.bound - rounding;
        let share = part.members.len() as f64 / problem.variables() as f64;
        let inner = scope.of_part(&part.members, share, around);
        let solution = inner.run(search_connected, &part.problem, part.members.iter().copied())?;
        whole.nodes += solution.nodes;
        whole.work += solution.work;
        if solution.best.is_none() && solution.bound <= part.problem.floor {
            return Ok(Solution { stop: None, ..whole });
        }
        (bounds[number], scores[number]) = (solution.bound, solution.score());
        solution.best.iter().for_each(|(graph, _)| part.embed(problem, graph, &mut dag));
        let cuts = solution.cuts.iter();
        whole.cuts.extend(cuts.filter_map(|cut| cut.renumbered(|v| Some(part.members[v]))));
        whole.stop =
            whole.stop.filter(|&stop| stop != Stop::WorkLimit).or(solution.stop).or(whole.stop);
    }
    if scores.iter().all(Option::is_some) {
        let score = problem
            .feasible_score(&dag)
            .ok_or_else(|| Error::internal("the parts do not fit together"))?;
        whole.best = Some((dag, score));
    }
    whole.bound = sum_of_bounds(bounds.into_iter()).max(problem.floor);
    let incumbent = whole.score();
    scope.control.report(Event::Search { incumbent, bound: Some(whole.bound), nodes: whole.nodes });
    Ok(whole)
}
