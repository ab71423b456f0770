//! What the best network loses without each edge: one solve for each, with the optimum's cuts and
//! the graphs found so far as starts. What a solve fixes holds for it alone, and is never reused.

mod direction;
#[cfg(test)]
mod tests;

pub use direction::is_forced;

use super::study::{BATCH, Study, set_up};
use crate::exact::{self, Omitted, Problem, Solution};
use crate::graph::{Dag, Pdag};
use crate::knowledge::Statement;
use crate::outcome::{EdgeSupport, Gap, Loss};
use crate::run::{Control, Event, Note, NoteKind, Result, Stop};
use direction::Rival;
use itertools::Itertools;
use rayon::prelude::*;

/// A solve may take this many times its even share of the work that is left, since most need little.
const EVEN_SHARES: f64 = 4.0;
/// The search for a start costs about this many set-ups of the problem.
const START_SET_UPS: u64 = 3;

pub struct Support {
    pub edges: Vec<EdgeSupport>,
    /// The graphs that the losses come from, best first.
    pub rivals: Vec<Dag>,
    /// Why some loss is an interval.
    pub note: Option<Note>,
}

/// The support of each edge of the optimum's essential graph. If `members_differ`, equivalent DAGs
/// need not score alike, and a class scores as the best of them.
pub fn of_edges(
    study: &Study,
    essential: &Pdag,
    members_differ: bool,
    control: &Control,
) -> Result<Support> {
    let Study { problem, first: optimum, .. } = *study;
    let Some(best) = &optimum.best else {
        return Ok(Support { edges: Vec::new(), rivals: Vec::new(), note: None });
    };
    let (arrows, lines) = (essential.arrows().collect_vec(), essential.lines().collect_vec());
    let edges = arrows.iter().chain(&lines);
    // An arc is the weaker loss, so its graph often lacks the adjacency too and settles both.
    let without_arc = arrows.iter().map(|&(from, to)| Statement::ForbidArc(from, to));
    let questions = without_arc
        .chain(edges.clone().map(|&(a, b)| Statement::ForbidAdjacency(a, b)))
        .collect_vec();

    let answers = Asker::ask_all(study, &questions, control)?;
    let stop = answers.iter().find_map(|answer| answer.stop);
    // Only the relaxation's bounds cover the sets that pruned scores omit.
    let bounds = match &problem.omitted {
        Omitted::Needed(relaxed) => {
            let first = &study.solve(Problem::clone(relaxed), None, &control.silent())?;
            let study = &Study { problem: relaxed, first, ..*study };
            let answers = Asker::ask_all(study, &questions, control)?;
            answers.iter().map(|answer| relaxed.full_bound(answer.bound)).collect_vec()
        }
        Omitted::Nothing | Omitted::Beaten => {
            answers.iter().map(|answer| problem.full_bound(answer.bound)).collect()
        }
    };
    let rival = |(answer, bound): (Solution, f64)| Rival { best: answer.best, bound };
    let mut rivals = answers.into_iter().zip(bounds).map(rival).collect_vec();
    if members_differ {
        direction::widen_to_classes(study, &arrows, &mut rivals[..arrows.len()], control)?;
    }

    let losses = rivals.iter().map(|rival| loss(best.1, problem.gap(optimum), rival)).collect_vec();
    let (of_arcs, of_edges) = losses.split_at(arrows.len());
    let support = |(index, (&(from, to), &if_absent))| EdgeSupport {
        from,
        to,
        if_absent,
        if_not_directed: of_arcs.get::<usize>(index).copied(),
    };
    let note = losses.iter().any(|loss| matches!(loss, Loss::Between { .. })).then(|| {
        let undone = "some edges' support is given as an interval";
        let stop = stop.or(optimum.stop).or(problem.candidates.cut_short).or(control.stopped());
        let (kind, cause) = match problem.omitted {
            _ if stop.is_some() || study.budget.fell_short() => {
                return study.unfinished(undone, control);
            }
            Omitted::Needed(_) => {
                (NoteKind::ListedSetsOnly, "a requirement may need parent sets that were pruned")
            }
            Omitted::Nothing | Omitted::Beaten => {
                (NoteKind::Unfinished, "not every gap could be closed")
            }
        };
        Note::new(kind, format!("{cause}: {undone}"))
    });
    let graphs = rivals.into_iter().filter_map(|rival| rival.best);
    Ok(Support {
        edges: edges.zip(of_edges).enumerate().map(support).collect(),
        rivals: graphs.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|graph| graph.0).collect(),
        note,
    })
}

