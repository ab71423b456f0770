//! Knowledge files: ours and Tetrad's.

mod native;
#[cfg(test)]
mod tests;
mod tetrad;

use super::text::parse_within;
use crate::knowledge::{CAUSES_ONLY_NEXT, Claim, Dialect, Entry, Knowledge, NO_EDGES_WITHIN};
use crate::run::{Control, Error, Result};
use std::path::Path;

/// Checking them against the variables cannot be stopped, and this many take about a second.
const MAX_LINES: usize = 500_000;

impl Knowledge {
    /// Reads a knowledge file, in our format or in Tetrad's.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_within(path, &Control::default())
    }

    /// The same, within a run's limits.
    pub fn read_within(path: impl AsRef<Path>, control: &Control) -> Result<Self> {
        parse_within(path.as_ref(), control, parse)
    }

    /// From the [statements](Self::statements) that a result stores. They may have come from Tetrad's
    /// format, so they get its leniency with names.
    pub(crate) fn of_statements(statements: &[String]) -> Result<Self> {
        let mut knowledge = parse(&statements.join("\n"), "the result's knowledge")?;
        for Entry { claim, written } in &mut knowledge.entries {
            if let (Claim::Tier(tier, _), Some((_, text))) = (claim, written) {
                let rest = text.strip_suffix(CAUSES_ONLY_NEXT);
                tier.causes_only_next = rest.is_some();
                tier.no_edges_within = rest.unwrap_or(text).ends_with(NO_EDGES_WITHIN);
            }
        }
        Ok(Self { file: None, dialect: Dialect::Tetrad, ..knowledge })
    }
}

fn parse(text: &str, file: &str) -> Result<Knowledge> {
    if text.lines().filter(|line| !line.trim().is_empty()).nth(MAX_LINES).is_some() {
        let advice = "use tiers, or lists such as `forbid a, b -> c, d`";
        return Err(Error::too_large(format!(
            "{file}: over the limit of {MAX_LINES} lines; {advice}"
        )));
    }
    let dialect = if tetrad::is_tetrad(text) { Dialect::Tetrad } else { Dialect::Native };
    let mut section = tetrad::Section::Opening;
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty())
    {
        let parsed = match dialect {
            Dialect::Native => native::parse_line(text),
            Dialect::Tetrad => tetrad::parse_line(text, &mut section),
        };
        let claim = parsed.map_err(|cause| Error::at_line(file, line, cause))?;
        entries.extend(claim.map(|claim| Entry { claim, written: Some((line, text.into())) }));
    }
    Ok(Knowledge { file: Some(file.into()), dialect, entries })
}
