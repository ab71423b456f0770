//! The TOML file of `--columns`.

use super::{MAX_STATES, ReadOptions, bins};
use crate::data::Table;
use crate::format::text::{file_name, read_text};
use crate::run::{Error, Result};
use itertools::Itertools;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Value;

const FORMAT_VERSION: i64 = 1;
const GUIDE: &str = "# Settings for `imset --columns`. Any column may have:
#   cuts = [18, 65]                  bins, closed on the right
#   merge = { other = [\"a\", \"b\"] }   states joined under one name
#   states = [\"low\", \"high\"]         their order, and any that never occur
#   exclude = true                   left out (false keeps an identifier)
";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColumnsFile {
    #[serde(rename = "format_version")]
    _format_version: Option<i64>,
    #[serde(default)]
    columns: BTreeMap<String, ColumnSettings>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColumnSettings {
    pub exclude: Option<bool>,
    pub cuts: Option<Vec<f64>>,
    /// Each new state with those that it replaces.
    #[serde(deserialize_with = "merges")]
    pub merge: BTreeMap<String, Vec<String>>,
    #[serde(deserialize_with = "labels")]
    pub states: Vec<String>,
}

/// People write the state `1` without quotes.
fn label(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Float(number) => super::number::spell(number),
        other => other.to_string(),
    }
}

fn labels<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Vec<String>, D::Error> {
    Ok(Vec::deserialize(input)?.into_iter().map(label).collect())
}

fn merges<'de, D: Deserializer<'de>>(
    input: D,
) -> std::result::Result<BTreeMap<String, Vec<String>>, D::Error> {
    let groups = BTreeMap::<String, Vec<Value>>::deserialize(input)?.into_iter();
    Ok(groups.map(|(name, parts)| (name, parts.into_iter().map(label).collect())).collect())
}

pub fn read_columns_file(path: &Path) -> Result<Vec<(String, ColumnSettings)>> {
    let (text, file) = (read_text(path)?, file_name(path));
    let located = |error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        Error::at_line(&file, before.filter(|&byte| byte == b'\n').count() + 1, error.message())
    };
    let document: toml::Table = toml::from_str(&text).map_err(located)?;
    if document.get("format_version").and_then(Value::as_integer) > Some(FORMAT_VERSION) {
        return Err(Error::in_file(&file, "its format_version needs a newer imset"));
    }
    let ColumnsFile { columns, .. } = toml::from_str(&text).map_err(located)?;
    for (name, settings) in &columns {
        let cuts = settings.cuts.as_deref().unwrap_or_default();
        let fault = if !cuts.is_sorted_by(|a, b| a < b) || !cuts.iter().all(|cut| cut.is_finite()) {
            "needs finite cuts in increasing order"
        } else if !settings.merge.values().flatten().all_unique() {
            "merges a state twice"
        } else if cuts.len() + settings.states.len() >= MAX_STATES {
            "has too many states"
        } else {
            continue;
        };
        return Err(Error::in_file(&file, format!("`{name}` {fault}")));
    }
    Ok(columns.into_iter().collect())
}

/// A columns file that fixes the bins and the columns left out of `table`, read with `options`.
pub fn draft_columns_file(table: &Table, options: &ReadOptions) -> String {
    let decisions = || table.reading.iter().flat_map(|reading| &reading.decisions);
    let heading = |name: &String| format!("\n[columns.{}]\n", quoted(name));
    let mut text = format!("{GUIDE}format_version = {FORMAT_VERSION}\n");
    for column in &table.columns {
        let name = &column.name;
        let given = options.columns.iter().find(|(other, _)| other == name).map(|(_, given)| given);
        let mut settings = given.cloned().unwrap_or_default();
        if settings.cuts.is_none()
            && decisions().any(|d| d.kind == "binned" && d.columns[0] == *name)
        {
            settings.cuts = Some(bins::edges_of(&column.states));
        }
        text += &heading(name);
        if settings.exclude.is_some() || options.include.contains(name) {
            text += "exclude = false\n";
        }
        if let Some(cuts) = &settings.cuts {
            text += &format!("cuts = {cuts:?}\n");
        }
        for (merged, parts) in &settings.merge {
            text += &format!("merge.{} = {}\n", quoted(merged), array(parts));
        }
        if !settings.states.is_empty() {
            text += &format!("states = {}\n", array(&settings.states));
        } else if settings.cuts.is_none() {
            text += &format!("# states = {}\n", array(&column.states));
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
