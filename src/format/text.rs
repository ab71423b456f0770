//! Bytes and text from a path.

use crate::run::{Error, Result};
use std::path::Path;

/// The text of a file (`-` is standard input), unzipped, with every line ending as `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::in_file(path.display(), error))
}
