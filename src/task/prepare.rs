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
    /// The warm start as it was given, and among the candidates.
    pub given_start: Option<Dag>,
    pub repaired_start: Option<Dag>,
    /// Graphs found on the way, in case scoring or search is cut short below them.
    pub fallbacks: Vec<Dag>,
    pub scoring_seconds: f64,
    /// What the scoring and those graphs took.
    pub work: u64,
}

impl Prepared {
    pub fn new(mut problem: Problem, given_start: Option<Dag>, control: &Control) -> Self {
        problem.start = given_start.as_ref().and_then(|dag| exact::repair(&problem, dag, control));
        let unused = (given_start.is_some() && problem.start.is_none()).then(|| {
            Note::new(
                NoteKind::StartUnused,
                "the warm start could not be repaired to keep the constraints, and was not used",
            )
        });
        Self {
            notes: unused
                .into_iter()
                .chain(problem.candidates.cut_short.and_then(unscored_note))
                .collect(),
            given_start,
            repaired_start: problem.start.clone(),
            fallbacks: Vec::new(),
            scoring_seconds: 0.0,
            work: problem.candidates.work,
            problem,
        }
    }
}

/// For a solve, whose bounds must cover the parent sets that pruned scores omit.
pub fn prepare(
    source: Source,
    plan: &Plan,
    most_work: Option<u64>,
    control: &Control,
) -> Result<Prepared> {
    let mut prepared = prepare_listed(source, plan, most_work, control)?;
    let share = &control.share_of_time(SCORING_SHARE);
    if let Some((dag, gap)) = prepared.problem.charge_omitted(share)? {
        prepared.fallbacks.push(dag);
        prepared.notes.extend((!gap.is_closed()).then(omitted_note));
    }
    Ok(prepared)
}

/// For an export, which claims no bound. `most_work` is the scoring's.
pub fn prepare_listed(
    source: Source,
    plan: &Plan,
    most_work: Option<u64>,
    control: &Control,
) -> Result<Prepared> {
    let given_start = given_start(source, plan, control)?;
    let is_timed = control.remaining().is_some();
    let hurried = source.table().filter(|_| is_timed || most_work.is_some());
    let fall_back = |uses_spare_time, share| {
        let usual = orders(plan).within(most_work.unwrap_or(u64::MAX));
        let options = heuristic::Options { uses_spare_time, ..usual };
        heuristic::learn(hurried?, &plan.knowledge, &options, &control.share_of_time(share)).ok()
    };
    let count = score::family_count(hurried.map_or(0, Table::variables), plan.max_parents);
    let is_large = is_timed && count > QUICKLY_SCORED;
    let mut found = Vec::from_iter(is_large.then(|| fall_back(false, HEURISTIC_SHARE)).flatten());

    let (started, share) = (control.elapsed(), &control.share_of_time(SCORING_SHARE));
    let problem = scored_problem(source, plan, 0.0, most_work, share)?;
    let scoring_seconds = control.elapsed() - started;
    if problem.candidates.cut_short.is_some() {
        found.extend(fall_back(true, RESCUE_SHARE));
    }
    let prepared = Prepared::new(problem, given_start, control);
    let work = prepared.work + found.iter().map(|found| found.stats.work).sum::<u64>();
    let fallbacks = found.into_iter().filter_map(|found| found.dag).collect();
    Ok(Prepared { fallbacks, scoring_seconds, work, ..prepared })
}

/// What `learn --algorithm orders` would run.
pub fn orders(plan: &Plan) -> heuristic::Options {
    let Plan { function, max_parents, seed, .. } = *plan;
    let algorithm = Algorithm::Orders;
    heuristic::Options { algorithm, function, max_parents, seed, ..Default::default() }
}

/// The warm start that the plan names.
pub fn given_start(source: Source, plan: &Plan, control: &Control) -> Result<Option<Dag>> {
    match (&plan.warm_start, source.table()) {
        (Some(WarmStart::Relax), Some(table)) => {
            let options = heuristic::Options { algorithm: Algorithm::Relax, ..orders(plan) };
            let share = &control.share_of_time(HEURISTIC_SHARE);
            Ok(heuristic::learn(table, &plan.knowledge, &options, share)?.dag)
        }
        (Some(WarmStart::Relax), None) => Err(Error::usage(message!(
            "{} needs data, and this is a score file",
            Setting::WarmStart.to("relax")
        ))),
        (Some(WarmStart::Graph(dag)), _) => Ok(Some(dag.clone())),
        (None, _) => Ok(None),
    }
}

fn unscored_note(stop: Stop) -> Option<Note> {
    let limit = match stop {
        Stop::TimeLimit | Stop::WorkLimit => Setting::TimeLimit,
        Stop::MemoryLimit => Setting::MemoryLimit,
        Stop::Interrupted => return None,
    };
    let words = message!(
        "not every parent set could be scored, so there is no bound: raise {} or lower {}",
        limit,
        Setting::MaxParents
    );
    Some(Note::new(NoteKind::Unfinished, words))
}

pub fn omitted_note() -> Note {
    Omitted::note("a requirement may need a parent set that they omit")
}

/// Every family that the plan's optimum may use, however long that takes.
pub fn request(plan: &Plan) -> Request<'_> {
    let Plan { function, max_parents, ref knowledge, .. } = *plan;
    Request { function, max_parents, knowledge, margin: 0.0, children: None, most_work: None }
}

/// The problem over every family that a graph within `margin` of the optimum may use.
pub fn scored_problem(
    source: Source,
    plan: &Plan,
    margin: f64,
    most_work: Option<u64>,
    control: &Control,
) -> Result<Problem> {
    let problem = match source {
        Source::Table(table) => {
            let request = Request { margin, most_work, ..request(plan) };
            Problem::new(&score::score_families(table, &request, control)?, &plan.knowledge)
        }
        Source::Scores(scores) => Problem::of_listed(scores, &plan.knowledge, plan.max_parents),
    };
    Ok(Problem { seed: plan.seed, ..problem })
}

/// The score of any graph; `None` if a score file does not list one of its families.
pub fn score_of(source: Source, plan: &Plan, dag: &Dag) -> Option<f64> {
    match source {
        Source::Table(table) => Some(Scorer::of_graph(table, plan.function, dag)),
        Source::Scores(scores) => scores.total(dag),
    }
}
