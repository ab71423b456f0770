//! The search of one connected problem: by branch-and-cut, by the DP, or by both in turns.
//!
//! Which of the two wins is hard to foresee, and the loser is often a thousand times slower. So they
//! take turns, measured in work and never in seconds, and share the incumbent.

use super::branch_and_cut::{self, Tree};
use super::cuts::Cut;
use super::dp::{self, Dp};
use super::families::Families;
use super::incumbent::Incumbent;
use super::orders::{Orders, Walk};
use super::problem::{Problem, Solution};
use super::scope::{Method, Scope};
use super::tuning::{AMPLE_MEMORY, turns};
use crate::graph::Dag;
use crate::run::{Control, Error, Event, Random, Result, Setting, Stop, message, seeded};

pub enum Ending {
    Done(Solution),
    Restart(Box<Restart>),
}

/// A search that is better begun again without the families that it has ruled out: the rest is
/// quicker to price, better scaled, and may fall into parts.
pub struct Restart {
    pub smaller: Problem,
    pub so_far: Solution,
    /// No graph that `smaller` lacks scores higher.
    pub ruled_out: f64,
}

enum Step {
    /// Local search, for this much work.
    Wander(u64),
    AttemptDp,
    SolveRoot,
    GrowTree,
    /// Restart without the families that alone cost more than the incumbent.
    Rescale,
    /// Neither method can go on within the limits.
    GiveUp(Stop),
}

pub fn take(scope: &Scope, problem: &Problem) -> Result<Ending> {
    let families = &Families::new(problem);
    let orders = &Orders::new(families);
    let mut run = Run::start(scope, families, orders)?;
    while run.goes_on() {
        match run.next_step() {
            Step::Wander(budget) => run.wander(budget),
            Step::AttemptDp => run.attempt_dp(),
            Step::GrowTree => run.grow_tree(),
            Step::GiveUp(stop) => run.give_up(stop),
            Step::Rescale => {
                let cutoff = run.incumbent.cutoff();
                return Ok(run.restart(|family| families.costs[family] < cutoff));
            }
            Step::SolveRoot => {
                let live = run.solve_root();
                let survivors = live.iter().filter(|&&live| live).count();
                if (survivors as f64) < turns::RESTART_SHARE * live.len() as f64 && run.goes_on() {
                    return Ok(run.restart(|family| live[family]));
                }
            }
        }
    }
    Ok(Ending::Done(run.into_solution()))
}

struct Run<'a> {
    scope: &'a Scope<'a>,
    families: &'a Families<'a>,
    orders: &'a Orders<'a>,
    dp: Option<Dp<'a>>,
    tree: Option<Tree<'a>>,
    incumbent: Incumbent,
    walk: Walk,
    /// The work that local search has had since the start.
    wandered: u64,
    /// The work of setting up and of the first graphs, which earns no method a turn.
    first_work: u64,
    /// The incumbent's cost when local search last ended.
    walked_cost: f64,
    random: Random,
    /// No solution below the cutoff costs less.
    bound: f64,
    ceiling: f64,
    stop: Option<Stop>,
    cuts: Vec<Cut>,
}

impl<'a> Run<'a> {
    fn start(scope: &'a Scope, families: &'a Families, orders: &'a Orders) -> Result<Self> {
        let problem = families.problem;
        let dp = new_dp(scope, families)?;
        let mut incumbent = Incumbent::none(families, scope.allowance);
        problem.start.iter().for_each(|start| incumbent.offer_graph(families, start));
        let order = problem.start.as_ref().and_then(Dag::topological_order);
        let order = order.unwrap_or_else(|| orders.greedy_order());
        let (walk, descent) = orders.descend(order, &mut incumbent, &scope.control);
        Ok(Self {
            scope,
            families,
            orders,
            dp,
            tree: None,
            walked_cost: incumbent.cost,
            incumbent,
            walk,
            wandered: 0,
            first_work: descent + turns::SETUP_PER_FAMILY * families.count() as u64,
            random: seeded(problem.seed, u64::MAX - 1),
            bound: 0.0,
            ceiling: families.ceiling(),
            stop: None,
            cuts: Vec::new(),
        })
    }

    /// Reports the state of the search, and says whether there is more to do.
    fn goes_on(&mut self) -> bool {
        let control = &self.scope.control;
        report(control, self.families, &self.incumbent, self.bound, self.nodes());
        let is_open = self.bound < self.incumbent.cutoff();
        let is_spent = (self.work_left() == 0).then_some(Stop::WorkLimit);
        self.stop = self.stop.or(control.stopped()).or(is_spent).filter(|_| is_open);
        is_open && self.stop.is_none()
    }

