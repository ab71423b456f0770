//! The lines of one shard or journal.

use super::job::are_pairs;
use super::{Job, Shard};
use crate::analysis::bootstrap::Replicate;
use crate::data::{Reading, Schema, Table};
use crate::run::{Error, Note, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const FORMAT_VERSION: u64 = 1;
/// How every such file begins, which no table or score file does.
pub const OPENING: &str = "{\"imset_shard\":";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    #[serde(rename = "imset_shard")]
    pub shard: Shard,
    pub format_version: u64,
    pub job: Job,
    /// Not part of the job: machines may know one file by different names.
    pub input: Option<Reading>,
    /// Nor are these, which the result passes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<Schema>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "note_details", alias = "notes")]
    pub notes: Vec<Note>,
}

impl Header {
    pub fn new(shard: Shard, job: Job, table: &Table) -> Self {
        let (input, schema) = (table.reading.clone(), table.schema.clone());
        let (format_version, statements, notes) = (FORMAT_VERSION, Vec::new(), Vec::new());
        Self { shard, format_version, job, input, schema, statements, notes }
    }

    /// Reads the first line of `text`.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let line = text.trim_start().lines().next().unwrap_or_default();
        if !line.starts_with(OPENING) {
            return Err(Error::in_file(file, "not a shard or a journal that imset wrote"));
        }
        let damaged = || Error::at_line(file, 1, "the header is damaged");
        let value: Value = serde_json::from_str(line).map_err(|_| damaged())?;
        if let Some(version) = value["format_version"].as_u64().filter(|&v| v > FORMAT_VERSION) {
            let cause =
                format!("format_version {version} is newer than this imset reads; upgrade it");
            return Err(Error::in_file(file, cause));
        }
        let header = serde_json::from_value::<Self>(value).ok();
        header.filter(|header| header.job.is_consistent()).ok_or_else(damaged)
    }

    /// Reads the lines of `text` after the header.
    pub fn records<R: Record>(&self, text: &str, file: &str) -> Result<Vec<R>> {
        let filled = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let records = filled.skip(1).map(|(line, number)| {
            let record = serde_json::from_str::<R>(line).ok();
            let sound = record.filter(|record| record.fits(self.job.variables.len()));
            sound.ok_or_else(|| Error::at_line(file, number, "the record is damaged"))
        });
        records.collect()
    }
}

/// One line after the header.
pub trait Record: Serialize + DeserializeOwned {
    /// What errors call it.
    const NOUN: &str;

    /// Which item of the job it holds.
    fn index(&self) -> usize;

    /// Whether it makes sense among this many variables.
    fn fits(&self, variables: usize) -> bool;
}

impl Record for Replicate {
    const NOUN: &str = "replicate";

    fn index(&self) -> usize {
        self.index
    }

    fn fits(&self, variables: usize) -> bool {
        are_pairs([&self.arrows, &self.lines, &self.missingness_edges], variables)
    }
}

pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

/// The text of a shard.
pub fn to_lines<R: Record>(header: &Header, mut records: Vec<R>) -> String {
    records.sort_by_key(R::index);
    std::iter::once(line(header)).chain(records.iter().map(line)).collect()
}
