//! One file for each thing that a user asks, and the steps that they share.

mod analyse;
mod annotate;
pub mod bootstrap;
mod certificate;
pub mod compare;
pub mod effect;
mod effect_report;
pub mod em;
pub mod evaluate;
pub mod export;
pub mod impute;
pub mod inspect;
pub mod learn;
mod limit;
mod missingness;
mod plan;
pub mod predict;
mod prepare;
pub mod read;
pub mod sample;
pub mod scores;
mod settings;
mod settle;
pub mod shards;
mod solve;
#[cfg(test)]
mod tests;
mod trace;
mod unlisted;
pub mod validate;
pub mod write;

pub use plan::{Plan, Source};
pub use settings::{EdgePenalty, ParentLimit, Settings, Solver};
