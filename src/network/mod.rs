//! A DAG with its parameters: fitting them, inferring with them, and drawing rows from them.
//!
//! Here a row is a slice with a number for each variable: a measurement, the index of a state, or
//! NaN for a cell that is not known.

mod budget;
mod cases;
mod coefficients;
mod document;
mod fit;
mod fit_graph;
mod gaps;
mod held_out;
mod infer;
mod node;
mod random;
mod redraw;
mod sample;
mod tabulated;
#[cfg(test)]
pub mod testing;
mod values;
mod widen;

pub use budget::TableBudget;
pub use cases::Cases;
pub use coefficients::{Coefficient, t_quantile};
pub use fit::{Estimator, Model, rows_behind};
pub use gaps::{Fitted, Gaps};
pub use held_out::held_out_log_likelihoods;
pub use infer::{Answer, Belief, Effort, Entropies, Inference, Plans, RowReader, Sampler};
pub use node::{Condition, Equation, Errors, Local, Network, Node, Regressions, Softmax, Term};
pub use random::{RandomShape, random_network};
