//! The one pass over the rows, which stores each cell in two bytes.

use super::census::Census;
use super::layout::Layout;
use super::number::Style;
use super::records::{Records, Row, trimmed};
use super::source::Watch;
use super::{MAX_ROWS, MAX_STATES, ReadOptions};
use crate::run::{Event, Result};
use rustc_hash::FxHashMap;

/// The code of a cell whose value is the next of [`Cells::numbers`].
pub const NUMBER: u16 = u16::MAX;
/// The code of text that came after the dictionary was full.
pub const UNLISTED: u16 = u16::MAX - 1;
const ROWS_BETWEEN_CHECKS: usize = 1 << 14;
/// Below this the memory limit is not looked up, which would slow a small run.
const SMALL_BYTES: usize = 8 << 20;

/// One column as the file has it.
pub struct Cells {
    /// For each row, an index into the dictionary, [`NUMBER`] or [`UNLISTED`].
    pub codes: Vec<u16>,
    pub dictionary: FxHashMap<Box<[u8]>, u16>,
    /// Measurements, which go here once there are too many to be states.
    pub numbers: Vec<f64>,
    /// The codes of cells of one ASCII character, which need no hashing.
    by_byte: [u16; 128],
}

impl Cells {
    fn new() -> Self {
        let dictionary = FxHashMap::default();
        Self { codes: Vec::new(), dictionary, numbers: Vec::new(), by_byte: [UNLISTED; 128] }
    }

    #[inline]
    fn push(&mut self, cell: &[u8], style: Style) {
        let code = match *cell {
            [byte] if self.by_byte[usize::from(byte & 127)] != UNLISTED => {
                self.by_byte[usize::from(byte & 127)]
            }
            _ => self.look_up(cell, style),
        };
        self.codes.push(code);
    }

    fn look_up(&mut self, cell: &[u8], style: Style) -> u16 {
        if self.dictionary.len() > MAX_STATES
            && let Some(number) = style.parse(trimmed(cell))
        {
            self.numbers.push(number);
            return NUMBER;
        }
        if let Some(&code) = self.dictionary.get(cell) {
            return code;
        }
        let code = self.dictionary.len() as u16;
        if code < UNLISTED {
            self.dictionary.insert(cell.into(), code);
            if let [byte] = *cell {
                self.by_byte[usize::from(byte & 127)] = code;
            }
        }
        code
    }
}

/// Reads every row. Columns with neither a name nor a cell are spacers, and are dropped.
pub fn collect(
    records: &mut Records,
    layout: &Layout,
    options: &ReadOptions,
    watch: &Watch,
) -> Result<Vec<Census>> {
    let by_delimiter = if records.delimiter == b';' { Style::PointOrComma } else { Style::Point };
    let style = options.decimal.map_or(by_delimiter, Style::Stated);
    let width = layout.names.len();
    let mut columns: Vec<Cells> = (0..width).map(|_| Cells::new()).collect();
    let (mut row, mut rows) = (Row::default(), 0);
    while records.next(&mut row)? {
        let ends_in_delimiter =
            || layout.trailing_delimiter && row.len() == width + 1 && row.text(width).is_empty();
        if row.len() != width && !ends_in_delimiter() {
            return Err(records.error(&row, wrong_length(&row, rows, layout)));
        }
        for (column, cell) in columns.iter_mut().zip(&row.cells) {
            column.push(cell, style);
        }
        rows += 1;
        if rows % ROWS_BETWEEN_CHECKS == 0 {
            check_size(&columns, rows, watch)?;
        }
    }
    if rows < 2 {
        return Err(watch.error("only one row of data; at least two are needed"));
    }
    let mut counted = Vec::new();
    for (position, cells) in columns.into_iter().enumerate() {
        watch.check()?;
        let mut census = Census::new(&layout.names[position], position, cells, style, options);
        census.arity = layout.arities.as_ref().map(|arities| arities[position]);
        if !census.name.is_empty() || census.values.iter().any(|value| !value.text.is_empty()) {
            counted.push(census);
        }
    }
    Ok(counted)
}

fn wrong_length(row: &Row, rows_before: usize, layout: &Layout) -> String {
    let (found, width) = (row.len(), layout.names.len());
    let advice = match rows_before {
        0 => "; --skip N passes over lines above the header, and --delimiter sets the separator",
        _ if found > width => "; a cell that holds the delimiter needs double quotes",
        _ => "; is the file cut short, or the line a note?",
    };
    let cells = if found == 1 { "cell" } else { "cells" };
    format!("{found} {cells} in a table of {width} columns{advice}")
}

fn check_size(columns: &[Cells], rows: usize, watch: &Watch) -> Result<()> {
    watch.control.report(Event::Progress { stage: "reading rows", done: rows as u64, total: 0 });
    if rows > MAX_ROWS {
        return Err(watch.too_large(format!("over the limit of {MAX_ROWS} rows; take a sample")));
    }
    let size = |column: &Cells| size_of_val(&column.codes[..]) + size_of_val(&column.numbers[..]);
    let bytes: usize = columns.iter().map(size).sum();
    if bytes > SMALL_BYTES && bytes > watch.control.memory_limit() {
        let advice = "raise --memory-limit, or keep fewer rows or columns";
        return Err(watch.too_large(format!("the first {rows} rows fill the memory; {advice}")));
    }
    Ok(())
}
