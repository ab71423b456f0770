//! Last rows that are not observations: totals, means and notes.

use super::census::{Cell, Census};
use super::notices::Notices;
use super::sheet::Sheet;
use super::style::Style;
use crate::data::DecisionKind;
use crate::data::amount::Amount;
use crate::data::choices::Decimal;
use crate::data::names::cited;
use crate::data::number::spell;
use crate::run::{Setting, message};
use itertools::Itertools;

const MOST_ROWS: usize = 12;
/// A row without a label is a total if all its numbers are sums, which take this many additions, or
/// one fewer if it has the only blank of a column. Chance explains a 3 below a 1 and a 2.
const ENOUGH_ADDITIONS: usize = 4;
/// With this many, half of its numbers may be something else, such as means.
const AMPLE_ADDITIONS: usize = 20;
/// More than the rounding in a sum of single-precision numbers, as a share of it.
const ROUNDING: f64 = 1e-6;

const TOTALS: &str = "total|totals|grand total|sum|sums|all|overall|totale|totales|totaal|totalt|\
    total général|total general|summe|gesamt|insgesamt|gesamtergebnis|somme|suma|soma|razem|\
    итого|всего|合計|合计|总计|総計|σ";
const STATISTICS: &str = "mean|average|avg|median|sd|std|min|max|count|mittelwert|moyenne|media";
const NOTE_OPENINGS: [&str; 10] = [
    "source:",
    "sources:",
    "note:",
    "notes:",
    "quelle:",
    "fuente:",
    "* ",
    "©",
    "generated ",
    "exported ",
];

/// Leaves the footer out, and says whether there was one. `is_state` tells whether a text is known
/// to be data in a column.
pub fn leave_out(
    sheet: &mut Sheet,
    is_state: impl Fn(&Census, &str) -> bool,
    notices: &mut Notices,
) -> bool {
    let (columns, rows) = (&sheet.columns[..], sheet.rows());
    let cells = |row: usize| columns.iter().map(move |column| (column, column.cell_near_end(row)));
    let new_cells = |row| cells(row).filter(|(column, cell)| !is_state(column, cell.text));
    let label = |row| {
        let labels = new_cells(row).filter(|(_, cell)| cell.is_lone);
        labels
            .map(|(_, cell)| cell.text)
            .find(|text| is_in(TOTALS, text) || is_in(STATISTICS, text))
    };
    let is_note = |row| {
        let first = cells(row).next().filter(|(column, cell)| !is_state(column, cell.text));
        cells(row).skip(1).all(|(_, cell)| cell.is_blank())
            && first.is_some_and(|(column, cell)| is_note(column, cell, columns.len()))
    };
    let is_blank = |row| cells(row).all(|(_, cell)| cell.is_blank());

    let last_rows = (rows.min(2)..rows).rev().take(MOST_ROWS).filter(|&row| !is_blank(row));
    let block = last_rows.clone().take_while(|&row| label(row).is_some() || is_note(row));
    let block = block.collect_vec();
    // The highest labelled row that sums up those above it, or else a row of bare sums.
    let sums_up = |&row: &usize| label(row).is_some_and(|label| is_summary(columns, row, label));
    let is_bare_total = |&row: &usize| is_bare_total(columns, row);
    let above = last_rows.clone().nth(block.len()).filter(is_bare_total);
    let totals = above.or_else(|| block.iter().copied().rev().find(sums_up));
    let notes = block.iter().copied().take_while(|&row| is_note(row)).last();
    let Some(first) = totals.or(notes) else { return false };

    let opening = cells(first).map(|(_, cell)| cell.text).next().unwrap_or_default();
    let what = if totals.is_some() {
        "holds totals".into()
    } else {
        message!("is a note ({})", cited(opening))
    };
    let below = if first + 1 < rows { ", with the rows below it" } else { "" };
    let message = message!("{} {}: left out{below}", sheet.places.of(first), what);
    let remedy = message!("{} reads it as data", Setting::KeepFooter);
    notices.about_file(DecisionKind::Footer, message.advise(remedy));
    for column in &mut sheet.columns {
        column.truncate(first);
    }
    true
}

fn is_in(labels: &str, text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    labels.split('|').any(|label| label == word)
}

/// For a first cell that is alone in its row. A name or an answer may be so too.
fn is_note(column: &Census, cell: Cell, width: usize) -> bool {
    let (lower, words) = (cell.text.to_lowercase(), cell.text.split_whitespace().count());
    let is_among_numbers =
        || column.texts().all(|value| value.count == 1) && column.has_many_numbers();
    let is_long = || {
        let longer = column.present().filter(|value| value.text.split_whitespace().count() > 3);
        words > 4 && !column.has_many_values() && longer.clone().all(|value| value.count == 1)
    };
    cell.is_lone
        && width > 1
        && (NOTE_OPENINGS.iter().any(|opening| lower.starts_with(opening))
            || width > 2
                && words > 1
                && Amount::of(cell.text).is_none()
                && (is_among_numbers() || is_long()))
}

