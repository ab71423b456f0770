//! How far a measurement's cells may have been rounded, as their digits show.

use itertools::Itertools;

/// A column of no more values than this is taken as exact, like one of whole numbers.
const FEW_VALUES: usize = 20;
/// With this many digits, a double is not rounded.
const ALL_DIGITS: i32 = 15;

/// Programs print a fixed number of decimals or of digits, and drop the zeros at the end.
#[derive(Debug, Clone, Copy)]
pub struct Rounding {
    decimals: i32,
    digits: i32,
    is_single_precision: bool,
}

impl Rounding {
    /// `None` for an exact column. Fewer `rows` show no more digits, so they can only overstate it.
    pub fn of(values: &[f64], rows: &[usize]) -> Option<Self> {
        let filled = || values.iter().filter(|value| value.is_finite());
        if filled().all(|value| value.fract() == 0.0) {
            return None;
        }
        filled().map(|value| value.to_bits()).unique().nth(FEW_VALUES)?;
        let cells = || rows.iter().map(|&row| values[row]).filter(|v| v.is_finite() && *v != 0.0);
        let is_single_precision = cells().all(|value| f64::from(value as f32) == value);
        let mut found = Self { decimals: 0, digits: 1, is_single_precision };
        for value in cells() {
            if found.digits < ALL_DIGITS && !found.prints(value) {
                let text = format!("{:e}", value.abs());
                let (mantissa, exponent) = text.split_once('e')?;
                let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
                found.decimals = found.decimals.max(digits - 1 - exponent.parse::<i32>().ok()?);
                found.digits = found.digits.max(digits);
            }
        }
        Some(found)
    }

    /// What the cell's last digit is worth.
    pub fn unit(self, value: f64) -> f64 {
        let stored = if self.is_single_precision { f64::from(f32::EPSILON) } else { 0.0 };
        let printed = if self.digits < ALL_DIGITS { self.printed_unit(value) } else { 0.0 };
        printed.max(stored * value.abs())
    }

    fn printed_unit(self, value: f64) -> f64 {
        let last_digit =
            (value.abs().log10().floor() as i32).saturating_add(1).saturating_sub(self.digits);
        10f64.powi(last_digit.max(-self.decimals))
    }

    fn prints(self, value: f64) -> bool {
        let steps = value / self.printed_unit(value);
        (steps - steps.round()).abs() <= 4.0 * f64::EPSILON * steps.abs()
    }
}
