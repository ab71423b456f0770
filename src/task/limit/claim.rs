//! What may be said of the best graph seen, given the last solve.

use super::Reached;
use super::rounds::Rounds;
use crate::graph::{Dag, Pdag};
use crate::outcome::{Finding, Found, ProvedTo, Status};
use crate::run::{Message, Note, NoteKind, Result, Setting, Stop, message};
use crate::task::plan::Plan;
use crate::task::solve;
use itertools::Itertools;

impl Rounds<'_> {
    pub fn conclude(mut self) -> Result<Reached> {
        let limit = self.limit().unwrap_or(self.plan.max_parents);
        let is_covered = self.covers(self.needed_limit());
        let ending = self
            .control
            .stopped()
            .or(self.lacks_memory.then_some(Stop::MemoryLimit))
            .unwrap_or(self.budget.ending())
            .into();
        let mut found = match (self.solved.take(), self.best.take()) {
            (Some(mut solved), best) => {
                solved.prepared.fallbacks.extend(best.iter().map(|(dag, _)| dag.clone()));
                let counted = solved.prepared.work + solved.solution.work;
                let limits = self.budget.with_memory(self.table, self.control);
                let mut found = solved.finish(self.budget.whole, &limits)?;
                found.stats.work -= counted;
                found.max_parents = Some(limit);
                let hidden = found.score.filter(|_| !is_covered);
                found.notes.extend(analyses_note(self.plan, limit, hidden));
                if let Some((dag, score)) = best.filter(|_| !is_covered) {
                    found.essential = Pdag::interventional(&dag, self.table.regimes());
                    (found.dag, found.score) = (Some(dag), Some(score));
                }
                if let Some(limit) = limit.filter(|_| !is_covered || self.unlisted.is_some()) {
                    self.go_beyond(&mut found, limit, ending);
                }
                found
            }
            (None, best) => self.without_proof(best, ending),
        };
        self.unlisted.into_iter().for_each(|bound| solve::add_bound(&mut found, bound));
        found.stats.work += self.budget.spent;
        found.stats.scoring_seconds = self.scoring_seconds;
        found.stats.solving_seconds = self.control.elapsed() - self.started - self.scoring_seconds;
        Ok(Reached { found, limit })
    }

    /// Makes the result speak of the plan's own limit, which the solve's bound does not cover.
    fn go_beyond(&self, found: &mut Found, max_parents: usize, ending: Status) {
        found
            .findings
            .retain(|finding| !matches!(finding, Finding::Trace(_) | Finding::WarmStart(_)));
        (found.status, found.max_parents) = (ending, Some(self.plan.max_parents));
        let Some(bound) = found.bound.take() else { return };
        if self.unlisted.is_none() {
            return found.findings.push(Finding::ProvedTo(ProvedTo { max_parents, bound }));
        }
        let fact = message!("with a parent limit of {max_parents}, the bound is {bound:.6}");
        found.notes.push(Note::new(NoteKind::LimitReached, fact));
    }

    fn without_proof(&mut self, best: Option<(Dag, f64)>, ending: Status) -> Found {
        let (dag, score) = best.expect("a graph is found unless a listing ends");
        let essential = Pdag::interventional(&dag, self.table.regimes());
        let mut found = Found {
            status: ending,
            score: Some(score),
            max_parents: Some(self.plan.max_parents),
            notes: std::mem::take(&mut self.notes),
            ..Found::new(Some(dag), essential)
        };
        found.stats.rows = Some(self.table.rows());
        let bound =
            if self.unlisted.is_some() { "the bound is loose" } else { "there is no bound" };
        let fact = match asked_for(self.plan) {
            Some(asked) => message!("{bound}, and there is nothing for {}", asked),
            None => message!("{bound}"),
        };
        let cause = message!("the parent sets could not all be scored, so {}", fact);
        let note = cause.advise(message!("a long {} goes further", Setting::TimeLimit));
        found.lacks_certificate = self.plan.certificate.is_some();
        let kind =
            if found.lacks_certificate { NoteKind::NoCertificate } else { NoteKind::Unfinished };
        found.notes.push(Note::new(kind, note));
        found
    }
}

/// The options that speak of one exact solve, if any were given.
fn asked_for(plan: &Plan) -> Option<Message> {
    let given = [
        (plan.top.is_some(), Setting::Top),
        (plan.edge_support, Setting::EdgeSupport),
        (plan.certificate.is_some(), Setting::Certificate),
    ];
    let named = given.into_iter().filter(|given| given.0).map(|given| message!("{}", given.1));
    Some(named.collect_vec()).filter(|all| !all.is_empty()).map(|all| Message::join(all, " and "))
}

/// Says which limit the analyses hold for. `hidden` is the score of their graph, if it is not shown.
fn analyses_note(plan: &Plan, limit: Option<usize>, hidden: Option<f64>) -> Option<Note> {
    let (asked, most) = (asked_for(plan)?, limit.filter(|_| limit != plan.max_parents)?);
    let fact = message!("for {}, the parent limit is {most}, the one that was reached", asked);
    let words = match hidden {
        Some(score) => message!(
            "{}; the best graph within it scores {score:.3}, and is not the one shown",
            fact
        )
        .advise(message!("{} shows it", Setting::MaxParents.to(most))),
        None => fact,
    };
    Some(Note::new(NoteKind::LimitReached, words))
}
