//! Graphs by name, and their distance.

mod comparison;
mod matching;
#[cfg(test)]
mod tests;

pub use crate::format::graph::GraphOptions;
pub use crate::graph::Graph;
pub use crate::knowledge::Knowledge;
pub use comparison::Comparison;

use crate::graph::{Pdag, edges_not_in};
use crate::run::{Note, NoteKind, Result};

/// How [`compare`] takes its graphs.
#[derive(Debug, Clone, Default)]
pub struct CompareOptions {
    as_printed: bool,
}

impl CompareOptions {
    /// Compares the edges as each file draws them, so that every arrow of a DAG counts.
    #[must_use]
    pub fn as_printed(mut self, as_printed: bool) -> Self {
        self.as_printed = as_printed;
        self
    }
}

/// How far `graph` is from `truth`. Equivalent DAGs are at distance 0.
///
/// A result is taken as it is printed. An arrow that its experiments or its knowledge decide is
/// right if the other graph draws that arrow, even where that graph's class has a line.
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
    let printed = alignment.renumbered([&graph.printed, &truth.printed]);
    if options.as_printed {
        return Ok(Comparison::new(&alignment.names, &printed, true));
    }
    let mut classes = alignment.renumbered([&graph.class, &truth.class]);
    let chosen = alignment.renumbered([&graph.chosen_arrows(), &truth.chosen_arrows()]);
    for ((class, own), others) in classes.iter_mut().zip(&printed).zip(chosen.iter().rev()) {
        for (from, to) in own.arrows().filter(|&(from, to)| others.adjacent(from, to)) {
            class.set_arrow(from, to);
        }
    }
    let mut comparison = Comparison::new(&alignment.names, &classes, false);
    for Graph { file, .. } in [graph, truth].into_iter().filter(|graph| graph.dag.is_none()) {
        let cause = format!("{file}: no DAG fits this graph, so it is compared as written");
        comparison.notes.push(Note::new(NoteKind::Inconsistent, cause));
    }
    Ok(comparison)
}

impl Graph {
    /// The arrows that equivalence alone would leave as lines, such as an experiment's.
    fn chosen_arrows(&self) -> Pdag {
        let bare = self.dag.as_ref().map(Pdag::essential);
        edges_not_in(&self.class, bare.as_ref().unwrap_or(&self.class))
    }
}
