//! Rows that are not what their place suggests: data as a header, a second header, a line cut short.

use super::layout::Layout;
use super::options::ReadOptions;
use super::records::Records;
use crate::data::DecisionKind;
use crate::data::rules::{Census, Notices};
use crate::run::{Message, Result, Setting, message};
use itertools::Itertools;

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
        let cause = message!(
            "one cell more than the header, and the first cells repeat, so they are not \
                     row names; mend the header, or see {} and {}",
            Setting::Skip,
            Setting::Delimiter
        );
        return Err(records.error(first, cause));
    }
    if let Some(header) = &layout.header {
        let is_guess = !options.header && options.header_rows.is_none();
        if is_guess && are_numbered(columns) {
            let message =
                Message::from("the first row has whole numbers above decimals, so they are names");
            let remedy = message!("{} reads them as data", Setting::NoHeader);
            notices.about_file(DecisionKind::NumberedNames, message.advise(remedy));
        } else if is_guess && header_is_like_data(columns) {
            let cause = message!(
                "the first row looks like data, or the header recurs further down; \
                         give {} if it holds names, or {} if not",
                Setting::Header,
                Setting::NoHeader
            );
            return Err(records.error(header, cause));
        }
        let is_odd = || is_like_a_header(columns) || names_tick_boxes(columns);
        match options.header_rows {
            None if layout.arities.is_none() && is_odd() => {
                let cause = message!(
                    "this row is unlike those below; give {} if it is a second header, {} if it \
                     counts states, or {} if it is data",
                    Setting::HeaderRows.to(2),
                    Setting::Arities,
                    Setting::HeaderRows.to(1)
                );
                return Err(records.error(first, cause));
            }
            Some(rows) if rows > 1 && is_like_a_header(columns) => {
                let remedy =
                    message!("give {} if it is a header too", Setting::HeaderRows.to(rows + 1));
                let message = message!("line {} is unlike those below", first.line());
                notices.about_file(DecisionKind::OddRow, message.advise(remedy));
            }
            _ => {}
        }
    }
    if !records.ends_in_newline() && columns.last().is_some_and(ends_in_part_of_a_state) {
        notices
            .about_file(DecisionKind::OddRow, "the last row seems cut short, but was read as data");
    }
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
        let is_numbers = column.has_many_values() || column.is_numeric();
        number.is_some_and(|number| number.fract() != 0.0) && is_numbers
    };
    let against = columns.iter().filter(is_measured).map(|_| false);
    let lone = columns.iter().filter_map(|column| column.is_unlike_the_rest(0));
    is_majority(lone.chain(against)) || is_like_arities(columns)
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

fn ends_in_part_of_a_state(column: &Census) -> bool {
    let last = column.value_at(column.codes.len() - 1).filter(|value| value.count == 1);
    !column.has_many_values()
        && last.is_some_and(|last| {
            column.texts().any(|value| value.count > 1 && value.text.starts_with(&last.text))
        })
}

fn is_majority(verdicts: impl Iterator<Item = bool>) -> bool {
    verdicts.map(|verdict| if verdict { 1 } else { -1 }).sum::<isize>() > 0
}
