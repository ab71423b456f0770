//! Other networks and other settings: the runners-up, the parent limit's cost, cross-validation.

use super::markup::{Cell, Section, list, number, table};
use super::page::Page;
use crate::graph::Pdag;
use crate::outcome::Status;
use crate::report::changes::{ChangedEdge, LimitCost, changes, tally};
use crate::report::notation::{grouped, points};
use crate::report::picture::Painter;
use crate::report::scene::Comparison;
use crate::report::shortfall::beyond_the_limit;
use crate::report::summary::{kind_of_odds, parent_limit};
use crate::report::tables::trial_score;
use crate::score::Odds;
use maud::{Markup, html};

/// The last rank that gets a picture.
const MOST_DRAWN: usize = 50;

impl Page<'_> {
    pub(super) fn runners_up(&self, painter: &mut Painter) -> Option<Section> {
        let outcome = self.view.outcome;
        let ranking = outcome.ranking()?;
        let best = ranking.classes.first()?;
        let rows = ranking.classes.iter().zip(1..ranking.classes.len() + 1).map(|(class, rank)| {
            let loss = (best.score - class.score).max(0.0);
            let changed = changes(&best.essential, &class.essential);
            let difference = match rank {
                1 => html! { "The network in the picture" },
                _ => {
                    let graphs =
                        (rank <= MOST_DRAWN).then_some([&best.essential, &class.essential]);
                    self.difference(&format!("Rank {rank}"), &changed, graphs, painter)
                }
            };
            vec![
                Cell::number(rank as f64, rank.to_string()),
                Cell::number(loss, points(loss)),
                Cell::number(loss, if rank == 1 { String::new() } else { odds(loss) }),
                Cell::words(if rank <= ranking.proved { "yes" } else { "no" }),
                Cell::words(difference).sorted_by(changed.len() as f64),
            ]
        });
        let caveat = match kind_of_odds(outcome) {
            Odds::Exact => "The odds are Bayes factors.",
            Odds::Approximate => "The odds approximate Bayes factors.",
            Odds::Rough => "The odds are only a guide with this score, and not true Bayes factors.",
        };
        let header = ["Rank", "Points behind", "Odds against", "Rank proved", "How it differs"];
        let body = html! {
            p { "The best networks, in order. A link that changes in a close rival is in doubt. \
                 The odds say how strongly the data favour the first network over each." }
            (table(&[], &header, rows))
            p.hint {
                (caveat) " Networks that differ only in the directions of their lines count as \
                one, so these are the best equivalence classes."
                @if outcome.provenance.with_knowledge {
                    " The directions compared are those before the prior knowledge adds its own."
                }
            }
        };
        Some(Section { id: "runners-up", title: "Runners-up", body })
    }

    pub(super) fn limit_cost(&self, painter: &mut Painter) -> Option<Section> {
        let outcome = self.view.outcome;
        let LimitCost { gain, parents_needed, graphs: [result, better], changes } =
            LimitCost::of(outcome)?;
        let allowed =
            outcome.provenance.max_parents.map_or("only so many arrows".into(), |limit| {
                format!("at most {}", number(limit, "arrow"))
            });
        let body = html! {
            p {
                "To make a proof possible, the search allowed " (allowed) " into each variable. A \
                quick search without that limit found a network that scores "
                strong { (points(gain)) " points more" } ", with up to " (parents_needed)
                " arrows into a variable. It is not proved to be the best. " (self.step(&beyond_the_limit()))
            }
            (self.difference("Without the parent limit", &changes, Some([&result, &better]), painter))
        };
        Some(Section { id: "limit", title: "What the parent limit costs", body })
    }

    /// The changes in sum and one by one, and a picture of the two graphs for the script to show.
    fn difference(
        &self,
        title: &str,
        changes: &[ChangedEdge],
        graphs: Option<[&Pdag; 2]>,
        painter: &mut Painter,
    ) -> Markup {
        let item = |&ChangedEdge { change, from, to, directed }: &ChangedEdge| {
            html! { (change.words()) ": " (self.link(from, to, directed)) }
        };
        let summary = tally(changes, "link");
        let both = graphs.filter(|_| !changes.is_empty()).map(|both| Comparison::of(both, changes));
        html! {
            div.difference {
                details { summary { (summary) } (list(changes.iter().map(item))) }
                @if let Some(picture) = both.and_then(|both| painter.comparison(&both, title, &summary)) {
                    button.show { "Compare the pictures" }
                    template { (picture) }
                }
            }
        }
    }

    pub(super) fn cross_validation(&self) -> Option<Section> {
        let found = self.view.outcome.cross_validation()?;
        let rows = found.trials.iter().enumerate().map(|(place, trial)| {
            let setting = html! {
                (trial_score(trial)) ", " (parent_limit(trial.max_parents))
                @if place == found.best { " " strong.tag { "best" } }
            };
            vec![
                Cell::words(setting),
                Cell::number(trial.log_likelihood, grouped(trial.log_likelihood, 4)),
                Cell::number(
                    trial.standard_error,
                    format!("± {}", grouped(trial.standard_error, 4)),
                ),
                Cell::number(trial.edges, grouped(trial.edges, 1)),
                Cell::words(if trial.status == Status::Optimal { "yes" } else { "no" }),
            ]
        });
        let header = ["Setting", "Prediction", "Standard error", "Links on average", "All proved"];
        let body = html! {
            p {
                "The rows were split into " (found.folds) " parts. For each setting, a network was \
                learned without one part and then asked to predict it, part by part: this is \
                cross-validation. The prediction is the log-likelihood per unseen row, and higher \
                is better. The picture uses the best setting on all the rows."
            }
            (table(&[], &header, rows))
        };
        Some(Section { id: "validation", title: "Which setting predicts best", body })
    }
}

/// The odds that a difference of scores stands for.
fn odds(loss: f64) -> String {
    match loss.exp() {
        1e6.. => "over a million to 1".into(),
        odds => format!("{} to 1", grouped(odds, usize::from(odds < 10.0))),
    }
}
