//! What becomes of rows with missing cells.

use super::census::Census;
use super::notices::Notices;
use super::sheet::Sheet;
use crate::data::DecisionKind;
use crate::data::choices::Missing;
use crate::data::names::cited;
use crate::run::{Message, Setting, advice, message};
use itertools::Itertools;
use std::cmp::Reverse;

/// Columns that an error names, and that a note does before it names only the worst.
const WORST: usize = 5;
const LISTED: usize = 20;

/// `measured` tells for each column whether it stays numbers, which have no state for a gap.
pub fn handle(
    sheet: &mut Sheet,
    measured: &[bool],
    missing: Missing,
    fewest_rows: usize,
    notices: &mut Notices,
) -> Result<(), Message> {
    let has_gaps = |column: &&Census| column.missing_cells() > 0;
    let gappy = sheet.columns.iter().filter(has_gaps).collect_vec();
    if gappy.is_empty() {
        return Ok(());
    }
    let names = gappy.iter().map(|column| &column.name).collect_vec();
    let counts = if gappy.len() > LISTED { worst(&gappy) } else { counts(&gappy) };
    let (em, drop_rows) = (Setting::Missing.to("em"), Setting::Missing.to("drop-rows"));
    match missing {
        Missing::Error => Err(message!(
            "missing cells, which {} refuses: {}",
            Setting::Missing.to("error"),
            worst(&gappy)
        )),
        Missing::State => {
            let numbers = sheet.columns.iter().zip(measured).filter(|&(_, &measured)| measured);
            let numbers = numbers.map(|(column, _)| column).filter(has_gaps).collect_vec();
            if !numbers.is_empty() {
                return Err(message!(
                    "a measurement has no state for missing cells ({}); {} estimates them, and {} \
                     leaves their rows out",
                    worst(&numbers),
                    em,
                    drop_rows
                ));
            }
            let see = message!(" (see {}, {}, {})", Setting::Missing, Setting::Na, Setting::NotNa);
            let message =
                message!("missing cells are a state of their own{}: {}", advice(see), counts);
            notices.add(DecisionKind::Missing, &names, message);
            Ok(())
        }
        Missing::Em => {
            let message = "missing cells are unknowns, taken to be missing at random";
            notices.add(DecisionKind::Missing, &names, message!("{message}: {}", counts));
            Ok(())
        }
        Missing::DropRows => {
            let rows = sheet.rows();
            let is_complete =
                |row| !gappy.iter().any(|c| c.value_at(row).is_some_and(|v| v.missing));
            let keep = (0..rows).map(is_complete).collect_vec();
            let left = keep.iter().filter(|&&keep| keep).count();
            if left < fewest_rows {
                let left = if left == 0 { "no rows" } else { "fewer than two rows" };
                return Err(message!(
                    "{} leaves {left}; use {}, or {} the columns with most missing cells: {}",
                    drop_rows,
                    em,
                    Setting::Exclude,
                    worst(&gappy)
                ));
            }
            let message =
                message!("dropped {} of {rows} rows for missing cells: {}", rows - left, counts);
            notices.add(DecisionKind::DroppedRows, &names, message);
            sheet.keep_rows(&keep);
            Ok(())
        }
    }
}

fn counts(columns: &[&Census]) -> Message {
    let count = |column: &&Census| {
        let codes = column.missing_codes.join(", ");
        let codes = if codes.is_empty() { codes } else { format!(" (with {codes})") };
        message!("{} in {}{codes}", column.missing_cells(), cited(&column.name))
    };
    Message::join(columns.iter().map(count), ", ")
}

fn worst(columns: &[&Census]) -> Message {
    let ranked =
        columns.iter().copied().sorted_by_cached_key(|column| Reverse(column.missing_cells()));
    let listed = counts(&ranked.take(WORST).collect_vec());
    match columns.len().saturating_sub(WORST) {
        0 => listed,
        more => message!("{}, and some in {more} more", listed),
    }
}
