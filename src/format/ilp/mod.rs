//! The integer program as a file for another solver, and that solver's answer.

mod lp;
mod map;
mod mps;
mod names;
mod solution;
mod start;
#[cfg(test)]
mod tests;
mod verify;
mod wording;

pub use lp::write_lp;
pub use map::{ColumnMap, Context};
pub use mps::write_mps;
pub use names::column_names;
pub use solution::SolutionFile;
pub use start::StartFormat;
