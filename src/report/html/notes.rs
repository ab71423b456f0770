//! A note in plain words. Notes are written for someone at a terminal, with names in backticks and
//! advice on settings; the report's reader has no settings to change.

use super::markup::isolated;
use crate::report::plain::escaped;
use crate::run::{Hint, Message, Setting, reword};
use itertools::Itertools;

/// Stand in for a user's text and for a setting while the clauses are sorted out.
const NAME: char = '\u{1}';
const SETTING: char = '\u{2}';

/// The note as HTML, without its advice. `awkward` are the names that hold a backtick themselves.
pub fn plain_words(note: impl Into<Message>, awkward: &[&String]) -> String {
    let note = reword(note, |hint| format!("{SETTING}{}", setting_words(hint)));
    let (outline, names) = without_names(&note, awkward);
    let outline = outline.split(' ').map(without_flag).join(" ");
    let outline = ["a higher", "a lower"].into_iter().fold(outline, |outline, article| {
        outline.replace(&format!("{article} {SETTING}the "), &format!("{article} {SETTING}"))
    });
    let mut names = names.into_iter();
    let mut words = String::new();
    for (piece, kept) in pieces(&outline) {
        for (place, run) in piece.split(NAME).enumerate() {
            let name = if place > 0 { names.next() } else { None };
            if kept {
                words.extend(name.map(|name| format!("“{}”", isolated(name))));
                words += &escaped(&run.replace(SETTING, "").replace(" -> ", " → "));
            }
        }
    }
    words
}

/// The note with a mark in place of each text in backticks, and those texts.
fn without_names<'a>(note: &'a str, awkward: &[&String]) -> (String, Vec<&'a str>) {
    let (mut outline, mut names, mut rest) = (String::new(), Vec::new(), note);
    while let Some((before, opened)) = rest.split_once('`') {
        let opens = |name: &&&String| {
            opened.strip_prefix(name.as_str()).is_some_and(|r| r.starts_with('`'))
        };
        let known = awkward.iter().filter(opens).map(|name| name.len()).max();
        let Some(length) = known.or_else(|| opened.find('`')) else { break };
        outline += before;
        outline.push(NAME);
        names.push(&opened[..length]);
        rest = &opened[length + 1..];
    }
    (outline + rest, names)
}

fn setting_words(hint: Hint) -> String {
    match (hint.setting(), hint.value()) {
        (Setting::MaxParents, None) => "the parent limit".into(),
        (Setting::TimeLimit | Setting::MemoryLimit, None) => {
            format!("the {}", spaced(hint.setting().name()))
        }
        (setting, None) => format!("the “{}” setting", spaced(setting.name())),
        (setting, Some(value)) => format!("the setting “{}: {value}”", spaced(setting.name())),
    }
}

/// Results that were stored by earlier releases name their flags outright.
fn without_flag(word: &str) -> String {
    match word.strip_prefix("--").filter(|flag| flag.starts_with(|c: char| c.is_ascii_lowercase()))
    {
        Some(flag) => format!("{SETTING}{}", spaced(flag)),
        None => word.into(),
    }
}

fn spaced(name: &str) -> String {
    name.replace(['_', '-'], " ")
}

/// The outline in pieces, each with whether it stays. What goes is a bracket that names a setting,
/// and a clause after a semicolon that names one outside its brackets.
fn pieces(outline: &str) -> Vec<(&str, bool)> {
    let mut pieces = Vec::new();
    let (mut rest, mut start) = (outline, 0);
    while let Some(open) = rest[start..].find(" (").map(|at| start + at) {
        let Some(end) = rest[open..].find(')').map(|at| open + at + 1) else { break };
        // A bin such as `(4, 9]` opens a bracket that it never closes.
        if rest[open..end].contains(SETTING) && !rest[open + 2..end].contains(['(', ']']) {
            pieces.extend([(&rest[..open], true), (&rest[open..end], false)]);
            (rest, start) = (&rest[end..], 0);
        } else {
            start = open + 2;
        }
    }
    pieces.push((rest, true));
    pieces.into_iter().flat_map(|(piece, kept)| clauses(piece, kept)).collect()
}

fn clauses(piece: &str, kept: bool) -> Vec<(&str, bool)> {
    let starts = [0].into_iter().chain(piece.match_indices("; ").map(|(at, _)| at));
    let clauses = starts.chain([piece.len()]).tuple_windows().map(|(from, to)| &piece[from..to]);
    let is_advice = |clause: &str| clause.starts_with("; ") && clause.contains(SETTING);
    clauses.map(|clause| (clause, kept && !is_advice(clause))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_goes_and_facts_stay() {
        let awkward = "a`b".to_string();
        for (note, plain) in [
            ("`id` is left out; ‹include› keeps it", "“id” is left out"),
            ("`id` is left out; --include keeps it", "“id” is left out"),
            (
                "cut (see ‹bins›, `x`): <= 4: 7; (4, 9]: 6 in `y`",
                "cut: &lt;= 4: 7; (4, 9]: 6 in “y”",
            ),
            ("cut: 7; (4, 9]: 6 (see ‹bins›)", "cut: 7; (4, 9]: 6"),
            ("full: a higher ‹max_parents› may help", "full: a higher parent limit may help"),
            ("`x (--y); ‹raw›` and `a`b` (two)", "“x (--y); ‹raw›” and “a`b” (two)"),
        ] {
            let shown = plain_words(note, &[&awkward]).replace("<bdi>", "").replace("</bdi>", "");
            assert_eq!(shown, plain);
        }
    }
}
