//! Cross-validation: which setting predicts best the rows that it has not seen.

use super::learn::{GRACE, learn, solve_with};
use super::plan::Plan;
use super::settings::{EdgePenalty, ParentLimit, Settings};
use super::settle;
use crate::analysis::bootstrap::draw::with_counts;
use crate::analysis::em::member;
use crate::analysis::validation::{Fold, HeldOut, mean_and_error, split};
use crate::data::{Column, Table, WeightKind};
use crate::format::validation as written;
use crate::network::{Network, held_out_log_likelihoods};
use crate::outcome::{CrossValidation, Finding, Outcome, Status};
use crate::run::{Control, Error, Event, Note, NoteKind, Result, Setting, Stop, message, seeded};
use crate::score::{Score, ScoreFunction};
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

pub use crate::outcome::Trial;

const DEFAULT_FOLDS: usize = 5;

/// The folds, and the values to try in every combination. Where a list is empty, the value of the
/// [`Settings`] stands.
#[derive(Debug, Clone)]
pub struct ValidationOptions {
    folds: usize,
    scores: Vec<Score>,
    ess: Vec<f64>,
    penalties: Vec<f64>,
    edge_penalties: Vec<Option<EdgePenalty>>,
    max_parents: Vec<ParentLimit>,
}

impl Default for ValidationOptions {
    fn default() -> Self {
        Self {
            folds: DEFAULT_FOLDS,
            scores: vec![],
            ess: vec![],
            penalties: vec![],
            edge_penalties: vec![],
            max_parents: vec![],
        }
    }
}

impl ValidationOptions {
    /// How many parts the rows are split into. The default is 5.
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Scores that read the table alike: all discrete, all Gaussian, all for mixed tables, or `auto` and
    /// `mixed`.
    pub fn scores(self, scores: impl IntoIterator<Item = Score>) -> Self {
        Self { scores: Vec::from_iter(scores), ..self }
    }

    /// Equivalent sample sizes.
    pub fn ess(self, ess: impl IntoIterator<Item = f64>) -> Self {
        Self { ess: Vec::from_iter(ess), ..self }
    }

    /// Multipliers of the penalty.
    pub fn penalties(self, penalties: impl IntoIterator<Item = f64>) -> Self {
        Self { penalties: Vec::from_iter(penalties), ..self }
    }

    /// Prices of an edge.
    pub fn edge_penalties(self, prices: impl IntoIterator<Item: Into<EdgePenalty>>) -> Self {
        Self {
            edge_penalties: prices.into_iter().map(|price| Some(price.into())).collect(),
            ..self
        }
    }

    /// Parent limits.
    pub fn max_parents(self, limits: impl IntoIterator<Item: Into<ParentLimit>>) -> Self {
        Self { max_parents: limits.into_iter().map(Into::into).collect(), ..self }
    }

    /// Refuses values that are out of range or cannot be ranked together, before any input is read.
    pub fn check(&self, settings: &Settings) -> Result<()> {
        if let Some((a, b)) =
            self.scores.iter().tuple_windows().find(|(a, b)| a.columns() != b.columns())
        {
            return Err(Error::usage(format!(
                "{a} and {b} do not take the same columns for measurements, and a binned likelihood \
                 cannot be ranked with a continuous one: give them in separate runs"
            )));
        }
        self.grid(settings).iter().try_for_each(Settings::check)
    }

    fn grid(&self, settings: &Settings) -> Vec<Settings> {
        fn or<T: Copy>(list: &[T], usual: T) -> Vec<T> {
            if list.is_empty() { vec![usual] } else { list.into() }
        }
        let ScoreFunction { score, ess, penalty, .. } = settings.function;
        let grid = iproduct!(
            or(&self.scores, score),
            or(&self.ess, ess),
            or(&self.penalties, penalty),
            or(&self.edge_penalties, settings.edge_penalty),
            or(&self.max_parents, settings.max_parents)
        );
        let vary = |(score, ess, penalty, edge_penalty, max_parents)| Settings {
            function: ScoreFunction { score, ess, penalty, ..settings.function },
            edge_penalty,
            max_parents,
            ..settings.clone()
        };
        grid.map(vary).collect()
    }
}

/// The held-out likelihood of each setting.
#[derive(Debug, Clone)]
pub struct Validation {
    found: CrossValidation,
    best: Settings,
    notes: Vec<Note>,
}

impl Validation {
    /// The settings tried, in order. At a limit, those that were finished.
    pub fn trials(&self) -> &[Trial] {
        &self.found.trials
    }

