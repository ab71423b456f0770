//! A call's keyword arguments, as the library's options.

use imset::options::{Caller, GraphSource, Kind, Options, Row, TableSource, Task};
use imset::{Error, ErrorKind, Graph, Knowledge, Message, Result, Series, Table, message};
use serde_json::{Map, Value};
use std::sync::Arc;

/// What a function was given. A null stands for the default, and one value for a list of one.
pub struct Arguments {
    values: Map<String, Value>,
    frames: Vec<(String, Vec<Series>)>,
    /// The table that the result in `values` was learned from, if it is still in memory.
    table: Option<Arc<Table>>,
}

impl Arguments {
    pub fn new(values: Map<String, Value>, table: Option<Arc<Table>>) -> Self {
        Self { values, frames: Vec::new(), table }
    }

    /// Adds an argument that is a data frame.
    pub fn add_frame(&mut self, name: String, columns: Vec<Series>) {
        self.frames.push((name, columns));
    }

    pub(crate) fn for_task(self, task: Task) -> Result<Options> {
        let mut options = Options::new(task, Caller::Package);
        for (name, columns) in self.frames {
            options.set_source(row_named(&name, task)?.setting, TableSource::Frame(columns))?;
        }
        for (name, value) in &self.values {
            let row = row_named(name, task)?;
            match (&row.kind, value) {
                // For a limit alone, a null is not the default but no limit.
                (kind, Value::Null) if *kind != Kind::Limit => {}
                (Kind::Graph, Value::Object(_)) => {
                    options.set_source(row.setting, graph(row, value, &self.table)?)?;
                }
                (Kind::Knowledge, Value::Object(_)) => {
                    entries(&value["path"])
                        .iter()
                        .try_for_each(|path| set(&mut options, row, path))?;
                    options.more_knowledge = Some(Box::new(statements(value)?));
                }
                (Kind::Assignment, Value::Object(values)) => {
                    for (variable, value) in values {
                        let expected = || wrong(name, "one state or number each", value);
                        let cell = cell(value).ok_or_else(expected)?;
                        options.set(row.setting, format!("{variable}={cell}"))?;
                    }
                }
                (_, Value::Array(items)) if row.is_list => {
                    items.iter().try_for_each(|item| set(&mut options, row, item))?;
                }
                _ => set(&mut options, row, value)?,
            }
        }
        let lacks = |row: &&Row| row.is_needed(task) && !options.is_given(row.setting);
        match Row::of_task(task, Caller::Package).find(lacks) {
            Some(row) => Err(mistyped(message!("{} is needed", row.setting))),
            None => Ok(options),
        }
    }
}

fn row_named(name: &str, task: Task) -> Result<&'static Row> {
    let distance = |row: &'static Row| (strsim::osa_distance(row.setting.name(), name), row);
    let advice = match Row::of_task(task, Caller::Package).map(distance).min_by_key(|near| near.0) {
        Some((0, row)) => return Ok(row),
        Some((edits, row)) if edits <= 1 + name.len() / 4 => {
            format!("; did you mean `{}`?", row.setting.name())
        }
        _ => String::new(),
    };
    Err(mistyped(format!("unexpected argument `{name}`{advice}")))
}

/// Gives the option one plain value, if that has the type which the option's kind calls for.
fn set(options: &mut Options, row: &Row, value: &Value) -> Result<()> {
    let is_infinite = value == "inf";
    let text = match (&row.kind, value) {
        (Kind::Limit, _) if value.is_null() || is_infinite => Some("none".into()),
        (Kind::Seconds, _) if is_infinite => return Ok(()),
        (Kind::Switch, _) => value.as_bool().map(|is_on| is_on.to_string()),
        (Kind::Number | Kind::Seconds, _) => value.as_f64().map(|number| number.to_string()),
        (Kind::Graph | Kind::Knowledge, _) => value.as_str().map(String::from),
        (Kind::Cell, _) => cell(value),
        _ => text(value),
    };
    let expected = || wrong(row.setting.name(), row.kind.expected(), value);
    options.set(row.setting, text.ok_or_else(expected)?)
}

/// A column's name and a missing code may be numbers, and R's whole numbers are floats.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if number.is_f64() => Some(number.as_f64()?.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// As a frame's column of such values is spelled.
fn cell(value: &Value) -> Option<String> {
    text(value).or_else(|| Some(value.as_bool()?.to_string().to_uppercase()))
}

/// `{json}` or `{variables, arcs}`.
fn graph(row: &Row, value: &Value, table: &Option<Arc<Table>>) -> Result<GraphSource> {
    let name = row.setting.name();
    match (value["json"].as_str(), value.get("arcs")) {
        (Some(json), _) => Ok(GraphSource::Result(json.into(), table.clone())),
        (None, Some(arcs)) => {
            let (variables, arcs) = (names(name, &value["variables"])?, pairs(name, arcs)?);
            Graph::from_arcs(variables, arcs).map(Box::new).map(GraphSource::Graph)
        }
        (None, None) => Err(wrong(name, row.kind.expected(), value)),
    }
}

/// What adds `{require, forbid, require_edges, forbid_edges, tiers}` to other knowledge.
fn statements(value: &Value) -> Result<impl FnOnce(Knowledge) -> Knowledge + use<>> {
    type Statement = fn(Knowledge, String, String) -> Knowledge;
    const STATEMENTS: [(&str, Statement); 4] = [
        ("require", Knowledge::require_arc),
        ("forbid", Knowledge::forbid_arc),
        ("require_edges", Knowledge::require_edge),
        ("forbid_edges", Knowledge::forbid_edge),
    ];
    let mut links = Vec::new();
    for (field, add) in STATEMENTS {
        links.extend(pairs(field, &value[field])?.into_iter().map(|(a, b)| (add, a, b)));
    }
    let tiers = entries(&value["tiers"]).iter().map(|members| names("tiers", members));
    let tiers = tiers.collect::<Result<Vec<_>>>()?;
    Ok(move |known| {
        let known = links.into_iter().fold(known, |known, (add, a, b)| add(known, a, b));
        (1..).zip(tiers).fold(known, |known: Knowledge, (rank, members)| known.tier(rank, members))
    })
}

fn entries(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn names(name: &str, value: &Value) -> Result<Vec<String>> {
    let one = |entry| text(entry).ok_or_else(|| wrong(name, "a string", entry));
    entries(value).iter().map(one).collect()
}

fn pairs(name: &str, value: &Value) -> Result<Vec<(String, String)>> {
    let pair = |entry| match entries(entry) {
        [from, to] => text(from).zip(text(to)),
        _ => None,
    };
    let one = |entry| pair(entry).ok_or_else(|| wrong(name, "pairs of names", entry));
    entries(value).iter().map(one).collect()
}

fn wrong(name: &str, expected: impl Into<Message>, value: &Value) -> Error {
    let shown: String = value.to_string().chars().take(60).collect();
    let kind = if value.is_number() { ErrorKind::Usage } else { ErrorKind::Mistyped };
    Error::with_message(kind, message!("`{name}` must be {}, not {shown}", expected))
}

fn mistyped(cause: impl Into<Message>) -> Error {
    Error::with_message(ErrorKind::Mistyped, cause)
}
