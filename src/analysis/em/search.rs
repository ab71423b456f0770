//! The rounds and the starts.

use super::judge::{GRACE, Judge, Judged, steps};
use super::starts::{self, Change};
use crate::analysis::budget::Budget;
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::network::Gaps;
use crate::outcome::{Found, Gap, Status};
use crate::run::{Control, Error, Event, Result};
use std::rc::Rc;

/// The most rounds from one start.
const MAX_ROUNDS: usize = 10;
/// The starts that are made from the best graph so far.
const RESTARTS: [Change; 4] = [Change::Loosen, Change::Thin, Change::Loosen, Change::Thin];
/// The share of the work or the time left that one round's learner may take.
const ROUND_SHARE: f64 = 0.25;
/// The first takes more: on a wide table its graph may be the only one.
const FIRST_SHARE: f64 = 0.45;
/// The shares of the work left for a round's steps of EM, and for a long table's sample.
const STEPS_SHARE: f64 = 0.15;
const SAMPLE_SHARE: f64 = 0.3;
/// The share of all work that the climbs leave for the best graph's parameters.
const SETTLING_SHARE: f64 = 0.1;

/// The maximising step: a graph for a table without gaps, from any graph so far, within so much work.
pub type Learner<'a> = dyn Fn(&Table, Option<&Dag>, Option<u64>, &Control) -> Result<Found> + 'a;

/// The best graph found, and how the search went.
pub struct Ending {
    /// As the learner gave it, for a completed table.
    pub best: Found,
    /// `None` if a limit came before even the first graph was fitted.
    pub judged: Option<Judged>,
    pub rounds: usize,
    pub starts: usize,
    /// Whether every climb ended by itself, at a class seen before or one that was no better.
    pub converged: bool,
    /// The limit that ended the search, or one of its rounds. The budget of work is none.
    pub cut_short: Option<Status>,
}

pub fn search(judge: Judge, learner: &Learner, control: &Control) -> Result<Ending> {
    let budget = &Budget::new(judge.budget.share(1.0 - SETTLING_SHARE));
    let mut search = Search {
        judge: Judge { budget, ..judge },
        learner,
        control,
        classes: Vec::new(),
        first: None,
        best: None,
        rounds: 0,
        starts: 0,
        converged: true,
        cut_short: None,
    };
    let ended = search.all_starts();
    judge.budget.spend(budget.spent());
    let Search { first, best, rounds, starts, converged, cut_short, .. } = search;
    let (best, judged) = match (ended, best, first) {
        (Err(error), _, None) => return Err(error),
        (Err(error), ..) if control.stopped().is_none() => return Err(error),
        (_, Some((best, judged)), _) => {
            (best, Some(judge.settled(Rc::unwrap_or_clone(judged), control)))
        }
        (_, None, first) => (first.ok_or_else(|| Error::internal("EM found no graph"))?, None),
    };
    let cut_short = control.stopped().map(Status::from).or(cut_short);
    let converged = converged && cut_short.is_none();
    Ok(Ending { best, judged, rounds, starts, converged, cut_short })
}

struct Search<'a> {
    judge: Judge<'a>,
    learner: &'a Learner<'a>,
    control: &'a Control,
    /// Those that have been judged.
    classes: Vec<Pdag>,
    first: Option<Found>,
    best: Option<(Found, Rc<Judged>)>,
    rounds: usize,
    starts: usize,
    converged: bool,
    cut_short: Option<Status>,
}

