//! The picture, with its controls and key, and beside it the words that explain it.

use super::markup::{Section, definitions, list};
use super::page::Page;
use crate::report::edges::{Edge, Kind};
use crate::report::picture::{KeyRow, Painter, SAMPLE_LENGTH, key_notes, key_rows};
use crate::report::scene::Scene;
use crate::report::style::INK;
use maud::{Markup, html};

impl Page<'_> {
    pub(super) fn explorer(&self, painter: &mut Painter) -> Section {
        let whole = painter.svg(&Scene::whole(self.view.outcome, &self.edges));
        let drawn = whole.is_ok();
        let start = (0..self.view.outcome.variables.len()).max_by_key(|&v| self.edges.at(v).len());
        let body = html! {
            div #explorer data-focus=[self.focus] data-start=[start] {
                figure {
                    (toolbar())
                    p #banner role="status" hidden { span {} " " button { "Back to the whole network" } }
                    div #viewport {
                        @match whole {
                            Ok(picture) => (picture),
                            Err(sentence) => p.apology {
                                (sentence) " Find a variable to read its links, or see the table below."
                            },
                        }
                    }
                    div #overview aria-hidden="true" {}
                    p #moving {
                        "This picture is larger than its frame. "
                        span.mouse { "Drag to move it, and double-click or hold Ctrl and scroll to zoom." }
                        span.touch { "Swipe to move it, and pinch to zoom." }
                        " “Fit” shows all of it."
                    }
                    figcaption { (self.key()) }
                }
                aside aria-label="About the picture" {
                    (self.guide()) (self.panels(painter, drawn))
                }
            }
        };
        Section { id: "picture", title: "The picture", body }
    }

    /// Every mark that the picture uses, so that it can be read alone on paper.
    fn key(&self) -> Markup {
        let rows = key_rows(&self.edges.all).into_iter();
        let has_tiers = !self.view.outcome.marks.tiers.is_empty();
        html! {
            (list(rows.map(|row| html! { (sample(row.sample)) span { (row.meaning) } })))
            @for note in key_notes(&self.edges.all, has_tiers) { p { (note) } }
        }
    }

    fn guide(&self) -> Markup {
        let block = |x: u32, width: u32| {
            html! {
                rect x=(x) y="3" width=(width) height="14" rx="3" fill="#f4f7fa" stroke=(INK) {}
            }
        };
        let edge = |kind| sample(Edge { kind, ..Edge::default() });
        let assumed = (
            edge(Kind::KnowledgeArrow),
            "A hollow arrow",
            "is a link whose direction was assumed. It says nothing about which way the data point.",
        );
        let entries = [
            Some((icon(block(1, 32)), "A box", "is a variable: one column of the table.")),
            Some((
                edge(Kind::Arrow),
                "An arrow",
                "is a direct link: one variable tells you something about the other that the rest \
                 do not. Turned round, it would no longer fit the data in the same way.",
            )),
            self.edges.all.iter().any(Edge::is_assumed).then_some(assumed),
            Some((
                edge(Kind::Line),
                "A line",
                "is a direct link too, but it fits equally well either way round, so its direction \
                 is open.",
            )),
            Some((
                icon(html! { (block(1, 13)) (block(21, 13)) }),
                "No link",
                "means that no direct tie was found. The two may still go together through other \
                 variables, or too weakly to show in these data.",
            )),
        ];
        let entries = entries.into_iter().flatten();
        html! {
            details #guide open {
                summary { h3 { "How to read it" } }
                (definitions(entries.map(|(icon, term, words)| (html! { (icon) (term) }, words))))
                @if self.view.outcome.bootstrap().is_some() {
                    p { "In this average, a link is an arrow only if the links that were kept fix \
                         its direction. So a line may lean one way in the resamples more than an \
                         arrow does." }
                }
                p.prompt { "Select a box to see its links and numbers." }
                p.prompt.mouse { "Double-click it to see only its neighbours." }
            }
        }
    }
}

/// An edge's marks, as an icon.
pub fn sample(edge: Edge) -> Markup {
    icon(KeyRow { sample: edge, meaning: String::new() }.drawn(10.0))
}

fn toolbar() -> Markup {
    html! {
        div.toolbar {
            div #search {
                input type="search" placeholder="Find a variable" aria-label="Find a variable"
                    role="combobox" aria-autocomplete="list" aria-controls="matches"
                    aria-expanded="false" autocomplete="off";
                ul #matches role="listbox" aria-label="Variables" tabindex="-1" hidden {}
            }
            div.buttons role="group" aria-label="Zoom" {
                button #zoom-out aria-label="Zoom out" { "−" }
                button #zoom-in aria-label="Zoom in" { "+" }
                button #zoom-fit { "Fit" }
            }
            div.buttons role="group" aria-label="Save the picture" {
                button #save-svg { "Save SVG" }
                button #save-png { "Save PNG" }
            }
        }
    }
}

fn icon(shapes: Markup) -> Markup {
    html! { svg width=(SAMPLE_LENGTH + 10.0) height="20" aria-hidden="true" { (shapes) } }
}
