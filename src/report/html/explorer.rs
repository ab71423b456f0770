//! The picture, with its controls and key, and beside it the words that explain it.

use super::markup::{Section, definitions, list};
use super::page::Page;
use crate::report::edges::{Edge, Kind};
use crate::report::picture::{KeyRow, Painter, SAMPLE_LENGTH, key_rows};
use crate::report::scene::Scene;
use crate::report::style::INK;
use maud::{Markup, html};

impl Page<'_> {
    /// The section, and whether the whole network is drawn in it.
    pub(super) fn explorer(&self) -> (Section, bool) {
        let mut painter = Painter::new(self.view.outcome, self.view.control);
        let whole = painter.svg(&Scene::whole(self.view.outcome, &self.edges));
        let drawn = whole.is_ok();
        let body = html! {
            div #explorer data-focus=[self.focus] {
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
                    figcaption { (self.key()) }
                }
                aside aria-label="About the picture" {
                    (self.guide()) (self.panels(&mut painter, drawn))
                }
            }
        };
        (Section { id: "picture", title: "The picture", body }, drawn)
    }

    /// The marks that the guide does not explain.
    fn key(&self) -> Markup {
        let rows = key_rows(&self.edges.all).into_iter().filter(|row| !row.is_plain());
        list(rows.map(|row| html! { (icon(row.drawn(10.0))) span { (row.meaning) } }))
    }

    fn guide(&self) -> Markup {
        let block = |x: u32, width: u32| {
            html! {
                rect x=(x) y="3" width=(width) height="14" rx="3" fill="#f4f7fa" stroke=(INK) {}
            }
        };
        let edge = |kind| {
            KeyRow { sample: Edge { kind, ..Edge::default() }, meaning: String::new() }.drawn(10.0)
        };
        let entries = [
            (block(1, 32), "A box", "is a variable: one column of the table."),
            (
                edge(Kind::Arrow),
                "An arrow",
                "is a direct link: one variable tells you something about the other that the rest \
                 do not. Turned round, it would no longer fit the data in the same way.",
            ),
            (
                edge(Kind::Line),
                "A line",
                "is a direct link too, but it fits equally well either way round, so its direction \
                 is open.",
            ),
            (
                html! { (block(1, 13)) (block(21, 13)) },
                "No link",
                "means that no direct tie was found. The two may still go together through other \
                 variables, or too weakly to show in these data.",
            ),
        ];
        let entries = entries.map(|(shapes, term, words)| (html! { (icon(shapes)) (term) }, words));
        html! {
            div #guide {
                h3 { "How to read it" }
                (definitions(entries))
                @if self.view.outcome.bootstrap().is_some() {
                    p { "In this average, a link is an arrow only if the links that were kept fix \
                         its direction. So a line may lean one way in the resamples more than an \
                         arrow does." }
                }
                p.hint { "An arrow is causal only under assumptions that the data cannot check: no \
                          common cause is left out, the rows are not selected on an effect, there \
                          is no feedback, and no effects cancel exactly." }
                p.prompt { "Select a box to see its numbers." }
            }
        }
    }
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
