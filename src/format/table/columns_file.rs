//! The TOML file of settings by column. Version 2 added kinds, missing codes, labels and patterns.
//! Version 3 came with the rules for spellings, codes and units, which earlier files do not ask for.
//! Version 4 added ordinals, and lets `auto` judge a column that it names without giving its kind.

use crate::data::number::plain;
use crate::data::rules::{
    ColumnSettings, FEW_VALUES, FEWEST_MEASURED, Kind, MAX_STATES, MISSING_LABEL, Rules,
};
use crate::data::{Form, Table};
use crate::format::text::parse_within;
use crate::run::{Control, Error, Result, message};
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Value;

const FORMAT_VERSION: i64 = 4;
const GUIDE: &str = "# Settings for imset, by column. Any column may have:
#   kind = \"continuous\"              or \"discrete\" or \"ordinal\", whatever its cells suggest
#   missing = [-99, \"refused\"]       cells that mean missing in this column
#   label = \"Age in years\"           shown in place of its name
#   cuts = [18, 65]                  bins, closed on the right
#   merge = { other = [\"a\", \"b\"] }   states joined under one name
#   states = [\"low\", \"high\"]         their order, and any that never occur
#   as_written = true                no merged spellings, missing codes or units
#   exclude = true                   left out (false keeps an identifier)
# A table such as [patterns.\"q*\"] covers every column that matches.
";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColumnsFile {
    format_version: Option<i64>,
    #[serde(default)]
    columns: BTreeMap<String, ColumnSettings>,
    #[serde(default)]
    patterns: BTreeMap<String, ColumnSettings>,
}

/// Replaces the settings by column in `rules`.
pub fn read_columns_file(path: &Path, rules: &mut Rules, control: &Control) -> Result<()> {
    let ColumnsFile { columns, patterns, .. } = parse_within(path, control, parse)?;
    (rules.columns, rules.patterns) =
        (columns.into_iter().collect(), patterns.into_iter().collect());
    Ok(())
}

fn parse(text: &str, file: &str) -> Result<ColumnsFile> {
    let located = |error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        Error::at_line(file, before.filter(|&byte| byte == b'\n').count() + 1, error.message())
    };
    let document: toml::Table = toml::from_str(text).map_err(located)?;
    if document.get("format_version").and_then(Value::as_integer) > Some(FORMAT_VERSION) {
        return Err(Error::in_file(file, "its format_version needs a newer imset"));
    }
    let known = ["format_version", "columns", "patterns"];
    let has_unknown_part = document.keys().any(|key| !known.contains(&key.as_str()));
    let mut parsed: ColumnsFile = toml::from_str(text).map_err(|error| match located(error) {
        error if has_unknown_part => {
            Error::input(message!("{}; is it misspelt, or for a newer imset?", error))
        }
        error => error,
    })?;
    let version = parsed.format_version.unwrap_or(FORMAT_VERSION);
    for settings in parsed.columns.values_mut().chain(parsed.patterns.values_mut()) {
        settings.predates_judging = version < 4;
        if version < 3 && settings.as_written.is_none() {
            (settings.as_written, settings.is_from_earlier_file) = (Some(true), true);
        }
    }
    let ColumnsFile { columns, patterns, .. } = &parsed;
    if let Some((pattern, _)) = patterns.iter().find(|(_, settings)| settings.label.is_some()) {
        return Err(Error::in_file(
            file,
            format!("the pattern `{pattern}` has a label, which belongs to one column"),
        ));
    }
    for (name, settings) in columns.iter().chain(patterns) {
        let lists_states = !settings.states.is_empty() || !settings.merge.is_empty();
        let cuts = settings.cuts.as_deref().unwrap_or_default();
        let fault = if !cuts.is_sorted_by(|a, b| a < b) || !cuts.iter().all(|cut| cut.is_finite()) {
            "needs finite cuts in increasing order"
        } else if !settings.merge.values().flatten().all_unique() {
            "merges a state twice"
        } else if cuts.len() + settings.states.len() >= MAX_STATES {
            "has too many states"
        } else if settings.kind == Some(Kind::Discrete) && settings.cuts.is_some() {
            "is discrete, so it has no cuts"
        } else if settings.kind == Some(Kind::Ordinal) && settings.cuts.is_some() {
            "is ordinal, so it has no cuts"
        } else if settings.kind == Some(Kind::Continuous) && settings.cuts.is_none() && lists_states
        {
            "is continuous, so it has no states without cuts"
        } else {
            continue;
        };
        return Err(Error::in_file(file, format!("`{name}` {fault}")));
    }
    Ok(parsed)
}

/// A columns file that fixes the kinds, the bins and the columns left out of `table`.
pub fn draft_columns_file(table: &Table) -> String {
    let decisions = || table.reading.iter().flat_map(|reading| &reading.decisions);
    let heading = |name: &String| format!("\n[columns.{}]\n", quoted(name));
    let mut text = format!("{GUIDE}format_version = {FORMAT_VERSION}\n");
    let schema = table.schema();
    for variable in schema.variables.iter().filter(|variable| variable.lag.is_none()) {
        text += &heading(&variable.name);
        if let Some(label) = &variable.label {
            text += &format!("label = {}\n", quoted(label));
        }
        if !variable.missing_codes.is_empty() {
            text += &format!("missing = {}\n", array(&variable.missing_codes));
        }
        if variable.as_written {
            text += "as_written = true\n";
        }
        if let Some(unit) = &variable.unit {
            text += &format!("unit = {}\n", quoted(unit));
        }
        if let Some(mark) = variable.decimal {
            text += &format!("decimal = {}\n", serde_json::json!(mark));
        }
        for (merged, parts) in &variable.merge {
            text += &format!("merge.{} = {}\n", quoted(merged), array(parts));
        }
        let answers =
            variable.states.iter().filter(|&state| state != MISSING_LABEL).cloned().collect_vec();
        let states = format!("states = {}\n", array(&answers));
        let could_be_numbers = schema.recipe.judged
            && answers.len() >= FEWEST_MEASURED
            && answers.iter().all(|state| plain(state).is_some());
        text += &match variable.kind {
            Form::Continuous => "kind = \"continuous\"\n".into(),
            Form::Ordinal => "kind = \"ordinal\"\n".into(),
            Form::Binned => format!("cuts = {:?}\n", variable.cuts),
            Form::Discrete
                if answers.len() > FEW_VALUES || variable.is_declared || could_be_numbers =>
            {
                "kind = \"discrete\"\n".into()
            }
            Form::Discrete => String::new(),
        };
        match variable.kind {
            kind if kind == Form::Ordinal || variable.has_declared_states => text += &states,
            Form::Discrete => text += &format!("# {states}"),
            _ => {}
        }
    }
    for decision in decisions().filter(|decision| decision.leaves_out()) {
        text += &(heading(&decision.columns[0]) + "exclude = true\n");
    }
    text
}

/// A JSON string is also a TOML key or string, on one line.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn array(labels: &[String]) -> String {
    format!("[{}]", labels.iter().map(|label| quoted(label)).join(", "))
}
