//! The distinct values of a column: how often each occurs, and what kind of thing it is.

use super::cells::{Cells, NUMBER, UNLISTED, retain, trimmed};
use super::limits::{FEW_VALUES, MAX_STATES, STRAY_SHARE, STRAY_VALUES};
use super::options::Rules;
use super::style::Style;
use crate::data::Watch;
use crate::data::escape::unescape_cell;
use crate::data::names::cited;
use crate::data::number::{has_leading_zero, spell};
use crate::run::{Error, ErrorKind, Message, Result, Setting, message};
use itertools::{Either, Itertools};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Stands for text that was not kept.
const LOST: &str = "…";
/// A value seen once is surprising only where the others occur about this often.
const USUAL_REPEATS: usize = 3;
/// With fewer rows, any row may be the only one of its kind.
const ENOUGH_ROWS: usize = 6;

#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub number: Option<f64>,
    pub missing: bool,
    /// In the expanded table, if rows have counts.
    pub count: usize,
}

/// One row's cell. A number that is not listed has no text.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub number: Option<f64>,
    pub is_missing: bool,
    /// Whether no other row has it, as far as the listed values tell.
    pub is_lone: bool,
}

impl Cell<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && self.number.is_none()
    }
}

#[derive(Clone, Default)]
pub struct Census {
    pub name: String,
    /// Among the cells of a row, from 0.
    pub position: usize,
    pub unnamed: bool,
    /// From a row of arities.
    pub arity: Option<usize>,
    /// From a row of questions.
    pub label: Option<String>,
    /// A category's states, in their order.
    pub levels: Option<Vec<String>>,
    /// Whether those rise, as ranks do.
    pub is_ordered: bool,
    /// What it holds, if it came from memory in a type that has no reading.
    pub unreadable: Option<String>,
    /// The numbers that a rule has found to mean missing.
    pub missing_codes: Vec<String>,
    /// Whether it stands in for a column that new rows lack.
    pub is_absent: bool,
    pub values: Vec<Value>,
    /// For each row, an index into `values`, [`NUMBER`] or [`UNLISTED`].
    pub codes: Vec<u16>,
    /// The values of the [`NUMBER`] cells, in order.
    pub(super) numbers: Vec<f64>,
    /// Which of `.` and `,` those were written with.
    pub(super) spilled_marks: String,
    /// The text of the [`UNLISTED`] cells, if it was kept.
    pub(super) unlisted: Vec<String>,
    /// How many equal rows each row stands for.
    pub(super) counts: Option<Arc<[usize]>>,
    pub style: Style,
    pub tick_box: bool,
    /// Whether there was more distinct text than can be listed.
    pub overflowed: bool,
}

impl Census {
    pub fn new(name: &str, position: usize, cells: Cells, rules: &Rules) -> Self {
        let mut census =
            Self { name: name.into(), position, unnamed: name.is_empty(), ..Self::default() };
        census.fill(cells);
        census.mark_missing(&rules.markers(&[]), true);
        census
    }

    fn fill(&mut self, cells: Cells) {
        let Cells { mut codes, dictionary, numbers, unlisted, style, spilled_marks, .. } = cells;
        let (mut values, mut by_text) = (Vec::new(), FxHashMap::default());
        let mut recode = vec![0; dictionary.len()];
        for (cell, &code) in dictionary.iter().sorted_unstable_by_key(|&(_, &code)| code) {
            let text = unescape_cell(trimmed(cell));
            recode[usize::from(code)] = *by_text.entry(text).or_insert_with(|| {
                let number = style.parse(text);
                values.push(Value { text: text.into(), number, missing: false, count: 0 });
                values.len() as u16 - 1
            });
        }
        if values.len() < recode.len() {
            for code in codes.iter_mut().filter(|code| **code < UNLISTED) {
                *code = recode[usize::from(*code)];
            }
        }
        (self.values, self.codes, self.numbers, self.style) = (values, codes, numbers, style);
        (self.unlisted, self.spilled_marks) = (unlisted.unwrap_or_default(), spilled_marks);
        self.overflowed = dictionary.len() >= usize::from(UNLISTED);
        self.count();
    }

    /// Reads the same cells in another style. None is then marked as missing.
    pub(super) fn reread(&mut self, style: Style) {
        let mut cells = Cells::listing(MAX_STATES, style);
        let (mut numbers, mut unlisted) = (self.numbers.iter(), self.unlisted.iter());
        for &code in &self.codes {
            match code {
                NUMBER => {
                    cells.codes.push(NUMBER);
                    cells.numbers.extend(numbers.next());
                }
                UNLISTED => cells
                    .push(unescape_cell(unlisted.next().map_or(LOST, String::as_str)).as_bytes()),
                _ => cells.push(self.values[usize::from(code)].text.as_bytes()),
            }
        }
        self.fill(cells);
    }

