//! Local scores, as a step of their own.

use super::plan::Plan;
use super::settings::Settings;
use super::settle::ForFile;
use crate::data::Table;
use crate::exact::Problem;
use crate::format::{jkl, text};
use crate::run::{
    Control, Error, ErrorKind, Message, Note, NoteKind, Result, Setting, Stop, message, quoted,
    write_atomically,
};
use crate::score::{Candidates, score_families};
use std::io::{self, Write};
use std::path::Path;

/// Reads a local-score (.jkl) file. [`read_input`](crate::read_input) does so within limits.
pub fn read_scores(path: impl AsRef<Path>) -> Result<Candidates> {
    let control = &Control::default();
    jkl::read(text::stream(path.as_ref(), control)?, control)
}

/// Scores the parent sets, and keeps those that an optimal network may need. If a limit cuts that
/// short, [`solve_scores`](crate::solve_scores) gives no bound and no proof.
///
/// With no stated parent limit it takes the one that [`solve`](crate::solve) reaches. A table with
/// unknowns is scored as EM completes it.
pub fn score(table: &Table, settings: &Settings, control: &Control) -> Result<Candidates> {
    score_within(table, settings, true, control)
}

/// The same without pruning, as requirements or a ranking that come later need.
pub fn score_all(table: &Table, settings: &Settings, control: &Control) -> Result<Candidates> {
    score_within(table, settings, false, control)
}

fn score_within(
    table: &Table,
    settings: &Settings,
    prune: bool,
    control: &Control,
) -> Result<Candidates> {
    let (table, plan) = Plan::for_table(table, settings, control)?;
    let file = ForFile::new(table, plan, prune, control)?;
    let listed = score_families(&file.table, &file.request(), control)?;
    let mut scores = Problem::new(&listed, &file.plan.knowledge).candidates;
    scores.notes.splice(..0, file.notes());
    Ok(scores)
}

/// A file cannot say that it is partial, and a solver would call its best graph optimal.
pub(super) fn unfinished(stop: Stop) -> Error {
    cut_short(stop, "a partial score file is not written")
}

pub(super) fn cut_short(stop: Stop, consequence: &str) -> Error {
    let (cause, limit) = match stop {
        Stop::TimeLimit => ("reached the time limit", Some(Setting::TimeLimit)),
        Stop::MemoryLimit => ("reached the memory limit", Some(Setting::MemoryLimit)),
        Stop::WorkLimit => ("used up its budget of work", Some(Setting::TimeLimit)),
        Stop::Interrupted => ("was interrupted", None),
    };
    let remedy = limit.map(|limit| message!("raise {} or lower {}", limit, Setting::MaxParents));
    let fact = message!("scoring {cause}, and {consequence}");
    Error::with_message(ErrorKind::Stopped, remedy.into_iter().fold(fact, Message::advise))
}

/// Local scores, ready to be written as a .jkl file.
#[derive(Debug, Clone)]
pub struct ScoreFile<'a> {
    scores: &'a Candidates,
    names: Vec<String>,
    notes: Vec<Note>,
}

impl<'a> ScoreFile<'a> {
    /// With the variables' names. Scores that a limit cut short are refused.
    pub fn new(scores: &'a Candidates) -> Result<Self> {
        let mut file = Self::with_names(scores, jkl::written_names(&scores.names))?;
        let changed = scores.names.iter().zip(&file.names).find(|(old, new)| old != new);
        let change = changed.map(|(old, new)| message!("{} to {}", quoted(old), quoted(new)));
        let fact =
            |change| message!("a score file holds no blanks, so names change, as {}", change);
        file.notes.extend(change.map(|change| Note::new(NoteKind::Adapted, fact(change))));
        Ok(file)
    }

    /// With the variables numbered from 0, as BLIP and ELSA need.
    pub fn numbered(scores: &'a Candidates) -> Result<Self> {
        Self::with_names(scores, (0..scores.variables()).map(|number| number.to_string()).collect())
    }

    fn with_names(scores: &'a Candidates, names: Vec<String>) -> Result<Self> {
        let notes = scores.notes.clone();
        scores.cut_short.map_or(Ok(Self { scores, names, notes }), |stop| Err(unfinished(stop)))
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Writes the text.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        jkl::write(self.scores, &self.names, out)
    }

    /// Writes a file. An old one stays whole if that fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.write(out))
    }
}

#[cfg(test)]
mod tests;
