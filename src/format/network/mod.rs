//! Networks with their probability tables: BIF in and out, and Hugin in.

mod bif;
mod draft;
mod hugin;
pub(super) mod names;
#[cfg(test)]
mod tests;
pub(super) mod tokens;
mod write;

pub(super) use draft::describe_cycle;
pub use write::to_bif;

use super::text::{file_name, read_text};
use crate::network::Network;
use crate::run::{Error, Result};
use std::path::Path;
use tokens::Tokens;

/// Reads a BIF or Hugin file. The note, if any, says how its tables were understood.
pub fn read_network(path: &Path) -> Result<(Network, Option<String>)> {
    let file = file_name(path);
    let unknown = "not a BIF or Hugin network: those begin with `network` or `net`";
    parse_if_network(&read_text(path)?, &file)
        .unwrap_or_else(|| Err(Error::at_line(&file, 1, unknown)))
}

/// `None` if the text does not begin as either format does.
pub(super) fn parse_if_network(
    text: &str,
    file: &str,
) -> Option<Result<(Network, Option<String>)>> {
    let begins_with = |syntax, keywords: &[&str]| {
        let Ok(tokens) = Tokens::new(text, file, syntax) else { return false };
        let first = tokens.peek().map(|token| token.text.to_ascii_lowercase());
        first.is_some_and(|word| keywords.contains(&word.as_str())) && text.contains('{')
    };
    if begins_with(&bif::SYNTAX, &["network", "variable", "probability"]) {
        return Some(bif::parse(text, file).map(|network| (network, None)));
    }
    let keywords = ["net", "node", "discrete", "continuous", "class", "potential"];
    begins_with(&hugin::SYNTAX, &keywords).then(|| hugin::parse(text, file))
}
