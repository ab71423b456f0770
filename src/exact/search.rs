//! The native solver: split the problem into parts, and give each to branch-and-cut, to the DP, or
//! to both in turns.
//!
//! Which of the two wins is hard to foresee, and the loser is often a thousand times slower. So they
//! take turns, measured in work and never in seconds, and share the incumbent.

use super::branch_and_cut::Tree;
use super::dp::{self, Dp};
use super::families::{Families, Incumbent};
use super::orders::{Orders, Walk};
use super::parts::{self, Part};
use super::{AMPLE_MEMORY, Cut, Problem, Solution};
use crate::graph::Dag;
use crate::knob;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, Error, Event, Random, Result, Stop, seeded};
use itertools::Itertools;

/// The share of a proof's tolerance by which a node may be pruned early, to close ties.
const PRUNING_SHARE: f64 = 0.02;
/// What the problem's copies, flat arrays and lists come to for each family.
const BYTES_PER_FAMILY: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Both,
    BranchAndCut,
    Dp,
}

pub fn solve(problem: &Problem, method: Method, control: &Control) -> Result<Solution> {
    if method == Method::Dp && !problem.rows.is_empty() {
        return Err(Error::usage("the DP cannot rank classes: use --solver auto"));
    }
    let lists = problem.candidates.families.iter();
    let best: f64 = lists.clone().filter_map(|list| list.first()).map(|family| family.score).sum();
    let worst: f64 = lists.filter_map(|list| list.last()).map(|family| family.score).sum();
    // The optimum lies between the two, so it is at least this far from 0.
    let size = worst.max(-best).max(0.0);
    let tolerance = PRUNING_SHARE * optimality_tolerance(size);
    let memory =
        control.memory_limit().saturating_sub(BYTES_PER_FAMILY * problem.candidates.count());
    Search { method, tolerance, control: control.clone().with_memory_limit(memory) }.solve(problem)
}

struct Search {
    method: Method,
    tolerance: f64,
    control: Control,
}

impl Search {
    fn solve(&self, problem: &Problem) -> Result<Solution> {
        if problem.candidates.families.iter().any(Vec::is_empty) {
            return Ok(Solution::infeasible());
        }
        match parts::split(problem) {
            Some(parts) => self.solve_parts(problem, &parts),
            None => self.solve_connected(problem),
        }
    }

    fn solve_parts(&self, problem: &Problem, parts: &[Part]) -> Result<Solution> {
        if parts.iter().any(|part| part.problem.candidates.families.iter().any(Vec::is_empty)) {
            return Ok(Solution::infeasible());
        }
        let ideal =
            |part: &Part| part.problem.candidates.families.iter().map(|list| list[0].score).sum();
        let mut bounds: Vec<f64> = parts.iter().map(ideal).collect();
        let start = |part: &Part| part.problem.feasible_score(part.problem.start.as_ref()?);
        let mut scores = parts.iter().map(start).collect_vec();
        let mut dag = Dag::empty(problem.variables());
        let mut whole = Solution::infeasible();
        for (number, part) in parts.iter().enumerate() {
            (bounds[number], scores[number]) = (0.0, Some(0.0));
            let others = (scores.iter().copied().sum(), bounds.iter().sum(), whole.nodes);
            let tolerance = self.tolerance * part.members.len() as f64 / problem.variables() as f64;
            let solution = self.nested(tolerance, others).solve_connected(&part.problem)?;
            if solution.best.is_none() && solution.stop.is_none() {
                return Ok(Solution::infeasible());
            }
            (bounds[number], scores[number]) = (solution.bound, solution.score());
            solution.best.iter().for_each(|(graph, _)| part.embed(problem, graph, &mut dag));
            whole.cuts.extend(
                solution.cuts.iter().filter_map(|cut| cut.renumbered(|v| Some(part.members[v]))),
            );
            whole.nodes += solution.nodes;
            whole.stop = whole.stop.or(solution.stop);
        }
        if scores.iter().all(Option::is_some) {
            let score = problem
                .feasible_score(&dag)
                .ok_or_else(|| Error::internal("the parts do not fit together"))?;
            whole.best = Some((dag, score));
        }
        Ok(Solution { bound: bounds.iter().sum(), ..whole })
    }

