//! The search: orders with no limit; then an exact solve with no limit if that is within reach, and
//! otherwise at the best graph's own limit, raised for as long as searching on from the optimum gains.

use super::budget::Budget;
use crate::data::Table;
use crate::exact::model::Formulation;
use crate::exact::{self, Problem};
use crate::graph::{Dag, VarSet};
use crate::heuristic;
use crate::outcome::Gap;
use crate::run::{Control, Note, Result, Stop};
use crate::score::{self, Candidates, Request};
use crate::task::plan::{Plan, Source};
use crate::task::prepare::{self, Prepared, orders, score_of};
use crate::task::solve::{self, Solved};
use crate::task::unlisted;
use std::time::Duration;

/// A lower limit is proved only where the budget allows no more.
const LEAST_LIMIT: usize = 3;
const SMALL_VARIABLES: usize = 12;
const SMALL_ROWS: usize = 10_000;
/// Each stage's share of the work or the time that is left.
const ORDERS_SHARE: f64 = 0.3;
/// That search's first pass over the variables may take this much, and what it overruns is made good.
const FIRST_PASS_SHARE: f64 = 0.75;
const UNLIMITED_SHARE: f64 = 0.45;
const LISTING_SHARE: f64 = 0.5;
const SOLVER_SHARE: f64 = 0.9;
/// A proof below the least limit says little of a graph with more parents.
const TOKEN_SHARE: f64 = 0.2;
const ONWARD_SHARE: f64 = 0.6;
/// Searching on from an optimum gets this part of the work so far, so that easy tables stay quick.
const ONWARD_PART: u64 = 3;
/// Counting the cells of one set takes at least this work, and more for each row.
const WORK_PER_SET: f64 = 100.0;
const WORK_PER_ROW: f64 = 0.5;
/// No table lists the terms of a weight that is a fraction.
const WORK_PER_WEIGHED_ROW: f64 = 12.0;
const GRACE: Duration = Duration::from_millis(250);

pub struct Rounds<'a> {
    pub table: &'a Table,
    pub plan: &'a Plan,
    pub control: &'a Control,
    pub budget: Budget,
    /// The best graph seen, with its score.
    pub best: Option<(Dag, f64)>,
    /// The solve at the highest limit so far.
    pub solved: Option<Solved<'a>>,
    /// A bound for the plan's own limit, where that could not be listed.
    pub unlisted: Option<f64>,
    /// What the first search over orders had to say.
    pub notes: Vec<Note>,
    pub scoring_seconds: f64,
    pub started: f64,
    given_start: Option<Dag>,
    has_tried_unlimited: bool,
    /// Whether the user's own memory limit ended the last listing.
    pub lacks_memory: bool,
}

pub fn most_parents(dag: &Dag) -> usize {
    dag.families().map(|(_, parents)| parents.len()).max().unwrap_or(0)
}

/// Whether the table is proved with no limit, whatever that takes.
pub fn is_small(table: &Table, plan: &Plan) -> bool {
    may_go_unlimited(plan) && varying(table) <= SMALL_VARIABLES && table.rows() <= SMALL_ROWS
}

/// The pure model grows with every set within the limit, pruned or not.
fn may_go_unlimited(plan: &Plan) -> bool {
    plan.formulation != Formulation::Pure
}

fn varying(table: &Table) -> usize {
    table.columns.iter().filter(|column| !column.is_constant()).count()
}

