//! An adjacency matrix under a header of names. Row i, column j is i → j; a symmetric pair is a line.
//!
//! causal-learn marks each end instead: row i, column j is the mark at i, −1 for a tail and 1 for a
//! head. A −1 anywhere tells that form.

use super::grid::{self, Row};
use super::sketch::{Edge, Sketch};
use crate::graph::{Graph, Pdag};
use crate::run::{Note, NoteKind, Result, Setting, message};
use itertools::Itertools;
use std::collections::BTreeMap;

fn entry(cell: &str) -> Option<i8> {
    if cell == "0" {
        return Some(0);
    }
    let number = grid::number(cell).filter(|number| [-1.0, 0.0, 1.0].contains(number));
    let truth = || cell.to_ascii_lowercase().parse::<bool>().ok().map(i8::from);
    number.map(|number| number as i8).or_else(truth)
}

/// The header and the rows under it, if they look like a matrix. Titles may stand above.
pub fn find(rows: &[Row]) -> Option<(&Row, &[Row])> {
    let is_entries = |row: &Row| {
        let label = usize::from(row.cells.len() > 2);
        row.cells.iter().skip(label).all(|cell| entry(cell).is_some())
    };
    let start = 1 + rows.iter().skip(1).position(is_entries)?;
    let (header, body) = (&rows[start - 1], &rows[start..]);
    // Two columns of another height are an arc list over variables called 0 and 1.
    (body[0].cells.len() != 2 || body.len() == 2 && body.iter().all(is_entries))
        .then_some((header, body))
}

pub fn parse(header: &Row, body: &[Row], file: &str, transpose: bool) -> Result<Graph> {
    let mut sketch = Sketch::new(file);
    let size = body.len();
    let has_labels = body[0].cells.len() == size + 1
        && (header.cells.len() == size
            || header.cells[0].is_empty()
            || entry(&body[0].cells[0]).is_none());
    let corner = usize::from(has_labels && header.cells.len() > size);
    let names = header.cells.iter().skip(corner).collect_vec();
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
    let mut marks = BTreeMap::new();
    for (Row { line, cells }, from) in body.iter().zip(tails) {
        let cells = cells.iter().skip(usize::from(has_labels)).collect_vec();
        if cells.len() != size {
            return Err(
                sketch.error(*line, format!("expected {size} entries, found {}", cells.len()))
            );
        }
        for (to, cell) in cells.iter().enumerate() {
            let cause = || format!("expected 0 or 1 under `{}`, found `{cell}`", names[to]);
            let mark = entry(cell).ok_or_else(|| sketch.error(*line, cause()))?;
            if mark != 0 {
                marks.insert(if transpose { (to, from) } else { (from, to) }, (mark, *line));
            }
        }
    }
    let marks_ends = marks.values().any(|&(mark, _)| mark < 0);
    for (&(from, to), &(mark, line)) in &marks {
        match (mark, marks.get(&(to, from)).map(|&(other, _)| other)) {
            _ if !marks_ends => sketch.add(from, to, Edge::HalfLine, line),
            (-1, Some(_)) => sketch.add(from, to, Edge::HalfLine, line),
            (_, Some(-1)) => {}
            _ => {
                let cause = format!(
                    "a matrix with -1 is read as causal-learn's, in which the entries for `{}` and \
                     `{}` are neither an arrow (-1 and 1) nor a line (-1 and -1)",
                    names[from], names[to]
                );
                return Err(sketch.error(line, cause));
            }
        }
    }
    let arrow = if transpose { "j -> i" } else { "i -> j" };
    let reading = match (marks_ends, transpose) {
        (true, _) => {
            message!("causal-learn's matrix: -1 in row i, column j and 1 opposite is {arrow}")
        }
        (false, true) => message!("a transposed matrix: row i, column j is {arrow}"),
        (false, false) => message!(
            "a matrix: row i, column j is {arrow}; if it is the reverse, as in Tetrad's and pcalg's \
             amat.cpdag, use {}",
            Setting::Transpose
        ),
    };
    Ok(Graph {
        notes: vec![Note::new(NoteKind::Reading, message!("{file}: read as {}", reading))],
        ..sketch.finish()?
    })
}

pub fn render(names: &[String], graph: &Pdag) -> String {
    let mut text = grid::render([names.iter().map(String::as_str).collect()]);
    text.reserve(2 * names.len() * names.len());
    let zeros = vec!["0"; names.len()].join(",") + "\n";
    for from in 0..names.len() {
        let start = text.len();
        text += &zeros;
        for to in graph.children(from).iter().chain(graph.neighbours(from).iter()) {
            text.replace_range(start + 2 * to..=start + 2 * to, "1");
        }
    }
    text
}
