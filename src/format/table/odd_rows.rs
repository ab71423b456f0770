//! Rows that are not what their place suggests: data as a header, a second header, a footer.

use super::layout::Layout;
use super::options::ReadOptions;
use super::records::Records;
use crate::data::rules::{Census, FEW_VALUES, Notices};
use crate::run::Result;
use itertools::Itertools;

/// A value seen once is surprising only where the others occur about this often.
const USUAL_REPEATS: usize = 3;
/// With fewer rows, any row may be the only one of its kind.
const ENOUGH_ROWS: usize = 6;
/// Fewer measurements than this may all be whole in one row by chance.
const ENOUGH_NAMES: usize = 6;

pub fn check(
    columns: &[Census],
    layout: &Layout,
    records: &Records,
    options: &ReadOptions,
    notices: &mut Notices,
) -> Result<()> {
    let first = &layout.first_row;
    if layout.short_header && !(columns[0].position == 0 && columns[0].is_unique()) {
        let cause = "one cell more than the header, and the first cells repeat, so they are not \
                     row names; mend the header, or see ‹skip› and ‹delimiter›";
        return Err(records.error(first, cause));
    }
    if let Some(header) = &layout.header {
        let is_guess = !options.header && options.header_rows.is_none();
        if is_guess && are_numbered(columns) {
            let message = "the first row has whole numbers above decimals, so they are names; \
                           ‹no_header› reads them as data";
            notices.about_file("numbered_names", message);
        } else if is_guess && header_is_like_data(columns) {
            let cause = "the first row looks like data, or the header recurs further down; \
                         give ‹header› if it holds names, or ‹no_header› if not";
            return Err(records.error(header, cause));
        }
        let is_odd = || is_like_a_header(columns) || names_tick_boxes(columns);
        match options.header_rows {
            None if layout.arities.is_none() && is_odd() => {
                let cause = "this row is unlike those below; give ‹header_rows=2› if it is a second \
                             header, ‹arities› if it counts states, or ‹header_rows=1› if it is data";
                return Err(records.error(first, cause));
            }
            Some(rows) if rows > 1 && is_like_a_header(columns) => {
                let (line, more) = (first.line(), rows + 1);
                let advice = format!("give ‹header_rows={more}› if it is a header too");
                notices
                    .about_file("odd_row", format!("line {line} is unlike those below; {advice}"));
            }
            _ => {}
        }
    }
    check_last_row(columns, records.ends_in_newline(), notices);
    Ok(())
}

/// Whether the names are distinct whole numbers, such as those of genes, above columns of decimals.
fn are_numbered(columns: &[Census]) -> bool {
    let is_numbered = |column: &Census| {
        let decimals = column.present().filter(|v| v.number.is_some_and(|x| x.fract() != 0.0));
        column.name.parse::<u64>().is_ok()
            && column.has_many_values()
            && decimals.count() * 4 > column.present().count() * 3
    };
    columns.len() >= ENOUGH_NAMES
        && columns.iter().all(is_numbered)
        && columns.iter().map(|column| &column.name).all_unique()
}

fn header_is_like_data(columns: &[Census]) -> bool {
    let verdicts = columns.iter().filter(|column| !column.unnamed).filter_map(|column| {
        let recurs = column.values.iter().any(|value| value.text == column.name);
        let number = column.style.parse(&column.name);
        match (column.has_many_values(), column.is_numeric()) {
            // Measurements seldom recur, but names are seldom numbers.
            (true, true) => Some(number.is_some()),
            (true, false) if !recurs => None,
            _ => Some(recurs || number.is_some_and(|number| number.fract() != 0.0)),
        }
    });
    is_majority(verdicts)
}

/// Whether the first row is one more header. A measurement with decimals speaks against that.
fn is_like_a_header(columns: &[Census]) -> bool {
    let is_measured = |column: &&Census| {
        let number = column.value_at(0).and_then(|value| value.number);
        number.is_some_and(|number| number.fract() != 0.0) && column.has_many_values()
    };
    let against = columns.iter().filter(is_measured).map(|_| false);
    is_majority(lone_cells(columns, 0).chain(against)) || is_like_arities(columns)
}

/// For each few-valued column, whether the row's cell occurs nowhere else.
fn lone_cells(columns: &[Census], row: usize) -> impl Iterator<Item = bool> {
    let few_valued = columns.iter().filter(|column| {
        let (others, rows) = (column.values.len() - 1, column.codes.len());
        others <= FEW_VALUES && rows >= ENOUGH_ROWS.max(others * USUAL_REPEATS)
    });
    few_valued.map(move |column| column.value_at(row).is_some_and(|value| value.count == 1))
}

/// Whether a question spans several columns, and the first row names their options. In a tick box
/// the name recurs, so the row is not unlike the rest.
fn names_tick_boxes(columns: &[Census]) -> bool {
    let is_named = |column: &Census| column.value_at(0).is_some_and(|value| !value.text.is_empty());
    let spans = columns.windows(2).filter(|pair| {
        let (left, right) = (&pair[0], &pair[1]);
        left.position + 1 == right.position
            && (right.unnamed || right.name == left.name || right.name.starts_with("Unnamed: "))
    });
    let differ = |pair: &[Census]| pair.iter().map(|c| c.value_at(0).map(|v| &v.text)).all_unique();
    let is_box = |column: &Census| column.values.len() == 2 && column.values[1].text.is_empty();
    spans.clone().all(|pair| pair.iter().all(is_named) && differ(pair))
        && spans.clone().any(|pair| pair.iter().all(is_box))
}

/// In a short table: whether each column counts from 0 to just below its first cell.
fn is_like_arities(columns: &[Census]) -> bool {
    let is_arity = |column: &Census| {
        let [first, others @ ..] = &column.values[..] else { return false };
        let below =
            |number: f64| number.fract() == 0.0 && (0.0..others.len() as f64).contains(&number);
        first.count == 1
            && others.len() > 1
            && first.number == Some(others.len() as f64)
            && others.iter().all(|value| value.number.is_some_and(below))
    };
    columns.len() > 1 && columns.iter().all(is_arity)
}

fn check_last_row(columns: &[Census], ends_in_newline: bool, notices: &mut Notices) {
    let Some(last_column) = columns.last() else { return };
    let row = last_column.codes.len() - 1;
    let once =
        |column: &Census| column.value_at(row).filter(|v| v.count == 1).map(|v| v.text.clone());
    let is_blank =
        |column: &Census| column.value_at(row).is_some_and(|value| value.text.is_empty());
    let is_note =
        columns.len() > 2 && once(&columns[0]).is_some() && columns[1..].iter().all(is_blank);
    let is_cut = !ends_in_newline
        && !last_column.has_many_values()
        && once(last_column).is_some_and(|cell| {
            last_column.texts().any(|value| value.count > 1 && value.text.starts_with(&cell))
        });
    let is_total = once(&columns[0]).is_some_and(|cell| {
        matches!(cell.to_lowercase().trim_end_matches([':', 's']), "total" | "grand total" | "sum")
    });
    if is_note || is_total || is_cut || is_majority(lone_cells(columns, row)) {
        let message = "the last row is unlike the others but was read as data; \
                       delete it if it is a note, holds totals or is cut short";
        notices.about_file("odd_row", message);
    }
}

fn is_majority(verdicts: impl Iterator<Item = bool>) -> bool {
    verdicts.map(|verdict| if verdict { 1 } else { -1 }).sum::<isize>() > 0
}
