//! The end of EM: an exact solve of the completed table, with the plan's analyses and certificate.
//! Its graphs are judged by the observed cells. One that wins becomes the result, and completes the
//! table for another round, at the same parent limit, while the budget lasts.

use super::allowance::{Allowance, budget_of};
use crate::analysis::em::{Contest, Judge, Judged};
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::network::Gaps;
use crate::outcome::{Finding, Found, LastRound, Status};
use crate::run::{Control, ErrorKind, Event, Message, Note, NoteKind, Result, Setting, message};
use crate::score::{ScoreFunction, Scorer};
use crate::task::limit::{self, Reached};
use crate::task::plan::{Plan, Source};
use crate::task::settings::WarmStart;
use crate::task::solve;
use itertools::{Itertools, chain};

const MAX_ROUNDS: usize = 5;
/// The share of the time left for a round's solve, so that its graphs can still be judged.
const SOLVE_SHARE: f64 = 0.7;

/// The last exact solve.
pub struct Solved {
    pub reached: Reached,
    /// Its table, unless that is the one that the result completes.
    pub table: Option<Table>,
    pub rounds: usize,
}

impl Solved {
    /// Its score is that of the result's graph, which the observed cells may have preferred to the optimum.
    pub fn report(&self, best: &Judged, function: ScoreFunction) -> LastRound {
        let Reached { found, limit } = &self.reached;
        let beyond = found.findings.iter().find_map(|finding| match finding {
            Finding::ProvedTo(proved) => Some(proved.bound),
            _ => None,
        });
        let on = |table| Scorer::of_graph(table, function, &best.dag);
        let score =
            Some(self.table.as_ref().map_or(best.completed_score(), on)).filter(|s| s.is_finite());
        LastRound {
            status: found.status,
            score,
            bound: beyond.or(found.bound),
            max_parents: *limit,
        }
    }

    /// Whether the round's best graph has more parents than its proof and analyses cover.
    fn is_beyond(&self) -> bool {
        let needed = self.reached.found.dag.as_ref().map_or(0, limit::most_parents);
        self.reached.limit.is_some_and(|limit| needed > limit)
    }
}

/// Gives the best graph, and adds to `result` all but its score and parameters.
pub fn run(
    result: &mut Found,
    gaps: &Gaps,
    mut best: Judged,
    plan: &Plan,
    allowance: Allowance,
    control: &Control,
) -> Result<(Judged, Option<Solved>)> {
    let (exact, budget) =
        (budget_of(allowance.exact, control), &budget_of(allowance.rivals, control));
    let judge = Judge { gaps, function: plan.function, budget };
    let (mut plan, mut last) = (plan.clone(), None);
    for rounds in (1..=MAX_ROUNDS).take_while(|_| control.stopped().is_none()) {
        control.report(Event::Progress { stage: "EM, exact round", done: rounds as u64, total: 0 });
        let Table { schema, reading, .. } = &mut best.fitted.completed;
        (*schema, *reading) = (gaps.table().schema.clone(), gaps.table().reading.clone());
        let reached = match solve_round(&best, &plan, exact.left(), control) {
            Err(error) if error.kind() == ErrorKind::Stopped => break,
            reached => reached?,
        };
        let (work, spent) = (reached.found.stats.work, budget.spent());
        exact.spend(work);
        let mut solved = Solved { reached, table: None, rounds };
        let mut contest = Contest::hold(judge, &best, rivals(&solved, &plan), control)?;
        if let Some(winner) = contest.winner.take() {
            solved.table = Some(std::mem::replace(&mut best, winner).fitted.completed);
        }
        let goes_on = solved.table.is_some()
            && solved.reached.found.status == Status::Optimal
            && exact.affords(2 * work)
            && budget.affords(budget.spent() - spent);
        let settled =
            Plan { max_parents: solved.reached.limit, finds_limit: false, ..plan.clone() };
        let (solved, _) = last.insert((solved, contest));
        if !goes_on {
            break;
        }
        // Later rounds are given their limit, and would not say that it was found.
        let notes = solved.reached.found.notes.iter();
        result.notes.extend(notes.filter(|note| note.kind() == NoteKind::LimitReached).cloned());
        plan = settled;
    }
    result.stats.work += exact.spent() + budget.spent();
    result.essential = Pdag::interventional(&best.dag, gaps.table().regimes());
    let statuses = last.iter().map(|(solved, _)| solved.reached.found.status);
    let is_limit = |status: &Status| matches!(status, Status::TimeLimit | Status::Interrupted);
    let ending = chain(control.stopped().map(Status::from), statuses).find(is_limit);
    result.status = ending.unwrap_or(result.status);
    if let Some((solved, contest)) = &last {
        adopt(result, solved, contest, &plan, judge);
    }
    Ok((best, last.map(|(solved, _)| solved)))
}

