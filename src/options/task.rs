//! The things that a user can ask, and the sets of them that share options.

/// A set of tasks, one bit for each.
pub type Tasks = u32;

macro_rules! tasks {
    ($(#[doc = $about:literal] $task:ident $set:ident $name:literal,)*) => {
        /// A command of the shell, or a function of Python and R.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Task {
            $(#[doc = $about] $task,)*
        }

        $(pub const $set: Tasks = 1 << Task::$task as u32;)*

        impl Task {
            /// All of them, in the order of the help.
            pub const ALL: &[Self] = &[$(Self::$task),*];

            /// The command's name.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it does, in a line.
            pub fn about(self) -> &'static str {
                [$($about),*][self as usize].trim()
            }

            pub(super) fn is_in(self, tasks: Tasks) -> bool {
                tasks & 1 << self as u32 != 0
            }
        }
    };
}

tasks! {
    /// Find the best network and prove it, from a table or a local-score file
    Solve SOLVE "solve",
    /// Show how a table will be read, and what a solve will cost
    Inspect INSPECT "inspect",
    /// Write pruned local scores
    Scores SCORES "scores",
    /// Write the integer program as .lp or .mps for another solver
    Export EXPORT "export",
    /// Check another solver's solution and turn it into a graph
    Import IMPORT "import",
    /// Learn a network with the RELAX heuristic
    Relax RELAX "relax",
    /// Learn a network with a heuristic, which proves nothing
    Learn LEARN "learn",
    /// Score a given graph
    Evaluate EVALUATE "evaluate",
    /// Give a variable's distribution in new rows
    Predict PREDICT "predict",
    /// Estimate what one variable does to another
    Effect EFFECT "effect",
    /// Fill a table's blanks
    Impute IMPUTE "impute",
    /// Measure a graph against the true one
    Compare COMPARE "compare",
    /// Draw rows from a network
    Sample SAMPLE "sample",
    /// Find how often each edge appears over resampled tables
    Bootstrap BOOTSTRAP "bootstrap",
    /// Find which setting best predicts held-out rows
    Cv CV "cv",
    /// Join the shards of `scores` or `bootstrap`
    Merge MERGE "merge",
    /// Write a result that is in memory
    Write WRITE "write",
}

pub const NONE: Tasks = 0;
pub const ALL: Tasks = !NONE;
pub const IN_SHELL: Tasks = !WRITE;
pub const IN_PACKAGES: Tasks = !(SCORES | IMPORT | RELAX | MERGE);
/// Those that can run a heuristic.
pub const TESTING: Tasks = RELAX | LEARN | BOOTSTRAP | CV;
pub const CONSTRAINED: Tasks = TESTING | SOLVE | INSPECT | SCORES | EXPORT;
/// Those that take a graph to a table.
pub const FITTING: Tasks = EVALUATE | PREDICT | EFFECT | IMPUTE;
pub const READING: Tasks = CONSTRAINED | FITTING;
/// Those that take one score.
pub const SCORED: Tasks = READING & !CV;
/// Those that end with a learned graph.
pub const RESULTS: Tasks = SOLVE | RELAX | LEARN | BOOTSTRAP | IMPORT | MERGE;
