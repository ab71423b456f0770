//! `imset cv`.

use super::{advice, console, output};
use imset::options::{Caller, Options, Row, Task};
use imset::{Control, Error, ErrorKind, Result, Setting, ValidationOptions};
use itertools::Itertools;
use serde_json::Value;

pub fn run(options: &mut Options, control: &Control) -> Result<()> {
    output::check_formats(options)?;
    let (table, settings) = options.table(control)?;
    let plan = options.apply(ValidationOptions::default())?;
    let found = imset::cross_validate(&table, &settings, &plan, control)?;
    found.notes().iter().for_each(console::note);
    let mut json: Value =
        found.to_json().parse().map_err(|e| Error::new(ErrorKind::Internal, e))?;
    let command = command_for(options, &json["best_settings"]);
    let text = format!("{}\nWith the best setting:\n  {command}\n", found.to_text());
    json["command"] = command.into();
    let printed = output::print_figures(options, text, format!("{json:#}\n"));
    if options.outputs.is_empty() {
        return printed;
    }
    output::save(options, &found.solve_best(&table, control)?, Some(&table), control).and(printed)
}

/// The command that is running, as one that learns from all rows with the best settings.
fn command_for(options: &Options, best: &Value) -> String {
    let task = if options.algorithm.is_none() { Task::Solve } else { Task::Learn };
    let own =
        Row::of_task(Task::Cv, Caller::Shell).filter(|row| !row.is_taken(task, Caller::Shell));
    let dropped = own.map(|row| row.setting).chain([Setting::Outputs]).collect_vec();
    let word = |key: &str, otherwise: &str| match &best[key] {
        Value::String(word) => word.clone(),
        number => number.as_f64().map_or(otherwise.into(), |number| number.to_string()),
    };
    let tried = [
        (Setting::Scores, word("score", "auto")),
        (Setting::SampleSizes, word("ess", "1")),
        (Setting::Penalties, word("penalty", "1")),
        (Setting::EdgePenalties, word("edge_penalty", "auto")),
        (Setting::ParentLimits, word("max_parents", "none")),
    ];
    let chosen = tried.into_iter().filter(|(setting, _)| options.is_given(*setting));
    advice::command(&[task.name()], &dropped, &chosen.collect_vec())
}