    /// The search of a part, whose reports count in the others' score, bound and nodes.
    fn nested(&self, tolerance: f64, (score, ceiling, done): (Option<f64>, f64, u64)) -> Self {
        let outer = self.control.clone();
        let control = self.control.silent().with_listener(move |event| {
            if let Event::Search { incumbent, bound, nodes } = event {
                let incumbent = incumbent.zip(score).map(|(own, others)| own + others);
                outer.report(Event::Search {
                    incumbent,
                    bound: bound.map(|own| own + ceiling),
                    nodes: nodes + done,
                });
            }
        });
        Self { method: self.method, tolerance, control }
    }

    fn solve_connected(&self, problem: &Problem) -> Result<Solution> {
        let families = &Families::new(problem);
        let orders = &Orders::new(families);
        let mut run = Run::start(self, families, orders);
        let memory = self.control.memory_limit();
        let dp = match self.method {
            Method::BranchAndCut => None,
            Method::Both => Dp::new(families, run.tolerance, (memory / 4 * 3).min(AMPLE_MEMORY)),
            Method::Dp if families.variables() > dp::MOST_VARIABLES => {
                return Err(Error::too_large(format!(
                    "the DP takes at most {} connected variables, and here are {}: use --solver auto",
                    dp::MOST_VARIABLES,
                    families.variables()
                )));
            }
            Method::Dp => Dp::new(families, run.tolerance, memory),
        };
        run.take_turns(dp)?;
        let bound = families.ideal - run.bound.min(run.cutoff());
        Ok(match (run.incumbent.best, run.stop) {
            (None, None) => Solution { nodes: run.nodes, ..Solution::infeasible() },
            (best, stop) => Solution { best, bound, stop, nodes: run.nodes, cuts: run.cuts },
        })
    }
}

/// The search of one connected problem.
struct Run<'a> {
    search: &'a Search,
    families: &'a Families<'a>,
    orders: &'a Orders<'a>,
    tolerance: f64,
    incumbent: Incumbent,
    walk: Walk,
    random: Random,
    bound: f64,
    stop: Option<Stop>,
    nodes: u64,
    cuts: Vec<Cut>,
}

impl<'a> Run<'a> {
    fn start(search: &'a Search, families: &'a Families, orders: &'a Orders) -> Self {
        let problem = families.problem;
        let mut incumbent = Incumbent::none(families);
        problem.start.iter().for_each(|start| incumbent.offer_graph(families, start));
        let order = problem.start.as_ref().and_then(Dag::topological_order);
        let (walk, _) = orders.descend(
            order.unwrap_or_else(|| orders.greedy_order()),
            &mut incumbent,
            &search.control,
        );
        // Below this, rounding alone would keep tied nodes open.
        let tolerance = search.tolerance.max(1e-13 * incumbent.cost);
        let random = seeded(problem.seed, u64::MAX - 1);
        Self {
            search,
            families,
            orders,
            tolerance,
            incumbent,
            walk,
            random,
            bound: 0.0,
            stop: None,
            nodes: 0,
            cuts: Vec::new(),
        }
    }

    fn cutoff(&self) -> f64 {
        self.incumbent.cost - self.tolerance
    }

    /// Takes in a new bound, and says whether there is more to do.
    fn goes_on(&mut self, bound: f64) -> bool {
        self.bound = self.bound.max(bound);
        report(&self.search.control, self.families, &self.incumbent, self.bound, self.nodes);
        let open = self.bound < self.cutoff();
        self.stop = self.stop.or(self.search.control.stopped()).filter(|_| open);
        open && self.stop.is_none()
    }

    fn wander(&mut self, budget: u64) {
        let before = self.incumbent.cost;
        self.orders.wander(
            &mut self.walk,
            budget,
            &mut self.incumbent,
            &mut self.random,
            &self.search.control,
        );
        if knob!("log", 0.0) > 0.0 && self.incumbent.cost < before {
            eprintln!("{:.3} wander {:.3}", self.search.control.elapsed(), self.incumbent.cost);
        }
    }

