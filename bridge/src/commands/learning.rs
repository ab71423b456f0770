//! The commands that learn from a table.

use super::results::learned;
use crate::arguments::{chosen, items};
use crate::options::{self, Data};
use crate::{Arguments, Failure, Reply, Result, job::Call};
use imset::{
    BootstrapOptions, Control, Input, Score, Setting, Settings, Table, ValidationOptions, message,
};

pub fn solve(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let mut problem = options::Problem::take(arguments, call)?;
    let mut settings = options::exact(arguments, problem.settings)?;
    settings = arguments.apply("top", settings, Settings::top)?;
    settings = arguments.apply::<_, String>("certificate", settings, Settings::certificate)?;
    problem.settings = arguments.apply("edge_support", settings, Settings::edge_support)?;
    let copy = table_destination(arguments)?;
    arguments.finish()?;
    problem.settings.check()?;
    match problem.input(call)? {
        (Input::Table(table), settings) => solved(table, &settings, copy, call),
        _ if copy.is_some() => {
            Err(Failure::usage(message!("{} needs a table, not local scores", Setting::SaveTable)))
        }
        (Input::Scores(scores), settings) => {
            learned(&imset::solve_scores(&scores, &settings, &call.control)?, None, call)
        }
    }
}

pub fn learn(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    if !arguments.has("algorithm") {
        arguments.needed("algorithm")?;
    }
    let (data, settings) = options::scored_data(arguments, call)?;
    let settings = options::constraints(arguments, settings, call)?;
    let settings = options::heuristic(arguments, settings)?;
    let copy = table_destination(arguments)?;
    arguments.finish()?;
    settings.check()?;
    solved(data.table(call)?, &settings, copy, call)
}

fn table_destination(arguments: &mut Arguments) -> Result<Option<String>> {
    let path = arguments.get("save_table")?;
    path.iter().try_for_each(Table::check_destination)?;
    Ok(path)
}

fn solved(table: Table, settings: &Settings, copy: Option<String>, call: &Call) -> Result<Reply> {
    let (early, late) = if table.has_unknowns() { (None, copy) } else { (copy, None) };
    early.iter().try_for_each(|path| table.save(path))?;
    let outcome = imset::solve(&table, settings, &call.control)?;
    // Neither a limit that ended the search nor a file that cannot be written may cost the other.
    let save = |path| table.completed(&outcome, &Control::default())?.save(path);
    if let Some(Err(error)) = late.map(save) {
        call.remark(true, message!("{} failed: {}", Setting::SaveTable, error));
    }
    learned(&outcome, Some(table), call)
}

pub fn bootstrap(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let (data, settings) = options::scored_data(arguments, call)?;
    let data = data.with_subjects(arguments)?;
    let settings = options::constraints(arguments, settings, call)?;
    let settings = any_method(arguments, settings)?;
    let mut plan = BootstrapOptions::new(arguments.required("replicates")?);
    plan = arguments.apply("threshold", plan, BootstrapOptions::threshold)?;
    plan = arguments.apply("replicate_time_limit", plan, BootstrapOptions::replicate_time_limit)?;
    plan = arguments.apply::<_, String>("journal", plan, BootstrapOptions::journal)?;
    arguments.finish()?;
    settings.check().and(plan.check())?;
    let table = data.table(call)?;
    learned(&imset::bootstrap(&table, &settings, &plan, &call.control)?, Some(table), call)
}

pub fn cross_validate(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let scores = arguments.list("score")?.into_iter().map(|name| chosen("score", name));
    let scores = scores.collect::<Result<Vec<Score>>>()?;
    let score = scores.first().copied().unwrap_or(options::USUAL_SCORE);
    let limits = arguments.raw("max_parents").map(items).unwrap_or_default();
    let plan = ValidationOptions::default()
        .scores(scores)
        .ess(arguments.list::<f64>("ess")?)
        .penalties(arguments.list::<f64>("penalty")?)
        .max_parents(limits.iter().map(options::parent_limit).collect::<Result<Vec<_>>>()?);
    let plan = arguments.apply("folds", plan, ValidationOptions::folds)?;
    let data = Data::take(arguments, score, call)?.with_subjects(arguments)?;
    let settings = options::constraints(arguments, Settings::default().score(score), call)?;
    let settings = any_method(arguments, settings)?;
    arguments.finish()?;
    plan.check(&settings)?;
    let found = imset::cross_validate(&data.table(call)?, &settings, &plan, &call.control)?;
    call.note_all(found.notes());
    Ok(Reply::figures(found.to_json(), found.to_text()))
}

fn any_method(arguments: &mut Arguments, settings: Settings) -> Result<Settings> {
    if arguments.has("solver") && arguments.has("algorithm") {
        return Err(Failure::usage(message!(
            "{} cannot be used with {}",
            Setting::Solver,
            Setting::Algorithm
        )));
    }
    let settings = options::exact(arguments, settings)?;
    options::heuristic(arguments, settings)
}
