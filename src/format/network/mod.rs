//! Networks with their parameters: BIF, Hugin and our JSON in and out, Gaussian JSON in, and XDSL out.

mod bif;
mod draft;
mod gaussian;
mod hugin;
pub(super) mod names;
pub mod rows;
#[cfg(test)]
mod tests;
pub(super) mod tokens;
mod write;

use crate::network::Network;
use crate::run::{Error, Result};
use tokens::Tokens;

/// `None` if the text is in none of the formats. The note, if any, says how it was understood.
pub fn parse_if_network(text: &str, file: &str) -> Option<Result<(Network, Option<String>)>> {
    let has_field = |name: &str| text.contains(&format!("\"{name}\""));
    if text.trim_start().starts_with('{') && has_field("nodes") && !has_field("format_version") {
        let own =
            || serde_json::from_str(text).map_err(|error| Error::in_file(file, error.to_string()));
        let network = if has_field("cpds") {
            gaussian::parse(text, file)
        } else {
            has_field("kind").then(own)?
        };
        return Some(network.map(|network| (network, None)));
    }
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
