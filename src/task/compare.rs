//! Graphs by name, and their distance.

mod comparison;
mod matching;
#[cfg(test)]
mod tests;

pub use crate::format::graph::GraphOptions;
pub use crate::graph::Graph;
pub use crate::knowledge::Knowledge;
pub use comparison::Comparison;

use crate::run::{Note, NoteKind, Result, Setting, message};

/// How [`compare`] takes its graphs.
#[derive(Debug, Clone, Default)]
pub struct CompareOptions {
    as_printed: bool,
}

impl CompareOptions {
    /// Compares the edges as each result prints them or each file draws them, and not the two
    /// equivalence classes. Arrows that follow from knowledge then count, as do all of a DAG's.
    #[must_use]
    pub fn as_printed(mut self, as_printed: bool) -> Self {
        self.as_printed = as_printed;
        self
    }
}

/// How far `graph` is from `truth`. Equivalent DAGs are at distance 0.
///
/// The two must have the same variables, in any order, except that an arc list need not mention
/// those that have no edge.
///
/// ```
/// use imset::{CompareOptions, Graph};
///
/// let chain = Graph::from_arcs(["a", "b", "c"], [("a", "b"), ("b", "c")])?;
/// let collider = Graph::read("[a][c][b|a:c]")?;
/// let found = imset::compare(&chain, &collider, &CompareOptions::default())?;
/// assert_eq!((found.shd(), found.orientation_errors()), (2, 2));
/// # Ok::<(), imset::Error>(())
/// ```
pub fn compare(graph: &Graph, truth: &Graph, options: &CompareOptions) -> Result<Comparison> {
    let alignment = graph.align(truth)?;
    let classes = alignment.renumbered([&graph.class, &truth.class]);
    let printed = alignment.renumbered([&graph.printed, &truth.printed]);
    let printed = Comparison::new(&alignment.names, &printed, true);
    if options.as_printed {
        return Ok(printed);
    }
    let mut comparison = Comparison::new(&alignment.names, &classes, false);
    for Graph { file, dag, has_chosen_arrows, .. } in [graph, truth] {
        if dag.is_none() {
            comparison.note(Note::new(
                NoteKind::Inconsistent,
                format!("{file}: no DAG fits this graph, so it is compared as written"),
            ));
        } else if *has_chosen_arrows {
            comparison.note(Note::new(
                NoteKind::Directions,
                message!(
                    "{file}: some of its arrows, such as those from knowledge, are lines in its \
                 equivalence class and count as lines; {} gives a distance of {}",
                    Setting::AsPrinted,
                    printed.shd()
                ),
            ));
        }
    }
    if [graph, truth].iter().filter(|graph| graph.is_interventional()).count() == 1 {
        comparison.note(
            Note::new(NoteKind::Directions, "only one of the graphs has arrows that experiments decide; they are kept, and count as \
             errors where the other's class has a line"),
        );
    }
    Ok(comparison)
}
