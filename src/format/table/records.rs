//! The rows of a file that are not empty, with their line numbers.

use super::ReadOptions;
use super::dialect::{self, Tidier};
use super::source::{Source, Watch};
use crate::format::text::Lines;
use crate::run::{Error, Result};
use csv::ByteRecord;
use std::io::{self, Cursor, Read};

/// A line put after the text, which has no NULs. An unclosed quote swallows it.
const END: &[u8] = b"\n\0\n";

#[derive(Default, Clone)]
pub struct Row {
    pub cells: ByteRecord,
    last_line: usize,
}

impl Row {
    /// The line on which the row begins.
    pub fn line(&self) -> usize {
        self.last_line - self.cells.as_slice().iter().filter(|&&byte| byte == b'\n').count()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(trimmed)
    }

    pub fn text(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", trimmed)
    }

    pub fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    pub fn is_comment(&self) -> bool {
        self.text(0).starts_with('#')
    }
}

pub fn trimmed(cell: &[u8]) -> &str {
    str::from_utf8(cell).expect("text is split at ASCII bytes").trim()
}

pub struct Records {
    reader: csv::Reader<Feed>,
    /// Rows that were read ahead, last first.
    ahead: Vec<Row>,
    pub delimiter: u8,
    pub file: String,
}

impl Records {
    pub fn new(source: Source, options: &ReadOptions, gobnilp: bool) -> Self {
        let skipped = source.start.split_inclusive('\n').take(options.skip).map(str::len).sum();
        let delimiter = match options.delimiter {
            _ if source.from_workbook => b'\t',
            Some(delimiter) => delimiter,
            None => dialect::detect(&source.start[skipped..]),
        };
        let file = source.watch.file.clone();
        let feed = Feed {
            start: Some(source.start),
            lines: source.lines,
            tidier: Tidier::new(delimiter),
            batch: Cursor::default(),
            watch: source.watch,
            skip: options.skip,
            comments: gobnilp,
            ended: false,
            ends_in_newline: true,
        };
        Self {
            reader: dialect::parser(delimiter).from_reader(feed),
            ahead: vec![],
            delimiter,
            file,
        }
    }

    /// False at the end.
    pub fn next(&mut self, row: &mut Row) -> Result<bool> {
        if let Some(ahead) = self.ahead.pop() {
            *row = ahead;
            return Ok(true);
        }
        while self.reader.read_byte_record(&mut row.cells).map_err(unwrap_error)? {
            row.last_line = self.reader.position().line() as usize - 1;
            match row.cells.as_slice() {
                b"\0" => {}
                [.., 0, b'\n'] => {
                    // No line ending followed this row: the last one is inside it.
                    row.last_line += 1;
                    return Err(self.error(row, "a quote (\") is never closed"));
                }
                [first, ..] if first.is_ascii_graphic() => return Ok(true),
                _ if row.filled() > 0 => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }

    /// Makes these the next rows.
    pub fn put_back(&mut self, rows: Vec<Row>) {
        self.ahead.extend(rows.into_iter().rev());
    }

    pub fn ends_in_newline(&self) -> bool {
        self.reader.get_ref().ends_in_newline
    }

    pub fn error(&self, row: &Row, cause: impl std::fmt::Display) -> Error {
        Error::at_line(&self.file, row.line(), cause)
    }
}

/// Recovers the error that [`Feed`] sent through the parser.
fn unwrap_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.downcast().unwrap_or_else(Error::internal),
        other => Error::internal(format!("{other:?}")),
    }
}

/// The text as the CSV parser wants it.
struct Feed {
    start: Option<String>,
    lines: Lines,
    tidier: Tidier,
    batch: Cursor<Vec<u8>>,
    watch: Watch,
    skip: usize,
    comments: bool,
    ended: bool,
    ends_in_newline: bool,
}

impl Feed {
    fn next_batch(&mut self) -> Result<Vec<u8>> {
        self.watch.check()?;
        let mut lines = self.start.take().map_or_else(|| self.lines.next_batch(), Ok)?;
        if lines.is_empty() {
            self.ended = true;
            return Ok(END.into());
        }
        self.ends_in_newline = lines.ends_with('\n');
        if self.skip > 0 || self.comments {
            // Skipped lines are emptied, so that the others keep their numbers.
            let blank_out = |line| {
                let skipped = self.skip > 0 || (self.comments && str::starts_with(line, '#'));
                self.skip = self.skip.saturating_sub(1);
                if skipped { "\n" } else { line }
            };
            lines = lines.split_inclusive('\n').map(blank_out).collect();
        }
        Ok(self.tidier.tidy(lines))
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.batch.position() == self.batch.get_ref().len() as u64 && !self.ended {
            self.batch = Cursor::new(self.next_batch().map_err(io::Error::other)?);
        }
        self.batch.read(buffer)
    }
}
