//! Finding a variable by the name that a user typed.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// Names as they are spelled, and then with their accents composed: macOS writes `é` as two
/// characters, and most other systems as one.
pub struct NameIndex<'a> {
    exact: FxHashMap<&'a str, usize>,
    composed: FxHashMap<String, usize>,
}

impl<'a> NameIndex<'a> {
    pub fn new(names: &'a [String]) -> Self {
        // Reversed, so that the first of two equal names stays.
        let numbered = || names.iter().enumerate().rev();
        Self {
            exact: numbered().map(|(number, name)| (name.as_str(), number)).collect(),
            composed: numbered().map(|(number, name)| (composed(name), number)).collect(),
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.composed.get(&composed(name))).copied()
    }
}

/// Unicode's normal form C.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Of two patterns that match a name, the one with more of these is meant.
pub fn fixed_letters(pattern: &str) -> usize {
    pattern.chars().filter(|letter| !"*?".contains(*letter)).count()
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
