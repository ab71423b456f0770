//! What the report shows for a picked variable: its links, its numbers and its neighbourhood.

use super::markup::{hint, isolated, list, number, paragraph};
use super::page::Page;
use crate::report::edges::Edge;
use crate::report::notation::display_name;
use crate::report::picture::Painter;
use crate::report::scene::Scene;

/// The most bytes of panels and neighbourhoods, which are shared out evenly among the variables,
/// and the share of the run's memory that they may take: the page is copied as it is put together.
const MOST_BYTES: usize = 12_000_000;
const SHARE_OF_MEMORY: usize = 16;
/// About what one takes of the page.
const BYTES_PER_LINK: usize = 160;
const BYTES_PER_NUMBER: usize = 70;
const BYTES_PER_SHAPE: usize = 450;
/// What a panel may hold however many variables there are, and however few.
const LINKS: (usize, usize) = (8, 200);
const NUMBERS: (usize, usize) = (8, 1200);

impl Page<'_> {
    /// A hidden panel for each variable. Of a network that is not `drawn`, only the focus has its
    /// neighbourhood drawn.
    pub(super) fn panels(&self, painter: &mut Painter, drawn: bool) -> String {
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
            let picture = painter.svg(&scene).ok()?;
            Some(format!(
                "<button class=\"nearby\" aria-pressed=\"false\">Show only its neighbours</button>\
                 <template>{picture}</template>\n"
            ))
        };
        let panel = |variable: usize| {
            let (outcome, name) = (self.view.outcome, self.name(variable));
            let column = &outcome.variables[variable];
            let labelled = display_name(outcome, variable) != column;
            let column = labelled
                .then(|| format!("<p class=\"hint column\">Column {}</p>", isolated(column)));
            format!(
                "<div class=\"panel\" id=\"variable-{variable}\" tabindex=\"-1\"><div class=\"top\">\
                 <h3>{name}</h3><button class=\"close\" aria-label=\"Close\">×</button></div>\n\
                 {}{}{}<h4>Its links</h4>\n{}</div>\n",
                column.unwrap_or_default(),
                neighbourhood(variable).unwrap_or_default(),
                self.distribution(variable, most_numbers),
                self.own_links(variable, most_links),
            )
        };
        (0..variables).map(panel).collect()
    }

    fn own_links(&self, variable: usize, most: usize) -> String {
        let edges = self.edges.at(variable);
        if edges.len() == 0 {
            return paragraph("No link was found between this variable and any other.");
        }
        let item = |edge: &Edge| {
            let end = |end| if end == variable { self.name(end) } else { self.mention(end) };
            let joint = if edge.is_directed() { "→" } else { "—" };
            let remarks = edge.remarks().join("; ");
            format!("{} {joint} {} <small>{remarks}</small>", end(edge.from), end(edge.to))
        };
        let more = edges.len().checked_sub(most).filter(|&more| more > 0);
        let more = more.map(|more| hint(&format!("And {}.", number(more, "further link"))));
        let (inward, others): (Vec<_>, Vec<_>) = edges.partition(|edge| edge.to == variable);
        list(inward.into_iter().chain(others).take(most).map(item)) + &more.unwrap_or_default()
    }
}