    /// The trial with the highest held-out likelihood.
    pub fn best(&self) -> &Trial {
        &self.found.trials[self.found.best]
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The network of the best setting on the whole table. Its report shows all the trials.
    pub fn solve_best(&self, table: &Table, control: &Control) -> Result<Outcome> {
        solve_with(table, &self.best, Some(Finding::CrossValidation(self.found.clone())), control)
    }

    /// A table for people.
    pub fn to_text(&self) -> String {
        written::to_text(&self.found)
    }

    /// `format_version`, `folds`, `trials`, `best`, which is a place among them, and
    /// `best_settings`, which is that trial as it was asked for, `auto` and all.
    pub fn to_json(&self) -> String {
        written::to_json(&self.found, as_asked(&self.best))
    }
}

/// The settings that a trial varies, less those that have their usual values.
fn as_asked(settings: &Settings) -> Value {
    let ScoreFunction { score, ess, penalty, .. } = settings.function;
    let max_parents = match settings.max_parents {
        ParentLimit::Auto => json!("auto"),
        ParentLimit::Given(limit) => json!(limit),
    };
    let mut asked = json!({"score": score, "max_parents": max_parents});
    for (key, value) in
        [("ess", ess), ("penalty", penalty)].into_iter().filter(|pair| pair.1 != 1.0)
    {
        asked[key] = value.into();
    }
    match settings.edge_penalty {
        Some(EdgePenalty::Auto) => asked["edge_penalty"] = "auto".into(),
        Some(EdgePenalty::Given(price)) => asked["edge_penalty"] = price.into(),
        None => {}
    }
    asked
}

/// Learns a network from all folds but one, for each fold and setting, and scores the rows held
/// out. Bins come from the training folds alone, and a subject's rows stay together. Under a time
/// limit each network gets an equal share of what is left. A setting with no stated parent limit
/// finds one on the whole table first.
pub fn cross_validate(
    table: &Table,
    settings: &Settings,
    options: &ValidationOptions,
    control: &Control,
) -> Result<Validation> {
    options.check(settings)?;
    let (mut grid, mut plans, mut notes) = (Vec::new(), Vec::<Plan>::new(), Vec::new());
    let mut taken = None;
    for settings in options.grid(settings) {
        let (table, plan) = Plan::for_table(table, &settings, control)?;
        // All the scores of a grid take the table in the same way.
        taken.get_or_insert(table);
        // A value that the score ignores would only repeat a trial.
        let key = |plan: &Plan| {
            (plan.function, plan.max_parents, plan.finds_limit && plan.heuristic.is_none())
        };
        notes.extend(plan.notes.iter().cloned());
        if plans.iter().all(|earlier| key(earlier) != key(&plan)) {
            grid.push(settings);
            plans.push(plan);
        }
    }
    let table = &*taken.expect("a grid has a setting");
    plans[0].refuse_analyses("a cross-validation")?;
    let folds = split(table, options.folds, &mut seeded(settings.seed, 0))?;
    let due = plans.len() * folds.len();
    let mut run = Run { table, folds: &folds, control, done: 0, due, notes };
    let mut trials = Vec::new();
    for plan in &plans {
        match run.trial(plan, trials.is_empty()) {
            Err(_) if !trials.is_empty() && control.stopped().is_some() => {
                run.notes.push(Note::new(
                    NoteKind::Unfinished,
                    format!("stopped after {} of {} settings", trials.len(), plans.len()),
                ));
                break;
            }
            trial => trials.push(trial?),
        }
    }
    let by_loss = |a: &&Trial, b: &&Trial| b.log_likelihood.total_cmp(&a.log_likelihood);
    let best = trials.iter().position_min_by(by_loss).unwrap_or(0);
    let found = CrossValidation { folds: run.folds.len(), trials, best };
    Ok(Validation {
        found,
        best: grid[best].clone(),
        notes: run.notes.into_iter().unique().collect(),
    })
}

struct Run<'a> {
    table: &'a Table,
    folds: &'a [Fold],
    control: &'a Control,
    /// Networks learned, of how many.
    done: usize,
    due: usize,
    notes: Vec<Note>,
}

/// How the network without one fold did.
struct Tested {
    /// Of each of the fold's rows.
    log_likelihoods: Vec<f64>,
    edge_count: usize,
    ending: Status,
}

