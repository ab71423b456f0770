//! The format that a file's name asks for.

use crate::run::{Error, Result, write_atomically};
use flate2::write::GzEncoder;
use std::io::{self, Write};
use std::path::Path;

/// Other programs would not open delimited text under these names.
const NOT_WRITTEN: [&str; 26] = [
    "xlsx", "xlsm", "xlsb", "xls", "ods", "sav", "zsav", "dta", "sas7bdat", "xpt", "parquet",
    "feather", "arrow", "rds", "rda", "rdata", "json", "html", "pdf", "zip", "bz2", "xz", "zst",
    "7z", "h5", "pkl",
];

/// A file for delimited text.
pub struct Destination<'a> {
    path: &'a Path,
    pub delimiter: u8,
}

impl<'a> Destination<'a> {
    pub fn named(path: &'a Path) -> Result<Self> {
        let extension = extension(path);
        if NOT_WRITTEN.contains(&extension.as_str()) {
            let cause =
                format!("cannot write a table as .{extension}; name it .csv, .tsv or .csv.gz");
            return Err(Error::in_file(path.display(), cause));
        }
        let tabs = matches!(extension.as_str(), "tsv" | "tab");
        Ok(Self { path, delimiter: if tabs { b'\t' } else { b',' } })
    }

    /// For cells that came with the delimiter `own`, which stays unless the name asks for another.
    pub fn delimiter_for(&self, own: u8) -> u8 {
        let is_named = self.delimiter == b'\t' || extension(self.path) == "csv" && own != b';';
        if is_named { self.delimiter } else { own }
    }

    /// Atomically, and through gzip if the name says so.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write_atomically(self.path, |out| {
            if !self.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")) {
                return write(out);
            }
            let mut zipped = GzEncoder::new(out, flate2::Compression::default());
            write(&mut zipped)?;
            zipped.try_finish()
        })
    }
}

/// In lower case, and without any `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.to_string_lossy().to_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension();
    extension.unwrap_or_default().to_string_lossy().into_owned()
}
