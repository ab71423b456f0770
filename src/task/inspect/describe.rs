//! An input's contents, as text and as JSON.

use crate::data::names::shorten;
use crate::data::rules::MISSING_LABEL;
use crate::data::{Column, DecisionKind, Form, State, Table, WeightKind};
use crate::score::Candidates;
use itertools::Itertools;
use serde_json::{Value, json};
use std::collections::HashMap;

/// States listed for a column in the text; JSON has them all.
const STATES_SHOWN: usize = 12;

pub fn table(table: &Table) -> (String, Value) {
    let schema = table.schema();
    let mut text = format!("{} rows, {} variables", table.rows(), table.variables());
    let mut frequencies = None;
    match &table.design.weights {
        Some(counts) if counts.kind == WeightKind::Counts => {
            frequencies = Some(&counts.of_row[..]);
            text += &format!(", and counts that sum to {}", table.size());
        }
        Some(_) if table.design.effect.is_some() => {
            text += &format!(", and subjects that leave an effective size of {:.1}", table.size());
        }
        Some(_) => text += &format!(", and weights with an effective size of {:.1}", table.size()),
        None => {}
    }
    text += "\n\n";
    let (mut columns, reasons) = (Vec::new(), reasons(table));
    for (column, variable) in table.columns.iter().zip(&schema.variables) {
        let count = |row: usize| frequencies.map_or(1, |counts| counts[row] as usize);
        let (mut lines, mut facts) = match &column.values {
            Some(ranks) if variable.kind == Form::Ordinal => {
                states(&levelled(ranks, &variable.states), "ordered level", false, count)
            }
            Some(values) => measurement(values, count),
            None => states(column, "state", !table.design.fills_gaps, count),
        };
        let declared = variable.is_declared || variable.has_declared_states;
        let reason = reasons.get(&column.name).copied().or(declared.then_some("as declared"));
        if let Some(reason) = reason {
            let end = lines.find('\n').unwrap_or(lines.len());
            lines.insert_str(end, &format!("; {reason}"));
        }
        let label = variable.label.as_ref().map(|label| format!(" ({})", shorten(label)));
        text += &format!("{}{}: {lines}\n", column.name, label.unwrap_or_default());
        facts["name"] = json!(column.name);
        facts["kind"] = json!(variable.kind);
        facts["reason"] = json!(reason);
        columns.push(facts);
    }
    let json = json!({
        "format_version": 1,
        "rows": table.rows(),
        "size": table.size(),
        "subjects": table.design.subjects.iter().flatten().max().map(|last| last + 1),
        "design_effect": table.design.effect,
        "variables": table.names(),
        "columns": columns,
        "schema": schema,
    });
    (text, json)
}

/// Why each column that could have been of another kind has its own.
fn reasons(table: &Table) -> HashMap<&String, &'static str> {
    let reason = |kind: &DecisionKind| match kind {
        DecisionKind::WholeNumbers => Some("its whole numbers relate to the rest as amounts do"),
        DecisionKind::WholeCodes => Some("its whole numbers are better read as codes"),
        DecisionKind::Curved => Some("binned, since a straight line would miss a curved relation"),
        DecisionKind::Ordinal => Some("scored by their ranks"),
        _ => None,
    };
    let decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    let given = decisions.filter_map(|decision| Some((&decision.columns, reason(&decision.kind)?)));
    given.flat_map(|(names, reason)| names.iter().map(move |name| (name, reason))).collect()
}

/// An ordinal's ranks as states, with gaps last.
fn levelled(ranks: &[f64], levels: &[String]) -> Column {
    let gap = levels.len() as State;
    let state = |&rank: &f64| if rank.is_nan() { gap } else { rank.round() as State - 1 };
    let mut column = Column::discrete("", levels.to_vec(), ranks.iter().map(state).collect());
    if column.cells.contains(&gap) {
        column.states.push(MISSING_LABEL.into());
        column.missing = Some(gap);
    }
    column
}

fn states(
    column: &Column,
    noun: &str,
    gaps_are_states: bool,
    count: impl Fn(usize) -> usize,
) -> (String, Value) {
    let mut counts = vec![0; column.arity()];
    column
        .cells
        .iter()
        .enumerate()
        .for_each(|(row, &cell)| counts[usize::from(cell)] += count(row));
    let answers = column.arity() - usize::from(column.missing.is_some() && !gaps_are_states);
    let plural = if answers == 1 { "" } else { "s" };
    let mut lines = vec![format!("{answers} {noun}{plural}")];
    let shown =
        (0..column.arity()).filter(|&at| at < STATES_SHOWN || column.missing == Some(at as u16));
    lines.extend(shown.map(|at| format!("{:>9}  {}", counts[at], shorten(&column.states[at]))));
    let hidden = column.arity() + 1 - lines.len();
    lines.extend((hidden > 0).then(|| format!("{:11}and {hidden} more", "")));
    let missing = column.missing.map_or(0, |state| counts[usize::from(state)]);
    (lines.join("\n"), json!({"states": column.states, "counts": counts, "missing": missing}))
}

fn measurement(values: &[f64], count: impl Fn(usize) -> usize) -> (String, Value) {
    let missing: usize = values.iter().positions(|value| value.is_nan()).map(count).sum();
    // `min` and `max` pass over NaN.
    let ends = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
    let (low, high) = values.iter().fold((f64::NAN, f64::NAN), ends);
    let spell = crate::data::number::spell;
    let mut text = format!("a measurement, from {} to {}", spell(low), spell(high));
    if missing > 0 {
        text += &format!("\n{missing:>9}  (missing)");
    }
    (text, json!({"states": [], "counts": [], "missing": missing, "min": low, "max": high}))
}

pub fn scores(scores: &Candidates) -> (String, Value) {
    let largest = scores.iter().map(|(_, family)| family.parents.len()).max().unwrap_or(0);
    let (variables, sets) = (scores.variables(), scores.count());
    let mut text = format!(
        "Local scores: {variables} variables, {sets} parent sets of up to {largest} parents\n\n"
    );
    for (name, families) in scores.names.iter().zip(&scores.families) {
        text += &format!("{:>9}  {name}\n", families.len());
    }
    let json = json!({
        "format_version": 1,
        "variables": scores.names,
        "max_parents": largest,
        "parent_sets": sets,
    });
    (text, json)
}
