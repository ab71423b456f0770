//! The rounds and the starts.

use super::judge::{GRACE, Judged, steps};
use super::starts::{self, Change};
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::network::Gaps;
use crate::outcome::{Found, Status};
use crate::run::{Control, Error, Event, Result};
use crate::score::ScoreFunction;

/// The most rounds from one start.
const MAX_ROUNDS: usize = 10;
/// The starts that are made from the best graph so far.
const RESTARTS: [Change; 4] = [Change::Loosen, Change::Thin, Change::Loosen, Change::Thin];
/// Under a time limit, the share of what is left that one round's learner may take.
const ROUND_SHARE: f64 = 0.3;
/// The first takes more: on a wide table its graph may be the only one.
const FIRST_SHARE: f64 = 0.6;

/// The maximising step: a graph for a table without gaps.
pub type Learner<'a> = dyn Fn(&Table, &Control) -> Result<Found> + 'a;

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
    /// The limit that ended the search, or one of its rounds.
    pub cut_short: Option<Status>,
}

pub fn search(
    gaps: &Gaps,
    learner: &Learner,
    function: ScoreFunction,
    control: &Control,
) -> Result<Ending> {
    let mut search = Search {
        gaps,
        learner,
        function,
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
    let Search { first, best, rounds, starts, converged, cut_short, .. } = search;
    let (best, judged) = match (ended, best, first) {
        (Err(error), _, None) => return Err(error),
        (Err(error), ..) if control.stopped().is_none() => return Err(error),
        (_, Some((best, judged)), _) => (best, Some(judged.settled(gaps, function, control))),
        (_, None, first) => (first.ok_or_else(|| Error::internal("EM found no graph"))?, None),
    };
    let cut_short = control.stopped().map(Status::from).or(cut_short);
    Ok(Ending {
        best,
        judged,
        rounds,
        starts,
        converged: converged && cut_short.is_none(),
        cut_short,
    })
}

struct Search<'a> {
    gaps: &'a Gaps<'a>,
    learner: &'a Learner<'a>,
    function: ScoreFunction,
    control: &'a Control,
    /// Those that have been judged.
    classes: Vec<Pdag>,
    first: Option<Found>,
    best: Option<(Found, Judged)>,
    rounds: usize,
    starts: usize,
    converged: bool,
    cut_short: Option<Status>,
}

impl Search<'_> {
    fn all_starts(&mut self) -> Result<()> {
        let independent = self.gaps.filled_independently();
        self.climb(&independent, &independent)?;
        let complete = self.gaps.complete_rows();
        if starts::are_enough(&complete, self.function, self.control) {
            let start =
                self.best.as_ref().map_or(independent, |best| best.1.fitted.completed.clone());
            self.climb(&complete, &start)?;
        }
        for change in RESTARTS {
            let Some((_, best)) = &self.best else { break };
            let start =
                starts::near(self.gaps, best, self.function, change, self.starts, self.control)?;
            self.climb(&start, &start)?;
        }
        Ok(())
    }

    /// Learns first from `table`, and fits that graph from the completed table `filled`.
    fn climb(&mut self, table: &Table, filled: &Table) -> Result<()> {
        self.starts += 1;
        let mut last: Option<Judged> = None;
        for _ in 0..MAX_ROUNDS {
            let completed = last.as_ref().map(|judged| &judged.fitted.completed);
            let found = self.maximise(completed.unwrap_or(table))?;
            if self.classes.contains(&found.essential) {
                return Ok(());
            }
            self.classes.push(found.essential.clone());
            self.first.get_or_insert_with(|| found.clone());
            let control = if self.best.is_none() {
                self.control.with_grace(GRACE)
            } else {
                self.control.clone()
            };
            let start = completed.unwrap_or(filled);
            let judged = Judged::new(
                self.gaps,
                member(found.dag.as_ref(), &found.essential),
                self.function,
                start,
                Some(steps(self.gaps)),
                &control,
            )?;
            if self.best.as_ref().is_none_or(|best| judged.score() > best.1.score()) {
                self.best = Some((found, judged.clone()));
            }
            if last.is_some_and(|last| judged.score() <= last.score()) {
                return Ok(());
            }
            last = Some(judged);
        }
        self.converged = false;
        Ok(())
    }

    fn maximise(&mut self, table: &Table) -> Result<Found> {
        if self.best.is_some() {
            self.control.check("EM")?;
        }
        self.rounds += 1;
        let stage = &format!("EM, start {}, round", self.starts);
        self.control.report(Event::Progress { stage, done: self.rounds as u64, total: 0 });
        let share = if self.rounds == 1 { FIRST_SHARE } else { ROUND_SHARE };
        let found = (self.learner)(table, &self.control.silent().share_of_time(share))?;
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
