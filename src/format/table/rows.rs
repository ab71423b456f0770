//! The one pass over the rows.

mod verbatim;

pub use verbatim::{Replacement, Verbatim};

use super::layout::Layout;
use super::records::{Records, Row};
use crate::data::Watch;
use crate::data::rules::{Cells, Census, Places, Rules, Sheet, Style};
use crate::run::{Event, Message, Result, Setting, message};
use rayon::prelude::*;

const MAX_ROWS: usize = 100_000_000;
/// Few enough to stay in the cache, and enough to be worth another thread's time.
const CELLS_PER_BATCH: usize = 1 << 14;
const BYTES_PER_BATCH: usize = 1 << 20;
const BATCHES_BETWEEN_CHECKS: usize = 4;

/// Reads every row. Columns with neither a name nor a cell are spacers, and are dropped.
pub fn collect(
    records: &mut Records,
    layout: &Layout,
    rules: &Rules,
    watch: &Watch,
) -> Result<Sheet> {
    let by_delimiter = if records.delimiter == b';' { Style::PointOrComma } else { Style::Point };
    let style = rules.decimal.map_or(by_delimiter, Style::Stated);
    let mut columns: Vec<Cells> =
        layout.names.iter().map(|name| Cells::new(name, style, rules)).collect();
    let (mut places, mut line, mut batches) = (Places::default(), None, 0usize);
    let (mut batch, mut next, mut rows) = (Vec::new(), Vec::new(), 0);
    read_batch(records, layout, rows, &mut batch)?;
    while !batch.is_empty() {
        for row in &batch {
            if line != Some(row.last_line()) {
                places.note_lines(rows, row.line(), row.last_line());
            }
            (rows, line) = (rows + 1, Some(row.last_line() + 1));
        }
        // Other threads store this batch while the next is parsed.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| store(&batch, &mut columns));
            read_batch(records, layout, rows, &mut next)
        })?;
        batches += 1;
        if batches.is_multiple_of(BATCHES_BETWEEN_CHECKS) {
            check_size(&columns, rows, watch)?;
        }
        std::mem::swap(&mut batch, &mut next);
    }
    let count = |(position, cells): (usize, Cells)| {
        watch.check()?;
        let mut census = Census::new(&layout.names[position], position, cells, rules);
        census.arity = layout.arities.as_ref().map(|arities| arities[position]);
        census.label = layout.labels.get(position).filter(|label| !label.is_empty()).cloned();
        Ok(census)
    };
    let mut counted: Vec<Census> =
        columns.into_par_iter().enumerate().map(count).collect::<Result<_>>()?;
    counted.retain(|census| !census.unnamed || census.values.iter().any(|v| !v.text.is_empty()));
    Ok(Sheet::new(counted, places, layout.header.is_some()))
}

/// Refills `batch`, reusing its rows' memory. It is left empty at the end of the file.
fn read_batch(
    records: &mut Records,
    layout: &Layout,
    rows_before: usize,
    batch: &mut Vec<Row>,
) -> Result<()> {
    let width = layout.names.len();
    let (mut filled, mut bytes) = (0, 0);
    while filled * width < CELLS_PER_BATCH && bytes < BYTES_PER_BATCH {
        batch.resize_with(batch.len().max(filled + 1), Row::default);
        let row = &mut batch[filled];
        if !records.next(row)? {
            break;
        }
        let ends_in_delimiter =
            || layout.trailing_delimiter && row.len() == width + 1 && row.text(width).is_empty();
        if row.len() != width && !ends_in_delimiter() {
            return Err(records.error(row, wrong_length(row, rows_before + filled, layout)));
        }
        (filled, bytes) = (filled + 1, bytes + row.bytes());
    }
    batch.truncate(filled);
    Ok(())
}

fn store(batch: &[Row], columns: &mut [Cells]) {
    columns.par_iter_mut().enumerate().for_each(|(position, column)| {
        batch.iter().for_each(|row| column.push(&row.cells[position]));
    });
}

fn wrong_length(row: &Row, rows_before: usize, layout: &Layout) -> Message {
    let (found, width) = (row.len(), layout.names.len());
    let advice = match rows_before {
        0 => message!(
            "{} N passes over lines above the header, and {} sets the separator",
            Setting::Skip,
            Setting::Delimiter
        ),
        _ if found > width => "a cell that holds the delimiter needs double quotes".into(),
        _ => "is the file cut short, or the line a note?".into(),
    };
    let cells = if found == 1 { "cell" } else { "cells" };
    message!("{found} {cells} in a table of {width} columns; {}", advice)
}

fn check_size(columns: &[Cells], rows: usize, watch: &Watch) -> Result<()> {
    watch.control.report(Event::Progress { stage: "reading rows", done: rows as u64, total: 0 });
    if rows > MAX_ROWS {
        return Err(watch.too_large(format!("over the limit of {MAX_ROWS} rows; take a sample")));
    }
    if !watch.has_room_for(columns.iter().map(Cells::bytes).sum()) {
        let advice = message!("raise {}, or keep fewer rows or columns", Setting::MemoryLimit);
        return Err(watch.too_large(message!("the first {rows} rows fill the memory; {}", advice)));
    }
    Ok(())
}
