//! What a caller asks for, by name. [`Plan`](super::Plan) checks it against an input.

use crate::exact::model::Formulation;
use crate::graph::Graph;
use crate::heuristic::{Algorithm, Test};
use crate::knowledge::Knowledge;
use crate::run::Setting;
use crate::score::{Score, ScoreFunction};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The exact solver.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Solver {
    /// Branch-and-cut, taking turns with the DP on small dense parts
    #[default]
    Auto,
    /// Branch-and-cut on the lifted imset model
    BranchAndCut,
    /// The HiGHS MIP solver, with cluster cuts
    Highs,
    /// The CBC MIP solver, with cluster cuts
    Cbc,
    /// Dynamic programming over subsets of the variables
    Dp,
}

/// Where a search begins: at RELAX's graph, or at a given one.
#[derive(Debug, Clone)]
pub enum WarmStart<G> {
    Relax,
    Graph(G),
}

#[derive(Debug, Clone, Copy, Default)]
pub enum ParentLimit {
    /// Three for exact search, and none for a heuristic.
    #[default]
    Usual,
    Given(Option<usize>),
}

/// What to learn, and how. The default is exact search by [`Solver::Auto`] for BDeu with an
/// equivalent sample size of 1, and at most three parents. Values are checked when a run starts.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub(crate) function: ScoreFunction,
    pub(crate) max_parents: ParentLimit,
    pub(crate) solver: Solver,
    pub(crate) formulation: Formulation,
    pub(crate) seed: u64,
    pub(crate) knowledge: Option<Knowledge>,
    pub(crate) warm_start: Option<WarmStart<Graph>>,
    pub(crate) top: Option<usize>,
    pub(crate) edge_support: bool,
    pub(crate) certificate: Option<PathBuf>,
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) test: Option<Test>,
    pub(crate) alpha: Option<f64>,
    pub(crate) max_depth: Option<usize>,
    pub(crate) published: bool,
    /// Which of the score, its parameters and the seed the caller set.
    pub(crate) given: Vec<Setting>,
}

impl Settings {
    /// The criterion to maximise.
    pub fn score(mut self, score: Score) -> Self {
        self.function.score = score;
        self.giving(Setting::Score)
    }

    /// BDeu's equivalent sample size, from 1e-12 to 1e6.
    pub fn ess(mut self, ess: f64) -> Self {
        self.function.ess = ess;
        self.giving(Setting::Ess)
    }

    /// What multiplies the penalty of a BIC, an AIC or `dg`: above 0 and at most 1e6.
    pub fn penalty(mut self, penalty: f64) -> Self {
        self.function.penalty = penalty;
        self.giving(Setting::Penalty)
    }

    /// The most parents of any variable, or `None` for no limit. It applies to local scores too.
    /// The default is 3 for exact search, and no limit for a heuristic.
    pub fn max_parents(self, max_parents: Option<usize>) -> Self {
        Self { max_parents: ParentLimit::Given(max_parents), ..self }
    }

    /// The exact solver.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The integer program. Any but the lifted one needs a general MIP solver.
    pub fn formulation(self, formulation: Formulation) -> Self {
        Self { formulation, ..self }
    }

    /// The seed of the search's random choices. It can change which of several tied graphs is found.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }.giving(Setting::Seed)
    }

    /// What the graph must and must not hold.
    pub fn knowledge(self, knowledge: Knowledge) -> Self {
        Self { knowledge: Some(knowledge), ..self }
    }

    /// Starts exact search from this graph, repaired if it breaks a constraint.
    pub fn warm_start(self, graph: Graph) -> Self {
        Self { warm_start: Some(WarmStart::Graph(graph)), ..self }
    }

    /// Starts exact search from the RELAX heuristic's graph.
    pub fn warm_start_from_relax(self) -> Self {
        Self { warm_start: Some(WarmStart::Relax), ..self }
    }

    /// Also finds this many best equivalence classes.
    pub fn top(self, count: usize) -> Self {
        Self { top: Some(count), ..self }
    }

    /// Also finds how much the best network loses without each edge.
    pub fn edge_support(self, edge_support: bool) -> Self {
        Self { edge_support, ..self }
    }

    /// Also writes a proof of the bound to this file, for the program `imset-check` to verify. If
    /// that fails after the search has begun, the result is still returned, with a note of the cause:
    /// see [`Outcome::lacks_certificate`](crate::Outcome::lacks_certificate).
    pub fn certificate(self, path: impl Into<PathBuf>) -> Self {
        Self { certificate: Some(path.into()), ..self }
    }

    /// Learns with a heuristic in place of exact search.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm: Some(algorithm), ..self }
    }

    /// A heuristic's test of independence. The default suits the table.
    pub fn test(self, test: Test) -> Self {
        Self { test: Some(test), ..self }
    }

    /// A p-value above this counts as independence. The default is 0.05.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha: Some(alpha), ..self }
    }

    /// The most variables that a test conditions on. The default is no limit.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth: Some(max_depth), ..self }
    }

    /// Runs RELAX exactly as published, which is far slower.
    pub fn published(self, published: bool) -> Self {
        Self { published, ..self }
    }

    /// Whether the caller set the score, `ess`, the penalty or the seed. A result supplies the rest.
    pub(crate) fn is_given(&self, setting: Setting) -> bool {
        self.given.contains(&setting)
    }

    fn giving(mut self, setting: Setting) -> Self {
        self.given.push(setting);
        self
    }
}
