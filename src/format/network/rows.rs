//! Drawn and predicted rows as delimited text, streamed.

use crate::format::table::escape_cell;
use crate::run::{Error, Result};
use std::io::{self, Write};

pub struct RowWriter<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> RowWriter<'a> {
    /// Writes the header.
    pub fn new(out: &'a mut dyn Write, delimiter: u8, names: &[String]) -> io::Result<Self> {
        let mut writer = Self(csv::WriterBuilder::new().delimiter(delimiter).from_writer(out));
        names.iter().try_for_each(|name| writer.text(name))?;
        writer.end_row().map(|()| writer)
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.0.write_field(escape_cell(text).as_bytes()).map_err(plain)
    }

    /// With the fewest digits that read back as the same number.
    pub fn number(&mut self, number: f64) -> io::Result<()> {
        self.0.write_field(format!("{number:?}")).map_err(plain)
    }

    pub fn whole_number(&mut self, number: f64) -> io::Result<()> {
        self.0.write_field(format!("{number:.0}")).map_err(plain)
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.0.write_record(None::<&[u8]>).map_err(plain)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The crate's own conversion hides the kind, by which a closed pipe is told.
fn plain(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// How writing to a stream ended. A reader that has gone away, such as `head`, is no error.
pub fn unless_closed(ending: io::Result<()>) -> Result<()> {
    match ending.map_err(io::Error::downcast) {
        Err(Ok(ours)) => Err(ours),
        Err(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write: {error}")))
        }
        _ => Ok(()),
    }
}
