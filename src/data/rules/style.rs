//! Which cells of a column are numbers.

use crate::data::amount::Amount;
use crate::data::choices::Decimal;
use crate::data::number::{grouped, plain};

/// What a stated decimal mark passes over.
pub const SIGNS: [char; 5] = ['$', '€', '£', '¥', '%'];

#[derive(Debug, Clone, Copy, Default)]
pub enum Style {
    #[default]
    Point,
    /// A semicolon file: a point or a comma marks the decimals.
    PointOrComma,
    /// A stated decimal mark: thousands may be grouped, and currency and percent signs are ignored.
    Stated(Decimal),
    /// A column that is known to hold amounts of one unit.
    Amounts(Decimal),
}

impl Style {
    pub fn parse(self, text: &str) -> Option<f64> {
        match self {
            Self::PointOrComma if text.contains(',') => plain(&text.replacen(',', ".", 1)),
            Self::Point | Self::PointOrComma => plain(text),
            Self::Stated(decimal) => grouped(text.replace(SIGNS, "").trim(), decimal),
            Self::Amounts(decimal) => Amount::of(text)?.value(decimal),
        }
    }
}

/// Whether a stated decimal mark could make a number of this.
pub fn is_formatted(text: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|&mark| Style::Stated(mark).parse(text).is_some())
}