impl<'a> Rounds<'a> {
    pub fn run(
        table: &'a Table,
        plan: &'a Plan,
        start: Option<&Dag>,
        budget: Budget,
        control: &'a Control,
    ) -> Result<Self> {
        solve::check(Source::Table(table), plan)?;
        let mut rounds = Self {
            table,
            plan,
            control,
            budget,
            best: None,
            solved: None,
            unlisted: None,
            notes: Vec::new(),
            has_tried_unlimited: false,
            lacks_memory: false,
            scoring_seconds: 0.0,
            started: control.elapsed(),
            given_start: prepare::given_start(Source::Table(table), plan, control)?,
        };
        let is_owed = rounds.is_owed();
        if !is_owed {
            rounds.begin(start)?;
        }
        let mut listed = rounds.list_unlimited()?;
        if listed.is_none() {
            if is_owed {
                rounds.begin(start)?;
            }
            listed = rounds.list()?;
        }
        while let Some(candidates) = listed {
            let wanted = rounds.wanted_limit();
            let is_proved = rounds.solve(candidates)?;
            if is_proved && rounds.limit() == Some(plan.max_parents) {
                break;
            }
            rounds.search_on(is_proved && rounds.covers(wanted.min(LEAST_LIMIT)))?;
            let rises = is_proved && rounds.covers(wanted) && !rounds.covers(rounds.needed_limit());
            listed = if rises { rounds.list()? } else { None };
        }
        rounds.use_spare_time()?;
        Ok(rounds)
    }

    /// Unless the best graph is proved, or has a bound for the plan's own limit. A time limit takes
    /// the place of `work`.
    pub fn bound_unlisted(&mut self, work: u64) {
        let Self { table, plan, control, .. } = *self;
        let is_finished = self.solved.as_ref().is_some_and(|solved| solved.solution.stop.is_none());
        if is_finished && self.covers(self.needed_limit()) || self.limit() == Some(plan.max_parents)
        {
            return;
        }
        let limits = &self.budget.with_memory(table, &control.share_of_time(SOLVER_SHARE));
        let work = if self.budget.whole.is_some() { work } else { self.budget.share(1.0, limits) };
        let Some(bound) = unlisted::bound(table, plan, work, limits) else { return };
        self.budget.spent += bound.work;
        self.unlisted = Some(bound.score);
    }

    /// The limit of the last solve, if there was one.
    pub fn limit(&self) -> Option<Option<usize>> {
        self.solved.as_ref().map(|solved| solved.limit)
    }

    /// Whether the last solve took in graphs with this many parents.
    pub fn covers(&self, parents: usize) -> bool {
        self.limit().is_some_and(|limit| limit.is_none_or(|limit| parents <= limit))
    }

    pub fn needed_limit(&self) -> usize {
        self.best.as_ref().map_or(0, |(dag, _)| most_parents(dag))
    }

    fn wanted_limit(&self) -> usize {
        self.needed_limit().max(LEAST_LIMIT).min(self.plan.max_parents.unwrap_or(usize::MAX))
    }

    /// A limit under which some graph is known to keep the knowledge.
    fn feasible_limit(&self) -> usize {
        let required = |(child, parents): (usize, &VarSet)| {
            parents
                .iter()
                .filter(|&parent| self.plan.knowledge.requires_edge(parent, child))
                .count()
        };
        self.best.iter().flat_map(|(dag, _)| dag.families()).map(required).max().unwrap_or(0)
    }

    /// Whether the proof with no limit is owed, so that no budget applies.
    fn is_owed(&self) -> bool {
        is_small(self.table, self.plan) && self.budget.whole.is_some()
    }

    fn is_analysed(&self) -> bool {
        self.plan.top.is_some() || self.plan.edge_support
    }

    /// A gain within a proof's tolerance is rounding, and no reason to leave a graph.
    fn offer(&mut self, graph: Option<(Dag, f64)>) {
        let known = self.best.as_ref().map(|best| best.1);
        let gains = |(_, score): &(Dag, f64)| !Gap::new(known, *score).is_closed();
        self.best = graph.filter(gains).or(self.best.take());
    }

