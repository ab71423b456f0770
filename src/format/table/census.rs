//! The distinct values of a column: how often each occurs, and what kind of thing it is.

use super::cells::{Cells, NUMBER, UNLISTED};
use super::number::{Style, has_leading_zero};
use super::records::trimmed;
use super::{FEW_VALUES, ReadOptions, unescape_cell};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The name of the state of missing cells. It is also a marker, so that a saved table reads back.
pub const MISSING_LABEL: &str = "(missing)";
const MARKERS: [&str; 10] = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "?", ".", MISSING_LABEL];

pub struct Value {
    pub text: String,
    pub number: Option<f64>,
    pub missing: bool,
    pub count: usize,
}

pub struct Census {
    pub name: String,
    /// Among the cells of a row, from 0.
    pub position: usize,
    pub unnamed: bool,
    /// From a row of arities.
    pub arity: Option<usize>,
    pub values: Vec<Value>,
    /// For each row, an index into `values`, [`NUMBER`] or [`UNLISTED`].
    pub codes: Vec<u16>,
    /// The values of the [`NUMBER`] cells, in order.
    pub numbers: Vec<f64>,
    pub style: Style,
    pub tick_box: bool,
    /// Whether there was more distinct text than can be listed.
    pub overflowed: bool,
}

impl Census {
    pub fn new(
        name: &str,
        position: usize,
        cells: Cells,
        style: Style,
        options: &ReadOptions,
    ) -> Self {
        let Cells { mut codes, dictionary, numbers, .. } = cells;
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
        let mut census = Self {
            name: name.into(),
            position,
            unnamed: name.is_empty(),
            arity: None,
            values,
            codes,
            numbers,
            style,
            tick_box: false,
            overflowed: dictionary.len() >= usize::from(UNLISTED),
        };
        if !options.raw {
            census.mark_missing(options);
        }
        census.count();
        census
    }

    fn count(&mut self) {
        self.values.iter_mut().for_each(|value| value.count = 0);
        for &code in &self.codes {
            if let Some(value) = self.values.get_mut(usize::from(code)) {
                value.count += 1;
            }
        }
    }

    fn mark_missing(&mut self, options: &ReadOptions) {
        let listed = |list: &[String], text: &str| list.iter().any(|item| item.trim() == text);
        let is_sign = |text: &str| text.contains('+') && text.chars().all(|c| "+-/".contains(c));
        let has_plus = self.values.iter().any(|value| is_sign(&value.text));
        let na_numbers =
            options.na.iter().filter_map(|na| self.style.parse(na.trim())).collect_vec();
        for Value { text, number, missing, .. } in &mut self.values {
            let marker = MARKERS.contains(&text.as_str()) || (text == "-" && !has_plus);
            *missing = (marker && !listed(&options.not_na, text))
                || listed(&options.na, text)
                || number.is_some_and(|number| na_numbers.contains(&number));
        }
        if self.numbers.iter().any(|number| na_numbers.contains(number)) {
            self.move_numbers_to_missing(&na_numbers);
        }
        let identity = |value: &Value| match value.number {
            Some(number) => number.to_string(),
            None if options.ignore_case => value.text.to_lowercase(),
            None => value.text.clone(),
        };
        let answers = self.values.iter().filter(|value| !value.missing).map(identity);
        if answers.dedup().take(2).count() == 1
            && !listed(&options.na, "")
            && let Some(blank) = self.values.iter_mut().find(|v| v.missing && v.text.is_empty())
        {
            (blank.missing, self.tick_box) = (false, true);
        }
    }

    fn move_numbers_to_missing(&mut self, markers: &[f64]) {
        let missing = (self.values.len() as u16).min(UNLISTED);
        self.values.push(Value {
            text: MISSING_LABEL.into(),
            number: None,
            missing: true,
            count: 0,
        });
        self.values.truncate(UNLISTED.into());
        let spilled = self.codes.iter_mut().filter(|code| **code == NUMBER).zip(&self.numbers);
        spilled
            .filter(|(_, number)| markers.contains(number))
            .for_each(|(code, _)| *code = missing);
        self.numbers.retain(|number| !markers.contains(number));
    }

    pub fn keep_rows(&mut self, keep: &[bool]) {
        let rows = self.codes.iter().zip(keep);
        let mut spilled = rows.clone().filter(|&(&code, _)| code == NUMBER).map(|(_, &keep)| keep);
        self.numbers.retain(|_| spilled.next() == Some(true));
        self.codes = rows.filter(|&(_, &keep)| keep).map(|(&code, _)| code).collect();
        self.count();
    }

    /// `None` for a cell that is not listed.
    pub fn value_at(&self, row: usize) -> Option<&Value> {
        self.values.get(usize::from(self.codes[row]))
    }

    /// The values that occur and are not missing.
    pub fn present(&self) -> impl Iterator<Item = &Value> + Clone {
        self.values.iter().filter(|value| value.count > 0 && !value.missing)
    }

    /// Those of them that are not numbers.
    pub fn texts(&self) -> impl Iterator<Item = &Value> + Clone {
        self.present().filter(|value| value.number.is_none())
    }

    pub fn missing_cells(&self) -> usize {
        self.values.iter().filter(|value| value.missing).map(|value| value.count).sum()
    }

    pub fn is_numeric(&self) -> bool {
        self.texts().all(|value| self.tick_box && value.text.is_empty())
    }

    pub fn has_codes(&self) -> bool {
        self.texts().any(|value| has_leading_zero(&value.text))
    }

    pub fn has_many_values(&self) -> bool {
        self.present().nth(FEW_VALUES).is_some()
    }

    /// Every cell that is a number, in increasing order.
    pub fn sorted_numbers(&self) -> Vec<f64> {
        let mut numbers = self.numbers.clone();
        for value in self.present() {
            numbers.extend(value.number.into_iter().cycle().take(value.count));
        }
        numbers.sort_unstable_by(|a, b| a.partial_cmp(b).expect("numbers are finite"));
        numbers
    }

    /// Whether no two rows have the same cell, as far as the listed values tell.
    pub fn is_unique(&self) -> bool {
        self.values.iter().all(|value| value.count <= 1)
    }
}
