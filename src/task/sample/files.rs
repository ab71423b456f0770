//! Networks from files and to them.

use crate::format::json::from_json;
use crate::format::network::parse_if_network;
use crate::format::text::{file_name, stream};
use crate::network::Network;
use crate::outcome::Outcome;
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, write_atomically};
use flate2::write::GzEncoder;
use std::io::Write;
use std::path::Path;

/// The most memory that parsing takes for a byte of text, which a list of one-digit numbers nears.
const BYTES_PER_CHARACTER: usize = 32;

impl Network {
    /// Reads a BIF, Hugin or Gaussian JSON network, or the one in a JSON result, gzipped or not.
    pub fn read(path: impl AsRef<Path>, control: &Control) -> Result<Self> {
        let (file, text) = (file_name(path.as_ref()), read_within(path.as_ref(), control)?);
        if let Some(parsed) = parse_if_network(&text, &file) {
            let (network, note) = parsed?;
            return Ok(Self {
                notes: note.map(|note| Note::new(NoteKind::Reading, note)).into_iter().collect(),
                ..network
            });
        }
        if text.trim_start().starts_with('{') {
            return from_json(&text, &file)?.fitted_network().map_err(|error| error.about(&file));
        }
        let unknown = "not a BIF, Hugin or JSON network: those begin with `network`, `net` or `{`";
        Err(Error::at_line(&file, 1, unknown))
    }

    /// Writes JSON, Hugin's or GeNIe's format if the path ends in `.json`, `.net` or `.xdsl`, and
    /// otherwise BIF, gzipped if `.gz` follows. Returns notes on the names that had to change.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Note>> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy().to_lowercase());
        let (text, notes) = match name.trim_end_matches(".gz").rsplit_once('.') {
            Some((_, "json")) => Ok((self.to_json_file(), Vec::new())),
            Some((_, "net")) => self.to_net(),
            Some((_, "xdsl")) => self.to_xdsl(),
            _ => self.to_bif(),
        }
        .map_err(|error| error.about(path.display()))?;
        write_atomically(path, |out| {
            if !name.ends_with(".gz") {
                return out.write_all(text.as_bytes());
            }
            let mut zipped = GzEncoder::new(out, flate2::Compression::default());
            zipped.write_all(text.as_bytes()).and_then(|()| zipped.try_finish())
        })?;
        Ok(notes)
    }
}

impl Outcome {
    /// The network with its parameters, which predicts and samples without the training table.
    /// It is an error if the result holds none, as one from local scores does not.
    pub fn fitted_network(&self) -> Result<Network> {
        let cause = "this result holds a graph but no fitted network: fit it to its table of data";
        let network = self.network().ok_or_else(|| Error::input(cause))?;
        let (schema, lines) = (self.schema.clone(), self.printed().lines().collect());
        Ok(Network { schema, lines, ..network.clone() })
    }
}

/// The text of a file, unless parsing it might outgrow the memory limit.
pub(in crate::task) fn read_within(path: &Path, control: &Control) -> Result<String> {
    let (mut lines, mut text) = (stream(path, control)?, String::new());
    let most = control.memory_limit() / BYTES_PER_CHARACTER;
    loop {
        match lines.next_batch()? {
            batch if batch.is_empty() => return Ok(text),
            batch if text.len() + batch.len() <= most => text += &batch,
            _ => {
                let cause = message!(
                    "a network of over {} kB needs a higher {}",
                    most / 1000,
                    Setting::MemoryLimit
                );
                return Err(Error::too_large(cause).about(file_name(path)));
            }
        }
    }
}
