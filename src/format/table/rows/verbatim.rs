//! A table's file as it is written, to be written again with some cells replaced.
//!
//! The reader says on which lines the rows are. Their cells are cut from the text itself, since the
//! parser would lose their quotes and blanks.

use crate::data::escape::{escape_cell, unescape_cell};
use crate::data::number::spell;
use crate::data::rules::{Cells, Census, Decimal, Style};
use crate::format::table::destination::extension;
use crate::format::table::dialect::BLANKS;
use crate::format::table::layout::Layout;
use crate::format::table::options::ReadOptions;
use crate::format::table::records::{Dialect, Records, Row};
use crate::format::table::source::Source;
use crate::format::text::{Advice, Lines};
use crate::run::{Control, Result};
use encoding_rs::UTF_8;
use itertools::Itertools;
use std::borrow::Cow;
use std::io::{self, Cursor, Write};
use std::ops::Range;
use std::path::Path;

/// A number with more decimals than this is not padded with zeros.
const PADDED_DECIMALS: usize = 6;
/// The cells that show how a column's numbers are written.
const EXAMPLES: usize = 200;

#[derive(Debug, Clone)]
pub struct Verbatim {
    text: String,
    /// Where the header begins, and where each row of data is.
    header: usize,
    rows: Vec<Range<usize>>,
    /// One for each cell of a row, as the header has them.
    names: Vec<String>,
    short_header: bool,
    has_arities: bool,
    from_workbook: bool,
    delimiter: u8,
    stated_mark: Option<Decimal>,
}

/// A cell's row and position, and its new text as the file would hold it.
pub type Replacement = (usize, usize, String);

impl Verbatim {
    /// Its rows are those of [`NewRows::Evidence`](crate::NewRows::Evidence), and any footer.
    pub fn read(path: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        let Source { lines, from_workbook, watch, mut notices, .. } =
            Source::open(path, options, control)?;
        let text = lines.finish(String::new())?;
        let again = Box::new(Cursor::new(text.clone()));
        let lines = Lines::new(again, &watch, UTF_8, Advice::always("mend that row"));
        let dialect =
            Dialect { from_workbook, gobnilp: extension(path) == "dat", keeps_blank_rows: true };
        let mut records = Records::new(lines, &watch, options, dialect)?;
        let layout = Layout::find(&mut records, options, &mut notices)?;
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = std::iter::once(0).chain(ends).collect_vec();
        let start = |line: usize| starts.get(line - 1).copied().unwrap_or(text.len());
        let (mut rows, mut row) = (Vec::new(), Row::default());
        while records.next(&mut row)? {
            rows.push(start(row.line())..start(row.last_line() + 1));
        }
        Ok(Self {
            header: start(layout.header.as_ref().unwrap_or(&layout.first_row).line()),
            text,
            rows,
            names: layout.names,
            short_header: layout.short_header,
            has_arities: layout.arities.is_some(),
            from_workbook,
            delimiter: records.delimiter,
            stated_mark: options.rules.decimal,
        })
    }

    /// The columns' names and positions, without their cells.
    pub fn columns(&self) -> Vec<Census> {
        let rules = &Default::default();
        let empty = |(position, name): (usize, &String)| {
            Census::new(name, position, Cells::new(name, Style::Point, rules), rules)
        };
        self.names.iter().enumerate().map(empty).collect()
    }

    /// The delimiter of a copy whose name asks for none.
    pub fn delimiter(&self) -> u8 {
        if self.from_workbook { b',' } else { self.delimiter }
    }

    /// How many of the first rows are left without the empty ones at their end, which spreadsheets add.
    pub fn rows_among(&self, first: usize) -> usize {
        let is_filled =
            |&row: &usize| self.cells(row).iter().any(|c| !unquoted(c).trim().is_empty());
        (0..first.min(self.rows.len())).rfind(is_filled).map_or(0, |last| last + 1)
    }

    fn cells(&self, row: usize) -> Vec<&str> {
        take_record(&mut &self.text[self.rows[row].clone()], self.delimiter)
    }

    pub fn cell(&self, row: usize, position: usize) -> &str {
        self.cells(row).get(position).copied().unwrap_or_default()
    }

    /// Text as a cell of this file.
    pub fn spell_text(&self, text: &str) -> String {
        quoted(&escape_cell(text), self.delimiter).into()
    }

    /// Writes numbers with the unit and the decimal mark that a column has in the rows of `examples`,
    /// which hold numbers above 0.
    pub fn speller(
        &self,
        position: usize,
        examples: impl Iterator<Item = usize>,
        mark: Option<Decimal>,
        decimals: Option<usize>,
    ) -> impl Fn(f64) -> String {
        let cells = examples.take(EXAMPLES).map(|row| unquoted(self.cell(row, position)));
        let cells = cells.map(|cell| unescape_cell(cell.trim()).to_string()).collect_vec();
        let has = |mark: char| cells.iter().any(|cell| cell.contains(mark));
        let seems_comma = self.delimiter == b';' && (has(',') || !has('.'));
        let has_comma =
            self.stated_mark.or(mark).map_or(seems_comma, |mark| mark == Decimal::Comma);
        let is_digit = |c: char| c.is_ascii_digit();
        let around = |cell: &String| {
            let (first, last) = (cell.find(is_digit)?, cell.rfind(is_digit)?);
            let before = cell[..first].trim_matches(['+', '.', ',']).to_string();
            Some((before, cell[last + 1..].trim_start_matches(['.', ',']).to_string()))
        };
        let (before, after) = cells
            .iter()
            .filter_map(around)
            .max_by_key(|(a, b)| a.len() + b.len())
            .unwrap_or_default();
        let delimiter = self.delimiter;
        move |number| {
            let digits = match decimals.filter(|&decimals| decimals <= PADDED_DECIMALS) {
                Some(decimals) => format!("{:.decimals$}", number.abs()),
                None => spell(number.abs()),
            };
            let digits = if has_comma { digits.replace('.', ",") } else { digits };
            let sign = if number < 0.0 { "-" } else { "" };
            quoted(&format!("{sign}{before}{digits}{after}"), delimiter).into()
        }
    }

