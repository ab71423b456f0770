//! The loop around a solver that takes no lazy rows: cut the relaxation, solve the MIP, cut off its
//! cycles, and solve again from the incumbent.
//!
//! The incumbent and the bound live here and not in the solver, so they survive a solve that has to
//! be abandoned. Every model solved is a relaxation, so each of its bounds holds for the problem,
//! but only to the solver's own tolerances. The loop ends on the solver's word; what it passes on
//! as a bound is wider.

use super::backend::Backend;
use super::exchange::{Report, Task};
use crate::exact::model::{Formulation, Model, Row, point_of};
use crate::exact::pieces::order_search;
use crate::exact::problem::{Problem, Solution, sum_of_bounds};
use crate::graph::Dag;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, Event, Result};
use serde_json::{Map, Value};
use std::sync::Arc;

/// Cutting the relaxation ends once this many rounds together have gained less than `LEAST_GAIN`.
const STALL_ROUNDS: usize = 20;
const LEAST_GAIN: f64 = 1e-3;
/// How far a solver's bound is distrusted: by this much, and by this share of the dearest column's
/// cost for each variable. Their tolerances for reduced costs and rows are 1e-7.
const DISTRUST: f64 = 1e-3;
const DISTRUST_SHARE: f64 = 1e-6;

pub struct Search<'a> {
    problem: &'a Problem,
    control: &'a Control,
    pub solution: Solution,
    /// The bound by the solver's word.
    pub claimed: f64,
    distrust: f64,
    pub work_left: u64,
    /// The model's size and root bounds.
    pub facts: Map<String, Value>,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, control: &'a Control) -> Self {
        let bound = if problem.is_void() { f64::NEG_INFINITY } else { problem.trivial_bound() };
        let (solution, facts) = (Solution::none(bound), Map::new());
        Self {
            problem,
            control,
            solution,
            claimed: bound,
            distrust: f64::INFINITY,
            work_left: problem.work_allowed(),
            facts,
        }
    }

    pub fn find_start(&mut self) {
        let scored = |dag: Dag| self.problem.feasible_score(&dag).map(|score| (dag, score));
        let searched = || order_search(self.problem, None, self.control).and_then(scored);
        self.solution.best = self.problem.start.clone().and_then(scored).or_else(searched);
        self.lower_bound_to(f64::INFINITY);
    }

    /// Runs until the solver says that the gap is closed. It fails as `Infeasible` if the solver
    /// sees no solution left, and as `Stopped` or `TooLarge` at a limit.
    pub fn run(&mut self, mut model: Model, backend: Backend) -> Result<()> {
        if model.formulation == Formulation::Lifted {
            for cut in &self.problem.cuts {
                model.add_row(model.cut_row(cut), self.control)?;
            }
        }
        // `pure` can reach families that the candidates lack.
        self.claimed = sum_of_bounds(model.families.families.iter().map(|list| list[0].score));
        self.solution.bound = self.claimed;
        let dearest = model.columns.iter().map(|column| column.cost.abs()).fold(0.0, f64::max);
        self.distrust = DISTRUST
            + DISTRUST_SHARE * dearest * model.variables() as f64
            + optimality_tolerance(model.offset);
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
        ending
    }

    /// Adds cuts to the relaxation until none is found, and keeps those that end up tight.
    pub fn tighten(&mut self, model: &mut Arc<Model>) -> Result<()> {
        let first_cut = model.rows.len();
        let mut bounds: Vec<f64> = Vec::new();
        loop {
            let mut bound = f64::INFINITY;
            let point = Backend::for_relaxations().run(
                model,
                Task::Relaxation,
                &mut self.work_left,
                self.control,
                |report| {
                    if let Report::Bound { cost, .. } = report {
                        bound = model.offset - cost + model.rounding;
                    }
                },
            )?;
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
        let mut work_left = self.work_left;
        let last =
            backend.run(model, Task::Integer { start }, &mut work_left, self.control, |report| {
                match report {
                    Report::Bound { cost, nodes } => {
                        self.solution.nodes = self.solution.nodes.max(earlier_nodes + nodes);
                        self.lower_bound_to(model.offset - cost + model.rounding);
                    }
                    Report::Solution(point) => match model.read(&point) {
                        Ok(dag) => self.offer(model, dag),
                        Err(cycle) => cyclic.push((point, cycle)),
                    },
                    Report::Iterations(_) => {}
                }
            });
        self.work_left = work_left;
        let last = last?;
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
        let score = model.families.total(&dag).filter(|_| self.problem.knowledge.admits(&dag));
        if let Some(score) = score.filter(|&score| self.incumbent().is_none_or(|old| score > old)) {
            self.solution.best = Some((dag, score));
            self.lower_bound_to(f64::INFINITY);
        }
    }

    /// The bound never falls below the incumbent, which the model may have excluded.
    fn lower_bound_to(&mut self, bound: f64) {
        let incumbent = self.incumbent();
        self.claimed = self.claimed.min(bound).max(incumbent.unwrap_or(f64::NEG_INFINITY));
        self.solution.bound = self.solution.bound.min(self.claimed + self.distrust);
        self.control.report(Event::Search {
            incumbent,
            bound: Some(self.solution.bound),
            nodes: self.solution.nodes,
        });
    }

    fn incumbent(&self) -> Option<f64> {
        self.solution.best.as_ref().map(|best| best.1)
    }

    /// Half the tolerance is left for the order in which scores are summed.
    fn is_closed(&self, model: &Model) -> bool {
        let allowed = |score: f64| optimality_tolerance(score) / 2.0 + 2.0 * model.rounding;
        self.incumbent().is_some_and(|score| self.claimed - score <= allowed(score))
    }
}
