//! The loop around a solver that takes no lazy rows: cut the relaxation, solve the MIP, cut off its
//! cycles, and solve again from the incumbent.
//!
//! The incumbent and the bound live here and not in the solver, so they survive a solve that has to
//! be abandoned. Every model solved is a relaxation, so each of its bounds holds for the problem.

use super::backend::{Backend, Report, Task};
use crate::exact::model::{Formulation, Model, Row, point_of};
use crate::exact::{Problem, Solution, order_search};
use crate::graph::Dag;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, ErrorKind, Event, Result};
use serde_json::{Map, Value};
use std::sync::Arc;

/// Cutting the relaxation ends once this many rounds together have gained less than `LEAST_GAIN`.
const STALL_ROUNDS: usize = 20;
const LEAST_GAIN: f64 = 1e-3;

pub struct Search<'a> {
    problem: &'a Problem,
    control: &'a Control,
    pub solution: Solution,
    /// The model's size and root bounds.
    pub facts: Map<String, Value>,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, control: &'a Control) -> Self {
        let best = problem.candidates.families.iter().filter_map(|list| list.first());
        let bound = best.map(|family| family.score).sum();
        let solution = Solution { best: None, bound, stop: None, nodes: 0, cuts: Vec::new() };
        Self { problem, control, solution, facts: Map::new() }
    }

    pub fn find_start(&mut self) {
        let scored = |dag: Dag| self.problem.feasible_score(&dag).map(|score| (dag, score));
        let searched = || order_search(self.problem, None, self.control).and_then(scored);
        self.solution.best = self.problem.start.clone().and_then(scored).or_else(searched);
        self.lower_bound_to(f64::INFINITY);
    }

    /// Runs until the gap is closed. It fails as `Infeasible` if there is no solution, and as
    /// `Stopped` or `TooLarge` at a limit.
    pub fn run(&mut self, mut model: Model, backend: Backend) -> Result<()> {
        if model.formulation == Formulation::Lifted {
            for cut in &self.problem.cuts {
                model.add_row(model.cut_row(cut), self.control)?;
            }
        }
        // `pure` can reach families that the candidates lack.
        self.solution.bound = model.families.families.iter().map(|list| list[0].score).sum();
        self.facts.insert("columns".into(), model.columns.len().into());
        let model = &mut Arc::new(model);
        let mut ending = self.tighten(model);
        self.facts.insert("rows".into(), model.rows.len().into());
        let mut solves = 0;
        while ending.is_ok() && !self.is_closed(model) {
            solves += 1;
            ending = self.solve_and_cut(model, backend);
        }
        self.facts.insert("mip_solves".into(), solves.into());
        match ending {
            // Nothing is left but what has been excluded, and the incumbent is the best of that.
            Err(error) if error.kind() == ErrorKind::Infeasible && self.has_excluded(model) => {
                self.lower_bound_to(f64::NEG_INFINITY);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Infeasible && self.solution.best.is_some() => {
                Err(crate::run::Error::internal(
                    "the MIP solver called a feasible model infeasible",
                ))
            }
            other => other,
        }
    }

    /// Adds cuts to the relaxation until none is found, and keeps those that end up tight.
    pub fn tighten(&mut self, model: &mut Arc<Model>) -> Result<()> {
        let first_cut = model.rows.len();
        let mut bounds: Vec<f64> = Vec::new();
        loop {
            let mut bound = f64::INFINITY;
            let point = Backend::Highs.run(model, Task::Relaxation, self.control, |report| {
                if let Report::Bound { cost, .. } = report {
                    bound = model.offset - cost + model.rounding;
                }
            })?;
            self.lower_bound_to(bound);
            self.facts.entry("bound_without_cuts").or_insert(bound.into());
            self.facts.insert("root_bound".into(), bound.into());
            bounds.push(bound);
            let stalled =
                bounds.iter().rev().nth(STALL_ROUNDS).is_some_and(|old| old - bound < LEAST_GAIN);
            let rows = if stalled { Vec::new() } else { model.separate(&point, self.control) };
            if rows.is_empty() {
                Arc::make_mut(model).drop_slack_rows(first_cut, &point);
                return Ok(());
            }
            self.add_rows(model, rows)?;
        }
    }

    /// Solves the MIP once, and cuts off every cyclic solution that the solver met.
    fn solve_and_cut(&mut self, model: &mut Arc<Model>, backend: Backend) -> Result<()> {
        let start = self.solution.best.as_ref().map(|(dag, _)| point_of(&model.columns, dag));
        let start = start.filter(|point| !model.rows.iter().any(|row| row.is_violated(point)));
        let earlier_nodes = self.solution.nodes;
        let mut cyclic = Vec::new();
        let last =
            backend.run(model, Task::Integer { start }, self.control, |report| match report {
                Report::Bound { cost, nodes } => {
                    self.solution.nodes = self.solution.nodes.max(earlier_nodes + nodes);
                    self.lower_bound_to(model.offset - cost + model.rounding);
                }
                Report::Solution(point) => match model.read(&point) {
                    Ok(dag) => self.offer(model, dag),
                    Err(cycle) => cyclic.push((point, cycle)),
                },
            })?;
        if self.is_closed(model) {
            return Ok(());
        }
        let mut rows = Vec::new();
        for (point, cycle) in &cyclic {
            rows.extend(model.separate(point, self.control));
            rows.push(model.cluster_row(cycle));
        }
        if !rows.iter().any(|row| row.is_violated(&last)) {
            // The solver's tolerances flattered this solution, and may have hidden a better one.
            rows.push(model.exclusion(&last));
        }
        self.add_rows(model, rows)
    }

    fn add_rows(&self, model: &mut Arc<Model>, rows: Vec<Row>) -> Result<()> {
        let model = Arc::make_mut(model);
        let first = model.rows.len();
        for row in rows {
            if !model.rows[first..].contains(&row) {
                model.add_row(row, self.control)?;
            }
        }
        Ok(())
    }

    /// The one feasibility test, over the model's families.
    fn offer(&mut self, model: &Model, dag: Dag) {
        let score = model.families.total(&dag).filter(|_| {
            self.problem.knowledge.admits(&dag)
                && self.problem.rows.iter().all(|row| row.holds(&dag))
        });
        if let Some(score) = score.filter(|&score| self.incumbent().is_none_or(|old| score > old)) {
            self.solution.best = Some((dag, score));
            self.lower_bound_to(f64::INFINITY);
        }
    }

    /// The bound never falls below the incumbent, which the model may have excluded.
    fn lower_bound_to(&mut self, bound: f64) {
        let incumbent = self.incumbent();
        let bound = self.solution.bound.min(bound).max(incumbent.unwrap_or(f64::NEG_INFINITY));
        self.solution.bound = bound;
        self.control.report(Event::Search {
            incumbent,
            bound: Some(bound),
            nodes: self.solution.nodes,
        });
    }

    fn incumbent(&self) -> Option<f64> {
        self.solution.best.as_ref().map(|best| best.1)
    }

    /// Half the tolerance is left for the order in which scores are summed.
    fn is_closed(&self, model: &Model) -> bool {
        let allowed = |score: f64| optimality_tolerance(score) / 2.0 + 2.0 * model.rounding;
        self.incumbent().is_some_and(|score| self.solution.bound - score <= allowed(score))
    }

    fn has_excluded(&self, model: &Model) -> bool {
        self.solution.best.is_some() && model.rows.iter().any(|row| row.group == "exclude")
    }
}
