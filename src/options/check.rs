//! Refusing, before any work is done, options that do not go together or would lose a file.

use super::files::check_files;
use super::given::Options;
use super::row::Row;
use super::task::Task;
use super::value::{Kind, TableSource};
use crate::data::Table;
use crate::format::table::ReadOptions;
use crate::run::{Error, Result, Setting, message};
use crate::task::{Settings, export::Export, validate::ValidationOptions};
use std::path::{Path, PathBuf};

impl Options {
    /// Call it once all options are set.
    pub fn check(&self) -> Result<()> {
        let is_frame = matches!(self.data, Some(TableSource::Frame(_)));
        for row in self.given() {
            if let Some(other) = self.conflict(row) {
                return Err(Error::usage(message!(
                    "{} cannot be used with {}",
                    row.setting,
                    other
                )));
            }
            if is_frame && row.is_for_files {
                let (setting, data) = (row.setting, Setting::Data);
                return Err(Error::usage(message!(
                    "{} is for a file, and {} is a frame",
                    setting,
                    data
                )));
            }
        }
        self.apply(ReadOptions::default())?;
        self.apply(ValidationOptions::default())?.check(&self.apply(Settings::default())?)?;
        self.save_table.iter().try_for_each(Table::check_destination)?;

        let mut outputs: Vec<PathBuf> = self.paths(true).map(Into::into).collect();
        if self.task == Task::Export {
            let files = Export::files(self.model_path()?, self.warm_start.is_some())?;
            outputs = files.into_iter().chain(self.save_table.clone()).collect();
        }
        check_files(self.paths(false), outputs.iter().map(PathBuf::as_path))
    }

    pub(super) fn model_path(&self) -> Result<&Path> {
        Setting::Output.needed(self.output.as_deref().or(self.path.as_deref()))
    }

    /// The given options under the same heading as this one.
    pub(super) fn given_beside(&self, setting: Setting) -> impl Iterator<Item = Setting> {
        let is_beside = move |row: &&Row| row.heading == Row::of_setting(setting).heading;
        self.given().filter(is_beside).map(|row| row.setting)
    }

    fn given(&self) -> impl Iterator<Item = &'static Row> {
        Row::all().iter().filter(|row| self.is_given(row.setting))
    }

    fn paths(&self, written: bool) -> impl Iterator<Item = &Path> {
        let is_word = |setting| match setting {
            Setting::WarmStart => self.starts_from_relax(),
            Setting::Network => self.is_random(),
            _ => false,
        };
        let rows = self.given().filter(move |row| (row.kind == Kind::Output) == written);
        rows.filter(move |row| !is_word(row.setting))
            .flat_map(|row| self.field(row.setting).paths())
    }

    pub(super) fn starts_from_relax(&self) -> bool {
        self.field(Setting::WarmStart).paths() == [Path::new("relax")]
    }

    pub(super) fn is_random(&self) -> bool {
        self.field(Setting::Network).paths() == [Path::new("random")]
    }
}
