//! A sheet's filled cells. Memory and time go with their number, and not with where they are.

use crate::data::Watch;
use crate::run::{Error, Result, Setting, message};
use calamine::Dimensions;
use itertools::Itertools;
use std::io::{self, Cursor, Read};
use std::ops::{Range, RangeInclusive};

const CELLS_BETWEEN_CHECKS: usize = 1 << 12;
/// Empty columns count in the names of unnamed ones, but a longer run of them is cut to this.
const WIDEST_SPACER: u32 = 8;
/// No spreadsheet has more.
const MAX_SHEET_ROWS: u32 = 1 << 24;

struct Filled {
    row: u32,
    column: u32,
    /// In [`Grid::texts`].
    text: Range<u32>,
}

pub struct Grid<'a> {
    cells: Vec<Filled>,
    texts: String,
    visited: usize,
    watch: &'a Watch,
}

pub fn no_room(watch: &Watch) -> Error {
    watch.too_large(message!(
        "the workbook does not fit in memory; raise {}, delete any stray cell far from \
         the table, or save the sheet as CSV",
        Setting::MemoryLimit
    ))
}

impl<'a> Grid<'a> {
    pub fn new(watch: &'a Watch) -> Self {
        Self { cells: Vec::new(), texts: String::new(), visited: 0, watch }
    }

    pub fn add(&mut self, (row, column): (u32, u32), text: &str) -> Result<()> {
        self.visited += 1;
        if self.visited.is_multiple_of(CELLS_BETWEEN_CHECKS) {
            self.watch.check()?;
        }
        if text.is_empty() {
            return Ok(());
        } else if row >= MAX_SHEET_ROWS {
            return Err(self.watch.error(format!("damaged workbook: a cell in row {row}")));
        }
        let (start, end) = (self.texts.len(), self.texts.len() + text.len());
        // The table that is made from these needs as much again.
        let has_room = self.watch.has_room_for(2 * (end + size_of_val(&self.cells[..])));
        let end =
            u32::try_from(end).ok().filter(|_| has_room).ok_or_else(|| no_room(self.watch))?;
        self.texts += text;
        self.cells.push(Filled { row, column, text: start as u32..end });
        Ok(())
    }

    /// `None` if no cell is filled.
    pub fn into_text(self, merged: &[Dimensions]) -> Option<Text> {
        let Self { mut cells, texts, .. } = self;
        cells.sort_unstable_by_key(|cell| (cell.row, cell.column));
        let used = cells.iter().map(|cell| cell.column).unique().sorted().collect_vec();
        let mut places = vec![0];
        for (before, column) in used.iter().tuple_windows() {
            places.push(places[places.len() - 1] + (column - before).min(WIDEST_SPACER + 1));
        }
        let place = |column: u32| places[used.partition_point(|&other| other <= column) - 1];
        let block = |area: &Dimensions| {
            let first =
                &cells[cells.binary_search_by_key(&area.start, |c| (c.row, c.column)).ok()?];
            let columns = place(first.column)..=place(area.end.1.max(first.column));
            Some(Block { rows: first.row..=area.end.0, columns, text: first.text.clone() })
        };
        let waiting =
            merged.iter().filter_map(block).sorted_by_key(|b| *b.rows.start()).rev().collect();
        cells.iter_mut().for_each(|cell| cell.column = place(cell.column));
        let (last_row, width) = (cells.last()?.row, places[places.len() - 1] as usize + 1);
        let (cells, line) = (cells.into_iter().peekable(), Cursor::default());
        Some(Text {
            cells,
            texts,
            waiting,
            open: Vec::new(),
            rows: 0..=last_row,
            width,
            has_header: false,
            line,
        })
    }
}

/// Merged cells, which all show the text of the first.
struct Block {
    rows: RangeInclusive<u32>,
    columns: RangeInclusive<u32>,
    text: Range<u32>,
}

/// One line for each row of the sheet, made as it is read.
pub struct Text {
    cells: std::iter::Peekable<std::vec::IntoIter<Filled>>,
    texts: String,
    /// Blocks that have not begun, last first, and those that have.
    waiting: Vec<Block>,
    open: Vec<Block>,
    rows: RangeInclusive<u32>,
    width: usize,
    /// Whether a row of several cells has passed.
    has_header: bool,
    line: Cursor<Vec<u8>>,
}

impl Text {
    fn line_of(&mut self, row: u32) -> Vec<u8> {
        self.open.retain(|block| block.rows.contains(&row));
        while let Some(block) = self.waiting.pop_if(|block| *block.rows.start() <= row) {
            self.open.push(block);
        }
        let own = self.cells.peeking_take_while(|cell| cell.row == row).collect_vec();
        if own.is_empty() {
            return b"\n".into();
        }
        let mut shown = vec![0..0; self.width];
        // A title stays one cell, and a question is carried over its options later.
        let is_data = self.has_header
            && (own.len() > 1
                || self.open.len() > 1
                || self.open.iter().any(|b| *b.rows.start() < row));
        for block in &self.open {
            let columns = block.columns.clone().take(if is_data { self.width } else { 1 });
            columns.for_each(|column| shown[column as usize] = block.text.clone());
        }
        self.has_header |= own.len() > 1;
        own.into_iter().for_each(|cell| shown[cell.column as usize] = cell.text);
        let mut texts = shown.into_iter().map(|at| &self.texts[at.start as usize..at.end as usize]);
        (texts.join("\t") + "\n").into()
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64
            && let Some(row) = self.rows.next()
        {
            self.line = Cursor::new(self.line_of(row));
        }
        self.line.read(buffer)
    }
}
