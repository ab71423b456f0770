//! Names as a table keeps them, and as messages quote them.

use super::escape::unescape_cell;
use crate::run::{Message, quoted};
use itertools::Itertools;

/// Characters of a long name that a message keeps at each end.
const KEPT_AT_EACH_END: usize = 28;

/// A name is one line.
pub fn tidy_name(cell: &str) -> String {
    let parts = unescape_cell(cell).split(char::is_control).map(str::trim);
    parts.filter(|part| !part.is_empty()).join(" ")
}

/// As `x_lag1`.
pub fn lagged_name(name: &str, lag: usize) -> String {
    format!("{name}_lag{lag}")
}

/// A name or a cell in a message.
pub fn cited(text: &str) -> Message {
    quoted(shorten(text))
}

/// Drops the middle of a long name. A survey's questions differ at the start, their options at the end.
pub fn shorten(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= 2 * KEPT_AT_EACH_END + 3 {
        return name.into();
    }
    let (start, end) = (&letters[..KEPT_AT_EACH_END], &letters[letters.len() - KEPT_AT_EACH_END..]);
    format!("{}...{}", String::from_iter(start), String::from_iter(end))
}
