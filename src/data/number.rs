//! Numbers as people and spreadsheets write them.

use super::choices::Decimal;
use std::cmp::Ordering;

/// Longer whole numbers do not all have an `f64` of their own, so they stay text.
pub const EXACT_DIGITS: usize = 15;

pub fn plain(text: &str) -> Option<f64> {
    if let Some(magnitude) = text.strip_prefix('\u{2212}') {
        return plain(&format!("-{magnitude}"));
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let too_long = digits.len() > EXACT_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    // Adding zero turns -0 into 0.
    number.filter(|_| !too_long && !has_leading_zero(text)).map(|number| number + 0.0)
}

/// As `Inf` or `1e999`.
pub fn is_infinite(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_infinite) || text.trim_start_matches(['-', '+']) == "∞"
}

/// A number whose thousands may be grouped, in threes or as in India.
pub fn grouped(text: &str, decimal: Decimal) -> Option<f64> {
    let mark = if decimal == Decimal::Point { '.' } else { ',' };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> =
        whole.split([decimal.grouping(), ' ', '\u{a0}', '\u{202f}', '\'']).collect();
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.trim_start_matches(['+', '-', '\u{2212}']).len())
                && [3, 2].iter().any(|&size| middle.iter().all(|group| group.len() == size))
                && last.len() == 3
        }
        _ => true,
    };
    plain(format!("{}.{fraction}", groups.concat()).trim_end_matches('.')).filter(|_| is_grouped)
}

/// As in a code such as `01`.
pub fn has_leading_zero(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) && text.parse::<f64>().is_ok()
}

/// The shortest spelling that reads back as the same number.
pub fn spell(number: f64) -> String {
    let moderate = number == 0.0 || (1e-7..1e15).contains(&number.abs());
    if moderate { number.to_string() } else { format!("{number:e}") }
}

/// Numbers come first, by value.
pub fn by_value(a: &str, b: &str) -> Ordering {
    let value =
        |label: &str| label.parse().ok().filter(|x: &f64| x.is_finite()).unwrap_or(f64::INFINITY);
    value(a).total_cmp(&value(b)).then_with(|| a.cmp(b))
}
