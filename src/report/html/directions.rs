//! Which arrows were found and which assumed.

use super::explorer::sample;
use super::markup::definitions;
use super::page::Page;
use crate::report::edges::{Edge, Kind, OnMissing};
use crate::report::notation::grouped;
use crate::report::summary::{is_given, lacks_assumed};
use itertools::Itertools;
use maud::{Markup, html};

impl Page<'_> {
    pub(super) fn directions(&self) -> Markup {
        let outcome = self.view.outcome;
        let why_assumed = match is_given(outcome) {
            true => "They were drawn so in the graph that was given.",
            false => "They follow from the prior knowledge, and the data did not test them.",
        };
        let kinds = [
            (Kind::Arrow, "found in the data", "Turned round, they would not fit as well."),
            (
                Kind::ExperimentArrow,
                "found by experiment",
                "Without the experiments they would be open.",
            ),
            (Kind::ScoreArrow, "found from the scores", "In the file, the reverse scores lower."),
            (Kind::KnowledgeArrow, "assumed", why_assumed),
            (Kind::TimeArrow, "assumed from time", "They follow from the past coming first."),
            (
                Kind::ModelArrow,
                "assumed by the model",
                "It lets no measurement lead to a category.",
            ),
            (
                Kind::DerivedArrow,
                "derived",
                "They lead to a column that is worked out from others.",
            ),
            (Kind::Line, "open", "Either direction fits equally well."),
        ];
        let firm = kinds.into_iter().map(|(kind, title, meaning)| {
            self.entry(title, meaning, |edge| edge.kind == kind && !edge.is_queried())
        });
        let doubtful = [
            self.entry("in doubt", "The resamples are split on them.", Edge::is_in_doubt),
            self.entry("in doubt", "The complete rows do not bear them out.", |edge| {
                edge.on_missing == Some(OnMissing::Direction) && !edge.is_in_doubt()
            }),
        ];
        html! { @if !self.edges.all.is_empty() { section #directions {
            h2 { "Which way the links point" }
            (definitions(firm.chain(doubtful).flatten()))
            @if lacks_assumed(outcome) {
                p { "This result was stored without a full record of which arrows its prior \
                     knowledge decided. Some that are shown as found may be assumed." }
            }
            @if self.edges.all.iter().any(Edge::is_directed) {
                p.hint { "An arrow is causal only under assumptions that the data cannot check: no \
                          common cause is left out, the rows are not selected on an effect, there \
                          is no feedback, and no effects cancel exactly." }
            }
        } } }
    }

    /// The ordinary kinds are only counted.
    fn entry(
        &self,
        title: &str,
        meaning: &str,
        wanted: impl Fn(&Edge) -> bool,
    ) -> Option<(Markup, Markup)> {
        let edges = self.edges.strongest_first().filter(|edge| wanted(edge)).collect_vec();
        let first = **edges.first()?;
        let is_ordinary = matches!(first.kind, Kind::Arrow | Kind::Line) && !first.is_queried();
        let mark = match first.is_queried() {
            true => Edge { sign: None, strength: None, required: false, ..first },
            false => Edge { kind: first.kind, ..Edge::default() },
        };
        Some((
            html! { (sample(mark)) (grouped(edges.len() as f64, 0)) " " (title) "." },
            html! { (meaning) @if !is_ordinary { (self.first_few(&edges)) } },
        ))
    }
}
