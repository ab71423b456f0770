//! Columns of cells, before any rule has been applied.

use super::cells::retain;
use super::census::Census;
use super::chains::Moment;
use crate::data::{Labels, WeightKind, Weights};
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub struct Sheet {
    pub columns: Vec<Census>,
    pub places: Places,
    pub has_header: bool,
    pub(super) described: Described,
    /// The names of the columns that a rule or the user has left out.
    pub(super) left_out: Vec<String>,
}

impl Sheet {
    pub fn new(columns: Vec<Census>, places: Places, has_header: bool) -> Self {
        Self { columns, places, has_header, described: Described::default(), left_out: Vec::new() }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.codes.len())
    }

    pub(super) fn keep_rows(&mut self, keep: &[bool]) {
        self.described.keep_rows(keep);
        let counts = self.described.counts();
        self.columns.par_iter_mut().for_each(|column| column.keep_rows(keep, counts.clone()));
        retain(self.places.kept.get_or_insert_with(|| (0..keep.len()).collect()), keep);
    }
}

/// The columns that describe the rows, row by row, while rows may still be dropped.
#[derive(Clone, Default)]
pub struct Described {
    /// As given, and not yet rescaled.
    pub weights: Option<(String, Weights)>,
    /// Whether a rule found the counts, and the user did not name them.
    pub counts_were_found: bool,
    /// The same for the subjects.
    pub subjects_were_found: bool,
    pub targets: Option<Labels>,
    pub subjects: Option<Labels>,
    /// Whether it was a result that named the subjects' column.
    pub subjects_are_inherited: bool,
    /// Empty without lags.
    pub moments: Vec<Moment>,
}

impl Described {
    fn counts(&self) -> Option<Arc<[usize]>> {
        let (_, counts) = self.weights.as_ref().filter(|(_, w)| w.kind == WeightKind::Counts)?;
        Some(counts.of_row.iter().map(|&count| count as usize).collect())
    }

    fn keep_rows(&mut self, keep: &[bool]) {
        self.weights.iter_mut().for_each(|(_, weights)| retain(&mut weights.of_row, keep));
        let labels = self.targets.iter_mut().chain(&mut self.subjects);
        labels.for_each(|labels| retain(&mut labels.of_row, keep));
        retain(&mut self.moments, keep);
    }
}

/// Where each row came from, for errors.
#[derive(Clone, Default)]
pub struct Places {
    /// A row and its line, wherever that does not follow from the row before. Empty if no file.
    lines: Vec<(usize, usize)>,
    /// Each row's first number, once some are dropped.
    kept: Option<Vec<usize>>,
}

impl Places {
    pub fn note_lines(&mut self, row: usize, first: usize, last: usize) {
        self.lines.push((row, first));
        if first < last {
            self.lines.push((row + 1, last + 1));
        }
    }

    pub fn are_lines(&self) -> bool {
        !self.lines.is_empty()
    }

    /// Such as `line 7`.
    pub fn of(&self, row: usize) -> String {
        let row = self.kept.as_ref().map_or(row, |kept| kept[row]);
        match self.lines[..self.lines.partition_point(|&(first, _)| first <= row)].last() {
            Some((first, line)) => format!("line {}", line + row - first),
            None => format!("row {}", row + 1),
        }
    }
}
