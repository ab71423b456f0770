//! The optional parts of a result.

use crate::graph::{Dag, Pdag, VarSet};
use crate::network::Network;
use serde::{Deserialize, Serialize};

/// What one method or analysis found.
#[derive(Debug, Clone)]
#[allow(clippy::large_enum_variant, reason = "a result has a handful")]
pub enum Finding {
    /// The incumbent and the bound over time.
    Trace(Vec<TracePoint>),
    WarmStart(WarmStartReport),
    /// What another solver said of an imported solution.
    SolverStatus(String),
    Relaxed(Vec<Relaxation>),
    /// Pairs that PC was asked to direct both ways.
    Conflicts(Vec<(usize, usize)>),
    Ranking(Ranking),
    EdgeSupport(Vec<EdgeSupport>),
    Bootstrap(Bootstrap),
    /// The fitted network, where the table alone would not give it again.
    Network(Network),
    Em(EmReport),
    BeyondLimit(BeyondLimit),
    ProvedTo(ProvedTo),
    CrossValidation(CrossValidation),
}

/// How structural EM ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EmReport {
    /// Of the observed cells, under the fitted network.
    pub log_likelihood: f64,
    /// Whether the class stayed the same before the rounds or the time ran out.
    pub converged: bool,
    pub rounds: usize,
    pub starts: usize,
    pub missing_cells: usize,
    /// `None` if a heuristic ran it, or EM was stopped before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_round: Option<LastRound>,
}

/// What the exact solve of EM's completed table came to. Its figures are that table's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LastRound {
    pub status: super::Status,
    pub score: Option<f64>,
    pub bound: Option<f64>,
    /// The limit that the status and the bound speak of.
    pub max_parents: Option<usize>,
}

impl LastRound {
    /// The observed cells may prefer the result's graph to that table's optimum.
    pub fn proves_the_graph(&self) -> bool {
        let reaches = |bound: f64| super::Gap::new(self.score, bound).is_closed();
        self.status == super::Status::Optimal && self.bound.is_some_and(reaches)
    }
}

/// What was proved, where the result's graph has more parents than the proof covers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ProvedTo {
    pub max_parents: usize,
    /// No graph within that limit scores higher.
    pub bound: f64,
}

/// A graph that breaks the parent limit and scores higher than the optimum within it.
#[derive(Debug, Clone, PartialEq)]
pub struct BeyondLimit {
    pub score: f64,
    pub dag: Dag,
}

/// How well each setting predicts rows that it has not seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    pub folds: usize,
    pub trials: Vec<Trial>,
    /// The place in `trials` of the highest held-out likelihood.
    pub best: usize,
}

/// One setting of a cross-validation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The criterion; never `auto`.
    pub score: crate::score::Score,
    /// The equivalent sample size.
    pub ess: f64,
    /// The multiplier of the penalty.
    pub penalty: f64,
    /// What each edge cost.
    #[serde(default)]
    pub edge_penalty: f64,
    /// The parent limit.
    pub max_parents: Option<usize>,
    /// Held out, for each row.
    pub log_likelihood: f64,
    /// Of `log_likelihood`, over rows or subjects.
    pub standard_error: f64,
    /// The mean over the folds.
    pub edges: f64,
    /// `Optimal` only if every fold's graph was proved.
    pub status: super::Status,
}

/// The incumbent and the bound at one moment of the search.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TracePoint {
    pub seconds: f64,
    pub incumbent: Option<f64>,
    pub bound: Option<f64>,
}

/// How good the warm start was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmStartReport {
    /// The score as given; `None` if a score file does not list one of its families.
    pub given_score: Option<f64>,
    /// The score once every family is a candidate: what the solver started from.
    pub score: f64,
    pub repaired: bool,
    /// The result's score less `score`.
    pub score_gap: f64,
    /// Structural Hamming distance from the given start's essential graph to the result's.
    pub edge_distance: usize,
}

/// A constraint that RELAX gave up.
#[derive(Debug, Clone, PartialEq)]
pub struct Relaxation {
    pub pair: (usize, usize),
    /// True if an independence was dropped and the edge added; false if the edge was removed.
    pub added: bool,
    /// The separating set of the dropped independence; empty for a removed edge.
    pub sepset: VarSet,
    /// The score gained.
    pub gain: f64,
}

/// The best equivalence classes, best first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    pub classes: Vec<RankedClass>,
    /// How many of the first classes are proved to hold their rank.
    pub proved: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RankedClass {
    pub score: f64,
    pub dag: Dag,
    pub essential: Pdag,
}

/// The score that the best network loses under one more constraint.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Loss {
    Exact(f64),
    /// A limit came first. `at_most` is `None` if no such network was found.
    Between {
        at_least: f64,
        at_most: Option<f64>,
    },
    /// No network keeps both the knowledge and the constraint.
    Required,
}

/// How much one edge of the essential graph matters.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeSupport {
    pub from: usize,
    pub to: usize,
    pub if_absent: Loss,
    /// `None` for a line.
    pub if_not_directed: Option<Loss>,
}

/// Edge frequencies over resampled tables. The outcome's graph is the averaged one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bootstrap<V = usize> {
    pub replicates: usize,
    /// How many replicates were proved optimal.
    pub proved: usize,
    /// Each edge of the averaged graph has at least this strength.
    pub threshold: f64,
    /// Every ordered pair, as in bnlearn's `boot.strength`.
    pub strengths: Vec<ArcStrength<V>>,
}

impl<V> Bootstrap<V> {
    /// The same, with the variables by name in place of number, or the reverse.
    pub fn map<W, E>(&self, pair: impl Fn(&V, &V) -> Result<(W, W), E>) -> Result<Bootstrap<W>, E> {
        let arc = |&ArcStrength { ref from, ref to, strength, direction }| {
            pair(from, to).map(|(from, to)| ArcStrength { from, to, strength, direction })
        };
        let Self { replicates, proved, threshold, .. } = *self;
        let strengths = self.strengths.iter().map(arc).collect::<Result<_, E>>()?;
        Ok(Bootstrap { replicates, proved, threshold, strengths })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ArcStrength<V = usize> {
    pub from: V,
    pub to: V,
    /// The share of replicates in which the two are adjacent.
    pub strength: f64,
    /// Among those, the share with `from → to`; a line counts half.
    pub direction: f64,
}
