//! From an input to a problem: the candidates, and a start among them.

use super::plan::{Plan, Source};
use super::settings::WarmStart;
use crate::data::Table;
use crate::exact::{self, Omitted, Problem};
use crate::graph::Dag;
use crate::heuristic::{self, Algorithm};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, Stop, message};
use crate::score::{self, Request, Scorer};

/// Under a time limit, each stage may use this share of what is left, so that the search has the rest.
const HEURISTIC_SHARE: f64 = 0.3;
const SCORING_SHARE: f64 = 0.7;
/// Of what unfinished scoring leaves, for a search that needs no candidates.
const RESCUE_SHARE: f64 = 0.6;
/// Fewer parent sets than this are scored sooner than a heuristic would run.
const QUICKLY_SCORED: f64 = 5e6;

/// A scored problem, with its warm start repaired and in place.
pub struct Prepared {
    pub problem: Problem,
    /// Caveats for the user, one line each.
    pub notes: Vec<Note>,
    /// The warm start as it was given.
    pub given_start: Option<Dag>,
    /// Graphs found on the way, in case scoring or search is cut short below them.
    pub fallbacks: Vec<Dag>,
    pub scoring_seconds: f64,
}

/// For a solve, whose bounds must cover the parent sets that pruned scores omit.
pub fn prepare(source: Source, plan: &Plan, control: &Control) -> Result<Prepared> {
    let mut prepared = prepare_listed(source, plan, control)?;
    let share = &control.share_of_time(SCORING_SHARE);
    if let Some((dag, gap)) = prepared.problem.charge_omitted(share)? {
        prepared.fallbacks.push(dag);
        prepared.notes.extend((!gap.is_closed()).then(omitted_note));
    }
    Ok(prepared)
}

/// For an export, which claims no bound.
pub fn prepare_listed(source: Source, plan: &Plan, control: &Control) -> Result<Prepared> {
    let knowledge = &plan.knowledge;
    let learn = |table, algorithm, uses_spare_time, share| -> Result<Option<Dag>> {
        let Plan { function, max_parents, seed, .. } = *plan;
        let options = heuristic::Options {
            algorithm,
            function,
            max_parents,
            seed,
            uses_spare_time,
            ..Default::default()
        };
        Ok(heuristic::learn(table, knowledge, &options, &control.share_of_time(share))?.dag)
    };
    let given_start = match (&plan.warm_start, source.table()) {
        (Some(WarmStart::Relax), Some(table)) => {
            learn(table, Algorithm::Relax, false, HEURISTIC_SHARE)?
        }
        (Some(WarmStart::Relax), None) => {
            return Err(Error::usage(message!(
                "{} needs data, and this is a score file",
                Setting::WarmStart.to("relax")
            )));
        }
        (Some(WarmStart::Graph(dag)), _) => Some(dag.clone()),
        (None, _) => None,
    };
    let hurried = source.table().filter(|_| control.remaining().is_some());
    let fall_back =
        |uses_spare_time, share| learn(hurried?, Algorithm::Orders, uses_spare_time, share).ok()?;
    let is_large =
        score::family_count(hurried.map_or(0, Table::variables), plan.max_parents) > QUICKLY_SCORED;
    let mut fallbacks =
        Vec::from_iter(is_large.then(|| fall_back(false, HEURISTIC_SHARE)).flatten());

    let started = control.elapsed();
    let mut problem = scored_problem(source, plan, 0.0, &control.share_of_time(SCORING_SHARE))?;
    let scoring_seconds = control.elapsed() - started;
    if problem.candidates.cut_short.is_some() {
        fallbacks.extend(fall_back(true, RESCUE_SHARE));
    }
    problem.start = given_start.as_ref().and_then(|dag| exact::repair(&problem, dag, control));

    let mut notes = Vec::new();
    if given_start.is_some() && problem.start.is_none() {
        notes.push(Note::new(
            NoteKind::StartUnused,
            "the warm start could not be repaired to keep the constraints, and was not used",
        ));
    }
    if let Some(stop) = problem.candidates.cut_short.filter(|&stop| stop != Stop::Interrupted) {
        let limit = if stop == Stop::TimeLimit { Setting::TimeLimit } else { Setting::MemoryLimit };
        notes.push(Note::new(
            NoteKind::Unfinished,
            message!(
                "not every parent set could be scored, so there is no bound: raise {} or lower {}",
                limit,
                Setting::MaxParents
            ),
        ));
    }
    Ok(Prepared { problem, notes, given_start, fallbacks, scoring_seconds })
}

pub fn omitted_note() -> Note {
    Omitted::note("a requirement may need a parent set that they omit")
}

/// The problem over every family that a graph within `margin` of the optimum may use.
pub fn scored_problem(
    source: Source,
    plan: &Plan,
    margin: f64,
    control: &Control,
) -> Result<Problem> {
    let knowledge = &plan.knowledge;
    let Plan { function, max_parents, seed, .. } = *plan;
    let problem = match source {
        Source::Table(table) => {
            let request = Request {
                function,
                max_parents,
                knowledge,
                margin,
                children: None,
                most_work: None,
            };
            Problem::new(&score::score_families(table, &request, control)?, knowledge)
        }
        Source::Scores(scores) => Problem::of_listed(scores, knowledge, max_parents),
    };
    Ok(Problem { seed, ..problem })
}

/// The score of any graph; `None` if a score file does not list one of its families.
pub fn score_of(source: Source, plan: &Plan, dag: &Dag) -> Option<f64> {
    match source {
        Source::Table(table) => Some(Scorer::of_graph(table, plan.function, dag)),
        Source::Scores(scores) => scores.total(dag),
    }
}
