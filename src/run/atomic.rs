//! Writing a file so that a failure or a kill leaves the old one whole.

use super::{Error, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Runs `write` on a temporary file beside `path`, and renames it into place if all went well.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let file = tempfile::Builder::new()
            .prefix(".imset-")
            .make_in(folder, |name| std::fs::File::create_new(name))?;
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        let file = buffered.into_inner().map_err(|error| error.into_error())?;
        file.as_file().sync_data()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| Error::in_file(path.display(), format!("cannot write: {error}")))
}
