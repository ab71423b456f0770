//! What the report shows for a picked variable: its links, its numbers and its neighbourhood.

use super::markup::{isolated, number};
use super::page::Page;
use crate::report::notation::display_name;
use crate::report::picture::Painter;
use crate::report::scene::Scene;
use itertools::Itertools;
use maud::{Markup, html};

/// The most bytes of panels and neighbourhoods, which are shared out evenly among the variables,
/// and the share of the run's memory that they may take: the page is copied as it is put together.
const MOST_BYTES: usize = 12_000_000;
const SHARE_OF_MEMORY: usize = 16;
/// About what one takes of the page.
const BYTES_PER_LINK: usize = 600;
const BYTES_PER_NUMBER: usize = 70;
const BYTES_PER_SHAPE: usize = 450;
/// What a panel may hold however many variables there are, and however few.
const LINKS: (usize, usize) = (8, 200);
const NUMBERS: (usize, usize) = (8, 1200);

impl Page<'_> {
    /// A hidden panel for each variable. Of a network that is not `drawn`, only the focus has its
    /// neighbourhood drawn.
    pub(super) fn panels(&self, painter: &mut Painter, drawn: bool) -> Markup {
        let variables = self.view.outcome.variables.len();
        let room = MOST_BYTES.min(self.view.control.memory_limit() / SHARE_OF_MEMORY);
        let share = room / 4 / variables.max(1);
        let most_links = (share / BYTES_PER_LINK).clamp(LINKS.0, LINKS.1);
        let most_numbers = (share / BYTES_PER_NUMBER).clamp(NUMBERS.0, NUMBERS.1);
        let mut shapes_left = if drawn { room / 2 / BYTES_PER_SHAPE } else { 0 };
        let mut neighbourhood = |variable: usize| {
            let asked_for = self.focus == Some(variable);
            if !asked_for && (shapes_left == 0 || self.edges.at(variable).len() == 0) {
                return None;
            }
            let scene = Scene::around(variable, &self.edges);
            shapes_left = shapes_left.saturating_sub(scene.variables.len() + scene.edges.len());
            painter.svg(&scene).ok()
        };
        html! { @for (variable, column) in self.view.outcome.variables.iter().enumerate() {
            div.panel id={ "variable-" (variable) } tabindex="-1" {
                button.close aria-label="Close" { "×" }
                h3 { (isolated(display_name(self.view.outcome, variable))) }
                @if display_name(self.view.outcome, variable) != column {
                    p.hint.column { "Column " (isolated(column)) }
                }
                @if let Some(picture) = neighbourhood(variable) {
                    button.nearby aria-pressed="false" { "Show only its neighbours" }
                    template { (picture) }
                }
                h4 { "Its links" }
                (self.own_links(variable, most_links))
                (self.distribution(variable, most_numbers))
            }
        } }
    }

    fn own_links(&self, variable: usize, most: usize) -> Markup {
        let edges = self.edges.at(variable);
        let all = edges.len();
        let end = |end| if end == variable { self.name(end) } else { self.mention(end) };
        let strongest =
            edges.sorted_by(|a, b| b.strength.unwrap_or(0.0).total_cmp(&a.strength.unwrap_or(0.0)));
        html! {
            @if all == 0 { p { "No link was found between this variable and any other." } }
            ol.relations { @for edge in strongest.take(most) { li { (self.told(edge, end)) } } }
            @if all > most { p.hint { "And " (number(all - most, "further link")) "." } }
        }
    }
}
