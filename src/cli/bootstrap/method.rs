//! What learns each replicate.

use super::Args;
use crate::cli::args::DEFAULT_MAX_PARENTS;
use crate::cli::learn::HeuristicArgs;
use crate::data::Table;
use crate::heuristic;
use crate::knowledge::Knowledge;
use crate::outcome::{Outcome, Provenance};
use crate::pipeline::{self, Settings, Source};
use crate::run::{Control, Error, Result};
use clap::ValueEnum;
use serde_json::{Map, Value};

pub enum Method {
    Exact(Settings),
    Heuristic(heuristic::Options),
}

impl Method {
    pub fn new(args: &Args) -> Result<Self> {
        let (function, seed) = (args.score.function(), args.run.seed);
        if let Some(algorithm) = args.algorithm {
            let max_parents = args.constraints.max_parents_or(None);
            let options = args.heuristic.options(algorithm)?;
            return Ok(Self::Heuristic(heuristic::Options {
                function,
                max_parents,
                seed,
                ..options
            }));
        }
        let HeuristicArgs { test: None, alpha: None, max_depth: None, published: false } =
            args.heuristic
        else {
            return Err(Error::usage("the options of the heuristics need --algorithm"));
        };
        let max_parents = args.constraints.max_parents_or(Some(DEFAULT_MAX_PARENTS));
        let solver = args.solver;
        Ok(Self::Exact(Settings { function, max_parents, seed, solver, ..Settings::default() }))
    }

    pub fn provenance(&self) -> Provenance {
        match self {
            Self::Exact(settings) => Provenance {
                function: Some(settings.function),
                max_parents: settings.max_parents,
                method: name(settings.solver),
                seed: settings.seed,
                ..Provenance::default()
            },
            Self::Heuristic(options) => Provenance {
                function: Some(options.function),
                max_parents: options.parent_limit(),
                method: name(options.algorithm),
                seed: options.seed,
                extra: tests_settings(options),
                ..Provenance::default()
            },
        }
    }

    pub fn learn(
        &self,
        table: &Table,
        knowledge: &Knowledge,
        seed: u64,
        control: &Control,
    ) -> Result<Outcome> {
        match self {
            Self::Exact(settings) => {
                let settings =
                    Settings { seed, knowledge: Some(knowledge.clone()), ..settings.clone() };
                pipeline::solve(Source::Table(table), &settings, control)
            }
            Self::Heuristic(options) => {
                let options = heuristic::Options { seed, ..options.clone() };
                let mut outcome = heuristic::learn(table, knowledge, &options, control)?;
                pipeline::annotate(&mut outcome, Some(table), knowledge);
                Ok(outcome)
            }
        }
    }
}

fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().into()
}

fn tests_settings(options: &heuristic::Options) -> Map<String, Value> {
    let settings = [
        ("test", name(options.test).into()),
        ("alpha", options.alpha.into()),
        ("max_depth", options.max_depth.into()),
        ("published", options.published.then_some(true).into()),
    ];
    let used = settings.into_iter().filter(|_| options.algorithm.uses_tests());
    used.map(|(key, value)| (key.into(), value)).collect()
}
