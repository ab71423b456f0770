//! Tetrad's format: `/knowledge`, then sections of tiers, forbidden arcs and required arcs.

use super::native::Parsed;
use crate::knowledge::{Claim, Link, Mention, Tier};
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Opening,
    Tiers,
    Forbidden,
    Required,
}

fn heading(line: &str) -> Option<Section> {
    match line.to_lowercase().as_str() {
        "/knowledge" => Some(Section::Opening),
        "addtemporal" => Some(Section::Tiers),
        "forbiddirect" => Some(Section::Forbidden),
        "requiredirect" | "requireddirect" => Some(Section::Required),
        _ => None,
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub fn is_tetrad(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    first.and_then(heading).is_some()
}

/// Tetrad splits a word at its commas only if it has a wildcard.
fn mentions(word: &str) -> impl Iterator<Item = Mention> {
    let is_list = word.contains('*');
    let parts = word.split(move |letter| letter == ',' && is_list);
    parts.filter(|part| !part.is_empty()).map(|part| vec![part.into()])
}

pub fn parse_line(text: &str, section: &mut Section) -> Parsed {
    if let Some(next) = heading(text) {
        *section = next;
        return Ok(None);
    }
    match (*section, &text.split_whitespace().collect_vec()[..]) {
        _ if is_comment(text) => Ok(None),
        (Section::Tiers, [label, members @ ..]) => {
            let rank = label.trim_end_matches(['*', '-']);
            let marks = &label[rank.len()..];
            let tier = Tier {
                rank: rank.parse().map_err(|_| "expected a tier, such as `1 age sex`")?,
                members: Vec::new(),
                no_edges_within: marks.contains('*'),
                causes_only_next: marks.contains('-'),
            };
            Ok(Some(Claim::Tier(tier, members.iter().flat_map(|word| mentions(word)).collect())))
        }
        (Section::Forbidden | Section::Required, [cause, effect]) => {
            let (from, to) = (mentions(cause).collect(), mentions(effect).collect());
            let required = *section == Section::Required;
            Ok(Some(Claim::Edges { required, link: Link::Arc, from, to }))
        }
        _ => Err("expected `cause effect`, or one of addtemporal, forbiddirect, requiredirect"),
    }
}
