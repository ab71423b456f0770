//! Settings that a message names, which each front end words as its own flag or argument.

use serde::{Deserialize, Serialize};

macro_rules! settings {
    ($($variant:ident $name:literal,)*) => {
        /// Something that a caller can set.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Setting {
            /// The name, in snake case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

settings! {
    Algorithm "algorithm", Alpha "alpha", Arities "arities", AsPrinted "as_printed", Bins "bins",
    Certificate "certificate", Cluster "cluster", Columns "columns", Continuous "continuous",
    Counts "counts", Cuts "cuts", Decimal "decimal", Delimiter "delimiter", Discrete "discrete",
    Discretize "discretize", EdgeSupport "edge_support", Encoding "encoding", Ess "ess",
    Exclude "exclude", Focus "focus", Folds "folds", Formulation "formulation", Header "header",
    HeaderRows "header_rows", IgnoreCase "ignore_case", Include "include",
    Interventions "interventions", Journal "journal", Knowledge "knowledge",
    MaxChildren "max_children", MaxDepth "max_depth", MaxParents "max_parents",
    MaxStates "max_states", MemoryLimit "memory_limit", Missing "missing", Na "na", New "new",
    NoHeader "no_header", NoPrune "no_prune", NotNa "not_na", Numbered "numbered",
    Penalty "penalty", Published "published", Raw "raw",
    ReplicateTimeLimit "replicate_time_limit", Replicates "replicates", Rows "rows",
    SaveTable "save_table", Score "score", Seed "seed", Shard "shard", Sheet "sheet", Skip "skip",
    Solver "solver", Target "target", Test "test", Threshold "threshold", TimeLimit "time_limit",
    Top "top", Transpose "transpose", Variables "variables", WarmStart "warm_start",
    Weights "weights",
}

/// A setting that a message points to, and the value that it suggests if there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hint<'a> {
    pub(super) setting: Setting,
    pub(super) value: Option<&'a str>,
}

impl<'a> Hint<'a> {
    /// The setting to look at.
    pub fn setting(&self) -> Setting {
        self.setting
    }

    /// The value to give it.
    pub fn value(&self) -> Option<&'a str> {
        self.value
    }
}
