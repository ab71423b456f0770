//! What the best network loses without each edge: one solve for each, with the optimum's cuts and
//! the graphs found so far as starts. What a solve fixes holds for it alone, and is never reused.

use crate::exact::{self, Engine, Omitted, Problem, Solution};
use crate::graph::{Dag, Pdag};
use crate::knowledge::Statement;
use crate::outcome::{EdgeSupport, Gap, Loss};
use crate::run::{Control, Event, Note, NoteKind, Result};
use itertools::Itertools;
use rayon::prelude::*;

/// Solves run in parallel in batches of a fixed size, each learning from the batches before.
const BATCH: usize = 8;

/// The support of each edge of the optimum's essential graph, and a note if some is an interval.
pub fn measure(
    problem: &Problem,
    optimum: &Solution,
    essential: &Pdag,
    engine: Engine,
    control: &Control,
) -> Result<(Vec<EdgeSupport>, Option<Note>)> {
    let Some(best) = &optimum.best else { return Ok((Vec::new(), None)) };
    let (arrows, lines) = (essential.arrows().collect_vec(), essential.lines().collect_vec());
    let edges = arrows.iter().chain(&lines);
    // An arc is the weaker loss, so its graph often lacks the adjacency too and settles both.
    let without_arc = arrows.iter().map(|&(from, to)| Statement::ForbidArc(from, to));
    let questions = without_arc
        .chain(edges.clone().map(|&(a, b)| Statement::ForbidAdjacency(a, b)))
        .collect_vec();

    let answers = Asker::ask_all(problem, optimum, &questions, engine, control)?;
    // Only the relaxation's bounds cover the sets that pruned scores omit.
    let bounds = match &problem.omitted {
        Omitted::Needed(relaxed) => {
            let optimum = &engine.solve(relaxed, &control.silent())?;
            let answers = Asker::ask_all(relaxed, optimum, &questions, engine, control)?;
            answers.iter().map(|answer| relaxed.full_bound(answer.bound)).collect_vec()
        }
        Omitted::Nothing | Omitted::Beaten => {
            answers.iter().map(|answer| problem.full_bound(answer.bound)).collect()
        }
    };
    let loss = |(answer, bound): (&Solution, f64)| {
        let (whole, without) = (problem.gap(optimum), Gap::new(answer.score(), bound));
        let lost = |from: f64, to: f64| (from - to).max(0.0);
        match answer.score() {
            None if without.is_closed() => Loss::Required,
            Some(score) if without.is_closed() && whole.is_closed() => {
                Loss::Exact(lost(best.1, score))
            }
            score => Loss::Between {
                at_least: without.bound().map_or(0.0, |bound| lost(best.1, bound)),
                at_most: whole.bound().zip(score).map(|(bound, score)| lost(bound, score)),
            },
        }
    };
    let losses = answers.iter().zip(bounds).map(loss).collect_vec();
    let (of_arcs, of_edges) = losses.split_at(arrows.len());
    let support = |(index, (&(from, to), &if_absent))| EdgeSupport {
        from,
        to,
        if_absent,
        if_not_directed: of_arcs.get::<usize>(index).copied(),
    };
    let note = losses.iter().any(|loss| matches!(loss, Loss::Between { .. })).then(|| {
        let stop = answers.iter().find_map(|answer| answer.stop);
        let (kind, cause) = match stop.or(optimum.stop).or(problem.candidates.cut_short) {
            Some(_) => (NoteKind::Unfinished, "a limit came first"),
            None if matches!(problem.omitted, Omitted::Needed(_)) => {
                (NoteKind::ListedSetsOnly, "a requirement may need parent sets that were pruned")
            }
            None => (NoteKind::Unfinished, "not every gap could be closed"),
        };
        Note::new(kind, format!("{cause}: some edges' support is given as an interval"))
    });
    Ok((edges.zip(of_edges).enumerate().map(support).collect(), note))
}

struct Asker<'a> {
    problem: &'a Problem,
    optimum: &'a Solution,
    engine: Engine<'a>,
    control: Control,
    graphs: Vec<(Dag, f64)>,
    answers: Vec<(Statement, Solution)>,
}

impl<'a> Asker<'a> {
    fn ask_all(
        problem: &'a Problem,
        optimum: &'a Solution,
        questions: &[Statement],
        engine: Engine<'a>,
        control: &Control,
    ) -> Result<Vec<Solution>> {
        let (graphs, answers) = (Vec::from_iter(optimum.best.clone()), Vec::new());
        let mut asker =
            Self { problem, optimum, engine, control: control.silent(), graphs, answers };
        for batch in questions.chunks(BATCH) {
            let (done, total) = (asker.answers.len() as u64, questions.len() as u64);
            control.report(Event::Progress { stage: "edge support", done, total });
            let answers = batch.par_iter().with_max_len(1).map(|&question| asker.ask(question));
            let answers: Vec<Solution> = answers.collect::<Result<_>>()?;
            asker.graphs.extend(answers.iter().filter_map(|answer| answer.best.clone()));
            asker.answers.extend(batch.iter().copied().zip(answers));
        }
        Ok(asker.answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// The best network under one more statement.
    fn ask(&self, question: Statement) -> Result<Solution> {
        let keeps = |(dag, _): &&(Dag, f64)| match question {
            Statement::ForbidArc(from, to) => !dag.has_arc(from, to),
            Statement::ForbidAdjacency(a, b) => !dag.adjacent(a, b),
            _ => false,
        };
        let known = self.graphs.iter().filter(keeps).max_by(|a, b| a.1.total_cmp(&b.1)).cloned();
        let mut weaker = self.optimum;
        if let Statement::ForbidAdjacency(a, b) = question {
            let arc = self.answers.iter().find(|answer| answer.0 == Statement::ForbidArc(a, b));
            weaker = arc.map_or(weaker, |answer| &answer.1);
        }
        let settled =
            weaker.stop.is_none() && known.as_ref().map(|graph| graph.1) >= weaker.score();
        let stop = self.control.stopped().filter(|_| !settled);
        if settled || stop.is_some() {
            return Ok(Solution { best: known, stop, ..Solution::none(weaker.bound) });
        }
        let mut knowledge = self.problem.knowledge.clone();
        knowledge.add(question);
        let mut problem = Problem::new(&self.problem.candidates, &knowledge);
        problem.seed = self.problem.seed;
        problem.cuts = weaker.cuts.iter().chain(&self.optimum.cuts).unique().cloned().collect();
        let order = self.graphs.first().and_then(|best| best.0.topological_order());
        let repaired = exact::order_search(&problem, order.as_deref(), &self.control);
        let starts = repaired.into_iter().chain(known.map(|graph| graph.0));
        let scored = starts.filter_map(|dag| Some((problem.feasible_score(&dag)?, dag)));
        problem.start = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, dag)| dag);
        let solution = self.engine.solve(&problem, &self.control)?;
        Ok(Solution { bound: solution.bound.min(weaker.bound), ..solution })
    }
}
