//! The one step from an input and settings to the model that is learned, whoever calls: the table
//! as the score takes it, `auto` resolved, values checked, and names turned into numbers.

mod check;
mod given;
mod model;

pub use model::with_model;

use super::settings::{ParentLimit, Settings, Solver, WarmStart};
use crate::data::{Column, Table};
use crate::exact::model::Formulation;
use crate::graph::{Dag, VarSet};
use crate::heuristic;
use crate::knowledge::Restrictions;
use crate::outcome::{Provenance, option_name};
use crate::run::{Control, Error, Event, Note, Result, Setting, message};
use crate::score::{self, Candidates, Derived, Score, ScoreFunction, without_derived};
use itertools::Itertools;
use model::{cap_for, function_for, limit_under, limit_within};
use std::borrow::Cow;
use std::path::PathBuf;

/// What a problem is made from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Table(&'a Table),
    Scores(&'a Candidates),
}

impl<'a> Source<'a> {
    pub fn table(self) -> Option<&'a Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The distinct sets of variables that experiments set; none for observations alone.
    pub fn regimes(self) -> &'a [VarSet] {
        match self {
            Self::Table(table) => table.regimes(),
            Self::Scores(scores) => scores.regimes(),
        }
    }

    pub fn names(self) -> Vec<String> {
        match self {
            Self::Table(table) => table.names(),
            Self::Scores(scores) => scores.names.clone(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    /// Never `auto`, for a table.
    pub function: ScoreFunction,
    /// The score that was asked for, which decides how the columns are read.
    pub asked: Score,
    pub max_parents: Option<usize>,
    /// Whether no limit was stated, so that the run ends on a budget of work. `max_parents` is then
    /// the most that the rows allow.
    pub finds_limit: bool,
    /// The most parents that the rows allow, whatever limit was stated.
    pub cap: Option<usize>,
    /// The columns that others determine. The search's table has a constant in place of each.
    pub derived: Vec<Derived>,
    /// The one that will run.
    pub solver: Solver,
    pub formulation: Formulation,
    pub seed: u64,
    /// What the user stated, and the arcs that the score's model rules out.
    pub knowledge: Restrictions,
    /// What the user stated, alone.
    pub stated: Restrictions,
    /// The same, as a knowledge file spells it.
    pub statements: Vec<String>,
    pub warm_start: Option<WarmStart<Dag>>,
    pub top: Option<usize>,
    pub edge_support: bool,
    pub certificate: Option<PathBuf>,
    /// `None` for exact search.
    pub heuristic: Option<heuristic::Options>,
    /// What was decided or noticed, one line each. The listeners have heard them.
    pub notes: Vec<Note>,
}

impl Plan {
    /// The table as the search sees it, and the plan for that table.
    pub fn for_table<'a>(
        table: &'a Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<(Cow<'a, Table>, Self)> {
        let derived = |table: &Table| {
            let stated =
                settings.knowledge.as_ref().map(|known| known.resolve(&table.names(), None));
            let none = || Restrictions::none(table.variables());
            let stated = stated.transpose()?.map_or_else(none, |(stated, _)| stated);
            Ok(Derived::find(table, &stated, &control.silent()))
        };
        Self::deriving(table, settings, derived, control)
    }

    /// The same where the caller says which columns are derived, in the table as the score takes it.
    pub fn deriving<'a>(
        table: &'a Table,
        settings: &Settings,
        derived: impl FnOnce(&Table) -> Result<Vec<Derived>>,
        control: &Control,
    ) -> Result<(Cow<'a, Table>, Self)> {
        settings.check()?;
        let whole = table.for_score(settings.function.score, control)?;
        // Cells that are no number would spoil the search for relations.
        score::validate(whole, ScoreFunction { score: Score::Auto, ..settings.function })?;
        let (derived, mut notes) = (derived(whole)?, Vec::new());
        let function = function_for(whole, &derived, settings, &mut notes);
        notes.extend(derived.iter().map(|derived| derived.note(whole)));
        let table = without_derived(whole, &derived);
        score::validate(&table, function)?;
        let plan = Self::new(Source::Table(&table), function, derived, notes, settings, control)?;
        Ok((table, plan))
    }

    pub fn for_scores(scores: &Candidates, settings: &Settings, control: &Control) -> Result<Self> {
        settings.check()?;
        Self::new(Source::Scores(scores), settings.function, vec![], vec![], settings, control)
    }

    fn new(
        source: Source,
        function: ScoreFunction,
        derived: Vec<Derived>,
        mut notes: Vec<Note>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Self> {
        let names = source.names();
        let cap = source.table().and_then(|table| cap_for(table, function, settings));
        let limit = match source {
            Source::Table(_) => limit_under(cap, settings.max_parents, &mut notes),
            Source::Scores(scores) => limit_within(scores, settings.max_parents, &mut notes),
        };
        let heuristic = settings.algorithm.map(|algorithm| heuristic::Options {
            function,
            max_parents: limit,
            ..settings.heuristic(algorithm, &mut notes)
        });
        let max_parents = heuristic.as_ref().map_or(limit, heuristic::Options::parent_limit);
        let finds_limit = settings.max_parents == ParentLimit::Auto && source.table().is_some();
        notes.iter().for_each(|message| control.report(Event::Note { message }));

        let set_aside = Derived::variables(&derived);
        let (mut stated, warnings) = match &settings.knowledge {
            Some(knowledge) => knowledge.resolve(&names, max_parents)?,
            None => (Restrictions::none(names.len()), Vec::new()),
        };
        warnings.iter().for_each(|message| control.report(Event::Warning { message }));
        notes.extend(warnings);
        stated.require_nothing_of(&set_aside);
        if let Some(table) = source.table() {
            table.keep_time_order(
                &mut stated,
                derived.iter().map(|own| (own.variable, &own.from)),
            )?;
        }
        let warm_start = match &settings.warm_start {
            Some(WarmStart::Graph(graph)) => {
                Some(WarmStart::Graph(graph.dag_over(&names)?.isolating(&set_aside)))
            }
            Some(WarmStart::Relax) => Some(WarmStart::Relax),
            None => None,
        };
        Ok(Self {
            function,
            asked: settings.function.score,
            max_parents,
            finds_limit,
            cap,
            derived,
            solver: settings.solver_to_run()?,
            formulation: settings.formulation,
            seed: settings.seed,
            knowledge: match source.table() {
                Some(table) => {
                    let measured =
                        table.columns.iter().positions(Column::is_measured).collect_vec();
                    with_model(stated.clone(), &names, &measured, function.score)?
                }
                None => stated.clone(),
            },
            stated,
            statements: settings.knowledge.iter().flat_map(|known| known.statements()).collect(),
            warm_start,
            top: settings.top,
            edge_support: settings.edge_support,
            certificate: settings.certificate.clone(),
            heuristic,
            notes,
        })
    }

    /// The table that was planned for, as the score takes it and with its derived columns.
    pub fn whole<'a>(&self, table: &'a Table, control: &Control) -> Result<&'a Table> {
        table.for_score(self.asked, control)
    }

    /// The plan for one of many runs, each with a seed of its own: the graph, and no analysis.
    pub fn for_replicate(&self, seed: u64) -> Self {
        let heuristic = self.heuristic.clone().map(|options| heuristic::Options {
            seed,
            uses_spare_time: false,
            ..options
        });
        Self {
            seed,
            heuristic,
            top: None,
            edge_support: false,
            certificate: None,
            derived: Vec::new(),
            notes: Vec::new(),
            ..self.clone()
        }
    }

    /// Refuses the analyses of one exact solve for a task that is made of many runs.
    pub fn refuse_analyses(&self, task: &str) -> Result<()> {
        if self.top.is_some() || self.edge_support {
            let cause = message!(
                "{} and {} analyse one exact solve, and not {task}",
                Setting::Top,
                Setting::EdgeSupport
            );
            return Err(Error::usage(cause));
        }
        if self.certificate.is_some() {
            return Err(Error::usage(message!(
                "{} proves one exact solve, and not {task}",
                Setting::Certificate
            )));
        }
        Ok(())
    }

    pub fn provenance(&self) -> Provenance {
        let exact = || Provenance {
            function: Some(self.function),
            max_parents: self.max_parents,
            method: option_name(self.solver),
            seed: self.seed,
            ..Provenance::default()
        };
        let method = self.heuristic.as_ref().map_or_else(exact, heuristic::Options::provenance);
        Provenance {
            with_knowledge: !self.stated.is_empty(),
            derived: self.derived.clone(),
            ..method
        }
    }
}
