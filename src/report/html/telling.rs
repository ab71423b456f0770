//! One link as the page tells it, alike in the summary, the table and the panels: its strength,
//! where its direction comes from, and a sentence in the table's own words.

use super::markup::{enumerated, figures, isolated, number};
use super::notes::clause;
use super::page::Page;
use crate::report::basis::{Basis, Origin};
use crate::report::edges::{Edge, Kind, OnMissing};
use crate::report::notation::{grouped, percent};
use crate::report::relation::{Level, Relation};
use crate::report::remarks::{LEFT_OPEN, strength_word};
use itertools::Itertools;
use maud::{Markup, html};

/// The most variables that a sentence names as held fixed, and the most links that a list names.
const NAMED: usize = 3;

/// The strength as a bar, a number and a word.
pub fn meter(edge: &Edge) -> Markup {
    html! { @if let Some(strength) = edge.strength {
        span.strength {
            span.meter style={ "--share:" (format!("{:.0}", 100.0 * strength)) "%" } {}
            b { (edge.signed_strength().unwrap_or_default()) }
            " " span.word { (strength_word(strength)) }
        }
        @if edge.on_missing == Some(OnMissing::Edge) { " " span.tag.doubt { "rests on blanks" } }
    } }
}

/// Where the direction comes from, in a word or two.
pub fn direction_tag(edge: &Edge) -> Markup {
    let (class, words) = match edge.kind {
        _ if edge.is_queried() => ("doubt", "in doubt"),
        Kind::Arrow | Kind::ScoreArrow => ("found", "found"),
        Kind::ExperimentArrow => ("found", "by experiment"),
        Kind::KnowledgeArrow | Kind::TimeArrow | Kind::ModelArrow => ("assumed", "assumed"),
        Kind::DerivedArrow => ("assumed", "derived"),
        Kind::Line => ("undirected", "open"),
    };
    html! { span class={ "tag " (class) } { span.of { "direction " } (words) } }
}

/// A parent's value: the table's own text in quotes, and a number or a range bare.
fn value(level: &Level) -> Markup {
    html! { @if level.is_state { "“" (isolated(&level.label)) "”" } @else { (isolated(&level.label)) } }
}

