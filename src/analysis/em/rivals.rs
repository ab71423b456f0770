//! The graphs that an exact solve of a completed table proposes, judged by the observed cells.
//!
//! On the table that a graph has completed, its edges seem better supported than they are. So each
//! rival gets parameters and a completed table of its own, and one that then wins takes its place.

use super::judge::{Judge, Judged};
use crate::analysis::edge_support::is_forced;
use crate::graph::{Dag, Pdag};
use crate::knowledge::Restrictions;
use crate::outcome::{EdgeSupport, Gap, Loss, RankedClass, Ranking};
use crate::run::{Control, ErrorKind, Event, Result};
use crate::score::Scorer;
use itertools::Itertools;

/// A rival may take this many times its even share of the work that is left.
const EVEN_SHARES: f64 = 1.5;

pub struct Contest {
    /// Every graph that was judged, with its score on the observed cells. The first is the holder.
    scores: Vec<(Dag, f64)>,
    /// The best, if that is not the holder.
    pub winner: Option<Judged>,
    /// Whether the limits left room for every rival.
    pub is_whole: bool,
}

impl Contest {
    /// Judges the rivals of the `holder`, whose table proposed them, from the closest on.
    pub fn hold(
        judge: Judge,
        holder: &Judged,
        rivals: Vec<Dag>,
        control: &Control,
    ) -> Result<Self> {
        let table = &holder.fitted.completed;
        let scores = vec![(holder.dag.clone(), holder.score())];
        let mut contest = Self { scores, winner: None, is_whole: true };
        let class = |dag: &Dag| Pdag::interventional(dag, table.regimes());
        let (own, scorer) = (class(&holder.dag), Scorer::within(table, judge.function, control));
        let scored = rivals.into_iter().unique().map(|dag| (scorer.total(&dag), dag));
        let is_other = |(score, dag): &(f64, Dag)| {
            class(dag) != own || !Gap::new(Some(holder.completed_score()), *score).is_closed()
        };
        let rivals = scored.filter(is_other).sorted_by(|a, b| b.0.total_cmp(&a.0));
        let rivals = rivals.map(|(_, dag)| dag).unique_by(class).collect_vec();
        drop(scorer);
        let total = rivals.len() as u64;
        for (done, dag) in (0..).zip(rivals) {
            if control.stopped().is_some() || !judge.budget.affords(holder.least_work()) {
                contest.is_whole = false;
                break;
            }
            control.report(Event::Progress { stage: "rescoring rivals", done, total });
            let share = (EVEN_SHARES / (total - done) as f64).min(1.0);
            match judge.of(dag, table, None, share, control) {
                Ok(judged) => contest.enter(judged),
                Err(error) if matches!(error.kind(), ErrorKind::Stopped | ErrorKind::TooLarge) => {
                    contest.is_whole = false;
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(contest)
    }

    fn enter(&mut self, judged: Judged) {
        if !judged.score().is_finite() {
            return;
        }
        let wins = judged.score() > self.best().1;
        self.scores.push((judged.dag.clone(), judged.score()));
        if wins {
            self.winner = Some(judged);
        }
    }

    /// Best first, and of equals the earliest.
    fn in_order(&self) -> impl Iterator<Item = &(Dag, f64)> {
        self.scores.iter().sorted_by(|a, b| b.1.total_cmp(&a.1))
    }

    fn best(&self) -> &(Dag, f64) {
        self.in_order().next().expect("the holder is judged")
    }

    /// The best class, and those of the completed table's list that were judged. No rank is proved
    /// for the observed cells.
    pub fn ranking(&self, listed: &Ranking, count: usize, judge: Judge) -> Ranking {
        let class = |(dag, score): &(Dag, f64)| RankedClass {
            essential: Pdag::interventional(dag, judge.gaps.table().regimes()),
            dag: dag.clone(),
            score: *score,
        };
        let is_listed = |(rank, found): &(usize, RankedClass)| {
            *rank == 0 || listed.classes.iter().any(|class| class.essential == found.essential)
        };
        let classes = self.in_order().map(class).enumerate().filter(is_listed).map(|pair| pair.1);
        let classes = classes.unique_by(|class| class.essential.clone()).take(count);
        Ranking { classes: classes.collect(), proved: 0 }
    }

    /// What the best graph's edges are worth against the best judged graph without each. `solved` is
    /// the support on the completed table, if its optimum is of the best graph's class. Where that
    /// names no best rival, a better one may exist, and the loss is only an upper limit.
    pub fn support(
        &self,
        solved: &[EdgeSupport],
        knowledge: &Restrictions,
        judge: Judge,
    ) -> Vec<EdgeSupport> {
        let ((dag, best), regimes) = (self.best(), judge.gaps.table().regimes());
        let graphs = self.in_order().collect_vec();
        let loss = |solved: Option<Loss>, is_required: bool, lacks: &dyn Fn(&Dag) -> bool| {
            let at_most = graphs.iter().find(|graph| lacks(&graph.0)).map(|graph| best - graph.1);
            match (solved, at_most) {
                (Some(Loss::Exact(_)), Some(loss)) => Loss::Exact(loss),
                (Some(Loss::Required), None) => Loss::Required,
                _ if is_required => Loss::Required,
                _ => Loss::Between { at_least: 0.0, at_most },
            }
        };
        let class = Pdag::interventional(dag, regimes);
        let support = |(from, to): (usize, usize)| {
            let known = solved.iter().find(|edge| (edge.from, edge.to) == (from, to));
            let is_required = knowledge.requires_edge(from, to);
            let if_absent =
                loss(known.map(|edge| edge.if_absent), is_required, &|dag| !dag.adjacent(from, to));
            let if_not_directed = class.has_arrow(from, to).then(|| {
                let is_required = is_required && !knowledge.allows_arc(to, from);
                let lacks = |dag: &Dag| !is_forced(dag, (from, to), regimes, knowledge);
                loss(known.and_then(|edge| edge.if_not_directed), is_required, &lacks)
            });
            EdgeSupport { from, to, if_absent, if_not_directed }
        };
        class.arrows().chain(class.lines()).map(support).collect()
    }
}
