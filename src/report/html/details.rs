//! The settings and the search, for those who would repeat the run.

use super::markup::{Cell, Section, definitions, joined, table};
use super::page::Page;
use super::progress;
use crate::report::notation::points;
use crate::report::plain::one_line;
use crate::report::summary::{facts, is_given};
use maud::{Markup, html};

impl Page<'_> {
    pub(super) fn details(&self) -> Section {
        let outcome = self.view.outcome;
        let source = outcome.reading.iter().flat_map(|reading| {
            [("file", reading.file.clone()), ("SHA-256", reading.sha256.clone())]
        });
        let version = ("program", concat!("imset ", env!("CARGO_PKG_VERSION")).into());
        let facts = facts(self.view, &self.edges).into_iter().filter(|_| !is_given(outcome));
        let facts = facts.chain(source).chain([version]);
        let facts = facts.filter(|(_, fact)| !fact.is_empty());
        let body = html! {
            (definitions(facts.map(|(label, fact)| (label, one_line(&fact)))))
            @if let Some(tests) = self.overruled_tests() {
                h3 { "Where the score overruled a test" } (tests)
            }
            @if let Some(pairs) = self.conflicts() { h3 { "Where the tests point both ways" } (pairs) }
            @if let Some(chart) = progress::chart(outcome) { h3 { "The search over time" } (chart) }
            @if !self.view.command.is_empty() {
                h3 { "Repeat this run" } pre #command { (self.view.command) }
            }
        };
        Section { id: "details", title: "Technical details", body }
    }

    fn overruled_tests(&self) -> Option<Markup> {
        let relaxed = self.view.outcome.relaxed().filter(|relaxed| !relaxed.is_empty())?;
        let rows = relaxed.iter().map(|relaxation| {
            vec![
                Cell::words(self.link(relaxation.pair.0, relaxation.pair.1, false)),
                Cell::words(if relaxation.added { "added" } else { "removed" }),
                Cell::number(relaxation.gain, points(relaxation.gain)),
                Cell::words(joined(relaxation.sepset.iter().map(|v| self.mention(v)), ", ")),
            ]
        });
        let header = ["Link", "Change", "Points gained", "The test explained it by"];
        Some(table(&[], &header, rows))
    }

    fn conflicts(&self) -> Option<Markup> {
        let pairs = self.view.outcome.conflicts().filter(|pairs| !pairs.is_empty())?;
        let rows = pairs.iter().map(|&(a, b)| vec![Cell::words(self.link(a, b, false))]);
        Some(table(&[], &["Link"], rows))
    }
}
