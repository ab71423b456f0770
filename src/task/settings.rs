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

/// The most parents that a variable may have.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ParentLimit {
    /// Any number, with a proof for as many as a budget of work allows.
    #[default]
    Auto,
    /// This many, or with `None` any number, however long the proof takes.
    Given(Option<usize>),
}

impl From<Option<usize>> for ParentLimit {
    fn from(limit: Option<usize>) -> Self {
        Self::Given(limit)
    }
}

/// What each edge costs, on top of the score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EdgePenalty {
    /// ln(n − 1) for n variables, which makes one true neighbour as likely as none beforehand.
    Auto,
    /// This much.
    Given(f64),
}

impl From<f64> for EdgePenalty {
    fn from(price: f64) -> Self {
        Self::Given(price)
    }
}

/// Declares each plain setting's field, and its method of the same name.
macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident($value:ident: $given:ty): $type:ty = $stored:expr;)*) => {
        /// What to learn, and how. The default is exact search for the score that suits the table.
        /// A run first checks each value against its range in the table of [`options`](crate::options).
        #[derive(Debug, Clone)]
        pub struct Settings {
            /// Its price on edges is the plan's to set.
            pub(crate) function: ScoreFunction,
            pub(crate) seed: u64,
            /// Which of the score, its parameters and the seed the caller set.
            pub(crate) given: Vec<Setting>,
            $(pub(crate) $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                let function = ScoreFunction { score: Score::Auto, ..ScoreFunction::default() };
                Self { function, seed: 0, given: Vec::new(), $($field: Default::default(),)* }
            }
        }

        impl Settings {$(
            $(#[$doc])*
            pub fn $field(self, $value: $given) -> Self {
                Self { $field: $stored, ..self }
            }
        )*}
    };
}

settings! {
    /// The most parents of any variable, or `None` for no limit. The default is
    /// [`ParentLimit::Auto`].
    max_parents(limit: impl Into<ParentLimit>): ParentLimit = limit.into();
    /// What each edge costs. The default is [`EdgePenalty::Auto`] under [`Score::Auto`], and 0
    /// under a named score.
    edge_penalty(price: impl Into<EdgePenalty>): Option<EdgePenalty> = Some(price.into());
    /// The exact solver.
    solver(solver: Solver): Solver = solver;
    /// The integer program. Any but the lifted one needs a general MIP solver.
    formulation(formulation: Formulation): Formulation = formulation;
    /// What the graph must and must not hold.
    knowledge(knowledge: Knowledge): Option<Knowledge> = Some(knowledge);
    /// Starts exact search from this graph, repaired if it breaks a constraint.
    warm_start(graph: Graph): Option<WarmStart<Graph>> = Some(WarmStart::Graph(graph));
    /// Also finds this many best equivalence classes.
    top(count: usize): Option<usize> = Some(count);
    /// Also finds how much the best network loses without each edge.
    edge_support(is_wanted: bool): bool = is_wanted;
    /// Also writes a proof of the bound to this file, for the program `imset-check` to verify. If
    /// that fails after the search has begun, the result is still returned, with a note of the cause:
    /// see [`Outcome::lacks_certificate`](crate::Outcome::lacks_certificate).
    certificate(path: impl Into<PathBuf>): Option<PathBuf> = Some(path.into());
    /// Learns with a heuristic in place of exact search.
    algorithm(algorithm: Algorithm): Option<Algorithm> = Some(algorithm);
    /// A heuristic's test of independence. The default suits the table.
    test(test: Test): Option<Test> = Some(test);
    /// A p-value above this counts as independence.
    alpha(alpha: f64): Option<f64> = Some(alpha);
    /// The most variables that a test conditions on.
    max_depth(depth: usize): Option<usize> = Some(depth);
    /// Runs RELAX exactly as published, which is far slower.
    published(is_wanted: bool): bool = is_wanted;
}

impl Settings {
    /// The criterion to maximise.
    pub fn score(mut self, score: Score) -> Self {
        self.function.score = score;
        self.giving(Setting::Score)
    }

    /// BDeu's equivalent sample size.
    pub fn ess(mut self, ess: f64) -> Self {
        self.function.ess = ess;
        self.giving(Setting::Ess)
    }

    /// What multiplies the penalty of a BIC, an AIC, `dg` or `mixed`.
    pub fn penalty(mut self, penalty: f64) -> Self {
        self.function.penalty = penalty;
        self.giving(Setting::Penalty)
    }

    /// The seed of the search's random choices. It can change which of several tied graphs is found.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }.giving(Setting::Seed)
    }

    /// Starts exact search from the RELAX heuristic's graph.
    pub fn warm_start_from_relax(self) -> Self {
        Self { warm_start: Some(WarmStart::Relax), ..self }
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
