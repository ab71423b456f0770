//! What a MIP solver is asked, and what it answers.

// A build without a solver asks nothing and hears nothing.
#![cfg_attr(not(any(feature = "highs", feature = "cbc")), allow(dead_code))]

/// A tenth of the least optimality tolerance.
pub const ABSOLUTE_GAP: f64 = 1e-7;
/// Costs reach the thousands, so the solvers' default of 1e-6 would blur the optimality tolerance.
pub const INTEGRALITY: f64 = 1e-9;

pub enum Task {
    Relaxation,
    /// The start must keep every row.
    Integer {
        start: Option<Vec<f64>>,
    },
}

/// What a solver says as it works.
pub enum Report {
    /// An integral point that keeps the rows.
    Solution(Vec<f64>),
    /// No point of the model costs less. `nodes` is 0 where it is not known.
    Bound { cost: f64, nodes: u64 },
    /// The simplex iterations of the whole solve, once it has ended.
    Iterations(u64),
}

/// How a solve ended.
pub enum Ending {
    Optimal(Vec<f64>),
    Infeasible,
    Stopped,
    OutOfIterations,
    Failed(String),
}
