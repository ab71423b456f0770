//! From an input to a checked optimum: score, start, search, analyse, check.

use super::analyse::analyse;
use super::annotate::{annotate, conclude};
use super::certificate::Certificate;
use super::plan::{Plan, Source};
use super::prepare::{Prepared, prepare, score_of};
use super::settings::Solver;
use super::trace::Trace;
use super::unlisted;
use crate::analysis::top;
use crate::data::Table;
use crate::exact::proof::Recorder;
use crate::exact::{self, Engine, Method, Problem, Solution, mip};
use crate::graph::{Dag, Pdag, structural_hamming_distance};
use crate::outcome::{Finding, Found, Gap, Outcome, Stats, Status, WarmStartReport};
use crate::run::{Control, Error, ErrorKind, Note, NoteKind, Result, Setting, message};
use crate::score::Scorer;
use serde_json::{Map, Value};

/// Where scoring is cut short, a bound gets this share of the time left, or else this much work.
const UNLISTED_SHARE: f64 = 0.6;
const UNLISTED_WORK: u64 = 4_000_000_000;

pub fn solve(source: Source, plan: &Plan, control: &Control) -> Result<Outcome> {
    let found = annotate(find(source, plan, None, control)?, source, plan);
    conclude(found, source, plan, control)
}

/// With `most_work`, it may end with a graph that it has not proved. Scoring may take half of that.
pub fn find(
    source: Source,
    plan: &Plan,
    most_work: Option<u64>,
    control: &Control,
) -> Result<Found> {
    check(source, plan)?;
    let mut prepared = prepare(source, plan, most_work.map(|work| work / 2), control)?;
    prepared.problem.most_work = most_work.map(|work| work.saturating_sub(prepared.work));
    let is_unlisted = most_work.is_none() && prepared.problem.candidates.cut_short.is_some();
    let bound = source.table().filter(|_| is_unlisted).and_then(|table| {
        let control = &control.share_of_time(UNLISTED_SHARE);
        let work = control.remaining().map_or(UNLISTED_WORK, |left| left.as_nanos() as u64);
        unlisted::bound(table, plan, work, control)
    });
    if bound.is_some() {
        prepared.notes.retain(|note| note.kind() != NoteKind::Unfinished);
    }
    let solved = Solved::search(source, plan, plan.max_parents, prepared, control)?;
    let mut found = solved.finish(most_work, control)?;
    bound.into_iter().for_each(|bound| add_bound(&mut found, bound.score));
    Ok(found)
}

/// Gives a result that has none a bound that was found without a list of parent sets.
pub fn add_bound(found: &mut Found, bound: f64) {
    let gap = Gap::new(found.score, bound);
    found.bound = gap.bound();
    if gap.is_closed() {
        found.status = Status::Optimal;
    }
}

/// Refuses what would fail only after the work was done.
pub fn check(source: Source, plan: &Plan) -> Result<()> {
    plan.solver.backend().map_or(Ok(()), mip::Backend::check_available)?;
    if let (Source::Scores(scores), Some(_)) = (source, plan.top) {
        top::require_score_equivalence(scores)?;
    }
    plan.certificate.as_deref().map(Certificate::begin).transpose().map(drop)
}

/// A search that has ended, of which nothing is yet claimed or written.
pub struct Solved<'a> {
    source: Source<'a>,
    plan: &'a Plan,
    /// The candidates' own, which takes the place of the plan's.
    pub limit: Option<usize>,
    pub prepared: Prepared,
    pub solution: Solution,
    extra: Map<String, Value>,
    certificate: Option<Certificate<'a>>,
    trace: Trace,
    started: f64,
}

impl<'a> Solved<'a> {
    pub fn search(
        source: Source<'a>,
        plan: &'a Plan,
        limit: Option<usize>,
        prepared: Prepared,
        control: &Control,
    ) -> Result<Self> {
        let certificate = plan.certificate.as_deref().map(Certificate::begin).transpose()?;
        let (problem, started, trace) = (&prepared.problem, control.elapsed(), Trace::new(control));
        let recorder = certificate.as_ref().and_then(|certificate| certificate.recorder(problem));
        let (solution, extra) = search(source, plan, problem, recorder, &trace.control)?;
        Ok(Self { source, plan, limit, prepared, solution, extra, certificate, trace, started })
    }

    /// Makes the claim, writes the certificate and runs the analyses, which may take `work`.
    pub fn finish(self, work: Option<u64>, control: &Control) -> Result<Found> {
        let Self { source, prepared, mut solution, certificate, trace, .. } = self;
        let plan = &Plan { max_parents: self.limit, ..self.plan.clone() };
        let problem = &prepared.problem;
        fall_back(source, plan, &prepared, &mut solution, control);
        let failure =
            certificate.and_then(|file| file.write(source, plan, problem, &solution).err());
        let mut found = claim(source, plan, problem, &solution)?;
        found.notes = [&problem.candidates.notes[..], &prepared.notes].concat();
        found.lacks_certificate = failure.is_some();
        found.notes.extend(failure.map(|cause| Note::new(NoteKind::NoCertificate, cause)));
        found.settings = self.extra;
        found.findings.push(Finding::Trace(trace.finish(&found)));
        let report = warm_start_report(source, plan, &prepared, &found);
        found.findings.extend(report.map(Finding::WarmStart));
        found.stats = Stats {
            rows: source.table().map(Table::rows),
            candidates: Some(problem.candidates.count()),
            nodes: solution.nodes,
            scoring_seconds: prepared.scoring_seconds,
            work: prepared.work + solution.work,
            ..Stats::default()
        };
        found.stats.work += analyse(&mut found, source, plan, problem, &solution, work, control)?;
        found.stats.solving_seconds = control.elapsed() - self.started;
        Ok(found)
    }
}

