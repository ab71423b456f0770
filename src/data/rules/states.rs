//! From a column's values to its states, in an order that does not depend on the rows'.

use super::census::Census;
use super::column_settings::ColumnSettings;
use super::limits::MAX_STATES;
use super::notices::Notices;
use super::options::Rules;
use super::spellings;
use crate::data::column::{BLANK_LABEL, MISSING_LABEL};
use crate::data::escape::unescape_cell;
use crate::data::names::cited;
use crate::data::number::{by_value, spell};
use crate::data::{Column, DecisionKind, State, Watch, bins};
use crate::graph::suggestion;
use crate::run::{Message, Result, Setting, advice, message, quoted};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// `labels` name the state of each code that occurs. `in_order` says that their order is the states'.
pub(super) fn build(
    column: Census,
    mut labels: Vec<Option<String>>,
    in_order: bool,
    settings: &ColumnSettings,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Column> {
    let name = column.name.clone();
    let about = |cause: Message| column.about(cause);
    merge(&mut labels, settings).map_err(|cause| watch.error(about(cause)))?;
    let mut seen = labels.iter().flatten().cloned().unique().collect_vec();
    if !in_order {
        seen.sort_by(|a, b| by_value(a, b));
    }
    let levels = if in_order { Vec::new() } else { levels(&column, &labels) };
    let has_missing = column.missing_cells() > 0;
    let is_answer = |label: &&String| !(has_missing && *label == MISSING_LABEL);
    let mut states = settings
        .states
        .iter()
        .chain(&levels)
        .chain(&seen)
        .filter(is_answer)
        .unique()
        .cloned()
        .collect_vec();
    if let Some(arity) = column.arity {
        pad(&mut states, arity).map_err(|cause| watch.error(about(cause)))?;
    }
    let occurs: FxHashSet<&String> = seen.iter().collect();
    let unseen = states.iter().filter(|state| !occurs.contains(state)).map(quoted).collect_vec();
    if !unseen.is_empty() {
        let message = message!("has states that never occur: {}", Message::join(unseen, ", "));
        notices.about(DecisionKind::UnseenStates, &name, message);
    }
    let missing = (has_missing && seen.iter().any(|label| label == MISSING_LABEL)).then(|| {
        states.push(MISSING_LABEL.into());
        (states.len() - 1) as State
    });
    let numbers: FxHashMap<&String, State> = states.iter().zip(0..).collect();
    let recode = labels.iter().map(|label| label.as_ref().map_or(0, |l| numbers[l])).collect_vec();
    let mut cells = column.codes;
    cells.iter_mut().for_each(|cell| *cell = recode[usize::from(*cell)]);
    let mut column = Column::discrete(name, states, cells);
    column.missing = missing;
    Ok(column)
}

/// A category's levels in their order, each under the label that its cells got.
fn levels(column: &Census, labels: &[Option<String>]) -> Vec<String> {
    let Some(levels) = &column.levels else { return Vec::new() };
    let used = column
        .values
        .iter()
        .zip(labels)
        .filter_map(|(value, label)| Some((&*value.text, label.as_deref()?)));
    let used: FxHashMap<&str, &str> = used.collect();
    let texts =
        levels.iter().map(|level| unescape_cell(level.trim())).filter(|text| !text.is_empty());
    texts.map(|text| used.get(text).unwrap_or(&text).to_string()).collect()
}

/// Turns the codes into bin numbers, with missing cells last. A bin that is empty has no label.
pub(super) fn cut(
    column: &mut Census,
    numbers: &[f64],
    edges: &[f64],
    settings: &ColumnSettings,
    notices: &mut Notices,
) -> Vec<Option<String>> {
    let mut labels = bins::labels(edges);
    let (gap, given) = (labels.len(), settings.cuts.is_some());
    let mut counts = vec![0usize; gap + 1];
    for (row, (code, &number)) in column.codes.iter_mut().zip(numbers).enumerate() {
        *code = bins::place(number, edges);
        counts[usize::from(*code)] += column.counts.as_ref().map_or(1, |counts| counts[row]);
    }
    let listed =
        labels.iter().zip(&counts).map(|(label, n)| format!("{label}: {n} rows")).join("; ");
    let see = message!(" (see {}, {}, {})", Setting::Bins, Setting::Discretize, Setting::Columns);
    let see = if given { Message::default() } else { advice(see) };
    let message = message!("is cut into {gap} bins{}: {listed}", see);
    notices.about(DecisionKind::Binned, &column.name, message);
    labels.push(MISSING_LABEL.into());
    labels.into_iter().zip(counts).map(|(label, count)| (count > 0).then_some(label)).collect()
}

/// The state's name for each value that occurs.
pub(super) fn label_values(
    column: &mut Census,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Vec<Option<String>>> {
    if !column.list_numbers() {
        let cause = message!(
            "has more than the limit of {MAX_STATES} states; {} it, or cut it into bins",
            Setting::Exclude
        );
        return Err(watch.too_large(column.about(cause)));
    }
    let numeric = !rules.raw && column.is_numeric() && column.levels.is_none();
    let labels = column.values.iter().map(|value| match value.number {
        _ if value.count == 0 => None,
        _ if value.missing => Some(MISSING_LABEL.into()),
        Some(number) if numeric => Some(spell(number)),
        _ if value.text.is_empty() => Some(BLANK_LABEL.into()),
        _ => Some(value.text.clone()),
    });
    let labels = labels.collect_vec();
    let holds_rows = |text: &str| text.lines().count() > 1 && text.contains([',', ';', '\t']);
    if column.texts().any(|value| value.count == 1 && holds_rows(&value.text)) {
        let message = "has a cell of several lines; if those are rows, a quote (\") is astray";
        notices.about(DecisionKind::OddRow, &column.name, message);
    }
    if numeric {
        tell_of_equal_numbers(column, notices);
    } else if !rules.raw {
        spellings::tell_of_cases(column, notices);
    }
    Ok(labels)
}

fn tell_of_equal_numbers(column: &Census, notices: &mut Notices) {
    let ranked =
        column.present().sorted_by_key(|value| (std::cmp::Reverse(value.count), &value.text));
    let groups = ranked.map(|value| (value.number.map(f64::to_bits), &value.text)).into_group_map();
    if let Some(group) = groups.values().filter(|group| group.len() > 1).min() {
        let (a, b) = (cited(group[0]), cited(group[1]));
        let message = message!("has both {} and {}: equal numbers are one state", a, b);
        notices.about(DecisionKind::Numbers, &column.name, message);
    }
}

fn merge(
    labels: &mut [Option<String>],
    settings: &ColumnSettings,
) -> std::result::Result<(), Message> {
    let before = labels.to_vec();
    for (merged, parts) in &settings.merge {
        for part in parts {
            let places =
                before.iter().positions(|label| label.as_ref() == Some(part)).collect_vec();
            if places.is_empty() && !settings.merge_is_shared {
                let nearest = suggestion(part, before.iter().flatten());
                return Err(message!(
                    "has no state {} for {} to merge{}",
                    quoted(part),
                    Setting::Columns,
                    nearest
                ));
            }
            places.into_iter().for_each(|place| labels[place] = Some(merged.clone()));
        }
    }
    Ok(())
}

/// Adds states that never occur, up to a declared arity.
fn pad(states: &mut Vec<String>, arity: usize) -> std::result::Result<(), Message> {
    let Some(lacking) = arity.checked_sub(states.len()) else {
        return Err(message!(
            "has {} states, but its arity is {arity}; if that row is data, give {} and not {}",
            states.len(),
            Setting::HeaderRows.to(1),
            Setting::Arities
        ));
    };
    let from_zero = states.iter().all(|state| state.parse().is_ok_and(|n: usize| n < arity));
    let fresh =
        (0usize..).map(|n| if from_zero { n.to_string() } else { format!("unseen_{}", n + 1) });
    let fresh = fresh.filter(|state| !states.contains(state)).take(lacking).collect_vec();
    states.extend(fresh);
    if from_zero {
        states.sort_by(|a, b| by_value(a, b));
    }
    Ok(())
}