    /// Finds a first graph. With the usual budget and no start, that is by the very search of
    /// `learn --algorithm orders`.
    fn begin(&mut self, start: Option<&Dag>) -> Result<()> {
        let Self { table, plan, control, .. } = *self;
        let scored = |dag: Option<&Dag>| {
            let dag = dag.filter(|dag| solve::is_legal(dag, plan))?;
            let score = score_of(Source::Table(table), plan, dag)?;
            score.is_finite().then(|| (dag.clone(), score))
        };
        self.best = scored(start);
        if self.best.is_none() {
            let work =
                |share| self.budget.whole.map_or(u64::MAX, |_| self.budget.share(share, control));
            let (usual, mut options) =
                (work(ORDERS_SHARE), orders(plan).within(work(FIRST_PASS_SHARE)));
            options.most_work = options.most_work.min(usual);
            // An owed proof comes first, so an interrupt must not leave it with no search at all.
            let limits = match self.is_owed() {
                true => control.with_grace(GRACE),
                false => control.share_of_time(ORDERS_SHARE),
            };
            let found = heuristic::learn(table, &plan.knowledge, &options, &limits)?;
            self.budget.spent += found.stats.work;
            // On a long table a proof may cost less than that first pass did.
            self.budget.extend(found.stats.work.saturating_sub(usual));
            (self.best, self.notes) = (found.dag.zip(found.score), found.notes);
        }
        self.offer(scored(self.given_start.as_ref()));
        Ok(())
    }

    /// From the optimum within the limit, or from the best graph if there is no such start.
    fn search_on(&mut self, is_good_start: bool) -> Result<()> {
        let Self { plan, control, .. } = *self;
        let optimum = self
            .solved
            .as_ref()
            .and_then(|solved| solved.solution.best.as_ref())
            .filter(|_| is_good_start);
        let Some((start, _)) = optimum.or(self.best.as_ref()) else { return Ok(()) };
        let most_work =
            self.budget.share(ONWARD_SHARE, control).min(self.budget.spent / ONWARD_PART);
        let (utmost_work, start) = (Some(self.budget.share(1.0, control)), Some(start.clone()));
        self.search(heuristic::Options { most_work, utmost_work, start, ..orders(plan) })
    }

    /// Where no proof is to be had, the rest of a time limit can still find a better graph.
    fn use_spare_time(&mut self) -> Result<()> {
        if self.budget.whole.is_some() || self.is_analysed() || self.covers(self.needed_limit()) {
            return Ok(());
        }
        let start = self.best.as_ref().map(|(dag, _)| dag.clone());
        self.search(heuristic::Options { uses_spare_time: true, start, ..orders(self.plan) })
    }

    fn search(&mut self, options: heuristic::Options) -> Result<()> {
        let Self { table, plan, control, .. } = *self;
        if options.most_work == 0 || control.stopped().is_some() {
            return Ok(());
        }
        let found = heuristic::learn(table, &plan.knowledge, &options, &control.silent())?;
        self.budget.spent += found.stats.work;
        self.offer(found.dag.zip(found.score));
        Ok(())
    }

    /// Regressions are listed by bounds that see for themselves how far they will get. Counting has
    /// weak bounds, and visits nearly every set.
    fn list_unlimited(&mut self) -> Result<Option<Candidates>> {
        let Self { table, plan, control, .. } = *self;
        if self.is_owed() {
            return self.listed(plan.max_parents, u64::MAX, 1.0);
        }
        let (variables, work) = (varying(table), self.budget.to_list(UNLIMITED_SHARE, control));
        let sets = score::family_count(variables, plan.max_parents) / variables.max(1) as f64;
        let mut weights = table.design.weights.iter().flat_map(|weights| &weights.of_row);
        let is_weighed = weights.any(|weight| weight.fract() != 0.0);
        let per_row = if is_weighed { WORK_PER_WEIGHED_ROW } else { WORK_PER_ROW };
        let is_hopeless = plan.function.score.definition().visits_rows
            && sets * (WORK_PER_SET + per_row * table.rows() as f64) > work as f64;
        if is_hopeless || !may_go_unlimited(plan) {
            return Ok(None);
        }
        self.has_tried_unlimited = true;
        self.listed(plan.max_parents, work, UNLIMITED_SHARE)
    }