impl Page<'_> {
    /// The link with its measures, and beneath them its sentence. `end` names one of its ends.
    pub(super) fn told(&self, edge: &Edge, end: impl Fn(usize) -> Markup) -> Markup {
        html! {
            div.heading {
                span.ends { (end(edge.from)) (if edge.is_directed() { " → " } else { " — " }) (end(edge.to)) }
                " " span.measures { (meter(edge)) " " (direction_tag(edge)) }
            }
            p { (self.sentence(edge)) (caveats(edge, edge.support_words())) }
        }
    }

    /// A link to a line, since a name may be a sentence itself.
    pub(super) fn first_few(&self, edges: &[&Edge]) -> Markup {
        html! {
            @for edge in edges.iter().take(NAMED) {
                " " span.named { (self.link(edge.from, edge.to, edge.is_directed())) }
            }
            @if edges.len() > NAMED {
                " " span.named { "and " (grouped((edges.len() - NAMED) as f64, 0)) " more" }
            }
        }
    }

    /// Nothing where there are no numbers.
    pub(super) fn sentence(&self, edge: &Edge) -> Markup {
        if edge.on_missing == Some(OnMissing::Edge) {
            return self.blanks(edge);
        }
        let arcs = [(edge.from, edge.to), (edge.to, edge.from)].into_iter();
        let mut found = arcs.filter_map(|arc| Some((arc, self.relations.get(&arc)?)));
        let (Some(((parent, child), relation)), Ok(fitted)) = (found.next(), &self.fitted) else {
            return Markup::default();
        };
        let name = |&variable: &usize| html! { i { (self.name(variable)) } };
        let (node, x, y) = (&fitted.network.nodes[child], name(&parent), name(&child));
        let others = node.parents.iter().copied().filter(|&other| other != parent).collect_vec();
        let others = (!others.is_empty()).then(|| enumerated(&others, NAMED, name));
        let fixed =
            html! { @if let Some(others) = &others { ", with " (others) " held fixed" } "." };
        let unit = if fitted.network.levels(parent).is_some() { "level" } else { "unit" };
        let levels = if fitted.network.levels(child).is_some() { " levels" } else { "" };
        match *relation {
            Relation::Slope(slope, interval) => {
                let [low, high] = interval.unwrap_or([slope; 2]);
                let ends = if slope < 0.0 { [-slope, -high, -low] } else { [slope, low, high] };
                let [size, low, high] = figures(ends, (high - low) / 2.0);
                html! {
                    (y) (if slope < 0.0 { " falls by " } else { " rises by " }) (size) (levels)
                    @if interval.is_some() { " (95% interval " (low) " to " (high) ")" }
                    " for each " (unit) " more of " (x) (fixed)
                }
            }
            Relation::Slopes(least, most) => {
                let [least, most] = figures([least, most], most - least);
                html! {
                    (y) " changes by between " (least) " and " (most) (levels) " for each " (unit)
                    " more of " (x) ", depending on " (enumerated(node.given(), NAMED, name))
                    @if node.parents.len() > node.given().len() + 1 { ", with the others held fixed" } "."
                }
            }
            Relation::Contrast { state, ends: [(ref first, high), (ref second, low)] } => {
                let [high, low] = match state {
                    Some(_) => [high, low].map(chance),
                    None => figures([high, low], high - low),
                };
                html! {
                    @match state {
                        Some(state) => { "The chance that " (y) " is “" (isolated(&node.states[state])) "” is " }
                        None => { (y) " averages " @if !levels.is_empty() { "level " } }
                    }
                    (high) " where " (x) " is " (value(first)) ", against " (low) " where it is "
                    (value(second)) (fixed)
                }
            }
            Relation::Interaction => html! {
                "How " (y) " goes with " (x) " depends on " (others.unwrap_or_default())
                ": it is one way in some cases, and the other way in others."
            },
        }
    }

    fn blanks(&self, edge: &Edge) -> Markup {
        let both = self.view.table.map_or(0, |table| {
            let is_blank = |row| [edge.from, edge.to].map(|end| table.columns[end].is_missing(row));
            (0..table.rows()).filter(|&row| is_blank(row) == [true; 2]).count()
        });
        html! {
            @if both > 0 { "Both are blank in the same " (number(both, "row")) ". " }
            "The rows without blanks do not bear this link out."
        }
    }

    /// What a strength is and what it was measured on, or why there is none.
    pub(super) fn about_strengths(&self) -> Markup {
        let lacking = self.edges.count(|e| e.strength.is_none() && e.kind != Kind::DerivedArrow);
        html! {
            @if let Err(why) = &self.fitted {
                "The links have no strengths or signs here: " (clause(why)) "."
            } @else {
                "Strength runs from 0 to 1 like a correlation. It says how closely two variables go \
                 together with the others held fixed, and not how sure the link is."
                @match &self.basis {
                    Some(Basis { rows, origin: Origin::Part }) => {
                        " It was measured on " (grouped(rows.rows() as f64, 0)) " of the rows, taken at random."
                    }
                    Some(Basis { rows, origin: Origin::Drawn }) => {
                        " This report was made without the table, so it is estimated from "
                        (number(rows.rows(), "row")) " drawn from the fitted network."
                    }
                    _ => {}
                }
                @if lacking > 0 {
                    " For " (number(lacking, "link")) " it could not be measured, for want of time or \
                     of complete rows."
                }
            }
        }
    }
}

fn chance(share: f64) -> String {
    match share {
        ..0.005 => "under 1%".into(),
        0.995.. => "over 99%".into(),
        _ => percent(share),
    }
}

/// What the tag and the sentence leave unsaid.
pub fn caveats(edge: &Edge, support: Option<String>) -> Markup {
    let reasons = edge.reasons().filter(|&reason| reason != LEFT_OPEN);
    let words = support.into_iter().chain(reasons.map(String::from)).join("; ");
    html! { @if !words.is_empty() { " " small { (words) } } }
}
