//! Why an edge is there, or points as it does, when the data alone do not say so.

use super::Assumed;

/// Pairs of variables, each as `(from, to)`.
type Pairs = Vec<(usize, usize)>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Marks {
    /// Lines of the essential graph that the knowledge directs.
    pub knowledge_arrows: Pairs,
    /// Every arrow shown that an assumption decided, of the essential graph or not. `None` if there
    /// were no assumptions, or the result was stored without this.
    pub assumed: Option<Assumed>,
    /// Lines that a score file directs, because equivalent DAGs score differently in it.
    pub score_arrows: Pairs,
    /// Lines that the score's model directs: no measurement is a parent of a discrete variable.
    pub model_arrows: Pairs,
    /// Arrows of the interventional essential graph that would be lines without the experiments.
    pub experiment_arrows: Pairs,
    /// Arcs of the DAG that the knowledge requires, as an arc or as an adjacency.
    pub required_edges: Pairs,
    /// Arcs of the DAG that gain nothing on the rows where their family has no missing cell.
    pub missingness_edges: Pairs,
    /// Arrows whose edge holds on the complete rows, but whose direction does not.
    pub missingness_directions: Pairs,
    /// The knowledge, a statement each, as a knowledge file spells it.
    pub statements: Vec<String>,
    /// The knowledge's tiers, earliest first.
    pub tiers: Vec<Vec<usize>>,
}

impl Marks {
    /// Every line of the essential graph that is shown as an arrow.
    pub fn directed_lines(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.knowledge_arrows.iter().chain(&self.score_arrows).chain(&self.model_arrows).copied()
    }
}
