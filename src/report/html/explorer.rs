//! The picture, with its controls and key, and beside it the words that explain it.

use super::markup::{Section, definitions, hint, list, paragraph};
use super::page::Page;
use crate::report::edges::{Edge, Kind};
use crate::report::picture::{KeyRow, Painter, SAMPLE_LENGTH, key_rows};
use crate::report::scene::Scene;
use crate::report::style::INK;

const CAUSATION: &str = "An arrow is causal only under assumptions that the data cannot check: \
    no common cause is left out, the rows are not selected on an effect, there is no feedback, \
    and no effects cancel exactly.";

impl Page<'_> {
    /// The section, and whether the whole network is drawn in it.
    pub(super) fn explorer(&self) -> (Section, bool) {
        let mut painter = Painter::new(self.view.outcome, self.view.control);
        let whole = painter.svg(&Scene::whole(self.view.outcome, &self.edges));
        let drawn = whole.is_ok();
        let picture = whole.unwrap_or_else(|sentence| {
            format!("<p class=\"apology\">{sentence} Find a variable to read its links, or see the table below.</p>")
        });
        let body = format!(
            include_str!("explorer.html"),
            focus = self.focus.map_or(String::new(), |focus| format!(" data-focus=\"{focus}\"")),
            picture = picture,
            key = self.key(),
            guide = self.guide(),
            panels = self.panels(&mut painter, drawn),
        );
        (Section { id: "picture", title: "The picture", body }, drawn)
    }

    /// The marks that the guide does not explain.
    fn key(&self) -> String {
        let rows = key_rows(&self.edges.all).into_iter().filter(|row| !row.is_plain());
        list(rows.map(|row| format!("{}<span>{}</span>", icon(&row.drawn(10.0)), row.meaning)))
    }

    fn guide(&self) -> String {
        let block = |x, width| {
            format!(
                "<rect x=\"{x}\" y=\"3\" width=\"{width}\" height=\"14\" rx=\"3\" fill=\"#f4f7fa\" \
                 stroke=\"{INK}\"/>"
            )
        };
        let edge =
            |kind| KeyRow { sample: Edge { kind, ..Edge::default() }, meaning: String::new() };
        let [a_box, an_arrow, a_line, no_link] = [
            (block(1, 32), "A box"),
            (edge(Kind::Arrow).drawn(10.0), "An arrow"),
            (edge(Kind::Line).drawn(10.0), "A line"),
            (block(1, 13) + &block(21, 13), "No link"),
        ]
        .map(|(shapes, term)| icon(&shapes) + term);
        let entries = [
            (&a_box, "is a variable: one column of the table."),
            (
                &an_arrow,
                "is a direct link: one variable tells you something about the other that the rest \
                 do not. Turned round, it would no longer fit the data in the same way.",
            ),
            (
                &a_line,
                "is a direct link too, but it fits equally well either way round, so its direction \
                 is open.",
            ),
            (
                &no_link,
                "means that no direct tie was found. The two may still go together through other \
                 variables, or too weakly to show in these data.",
            ),
        ];
        let averaged = self.view.outcome.bootstrap().map(|_| {
            paragraph(
                "In this average, a link is an arrow only if the links that were kept fix its \
                 direction. So a line may lean one way in the resamples more than an arrow does.",
            )
        });
        format!(
            "<div id=\"guide\"><h3>How to read it</h3>\n{}{}{}<p class=\"prompt\">Select a box to \
             see its numbers.</p></div>\n",
            definitions(entries.map(|(term, meaning)| (term.as_str(), meaning.into()))),
            averaged.unwrap_or_default(),
            hint(CAUSATION)
        )
    }
}

fn icon(shapes: &str) -> String {
    let width = SAMPLE_LENGTH + 10.0;
    format!("<svg width=\"{width}\" height=\"20\" aria-hidden=\"true\">{shapes}</svg>")
}
