//! Columns in memory, which go through the same rules as those of a file.

use super::Watch;
use super::names::{shorten, tidy_name};
use super::number::EXACT_DIGITS;
use super::rules::{Cells, Census, MAX_COLUMNS, MAX_STATES, Places, Rules, Sheet, Style};
use crate::run::Result;
use rayon::prelude::*;

/// One column of a data frame. A gap is read as an empty cell of a file is.
#[derive(Debug, Clone)]
pub struct Series {
    name: String,
    contents: Contents,
}

#[derive(Debug, Clone)]
enum Contents {
    /// All the cells in a row, and where each ends.
    Text {
        joined: String,
        ends: Vec<usize>,
    },
    Numbers(Vec<f64>),
    Categories {
        levels: Vec<String>,
        codes: Vec<Option<usize>>,
        is_ordered: bool,
    },
    Unreadable {
        rows: usize,
        holds: String,
    },
}

impl Series {
    /// Text, which is read as a file's cells are: `NA` is missing, and `1.5` is a number.
    pub fn text<S: AsRef<str>>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = Option<S>>,
    ) -> Self {
        let mut joined = String::new();
        let append = |cell: Option<S>| {
            joined += cell.as_ref().map_or("", S::as_ref);
            joined.len()
        };
        let ends = cells.into_iter().map(append).collect();
        Self { name: name.into(), contents: Contents::Text { joined, ends } }
    }

    /// Floats, with NaN for a gap.
    pub fn numbers(name: impl Into<String>, cells: impl IntoIterator<Item = f64>) -> Self {
        Self { name: name.into(), contents: Contents::Numbers(cells.into_iter().collect()) }
    }

    /// Whole numbers. Those of over 15 digits are codes, and stay distinct.
    pub fn integers(name: impl Into<String>, cells: impl IntoIterator<Item = Option<i64>>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        if cells.iter().flatten().all(|&cell| cell.unsigned_abs() < 10u64.pow(EXACT_DIGITS as u32))
        {
            Self::numbers(name, cells.iter().map(|cell| cell.map_or(f64::NAN, |cell| cell as f64)))
        } else {
            Self::text(name, cells.iter().map(|cell| cell.map(|cell| cell.to_string())))
        }
    }

    /// Truth values, as the states `FALSE` and `TRUE`. New rows may spell them in any case.
    pub fn booleans(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = Option<bool>>,
    ) -> Self {
        let spelled = |truth| if truth { "TRUE" } else { "FALSE" };
        Self::text(name, cells.into_iter().map(|cell| cell.map(spelled)))
    }

    /// A factor: each cell is a place among `levels`, from 0. It is discrete, and keeps their order
    /// and those that never occur.
    pub fn categories(
        name: impl Into<String>,
        levels: impl IntoIterator<Item = impl Into<String>>,
        cells: impl IntoIterator<Item = Option<usize>>,
    ) -> Self {
        let (levels, codes) =
            (levels.into_iter().map(Into::into).collect(), cells.into_iter().collect());
        Self {
            name: name.into(),
            contents: Contents::Categories { levels, codes, is_ordered: false },
        }
    }

    /// Says whether a factor's levels rise in order. `auto` then scores it by their ranks.
    pub fn ordered(mut self, ordered: bool) -> Self {
        if let Contents::Categories { is_ordered, .. } = &mut self.contents {
            *is_ordered = ordered;
        }
        self
    }

    /// A column of a type that has no reading, such as lists. It is an error unless it is left out.
    pub fn unreadable(name: impl Into<String>, rows: usize, holds: impl Into<String>) -> Self {
        Self { name: name.into(), contents: Contents::Unreadable { rows, holds: holds.into() } }
    }

    fn rows(&self) -> usize {
        match &self.contents {
            Contents::Text { ends, .. } => ends.len(),
            Contents::Numbers(numbers) => numbers.len(),
            Contents::Categories { codes, .. } => codes.len(),
            Contents::Unreadable { rows, .. } => *rows,
        }
    }

    fn census(self, position: usize, rules: &Rules, watch: &Watch) -> Result<Census> {
        watch.check()?;
        let name = tidy_name(&self.name);
        let stated = rules.decimal.filter(|_| matches!(self.contents, Contents::Text { .. }));
        let mut cells = Cells::new(&name, stated.map_or(Style::Point, Style::Stated), rules);
        let (mut unreadable, mut declared) = (None, None);
        let is_ordered = matches!(self.contents, Contents::Categories { is_ordered: true, .. });
        match self.contents {
            Contents::Text { joined, ends } => {
                let starts = std::iter::once(0).chain(ends.iter().copied());
                starts
                    .zip(&ends)
                    .for_each(|(start, &end)| cells.push(&joined.as_bytes()[start..end]));
            }
            Contents::Numbers(numbers) => cells.push_numbers(&numbers),
            Contents::Unreadable { rows, holds } => {
                (0..rows).for_each(|_| cells.push(b""));
                unreadable = Some(holds);
            }
            Contents::Categories { levels, codes, .. } => {
                for (row, code) in codes.into_iter().enumerate() {
                    let level = code.map_or(Some(""), |code| levels.get(code).map(String::as_str));
                    let fault = || {
                        format!("row {}: `{}` has a code with no level", row + 1, shorten(&name))
                    };
                    cells.push_text(level.ok_or_else(|| watch.error(fault()))?);
                }
                // Past the limit they can only be an identifier, or an error, as text is.
                declared = (levels.len() <= MAX_STATES).then_some(levels);
            }
        }
        let mut census = Census::new(&name, position, cells, rules);
        census.is_ordered = is_ordered && declared.is_some();
        (census.unreadable, census.levels) = (unreadable, declared);
        Ok(census)
    }
}

pub fn sheet_of(
    series: Vec<Series>,
    fewest_rows: usize,
    rules: &Rules,
    watch: &Watch,
) -> Result<Sheet> {
    let Some(first) = series.first() else { return Err(watch.error("there are no columns")) };
    let rows = first.rows();
    if let Some(other) = series.iter().find(|other| other.rows() != rows) {
        let (this, that) = (shorten(&other.name), shorten(&first.name));
        return Err(
            watch.error(format!("`{this}` has {} rows, but `{that}` has {rows}", other.rows()))
        );
    } else if rows < fewest_rows {
        let found = if rows == 0 { "no rows" } else { "only one row" };
        let needed = if fewest_rows > 1 { "; at least two are needed" } else { "" };
        return Err(watch.error(format!("{found} of data{needed}")));
    } else if series.len() > MAX_COLUMNS {
        let count = series.len();
        return Err(watch
            .too_large(format!("{count} columns, over the limit of {MAX_COLUMNS}; keep fewer")));
    }
    let counted = series
        .into_par_iter()
        .enumerate()
        .map(|(place, series)| series.census(place, rules, watch));
    let columns = counted.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
    Ok(Sheet::new(columns, Places::default(), true))
}
