//! The exact solvers. Each takes a [`Problem`] and returns a [`Solution`].

mod branch_and_cut;
pub mod cuts;
mod data;
mod dp;
mod entropy;
mod families;
mod incumbent;
mod log_det;
pub mod mip;
pub mod model;
mod neighbourhoods;
mod omitted;
mod orders;
mod parts;
mod pieces;
mod problem;
pub mod proof;
mod scope;
mod search;
#[cfg(test)]
mod tests;
mod tuning;
mod turns;
mod twins;

pub use families::Families;
pub use pieces::{order_search, repair, within_reach};
pub use problem::{Omitted, Problem, Solution};
pub use scope::Method;
pub use search::Engine;
#[cfg(test)]
pub use search::solve;
