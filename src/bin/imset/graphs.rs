//! The commands that start from a graph.

use super::{console, output};
use imset::options::Options;
use imset::{Control, Result, Table};
use std::io::stdout;

pub fn evaluate(options: &mut Options, control: &Control) -> Result<()> {
    let found = options.evaluate(control)?;
    output::print_figures(options, found.to_text(), found.to_json())
}

pub fn compare(options: &Options, control: &Control) -> Result<()> {
    let found = options.compare(control)?;
    output::print_figures(options, found.to_text(), found.to_json())
}

pub fn predict(options: &mut Options, control: &Control) -> Result<()> {
    options.output.iter().try_for_each(Table::check_destination)?;
    let prediction = options.predict(control)?;
    console::clear_progress();
    prediction.notes().iter().for_each(console::note);
    match &options.output {
        Some(path) => prediction.save(path),
        None => prediction.write_csv(&mut stdout().lock()),
    }
}

pub fn effect(options: &mut Options, control: &Control) -> Result<()> {
    let found = options.effect(control)?;
    output::print_figures(options, found.to_string(), found.to_json())
}

pub fn impute(options: &mut Options, control: &Control) -> Result<()> {
    options.output.iter().try_for_each(Table::check_destination)?;
    let filled = options.impute(control)?;
    filled.notes().iter().for_each(console::note);
    match &options.output {
        Some(path) => filled.save(path),
        None => filled.write_csv(&mut stdout().lock()),
    }
}

pub fn sample(options: &Options, control: &Control) -> Result<()> {
    options.output.iter().try_for_each(Table::check_destination)?;
    options.sample(control, |rows| match &options.output {
        Some(path) => rows.save(path, control),
        None => rows.write_csv(&mut stdout().lock(), control),
    })
}
