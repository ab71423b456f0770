//! Provably optimal Bayesian networks from discrete data.
#![allow(dead_code, unused_imports, unused_variables)]

mod analysis;
#[doc(hidden)]
pub mod cli;
mod data;
mod exact;
mod format;
mod graph;
mod heuristic;
mod imset;
mod knowledge;
mod network;
mod outcome;
mod pipeline;
mod run;
mod score;
#[cfg(test)]
mod testing;
