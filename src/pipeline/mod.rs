//! From an input to a checked result: score, start, search, analyse, check.

use crate::data::Table;
use crate::exact::Problem;
use crate::exact::model::Formulation;
use crate::graph::Dag;
use crate::knowledge::Knowledge;
use crate::outcome::{Outcome, WarmStartReport};
use crate::run::{Control, Result};
use crate::score::{Candidates, ScoreFunction};

/// What a problem is made from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Table(&'a Table),
    Scores(&'a Candidates),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Solver {
    #[default]
    Auto,
    BranchAndCut,
    Highs,
    Cbc,
    Dp,
}

#[derive(Debug, Clone)]
pub enum WarmStart {
    Relax,
    Graph(Dag),
}

/// What to solve, and how.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub(crate) function: ScoreFunction,
    pub(crate) max_parents: Option<usize>,
    pub(crate) solver: Solver,
    pub(crate) formulation: Formulation,
    pub(crate) seed: u64,
    pub(crate) knowledge: Option<Knowledge>,
    pub(crate) warm_start: Option<WarmStart>,
}

/// A scored problem, with its warm start repaired and in place.
pub struct Prepared {
    pub problem: Problem,
    /// Caveats for the user, one line each.
    pub notes: Vec<String>,
}

pub fn prepare(source: Source, settings: &Settings, control: &Control) -> Result<Prepared> {
    let n = match source {
        Source::Table(t) => t.variables(),
        Source::Scores(c) => c.variables(),
    };
    let knowledge = settings.knowledge.clone().unwrap_or(Knowledge::none(n));
    let candidates = match source {
        Source::Scores(c) => c.clone(),
        Source::Table(t) => crate::score::score_families(
            t,
            &crate::score::Request {
                function: settings.function,
                max_parents: settings.max_parents,
                knowledge: &knowledge,
                margin: 0.0,
                children: None,
            },
            control,
        )?,
    };
    Ok(Prepared { problem: Problem::new(&candidates, &knowledge), notes: vec![] })
}

pub fn solve(source: Source, settings: &Settings, control: &Control) -> Result<Outcome> {
    todo!()
}

/// Adds what any result learned from a table should say: the reader's decisions, the arrows that
/// follow from knowledge, edges that rest on missing cells, and variables at the parent limit.
pub fn annotate(outcome: &mut Outcome, table: Option<&Table>, knowledge: &Knowledge) {
    outcome.reading = table.and_then(|table| table.reading.clone());
    outcome.knowledge_arrows = knowledge.implied_arrows(&outcome.essential);
}