    /// The whole file, with `replacements`, which are in the order of the rows.
    pub fn write(
        &self,
        replacements: impl Iterator<Item = Replacement>,
        delimiter: u8,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut replacements, mut done) = (replacements.peekable(), 0);
        for (row, span) in self.rows.iter().enumerate() {
            self.copy(done..span.start, delimiter, out)?;
            let own = replacements.peeking_take_while(|cell| cell.0 == row).collect_vec();
            self.write_record(&self.replaced(row, &own), delimiter, out)?;
            done = span.end;
        }
        self.copy(done..self.text.len(), delimiter, out)
    }

    /// The header, and then the first `rows` rows once for each set of replacements, with the number
    /// of that set in one more column, which is called `name`.
    pub fn write_stacked(
        &self,
        rows: usize,
        sets: impl ExactSizeIterator<Item = impl Iterator<Item = Replacement>>,
        name: &str,
        delimiter: u8,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let write = |mut cells: Vec<&str>, width: usize, last: &str, out: &mut dyn Write| {
            cells.resize(width, "");
            self.write_record(&[&cells[..], &[last]].concat(), delimiter, out)
        };
        self.copy(0..self.header, delimiter, out)?;
        let head = self.header..self.rows.first().map_or(self.header, |first| first.start);
        let head = self.records(head).filter(|cells| cells.iter().any(|c| !c.trim().is_empty()));
        let (head, count, width) = (head.collect_vec(), sets.len().to_string(), self.names.len());
        for (place, cells) in head.iter().enumerate() {
            let last = match place {
                0 => name,
                _ if self.has_arities && place + 1 == head.len() => &count,
                _ => "",
            };
            write(cells.clone(), width - usize::from(self.short_header && place == 0), last, out)?;
        }
        for (set, replacements) in sets.enumerate() {
            let (mut replacements, number) = (replacements.peekable(), (set + 1).to_string());
            for row in 0..rows {
                let own = replacements.peeking_take_while(|cell| cell.0 == row).collect_vec();
                write(self.replaced(row, &own), width, &number, out)?;
            }
        }
        Ok(())
    }

    fn replaced<'a>(&'a self, row: usize, replacements: &'a [Replacement]) -> Vec<&'a str> {
        let mut cells = self.cells(row);
        for (_, position, text) in replacements {
            cells.resize(cells.len().max(position + 1), "");
            cells[*position] = text;
        }
        cells
    }

    fn records(&self, span: Range<usize>) -> impl Iterator<Item = Vec<&str>> {
        let mut rest = &self.text[span];
        std::iter::from_fn(move || {
            (!rest.is_empty()).then(|| take_record(&mut rest, self.delimiter))
        })
    }

    fn copy(&self, span: Range<usize>, delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
        self.records(span).try_for_each(|cells| self.write_record(&cells, delimiter, out))
    }

    /// A workbook's text was never a formula, and does not become one.
    fn write_record(&self, cells: &[&str], delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
        let written = |&cell: &&str| match (self.from_workbook, delimiter == self.delimiter) {
            (true, _) => quoted(&escape_cell(unescape_cell(&unquoted(cell))), delimiter).into(),
            (false, true) => cell.to_string(),
            (false, false) => quoted(&unquoted(cell), delimiter).into(),
        };
        writeln!(out, "{}", cells.iter().map(written).join(&char::from(delimiter).to_string()))
    }
}

/// The cells of the record with which `text` begins, cut where the reader cuts them.
fn take_record<'a>(text: &mut &'a str, delimiter: u8) -> Vec<&'a str> {
    let (mut cells, mut start, mut end) = (Vec::new(), 0, text.len());
    let (mut in_quotes, mut may_open) = (false, true);
    let mut just_closed = false;
    for (at, byte) in text.bytes().enumerate() {
        let is_blank = matches!(byte, b' ' | b'\t');
        if in_quotes {
            (in_quotes, just_closed) = (byte != b'"', byte == b'"');
            continue;
        } else if byte == b'\n' {
            end = at;
            break;
        } else if byte == delimiter || delimiter == BLANKS && is_blank {
            cells.push(&text[start..at]);
            (start, may_open) = (at + 1, true);
        } else {
            in_quotes = byte == b'"' && (may_open || just_closed);
            may_open &= is_blank;
        }
        just_closed = false;
    }
    cells.push(&text[start..end]);
    cells.retain(|cell| delimiter != BLANKS || !cell.is_empty());
    *text = text.get(end + 1..).unwrap_or_default();
    cells
}

fn unquoted(cell: &str) -> Cow<'_, str> {
    let inside = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.map_or(cell.into(), |text| text.replace("\"\"", "\"").into())
}

fn quoted(text: &str, delimiter: u8) -> Cow<'_, str> {
    let is_special = |byte| b"\"\n\r".contains(&byte) || byte == delimiter;
    match text.bytes().any(is_special) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text.into(),
    }
}
