//! A result out to the packages as JSON, and back in to be written.

use crate::arguments::{chosen, mistyped};
use crate::{Arguments, Reply, Result, job::Call, options};
use imset::{Format, Outcome, Table, Writer};
use serde_json::Value;
use std::sync::Arc;

pub fn learned(outcome: &Outcome, table: Option<Table>, call: &Call) -> Result<Reply> {
    let (json, _) = outcome.writer().wording(call.language().wording()).render(Format::Json)?;
    call.note_all(outcome.notes());
    if outcome.lacks_certificate() {
        call.remark(true, "no ‹certificate› was written; the result's notes say why");
    }
    Ok(Reply { json: Some(json), table: table.map(Arc::new), ..Reply::default() })
}

/// From a path, or from `{json}`.
pub fn load(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let outcome = outcome(arguments)?;
    let document: Value = outcome.to_json().parse().unwrap_or_default();
    let decisions = document["input"]["decisions"].as_array().into_iter().flatten();
    call.note_all(decisions.filter_map(|decision| decision["message"].as_str()));
    learned(&outcome, None, call)
}

pub fn render(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let format = chosen("format", arguments.required("format")?)?;
    write(arguments, call, |writer| writer.render(format).map(|(text, notes)| (Some(text), notes)))
}

pub fn save(arguments: &mut Arguments, call: &Call) -> Result<Reply> {
    let path: String = arguments.required("path")?;
    write(arguments, call, |writer| Ok((None, writer.save(path)?)))
}

fn outcome(arguments: &mut Arguments) -> Result<Outcome> {
    let value = arguments.needed("result")?;
    match value.as_str() {
        Some(path) => Ok(Outcome::read(path)?),
        None => options::stored(&value)?.ok_or_else(|| mistyped("result", "a result", &value)),
    }
}

type Written = imset::Result<(Option<String>, Vec<imset::Note>)>;

fn write(
    arguments: &mut Arguments,
    call: &Call,
    to: impl FnOnce(Writer) -> Written,
) -> Result<Reply> {
    let (outcome, focus) = (outcome(arguments)?, arguments.get::<String>("focus")?);
    arguments.finish()?;
    let writer = outcome.writer().wording(call.language().wording()).control(&call.control);
    let writer = arguments.table.as_deref().into_iter().fold(writer, Writer::table);
    let (text, notes) = to(focus.as_deref().into_iter().fold(writer, Writer::focus))?;
    notes.iter().for_each(|note| call.remark(true, note));
    Ok(Reply { text, ..Reply::default() })
}
