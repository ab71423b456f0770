//! What other settings would give: a higher parent limit, and those that were cross-validated.

use super::table::{Cell, Findings};
use crate::outcome::{CrossValidation, Trial};
use crate::report::changes::{LimitCost, tally};
use crate::report::notation::Notation;
use crate::report::shortfall::beyond_the_limit;
use crate::report::summary::status_word;
use crate::report::view::View;
use crate::score::ScoreFunction;

pub fn limit_cost(view: View, notation: Notation) -> Option<Findings> {
    let LimitCost { gain, parents_needed, changes, .. } = LimitCost::of(view.outcome)?;
    let step = beyond_the_limit();
    let rows = changes.iter().map(|edge| {
        let link = notation.link(edge.from, edge.to, edge.directed);
        vec![Cell::text(edge.change.words()), Cell::text(link)]
    });
    Some(Findings {
        title: "What the parent limit costs",
        explanation: format!(
            "A graph with up to {parents_needed} parents scores {gain:.6} higher: {}. It is not \
             proved to be the best. {} {}.",
            tally(&changes, "edge"),
            view.worded(&step.setting),
            step.effect
        ),
        header: vec!["change", "edge"],
        rows: rows.collect(),
    })
}

/// A trial's score with its parameter.
pub fn trial_score(&Trial { score, ess, penalty, edge_penalty, .. }: &Trial) -> String {
    ScoreFunction { score, ess, penalty, edge_penalty }.to_string()
}

pub fn cross_validation(found: &CrossValidation) -> Findings {
    let rows = found.trials.iter().enumerate().map(|(place, trial)| {
        let limit = trial.max_parents.map_or("none".into(), |limit| limit.to_string());
        vec![
            Cell::text(trial_score(trial)),
            Cell { text: limit, is_number: true },
            Cell::number(trial.log_likelihood, 6),
            Cell::number(trial.standard_error, 6),
            Cell::number(trial.edges, 1),
            Cell::text(status_word(trial.status)),
            Cell::text(if place == found.best { "best" } else { "" }),
        ]
    });
    Findings {
        title: "Cross-validation",
        explanation: format!(
            "The log-likelihood per held-out row over {} folds; higher is better. The graph above \
             is that of the best setting, on all the rows.",
            found.folds
        ),
        header: vec!["score", "parents", "log-likelihood", "standard error", "edges", "status", ""],
        rows: rows.collect(),
    }
}
