//! The findings in sentences, with which the page opens.

use super::markup::{enumerated, list, number};
use super::page::Page;
use crate::outcome::Loss;
use crate::report::changes::{LimitCost, changes, tally};
use crate::report::edges::{Edge, Kind, OnMissing, Support};
use crate::report::notation::{grouped, percent, points};
use crate::report::remarks::CLOSE_CALL;
use itertools::Itertools;
use maud::{Markup, html};
use std::cmp::Reverse;

/// A graph with more edges is summed up, and not told edge by edge.
const MOST_EDGES_TOLD: usize = 9;
/// The most variables or links that one sentence names.
const NAMED: usize = 3;
/// The strength from which a bootstrap's edge is called stable.
const STABLE: f64 = 0.85;

impl Page<'_> {
    pub(super) fn findings(&self) -> Markup {
        let told = match self.edges.all.len() {
            0 => vec![html! { "No variable was found to be linked to any other." }],
            1..=MOST_EDGES_TOLD => self.edge_by_edge(),
            _ => self.in_sum(),
        };
        let further = [
            self.unlinked(),
            self.forced(),
            self.experiments(),
            self.on_missing(),
            self.strongest(),
            self.close_calls(),
            self.unmeasured(),
            self.stable(),
            self.runner_up(),
            self.beyond_limit(),
            self.best_setting(),
        ];
        let sentences = list(told.into_iter().chain(further.into_iter().flatten()));
        html! { section #findings { h2 { "What was found" } (sentences) } }
    }

    fn edge_by_edge(&self) -> Vec<Markup> {
        let (arrows, lines): (Vec<&Edge>, Vec<_>) =
            self.edges.all.iter().partition(|e| e.is_directed());
        let families = arrows.into_iter().into_group_map_by(|arrow| arrow.to);
        let families =
            families.into_iter().sorted_by_key(|family| family.0).map(|(child, arrows)| {
                let parents =
                    enumerated(&arrows, MOST_EDGES_TOLD, |arrow| self.mention(arrow.from));
                html! { (self.mention(child)) " depends directly on " (parents) "." }
            });
        let pairs = lines.into_iter().map(|line| {
            let [a, b] = [line.from, line.to].map(|end| self.mention(end));
            html! { (a) " and " (b) " are linked, but the direction is open." }
        });
        families.chain(pairs).collect()
    }

    fn in_sum(&self) -> Vec<Markup> {
        let (all, arrows) = (self.edges.all.len(), self.edges.count(Edge::is_directed));
        let count = html! {
            "The network has " (number(all, "direct link")) ": " (grouped(arrows as f64, 0))
            " with a direction, and " (grouped((all - arrows) as f64, 0))
            " where the direction is open."
        };
        let degree = |variable: usize| self.edges.at(variable).len();
        let variables = 0..self.view.outcome.variables.len();
        let hubs = variables.k_smallest_by_key(NAMED, |&v| (Reverse(degree(v)), v)).collect_vec();
        let hub = |&v: &usize| html! { (self.mention(v)) " (" (number(degree(v), "link")) ")" };
        let hubs = enumerated(&hubs, NAMED, hub);
        vec![count, html! { "Among the most linked variables are " (hubs) "." }]
    }

    fn unlinked(&self) -> Option<Markup> {
        let alone = self.edges.isolated().collect_vec();
        let names = enumerated(&alone, NAMED, |&variable| self.mention(variable));
        (!alone.is_empty() && !self.edges.all.is_empty())
            .then(|| html! { "No link was found for " (names) "." })
    }

    /// `lead`, then the first few edges of a kind; `None` if there are none.
    fn naming(&self, lead: &str, wanted: impl Fn(&Edge) -> bool) -> Option<Markup> {
        let edges = self.edges.all.iter().filter(|edge| wanted(edge)).collect_vec();
        let links =
            enumerated(&edges, NAMED, |edge| self.link(edge.from, edge.to, edge.is_directed()));
        (!edges.is_empty()).then(|| html! { (lead) ": " (links) "." })
    }

    fn forced(&self) -> Option<Markup> {
        self.naming("Forced by the prior knowledge, so not findings", |edge| edge.required)
    }

    fn experiments(&self) -> Option<Markup> {
        self.naming("Directions that the experiments decide", |e| e.kind == Kind::ExperimentArrow)
    }

    fn on_missing(&self) -> Option<Markup> {
        if let Some(em) = self.view.outcome.em() {
            return Some(html! {
                "Estimates stand in for " (number(em.missing_cells, "missing cell")) "."
                @if !em.converged { " The estimates had not settled by the end." }
            });
        }
        let count = |part| self.edges.count(|edge| edge.on_missing == Some(part));
        let parts = [(count(OnMissing::Edge), "link"), (count(OnMissing::Direction), "direction")];
        let parts =
            parts.iter().filter(|part| part.0 > 0).map(|&(n, noun)| number(n, noun)).join(" and ");
        (!parts.is_empty()).then(|| {
            html! {
                "Take care with " (parts) " that the complete rows do not bear out: the pattern of \
                missing cells may be all that lies behind."
            }
        })
    }

    fn strongest(&self) -> Option<Markup> {
        let (edge, loss) =
            self.edges.all.iter().filter_map(measured).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(html! {
            "The best supported link"
            @if self.edges.count(Edge::is_unmeasured) > 0 { " of those measured" }
            " is " (self.link(edge.from, edge.to, edge.is_directed()))
            ": without it the score falls by " (points(loss)) " points."
        })
    }

    fn close_calls(&self) -> Option<Markup> {
        let lead = "Close calls, since a network without the link scores almost as well";
        self.naming(lead, |edge| measured(edge).is_some_and(|(_, loss)| loss < CLOSE_CALL))
    }

    fn unmeasured(&self) -> Option<Markup> {
        let count = self.edges.count(Edge::is_unmeasured);
        (count > 0).then(|| {
            html! {
                "The evidence for " (number(count, "link"))
                " was not measured before the run ended. It may be strong or weak."
            }
        })
    }

    fn stable(&self) -> Option<Markup> {
        self.view.outcome.bootstrap().filter(|_| !self.edges.all.is_empty())?;
        let stable = self.edges.count(|edge| {
            matches!(edge.support, Some(Support::Frequency { strength, .. }) if strength >= STABLE)
        });
        Some(html! {
            "Stable, being found in at least " (percent(STABLE)) " of the resamples: " (stable)
            " of the " (number(self.edges.all.len(), "link")) "."
        })
    }

    fn runner_up(&self) -> Option<Markup> {
        let [best, next, ..] = self.view.outcome.ranking()?.classes.as_slice() else { return None };
        let loss = (best.score - next.score).max(0.0);
        Some(html! {
            "The " a href="#runners-up" { "next best network" } " found scores " (points(loss))
            " points less" @if loss < CLOSE_CALL { ", a close call" }
            ", with " (tally(&changes(&best.essential, &next.essential), "link")) "."
        })
    }

    fn beyond_limit(&self) -> Option<Markup> {
        let cost = LimitCost::of(self.view.outcome)?;
        Some(html! {
            a href="#limit" { "A better network exists" } " if a variable may have "
            (number(cost.parents_needed, "arrow")) " into it: it scores " (points(cost.gain))
            " points more."
        })
    }

    fn best_setting(&self) -> Option<Markup> {
        let tried = self.view.outcome.cross_validation()?.trials.len();
        (tried > 1).then(|| {
            html! {
                "Of " (tried) " settings tried, the one used here "
                a href="#validation" { "predicted unseen rows best" } "."
            }
        })
    }
}

/// An edge with what the score loses without it, if that is known exactly.
fn measured(edge: &Edge) -> Option<(&Edge, f64)> {
    let Loss::Exact(loss) = edge.loss_if_absent()? else { return None };
    Some((edge, loss))
}
