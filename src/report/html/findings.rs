//! The findings in sentences, with which the page opens.

use super::markup::{enumerated, list, number};
use super::page::Page;
use crate::outcome::Loss;
use crate::report::changes::{LimitCost, changes, tally};
use crate::report::edges::{Edge, Kind, OnMissing, Support};
use crate::report::notation::{grouped, percent, points};
use crate::report::remarks::CLOSE_CALL;
use itertools::Itertools;
use std::cmp::Reverse;

/// A graph with more edges is summed up, and not told edge by edge.
const MOST_EDGES_TOLD: usize = 9;
/// The most variables or links that one sentence names.
const NAMED: usize = 3;
/// The strength from which a bootstrap's edge is called stable.
const STABLE: f64 = 0.85;

impl Page<'_> {
    pub(super) fn findings(&self) -> String {
        let told = match self.edges.all.len() {
            0 => vec!["No variable was found to be linked to any other.".into()],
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
        format!("<section id=\"findings\"><h2>What was found</h2>\n{sentences}</section>\n")
    }

    fn edge_by_edge(&self) -> Vec<String> {
        let (arrows, lines): (Vec<&Edge>, Vec<_>) =
            self.edges.all.iter().partition(|e| e.is_directed());
        let families = arrows.into_iter().into_group_map_by(|arrow| arrow.to);
        let families =
            families.into_iter().sorted_by_key(|family| family.0).map(|(child, arrows)| {
                let parents =
                    enumerated(&arrows, MOST_EDGES_TOLD, |arrow| self.mention(arrow.from));
                format!("{} depends directly on {parents}.", self.mention(child))
            });
        let pairs = lines.into_iter().map(|line| {
            let [a, b] = [line.from, line.to].map(|end| self.mention(end));
            format!("{a} and {b} are linked, but the direction is open.")
        });
        families.chain(pairs).collect()
    }

    fn in_sum(&self) -> Vec<String> {
        let (all, arrows) = (self.edges.all.len(), self.edges.count(Edge::is_directed));
        let count = format!(
            "The network has {}: {} with a direction, and {} where the direction is open.",
            number(all, "direct link"),
            grouped(arrows as f64, 0),
            grouped((all - arrows) as f64, 0)
        );
        let degree = |variable: usize| self.edges.at(variable).len();
        let variables = 0..self.view.outcome.variables.len();
        let hubs = variables.k_smallest_by_key(NAMED, |&v| (Reverse(degree(v)), v)).collect_vec();
        let hub = |&v: &usize| format!("{} ({})", self.mention(v), number(degree(v), "link"));
        vec![
            count,
            format!("Among the most linked variables are {}.", enumerated(&hubs, NAMED, hub)),
        ]
    }

    fn unlinked(&self) -> Option<String> {
        let alone = self.edges.isolated().collect_vec();
        let names = enumerated(&alone, NAMED, |&variable| self.mention(variable));
        (!alone.is_empty() && !self.edges.all.is_empty())
            .then(|| format!("No link was found for {names}."))
    }

    /// `lead`, then the first few edges of a kind; `None` if there are none.
    fn naming(&self, lead: &str, wanted: impl Fn(&Edge) -> bool) -> Option<String> {
        let edges = self.edges.all.iter().filter(|edge| wanted(edge)).collect_vec();
        let links =
            enumerated(&edges, NAMED, |edge| self.link(edge.from, edge.to, edge.is_directed()));
        (!edges.is_empty()).then(|| format!("{lead}: {links}."))
    }

    fn forced(&self) -> Option<String> {
        self.naming("Forced by the prior knowledge, so not findings", |edge| edge.required)
    }

    fn experiments(&self) -> Option<String> {
        self.naming("Directions that the experiments decide", |e| e.kind == Kind::ExperimentArrow)
    }

    fn on_missing(&self) -> Option<String> {
        if let Some(em) = self.view.outcome.em() {
            let settled =
                if em.converged { "" } else { " The estimates had not settled by the end." };
            return Some(format!(
                "Estimates stand in for {}.{settled}",
                number(em.missing_cells, "missing cell")
            ));
        }
        let count = |part| self.edges.count(|edge| edge.on_missing == Some(part));
        let parts = [(count(OnMissing::Edge), "link"), (count(OnMissing::Direction), "direction")];
        let parts =
            parts.iter().filter(|part| part.0 > 0).map(|&(n, noun)| number(n, noun)).join(" and ");
        (!parts.is_empty()).then(|| {
            format!(
                "Take care with {parts} that the complete rows do not bear out: the pattern of \
                 missing cells may be all that lies behind."
            )
        })
    }

    fn strongest(&self) -> Option<String> {
        let (edge, loss) =
            self.edges.all.iter().filter_map(measured).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let among =
            if self.edges.count(Edge::is_unmeasured) > 0 { " of those measured" } else { "" };
        Some(format!(
            "The best supported link{among} is {}: without it the score falls by {} points.",
            self.link(edge.from, edge.to, edge.is_directed()),
            points(loss)
        ))
    }

    fn close_calls(&self) -> Option<String> {
        let lead = "Close calls, since a network without the link scores almost as well";
        self.naming(lead, |edge| measured(edge).is_some_and(|(_, loss)| loss < CLOSE_CALL))
    }

    fn unmeasured(&self) -> Option<String> {
        let count = self.edges.count(Edge::is_unmeasured);
        (count > 0).then(|| {
            format!(
                "The evidence for {} was not measured before the run ended. It may be strong or weak.",
                number(count, "link")
            )
        })
    }

    fn stable(&self) -> Option<String> {
        self.view.outcome.bootstrap().filter(|_| !self.edges.all.is_empty())?;
        let stable = self.edges.count(|edge| {
            matches!(edge.support, Some(Support::Frequency { strength, .. }) if strength >= STABLE)
        });
        Some(format!(
            "Stable, being found in at least {} of the resamples: {stable} of the {}.",
            percent(STABLE),
            number(self.edges.all.len(), "link")
        ))
    }

    fn runner_up(&self) -> Option<String> {
        let [best, next, ..] = self.view.outcome.ranking()?.classes.as_slice() else { return None };
        let loss = (best.score - next.score).max(0.0);
        Some(format!(
            "The <a href=\"#runners-up\">next best network</a> found scores {} points less{}, with {}.",
            points(loss),
            if loss < CLOSE_CALL { ", a close call" } else { "" },
            tally(&changes(&best.essential, &next.essential), "link")
        ))
    }

    fn beyond_limit(&self) -> Option<String> {
        let cost = LimitCost::of(self.view.outcome)?;
        Some(format!(
            "<a href=\"#limit\">A better network exists</a> if a variable may have {} into it: it \
             scores {} points more.",
            number(cost.parents_needed, "arrow"),
            points(cost.gain)
        ))
    }

    fn best_setting(&self) -> Option<String> {
        let tried = self.view.outcome.cross_validation()?.trials.len();
        (tried > 1).then(|| {
            format!(
                "Of {tried} settings tried, the one used here <a href=\"#validation\">predicted \
                 unseen rows best</a>."
            )
        })
    }
}

/// An edge with what the score loses without it, if that is known exactly.
fn measured(edge: &Edge) -> Option<(&Edge, f64)> {
    let Loss::Exact(loss) = edge.loss_if_absent()? else { return None };
    Some((edge, loss))
}
