//! An adjacency matrix under a header of names. Row i, column j is i → j; a symmetric pair is a line.

use super::NamedGraph;
use super::grid::{self, Row};
use super::sketch::{Edge, Sketch};
use crate::graph::Pdag;
use crate::run::Result;
use itertools::Itertools;

fn entry(cell: &str) -> Option<bool> {
    let number = cell.replace(',', ".").parse::<f64>().ok();
    let bit = number.filter(|&number| number == 0.0 || number == 1.0).map(|number| number == 1.0);
    bit.or_else(|| cell.to_ascii_lowercase().parse().ok())
}

/// The header and the rows under it, if they look like a matrix. Titles may stand above.
pub fn find(rows: &[Row]) -> Option<(&Row, &[Row])> {
    let is_entries = |row: &Row| {
        let label = usize::from(row.cells.len() > 2);
        row.cells[label..].iter().all(|cell| entry(cell).is_some())
    };
    let start = 1 + rows.iter().skip(1).position(is_entries)?;
    let (header, body) = (&rows[start - 1], &rows[start..]);
    // Two columns of another height are an arc list over variables called 0 and 1.
    (body[0].cells.len() != 2 || body.len() == 2 && body.iter().all(is_entries))
        .then_some((header, body))
}

pub fn parse(header: &Row, body: &[Row], file: &str) -> Result<NamedGraph> {
    let mut sketch = Sketch::new(file);
    let size = body.len();
    let has_labels = body[0].cells.len() == size + 1
        && (header.cells.len() == size
            || header.cells[0].is_empty()
            || entry(&body[0].cells[0]).is_none());
    let names = &header.cells[usize::from(has_labels && header.cells.len() > size)..];
    if names.len() > 2 && names.iter().all(|name| entry(name).is_some()) {
        return Err(sketch.error(header.line, "an adjacency matrix needs a header of names"));
    }
    if names.len() != size {
        let cause = format!(
            "an adjacency matrix has a row for each name, but here are {} names and {size} rows",
            names.len()
        );
        return Err(sketch.error(header.line, cause));
    }
    names.iter().try_for_each(|name| sketch.declare(name, header.line).map(drop))?;
    let label = |row: &Row| sketch.find(&row.cells[0], row.line);
    let are_row_numbers = body.iter().all(|row| row.cells[0].parse::<usize>().is_ok());
    let tails: Vec<usize> = match body.iter().map(label).try_collect() {
        Ok(tails) if has_labels => tails,
        Err(error) if has_labels && !are_row_numbers => return Err(error),
        _ => (0..size).collect(),
    };
    if let Some((row, &from)) = body.iter().zip(&tails).duplicates_by(|(_, from)| **from).next() {
        return Err(sketch.error(row.line, format!("`{}` has a second row", names[from])));
    }
    for (Row { line, cells }, from) in body.iter().zip(tails) {
        let cells = &cells[usize::from(has_labels)..];
        if cells.len() != size {
            return Err(
                sketch.error(*line, format!("expected {size} entries, found {}", cells.len()))
            );
        }
        for (to, cell) in cells.iter().enumerate() {
            let cause = || format!("expected 0 or 1 under `{}`, found `{cell}`", names[to]);
            if entry(cell).ok_or_else(|| sketch.error(*line, cause()))? {
                sketch.add(from, to, Edge::HalfLine, *line);
            }
        }
    }
    sketch.finish()
}

pub fn render(names: &[String], graph: &Pdag) -> String {
    let entry =
        |from, to| if graph.has_arrow(from, to) || graph.has_line(from, to) { "1" } else { "0" };
    let body = (0..names.len()).map(|from| (0..names.len()).map(|to| entry(from, to)).collect());
    grid::render([names.iter().map(String::as_str).collect()].into_iter().chain(body))
}
