//! The page's building blocks. Every `&str` that they take is HTML, unless it is called `text`.

use crate::report::notation::grouped;
use crate::report::plain::escaped;
use itertools::Itertools;

/// A browser takes seconds over a longer table.
pub const MOST_ROWS: usize = 5_000;

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub body: String,
}

impl Section {
    pub fn link(&self) -> String {
        format!("<a href=\"#{}\">{}</a>", self.id, self.title)
    }

    pub fn render(&self) -> String {
        format!("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", self.id, self.title, self.body)
    }
}

pub fn isolated(text: &str) -> String {
    format!("<bdi>{}</bdi>", escaped(text))
}

pub fn paragraph(words: &str) -> String {
    format!("<p>{words}</p>\n")
}

pub fn hint(words: &str) -> String {
    format!("<p class=\"hint\">{words}</p>\n")
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().map(|item| format!("<li>{item}</li>\n")).join("");
    if items.is_empty() { items } else { format!("<ul>{items}</ul>\n") }
}

pub fn definitions<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let entry = |(term, meaning)| format!("<div><dt>{term}</dt><dd>{meaning}</dd></div>\n");
    format!("<dl>{}</dl>\n", entries.into_iter().map(entry).join(""))
}

/// `1 link`, `1,200 links`.
pub fn number(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as f64, 0), if count == 1 { "" } else { "s" })
}

/// `a, b and c`, or beyond `most` items `a, b and 7 more`.
pub fn enumerated<T>(items: &[T], most: usize, shown: impl Fn(&T) -> String) -> String {
    let mut words = items.iter().take(most).map(shown).collect_vec();
    if items.len() > most {
        words.push(format!("{} more", grouped((items.len() - most) as f64, 0)));
    }
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        only => only.unwrap_or_default(),
    }
}

#[derive(Default)]
pub struct Cell {
    content: String,
    /// What it sorts by, if not by its words.
    key: Option<f64>,
    is_number: bool,
    /// The share of the cell that a bar fills.
    share: Option<f64>,
}

impl Cell {
    pub fn words(content: impl Into<String>) -> Self {
        Self { content: content.into(), ..Self::default() }
    }

    pub fn number(number: f64, content: String) -> Self {
        Self { is_number: true, ..Self::words(content).sorted_by(number) }
    }

    pub fn share(share: f64, content: String) -> Self {
        Self { share: Some(share), ..Self::number(share, content) }
    }

    pub fn sorted_by(self, key: f64) -> Self {
        Self { key: Some(key), ..self }
    }

    fn render(&self) -> String {
        let mut tag = String::from("<td");
        if self.is_number {
            tag += " class=\"number\"";
        }
        // JavaScript does not read Rust's `inf`.
        tag.extend(self.key.map(|key| format!(" data-key=\"{:.9e}\"", key.clamp(-1e300, 1e300))));
        tag.extend(self.share.map(|share| format!(" style=\"--share:{:.0}%\"", 100.0 * share)));
        format!("{tag}>{}", self.content)
    }
}

/// A table that the script sorts, shortens, and restacks where its columns do not fit. `groups`
/// are headings over several columns each.
pub fn table(
    groups: &[(&str, usize)],
    header: &[impl AsRef<str>],
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
) -> String {
    let all = rows.len();
    let rows = rows.take(MOST_ROWS).collect_vec();
    let spans = groups.iter().filter(|(_, span)| *span > 0);
    let groups = match spans.map(|(title, span)| format!("<th colspan=\"{span}\">{title}")).join("")
    {
        none if none.is_empty() => none,
        spans => format!("<tr class=\"groups\">{spans}"),
    };
    let mut headings = header.iter().enumerate().map(|(column, heading)| {
        let numeric = rows.iter().any(|row| row[column].is_number);
        let class = if numeric { " class=\"number\"" } else { "" };
        format!("<th scope=\"col\"{class}><button>{}</button>", heading.as_ref())
    });
    let mut body =
        rows.iter().map(|row| format!("<tr>{}\n", row.iter().map(Cell::render).join("")));
    let mut table = format!(
        "<div class=\"table\"><table><thead>{groups}<tr class=\"headings\">{}</thead>\n\
         <tbody>{}</tbody></table></div>\n",
        headings.join(""),
        body.join("")
    );
    if all > rows.len() {
        let (shown, all) = (grouped(rows.len() as f64, 0), grouped(all as f64, 0));
        table +=
            &hint(&format!("These are the first {shown} of {all}. A JSON result has them all."));
    }
    table
}