/// Whether the graph keeps the plan's limit and knowledge.
pub fn is_legal(dag: &Dag, plan: &Plan) -> bool {
    let limit = plan.max_parents.unwrap_or(usize::MAX);
    dag.families().all(|(_, parents)| parents.len() <= limit) && plan.knowledge.admits(dag)
}

/// The solution, and what the solver has to say about its model.
fn search(
    source: Source,
    plan: &Plan,
    problem: &Problem,
    recorder: Option<&Recorder>,
    control: &Control,
) -> Result<(Solution, Map<String, Value>)> {
    let Some(backend) = plan.solver.backend() else {
        return Ok((
            Engine { method: native_method(plan.solver), table: source.table() }
                .solve_recorded(problem, recorder, control)?,
            Map::new(),
        ));
    };
    let scorer = source.table().map(|table| Scorer::new(table, plan.function));
    mip::solve(problem, scorer.as_ref(), plan.formulation, backend, control)
}

fn native_method(solver: Solver) -> Method {
    match solver {
        Solver::BranchAndCut => Method::BranchAndCut,
        Solver::Dp => Method::Dp,
        Solver::Auto | Solver::Highs | Solver::Cbc => Method::Both,
    }
}

/// A search returns no worse a graph than a legal one that it was given, so a bound that such a graph
/// disproves cannot pass the checker. A finished search keeps its own among ties.
fn fall_back(
    source: Source,
    plan: &Plan,
    prepared: &Prepared,
    solution: &mut Solution,
    control: &Control,
) {
    let is_finished = solution.stop.or(prepared.problem.candidates.cut_short).is_none();
    let own = solution.best.as_ref().map(|(dag, _)| dag.clone());
    let given = prepared.fallbacks.iter().chain(&prepared.given_start);
    for dag in given.filter(|&dag| Some(dag) != own.as_ref() && is_legal(dag, plan)) {
        // A certificate's graph has listed families, and the best of those in its order are as good.
        let is_certified =
            plan.certificate.is_some() && prepared.problem.candidates.cut_short.is_none();
        let listed = if is_certified {
            exact::repair(&prepared.problem, dag, control)
        } else {
            Some(dag.clone())
        };
        let Some(dag) = &listed else { continue };
        let score = score_of(source, plan, dag).filter(|score| score.is_finite());
        let Some(score) = score.filter(|&score| Some(score) > solution.score()) else { continue };
        if !is_finished || !Gap::new(solution.score(), score).is_closed() {
            solution.best = Some((dag.clone(), score));
        }
    }
}

/// The graph, its essential graph, and no more of a claim than was proved.
fn claim(source: Source, plan: &Plan, problem: &Problem, solution: &Solution) -> Result<Found> {
    let gap = problem.gap(solution);
    let Some((dag, score)) = solution.best.clone() else {
        return Err(without_graph(gap, plan));
    };
    let essential = match plan.solver.backend() {
        Some(_) if source.regimes().is_empty() => mip::essential_graph(&dag)?,
        _ => Pdag::interventional(&dag, source.regimes()),
    };
    Ok(Found {
        status: gap.status(solution.stop.or(problem.candidates.cut_short)),
        score: Some(score),
        bound: gap.bound(),
        ..Found::new(Some(dag), essential)
    })
}

fn without_graph(gap: Gap, plan: &Plan) -> Error {
    if !gap.is_closed() {
        let cause = "the run ended before any graph that keeps the constraints was found";
        Error::with_message(ErrorKind::Stopped, cause)
    } else if plan.knowledge.is_empty() {
        Error::infeasible(
            "the parent sets admit no DAG: every choice of them has a cycle or too many parents",
        )
    } else {
        Error::infeasible(message!(
            "no DAG keeps the knowledge with these parent sets: drop a statement or raise {}",
            Setting::MaxParents
        ))
    }
}

fn warm_start_report(
    source: Source,
    plan: &Plan,
    prepared: &Prepared,
    found: &Found,
) -> Option<WarmStartReport> {
    let (given, start) = (prepared.given_start.as_ref()?, prepared.repaired_start.as_ref()?);
    let score = prepared.problem.feasible_score(start)?;
    Some(WarmStartReport {
        given_score: score_of(source, plan, given).filter(|score| score.is_finite()),
        score,
        repaired: given != start,
        score_gap: (found.score? - score).max(0.0),
        edge_distance: structural_hamming_distance(
            &Pdag::interventional(given, source.regimes()),
            &found.essential,
        ),
    })
}
