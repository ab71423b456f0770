//! A column as it arrives, with each cell in two bytes.

use super::limits::MAX_STATES;
use super::options::Rules;
use super::style::{SIGNS, Style};
use crate::data::Columns;
use crate::data::amount::Amount;
use crate::data::number::spell;
use crate::graph::composed;
use rustc_hash::FxHashMap;

/// The code of a cell whose value is the next of [`Cells::numbers`].
pub const NUMBER: u16 = u16::MAX;
/// The code of text that came after the dictionary was full.
pub const UNLISTED: u16 = u16::MAX - 1;
/// Spellings to list in a column that is likely to stay numbers: enough to see what it is.
const SAMPLE_VALUES: usize = 64;
/// An entry of the dictionary, and later of the census, without its text.
const BYTES_PER_VALUE: usize = 160;

pub struct Cells {
    /// For each row, an index into the dictionary, [`NUMBER`] or [`UNLISTED`].
    pub(super) codes: Vec<u16>,
    pub(super) dictionary: FxHashMap<Box<[u8]>, u16>,
    /// Numbers go here, and lose their spelling, once the dictionary has `listed` entries.
    pub(super) numbers: Vec<f64>,
    /// The [`UNLISTED`] cells, kept only in a column of amounts or one that describes the rows.
    pub(super) unlisted: Option<Vec<String>>,
    pub(super) style: Style,
    /// Which of `.` and `,` those numbers were written with.
    pub(super) spilled_marks: String,
    /// The currency and percent signs seen, each of which has a cell in the dictionary.
    signs: String,
    listed: usize,
    text_bytes: usize,
    /// The codes of cells of one ASCII character, which need no hashing.
    by_byte: [u16; 128],
}

impl Cells {
    pub fn new(name: &str, style: Style, rules: &Rules) -> Self {
        // Row names are known by never repeating, and a guessed decimal mark by the spellings.
        let is_plain = !name.is_empty() && !matches!(style, Style::PointOrComma);
        let stays_numbers = rules.measure == Columns::Measurements
            || rules.measure != Columns::States && !rules.raw;
        let roles =
            [&rules.roles.cluster, &rules.earlier_cluster, &rules.roles.interventions, &rules.time];
        let parts = rules.copied.iter().flat_map(|list| list.split(','));
        let wholes = roles.into_iter().flatten().chain(&rules.copied);
        let mut labelling = wholes.map(String::as_str).chain(parts);
        let is_labels = labelling.any(|role| composed(role.trim()) == composed(name));
        let listed = match is_labels {
            // Subjects `1.1` and `1.10` are two.
            true => usize::MAX,
            false if is_plain && stays_numbers => SAMPLE_VALUES,
            false => MAX_STATES,
        };
        Self { unlisted: is_labels.then(Vec::new), ..Self::listing(listed, style) }
    }

    pub(super) fn listing(listed: usize, style: Style) -> Self {
        Self {
            codes: Vec::new(),
            dictionary: FxHashMap::default(),
            numbers: Vec::new(),
            unlisted: None,
            style,
            spilled_marks: String::new(),
            signs: String::new(),
            listed,
            text_bytes: 0,
            by_byte: [UNLISTED; 128],
        }
    }

    /// `cell` is UTF-8.
    #[inline]
    pub fn push(&mut self, cell: &[u8]) {
        let code = match *cell {
            [byte] if self.by_byte[usize::from(byte & 127)] != UNLISTED => {
                self.by_byte[usize::from(byte & 127)]
            }
            _ => self.look_up(cell),
        };
        self.codes.push(code);
    }

    /// Keeps the spelling, even of a number.
    pub fn push_text(&mut self, cell: &str) {
        let code = self.list(cell.as_bytes());
        self.codes.push(code);
    }

    /// As if each were pushed as text, but only the first few distinct ones are spelled. NaN is blank.
    pub fn push_numbers(&mut self, numbers: &[f64]) {
        let mut known = FxHashMap::default();
        for &number in numbers {
            let code = if known.len() > SAMPLE_VALUES && number.is_finite() {
                self.numbers.push(number + 0.0);
                NUMBER
            } else if number.is_nan() {
                self.look_up(b"")
            } else if number.is_finite() {
                let spelled = || self.list(spell(number + 0.0).as_bytes());
                *known.entry(number.to_bits()).or_insert_with(spelled)
            } else {
                self.list(number.to_string().as_bytes())
            };
            self.codes.push(code);
        }
    }

    /// Roughly what the column takes now, or will once it is counted.
    pub fn bytes(&self) -> usize {
        let listed = self.dictionary.len() * BYTES_PER_VALUE + 2 * self.text_bytes;
        size_of_val(&self.codes[..]) + size_of_val(&self.numbers[..]) + listed
    }

    fn look_up(&mut self, cell: &[u8]) -> u16 {
        if self.dictionary.len() > self.listed
            && let Some(number) = self.style.parse(trimmed(cell))
            && !self.has_new_sign(cell)
        {
            for &byte in cell {
                if matches!(byte, b'.' | b',') && !self.spilled_marks.as_bytes().contains(&byte) {
                    self.spilled_marks.push(byte.into());
                }
            }
            self.numbers.push(number);
            return NUMBER;
        }
        self.list(cell)
    }

    fn has_new_sign(&mut self, cell: &[u8]) -> bool {
        if !matches!(self.style, Style::Stated(_)) {
            return false;
        }
        let sign = trimmed(cell).matches(SIGNS).find(|&sign| !self.signs.contains(sign));
        sign.inspect(|sign| self.signs += sign).is_some()
    }

    fn list(&mut self, cell: &[u8]) -> u16 {
        if let Some(&code) = self.dictionary.get(cell) {
            return code;
        }
        let code = self.dictionary.len() as u16;
        if code < UNLISTED {
            self.text_bytes += cell.len();
            self.dictionary.insert(cell.into(), code);
            if let [byte] = *cell {
                self.by_byte[usize::from(byte & 127)] = code;
            }
            if code + 1 == UNLISTED && self.unlisted.is_none() {
                let amounts =
                    self.dictionary.keys().filter(|cell| Amount::of(trimmed(cell)).is_some());
                self.unlisted = (2 * amounts.count() > self.dictionary.len()).then(Vec::new);
            }
        } else if let Some(unlisted) = &mut self.unlisted {
            self.text_bytes += cell.len() + size_of::<String>();
            unlisted.push(trimmed(cell).into());
        }
        code
    }
}

pub fn trimmed(cell: &[u8]) -> &str {
    str::from_utf8(cell).expect("text is split at ASCII bytes").trim()
}

pub fn retain<T>(by_row: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    by_row.retain(|_| keep.next() == Some(&true));
}
