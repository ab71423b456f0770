//! Columns that nobody named as counts or weights, but that look like them.

use super::amounts::read_counts;
use super::census::Census;
use super::column_settings::ColumnSettings;
use super::identifier::{is_row_names, words};
use super::notices::Notices;
use super::sheet::Sheet;
use crate::data::DecisionKind;
use crate::run::{Setting, message};
use itertools::Itertools;

/// The rows of a frequency table are at least this share of its combinations.
const NEARLY_FULL: f64 = 0.7;
/// What R, pandas, Stata, SAS and SQL call a column of counts, without punctuation.
const COUNT_NAMES: [&str; 12] = [
    "n",
    "nobs",
    "count",
    "counts",
    "cnt",
    "countstar",
    "freq",
    "frequency",
    "frequencies",
    "anzahl",
    "häufigkeit",
    "effectif",
];
/// Other names that end so may be counts, or an outcome such as a region's cases.
const COUNT_WORDS: [&str; 8] =
    ["n", "count", "counts", "freq", "frequency", "cases", "number", "total"];
const WEIGHT_WORDS: [&str; 3] = ["weight", "weights", "wt"];
const SURVEY_WORDS: [&str; 14] = [
    "survey", "sample", "sampling", "samp", "svy", "design", "final", "person", "per", "p", "hh",
    "post", "case", "ipw",
];
/// The starts of NHANES's and the General Social Survey's names for their weights.
const WEIGHT_STARTS: [&str; 4] = ["wtmec", "wtint", "wtss", "wtfa"];

/// The name of the counts, if the sheet is a frequency table. `settings` go by position.
pub fn find_counts(sheet: &mut Sheet, settings: &[ColumnSettings]) -> Option<String> {
    let is_named = |column: &Census| {
        let words = words(&column.name);
        COUNT_NAMES.contains(&words.concat().as_str())
            || words.starts_with(&["count".into(), "of".into()])
    };
    let place = sheet.columns.iter().positions(is_named).exactly_one().ok()?;
    let (counts, own) = (&sheet.columns[place], &settings[sheet.columns[place].position]);
    let others = sheet.columns.iter().filter(|c| c.position != counts.position && !is_row_names(c));
    let kept = others.clone().filter(|column| settings[column.position].exclude != Some(true));
    let is_tabulated = |others: Vec<&Census>| {
        others.iter().filter(|column| column.distinct() > 1).count() > 1
            && !others.iter().any(|column| column.has_many_numbers())
            && sheet.rows() as f64 >= NEARLY_FULL * combinations(&others)
            && never_repeat(&others)
    };
    let is_free = !own.describes_a_variable() && counts.levels.is_none() && counts.arity.is_none();
    if !is_free || !is_tabulated(others.collect()) && !is_tabulated(kept.collect()) {
        return None;
    }
    let counts = &mut sheet.columns[place];
    read_counts(counts);
    (are_counts(counts) && counts.range().1 > 1.0).then(|| counts.name.clone())
}

fn combinations(columns: &[&Census]) -> f64 {
    columns.iter().map(|column| column.distinct() as f64).product()
}

fn never_repeat(columns: &[&Census]) -> bool {
    let row = |row: usize| columns.iter().map(|column| column.codes[row]).collect_vec();
    (0..columns[0].codes.len()).map(row).all_unique()
}

fn are_counts(column: &Census) -> bool {
    column.texts().next().is_none()
        && column.missing_cells() == 0
        && column.range().0 >= 0.0
        && column.is_whole()
}

/// Warns of a variable that may be the rows' counts or weights.
pub fn warn_of_doubtful(sheet: &Sheet, settings: &[&ColumnSettings], notices: &mut Notices) {
    let columns = &sheet.columns;
    if sheet.described.weights.is_some() || columns.len() < 2 {
        return;
    }
    let has_heights = columns.iter().any(|column| column.name.to_lowercase().contains("height"));
    for (place, column) in columns.iter().enumerate() {
        let words = words(&column.name);
        let is_amount = || {
            let (low, high) = column.range();
            column.texts().next().is_none() && 0.0 <= low && low < high
        };
        let is_named = words.last().is_some_and(|word| COUNT_WORDS.contains(&word.as_str()));
        let (kind, what, setting) = if settings[place].exclude == Some(false) {
            continue;
        } else if (is_named || place + 1 == columns.len())
            && may_be_tabulated(columns, place, is_named)
            && is_amount()
            && are_counts(column)
        {
            (DecisionKind::LikeCounts, "counts of the other columns' combinations", Setting::Counts)
        } else if is_named_as_weights(column, &words, has_heights) && is_amount() {
            (DecisionKind::LikeWeights, "survey weights", Setting::Weights)
        } else {
            continue;
        };
        let message = message!("looks like {what}, but is read as a variable");
        notices.about(
            kind,
            &column.name,
            message.advise(message!("if it is, name it in {}", setting)),
        );
    }
}

/// Whether the other columns have few values, and list each combination once. Without a telling
/// name they must list them all.
fn may_be_tabulated(columns: &[Census], counts: usize, is_named: bool) -> bool {
    let others = columns.iter().filter(|c| c.position != columns[counts].position).collect_vec();
    let (rows, combinations) = (columns[counts].codes.len() as f64, combinations(&others));
    // Among very many combinations, rows are distinct by chance.
    let is_full = match is_named {
        true => combinations <= rows * rows || words(&columns[counts].name).len() == 1,
        false => columns.len() > 2 && combinations == rows && columns[counts].range().1 > 9.0,
    };
    is_full && others.iter().all(|column| !column.has_many_values()) && never_repeat(&others)
}

fn is_named_as_weights(column: &Census, words: &[String], has_heights: bool) -> bool {
    let name = words.concat();
    let stem =
        WEIGHT_WORDS.iter().find_map(|word| name.strip_suffix(word).or(name.strip_prefix(word)));
    // Bodies have a weight too, but those are seldom near 1, and vary less.
    let is_unlike_bodies = || {
        let moment =
            |power| column.counted_numbers().map(|(x, n)| x.powi(power) * n as f64).sum::<f64>();
        let (mean, square) = (moment(1) / moment(0), moment(2) / moment(0));
        (0.7..1.5).contains(&mean) || !has_heights && square > 1.15 * mean * mean
    };
    stem.is_some_and(|stem| SURVEY_WORDS.contains(&stem) || stem.is_empty() && is_unlike_bodies())
        || ["wgt", "wght"].iter().any(|end| name.ends_with(end))
        || WEIGHT_STARTS.iter().any(|start| name.starts_with(start))
}
