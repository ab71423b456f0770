//! Tetrad's format: `/knowledge`, then sections of tiers, forbidden arcs and required arcs.

use super::{Claims, Tier, suggestion};
use crate::knowledge::Statement;
use crate::run::Result;
use itertools::Itertools;

const SECTIONS: [&str; 3] = ["addtemporal", "forbiddirect", "requiredirect"];

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub fn is_tetrad(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    let first = first.unwrap_or_default().to_lowercase();
    first == "/knowledge" || SECTIONS.contains(&first.as_str())
}

pub fn read(lines: &[(usize, &str)], claims: &mut Claims) -> Result<()> {
    let mut section = "";
    for &(line, text) in lines.iter().filter(|(_, text)| !is_comment(text)) {
        let keyword = text.to_lowercase().replace("requireddirect", "requiredirect");
        if let Some(next) = SECTIONS.into_iter().chain(["/knowledge"]).find(|&s| s == keyword) {
            section = next;
            continue;
        }
        let words = text.split_whitespace().collect_vec();
        match (section, &words[..]) {
            ("addtemporal", [label, members @ ..]) => {
                let rank = label.trim_end_matches(['*', '-']).parse();
                let rank =
                    rank.map_err(|_| claims.error(line, "expected a tier, such as `1 age sex`"))?;
                let members = known(line, members, claims);
                let (no_edges_within, causes_only_next) =
                    (label.contains('*'), label.ends_with('-') || label.ends_with("-*"));
                claims.tiers.push(Tier { rank, line, members, no_edges_within, causes_only_next });
            }
            ("forbiddirect", [_, _]) => {
                if let [cause, effect] = known(line, &words, claims)[..] {
                    claims.add(line, Statement::ForbidArc, cause, effect)?;
                }
            }
            ("requiredirect", [cause, effect]) => {
                let variable = |name| find(name, claims).ok_or_else(|| claims.unknown(line, name));
                let (cause, effect) = (variable(cause)?, variable(effect)?);
                claims.add(line, Statement::RequireArc, cause, effect)?;
            }
            _ => {
                let expected = "expected `cause effect`, or one of";
                return Err(claims.error(line, format!("{expected} {}", SECTIONS.join(", "))));
            }
        }
    }
    Ok(())
}

/// Tetrad's names hold no blanks, so `_` or `.` may stand for one.
fn find(name: &str, claims: &Claims) -> Option<usize> {
    let matches = |known: &String| ["_", "."].iter().any(|mark| known.replace(' ', mark) == name);
    claims.find(name).or_else(|| claims.names.iter().positions(matches).exactly_one().ok())
}

/// The variables among `words`, with a warning for the rest.
fn known(line: usize, words: &[&str], claims: &mut Claims) -> Vec<usize> {
    let describe = |word: &&str| {
        format!("`{word}` ({})", suggestion(word, claims.names.iter()).trim_start_matches("; "))
    };
    let unknown = words.iter().filter(|word| find(word, claims).is_none()).map(describe).join(", ");
    if !unknown.is_empty() {
        let warning = claims.error(line, format!("names that are not variables: {unknown}"));
        claims.warnings.push(warning.to_string());
    }
    words.iter().filter_map(|word| find(word, claims)).collect()
}
