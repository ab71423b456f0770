//! Column names: making them distinct, and quoting them in messages.

use super::census::Census;
use super::notices::Notices;
use rustc_hash::FxHashSet;

/// Characters of a long name that a message keeps at each end.
const KEPT_AT_EACH_END: usize = 28;

pub(super) fn make_distinct(columns: &mut [Census], notices: &mut Notices) {
    let any_named = columns.iter().any(|column| !column.unnamed);
    let mut taken: FxHashSet<String> = columns.iter().map(|column| column.name.clone()).collect();
    let mut seen = FxHashSet::default();
    for column in columns {
        if !column.unnamed && seen.insert(column.name.clone()) {
            continue;
        }
        let place = column.position + 1;
        let (stem, fault) = match column.unnamed {
            true => (format!("V{place}"), "has no name"),
            false => (column.name.clone(), "repeats a name"),
        };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
        column.name = names.find(|name| taken.insert(name.clone())).expect("the names never end");
        if any_named && !(column.unnamed && column.position == 0 && column.is_unique()) {
            let message = format!("column {place} {fault}: called `{}`", shorten(&column.name));
            notices.add("renamed", &[&column.name], message);
        }
    }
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

/// The end of a message about an unknown name, which gives the nearest known one.
pub fn suggestion<'a>(unknown: &str, names: impl Iterator<Item = &'a String>) -> String {
    let unknown = unknown.to_lowercase();
    let distance = |name: &&String| {
        let name = name.to_lowercase();
        let edits = strsim::damerau_levenshtein(&unknown, &name);
        // A long question is often given by a part of it.
        (if name.contains(&unknown) { edits.min(2) } else { edits }, edits)
    };
    names.min_by_key(distance).map(|name| format!("; the nearest is `{name}`")).unwrap_or_default()
}