    /// At the limit that the best graph calls for. Failing that, at each lower one in turn for as long
    /// as they fit: each costs several times all those below it.
    fn list(&mut self) -> Result<Option<Candidates>> {
        let wanted = self.wanted_limit();
        let is_whole =
            wanted + 1 >= self.table.variables() || Some(wanted) == self.plan.max_parents;
        if !is_whole || !self.has_tried_unlimited {
            let limit = if is_whole { self.plan.max_parents } else { Some(wanted) };
            let work = self.budget.to_list(LISTING_SHARE, self.control);
            if let Some(listed) = self.listed(limit, work, LISTING_SHARE)? {
                return Ok(Some(listed));
            }
        }
        let solved = self.limit().flatten().unwrap_or(0);
        let mut highest = None;
        for limit in self.feasible_limit().max(solved + 1)..wanted.min(self.table.variables() - 1) {
            let work = self.budget.to_list(LISTING_SHARE, self.control);
            let Some(listed) = self.listed(Some(limit), work, LISTING_SHARE)? else { break };
            highest = Some(listed);
        }
        Ok(highest)
    }

    fn listed(
        &mut self,
        max_parents: Option<usize>,
        work: u64,
        share_of_time: f64,
    ) -> Result<Option<Candidates>> {
        let Self { table, plan, control, .. } = *self;
        if work == 0 || control.stopped().is_some() {
            return Ok(None);
        }
        let request = Request { max_parents, most_work: Some(work), ..prepare::request(plan) };
        let limits = self.budget.with_memory(table, &control.share_of_time(share_of_time));
        let started = control.elapsed();
        let candidates = score::score_families(table, &request, &limits)?;
        self.scoring_seconds += control.elapsed() - started;
        self.budget.spent += candidates.work;
        self.lacks_memory = candidates.cut_short == Some(Stop::MemoryLimit)
            && limits.memory_limit() == control.memory_limit();
        Ok(Some(candidates).filter(|candidates| candidates.cut_short.is_none()))
    }

    /// Says whether the optimum of these candidates was proved.
    fn solve(&mut self, candidates: Candidates) -> Result<bool> {
        let Self { table, plan, control, .. } = *self;
        self.solved = None;
        let limit = candidates.origin.as_ref().and_then(|origin| origin.max_parents);
        let problem = Problem { seed: plan.seed, ..Problem::new(&candidates, &plan.knowledge) };
        drop(candidates);
        let mut prepared = Prepared::new(problem, self.given_start.clone(), control);
        let problem = &mut prepared.problem;
        let own = self.best.as_ref().and_then(|(dag, _)| exact::repair(problem, dag, control));
        let score = |dag: &Option<Dag>| problem.feasible_score(dag.as_ref()?);
        if score(&own) > score(&problem.start) {
            problem.start = own;
        }
        let is_budgeted = self.budget.whole.is_some() && !self.is_owed();
        let is_token = limit.is_some_and(|limit| limit < self.needed_limit().min(LEAST_LIMIT))
            && !self.is_analysed()
            && plan.certificate.is_none();
        let share = if is_token { TOKEN_SHARE } else { SOLVER_SHARE };
        problem.most_work = is_budgeted.then(|| self.budget.share(share, control));

        let limits = self.budget.with_memory(table, &control.share_of_time(share));
        let mut solved = Solved::search(Source::Table(table), plan, limit, prepared, &limits)?;
        let solution = &mut solved.solution;
        if solution.stop == Some(Stop::MemoryLimit)
            && limits.memory_limit() < control.memory_limit()
        {
            solution.stop = Some(self.budget.ending());
        }
        self.budget.spent += solution.work;
        let is_finished = solution.stop.is_none();
        let (dag, score) = solution.best.clone().unzip();
        // The proved graph is preferred to one that ties with it.
        let ties = |best: &(Dag, f64)| Gap::new(score, best.1).is_closed();
        self.best = self.best.take().filter(|best| !ties(best)).or(dag.zip(score));
        self.solved = Some(solved);
        Ok(is_finished)
    }
}
