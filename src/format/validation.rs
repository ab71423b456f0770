//! A cross-validation's trials, as a table for people and as JSON.

use crate::outcome::{CrossValidation, Trial, option_name};
use itertools::Itertools;
use serde::Serialize;

const HEADER: [&str; 10] = [
    "score",
    "ess",
    "penalty",
    "edge price",
    "parents",
    "log-likelihood",
    "standard error",
    "edges",
    "status",
    "",
];

pub fn to_text(found: &CrossValidation) -> String {
    let cells = |(place, trial): (usize, &Trial)| {
        [
            option_name(trial.score),
            trial.ess.to_string(),
            trial.penalty.to_string(),
            format!("{:.2}", trial.edge_penalty),
            trial.max_parents.map_or("none".into(), |limit| limit.to_string()),
            format!("{:.4}", trial.log_likelihood),
            format!("{:.4}", trial.standard_error),
            format!("{:.1}", trial.edges),
            option_name(trial.status),
            if place == found.best { "best" } else { "" }.into(),
        ]
    };
    let body = found.trials.iter().enumerate().map(cells);
    let rows = std::iter::once(HEADER.map(String::from)).chain(body).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths = (0..HEADER.len()).map(width).collect_vec();
    let line = |row: &[String; 10]| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).join("  ");
        format!("{}\n", padded.trim_end())
    };
    let title = format!(
        "Held-out log-likelihood per row, over {} {}; higher is better.\n\n",
        found.folds,
        if found.folds == 1 { "fold" } else { "folds" }
    );
    title + &rows.iter().map(line).join("")
}

pub fn to_json(found: &CrossValidation, best_settings: serde_json::Value) -> String {
    #[derive(Serialize)]
    struct Document<'a> {
        format_version: u64,
        #[serde(flatten)]
        found: &'a CrossValidation,
        best_settings: serde_json::Value,
    }
    format!("{:#}\n", serde_json::json!(Document { format_version: 1, found, best_settings }))
}
