//! The result of a run, and the checker that stands between it and the user.

mod check;
mod findings;
mod gap;
mod marks;

pub use check::{Truth, check, check_average};
pub use findings::*;
pub use gap::{Gap, optimality_tolerance};
pub use marks::Marks;

use crate::data::{Reading, Schema};
use crate::graph::{Dag, Pdag};
use crate::run::{Note, Stop};
use crate::score::{Score, ScoreFunction};
use serde::{Deserialize, Serialize};

/// How a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// No DAG under the settings scores higher by more than 1e-6 + 1e-9·|score|.
    Optimal,
    /// Time ran out; this is the best graph found.
    TimeLimit,
    /// Memory ran short; this is the best graph found.
    MemoryLimit,
    /// The run was interrupted; this is the best graph found.
    Interrupted,
    /// A heuristic finished, which proves nothing.
    #[default]
    Heuristic,
    /// A valid graph that comes with no proof, such as another solver's.
    Feasible,
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::TimeLimit => Self::TimeLimit,
            Stop::MemoryLimit => Self::MemoryLimit,
            Stop::Interrupted => Self::Interrupted,
        }
    }
}

/// The settings that a result holds for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Provenance {
    /// `None` for a score file, which does not say how it was made.
    pub function: Option<ScoreFunction>,
    pub max_parents: Option<usize>,
    /// The solver or heuristic, as named on the command line.
    pub method: String,
    pub seed: u64,
    /// Whether knowledge constrained the search.
    pub with_knowledge: bool,
    /// The method's own settings, such as `alpha` or `formulation`.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Provenance {
    /// What parameters are fitted by. A result that names no score stands for BDeu.
    pub fn function_or_bdeu(&self) -> ScoreFunction {
        self.function.unwrap_or(stored_function(Score::Bdeu, None, None))
    }
}

/// The function that a stored file names. What it leaves out is 1, whatever the defaults become.
pub fn stored_function(score: Score, ess: Option<f64>, penalty: Option<f64>) -> ScoreFunction {
    ScoreFunction { score, ess: ess.unwrap_or(1.0), penalty: penalty.unwrap_or(1.0) }
}

/// The size and cost of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub rows: Option<usize>,
    pub candidates: Option<usize>,
    pub nodes: u64,
    pub scoring_seconds: f64,
    pub solving_seconds: f64,
}

/// A learned network, with what is known about its quality.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub(crate) status: Status,
    /// `None` only when there is no DAG.
    pub(crate) score: Option<f64>,
    pub(crate) bound: Option<f64>,
    pub(crate) variables: Vec<String>,
    /// `None` when the graph has no member DAG, as can happen with PC.
    pub(crate) dag: Option<Dag>,
    pub(crate) essential: Pdag,
    pub(crate) marks: Marks,
    pub(crate) provenance: Provenance,
    pub(crate) stats: Stats,
    pub(crate) reading: Option<Reading>,
    /// How cells became variables; `None` for a score file and for results stored without it.
    pub(crate) schema: Option<Schema>,
    /// Caveats for the user, one line each.
    pub(crate) notes: Vec<Note>,
    /// What the method and the analyses found besides the graph, at most one of each kind.
    pub(crate) findings: Vec<Finding>,
    pub(crate) lacks_certificate: bool,
}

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

    /// A graph with no claim, whose fields a test may then set.
    #[cfg(test)]
    pub(crate) fn of(variables: &[String], dag: &Dag) -> Self {
        let (essential, dag) = (Pdag::essential(dag), Some(dag.clone()));
        Self { variables: variables.into(), essential, dag, ..Self::default() }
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

/// A choice as users spell it.
pub fn option_name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
