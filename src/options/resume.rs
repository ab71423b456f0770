//! A bootstrap that an earlier release began goes on under the defaults that it began with.

use super::given::Options;
use super::row::Caller;
use super::value::TableSource;
use crate::data::rules::Missing;
use crate::format::table::Input;
use crate::run::{Control, Note, NoteKind, Result};
use crate::score::Score;
use crate::task::bootstrap::EarlierJournal;

impl Options {
    /// Makes the score, the parent limit and the rule for gaps what they were for such a journal,
    /// unless they are given, and returns a note if that changed any.
    pub(super) fn resume_earlier(&mut self, control: &Control) -> Result<Option<Note>> {
        let Some(journal) = self.journal.as_deref().and_then(EarlierJournal::at) else {
            return Ok(None);
        };
        let given = (self.score, self.max_parents, self.missing);
        if self.score.is_none_or(|score| score == Score::Auto && journal.may_be_of_auto()) {
            self.score = Some(journal.score());
        }
        self.max_parents.get_or_insert(journal.max_parents().into());
        if self.caller == Caller::Shell && !self.raw {
            self.missing.get_or_insert(Missing::State);
        }
        if given == (self.score, self.max_parents, self.missing) {
            return Ok(None);
        }
        if self.is_another_run(&journal, &control.silent())? {
            (self.score, self.max_parents, self.missing) = given;
            return Ok(None);
        }
        let words = "an earlier release began this journal, so its score, parent limit and rule for \
                     gaps hold";
        Ok(Some(Note::new(NoteKind::Resumed, words)))
    }

    /// The shell starts another run's journal afresh, which must be with today's defaults. Only a
    /// file can be read twice to find that out.
    fn is_another_run(&mut self, journal: &EarlierJournal, control: &Control) -> Result<bool> {
        let is_file = matches!(&self.data, Some(TableSource::File(path)) if path.is_file());
        if self.caller != Caller::Shell || !is_file {
            return Ok(false);
        }
        let (data, settings, resampling) =
            (self.data.clone(), self.settings(control)?, self.resampling()?);
        let input = self.read_data(control);
        self.data = data;
        Ok(
            !matches!(input, Ok(Input::Table(table)) if journal.is_of(&table, &settings, &resampling, control)),
        )
    }
}
