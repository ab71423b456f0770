//! Each function of the packages: call the library, and give back plain values.

use crate::call::Call;
use crate::reply::{Cells, Reply, fillings};
use imset::options::{GraphSource, Options, TableSource, Task};
use imset::{Error, ErrorKind, Format, Input, Note, NoteKind, Outcome, Result, Setting, Table};
use imset::{Message, ValidationOptions, message};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

pub type Command = fn(&mut Options, &Call) -> Result<Reply>;

/// A command, and the task whose options it takes.
pub fn named(name: &str) -> Result<(Task, Command)> {
    Ok(match name {
        "solve" => (Task::Solve, solve),
        "learn" => (Task::Learn, solve),
        "bootstrap" => (Task::Bootstrap, bootstrap),
        "cv" => (Task::Cv, cross_validate),
        "inspect" => (Task::Inspect, inspect),
        "export" => (Task::Export, export),
        "evaluate" => (Task::Evaluate, evaluate),
        "compare" => (Task::Compare, compare),
        "predict" => (Task::Predict, predict),
        "effect" => (Task::Effect, effect),
        "impute" => (Task::Impute, impute),
        // It too takes a result and new rows.
        "likelihood" => (Task::Impute, likelihood),
        "sample" => (Task::Sample, sample),
        "network" => (Task::Write, parameters),
        "coefficients" => (Task::Write, coefficients),
        "load" => (Task::Write, load),
        "render" | "save" => (Task::Write, write),
        _ => return Err(Error::new(ErrorKind::Internal, format!("no command `{name}`"))),
    })
}

fn solve(options: &mut Options, call: &Call) -> Result<Reply> {
    let (input, settings) = options.input(&call.control)?;
    let outcome = input.solve(&settings, &call.control)?;
    let Input::Table(table) = input else { return learned(&outcome, None, call) };
    // A file that cannot be written must not cost the result.
    if let Err(error) = options.save_completed(&table, &outcome) {
        let words = message!("{} failed: {}", Setting::SaveTable, error);
        call.warn(&[Note::new(NoteKind::Other, words)]);
    }
    learned(&outcome, Some(table), call)
}

fn bootstrap(options: &mut Options, call: &Call) -> Result<Reply> {
    let (table, settings) = options.table(&call.control)?;
    let outcome = imset::bootstrap(&table, &settings, &options.resampling()?, &call.control)?;
    learned(&outcome, Some(table), call)
}

fn learned(outcome: &Outcome, table: Option<Table>, call: &Call) -> Result<Reply> {
    let (json, _) = outcome.writer().wording(call.language.wording()).render(Format::Json)?;
    call.note(outcome.notes());
    if outcome.lacks_certificate() {
        let words = message!("no {} was written; the result's notes say why", Setting::Certificate);
        call.warn(&[Note::new(NoteKind::NoCertificate, words)]);
    }
    Ok(Reply { json: Some(json), table: table.map(Arc::new), ..Reply::default() })
}

fn cross_validate(options: &mut Options, call: &Call) -> Result<Reply> {
    let (table, settings) = options.table(&call.control)?;
    let plan = options.apply(ValidationOptions::default())?;
    let found = imset::cross_validate(&table, &settings, &plan, &call.control)?;
    call.note(found.notes());
    Ok(Reply::figures(found.to_json(), found.to_text()))
}

fn inspect(options: &mut Options, call: &Call) -> Result<Reply> {
    let (input, settings) = options.input(&call.control)?;
    let (found, wording) = (input.inspect(&settings, &call.control)?, call.language.wording());
    Ok(Reply::figures(found.to_json(wording), found.to_text(wording)))
}

fn export(options: &mut Options, call: &Call) -> Result<Reply> {
    Ok(Reply { text: Some(options.export(&call.control)?), ..Reply::default() })
}

fn evaluate(options: &mut Options, call: &Call) -> Result<Reply> {
    options.evaluate(&call.control).map(|found| Reply::figures(found.to_json(), found.to_text()))
}

fn compare(options: &mut Options, call: &Call) -> Result<Reply> {
    options.compare(&call.control).map(|found| Reply::figures(found.to_json(), found.to_text()))
}

