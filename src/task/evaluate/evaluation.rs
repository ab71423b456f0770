//! What `evaluate` returns.

use crate::analysis::em::Judged;
use crate::data::Reading;
use crate::graph::Dag;
use crate::network::Network;
use crate::score::ScoreFunction;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, json};

/// A graph's score on a table, and its figures for held-out rows.
#[derive(Debug, Clone)]
pub struct Evaluation {
    pub(super) names: Vec<String>,
    pub(super) dag: Dag,
    pub(super) function: ScoreFunction,
    pub(super) rows: usize,
    pub(super) reading: Option<Reading>,
    pub(super) local_scores: Vec<f64>,
    pub(super) em: Option<Judged>,
    pub(super) held_out: Option<HeldOut>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct HeldOut {
    pub rows: usize,
    /// Only for states, all of them known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bdeu: Option<f64>,
    pub log_likelihood: f64,
    /// For a row of weight 1.
    pub per_row: f64,
}

impl Evaluation {
    /// The sum of the local scores. Under EM it is the score of the observed cells, which adds the
    /// entropy of the filled ones.
    pub fn score(&self) -> f64 {
        self.em.as_ref().map_or_else(|| self.local_scores.iter().sum(), Judged::score)
    }

    /// Each variable's share, in the table's order.
    pub fn local_scores(&self) -> impl Iterator<Item = (&str, f64)> {
        self.names.iter().map(String::as_str).zip(self.local_scores.iter().copied())
    }

    /// ln P of the held-out rows, by their weights, under the network fitted to the table.
    pub fn held_out_log_likelihood(&self) -> Option<f64> {
        self.held_out.as_ref().map(|held_out| held_out.log_likelihood)
    }

    /// The network that EM fitted, if the table has unknowns.
    pub fn em_network(&self) -> Option<&Network> {
        self.em.as_ref().map(|judged| &judged.fitted.network)
    }

    /// As JSON.
    pub fn to_json(&self) -> String {
        let ScoreFunction { score, ess, penalty, edge_penalty } = self.function;
        let local_scores =
            self.local_scores().map(|(name, score)| (name.to_string(), json!(score)));
        let mut report = json!({
            "format_version": 1,
            "score": self.score(),
            "local_scores": local_scores.collect::<Map<_, _>>(),
            "settings": {"score": score, "ess": ess, "edge_penalty": edge_penalty},
            "stats": {"rows": self.rows},
            "reading": self.reading,
        });
        if penalty != 1.0 {
            report["settings"]["penalty"] = json!(penalty);
        }
        if let Some(Judged { fitted, entropy, .. }) = &self.em {
            let (log_likelihood, converged) = (fitted.log_likelihood, fitted.converged);
            report["em"] = json!({"log_likelihood": log_likelihood, "entropy": entropy, "converged": converged});
        }
        if let Some(held_out) = &self.held_out {
            report["test"] = json!(held_out);
        }
        format!("{report:#}\n")
    }

    /// For people.
    pub fn to_text(&self) -> String {
        let ScoreFunction { score, ess, .. } = self.function;
        let tuning = self.function.parameter().map(|(name, value)| format!(", {name} {value}"));
        let tuning = tuning.unwrap_or_default();
        let mut text = format!("{score} {:.6} ({} rows{tuning})\n", self.score(), self.rows);
        if let Some(Judged { fitted, .. }) = &self.em {
            let ending = if fitted.converged { "converged" } else { "did not converge" };
            text += &format!(
                "log-likelihood of the observed cells {:.6} (EM {ending})\n",
                fitted.log_likelihood
            );
        }
        if let Some(HeldOut { rows, bdeu, log_likelihood, per_row }) = self.held_out {
            text.extend(
                bdeu.map(|bdeu| format!("held-out BDeu {bdeu:.6} ({rows} rows, ess {ess})\n")),
            );
            text += &format!("held-out log-likelihood {log_likelihood:.6} ({per_row:.6} a row)\n");
        }
        text += &format!("\n{:>16}  variable | parents\n", "local score");
        let name = |variable: usize| self.names[variable].replace(char::is_control, " ");
        for ((child, parents), score) in self.dag.families().zip(&self.local_scores) {
            let bar = if parents.is_empty() { "" } else { " | " };
            text += &format!(
                "{score:16.6}  {}{bar}{}\n",
                name(child),
                parents.iter().map(name).join(", ")
            );
        }
        text.extend(
            self.em
                .iter()
                .map(|em| format!("{:16.6}  (entropy of the filled cells)\n", em.entropy)),
        );
        text
    }
}