/// How a number stands to those above it.
#[derive(Default)]
struct Relation {
    is_sum: bool,
    /// If it is their sum, and unlike any of them.
    additions: usize,
    is_mean: bool,
    is_whole: bool,
    is_beyond: bool,
}

fn is_summary(columns: &[Census], row: usize, label: &str) -> bool {
    let found = relations(columns, row);
    let is_mean = |r: &Relation| r.is_mean && (!r.is_whole || is_in(STATISTICS, label));
    found.iter().any(|relation| relation.additions > 0)
        || !has_ordinary_text(columns, row)
            && !found.is_empty()
            && found.iter().all(|r| r.is_sum || r.is_beyond || is_mean(r))
}

fn is_bare_total(columns: &[Census], row: usize) -> bool {
    if has_ordinary_text(columns, row) {
        return false;
    }
    let found = relations(columns, row);
    let mut cells = columns.iter().map(|column| column.cell_near_end(row));
    let has_blank = cells.any(|cell| cell.is_missing && cell.is_lone);
    let additions: usize = found.iter().map(|relation| relation.additions).sum();
    let sums = found.iter().filter(|relation| relation.is_sum).count();
    sums == found.len() && additions + usize::from(has_blank) >= ENOUGH_ADDITIONS
        || 2 * sums >= found.len() && additions >= AMPLE_ADDITIONS
}

/// Whether a cell of the row is a state that other rows have.
fn has_ordinary_text(columns: &[Census], row: usize) -> bool {
    let mut cells = columns.iter().map(|column| column.cell_near_end(row));
    cells.any(|cell| !cell.is_lone && !cell.is_missing && cell.number.is_none())
}

/// One for each number in the row, but for a row name.
fn relations(columns: &[Census], row: usize) -> Vec<Relation> {
    let relation = |column: &Census| {
        let has_amounts = column.texts().any(|value| Amount::of(&value.text).is_some());
        let styles = match has_amounts {
            true => vec![Style::Amounts(Decimal::Point), Style::Amounts(Decimal::Comma)],
            false => vec![column.style],
        };
        let found = styles.into_iter().filter_map(|style| relation(column, row, style));
        found.max_by_key(|relation| (relation.is_sum, relation.is_mean))
    };
    columns.iter().filter(|c| !(c.unnamed && c.position == 0)).filter_map(relation).collect()
}

fn relation(column: &Census, row: usize, style: Style) -> Option<Relation> {
    let cell = column.cell_near_end(row);
    let last = style.parse(cell.text).or(cell.number.filter(|_| cell.text.is_empty()))?;
    let (mut sum, mut largest, mut count, mut nonzero) = (0.0, 0f64, 0.0, 0usize);
    for number in column.numbers_in(style).take(row).flatten() {
        (sum, largest, count) = (sum + number, largest.max(number.abs()), count + 1.0);
        nonzero += usize::from(number != 0.0);
    }
    // Each cell may have been rounded after the sum was taken, unless all are whole.
    let sample = column.numbers_in(style).take(row.min(50)).flatten().chain([last]);
    let step = sample.map(step_of).fold(1.0, f64::min);
    let slack = if step < 1.0 {
        step * (1.0 + f64::sqrt(count)) / 2.0 + ROUNDING * last.abs()
    } else {
        0.0
    };
    let is_sum = (last - sum).abs() <= slack;
    let is_beyond = last.abs() > largest && count > 0.0;
    Some(Relation {
        is_sum: is_sum && (nonzero > 1 || last == 0.0),
        additions: if is_sum && is_beyond { nonzero.saturating_sub(1) } else { 0 },
        is_mean: (last - sum / count).abs() <= step_of(last) / 2.0 + ROUNDING * last.abs(),
        is_whole: last.fract() == 0.0,
        is_beyond,
    })
}

/// The worth of a number's last digit, and at most 1.
fn step_of(number: f64) -> f64 {
    spell(number).split_once('.').map_or(1.0, |(_, decimals)| 0.1f64.powi(decimals.len() as i32))
}

/// Warns of a last row that stays, though it is unlike the others.
pub fn warn_of_odd_row(sheet: &Sheet, notices: &mut Notices) {
    let (Some(first), Some(row)) = (sheet.columns.first(), sheet.rows().checked_sub(1)) else {
        return;
    };
    let (opening, others) = (first.cell_near_end(row), &sheet.columns[1..]);
    let is_alone = others.len() > 1 && others.iter().all(|c| c.cell_near_end(row).is_blank());
    let is_named = is_in("total|totals|grand total|sum|sums", opening.text);
    let lone = sheet.columns.iter().filter_map(|column| column.is_unlike_the_rest(row));
    if opening.is_lone && (is_alone || is_named)
        || lone.map(|is| if is { 1 } else { -1 }).sum::<isize>() > 0
    {
        let message = "the last row is unlike the others but was read as data; \
                       delete it if it is a note or holds totals";
        notices.about_file(DecisionKind::OddRow, message);
    }
}
