//! Spellings of one answer, such as `yes`, `Yes` and `YES.`.

use super::census::{Census, Value};
use super::column_settings::ColumnSettings;
use super::notices::Notices;
use crate::data::DecisionKind;
use crate::data::escape::unescape_cell;
use crate::data::names::cited;
use crate::graph::composed;
use crate::run::{Setting, message};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// Letters that are short for words, where a column has both and at most one other letter.
const INITIALS: [[&str; 2]; 3] = [["y", "n"], ["m", "f"], ["t", "f"]];
/// The same for a column's only answer.
const TICKS: [&str; 2] = ["x", "y"];

/// Gives one key to all the spellings of an answer in a column.
pub struct Speller {
    /// Whether case, blanks and a final full stop are passed over where they plainly mean nothing.
    tidies: bool,
    ignores_case: bool,
    initials: Vec<&'static str>,
    /// Pairs of letters whose case the column shows to matter, as `aB` does for `Ab` and `ab`.
    cased: FxHashSet<String>,
}

impl Speller {
    pub fn new<'a>(
        answers: impl Iterator<Item = &'a str>,
        tidies: bool,
        ignores_case: bool,
    ) -> Self {
        let (mut letters, mut cased, mut has_words) = (Vec::new(), FxHashSet::default(), false);
        for answer in answers.map(|answer| answer.trim_end_matches('.')) {
            match answer.chars().take(3).count() {
                1 => letters.push(answer.to_lowercase()),
                2 if !has_plain_case(answer) => drop(cased.insert(answer.to_lowercase())),
                _ => has_words = true,
            }
        }
        let letters = letters.into_iter().unique().collect_vec();
        let has = |letter: &&str| letters.iter().any(|own| own == letter);
        let pairs = INITIALS.into_iter().filter(|pair| letters.len() <= 3 && pair.iter().all(has));
        let ticks = TICKS.into_iter().filter(|_| letters.len() == 1 && !has_words);
        Self { tidies, ignores_case, initials: pairs.flatten().chain(ticks).collect(), cased }
    }

    pub fn key(&self, text: &str) -> String {
        let mut text = composed(text);
        if self.tidies {
            text = text.replace('’', "'").split_whitespace().join(" ");
            if text.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphabetic)) {
                text.pop();
            }
        }
        let lower = text.to_lowercase();
        if self.ignores_case || self.tidies && self.initials.contains(&lower.as_str()) {
            return lower;
        } else if !self.tidies || self.cased.contains(&lower) || is_letters(&text) {
            return text;
        }
        let runs = text.chars().chunk_by(|letter| letter.is_alphabetic());
        let fold = |run: String| match run.chars().nth(1) {
            Some(_) if is_letters(&run) || !has_plain_case(&run) => run,
            _ => run.to_lowercase(),
        };
        runs.into_iter().map(|(_, run)| fold(run.collect())).collect()
    }
}

/// Lower, title or upper case.
fn has_plain_case(word: &str) -> bool {
    !word.chars().skip(1).any(char::is_uppercase) || !word.chars().any(char::is_lowercase)
}

/// Whether it has only single or repeated letters, as the genotypes `Aa`, `A/a` and `aaBB` do.
fn is_letters(text: &str) -> bool {
    text.to_lowercase().split(|c: char| !c.is_alphabetic()).all(|word| {
        let runs = word.chars().dedup_with_count().map(|(length, _)| length).collect_vec();
        runs.len() < 2 || runs.iter().all(|&length| length == 2)
    })
}

/// Gives each answer one spelling: one that the settings name, or else the commonest.
pub fn join(
    column: &mut Census,
    settings: &ColumnSettings,
    tidies: bool,
    ignores_case: bool,
    notices: &mut Notices,
) {
    if column.is_numeric() || column.overflowed {
        return;
    }
    let answers = || column.present().map(|value| value.text.as_str());
    let mut speller = Speller::new(answers(), tidies, ignores_case);
    // States that the user lists apart are meant to be apart.
    speller.tidies &= settings.states.iter().map(|state| speller.key(state)).all_unique();
    let is_named = |value: &Value| settings.names_state(&value.text);
    let present = column.values.iter().zip(0..).filter(|(v, _)| v.count > 0 && !v.missing);
    let ranked = present.sorted_by_key(|(v, _)| (!is_named(v), Reverse(v.count), &v.text));
    let groups = ranked.into_group_map_by(|(value, _)| speller.key(&value.text));
    let pairs = groups.values().flat_map(|group| group[1..].iter().map(|other| (group[0], *other)));
    let pairs = pairs.filter(|(_, (other, _))| !is_named(other)).collect_vec();
    let texts = pairs.iter().map(|((kept, _), (other, _))| (&kept.text, &other.text));
    let Some((kept, other)) = texts.min() else { return };
    let both = message!("has both {} and {}", cited(kept), cited(other));
    let (kind, message) = if composed(kept) == composed(other) {
        let message = message!("has {} in two Unicode forms, which are one state", cited(kept));
        (DecisionKind::Accents, message)
    } else if ignores_case {
        (DecisionKind::CaseMerged, message!("{}: merged, as asked", both))
    } else {
        let remedy = message!("{} keeps them apart", Setting::AsWritten);
        (DecisionKind::CaseMerged, message!("{}: one state", both).advise(remedy))
    };
    notices.about(kind, &column.name, message);
    let joins: Vec<(u16, u16)> =
        pairs.iter().map(|&((_, kept), (_, other))| (other, kept)).collect();
    let renamed: FxHashMap<String, String> = pairs
        .iter()
        .map(|((kept, _), (other, _))| (other.text.clone(), kept.text.clone()))
        .collect();
    column.join_values(&joins);
    let joined: FxHashSet<&String> = renamed.values().collect();
    let texts = column.values.iter_mut().map(|value| &mut value.text);
    for text in texts.chain(column.levels.iter_mut().flatten()) {
        let cell = unescape_cell(text.trim()).to_string();
        if let Some(kept) = renamed.get(&cell).or(joined.get(&cell).copied()) {
            *text = if settings.names_state(kept) { kept.clone() } else { composed(kept) };
        }
    }
}

/// Says where states that stay apart differ only in case.
pub fn tell_of_cases(column: &Census, notices: &mut Notices) {
    let ranked = column.present().sorted_by_key(|value| (Reverse(value.count), &value.text));
    let groups = ranked.map(|value| &value.text).into_group_map_by(|text| text.to_lowercase());
    if let Some([first, second, ..]) = groups.values().filter(|g| g.len() > 1).min().map(|g| &g[..])
    {
        let kind = if is_letters(first) { DecisionKind::Letters } else { DecisionKind::Case };
        let message = message!("has both {} and {}, as two states", cited(first), cited(second));
        let remedy = message!("{} merges them", Setting::IgnoreCase);
        notices.about(kind, &column.name, message.advise(remedy));
    }
}
