//! Learners that prove nothing.

use crate::data::Table;
use crate::knowledge::Knowledge;
use crate::outcome::Outcome;
use crate::run::{Control, Result};
use crate::score::ScoreFunction;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    #[default]
    Relax,
    Pc,
    EdgeOpt,
    Hybrid,
    HillClimb,
    Ges,
}

/// How a heuristic runs.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub algorithm: Algorithm,
    pub function: ScoreFunction,
    pub max_parents: Option<usize>,
    pub seed: u64,
}

/// Runs a heuristic and returns its checked result; at a limit, the best graph so far.
pub fn learn(
    table: &Table,
    knowledge: &Knowledge,
    options: &Options,
    control: &Control,
) -> Result<Outcome> {
    todo!()
}
