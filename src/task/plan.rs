//! The one step from an input and settings to the model that is learned, whoever calls: the table
//! as the score takes it, `auto` resolved, values checked, and names turned into numbers.

use super::settings::{EdgePenalty, ParentLimit, Settings, Solver, WarmStart};
use crate::data::{Column, Table};
use crate::exact::mip::Backend;
use crate::exact::model::Formulation;
use crate::graph::{Dag, VarSet};
use crate::heuristic::{self, Algorithm};
use crate::knowledge::{Restrictions, Statement};
use crate::outcome::{Provenance, option_name};
use crate::run::{Control, Error, Event, Note, NoteKind, Result, Setting, message};
use crate::score::{self, Candidates, Columns, Derived, Penalty, Score, ScoreFunction};
use itertools::Itertools;
use std::borrow::Cow;
use std::path::PathBuf;

/// Under `auto`, a regression needs this many rows for each parameter.
const ROWS_PER_PARAMETER: f64 = 3.0;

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
        settings.check()?;
        let table = table.for_score(settings.function.score, control)?;
        Ok((Cow::Borrowed(table), Self::new(Source::Table(table), settings, control)?))
    }

    pub fn for_scores(scores: &Candidates, settings: &Settings, control: &Control) -> Result<Self> {
        settings.check()?;
        Self::new(Source::Scores(scores), settings, control)
    }

    fn new(source: Source, settings: &Settings, control: &Control) -> Result<Self> {
        let names = source.names();
        let mut notes = Vec::new();
        let function = match source {
            Source::Table(table) => {
                let function = function_for(table, settings, &mut notes);
                score::validate_within(table, function, control)?;
                function
            }
            Source::Scores(_) => settings.function,
        };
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

        let (stated, warnings) = match &settings.knowledge {
            Some(knowledge) => knowledge.resolve(&names, max_parents)?,
            None => (Restrictions::none(names.len()), Vec::new()),
        };
        warnings.iter().for_each(|message| control.report(Event::Warning { message }));
        notes.extend(warnings);
        let warm_start = match &settings.warm_start {
            Some(WarmStart::Graph(graph)) => Some(WarmStart::Graph(graph.dag_over(&names)?)),
            Some(WarmStart::Relax) => Some(WarmStart::Relax),
            None => None,
        };
        Ok(Self {
            function,
            max_parents,
            finds_limit,
            cap,
            derived: Vec::new(),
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

    /// The same for one of many runs, each with a seed of its own: the graph, and no analysis.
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

impl Settings {
    /// Refuses values that are out of range or do not go together, before any input is read.
    pub fn check(&self) -> Result<()> {
        Setting::Ess.check(self.function.ess)?;
        Setting::Penalty.check(self.function.penalty)?;
        if let Some(EdgePenalty::Given(price)) = self.edge_penalty {
            Setting::EdgePenalty.check(price)?;
        }
        self.top.map_or(Ok(()), |top| Setting::Top.check(top as f64))?;
        self.alpha.map_or(Ok(()), |alpha| Setting::Alpha.check(alpha))?;
        let is_exact = self.algorithm.is_none();
        let steers_search = self.solver != Solver::Auto
            || self.formulation != Formulation::Lifted
            || self.warm_start.is_some();
        let faults = [
            (
                self.solver == Solver::Dp && self.top.is_some(),
                message!(
                    "{} cannot rank classes: use {} with {}",
                    Setting::Solver.to("dp"),
                    Setting::Solver.to("auto"),
                    Setting::Top
                ),
            ),
            (
                is_exact && (self.sets_tests() || self.published),
                message!("the options of the heuristics need {}", Setting::Algorithm),
            ),
            (
                self.published && self.algorithm != Some(Algorithm::Relax),
                message!("{} applies to RELAX alone", Setting::Published),
            ),
            (
                !is_exact && (steers_search || self.top.is_some() || self.edge_support),
                message!(
                    "{}, {}, {}, {} and {} are for exact search, and not for {}",
                    Setting::Solver,
                    Setting::Formulation,
                    Setting::WarmStart,
                    Setting::Top,
                    Setting::EdgeSupport,
                    Setting::Algorithm
                ),
            ),
            (
                self.certificate.is_some() && !is_exact,
                message!(
                    "{} needs exact search: {} proves nothing",
                    Setting::Certificate,
                    Setting::Algorithm
                ),
            ),
            (
                self.certificate.is_some()
                    && (self.solver.backend().is_some() || self.formulation != Formulation::Lifted),
                message!(
                    "a MIP solver writes no {}: use {} and {}",
                    Setting::Certificate,
                    Setting::Solver.to("auto"),
                    Setting::Formulation.to("lifted")
                ),
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(Error::usage(fault.1)))
    }

    fn sets_tests(&self) -> bool {
        self.test.is_some() || self.alpha.is_some() || self.max_depth.is_some()
    }

    fn heuristic(&self, algorithm: Algorithm, notes: &mut Vec<Note>) -> heuristic::Options {
        if self.sets_tests() && !algorithm.uses_tests() {
            notes.push(Note::new(
                NoteKind::SettingIgnored,
                message!(
                    "this method runs no tests: {}, {} and {} are ignored",
                    Setting::Test,
                    Setting::Alpha,
                    Setting::MaxDepth
                ),
            ));
        }
        let usual = heuristic::Options::default();
        heuristic::Options {
            algorithm,
            seed: self.seed,
            test: self.test.unwrap_or(usual.test),
            alpha: self.alpha.unwrap_or(usual.alpha),
            max_depth: self.max_depth,
            published: self.published,
            uses_spare_time: true,
            ..usual
        }
    }

    /// Only a MIP solver takes another formulation than the lifted one.
    fn solver_to_run(&self) -> Result<Solver> {
        match (self.solver, self.formulation) {
            (solver, Formulation::Lifted) | (solver @ (Solver::Highs | Solver::Cbc), _) => {
                Ok(solver)
            }
            (Solver::Auto, _) => Ok(Solver::Highs),
            _ => Err(Error::usage(message!(
                "{} and family need {} or cbc",
                Setting::Formulation.to("pure"),
                Setting::Solver.to("highs")
            ))),
        }
    }
}

impl Solver {
    /// The general MIP solver, if this is one.
    pub(crate) fn backend(self) -> Option<Backend> {
        match self {
            Self::Highs => Some(Backend::Highs),
            Self::Cbc => Some(Backend::Cbc),
            Self::Auto | Self::BranchAndCut | Self::Dp => None,
        }
    }
}

/// The score that was asked for as it applies to this table.
fn function_for(table: &Table, settings: &Settings, notes: &mut Vec<Note>) -> ScoreFunction {
    let mut function = settings.function;
    function.edge_penalty = match settings.edge_penalty {
        Some(EdgePenalty::Given(price)) => price,
        None if function.score != Score::Auto => 0.0,
        None | Some(EdgePenalty::Auto) => (varying(table).saturating_sub(1).max(1) as f64).ln(),
    };
    if function.score == Score::Auto {
        let (score, reason) = Score::suited_to(table);
        let name = Setting::Score.to(option_name(score));
        let message = message!("{reason}, so the score is {} ({score})", name);
        notes.push(Note::new(NoteKind::ScoreChosen, message));
        function.score = score;
    }
    let score = function.score;
    let mut ignore = |value: &mut f64, setting: Setting, what: &str| {
        if std::mem::replace(value, 1.0) != 1.0 {
            let message = message!("{score} has no {what}: {} is ignored", setting);
            notes.push(Note::new(NoteKind::SettingIgnored, message));
        }
    };
    if score.definition().penalty == Penalty::None {
        ignore(&mut function.penalty, Setting::Penalty, "penalty");
    }
    if score.columns() == Columns::Measurements {
        ignore(&mut function.ess, Setting::Ess, "prior on states");
    }
    function
}

fn varying(table: &Table) -> usize {
    table.columns.iter().filter(|column| !column.is_constant()).count()
}

/// With nearly as many parameters as rows, a regression would win on noise.
fn cap_for(table: &Table, function: ScoreFunction, settings: &Settings) -> Option<usize> {
    // Rescaled weights may sum to a hair below a whole number.
    let most = ((table.size() / ROWS_PER_PARAMETER + 1e-9) as usize).saturating_sub(2);
    let applies = settings.function.score == Score::Auto && function.score == Score::BicG;
    (applies && most + 1 < varying(table)).then_some(most)
}

/// The lower of the stated limit and the one that the rows set.
fn limit_under(cap: Option<usize>, asked: ParentLimit, notes: &mut Vec<Note>) -> Option<usize> {
    let stated = match asked {
        ParentLimit::Given(limit) => limit,
        ParentLimit::Auto => None,
    };
    let Some(most) = cap.filter(|&cap| stated.is_none_or(|stated| cap < stated)) else {
        return stated;
    };
    let message =
        message!("a regression needs three rows for each parameter, so the parent limit is {most}");
    notes.push(Note::new(NoteKind::ParentLimit, message));
    Some(most)
}

/// Local scores bring their own limit, and hold no optimum for a higher one.
fn limit_within(scores: &Candidates, asked: ParentLimit, notes: &mut Vec<Note>) -> Option<usize> {
    let made = scores.origin.as_ref().and_then(|origin| origin.max_parents);
    let ParentLimit::Given(asked) = asked else { return made };
    let Some(made) = made.filter(|&made| asked.is_none_or(|asked| asked > made)) else {
        return asked;
    };
    let limit = Setting::MaxParents.to(made);
    let message = message!("the local scores were made with {}, so that limit holds", limit);
    notes.push(Note::new(NoteKind::ParentLimit, message));
    Some(made)
}

/// A conditional Gaussian model has no arc from a measurement into a discrete variable.
pub fn with_model(
    mut knowledge: Restrictions,
    names: &[String],
    measured: &[usize],
    score: Score,
) -> Result<Restrictions> {
    if score.definition().distributions.allows_every_arc {
        return Ok(knowledge);
    }
    let discrete = (0..names.len()).filter(|v| measured.binary_search(v).is_err()).collect_vec();
    for (&parent, &child) in measured.iter().cartesian_product(&discrete) {
        if knowledge.requires_edge(parent, child) && !knowledge.allows_arc(child, parent) {
            let [parent, child] = [parent, child].map(|v| &names[v]);
            return Err(Error::infeasible(message!(
                "the knowledge requires `{parent}` -> `{child}`, but under this score a measurement \
                 is no parent of a discrete variable; {} allows it",
                Setting::Score.to("dg")
            )));
        }
        knowledge.add(Statement::ForbidArc(parent, child));
    }
    Ok(knowledge)
}
