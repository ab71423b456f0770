//! The page's building blocks.

use crate::report::effect::shown;
use crate::report::notation::grouped;
use crate::report::plain::one_line;
use itertools::Itertools;
use maud::{Markup, Render, html};

/// A browser takes seconds over a longer table.
pub const MOST_ROWS: usize = 5_000;

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub body: Markup,
}

impl Render for Section {
    fn render(&self) -> Markup {
        html! { section id=(self.id) { h2 { (self.title) } (self.body) } }
    }
}

/// Users' text, set apart so that its script cannot turn the text around it.
pub fn isolated(text: &str) -> Markup {
    html! { bdi { (one_line(text)) } }
}

pub fn hint(words: impl Render) -> Markup {
    html! { p.hint { (words) } }
}

/// Nothing if there are no items.
pub fn list(items: impl IntoIterator<Item: Render>) -> Markup {
    let mut items = items.into_iter().peekable();
    html! { @if items.peek().is_some() { ul { @for item in items { li { (item) } } } } }
}

pub fn definitions(entries: impl IntoIterator<Item = (impl Render, impl Render)>) -> Markup {
    html! { dl { @for (term, meaning) in entries { div { dt { (term) } dd { (meaning) } } } } }
}

pub fn joined(items: impl IntoIterator<Item: Render>, joint: &str) -> Markup {
    html! { @for (place, item) in items.into_iter().enumerate() { @if place > 0 { (joint) } (item) } }
}

/// `1 link`, `1,200 links`.
pub fn number(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as f64, 0), if count == 1 { "" } else { "s" })
}

/// Numbers with true minus signs, to two digits of `scale`, such as their error or their distance.
pub fn figures<const N: usize>(numbers: [f64; N], scale: f64) -> [String; N] {
    shown(numbers, scale)
        .map(|text| text.strip_prefix('-').map_or(text.clone(), |rest| format!("−{rest}")))
}

/// `a, b and c`, or beyond `most` items `a, b and 7 more`.
pub fn enumerated<T>(items: &[T], most: usize, shown: impl Fn(&T) -> Markup) -> Markup {
    let mut words = items.iter().take(most).map(shown).collect_vec();
    if items.len() > most {
        words.push(html! { (grouped((items.len() - most) as f64, 0)) " more" });
    }
    let last = words.pop().unwrap_or_default();
    html! { @if !words.is_empty() { (joined(words, ", ")) " and " } (last) }
}

#[derive(Default)]
pub struct Cell {
    content: Markup,
    /// What it sorts by, if not by its words.
    key: Option<f64>,
    is_number: bool,
    /// The share of the cell that a bar fills.
    share: Option<f64>,
}

impl Cell {
    pub fn words(content: impl Render) -> Self {
        Self { content: content.render(), ..Self::default() }
    }

    pub fn number(number: f64, content: impl Render) -> Self {
        Self { is_number: true, ..Self::words(content).sorted_by(number) }
    }

    pub fn share(share: f64, content: String) -> Self {
        Self { share: Some(share), ..Self::number(share, content) }
    }

    pub fn sorted_by(self, key: f64) -> Self {
        Self { key: Some(key), ..self }
    }
}

impl Render for Cell {
    fn render(&self) -> Markup {
        // JavaScript does not read Rust's `inf`.
        let key = self.key.map(|key| format!("{:.9e}", key.clamp(-1e300, 1e300)));
        let bar = self.share.map(|share| format!("--share:{:.0}%", 100.0 * share));
        let class = self.is_number.then_some("number");
        html! { td class=[class] data-key=[key] style=[bar] { (self.content) } }
    }
}

/// A table that the script sorts and shortens. `groups` are headings over several columns each.
pub fn table(
    groups: &[(&str, usize)],
    header: &[impl Render],
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
) -> Markup {
    let all = rows.len();
    let rows = rows.take(MOST_ROWS).collect_vec();
    let groups = groups.iter().filter(|(_, span)| *span > 0).collect_vec();
    let class = |column: usize| rows.iter().any(|row| row[column].is_number).then_some("number");
    html! {
        div.table { table {
            thead {
                @if !groups.is_empty() {
                    tr.groups { @for (title, span) in groups { th colspan=(span) { (title) } } }
                }
                tr.headings { @for (column, heading) in header.iter().enumerate() {
                    th scope="col" class=[class(column)] { button { (heading) } }
                } }
            }
            tbody { @for row in &rows { tr { @for cell in row { (cell) } } "\n" } }
        } }
        @if all > rows.len() {
            p.hint {
                "These are the first " (grouped(rows.len() as f64, 0)) " of "
                (grouped(all as f64, 0)) ". A JSON result has them all."
            }
        }
    }
}