impl Search<'_> {
    fn all_starts(&mut self) -> Result<()> {
        let Judge { gaps, function, .. } = self.judge;
        let (filled, dag) = self.by_sample().unwrap_or_else(|| (gaps.filled_independently(), None));
        self.climb(filled, None, dag)?;
        let Some(best) = self.best().filter(|best| starts::may_mislead(gaps, &best.dag)) else {
            return Ok(());
        };
        if self.affords_a_round() {
            let complete = gaps.complete_rows();
            if starts::are_enough(&complete, function) {
                self.climb(complete, Some(&best.fitted.completed), None)?;
            }
        }
        drop(best);
        for change in RESTARTS {
            let Some(best) = self.best().filter(|_| self.affords_a_round()) else { break };
            let start = starts::near(self.judge, &best, change, self.starts, self.control)?;
            if let Some(start) = start {
                self.climb(start, None, Some(best.dag.clone()))?;
            }
        }
        Ok(())
    }

    fn best(&self) -> Option<Rc<Judged>> {
        self.best.as_ref().map(|best| best.1.clone())
    }

    /// A round takes about as much to learn as to judge.
    fn affords_a_round(&self) -> bool {
        self.best.as_ref().is_none_or(|best| self.judge.budget.affords(2 * best.1.least_work()))
    }

    /// A long table affords few rounds, so it starts as the network of some of its rows fills it.
    fn by_sample(&self) -> Option<(Table, Option<Dag>)> {
        let Judge { gaps, function, budget: whole } = self.judge;
        let sample = starts::sample_of_long(gaps)?;
        let few = &Gaps::new(&sample, gaps.seed, self.control).ok()?.sparing();
        let budget = &Budget::new(whole.share(SAMPLE_SHARE));
        let control = &self.control.silent().share_of_time(SAMPLE_SHARE);
        let ending = search(Judge { gaps: few, function, budget }, self.learner, control);
        whole.spend(budget.spent());
        let Judged { dag, fitted, .. } = ending.ok()?.judged?;
        let (filled, _) = gaps.filled_by(&fitted.network, self.control).ok()?;
        whole.spend(fitted.step_work * (filled.rows() / fitted.completed.rows() + 1) as u64);
        Some((filled, Some(dag)))
    }

    /// Learns first from `table`, and fits that graph from it, or else from the table `filled`.
    fn climb(&mut self, table: Table, filled: Option<&Table>, start: Option<Dag>) -> Result<()> {
        self.starts += 1;
        let found = self.maximise(&table, start.as_ref())?;
        if self.classes.contains(&found.essential) {
            return Ok(());
        }
        let mut last = self.judge(found, filled.unwrap_or(&table))?;
        drop(table);
        for _ in 1..MAX_ROUNDS {
            if !self.affords_a_round() {
                break;
            }
            let found = self.maximise(&last.fitted.completed, Some(&last.dag))?;
            // Where equivalent DAGs differ, the last class may have a better member.
            let gains = !Gap::new(Some(last.completed_score()), found.score.unwrap_or(f64::MIN))
                .is_closed();
            let is_better_member = gains && self.classes.last() == Some(&found.essential);
            if self.classes.contains(&found.essential) && !is_better_member {
                return Ok(());
            }
            let judged = self.judge(found, &last.fitted.completed)?;
            if judged.score() <= last.score() {
                return Ok(());
            }
            last = judged;
        }
        self.converged = false;
        Ok(())
    }

    /// Fits a round's graph from the completed table `start`, and keeps it if it is the best.
    fn judge(&mut self, found: Found, start: &Table) -> Result<Rc<Judged>> {
        self.classes.push(found.essential.clone());
        self.first.get_or_insert_with(|| found.clone());
        let control = match self.best {
            None => self.control.with_grace(GRACE),
            Some(_) => self.control.clone(),
        };
        let (dag, steps) = (member(found.dag.as_ref(), &found.essential), steps(self.judge.gaps));
        let judged = Rc::new(self.judge.of(dag, start, Some(steps), STEPS_SHARE, &control)?);
        if self.best.as_ref().is_none_or(|best| judged.score() > best.1.score()) {
            self.best = Some((found, judged.clone()));
        }
        Ok(judged)
    }

    fn maximise(&mut self, table: &Table, start: Option<&Dag>) -> Result<Found> {
        if self.best.is_some() {
            self.control.check("EM")?;
        }
        self.rounds += 1;
        let stage = &format!("EM, start {}, round", self.starts);
        self.control.report(Event::Progress { stage, done: self.rounds as u64, total: 0 });
        let share = if self.rounds == 1 { FIRST_SHARE } else { ROUND_SHARE };
        let (budget, control) = (self.judge.budget, &self.control.silent().share_of_time(share));
        let found = (self.learner)(table, start, budget.share(share), control)?;
        budget.spend(found.stats.work);
        if matches!(found.status, Status::TimeLimit | Status::MemoryLimit) {
            self.cut_short = Some(found.status);
        }
        Ok(found)
    }
}

/// The DAG, or for a graph that has none, as PC's may, one with the same edges.
pub fn member(dag: Option<&Dag>, graph: &Pdag) -> Dag {
    dag.cloned().unwrap_or_else(|| {
        let mut dag = Dag::empty(graph.variables());
        for (from, to) in graph.arrows().chain(graph.lines()) {
            if !starts::add_if_acyclic(&mut dag, from, to) {
                dag.add_arc(to, from);
            }
        }
        dag
    })
}
