//! Finding the column of subjects, where nobody has named it.

use super::census::Census;
use super::column_settings::ColumnSettings;
use super::identifier::{self, DENSE_SHARE, LEAST_GROUP_SIZE, MORE_THAN_SIZES, words};
use super::sheet::Sheet;
use crate::data::choices::Roles;
use crate::graph::composed;
use itertools::Itertools;

/// What a panel may call its times, beside the words for time itself.
const OCCASIONS: [&str; 4] = ["wave", "visit", "session", "occasion"];
/// A panel has at least this share of the rows that every subject at every time would make.
const PANEL_SHARE: f64 = 0.5;

/// The name of an identifier that repeats. Of several, it is the one with the largest groups, since
/// those hold the others' rows together too. `settings` go by position.
pub fn find_subjects(sheet: &Sheet, settings: &[ColumnSettings], roles: &Roles) -> Option<String> {
    let taken = [&roles.counts, &roles.weights, &roles.interventions];
    let is_free = |column: &&Census| {
        let own = &settings[column.position];
        let is_named = |role: &String| composed(role.trim()) == composed(&column.name);
        let is_described = own.describes_a_variable() || own.predates_judging || own.unit.is_some();
        let is_typed = column.overflowed || column.arity.is_some() || column.is_ordered;
        !(is_described || is_typed || taken.into_iter().flatten().any(is_named))
    };
    let times = sheet.columns.iter().filter(|column| is_time(column)).collect_vec();
    let is_identifier = |column: &&Census| {
        identifier::may_name_subjects(column)
            || roles.counts.is_none() && times.iter().any(|time| makes_a_panel(column, time))
    };
    let sized = |column| Some((column, groups(column)?));
    let found = sheet.columns.iter().filter(is_free).filter(is_identifier).filter_map(sized);
    // A few values, such as a person's number, may count only within a household.
    let found = found.min_by_key(|&(c, groups)| (!c.has_many_values(), groups, &c.name));
    found.map(|(column, _)| column.name.clone())
}

/// How many values it has, if they repeat by more than accident.
fn groups(column: &Census) -> Option<usize> {
    let numbers = column.counted_numbers().map(|(_, count)| count);
    let rows: usize = numbers.chain(column.texts().map(|value| value.count)).sum();
    let distinct = labels(column).flatten().unique().count();
    (distinct > 1 && rows as f64 >= LEAST_GROUP_SIZE * distinct as f64).then_some(distinct)
}

/// For each row, something that is equal where the cells are; `None` for a gap.
pub fn labels(column: &Census) -> impl Iterator<Item = Option<(u16, u64)>> {
    column.numbers_by_row().enumerate().map(|(row, number)| match number {
        _ if column.value_at(row).is_some_and(|value| value.missing) => None,
        Some(number) => Some((u16::MAX, number.to_bits())),
        None => Some((column.codes[row], 0)),
    })
}

fn is_time(column: &Census) -> bool {
    let words = words(&column.name);
    identifier::names_time(&words) || words.iter().any(|word| OCCASIONS.contains(&word.as_str()))
}

/// Whether it has many values, each of which comes at most once at each time, and at most times.
fn makes_a_panel(column: &Census, time: &Census) -> bool {
    if is_time(column)
        || !column.has_many_values()
        || !column.is_whole()
        || !labels(column).zip(labels(time)).all_unique()
    {
        return false;
    }
    let [subjects, times] = [column, time].map(|column| labels(column).unique().count());
    let (rows, (low, high)) = (column.codes.len(), column.range());
    // A measurement that was taken once for each subject has the same pattern, but not these values.
    let are_labels = !column.has_many_numbers()
        || identifier::names_a_code(&words(&column.name))
        || subjects > MORE_THAN_SIZES && subjects as f64 >= DENSE_SHARE * (high - low + 1.0);
    are_labels && rows >= 2 * subjects && rows as f64 >= PANEL_SHARE * (subjects * times) as f64
}
