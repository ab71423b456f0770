//! Columns that name rows or subjects, and measure nothing.
//!
//! Numbers are an identifier if the name says so, if they rise evenly, or if they fill their range.
//! Measurements too can all differ, so that alone proves nothing.

use super::census::Census;
use super::notices::Notices;
use crate::data::DecisionKind;
use crate::data::amount::Amount;
use crate::run::{Message, Setting, message};
use itertools::Itertools;

/// Whole numbers may identify rows if they are distinct in this share of the cells.
const DISTINCT_SHARE: f64 = 0.95;
/// Measurements that fill this much of their range would repeat by chance.
pub const DENSE_SHARE: f64 = 0.5;
/// The share of rows in which a row index is one more than in the row before.
const COUNTING_SHARE: f64 = 0.75;
/// Cells to look at for a remark that changes nothing.
const SAMPLE_CELLS: usize = 1000;
/// Fewer values than this are more likely groups than subjects.
const FEWEST_SUBJECTS: usize = 5;

/// Numbers that fill this much of their range have hardly a hole.
const FULL_SHARE: f64 = 0.9;
/// Groups have at least this many rows on average.
pub const LEAST_GROUP_SIZE: f64 = 1.2;
/// More values than years of schooling or sizes of a household have, and than a percentage has.
pub const MORE_THAN_SIZES: usize = 30;
const MORE_THAN_SCORES: usize = 101;

/// What pandas and readr call an index once it has become a column.
const INDEX_NAMES: [&str; 3] = ["index", "level_0", "...1"];
/// What R's packages call the row names that they keep as a column.
const ROW_NAMES: [&str; 3] = ["rownames", "rowname", "rowid"];
const ID_WORDS: [&str; 8] = ["id", "identifier", "uuid", "guid", "seqn", "mrn", "pid", "eid"];
const SUBJECTS: [&str; 7] =
    ["subject", "subj", "usubj", "participant", "respondent", "patient", "person"];
const RECORDS: [&str; 8] = ["record", "case", "row", "user", "hh", "resp", "sample", "study"];
const GROUPS: [&str; 20] = [
    "household",
    "hh",
    "hhold",
    "family",
    "couple",
    "pair",
    "school",
    "classroom",
    "clinic",
    "hospital",
    "site",
    "cluster",
    "psu",
    "village",
    "firm",
    "plot",
    "litter",
    "cage",
    "customer",
    "student",
];
/// A table is often sorted by one of these, which then runs as an identifier does.
const TIMES: [&str; 15] = [
    "t", "time", "age", "year", "quarter", "month", "week", "day", "date", "hour", "minute",
    "period", "step", "trial", "round",
];
const NUMBER_WORDS: [&str; 5] = ["no", "nr", "num", "number", "code"];

/// A name's words in lower case, split at punctuation and where camel case has a hump.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).tuple_windows() {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn names_subjects(words: &[&str]) -> bool {
    match words {
        [one] => SUBJECTS.contains(&one.strip_suffix("id").unwrap_or(one)) || *one == "id",
        [whose, what] => SUBJECTS.contains(whose) && (*what == "id" || NUMBER_WORDS.contains(what)),
        _ => false,
    }
}

pub fn names_time(words: &[String]) -> bool {
    words.iter().any(|word| TIMES.contains(&word.strip_suffix('s').unwrap_or(word)))
}

/// As `idcode` and `firm_no` do. That is only a hint, since `acid` does too.
pub fn names_a_code(words: &[String]) -> bool {
    words.iter().any(|word| {
        NUMBER_WORDS.contains(&word.as_str())
            || GROUPS.contains(&word.as_str())
            || word.starts_with("id")
            || ["id", "code"].iter().any(|end| word.ends_with(end))
    })
}

/// Whether the name says so, and the cells are whole numbers or codes with digits.
fn has_telling_name(column: &Census, subjects_only: bool) -> bool {
    let words = words(&column.name);
    let words = words.iter().map(String::as_str).collect_vec();
    let names_records = match words[..] {
        [one] if one.strip_suffix("id").is_some_and(|stem| RECORDS.contains(&stem)) => true,
        ["id", _] => true,
        ["record" | "case" | "row", what] if NUMBER_WORDS.contains(&what) => true,
        // A question may end in the word too.
        [.., last] => words.len() <= 3 && ID_WORDS.contains(&last),
        [] => false,
    };
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    (names_subjects(&words) || names_records && !subjects_only)
        && column.texts().filter(|value| !has_digit(&value.text)).count() * 2 <= column.values.len()
        && column.is_whole()
}

/// Whether this is the index that R or pandas writes before the columns.
pub fn is_row_names(column: &Census) -> bool {
    let is_pandas = column
        .name
        .strip_prefix("Unnamed: 0")
        .is_some_and(|end| end.is_empty() || end.starts_with('.'));
    let counts_rows = || {
        let steps = column.numbers_by_row().tuple_windows();
        let counting = steps.filter(|&(a, b)| a.is_some() && a.map(|a| a + 1.0) == b).count();
        counting as f64 >= COUNTING_SHARE * column.codes.len() as f64
    };
    let is_index =
        || column.is_numeric() && column.is_whole() && (column.has_many_values() || counts_rows());
    (is_pandas || column.unnamed && column.position == 0) && (column.is_unique() || is_index())
        || ROW_NAMES.contains(&words(&column.name).concat().as_str()) && column.is_unique()
        || INDEX_NAMES.contains(&column.name.as_str()) && column.has_many_values() && counts_rows()
}

