//! Which cells are missing.

use super::cells::{NUMBER, UNLISTED};
use super::census::{Census, Value};
use super::options::Rules;
use crate::data::column::MISSING_LABEL;
use crate::data::number::plain;
use itertools::Itertools;

const MARKERS: [&str; 11] =
    ["", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "?", ".", MISSING_LABEL];
/// The spreadsheet errors that lack the usual form, in several languages.
const ERRORS: [&str; 6] = ["#N/A", "#NV", "#N/D", "#N/B", "#Н/Д", "#GETTING_DATA"];

/// What a spreadsheet shows for a formula that has no value: `#DIV/0!`, `#NAME?`, `#WERT!`, or
/// LibreOffice's `Err:502`.
fn is_error(text: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().filter(|letter| letter.is_uppercase()).count() > 1
            && word.chars().all(|letter| letter.is_uppercase() || "/0¡¿".contains(letter))
    };
    let is_code = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    ERRORS.contains(&text)
        || text
            .strip_prefix('#')
            .and_then(|rest| rest.strip_suffix(['!', '?']))
            .is_some_and(is_word)
        || text.strip_prefix("Err:").is_some_and(is_code)
}

/// What R and pandas write for a frame's gap, where they do not leave the cell empty.
pub fn is_null(text: &str) -> bool {
    matches!(text, "NA" | "<NA>" | "NaN" | "nan" | "NaT")
}

/// What marks a missing cell in one column.
pub struct Markers<'a> {
    /// Whether the usual markers apply.
    pub usual: bool,
    pub listed: Vec<&'a str>,
    pub exempt: &'a [String],
}

impl Rules {
    /// For a column that has these missing codes of its own.
    pub(super) fn markers<'a>(&'a self, own: &'a [String]) -> Markers<'a> {
        let listed =
            self.na.iter().filter(|_| !self.raw).chain(own).map(|cell| cell.trim()).collect();
        Markers { usual: !self.raw, listed, exempt: &self.not_na }
    }
}

impl Markers<'_> {
    /// Whether the text is a marker, unless its column shows that it is a sign or a rating.
    pub fn might_be_usual(&self, text: &str) -> bool {
        let is_marker = MARKERS.contains(&text) || is_error(text) || matches!(text, "-" | "*");
        self.usual && is_marker && !self.exempt.iter().any(|item| item.trim() == text)
    }
}

impl Census {
    /// Marks the listed values, and loses nothing, so it can be done again with other markers.
    pub(super) fn mark_missing(&mut self, markers: &Markers, may_be_tick_box: bool) {
        let texts = || self.values.iter().map(|value| value.text.as_str());
        let has_plus = texts().any(|t| t.contains('+') && t.chars().all(|c| "+-/".contains(c)));
        let is_rated = texts().any(|text| text.len() > 1 && text.bytes().all(|byte| byte == b'*'));
        let star_is_tick = texts().all(|text| text == "*" || MARKERS.contains(&text));
        let (numbers, declared) = (self.listed_numbers(markers), self.levels.is_some());
        for Value { text, number, missing, .. } in &mut self.values {
            let is_answer = match text.as_str() {
                "" => false,
                _ if declared => true,
                "-" => has_plus,
                "*" => is_rated || star_is_tick,
                _ => false,
            };
            *missing = (!is_answer && markers.might_be_usual(text))
                || markers.listed.contains(&text.as_str())
                || number.is_some_and(|number| numbers.contains(&number));
        }
        self.tick_box = false;
        if may_be_tick_box
            && !declared
            && self.has_one_answer()
            && !markers.listed.contains(&"")
            && let Some(blank) =
                self.values.iter_mut().find(|v| v.missing && v.count > 0 && v.text.is_empty())
        {
            (blank.missing, self.tick_box) = (false, true);
        }
    }

    fn has_one_answer(&self) -> bool {
        let identity = |value: &Value| value.number.map_or(value.text.clone(), |x| x.to_string());
        self.present().map(identity).dedup().take(2).count() == 1
    }

    /// A frame cannot tell a blank from `NA`, so one answer and either of them is a tick box.
    pub(super) fn blank_nulls_in_tick_box(&mut self, markers: &Markers) {
        let is_blank = |v: &Value| is_null(&v.text) && !markers.listed.contains(&&*v.text);
        let gaps = self.values.iter().positions(|v| v.count > 0 && v.missing).collect_vec();
        if let Some(&first) = gaps.first()
            && gaps.iter().all(|&code| is_blank(&self.values[code]))
            && self.has_one_answer()
            && !markers.listed.contains(&"")
        {
            self.values[first].text.clear();
            self.join_values(&gaps.iter().map(|&code| (code as u16, first as u16)).collect_vec());
        }
    }

    /// Marks every missing cell for good.
    pub(super) fn settle_missing(&mut self, markers: &Markers, may_be_tick_box: bool) {
        self.mark_missing(markers, may_be_tick_box);
        let codes = self.listed_numbers(markers);
        if codes.is_empty() || !self.numbers.iter().any(|number| codes.contains(number)) {
            return;
        }
        let missing = (self.values.len() as u16).min(UNLISTED);
        self.values.push(Value {
            text: MISSING_LABEL.into(),
            number: None,
            missing: true,
            count: 0,
        });
        self.values.truncate(UNLISTED.into());
        let spilled = self.codes.iter_mut().filter(|code| **code == NUMBER).zip(&self.numbers);
        spilled.filter(|(_, number)| codes.contains(number)).for_each(|(code, _)| *code = missing);
        self.numbers.retain(|number| !codes.contains(number));
        self.count();
    }

    fn listed_numbers(&self, markers: &Markers) -> Vec<f64> {
        // A code in the columns file has a decimal point, whatever the table has.
        let parse = |code: &&str| self.style.parse(code).or_else(|| plain(code));
        markers.listed.iter().filter_map(parse).collect()
    }
}
