//! Where a result goes.

use super::{advice, console, flags};
use imset::options::{Figures, Options};
use imset::{
    Control, Error, ErrorKind, Format, Outcome, Result, Table, Writer, message, write_atomically,
};
use itertools::Itertools;
use std::path::Path;

pub fn format(options: &Options) -> Format {
    options.format.unwrap_or(Format::Text)
}

/// Refuses, before any work is done, an `-o` whose extension names no format.
pub fn check_formats(options: &Options) -> Result<()> {
    options.outputs.iter().try_for_each(|path| Format::of(path).map(drop))
}

pub fn check_focus(options: &Options, variables: &[String]) -> Result<()> {
    options.focus.iter().try_for_each(|focus| Writer::check_focus(variables, focus))
}

/// Refuses, before any work is done, an output that needs the rows when there are none.
pub fn check_without_table(options: &Options) -> Result<()> {
    check_formats(options)?;
    if options
        .outputs
        .iter()
        .flat_map(Format::of)
        .chain(options.format)
        .any(Format::holds_probabilities)
    {
        let cause = "BIF, .net and .xdsl hold fitted probabilities, so they need a table of data";
        return Err(Error::new(ErrorKind::Usage, cause));
    }
    Ok(())
}

/// Prints the outcome's notes and the result, and writes every `-o` file. An output that fails
/// does not keep the others from being written.
pub fn write(
    options: &Options,
    outcome: &Outcome,
    table: Option<&Table>,
    control: &Control,
) -> Result<()> {
    let saved = save(options, outcome, table, control);
    let rendered = writer(options, outcome, table, control).render(format(options));
    let failure = rendered.as_ref().err().cloned();
    let printed =
        rendered.or_else(|_| outcome.writer().render(Format::Text)).and_then(|(text, notes)| {
            notes.iter().for_each(console::note);
            console::print(&text)
        });
    let uncertified = outcome
        .lacks_certificate()
        .then(|| Error::new(ErrorKind::Input, "no certificate was written"));
    as_one([saved.err(), failure, printed.err(), uncertified].into_iter().flatten())
}

/// Prints the outcome's notes, and writes every `-o` file, the cheap ones first.
pub fn save(
    options: &Options,
    outcome: &Outcome,
    table: Option<&Table>,
    control: &Control,
) -> Result<()> {
    outcome.notes().iter().for_each(console::note);
    let writer = writer(options, outcome, table, control);
    let is_drawn = |format| matches!(format, Format::Svg | Format::Html);
    let is_slow = |path: &&Path| {
        Format::of(path).is_ok_and(|format| is_drawn(format) || format.holds_probabilities())
    };
    let save = |path| writer.save(path).map(|notes| notes.iter().for_each(console::note));
    let paths = options.outputs.iter().map(AsRef::as_ref).unique();
    as_one(paths.sorted_by_key(is_slow).filter_map(|path| save(path).err()))
}

fn writer<'a>(
    options: &'a Options,
    outcome: &'a Outcome,
    table: Option<&'a Table>,
    control: &Control,
) -> Writer<'a> {
    let writer = outcome.writer().command(advice::running_command()).wording(flags::wording);
    let writer = table.into_iter().fold(writer.control(control), Writer::table);
    options.focus.as_deref().into_iter().fold(writer, Writer::focus)
}

/// One error for all the failures, if there are any.
fn as_one(failures: impl Iterator<Item = Error>) -> Result<()> {
    let all =
        failures.map(Into::into).reduce(|all: imset::Message, next| message!("{}; {}", all, next));
    all.map_or(Ok(()), |all| Err(Error::with_message(ErrorKind::Input, all)))
}

/// Prints figures in the form that `--format` asks for.
pub fn print_figures(options: &Options, text: String, json: String) -> Result<()> {
    console::print(&if options.figures == Some(Figures::Json) { json } else { text })
}

/// Writes `text` to the file, or to standard output if there is none.
pub fn save_or_print(path: Option<impl AsRef<Path>>, text: &str) -> Result<()> {
    match path {
        Some(path) => write_atomically(path.as_ref(), |out| out.write_all(text.as_bytes())),
        None => console::print(text),
    }
}