fn predict(options: &mut Options, call: &Call) -> Result<Reply> {
    let found = options.predict(&call.control)?;
    // A data frame has no field for notes.
    call.warn(found.notes());
    let column = |(place, name): (usize, &String)| {
        (name.clone(), Cells::Numbers(found.rows().map(|row| row[place]).collect()))
    };
    let kept = found.kept().map(|(name, cells)| (name.to_string(), Cells::of_text(cells)));
    let columns = kept.chain(found.columns().iter().enumerate().map(column)).collect();
    Ok(Reply { columns, ..Reply::default() })
}

fn effect(options: &mut Options, call: &Call) -> Result<Reply> {
    let found = options.effect(&call.control)?;
    call.note(found.notes());
    Ok(Reply::figures(found.to_json(), found.to_string()))
}

/// A file is filled into another. For a frame the answer is the cells, which the package puts in.
fn impute(options: &mut Options, call: &Call) -> Result<Reply> {
    let rows = options.new.as_ref().or(options.data.as_ref());
    if matches!(rows, Some(TableSource::File(_))) {
        Table::check_destination(Setting::Path.needed(options.path.as_ref())?)?;
    }
    let found = options.impute(&call.control)?;
    options.path.iter().try_for_each(|path| found.save(path))?;
    Reply::of_json(fillings(&found))
}

fn likelihood(options: &mut Options, call: &Call) -> Result<Reply> {
    let [log_likelihood, parameters, rows] = options.likelihood(&call.control)?;
    Reply::of_json(
        json!({"log_likelihood": log_likelihood, "parameters": parameters, "rows": rows}),
    )
}

fn sample(options: &mut Options, call: &Call) -> Result<Reply> {
    let table = options.sample(&call.control, |rows| rows.to_table(&call.control))?;
    let schema = table.schema();
    let column = |(variable, name): (usize, String)| {
        let cells = match table.values(variable) {
            Some(values) => Cells::Numbers(values.to_vec()),
            None => Cells::States {
                states: schema.states(&name).unwrap_or_default().to_vec(),
                codes: table.codes(variable).collect(),
            },
        };
        (name, cells)
    };
    let columns = table.names().into_iter().enumerate().map(column).collect();
    Ok(Reply { columns, ..Reply::default() })
}

/// A result's parameters, for other packages' networks.
fn parameters(options: &mut Options, call: &Call) -> Result<Reply> {
    let network = Setting::Stored.needed(options.stored.as_ref())?.network(&call.control)?;
    Reply::of_json(network.tabulated()?)
}

fn coefficients(options: &mut Options, call: &Call) -> Result<Reply> {
    let network = Setting::Stored.needed(options.stored.as_ref())?.network(&call.control)?;
    Reply::of_json(network.coefficients())
}

fn load(options: &mut Options, call: &Call) -> Result<Reply> {
    let (outcome, _) = stored(options, call)?;
    let document: serde_json::Value = outcome.to_json().parse().unwrap_or_default();
    let decisions = document["input"]["decisions"].as_array().into_iter().flatten();
    for words in decisions.flat_map(Message::deserialize) {
        call.note(&[Note::new(NoteKind::Reading, words)]);
    }
    learned(&outcome, None, call)
}

/// To the file at `path`, or else as text in a `format`.
fn write(options: &mut Options, call: &Call) -> Result<Reply> {
    let (outcome, table) = stored(options, call)?;
    let writer = outcome.writer().wording(call.language.wording()).control(&call.control);
    let writer = table.into_iter().fold(writer, imset::Writer::table);
    let writer = options.focus.as_deref().into_iter().fold(writer, imset::Writer::focus);
    let (text, notes) = match options.format {
        Some(format) => writer.render(format).map(|(text, notes)| (Some(text), notes))?,
        None => (None, writer.save(Setting::Path.needed(options.path.as_ref())?)?),
    };
    call.warn(&notes);
    Ok(Reply { text, ..Reply::default() })
}

fn stored<'a>(options: &'a Options, call: &Call) -> Result<(Outcome, Option<&'a Table>)> {
    match Setting::Stored.needed(options.stored.as_ref())? {
        GraphSource::File(path) => Ok((Outcome::read_within(path, &call.control)?, None)),
        GraphSource::Result(json, table) => Ok((Outcome::from_json(json)?, table.as_deref())),
        GraphSource::Graph(_) => Err(Error::new(ErrorKind::Mistyped, "`result` must be a result")),
    }
}
