//! Numbers that stand for a missing cell, such as -999.

use super::census::Census;
use super::notices::Notices;
use crate::data::DecisionKind;
use crate::data::number::{plain, spell};
use crate::run::{Setting, message};
use itertools::Itertools;

/// A code of nines is missing if it is this many times the largest of the other numbers.
const FAR_BEYOND: f64 = 5.0;
/// What else codebooks use for "refused", "unknown" and "not asked". Any of them may be negative.
const OTHER_CODES: [f64; 16] = [
    77., 88., 96., 97., 98., 777., 888., 996., 997., 998., 7777., 8888., 9997., 9998., 77777.,
    99998.,
];
/// A code that fills this share of the cells needs to lie only a little apart from the others.
const SPIKE_SHARE: f64 = 0.02;
const LITTLE_APART: f64 = 0.05;

/// As 9, -99 or 999.9.
pub fn is_nines(number: f64) -> bool {
    let (cents, next) = ((number.abs() * 100.0).round(), number.abs().floor() + 1.0);
    [100.0, 10.0, 1.0].contains(&(next * 100.0 - cents))
        && cents / 100.0 == number.abs()
        && (1..=12).any(|digits| next == 10f64.powi(digits))
}

/// The codes of nines that are the column's only negative numbers or lie far beyond the others,
/// each with its count. `exempt` are cells that the user has said are data.
pub fn standing_apart(column: &Census, exempt: &[String]) -> Vec<(f64, usize)> {
    let ends = column.range();
    if !is_nines(ends.0) && !is_nines(ends.1) {
        return Vec::new();
    }
    let nines = column.counted_numbers().filter(|&(x, _)| is_nines(x) && !is_exempt(x, exempt));
    let nines = nines.map(|(code, count)| (code.to_bits(), count)).into_grouping_map().sum();
    let mut codes = nines.into_iter().map(|(bits, n)| (f64::from_bits(bits), n)).collect_vec();
    codes.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A candidate that does not stand apart becomes one of the others, for the rest to lie beyond.
    loop {
        let is_other = |number: &f64| codes.iter().all(|(code, _)| code != number);
        let others = column.counted_numbers().map(|(number, _)| number).filter(is_other);
        let ends = others.minmax().into_option();
        let listed = column.present().filter_map(|value| value.number).filter(is_other);
        let (nine, other): (Vec<_>, Vec<_>) =
            listed.filter(|&x| x != 0.0).partition(|&x| spell(x).ends_with('9'));
        let are_prices = nine.len() > other.len();
        let is_apart = |&&(code, _): &&(f64, usize)| match ends {
            None => code < 0.0 && !column.is_numeric(),
            Some((low, _)) if code < 0.0 && low >= 0.0 => true,
            Some((low, high)) => {
                low < high && !are_prices && code.abs() >= FAR_BEYOND * low.abs().max(high.abs())
            }
        };
        let apart = codes.iter().filter(is_apart).copied().collect_vec();
        if apart.len() == codes.len() {
            return codes;
        }
        codes = apart;
    }
}

fn is_exempt(number: f64, exempt: &[String]) -> bool {
    exempt.iter().any(|cell| plain(cell.trim()) == Some(number))
}

pub fn tell_of_missing(column: &Census, notices: &mut Notices) {
    let codes = column.missing_codes.join(",");
    let message = message!("holds {codes}, far from its other values: read as missing");
    let remedy = message!("{} keeps it as data", Setting::NotNa.to(codes));
    notices.about(DecisionKind::CodedMissing, &column.name, message.advise(remedy));
}

/// Warns of a code that stays data, because it may be a top code or a true value.
pub fn warn_of_doubtful(column: &Census, exempt: &[String], notices: &mut Notices) {
    // Among a few states, -1 or 7 is as likely as any other.
    let is_many = column.has_many_values();
    let is_code = |x: f64| {
        let is_small = x.fract() == 0.0 && (-9.0..0.0).contains(&x);
        let is_listed = is_nines(x) && x.abs() > 10.0 || OTHER_CODES.contains(&x.abs()) || is_small;
        (if is_many { is_listed } else { is_nines(x) }) && !is_exempt(x, exempt)
    };
    let ends = column.range();
    if !is_code(ends.0) && !is_code(ends.1) {
        return;
    }
    let others = column.counted_numbers().map(|(number, _)| number).filter(|&x| !is_code(x));
    let Some((low, high)) = others.minmax().into_option().filter(|(low, high)| low < high) else {
        return;
    };
    let cells = column.counted_numbers().map(|(_, count)| count).sum::<usize>() as f64;
    let mut suspects = Vec::new();
    for is_below in [true, false] {
        let distance = |number: f64| if is_below { low - number } else { number - high };
        let outside = column.counted_numbers().filter(|&(number, _)| distance(number) > 0.0);
        let count = outside.clone().map(|(_, count)| count).sum::<usize>() as f64;
        let codes =
            outside.map(|(number, _)| number).sorted_by(f64::total_cmp).dedup().collect_vec();
        let Some(gap) = codes.iter().map(|&code| distance(code)).reduce(f64::min) else { continue };
        let range = high - low;
        let is_frequent = is_many && count >= 3.0 && count >= SPIKE_SHARE * cells;
        let is_far = gap > 2.0 * range || count > 1.0 && gap > range / 2.0;
        let is_spike = is_frequent && gap > 1.0 && gap > LITTLE_APART * range;
        let is_heaped = is_frequent && count / codes.len() as f64 > 3.0 * cells / range;
        let is_lone_negative =
            codes[0] < 0.0 && low >= 0.0 && (count > 1.0 && gap > 1.0 || is_heaped);
        if is_far && (is_many || gap > 1.0) || is_spike || is_lone_negative {
            suspects.extend(codes.into_iter().map(spell));
        }
    }
    if !suspects.is_empty() {
        let (codes, low, high) = (suspects.join(", "), spell(low), spell(high));
        let key = serde_json::Value::from(column.name.as_str());
        let message = message!("runs from {low} to {high} but also holds {codes}, read as data");
        let remedy = message!(
            "if that means missing, give {}, or for this column alone put \
             `columns.{key}.missing = [{codes}]` in a {} file",
            Setting::Na.to(suspects.join(",")),
            Setting::Columns
        );
        notices.about(DecisionKind::MissingCode, &column.name, message.advise(remedy));
    }
}
