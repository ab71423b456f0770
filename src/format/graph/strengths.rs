//! A bootstrap's table `from,to,strength,direction`, ours or bnlearn's, as its averaged graph.

use super::grid::{self, Row};
use super::sketch::Sketch;
use crate::graph::{Graph, consensus};
use crate::run::{Note, NoteKind, Result};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// An edge is kept if its strength is above this, as in bnlearn.
const THRESHOLD: f64 = 0.5;
/// A line counts half each way, so a direction d leaves the arrow's own share anywhere from 2d − 1
/// to d. Above this, the middle of that range is a majority.
const ARROW: f64 = 2.0 / 3.0;

/// `columns` are those of `from`, `to`, `strength` and `direction`.
pub fn parse(rows: &[Row], columns: [usize; 4], file: &str) -> Result<Graph> {
    let mut sketch = Sketch::new(file);
    let mut seen = FxHashSet::default();
    let mut edges = Vec::new();
    for Row { line, cells } in rows {
        let [from, to, strength, direction] =
            columns.map(|column| cells.get(column).unwrap_or_default());
        let (a, b) = (sketch.mention(from, *line)?, sketch.mention(to, *line)?);
        let share = |name: &str, cell: &str| {
            let cause = || format!("expected a {name} from 0 to 1, found `{cell:.40}`");
            let share = grid::number(cell).filter(|share| (0.0..=1.0).contains(share));
            share.ok_or_else(|| sketch.error(*line, cause()))
        };
        let (strength, direction) = (share("strength", strength)?, share("direction", direction)?);
        if strength <= THRESHOLD || !seen.insert((a.min(b), a.max(b))) {
            continue;
        }
        if a == b {
            return Err(sketch.error(*line, format!("`{from}` is joined to itself")));
        }
        let (arc, direction) =
            if direction >= 0.5 { ((a, b), direction) } else { ((b, a), 1.0 - direction) };
        edges.push((arc, strength, direction));
    }
    edges.sort_by(|a, b| (b.1 * b.2).total_cmp(&(a.1 * a.2)));
    let (arrows, lines): (Vec<_>, Vec<_>) = edges.iter().partition(|edge| edge.2 > ARROW);
    let [arrows, lines] =
        [arrows, lines].map(|edges: Vec<&(_, _, _)>| edges.iter().map(|edge| edge.0).collect_vec());

    let names = sketch.into_names();
    let (dag, departures) = consensus(&names, &arrows, &lines, |_, _| true);
    let reading = format!(
        "a table of strengths, read as its averaged graph: the {} edges of strength above \
         {THRESHOLD}, directed where the direction is above 2/3",
        edges.len()
    );
    let notes = [Note::new(NoteKind::Reading, reading)]
        .into_iter()
        .chain(departures)
        .map(|note| note.after(format!("{file}: ")));
    let graph = Graph::of_dag(file, names, dag);
    Ok(Graph {
        printed: graph.class.clone(),
        omits_isolated: true,
        notes: notes.collect(),
        ..graph
    })
}
