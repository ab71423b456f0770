//! Every edge as a row of text, with the evidence for it.

use super::markup::{Cell, Section, table};
use super::page::Page;
use crate::outcome::Loss;
use crate::report::edges::{Edge, Support, least_loss};
use crate::report::notation::percent;
use crate::report::remarks::evidence;
use crate::report::tables::{by_support, frequent_arcs, least_strength_shown};
use itertools::Itertools;
use maud::html;

const SUPPORT: &str = "The evidence for a link is how many points of score the best network loses \
    when that link is forbidden; that for a direction, when the arrow is. Under about 3 points is \
    a close call. The weakest of the measured links come first.";
const FREQUENCY: &str = "“Found in” is the share of resamples with the link, its strength. “This \
    way round” is the share of those in which it runs from the first variable to the second, a \
    line counting half. Whether it is an arrow depends on the other links, and not on that share \
    alone.";
const FREQUENCY_HEADER: [&str; 2] = ["Found in", "This way round"];

impl Page<'_> {
    pub(super) fn links(&self) -> Option<Section> {
        let outcome = self.view.outcome;
        let (explanation, measures) = match (outcome.bootstrap(), outcome.edge_support()) {
            _ if self.edges.all.is_empty() => return None,
            (Some(_), _) => (FREQUENCY, &FREQUENCY_HEADER[..]),
            (None, Some(_)) => {
                (SUPPORT, &["Evidence for the link", "Evidence for the direction"][..])
            }
            (None, None) => ("The same links as in the picture, as text.", &[][..]),
        };
        let strength = |edge: &Edge| match edge.support {
            Some(Support::Frequency { strength, .. }) => strength,
            _ => 0.0,
        };
        let edges = by_support(&self.edges).sorted_by(|a, b| strength(b).total_cmp(&strength(a)));
        let signed = self.edges.all.iter().any(|edge| edge.sign.is_some());
        let remarked = self.edges.all.iter().any(|edge| edge.reasons().next().is_some());
        let rows = edges.map(|edge| {
            let mut cells = match edge.support {
                Some(Support::Frequency { strength, direction }) => {
                    shares(strength, direction).into()
                }
                Some(Support::Loss { if_absent, if_not_directed }) => {
                    vec![loss(if_absent), if_not_directed.map_or(Cell::default(), loss)]
                }
                None => Vec::new(),
            };
            cells.resize_with(measures.len(), Cell::default);
            cells.insert(0, Cell::words(self.link(edge.from, edge.to, edge.is_directed())));
            cells.extend(signed.then(|| Cell::words(edge.sign.map_or("", |sign| sign.words()))));
            cells.extend(remarked.then(|| Cell::words(edge.reasons().join("; "))));
            cells
        });
        let optional = [signed.then_some("Trend"), remarked.then_some("Remarks")];
        let header = ["Link"].iter().chain(measures).chain(optional.iter().flatten()).collect_vec();
        let body = html! { p { (explanation) } (table(&[], &header, rows)) };
        Some(Section { id: "links", title: "Every link", body })
    }

    /// A bootstrap's edges that the averaged graph leaves out.
    pub(super) fn rarer_links(&self) -> Option<Section> {
        let bootstrap = self.view.outcome.bootstrap()?;
        let left_out =
            frequent_arcs(bootstrap).filter(|a| self.edges.between(a.from, a.to).is_none());
        let left_out = Some(left_out.collect_vec()).filter(|arcs| !arcs.is_empty())?;
        let rows = left_out.into_iter().map(|arc| {
            let link = Cell::words(self.link(arc.from, arc.to, arc.direction > 0.5));
            [link].into_iter().chain(shares(arc.strength, arc.direction)).collect()
        });
        let header = ["Link"].into_iter().chain(FREQUENCY_HEADER).collect_vec();
        let body = html! {
            p {
                "These links were found in some resamples, but are not in the picture. Those found \
                in under " (percent(least_strength_shown(bootstrap))) " are not listed."
            }
            (table(&[], &header, rows))
        };
        Some(Section { id: "rarer", title: "Links left out", body })
    }
}

fn shares(strength: f64, direction: f64) -> [Cell; 2] {
    [strength, direction].map(|share| Cell::share(share, percent(share)))
}

/// A loss that is not known has no key, so that it sorts last either way.
fn loss(loss: Loss) -> Cell {
    match loss {
        Loss::Between { .. } => Cell::words(evidence(loss)),
        Loss::Exact(_) | Loss::Required => Cell::words(evidence(loss)).sorted_by(least_loss(loss)),
    }
}
