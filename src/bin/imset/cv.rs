//! `imset cv`.

use super::{advice, console, output};
use imset::options::{Caller, Options, Row, Task};
use imset::{Control, Error, ErrorKind, Result, Setting, Trial, ValidationOptions};
use itertools::Itertools;
use serde_json::{Value, json};

pub fn run(options: &mut Options, control: &Control) -> Result<()> {
    output::check_formats(options)?;
    let (table, settings) = options.table(control)?;
    let plan = options.apply(ValidationOptions::default())?;
    let found = imset::cross_validate(&table, &settings, &plan, control)?;
    found.notes().iter().for_each(console::note);
    let command = command_for(options, found.best());
    let text = format!("{}\nWith the best setting:\n  {command}\n", found.to_text());
    let mut json: Value =
        found.to_json().parse().map_err(|e| Error::new(ErrorKind::Internal, e))?;
    json["command"] = command.into();
    let printed = output::print_figures(options, text, format!("{json:#}\n"));
    if options.outputs.is_empty() {
        return printed;
    }
    output::save(options, &found.solve_best(&table, control)?, Some(&table), control).and(printed)
}

/// The command that is running, as one that learns from all rows with a trial's settings.
fn command_for(options: &Options, trial: &Trial) -> String {
    let task = if options.algorithm.is_none() { Task::Solve } else { Task::Learn };
    let own =
        Row::of_task(Task::Cv, Caller::Shell).filter(|row| !row.is_taken(task, Caller::Shell));
    let dropped = own.map(|row| row.setting).chain([Setting::Outputs]).collect_vec();
    let tried = [
        (Setting::Scores, json!(trial.score).as_str().unwrap_or_default().into()),
        (Setting::SampleSizes, trial.ess.to_string()),
        (Setting::Penalties, trial.penalty.to_string()),
        (Setting::ParentLimits, trial.max_parents.map_or("none".into(), |most| most.to_string())),
    ];
    let subjects = options.cluster.clone().map(|column| (Setting::Exclude, column));
    let chosen = tried.into_iter().filter(|(setting, _)| options.is_given(*setting));
    advice::command(&[task.name()], &dropped, &subjects.into_iter().chain(chosen).collect_vec())
}