impl Run<'_> {
    /// The first trial makes do with the folds that the time allows: it has no other to differ from.
    fn trial(&mut self, plan: &Plan, is_first: bool) -> Result<Trial> {
        let is_timed = self.control.remaining().is_some();
        let work = settle::work_of_each(self.table, plan).filter(|_| !is_timed);
        let share = self.control.share_of_time(1.0 / (self.due - self.done + 2) as f64);
        let mut plan = settle::for_many(self.table, plan.for_replicate(plan.seed), &share)?;
        self.notes.extend(plan.notes.drain(..).filter(|_| plan.heuristic.is_some()));
        let plan = &plan;
        let (mut held, mut edges, mut status) = (Vec::new(), Vec::new(), Status::Optimal);
        for (number, fold) in self.folds.iter().enumerate() {
            let in_fold = |error: Error| error.about(format!("without fold {}", number + 1));
            let tested = match self.hold_out(fold, plan, work) {
                Err(_) if is_first && self.control.stopped() == Some(Stop::TimeLimit) => {
                    status = Status::TimeLimit;
                    let total = self.folds.len();
                    let fact = match number {
                        0 => message!(
                            "no fold's graph was tested in time, so one with no edges stands in"
                        ),
                        _ => message!("stopped after {number} of {total} folds"),
                    };
                    let note = fact.advise(message!("raise {}", Setting::TimeLimit));
                    self.notes.push(Note::new(NoteKind::Unfinished, note));
                    if number > 0 {
                        self.folds = &self.folds[..number];
                        break;
                    }
                    self.without_edges(fold, plan)
                }
                tested => tested,
            };
            let Tested { log_likelihoods, edge_count, ending } = tested.map_err(in_fold)?;
            let rows = fold.iter().zip(log_likelihoods);
            held.extend(rows.map(|(&(row, weight), log_likelihood)| HeldOut {
                row,
                weight,
                log_likelihood,
            }));
            edges.push(edge_count as f64);
            if matches!(status, Status::Optimal | Status::Heuristic) && ending != Status::Optimal {
                status = ending;
            }
        }
        let (log_likelihood, standard_error) = mean_and_error(self.table, &held);
        let (ScoreFunction { score, ess, penalty, edge_penalty }, max_parents) =
            (plan.function, plan.max_parents);
        let edges = edges.iter().sum::<f64>() / edges.len() as f64;
        Ok(Trial {
            score,
            ess,
            penalty,
            edge_penalty,
            max_parents,
            log_likelihood,
            standard_error,
            edges,
            status,
        })
    }

    fn hold_out(&mut self, fold: &Fold, plan: &Plan, work: Option<u64>) -> Result<Tested> {
        self.control.check("cross-validating")?;
        let (done, total) = (self.done as u64, self.due as u64);
        self.control.report(Event::Progress { stage: "folds", done, total });
        let control = beside_copies(self.table, &self.control.silent())?;
        let share = control.share_of_time(1.0 / (self.due - self.done + 1) as f64);
        self.done += 1;

        let (training, test) = divide(self.table, fold)?;
        check_spreads(self.table, &training)?;
        let outcome = learn(&training, plan, work, &share)?;
        if outcome.status == Status::Interrupted {
            return Err(Stop::Interrupted.error("cross-validating"));
        }
        let grace = &control.with_grace(GRACE);
        let ruled_out = outcome.notes.iter().find(|note| note.kind() == NoteKind::RuledOut);
        self.notes.extend(ruled_out.map(|note| note.after("in a fold, ")));
        if outcome.dag.is_none() {
            self.notes.push(Note::new(
                NoteKind::Inconsistent,
                "no DAG fits a fold's graph, so one with its edges stands in",
            ));
        }
        let log_likelihoods = match outcome.network() {
            Some(network) => network.log_likelihoods(&test, plan.seed, grace)?,
            None => {
                let dag = &member(outcome.dag.as_ref(), &outcome.essential);
                held_out_log_likelihoods(&training, &test, dag, plan.function, plan.seed, grace)?
            }
        };
        let edge_count = outcome.essential.arrows().count() + outcome.essential.lines().count();
        Ok(Tested { log_likelihoods, edge_count, ending: outcome.status })
    }

    /// This costs a pass over the cells, as reading them did.
    fn without_edges(&self, fold: &Fold, plan: &Plan) -> Result<Tested> {
        let (training, test) = divide(self.table, fold)?;
        check_spreads(self.table, &training)?;
        let network = Network::margins(&training, plan.function.into())?;
        let log_likelihoods = network.log_likelihoods(&test, plan.seed, &Control::default())?;
        Ok(Tested { log_likelihoods, edge_count: 0, ending: Status::TimeLimit })
    }
}

/// The limits that are left once a fold has its own copy of the table, which takes two to make.
fn beside_copies(table: &Table, control: &Control) -> Result<Control> {
    if 2 * table.bytes() > control.memory_limit() {
        let fact = message!("there is no room to copy the table for each fold");
        return Err(Error::too_large(fact.advise(message!("raise {}", Setting::MemoryLimit))));
    }
    Ok(control.clone().with_memory_limit(control.memory_limit() - table.bytes()))
}

/// Other values would have no density, and rounding would rank the settings.
fn check_spreads(whole: &Table, training: &Table) -> Result<()> {
    let has_lost_spread = |(all, part): &(&Column, &Column)| {
        part.is_measured() && part.is_constant() && !all.is_constant()
    };
    whole.columns.iter().zip(&training.columns).find(has_lost_spread).map_or(Ok(()), |(lost, _)| {
        let name = &lost.name;
        Err(Error::input(message!(
            "`{name}` is constant: {} it, or name it in {}",
            Setting::Exclude,
            Setting::Discrete
        )))
    })
}

/// The training rows and the fold's, both in bins that the former alone decide.
fn divide(table: &Table, fold: &Fold) -> Result<(Table, Table)> {
    let mut kept = (0..table.rows()).map(|row| table.design.weight(row)).collect_vec();
    fold.iter().for_each(|&(row, weight)| kept[row] -= weight);
    let binned = table.rebinned(&kept)?;
    let training = match &table.design.weights {
        Some(weights) if weights.kind == WeightKind::Counts => with_counts(&binned, &kept),
        _ => binned.select_rows(&kept.iter().positions(|&weight| weight > 0.0).collect_vec()),
    };
    Ok((training, binned.select_rows(&fold.iter().map(|held| held.0).collect_vec())))
}