    fn spent(&self) -> u64 {
        self.first_work + self.wandered + self.work()
    }

    fn work_left(&self) -> u64 {
        self.scope.most_work.saturating_sub(self.spent())
    }

    /// Of the two methods that prove.
    fn work(&self) -> u64 {
        self.tree.as_ref().map_or(0, |tree| tree.work) + self.dp.as_ref().map_or(0, |dp| dp.work)
    }

    fn next_step(&self) -> Step {
        let work = self.work();
        let has_room = || {
            self.scope.method != Method::Dp
                && branch_and_cut::least_bytes(self.families) <= self.scope.control.memory_limit()
        };
        if self.is_badly_scaled() {
            Step::Rescale
        } else if work / turns::WANDER_DUE > self.wandered {
            Step::Wander((work / turns::WANDER_DONE - self.wandered).min(self.work_left()))
        } else if self.dp.as_ref().is_some_and(|dp| self.is_turn_of(dp)) {
            Step::AttemptDp
        } else if self.tree.is_some() {
            Step::GrowTree
        } else if has_room() {
            Step::SolveRoot
        } else if self.dp.as_ref().is_some_and(|dp| !self.can_afford(dp)) {
            Step::GiveUp(Stop::WorkLimit)
        } else {
            Step::GiveUp(Stop::MemoryLimit)
        }
    }

    /// The LP and local search take their tolerances from the dearest families.
    fn is_badly_scaled(&self) -> bool {
        let most = turns::WIDEST_RANGE * self.families.variables() as f64;
        self.ceiling > most * (self.incumbent.cost + 1.0)
    }

    /// An attempt that is cut short proves nothing.
    fn can_afford(&self, dp: &Dp) -> bool {
        dp.next_work().is_none_or(|next| next <= self.work_left())
    }

    fn is_turn_of(&self, dp: &Dp) -> bool {
        if !self.can_afford(dp) {
            return false;
        }
        if self.scope.method == Method::Dp || self.families.variables() <= dp::FEW_VARIABLES {
            return true;
        }
        let root_work = turns::ROOT_WORK_PER_FAMILY * self.families.count() as u64;
        let tree_work = self.tree.as_ref().map_or(root_work, |tree| tree.work);
        let allowed = dp_share(self.families) * self.promise_of(dp) * tree_work as f64;
        dp.next_work().is_some_and(|next| (dp.work + next) as f64 <= allowed)
    }

    /// What multiplies the DP's share: more if its gap, falling as it last fell, nears the tree's.
    /// Before there is a tree, more the faster that it fell.
    fn promise_of(&self, dp: &Dp) -> f64 {
        if dp.earlier_bound <= 0.0 {
            return 1.0;
        }
        let gap = |bound: f64| self.incumbent.cutoff() - bound;
        let fall = gap(dp.earlier_bound) / gap(dp.bound);
        let promise = match &self.tree {
            Some(tree) => fall * turns::EVEN_GAPS * gap(tree.bound()) / gap(dp.bound),
            None => (fall / turns::USUAL_FALL).max(1.0),
        };
        promise.powi(2).min(turns::MOST_PROMISE).max(turns::MOST_PROMISE.recip())
    }

    fn wander(&mut self, budget: u64) {
        self.improve(budget);
        self.wandered += budget;
    }

    /// Search over orders and re-solves of neighbourhoods take turns, from the best graph if
    /// another method has found one since.
    fn improve(&mut self, budget: u64) {
        let Self { orders, walk, incumbent, random, scope, .. } = self;
        if let Some((dag, _)) =
            incumbent.best.as_ref().filter(|_| incumbent.cost < self.walked_cost)
        {
            orders.follow(walk, dag);
        }
        let turn = budget / turns::LOCAL_TURNS;
        let mending = (turns::MENDING_SHARE * turn as f64) as u64;
        for _ in 0..turns::LOCAL_TURNS {
            orders.wander(walk, turn - mending, incumbent, random, &scope.control);
            orders.mend(walk, mending, incumbent, random, &scope.control);
        }
        self.walked_cost = incumbent.cost;
    }

    /// Fixing needs a good incumbent, and so does a run that can prove nothing.
    fn improve_at_first(&mut self) {
        if self.families.problem.floor == f64::NEG_INFINITY {
            let wanted = turns::FIRST_WANDER_PER_FAMILY * self.families.count() as u64;
            let budget = wanted.min(self.work_left() / 2);
            self.improve(budget);
            self.first_work += budget;
        }
    }

