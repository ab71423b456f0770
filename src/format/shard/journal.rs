//! The replicates of a bootstrap, appended as they end, so that a killed run can go on.
//!
//! A record counts once its line break is on disk: whatever follows the last one was torn by the
//! kill, and is dropped.

use super::Task;
use super::part::{Header, OPENING, line};
use crate::analysis::bootstrap::Replicate;
use crate::run::{Control, Error, Event, Note, NoteKind, Result};
use itertools::Itertools;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens or starts the journal, and returns the replicates of this shard that it holds.
    /// It refuses, and leaves untouched, a file with anything else in it.
    pub fn open(path: &Path, header: &Header) -> Result<(Self, Vec<Replicate>)> {
        Self::open_or(path, header, |difference| {
            let cause =
                format!("this journal is of a run with {difference}; delete it to start afresh");
            Err(Error::in_file(path.display(), cause))
        })
    }

    /// The same for a journal that serves only to resume one output. That of another run is as stale
    /// as the output, and is replaced like it.
    pub fn open_temporary(
        path: &Path,
        header: &Header,
        control: &Control,
    ) -> Result<(Self, Vec<Replicate>)> {
        Self::open_or(path, header, |difference| {
            let text = format!("starting afresh: {} is of a run with {difference}", path.display());
            control.report(Event::Note { message: &Note::new(NoteKind::Resumed, text) });
            Ok(())
        })
    }

    /// The header of the journal at `path`, if there is one and it holds a replicate. Whatever is wrong
    /// with the file is for [`Self::open`] to say.
    pub fn peek(path: &Path) -> Option<Header> {
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        let mut lines = BufReader::new(file).lines().map_while(io::Result::ok);
        let header = Header::parse(&lines.next()?, "").ok()?;
        serde_json::from_str::<Replicate>(&lines.next()?).ok().map(|_| header)
    }

    /// `on_stale` hears how the run of the stored replicates differs. Unless it fails, they go.
    fn open_or(
        path: &Path,
        header: &Header,
        on_stale: impl FnOnce(String) -> Result<()>,
    ) -> Result<(Self, Vec<Replicate>)> {
        let name = path.display().to_string();
        let failed = |error: io::Error| Error::in_file(&name, error);
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = opened.map_err(failed)?;
        // Some cluster file systems have no locks; that is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(&name, "another run is writing this journal"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let torn_header = whole == 0 && bytes.iter().zip(OPENING.bytes()).all(|(a, b)| *a == b);
        let stored = if torn_header {
            Vec::new()
        } else {
            stored(&String::from_utf8_lossy(&bytes[..whole]), &name, header, on_stale)?
        };

        let kept = if stored.is_empty() { 0 } else { whole as u64 };
        file.set_len(kept).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        let mut journal = Self { path: path.into(), file };
        if stored.is_empty() {
            journal.write(&line(header))?;
        }
        let mut by_index = stored.into_iter().into_group_map_by(|replicate| replicate.index);
        let wanted = header.shard.items(header.job.size());
        Ok((journal, wanted.filter_map(|index| by_index.remove(&index)?.pop()).collect()))
    }

    pub fn append(&mut self, replicate: &Replicate) -> Result<()> {
        self.write(&line(replicate))
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let written = self.file.write_all(line.as_bytes());
        written
            .map_err(|error| Error::in_file(self.path.display(), format!("cannot write: {error}")))
    }
}

fn stored(
    text: &str,
    file: &str,
    ours: &Header,
    on_stale: impl FnOnce(String) -> Result<()>,
) -> Result<Vec<Replicate>> {
    let theirs = Header::parse(text, file)?;
    let Task::Bootstrap { .. } = theirs.job.task else {
        return Err(Error::in_file(file, "it holds scores, not replicates"));
    };
    let replicates = theirs.records(text, file)?;
    match theirs.job.difference_in_replicates(&ours.job).filter(|_| !replicates.is_empty()) {
        None => Ok(replicates),
        Some(difference) => on_stale(difference).map(|()| Vec::new()),
    }
}
