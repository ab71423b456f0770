//! The findings of a result as tables, for the terminal.

mod equations;
mod settings;
mod table;

pub use equations::equations;
pub use settings::trial_score;
pub use table::Findings;

use super::edges::{Edge, Edges, Support, least_loss};
use super::notation::{Notation, exponential};
use super::summary::kind_of_odds;
use super::view::View;
use crate::graph::edges_not_in;
use crate::outcome::{ArcStrength, Bootstrap, Outcome, Ranking, Relaxation};
use crate::score::Odds;
use itertools::Itertools;
use table::Cell;

/// Rarer edges are left to the JSON and CSV, which list every pair.
const LEAST_STRENGTH_SHOWN: f64 = 0.05;

/// A table for each optional part that the result has.
pub fn findings(view: View, edges: &Edges, notation: Notation) -> Vec<Findings> {
    let outcome = view.outcome;
    let tables = [
        outcome.relaxed().map(|relaxed| relaxations(relaxed, notation)),
        outcome.ranking().map(|ranking| classes(outcome, ranking, notation)),
        outcome.edge_support().map(|_| support(edges, notation)),
        outcome.bootstrap().map(|bootstrap| strengths(edges, bootstrap, notation)),
        settings::limit_cost(view, notation),
        outcome.cross_validation().map(settings::cross_validation),
    ];
    tables.into_iter().flatten().collect()
}

fn relaxations(relaxed: &[Relaxation], notation: Notation) -> Findings {
    let row = |relaxation: &Relaxation| {
        let (a, b) = relaxation.pair;
        vec![
            Cell::text(notation.link(a, b, false)),
            Cell::text(if relaxation.added { "added" } else { "removed" }),
            Cell::number(relaxation.gain, 6),
            Cell::text(relaxation.sepset.iter().map(|v| notation.name(v)).join(", ")),
        ]
    };
    Findings {
        title: "Relaxed constraints",
        explanation: "Where the score overruled an independence test.".into(),
        header: vec!["edge", "change", "score gained", "was separated by"],
        rows: relaxed.iter().map(row).collect(),
    }
}

fn classes(outcome: &Outcome, ranking: &Ranking, notation: Notation) -> Findings {
    let rows = ranking.classes.iter().enumerate().map(|(rank, class)| {
        let best = &ranking.classes[0];
        let loss = (best.score - class.score).max(0.0);
        vec![
            Cell::number(rank as f64 + 1.0, 0),
            Cell::number(class.score, 6),
            Cell { text: exponential(loss), is_number: true },
            Cell::text(if rank < ranking.proved { "yes" } else { "no" }),
            Cell::text(notation.graph(&edges_not_in(&class.essential, &best.essential))),
            Cell::text(notation.graph(&edges_not_in(&best.essential, &class.essential))),
        ]
    });
    let caveat = match kind_of_odds(outcome) {
        Odds::Exact => "",
        Odds::Approximate => " BIC only approximates it.",
        Odds::Rough => " It is a true Bayes factor only if the score is a log marginal likelihood.",
    };
    Findings {
        title: "Best equivalence classes",
        explanation: format!(
            "The Bayes factor, exp(score difference), favours the first class over each.{caveat}"
        ),
        header: vec!["rank", "score", "Bayes factor", "proved", "gains", "loses"],
        rows: rows.collect(),
    }
}

/// The weakest first, and last those whose support a limit left unknown.
fn by_support(edges: &Edges) -> impl Iterator<Item = &Edge> {
    let key = |edge: &Edge| (edge.is_unmeasured(), edge.loss_if_absent().map_or(0.0, least_loss));
    edges.all.iter().sorted_by(|a, b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)))
}

fn support(edges: &Edges, notation: Notation) -> Findings {
    let rows = by_support(edges).filter_map(|edge| {
        let Support::Loss { if_absent, if_not_directed } = edge.support? else { return None };
        Some(vec![
            Cell::text(notation.edge(edge)),
            Cell::loss(if_absent),
            match if_not_directed {
                _ if edge.is_assumed() => Cell::text("assumed"),
                loss => loss.map_or(Cell::text(""), Cell::loss),
            },
        ])
    });
    Findings {
        title: "Edge support",
        explanation: "The score that the best network loses without the adjacency, and without \
                      the arrow's direction. Below about 3 is a close call."
            .into(),
        header: vec!["edge", "loss if absent", "loss if not so directed"],
        rows: rows.collect(),
    }
}

pub fn least_strength_shown(bootstrap: &Bootstrap) -> f64 {
    LEAST_STRENGTH_SHOWN.min(bootstrap.threshold)
}

/// Each pair that is worth listing, the commoner way round, the strongest first.
pub fn frequent_arcs(bootstrap: &Bootstrap) -> impl Iterator<Item = &ArcStrength> {
    let least = least_strength_shown(bootstrap);
    let commoner_way = bootstrap.strengths.iter().filter(|arc| {
        arc.strength >= least && (arc.direction > 0.5 || arc.direction == 0.5 && arc.from < arc.to)
    });
    commoner_way.sorted_by(|a, b| b.strength.total_cmp(&a.strength))
}

fn strengths(averaged: &Edges, bootstrap: &Bootstrap, notation: Notation) -> Findings {
    let least = least_strength_shown(bootstrap);
    let rows = frequent_arcs(bootstrap).map(|arc| {
        let kept = averaged.between(arc.from, arc.to).is_some();
        vec![
            Cell::text(notation.name(arc.from)),
            Cell::text(notation.name(arc.to)),
            Cell::number(arc.strength, 3),
            Cell::number(arc.direction, 3),
            Cell::text(if kept { "yes" } else { "no" }),
        ]
    });
    Findings {
        title: "Bootstrap",
        explanation: format!(
            "Strength is the share of replicates with the edge; direction, the share of those in \
             which it points this way, a line counting half. The averaged graph takes strengths \
             {} {:.3}. Those below {least} are not listed.",
            if bootstrap.threshold < 1.0 { "above" } else { "of" },
            bootstrap.threshold
        ),
        header: vec!["from", "to", "strength", "direction", "in graph"],
        rows: rows.collect(),
    }
}