    fn attempt_dp(&mut self) {
        let Some(dp) = &mut self.dp else { return };
        self.stop = dp.attempt(&mut self.incumbent, &self.scope.control);
        self.bound = self.bound.max(dp.bound);
    }

    /// Returns, by family, whether a better solution than the incumbent may use it.
    fn solve_root(&mut self) -> Vec<bool> {
        self.improve_at_first();
        let (families, control, known) = (self.families, &self.scope.control, self.bound);
        let tree = Tree::new(families, self.orders, &self.incumbent);
        let tree = tree.recorded_by(self.scope.recorder).with_data(self.scope.data.as_ref());
        // A long root would keep a promising DP waiting, and the many solves with a floor are easy.
        let is_alone = self.dp.is_none() || dp_share(families) < turns::SHARE_THAT_HURRIES;
        let is_thorough = is_alone && families.problem.floor == f64::NEG_INFINITY;
        let most_work = self.work_left();
        let tree = self.tree.insert(tree.thorough(is_thorough));
        let root = tree.solve_root(&mut self.incumbent, most_work, control, |incumbent, bound| {
            report(control, families, incumbent, bound.max(known), 1);
        });
        (self.cuts, self.bound) = (root.cuts, known.max(tree.bound()));
        root.live
    }

    fn grow_tree(&mut self) {
        let most_work = self.work_left();
        let Some(tree) = &mut self.tree else { return };
        self.stop = tree.grow(&mut self.incumbent, most_work, &self.scope.control);
        self.bound = self.bound.max(tree.bound());
    }

    fn give_up(&mut self, stop: Stop) {
        self.improve_at_first();
        self.stop = Some(stop);
    }

    /// `is_live` must pass every family of each solution below the cutoff.
    fn restart(self, is_live: impl Fn(usize) -> bool) -> Ending {
        let mut numbers = 0..;
        let mut smaller = self.families.problem.narrowed(|child, _| {
            numbers.next().is_some_and(|family| {
                is_live(family) || self.incumbent.choice.get(child) == Some(&family)
            })
        });
        smaller.start = self.incumbent.best.as_ref().map(|(dag, _)| dag.clone());
        if self.tree.is_some() {
            smaller.cuts = self.cuts.clone();
        }
        let ruled_out = self.incumbent.score_bound(self.families, f64::INFINITY);
        Ending::Restart(Box::new(Restart { smaller, ruled_out, so_far: self.into_solution() }))
    }

    fn nodes(&self) -> u64 {
        self.tree.as_ref().map_or(0, |tree| tree.nodes)
    }

    fn into_solution(self) -> Solution {
        let (bound, nodes) = (self.incumbent.score_bound(self.families, self.bound), self.nodes());
        let work = self.spent();
        if let Some(recorder) = self.scope.recorder {
            let by_tree = self.tree.as_ref().map_or(0.0, Tree::bound);
            let dp = self.dp.filter(|dp| dp.bound.min(self.incumbent.cutoff()) > by_tree);
            recorder.conclude(bound, dp.as_ref().map(|dp| &dp.proof[..]));
        }
        Solution { best: self.incumbent.best, bound, stop: self.stop, nodes, work, cuts: self.cuts }
    }
}

fn new_dp<'a>(scope: &Scope, families: &'a Families) -> Result<Option<Dp<'a>>> {
    let memory = scope.control.memory_limit();
    match scope.method {
        Method::BranchAndCut => Ok(None),
        Method::Both => Ok(Dp::new(families, (memory / 4 * 3).min(AMPLE_MEMORY))),
        Method::Dp if families.variables() > dp::MOST_VARIABLES => Err(Error::too_large(message!(
            "the DP takes at most {} connected variables, and here are {}: use {}",
            dp::MOST_VARIABLES,
            families.variables(),
            Setting::Solver.to("auto")
        ))),
        Method::Dp => Ok(Dp::new(families, memory)),
    }
}

/// The DP's work for each unit of the tree's. The LP is weakest, and the DP no worse off, where each
/// variable has many families.
fn dp_share(families: &Families) -> f64 {
    let variables = families.variables() as f64;
    let for_size = turns::SHARE_PER_VARIABLE.powf(variables - turns::EVEN_VARIABLES);
    families.count() as f64 / variables / turns::EVEN_DENSITY * for_size.min(turns::MOST_SHARE)
}

fn report(control: &Control, families: &Families, incumbent: &Incumbent, bound: f64, nodes: u64) {
    let bound = Some(incumbent.score_bound(families, bound));
    control.report(Event::Search { incumbent: incumbent.score(), bound, nodes });
}
