//! Which heuristic runs, and how.

use super::Test;
use crate::graph::Dag;
use crate::outcome::{Provenance, option_name};
use crate::score::{Columns, ScoreFunction};

const DEFAULT_ALPHA: f64 = 0.05;
/// A unit of work is about a nanosecond of one core.
const USUAL_WORK: u64 = 6_000_000_000;

/// A way to find a good graph with no proof.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// EDGE-OPT, then relax the constraints that hold the score back
    #[default]
    Relax,
    /// Independence tests, then colliders and Meek's rules
    Pc,
    /// Independence tests, then the orientation that agrees with most of them
    EdgeOpt,
    /// Independence tests, then hill climbing among the edges that they leave
    Hybrid,
    /// Add, remove and reverse arcs, with a tabu list
    HillClimb,
    /// Greedy equivalence search
    Ges,
    /// Search over orders of the variables, for the highest score and for thousands of variables
    Orders,
}

impl Algorithm {
    /// Whether it starts with tests of independence.
    pub fn uses_tests(self) -> bool {
        !matches!(self, Self::HillClimb | Self::Ges | Self::Orders)
    }
}

/// How a heuristic runs.
#[derive(Debug, Clone)]
pub struct Options {
    pub algorithm: Algorithm,
    pub function: ScoreFunction,
    pub max_parents: Option<usize>,
    pub seed: u64,
    pub test: Test,
    /// A p-value above this is taken as independence.
    pub alpha: f64,
    /// The most variables that a test conditions on.
    pub max_depth: Option<usize>,
    /// RELAX as in the paper, without shortcuts.
    pub published: bool,
    /// Whether a time limit makes the search over orders go on for longer.
    pub uses_spare_time: bool,
    /// After this much work the search over orders starts nothing new. Its first pass may take more.
    pub most_work: u64,
    /// Even that pass ends here. With `None` it gets a few times `most_work`, and more if it is wide.
    pub utmost_work: Option<u64>,
    /// A legal graph for the search over orders to go on from.
    pub start: Option<Dag>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            function: ScoreFunction::default(),
            max_parents: None,
            seed: 0,
            test: Test::default(),
            alpha: DEFAULT_ALPHA,
            max_depth: None,
            published: false,
            uses_spare_time: false,
            most_work: USUAL_WORK,
            utmost_work: None,
            start: None,
        }
    }
}

impl Options {
    /// The same, ending at this much work however wide the table is.
    pub fn within(self, work: u64) -> Self {
        Self { most_work: self.most_work.min(work), utmost_work: Some(work), ..self }
    }

    /// The limit in force: PC has none.
    pub fn parent_limit(&self) -> Option<usize> {
        self.max_parents.filter(|_| self.algorithm != Algorithm::Pc)
    }

    pub fn provenance(&self) -> Provenance {
        let mut extra = serde_json::Map::new();
        if self.algorithm.uses_tests() {
            // A discrete score has a discrete table, and stored shards name its test.
            let is_discrete = self.function.score.columns() == Columns::States;
            let test = if self.test == Test::Auto && is_discrete { Test::G2 } else { self.test };
            extra.insert("test".into(), option_name(test).into());
            extra.insert("alpha".into(), self.alpha.into());
            extra.insert("max_depth".into(), self.max_depth.into());
        }
        if self.algorithm == Algorithm::Relax {
            extra.insert("published".into(), self.published.into());
        }
        Provenance {
            derived: Vec::new(),
            function: Some(self.function),
            max_parents: self.parent_limit(),
            method: option_name(self.algorithm),
            seed: self.seed,
            with_knowledge: false,
            extra,
        }
    }
}
