//! Ordered levels as their ranks, from 1.

use super::column_settings::ColumnSettings;
use super::notices::Notices;
use crate::data::names::cited;
use crate::data::number::plain;
use crate::data::{Column, DecisionKind};
use crate::run::{Message, Setting, message};

/// Levels that a note names.
const SHOWN: usize = 10;

/// The states, without the one for gaps, which is the last.
pub fn levels(column: &Column) -> &[String] {
    &column.states[..column.missing.map_or(column.arity(), usize::from)]
}

/// An error is the rest of a sentence about the column.
pub fn ranked(
    column: &Column,
    settings: &ColumnSettings,
    is_factor: bool,
    notices: &mut Notices,
) -> Result<Column, Message> {
    let levels = levels(column);
    let is_placed = |level: &&String| match settings.states.is_empty() {
        true => is_factor || levels.len() <= 2 || plain(level).is_some(),
        false => settings.states.contains(level),
    };
    if let Some(level) = levels.iter().find(|level| !is_placed(level)) {
        return Err(message!(
            "is ordinal, but {} has no place in its order; list the levels as `states` in the {} \
             file, lowest first",
            cited(level),
            Setting::Columns
        ));
    }
    let more = if levels.len() > SHOWN { " < …" } else { "" };
    let order = Message::join(levels.iter().take(SHOWN).map(|level| cited(level)), " < ");
    let message = message!("is ordinal, and scored by its ranks: {}{more}", order);
    let remedy = message!("{} makes states of it", Setting::Discrete);
    notices.about(DecisionKind::Ordinal, &column.name, message.advise(remedy));
    let rank = |&cell| if column.missing == Some(cell) { f64::NAN } else { f64::from(cell) + 1.0 };
    Ok(Column::measured(&column.name, column.cells.iter().map(rank).collect()))
}

/// The rank of a number that is no level, where all the levels are numbers in order: between those
/// of its neighbours, or that of the nearer end.
pub fn between(levels: &[String], number: f64) -> Option<f64> {
    let values: Vec<f64> = levels.iter().map(|level| plain(level)).collect::<Option<_>>()?;
    let above = values.is_sorted().then(|| values.partition_point(|&value| value < number))?;
    Some(match (above.checked_sub(1).map(|below| values[below]), values.get(above)) {
        (Some(low), Some(high)) => above as f64 + (number - low) / (high - low),
        _ => above.max(1) as f64,
    })
}