    /// Gives the cells of the first value of each pair to the second.
    pub(super) fn join_values(&mut self, pairs: &[(u16, u16)]) {
        let mut recode = (0..self.values.len() as u16).collect_vec();
        pairs.iter().for_each(|&(from, to)| recode[usize::from(from)] = to);
        for code in self.codes.iter_mut().filter(|code| **code < UNLISTED) {
            *code = recode[usize::from(*code)];
        }
        self.count();
    }

    /// Keeps the first rows, and forgets the values and levels that only the others had.
    pub(super) fn truncate(&mut self, rows: usize) {
        let after = |kind| self.codes[rows..].iter().filter(|&&code| code == kind).count();
        self.numbers.truncate(self.numbers.len() - after(NUMBER));
        self.unlisted.truncate(self.unlisted.len().saturating_sub(after(UNLISTED)));
        self.codes.truncate(rows);
        self.count();
        // Values are listed in the order in which they first occur.
        while let Some(gone) = self.values.pop_if(|value| value.count == 0) {
            self.levels
                .iter_mut()
                .for_each(|levels| levels.retain(|level| level.trim() != gone.text));
        }
    }

    /// It takes time in proportion to the rows below.
    pub(super) fn cell_near_end(&self, row: usize) -> Cell<'_> {
        let code = self.codes[row];
        let from_end = || self.codes[row..].iter().filter(|&&other| other == code).count() - 1;
        let (text, number) = match self.value_at(row) {
            Some(Value { text, number, missing, count }) => {
                let is_missing = *missing || text.is_empty();
                return Cell { text, number: *number, is_missing, is_lone: *count == 1 };
            }
            None if code == NUMBER => ("", self.numbers.iter().nth_back(from_end()).copied()),
            None => (self.unlisted.iter().nth_back(from_end()).map_or(LOST, String::as_str), None),
        };
        Cell { text, number, is_missing: false, is_lone: true }
    }

    /// Whether the row's cell occurs nowhere else; `None` unless the others repeat a few values.
    pub fn is_unlike_the_rest(&self, row: usize) -> Option<bool> {
        let (others, rows) = (self.values.len().saturating_sub(1), self.codes.len());
        let tells = others <= FEW_VALUES && rows >= ENOUGH_ROWS.max(others * USUAL_REPEATS);
        tells.then(|| self.value_at(row).is_some_and(|value| value.count == 1))
    }

    pub(super) fn count(&mut self) {
        self.values.iter_mut().for_each(|value| value.count = 0);
        for (row, &code) in self.codes.iter().enumerate() {
            if let Some(value) = self.values.get_mut(usize::from(code)) {
                value.count += self.counts.as_ref().map_or(1, |counts| counts[row]);
            }
        }
    }

    /// `counts` are those of the rows that stay.
    pub(super) fn keep_rows(&mut self, keep: &[bool], counts: Option<Arc<[usize]>>) {
        let among = |kind| {
            let rows = self.codes.iter().zip(keep).filter(|&(&code, _)| code == kind);
            rows.map(|(_, &keep)| keep).collect_vec()
        };
        retain(&mut self.numbers, &among(NUMBER));
        retain(&mut self.unlisted, &among(UNLISTED));
        retain(&mut self.codes, keep);
        self.counts = counts;
        self.count();
    }

    /// Lists every number as a value, for a column of states. False if they are too many.
    pub(super) fn list_numbers(&mut self) -> bool {
        if !self.numbers.is_empty() {
            let listed = self
                .values
                .iter()
                .zip(0..)
                .filter_map(|(v, code)| Some((v.number?.to_bits(), code)));
            let mut known: FxHashMap<u64, u16> = listed.collect();
            let spilled = self.codes.iter_mut().filter(|code| **code == NUMBER);
            for (code, number) in spilled.zip(std::mem::take(&mut self.numbers)) {
                if self.values.len() > MAX_STATES {
                    return false;
                }
                *code = *known.entry(number.to_bits()).or_insert_with(|| {
                    let (text, number) = (spell(number), Some(number));
                    self.values.push(Value { text, number, missing: false, count: 0 });
                    self.values.len() as u16 - 1
                });
            }
            self.count();
        }
        self.values.len() <= MAX_STATES && !self.overflowed
    }

    /// Each row's number, or NaN. The census keeps only its listed values.
    pub(super) fn take_numbers(&mut self) -> Vec<f64> {
        let mut numbers = std::mem::take(&mut self.numbers);
        let mut spilled = numbers.len();
        // From the end, and in place: a measurement is most of the memory that reading takes.
        numbers.resize(self.codes.len(), 0.0);
        for (row, &code) in self.codes.iter().enumerate().rev() {
            numbers[row] = if code == NUMBER {
                spilled -= 1;
                numbers[spilled]
            } else {
                let value = self.value_at(row).filter(|value| !value.missing);
                value.and_then(|value| value.number).unwrap_or(f64::NAN)
            };
        }
        numbers
    }

    /// Each row's number, whether or not it is marked as missing.
    pub(super) fn numbers_by_row(&self) -> impl Iterator<Item = Option<f64>> {
        self.numbers_in(self.style)
    }

    /// The same, were the text read in this style.
    pub(super) fn numbers_in(&self, style: Style) -> impl Iterator<Item = Option<f64>> {
        let listed = self.values.iter().map(|value| style.parse(&value.text)).collect_vec();
        let (mut spilled, mut unlisted) = (self.numbers.iter().copied(), self.unlisted.iter());
        self.codes.iter().map(move |&code| match code {
            NUMBER => spilled.next(),
            UNLISTED => style.parse(unlisted.next()?),
            _ => listed[usize::from(code)],
        })
    }

    /// The numbers that are not missing, with their counts. One may come more than once.
    pub(super) fn counted_numbers(&self) -> impl Iterator<Item = (f64, usize)> + Clone {
        let counts = match &self.counts {
            None => Either::Left(std::iter::repeat(1)),
            Some(counts) => {
                let rows = self.codes.iter().zip(counts.iter());
                Either::Right(rows.filter(|&(&code, _)| code == NUMBER).map(|(_, &count)| count))
            }
        };
        let listed = self.present().filter_map(|value| Some((value.number?, value.count)));
        listed.chain(self.numbers.iter().copied().zip(counts))
    }

    /// The least and the greatest of those.
    pub(super) fn range(&self) -> (f64, f64) {
        let widen = |(low, high): (f64, f64), (number, _)| (low.min(number), high.max(number));
        self.counted_numbers().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
    }

    /// `None` for a cell that is not listed.
    pub fn value_at(&self, row: usize) -> Option<&Value> {
        self.values.get(usize::from(self.codes[row]))
    }

    /// The first row whose cell is listed and passes the test.
    pub(super) fn find_row(&self, test: impl Fn(&Value) -> bool) -> Option<(usize, &Value)> {
        let mut rows = (0..self.codes.len()).filter_map(|row| Some((row, self.value_at(row)?)));
        self.values.iter().any(&test).then(|| rows.find(|(_, value)| test(value)))?
    }

    /// The values that occur and are not missing.
    pub fn present(&self) -> impl Iterator<Item = &Value> + Clone {
        self.values.iter().filter(|value| value.count > 0 && !value.missing)
    }

    /// Those of them that are not numbers.
    pub fn texts(&self) -> impl Iterator<Item = &Value> + Clone {
        self.present().filter(|value| value.number.is_none())
    }

    /// Whether these values are too few to say what the column is.
    pub(super) fn are_stray<'a>(&self, odd: impl Iterator<Item = &'a Value> + Clone) -> bool {
        let cells: usize = odd.clone().map(|value| value.count).sum();
        let rows = self.counts.as_ref().map_or(self.codes.len(), |counts| counts.iter().sum());
        let others = rows - self.missing_cells() - cells;
        odd.count() <= STRAY_VALUES
            || !self.overflowed && cells as f64 <= STRAY_SHARE * others as f64
    }

    /// How many listed values occur, missing ones included.
    pub(super) fn distinct(&self) -> usize {
        self.values.iter().filter(|value| value.count > 0).count()
    }

    pub fn missing_cells(&self) -> usize {
        self.values.iter().filter(|value| value.missing).map(|value| value.count).sum()
    }

    pub(super) fn is_all_gaps(&self) -> bool {
        self.numbers.is_empty() && self.present().next().is_none()
    }

    pub fn is_numeric(&self) -> bool {
        self.texts().all(|value| self.tick_box && value.text.is_empty())
    }

    pub(super) fn is_whole(&self) -> bool {
        self.counted_numbers().all(|(number, _)| number.fract() == 0.0)
    }

    pub(super) fn has_codes(&self) -> bool {
        self.texts().any(|value| has_leading_zero(&value.text))
    }

    pub fn has_many_values(&self) -> bool {
        self.present().nth(FEW_VALUES).is_some()
            || !self.numbers.is_empty() && self.has_many_numbers()
    }

    pub(super) fn has_many_numbers(&self) -> bool {
        self.counted_numbers().unique_by(|(number, _)| number.to_bits()).nth(FEW_VALUES).is_some()
    }

    /// Whether no two rows have the same cell, as far as the listed values tell.
    pub fn is_unique(&self) -> bool {
        let mut seen = FxHashSet::default();
        self.codes.iter().all(|&code| code >= UNLISTED || seen.insert(code))
    }

    /// A sentence with this column as its subject.
    pub(super) fn about(&self, predicate: impl Into<Message>) -> Message {
        message!("{} {}", cited(&self.name), predicate)
    }

    pub(super) fn check_readable(&self, watch: &Watch) -> Result<()> {
        let Some(holds) = &self.unreadable else { return Ok(()) };
        let cause = message!(
            "column {} holds {holds}: convert it to text or numbers, or leave it out with {}",
            cited(&self.name),
            Setting::Exclude
        );
        Err(Error::with_message(ErrorKind::Mistyped, cause).about(&watch.file))
    }
}