    fn take_turns(&mut self, mut dp: Option<Dp>) -> Result<()> {
        let (families, control) = (self.families, &self.search.control);
        let mut tree: Option<Tree> = None;
        let mut wandered = 0;
        // The LP is weakest, and the DP no worse off, where each variable has many families.
        let variables = families.variables() as f64;
        let dp_share = knob!("share", 1.0)
            * (families.count() as f64 / variables / 60.0)
            * 0.8f64.powf(variables - 32.0).min(8.0);
        let mut bound = 0.0;
        while self.goes_on(bound) {
            let tree_work = tree
                .as_ref()
                .map_or(knob!("head", 4000.0) as u64 * families.count() as u64, |tree| tree.work);
            let work =
                tree.as_ref().map_or(0, |tree| tree.work) + dp.as_ref().map_or(0, |dp| dp.work);
            let is_due = |dp: &&mut Dp| {
                let is_cheap = |next: u64| (dp.work + next) as f64 <= dp_share * tree_work as f64;
                self.search.method == Method::Dp
                    || families.variables() <= dp::FEW_VARIABLES
                    || dp.next_work().is_some_and(is_cheap)
            };
            if work / knob!("wander", 12.0) as u64 > wandered {
                let budget = work / (knob!("wander", 12.0) as u64 - 2) - wandered;
                self.wander(budget);
                wandered += budget;
            } else if let Some(dp) = dp.as_mut().filter(is_due) {
                self.stop = dp.attempt(&mut self.incumbent, control);
                bound = dp.bound;
            } else if self.search.method == Method::Dp {
                self.stop = Some(Stop::MemoryLimit);
            } else if let Some(tree) = &mut tree {
                let before = tree.nodes;
                self.stop = tree.grow(&mut self.incumbent, control);
                self.nodes += tree.nodes - before;
                bound = tree.bound();
                if knob!("log", 0.0) > 0.0 && tree.nodes.ilog2() != before.ilog2() {
                    eprintln!(
                        "{:.3} nodes {} work {} bound {bound:.3} inc {:.3}",
                        control.elapsed(),
                        tree.nodes,
                        tree.work / 1000000,
                        self.incumbent.cost
                    );
                }
            } else {
                if families.problem.start.is_none() {
                    self.wander(knob!("first", 300.0) as u64 * families.count() as u64);
                }
                let tree =
                    tree.insert(Tree::new(families, self.orders, &self.incumbent, self.tolerance));
                let floor = self.bound;
                let root = tree.solve_root(&mut self.incumbent, control, |incumbent, bound| {
                    report(control, families, incumbent, bound.max(floor), 1);
                });
                (self.nodes, self.cuts, bound) = (1, root.cuts, tree.bound());
                let survivors = root.live.iter().filter(|&&live| live).count();
                if self.goes_on(bound)
                    && (survivors as f64) < knob!("restart", 0.6) * families.count() as f64
                {
                    return self.restart(&root.live);
                }
            }
        }
        Ok(())
    }

    /// Solves the problem anew without the families that the root ruled out: it is quicker to
    /// price, and may fall into parts.
    fn restart(&mut self, live: &[bool]) -> Result<()> {
        let problem = self.families.problem;
        let start = self.incumbent.best.as_ref().map(|(dag, _)| dag.clone());
        let mut live = live.iter();
        let candidates = problem.candidates.filtered(|child, family| {
            live.next() == Some(&true)
                || start.as_ref().is_some_and(|dag| *dag.parents(child) == family.parents)
        });
        let (knowledge, rows, cuts) =
            (problem.knowledge.clone(), problem.rows.clone(), self.cuts.clone());
        let smaller = Problem { candidates, knowledge, rows, start, cuts, seed: problem.seed };
        let solution = self
            .search
            .nested(self.search.tolerance, (Some(0.0), 0.0, self.nodes))
            .solve(&smaller)?;
        solution.best.iter().for_each(|(dag, _)| self.incumbent.offer_graph(self.families, dag));
        self.nodes += solution.nodes;
        self.stop = solution.stop;
        self.goes_on(if solution.stop.is_none() {
            f64::INFINITY
        } else {
            self.families.ideal - solution.bound
        });
        Ok(())
    }
}

fn report(control: &Control, families: &Families, incumbent: &Incumbent, bound: f64, nodes: u64) {
    let bound = Some(families.ideal - bound.min(incumbent.cost));
    control.report(Event::Search { incumbent: incumbent.score(), bound, nodes });
}