fn loss(best: f64, whole: Gap, rival: &Rival) -> Loss {
    let without = Gap::new(rival.score(), rival.bound);
    let lost = |from: f64, to: f64| (from - to).max(0.0);
    match rival.score() {
        None if without.is_closed() => Loss::Required,
        Some(score) if without.is_closed() && whole.is_closed() => Loss::Exact(lost(best, score)),
        score => Loss::Between {
            at_least: without.bound().map_or(0.0, |bound| lost(best, bound)),
            at_most: whole.bound().zip(score).map(|(bound, score)| lost(bound, score)),
        },
    }
}

struct Asker<'a> {
    study: &'a Study<'a>,
    control: Control,
    graphs: Vec<(Dag, f64)>,
    answers: Vec<(Statement, Solution)>,
}

impl<'a> Asker<'a> {
    /// Each batch learns from the batches before.
    fn ask_all(
        study: &'a Study,
        questions: &[Statement],
        control: &Control,
    ) -> Result<Vec<Solution>> {
        let (graphs, answers) = (Vec::from_iter(study.first.best.clone()), Vec::new());
        let mut asker = Self { study, control: control.silent(), graphs, answers };
        for batch in questions.chunks(BATCH) {
            let (done, total) = (asker.answers.len() as u64, questions.len() as u64);
            control.report(Event::Progress { stage: "edge support", done, total });
            let share = (EVEN_SHARES / (total - done) as f64).min(1.0 / batch.len() as f64);
            let most_work = study.budget.share(share);
            let ask = |&question| asker.ask(question, most_work);
            let answers: Vec<_> =
                batch.par_iter().with_max_len(1).map(ask).collect::<Result<_>>()?;
            asker.graphs.extend(answers.iter().filter_map(|answer| answer.best.clone()));
            asker.answers.extend(batch.iter().copied().zip(answers));
        }
        Ok(asker.answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// The best network under one more statement.
    fn ask(&self, question: Statement, most_work: Option<u64>) -> Result<Solution> {
        let Study { problem: whole, first: optimum, budget, .. } = *self.study;
        let keeps = |(dag, _): &&(Dag, f64)| match question {
            Statement::ForbidArc(from, to) => !dag.has_arc(from, to),
            Statement::ForbidAdjacency(a, b) => !dag.adjacent(a, b),
            _ => false,
        };
        let known = self.graphs.iter().filter(keeps).max_by(|a, b| a.1.total_cmp(&b.1)).cloned();
        let mut weaker = optimum;
        if let Statement::ForbidAdjacency(a, b) = question {
            let arc = self.answers.iter().find(|answer| answer.0 == Statement::ForbidArc(a, b));
            weaker = arc.map_or(weaker, |answer| &answer.1);
        }
        if weaker.stop.is_none() && known.as_ref().map(|graph| graph.1) >= weaker.score() {
            return Ok(Solution { best: known, ..Solution::none(weaker.bound) });
        }
        let start_work = START_SET_UPS * set_up(whole);
        let is_short = most_work.is_some_and(|most| most < start_work + set_up(whole));
        if is_short {
            budget.fall_short();
        }
        if let Some(stop) = self.control.stopped().or(is_short.then_some(Stop::WorkLimit)) {
            return Ok(Solution { best: known, stop: Some(stop), ..Solution::none(weaker.bound) });
        }
        let mut knowledge = whole.knowledge.clone();
        knowledge.add(question);
        let mut problem = Problem::new(&whole.candidates, &knowledge);
        problem.seed = whole.seed;
        problem.cuts = weaker.cuts.iter().chain(&optimum.cuts).unique().cloned().collect();
        let order = self.graphs.first().and_then(|best| best.0.topological_order());
        let repaired = exact::order_search(&problem, order.as_deref(), &self.control);
        budget.spend(start_work);
        let starts = repaired.into_iter().chain(known.map(|graph| graph.0));
        let scored = starts.filter_map(|dag| Some((problem.feasible_score(&dag)?, dag)));
        problem.start = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, dag)| dag);
        let most_work = most_work.map(|most| most - start_work);
        let solution = self.study.solve(problem, most_work, &self.control)?;
        Ok(Solution { bound: solution.bound.min(weaker.bound), ..solution })
    }
}
