//! The rows of a file that are not empty, with their line numbers.

use super::dialect::{self, Tidier};
use super::options::ReadOptions;
use crate::data::Watch;
use crate::data::rules::{MAX_COLUMNS, trimmed};
use crate::format::text::{Lines, too_long};
use crate::run::{Error, Message, Result, message};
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

    /// The line on which it ends, which costs nothing to know.
    pub fn last_line(&self) -> usize {
        self.last_line
    }

    pub fn bytes(&self) -> usize {
        self.cells.as_slice().len()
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

/// What is known about the text before it is read.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub from_workbook: bool,
    /// `#` starts a comment, and the second row gives arities.
    pub gobnilp: bool,
    /// Whether a row of empty cells is a row.
    pub keeps_blank_rows: bool,
}

pub struct Records {
    reader: csv::Reader<Feed>,
    /// Rows that were read ahead, last first.
    ahead: Vec<Row>,
    /// The cells in the last row that was not blank.
    last_width: usize,
    pub delimiter: u8,
    pub dialect: Dialect,
    pub watch: Watch,
}

impl Records {
    pub fn new(
        mut lines: Lines,
        watch: &Watch,
        options: &ReadOptions,
        dialect: Dialect,
    ) -> Result<Self> {
        let start = lines.peek()?;
        let skipped = start.split_inclusive('\n').take(options.skip).map(str::len).sum();
        let delimiter = match options.delimiter {
            _ if dialect.from_workbook => b'\t',
            Some(delimiter) => delimiter,
            None => dialect::detect(&start[skipped..]),
        };
        let feed = Feed {
            lines,
            row_bytes: 0,
            lines_before_row: 0,
            tidier: Tidier::new(delimiter),
            batch: Cursor::default(),
            watch: watch.clone(),
            skip: options.skip,
            comments: dialect.gobnilp,
            ended: false,
            ends_in_newline: true,
        };
        let reader = dialect::parser(delimiter).from_reader(feed);
        Ok(Self { reader, ahead: vec![], last_width: 0, delimiter, dialect, watch: watch.clone() })
    }

    /// False at the end.
    pub fn next(&mut self, row: &mut Row) -> Result<bool> {
        if let Some(ahead) = self.ahead.pop() {
            *row = ahead;
            return Ok(true);
        }
        while self.reader.read_byte_record(&mut row.cells).map_err(unwrap_error)? {
            row.last_line = self.reader.position().line() as usize - 1;
            let feed = self.reader.get_mut();
            (feed.row_bytes, feed.lines_before_row) = (0, row.last_line);
            // One more may be the empty cell after a final delimiter.
            if row.len() > MAX_COLUMNS + 1 {
                let (line, cells) = (row.line(), row.len());
                let cause = format!(
                    "line {line}: {cells} columns, over the limit of {MAX_COLUMNS}; keep fewer"
                );
                return Err(self.watch.too_large(cause));
            }
            match row.cells.as_slice() {
                b"\0" => {}
                [.., 0, b'\n'] => {
                    // No line ending followed this row: the last one is inside it.
                    row.last_line += 1;
                    return Err(self.error(row, "a quote (\") is never closed"));
                }
                cells if cells.first().is_some_and(u8::is_ascii_graphic) || row.filled() > 0 => {
                    self.last_width = row.len();
                    return Ok(true);
                }
                _ if self.dialect.keeps_blank_rows && (row.len() > 1 || self.last_width == 1) => {
                    return Ok(true);
                }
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

    pub fn error(&self, row: &Row, cause: impl Into<Message>) -> Error {
        Error::at_line(&self.watch.file, row.line(), cause)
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
    /// What the parser has taken since it last gave a row, and the lines before that.
    row_bytes: usize,
    lines_before_row: usize,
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
        if self.tidier.is_in_quotes()
            && let Some(length) = too_long(self.row_bytes, &self.watch)
        {
            let cause = message!("a quote (\") is never closed, or the row is {}", length);
            return Err(Error::at_line(&self.watch.file, self.lines_before_row + 1, cause));
        }
        let mut lines = self.lines.next_batch()?;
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
        self.batch.read(buffer).inspect(|length| self.row_bytes += length)
    }
}
