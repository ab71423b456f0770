//! Every edge as a row of text, with its strength and the evidence for it.

use super::markup::{Cell, Section, table};
use super::page::Page;
use super::telling::{caveats, direction_tag, meter};
use crate::outcome::Loss;
use crate::report::edges::{Edge, FIRM_DIRECTION, Support, least_loss};
use crate::report::notation::percent;
use crate::report::remarks::evidence;
use crate::report::tables::{frequent_arcs, least_strength_shown};
use itertools::Itertools;
use maud::html;

const SUPPORT: &str = "The evidence for a link is how many points of score the best network loses \
    when that link is forbidden; that for a direction, when the arrow is. Under about 3 points is \
    a close call.";
const SUPPORT_HEADER: [&str; 2] = ["Evidence for the link", "Evidence for the direction"];
const FREQUENCY: &str = "“Found in” is the share of resamples with the link. “This way round” is \
    the share of those in which it runs from the first variable to the second, a line counting \
    half. Whether it is an arrow depends on the other links, and not on that share alone.";
const FREQUENCY_HEADER: [&str; 2] = ["Found in", "This way round"];

impl Page<'_> {
    pub(super) fn links(&self) -> Option<Section> {
        let outcome = self.view.outcome;
        let (explanation, measures) = match (outcome.bootstrap(), outcome.edge_support()) {
            _ if self.edges.all.is_empty() => return None,
            (Some(_), _) => (FREQUENCY, &FREQUENCY_HEADER[..]),
            (None, Some(_)) => {
                let has_arrows = self.edges.all.iter().any(Edge::is_directed);
                (SUPPORT, &SUPPORT_HEADER[..1 + usize::from(has_arrows)])
            }
            (None, None) => ("", &[][..]),
        };
        let is_measured = self.edges.all.iter().any(|edge| edge.strength.is_some());
        let row = |edge: &Edge| {
            let mut cells = vec![Cell::words(self.link(edge.from, edge.to, edge.is_directed()))];
            cells.extend(is_measured.then(|| {
                edge.strength
                    .map_or(Cell::default(), |size| Cell::words(meter(edge)).sorted_by(size))
            }));
            cells.push(Cell::words(direction_tag(edge)));
            cells.extend(support(edge).into_iter().take(measures.len()));
            cells.push(Cell::words(html! { (self.sentence(edge)) (caveats(edge, None)) }));
            cells
        };
        let header =
            ["Link"].into_iter().chain(is_measured.then_some("Strength")).chain(["Direction"]);
        let header = header.chain(measures.iter().copied()).chain(["In words"]).collect_vec();
        let body = html! {
            p { (self.about_strengths()) " " (explanation) }
            p.prompt.narrow { "Select a name to read its links in words." }
            (table(&[], &header, self.edges.strongest_first().map(row)))
        };
        Some(Section { id: "links", title: "Every link", body })
    }

    /// A bootstrap's edges that the averaged graph leaves out.
    pub(super) fn rarer_links(&self) -> Option<Section> {
        let bootstrap = self.view.outcome.bootstrap()?;
        let left_out =
            frequent_arcs(bootstrap).filter(|a| self.edges.between(a.from, a.to).is_none());
        let left_out = Some(left_out.collect_vec()).filter(|arcs| !arcs.is_empty())?;
        let rows = left_out.into_iter().map(|arc| {
            let link = Cell::words(self.link(arc.from, arc.to, arc.direction >= FIRM_DIRECTION));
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

/// For the link, and for its direction. The data gave no evidence for one that was assumed.
fn support(edge: &Edge) -> [Cell; 2] {
    let [link, direction] = match edge.support {
        Some(Support::Frequency { strength, direction }) => shares(strength, direction),
        Some(Support::Loss { if_absent, if_not_directed }) => {
            [loss(if_absent), if_not_directed.map_or(Cell::default(), loss)]
        }
        None => Default::default(),
    };
    [link, if edge.is_assumed() { Cell::words("assumed") } else { direction }]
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
