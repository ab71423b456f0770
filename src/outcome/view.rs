//! What a program may ask of a result.

use super::{Outcome, Status};
use crate::graph::{Dag, Pdag};
use crate::run::Note;

impl Outcome {
    /// How the run ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The network's score. Every exact solve has one.
    pub fn score(&self) -> Option<f64> {
        self.score
    }

    /// No DAG under the settings scores higher. `None` if no bound is known.
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// The parent limit that the status and the bound speak of; `None` for no limit.
    pub fn max_parents(&self) -> Option<usize> {
        self.provenance.max_parents
    }

    /// Where the graph has more parents than the proof covers: a limit, and a score that no graph
    /// within it exceeds.
    pub fn proved_within(&self) -> Option<(usize, f64)> {
        self.proved_to().map(|proved| (proved.max_parents, proved.bound))
    }

    /// Each column that others determine, with those others.
    pub fn derived(&self) -> Vec<(&str, Vec<&str>)> {
        let name = |variable: usize| self.variables[variable].as_str();
        let derived = self.provenance.derived.iter();
        derived.map(|found| (name(found.variable), found.from.iter().map(name).collect())).collect()
    }

    /// The variables' names, in the input's order.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The arcs of one DAG of the class, as `(parent, child)`.
    pub fn arcs(&self) -> Vec<(&str, &str)> {
        self.named(self.dag.iter().flat_map(Dag::arcs))
    }

    /// The arrows that the text prints, as `(from, to)`: those of the essential graph, and the lines
    /// that the knowledge, the score's model or a score file directs.
    pub fn arrows(&self) -> Vec<(&str, &str)> {
        self.named(self.printed().arrows())
    }

    /// The lines that the text prints: edges whose direction nothing tells.
    pub fn lines(&self) -> Vec<(&str, &str)> {
        self.named(self.printed().lines())
    }

    /// The arrows of the essential graph alone, which is the interventional one after experiments.
    pub fn essential_arrows(&self) -> Vec<(&str, &str)> {
        self.named(self.essential.arrows())
    }

    /// The lines of the essential graph alone, whatever the knowledge says of them.
    pub fn essential_lines(&self) -> Vec<(&str, &str)> {
        self.named(self.essential.lines())
    }

    /// The essential graph, with an arrow for each line that the result shows as one.
    pub(crate) fn printed(&self) -> Pdag {
        let mut graph = self.essential.clone();
        let directed = self.marks.directed_lines().filter(|&(a, b)| self.essential.has_line(a, b));
        directed.for_each(|(from, to)| graph.set_arrow(from, to));
        graph
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Whether this run was asked for a certificate and wrote none. A note gives the cause.
    pub fn lacks_certificate(&self) -> bool {
        self.lacks_certificate
    }

    fn named(&self, edges: impl Iterator<Item = (usize, usize)>) -> Vec<(&str, &str)> {
        edges.map(|(a, b)| (self.variables[a].as_str(), self.variables[b].as_str())).collect()
    }
}