/// With `work`, it ends by itself.
fn solve_round(
    best: &Judged,
    plan: &Plan,
    work: Option<u64>,
    control: &Control,
) -> Result<Reached> {
    let (table, control) = (&best.fitted.completed, &control.share_of_time(SOLVE_SHARE));
    if plan.finds_limit {
        return limit::find(table, plan, Some(&best.dag), work.unwrap_or(0), control);
    }
    let warm_start = plan.warm_start.clone().or_else(|| Some(WarmStart::Graph(best.dag.clone())));
    let plan = &Plan { warm_start, ..plan.clone() };
    let found = match work {
        Some(work) => limit::within(table, plan, work, control),
        None => solve::find(Source::Table(table), plan, None, control),
    };
    Ok(Reached { found: found?, limit: plan.max_parents })
}

/// The graphs that a round proposes. Where it did not find the edges' best rivals, the best graph
/// without each arc stands in.
fn rivals(solved: &Solved, plan: &Plan) -> Vec<Dag> {
    let found = &solved.reached.found;
    let classes = found.findings.iter().flat_map(|finding| match finding {
        Finding::Ranking(ranking) => &ranking.classes[..],
        _ => &[],
    });
    let of_edges = found.rivals.iter().filter(|_| !solved.is_beyond());
    let without = |(dag, (parent, child)): (&Dag, (usize, usize))| {
        let mut dag = dag.clone();
        dag.remove_arc(parent, child);
        Some(dag).filter(|dag| plan.knowledge.admits(dag))
    };
    let unsolved =
        found.dag.iter().filter(|_| plan.edge_support && found.status != Status::Optimal);
    let thinner =
        unsolved.flat_map(|dag| dag.arcs().map(move |arc| (dag, arc))).filter_map(without);
    let listed = chain!(&found.dag, classes.map(|class| &class.dag), of_edges).cloned();
    chain(listed, thinner).collect()
}

/// Takes from the last round what holds for the result, with its analyses on the observed cells.
fn adopt(result: &mut Found, solved: &Solved, contest: &Contest, plan: &Plan, judge: Judge) {
    let found = &solved.reached.found;
    let is_same = found.essential == result.essential && !solved.is_beyond();
    let (mut listed, mut supports) = (&Default::default(), &[][..]);
    for finding in &found.findings {
        match finding {
            Finding::Ranking(ranking) => listed = ranking,
            Finding::EdgeSupport(edges) if is_same => supports = edges,
            _ => {}
        }
    }
    let ranking = plan.top.map(|count| contest.ranking(listed, count, judge));
    let support = plan.edge_support.then(|| contest.support(supports, &plan.knowledge, judge));
    result.findings.extend(chain(ranking.map(Finding::Ranking), support.map(Finding::EdgeSupport)));
    result.settings.clone_from(&found.settings);
    result.lacks_certificate = found.lacks_certificate;
    (result.stats.candidates, result.stats.nodes) = (found.stats.candidates, found.stats.nodes);
    result.stats.scoring_seconds = found.stats.scoring_seconds;

    let is_analysed = plan.top.is_some() || plan.edge_support;
    // That a proof fell short is in the report of the round. It needs a note only if something rests on it.
    let matters = |note: &&Note| {
        is_analysed || plan.certificate.is_some() || note.kind() != NoteKind::Unfinished
    };
    let notes = chain(&result.notes, found.notes.iter().filter(matters)).unique().cloned();
    result.notes = notes.chain(scope_notes(plan, found)).collect();
    if is_analysed && (!contest.is_whole || solved.table.is_some() && !is_same) {
        let cause = match contest.is_whole {
            true => "a rival won the last round that there was room for",
            false => "there was no room to rescore every rival",
        };
        let fact =
            message!("{cause}, so classes may be missing, and a support may be an upper limit");
        let words = fact.advise(message!("a longer {} gives room", Setting::TimeLimit));
        result.notes.push(Note::new(NoteKind::Unfinished, words));
    }
}

/// Says what the analyses and the certificate hold for.
fn scope_notes(plan: &Plan, found: &Found) -> impl Iterator<Item = Note> {
    let asked = [(plan.top.is_some(), Setting::Top), (plan.edge_support, Setting::EdgeSupport)];
    let asked = asked.into_iter().filter(|asked| asked.0).map(|asked| message!("{}", asked.1));
    let analyses = Some(asked.collect_vec()).filter(|all| !all.is_empty()).map(|all| {
        message!(
            "the rivals of {} are the best on the table that EM completed; filled cells are no \
             evidence, so each was scored again on the observed cells, for which no rank is proved",
            Message::join(all, " and ")
        )
    });
    let certificate = (plan.certificate.is_some() && !found.lacks_certificate).then(|| {
        message!(
            "the certificate holds for the table that EM completed, not for the observed cells"
        )
    });
    chain(analyses, certificate).map(|words| Note::new(NoteKind::Completed, words))
}