/// Whether a column has many values, and its name or its pattern shows that they are labels.
pub fn is_identifier(column: &Census) -> bool {
    column.has_many_values() && (has_telling_name(column, false) || numbers_groups(column))
}

/// Whether it runs as 1, 1, 2, 2, 2 … does. A sorted measurement can too, so it takes a name such as
/// `household`, a label such as `57B` among the numbers, or a long count from the start.
fn numbers_groups(column: &Census) -> bool {
    let words = words(&column.name);
    let is_named = match &words.iter().map(String::as_str).collect_vec()[..] {
        [group] => GROUPS.contains(group),
        [group, what] => GROUPS.contains(group) && NUMBER_WORDS.contains(what),
        _ => false,
    };
    let is_label = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_alphanumeric() || "-_/".contains(c))
            && !Amount::of(text)
                .and_then(|amount| amount.unit())
                .is_some_and(|unit| unit.is_known())
    };
    let labels = column.texts().filter(|value| is_label(&value.text)).count();
    if is_named && labels > MORE_THAN_SCORES {
        return true;
    }
    let numbers = || column.numbers_by_row().flatten();
    if names_time(&words)
        || !(is_named || labels > 0 || numbers().is_sorted())
        || !column.is_whole()
        || !column.has_many_numbers()
    {
        return false;
    }
    let (low, high) = column.range();
    let distinct = numbers().map(f64::to_bits).unique().count();
    let (share, in_runs) =
        (distinct as f64 / (high - low + 1.0), numbers().dedup().count() == distinct);
    let is_long_and_full = distinct > MORE_THAN_SCORES && share >= FULL_SHARE;
    numbers().count() as f64 >= LEAST_GROUP_SIZE * distinct as f64
        && (is_named && distinct > MORE_THAN_SIZES && (in_runs || share >= DENSE_SHARE)
            || labels > 0 && (in_runs && share >= DENSE_SHARE || is_long_and_full && low == 1.0)
            || in_runs && is_long_and_full && low == 1.0)
}

/// Whether it is an identifier of subjects, provided that it repeats.
pub fn may_name_subjects(column: &Census) -> bool {
    let is_number =
        || words(&column.name) == ["nr"] && column.has_many_values() && column.is_whole();
    is_identifier(column) || names_few_subjects(column) || is_number()
}

fn names_few_subjects(column: &Census) -> bool {
    column.present().count() >= FEWEST_SUBJECTS && has_telling_name(column, true)
}

/// Whether it is the identifier of a table too short for it to have many values.
pub fn names_each_row(column: &Census) -> bool {
    column.present().count() >= FEWEST_SUBJECTS
        && column.present().all(|value| value.count == 1)
        && has_telling_name(column, false)
}

/// For a column of few values, which stays a variable.
pub fn notice_few_subjects(column: &Census, notices: &mut Notices) {
    if names_few_subjects(column) {
        warn_of_repeats(column, notices);
    }
}

pub fn warn_of_repeats(column: &Census, notices: &mut Notices) {
    let mut numbers = column.counted_numbers();
    let repeats = column.present().any(|value| value.count > 1)
        || numbers.clone().any(|(_, count)| count > 1)
        || !numbers.by_ref().map(|(number, _)| number.to_bits()).all_unique();
    if repeats {
        let message =
            Message::from("is an identifier that repeats, so the rows may not be independent");
        let remedy = message!("name it in {} if it tells the subjects apart", Setting::Cluster);
        notices.about(DecisionKind::Subjects, &column.name, message.advise(remedy));
    }
}

/// Whether whole numbers are nearly all distinct, and have a constant step or a dense range.
pub fn is_serial(column: &Census) -> bool {
    if !column.is_whole() {
        return false;
    }
    let (low, high) = column.range();
    let entries = column.counted_numbers().count();
    let most_slots = entries as f64 / DENSE_SHARE;
    let mut step = high - low;
    for (number, _) in column.counted_numbers() {
        step = common_divisor(step, number - low);
        if !step.is_finite() || (high - low) / step >= most_slots {
            return false;
        }
    }
    let mut taken = vec![false; ((high - low) / step) as usize + 1];
    let mut cells = 0;
    for (number, count) in column.counted_numbers() {
        taken[((number - low) / step) as usize] = true;
        cells += count;
    }
    let distinct = taken.iter().filter(|&&taken| taken).count();
    // Amounts rounded to thousands are dense in those, so a larger step must have no hole.
    let needed = if step == 1.0 { DENSE_SHARE } else { 1.0 };
    distinct as f64 >= DISTINCT_SHARE * cells as f64
        && distinct as f64 >= needed * taken.len() as f64
}

fn common_divisor(mut a: f64, mut b: f64) -> f64 {
    while b > 0.0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Says so when a measurement could be an identifier after all.
pub fn notice_distinct(column: &Census, notices: &mut Notices) {
    let sample = column.counted_numbers().take(SAMPLE_CELLS);
    if sample.clone().all(|(number, count)| count == 1 && number.fract() == 0.0)
        && sample.map(|(number, _)| number.to_bits()).all_unique()
    {
        let message = Message::from("has distinct whole numbers, read as a measurement");
        let remedy = message!("{} it if it is an identifier", Setting::Exclude);
        notices.about(DecisionKind::Distinct, &column.name, message.advise(remedy));
    }
}
