//! The report: one page that needs nothing from outside itself, written for a reader who has never
//! heard of a DAG. It goes from the findings in sentences, through the picture and the evidence,
//! to the solver's details. So it says "link" for an edge and "value" for a state.

mod alternatives;
mod assumptions;
mod details;
mod directions;
mod distribution;
mod effect;
mod explorer;
mod findings;
mod glossary;
mod links;
mod markup;
mod notes;
mod page;
mod panel;
mod progress;
mod telling;
mod verdict;

pub use page::Page;

use super::picture::Painter;
use super::plain::one_line;
use itertools::Itertools;
use markup::{isolated, joined, number};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Even if a name slipped through unescaped, the page could load and send nothing. The one image
/// is the picture itself, on its way to a PNG.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/summary.css"),
    include_str!("style/tables.css"),
    include_str!("style/explorer.css"),
    include_str!("style/picture.css"),
    include_str!("style/panel.css"),
    include_str!("style/print.css"),
);

/// One module, in which each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/tables.js"),
    include_str!("script/overview.js"),
    include_str!("script/viewport.js"),
    include_str!("script/picture.js"),
    include_str!("script/tooltip.js"),
    include_str!("script/search.js"),
    include_str!("script/save.js"),
    include_str!("script/explorer.js"),
);

impl Page<'_> {
    pub fn render(&self) -> String {
        let outcome = self.view.outcome;
        let file = outcome.reading.as_ref().map(|reading| reading.file.as_str());
        let file = file.and_then(|path| path.rsplit(['/', '\\']).next());
        let file = file.filter(|name| !matches!(*name, "" | "-"));
        let rows = outcome.stats.rows.map(|rows| number(rows, "row"));
        let sizes =
            [number(outcome.variables.len(), "variable"), number(self.edges.all.len(), "link")];
        let painter = &mut Painter::new(outcome, self.view.control);
        let [assumptions, notes] = self.assumptions_and_notes();
        let (class, standing) = self.standing();
        let effect = self.view.effect.map(effect::section);
        let sections = [
            Some(self.explorer(painter)),
            self.links(),
            self.rarer_links(),
            self.runners_up(painter),
            self.limit_cost(painter),
            self.cross_validation(),
            assumptions,
            notes,
            Some(self.glossary()),
            Some(self.details()),
        ];
        let sections = sections.into_iter().flatten().collect_vec();
        let contents =
            sections.iter().map(|part| html! { a href={ "#" (part.id) } { (part.title) } });
        let heading = |name: fn(&str) -> Markup| {
            html! { @match self.view.effect {
                Some(effect) => { "The effect of " (name(effect.cause())) " on " (name(effect.outcome())) }
                None => { "How the variables" @if let Some(file) = file { " in " (name(file)) } " are linked" }
            } }
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (heading(|name| html! { (one_line(name)) })) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        p.eyebrow { "Bayesian network · " (rows.into_iter().chain(sizes).join(" · ")) }
                        h1 { (heading(isolated)) }
                        a #standing class=(class) href="#verdict" { (standing) }
                        nav aria-label="Contents" { (joined(contents, " ")) }
                    }
                    main {
                        @if let Some(part) = &effect { (part) }
                        div #summary { (self.findings()) div { (self.verdict()) (self.directions()) (self.certainty()) } }
                        @for part in &sections {
                            "\n" (part)
                        }
                    }
                    script type="module" { (PreEscaped(SCRIPT)) }
                }
            }
            "\n"
        };
        page.into_string()
    }
}
