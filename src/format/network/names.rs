//! Names for formats that cannot hold every name.
//!
//! A name that the format can hold is kept. The others get the nearest spelling that it can, then
//! `_2`, `_3`, … if that is taken. The outcome does not depend on the order of the names, so a
//! reader can work it out again from the data.

use crate::run::{Message, Note, NoteKind, message, quoted};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Words that one BIF reader or another takes for syntax.
const BIF_KEYWORDS: [&str; 8] =
    ["default", "discrete", "network", "probability", "property", "table", "type", "variable"];

/// The same for Hugin's NET language.
const NET_KEYWORDS: [&str; 14] = [
    "class",
    "continuous",
    "data",
    "decision",
    "discrete",
    "experience",
    "function",
    "instance",
    "net",
    "node",
    "normal",
    "potential",
    "temporal",
    "utility",
];

/// How many renamings a note spells out.
const SHOWN: usize = 5;

/// Which names a format can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Tetrad,
    ModelString,
    Dagitty,
    Xml,
    BifVariable,
    BifState,
    NetVariable,
    NetState,
    XdslState,
}

impl Spelling {
    /// The spellings of variables, from the mildest to the strictest.
    pub const OF_VARIABLES: [Self; 5] =
        [Self::Xml, Self::Dagitty, Self::ModelString, Self::Tetrad, Self::BifVariable];

    /// Distinct names that the format can hold, one for each of the distinct `names`.
    pub fn rename(self, names: &[String]) -> Vec<String> {
        let key = |name: &str| match self {
            Self::BifVariable | Self::NetVariable => name.to_ascii_lowercase(),
            _ => name.to_string(),
        };
        let mut renamed = names.iter().map(|name| self.respell(name)).collect_vec();
        let mut taken = FxHashSet::default();
        let turns = (0..names.len()).sorted_by_key(|&i| (renamed[i] != names[i], &names[i]));
        let clashes = turns.filter(|&i| !taken.insert(key(&renamed[i]))).collect_vec();
        for index in clashes {
            let mut numbered = (2..).map(|number| format!("{}_{number}", renamed[index]));
            renamed[index] = numbered.find(|name| taken.insert(key(name))).expect("they never end");
        }
        renamed
    }

    fn respell(self, name: &str) -> String {
        let replace = |banned: &str, blanks: bool| {
            let is_banned =
                |c: char| c.is_control() || banned.contains(c) || blanks && c.is_whitespace();
            name.replace(is_banned, "_")
        };
        match self {
            Self::Tetrad => without_outer_brackets(replace(";,", true)),
            Self::ModelString => replace("[]|:", false),
            Self::Dagitty if matches!(name, "node" | "graph") => format!("{name}_"),
            Self::Dagitty => replace("\"\\", false),
            Self::Xml => replace("\u{fffe}\u{ffff}", false),
            Self::BifVariable => word(name, 'v', false, &BIF_KEYWORDS),
            Self::BifState => word(&spell_out_signs(name), 's', true, &BIF_KEYWORDS),
            Self::NetVariable => word(name, 'v', false, &NET_KEYWORDS),
            Self::NetState => net_string(name),
            Self::XdslState => word(&spell_out_signs(name), 's', false, &[]),
        }
    }
}

/// Tetrad takes `(name)` for a latent variable, and `[name]` for a selection variable.
fn without_outer_brackets(name: String) -> String {
    let inside = |(open, close)| name.strip_prefix(open)?.strip_suffix(close);
    [('(', ')'), ('[', ']')]
        .into_iter()
        .find_map(inside)
        .map(|text| format!("_{text}_"))
        .unwrap_or(name)
}

/// What may stand between quotes. pyAgrum knows no escapes, and loses a string that is not ASCII.
pub fn net_string(text: &str) -> String {
    let is_banned = |c: char| c.is_control() || "\"\\".contains(c);
    let ascii = deunicode::deunicode(text).replace(is_banned, "_");
    if ascii.is_empty() { "_".into() } else { ascii }
}

/// ASCII letters, digits and `_`, beginning with a letter unless it may be a whole number.
fn word(name: &str, prefix: char, may_be_number: bool, keywords: &[&str]) -> String {
    let ascii = deunicode::deunicode(name);
    let pieces = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let word = pieces.filter(|piece| !piece.is_empty()).join("_");
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    if keywords.contains(&word.to_ascii_lowercase().as_str()) {
        word + "_"
    } else if word.starts_with(|c: char| c.is_ascii_alphabetic()) || may_be_number && is_number {
        word
    } else {
        format!("{prefix}{word}")
    }
}

/// Keeps `<5` apart from `>5`, and `-1` from `1`, by more than a number.
fn spell_out_signs(state: &str) -> String {
    let signs = [("<=", " le "), (">=", " ge "), ("≤", " le "), ("≥", " ge ")];
    let signs = signs.into_iter().chain([("<", " lt "), (">", " gt "), ("+", " plus ")]);
    let state = signs.fold(state.to_string(), |state, (sign, word)| state.replace(sign, word));
    let mut spelled = String::new();
    for character in state.chars() {
        match character {
            '-' if spelled.is_empty() || spelled.ends_with(['(', '[', ',']) => spelled += " minus ",
            _ => spelled.push(character),
        }
    }
    spelled
}

/// One line on the pairs `(old, new)` that differ, if any do.
pub fn renaming_note<'a>(
    format: &str,
    kind: &str,
    pairs: impl IntoIterator<Item = (&'a String, &'a String)>,
) -> Option<Note> {
    let changed = pairs.into_iter().filter(|(old, new)| old != new).unique().collect_vec();
    let shown =
        changed.iter().take(SHOWN).map(|(old, new)| message!("{} is {}", quoted(old), quoted(new)));
    let shown = Message::join(shown, ", ");
    let more = changed.len().saturating_sub(SHOWN);
    let more = if more > 0 { format!(", and {more} more") } else { String::new() };
    (!changed.is_empty()).then(|| {
        Note::new(NoteKind::Adapted, message!("{kind} renamed to fit {format}: {}{more}", shown))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rename<const N: usize>(spelling: Spelling, names: [&str; N]) -> Vec<String> {
        spelling.rename(&names.map(String::from))
    }

    #[test]
    fn bif_names_are_plain_words() {
        let names = ["M. Work", "Größe", "2nd", "type", "?", "age", "Age"];
        let expected = ["M_Work", "Grosse", "v2nd", "type_", "v", "age_2", "Age"];
        assert_eq!(rename(Spelling::BifVariable, names), expected);
        let states = ["<5", ">=5", "18-25", "0.5", "1", "-1", "", "65+"];
        let expected = ["lt_5", "ge_5", "s18_25", "s0_5", "1", "minus_1", "s", "s65_plus"];
        assert_eq!(rename(Spelling::BifState, states), expected);
    }

    #[test]
    fn names_that_a_tool_takes_for_syntax_are_respelled() {
        assert_eq!(
            rename(Spelling::Tetrad, ["(Rain)", "[Leaves]", "f(x)"]),
            ["_Rain_", "_Leaves_", "f(x)"]
        );
        assert_eq!(
            rename(Spelling::Dagitty, ["node", "graph", "nodes"]),
            ["node_", "graph_", "nodes"]
        );
    }

    #[test]
    fn a_name_that_fits_is_kept_whatever_the_order() {
        let renamed = rename(Spelling::Tetrad, ["a b", "a;b", "a_b", "a_b_2"]);
        assert_eq!(renamed, ["a_b_3", "a_b_4", "a_b", "a_b_2"]);
        let renamed = rename(Spelling::Tetrad, ["a_b_2", "a_b", "a;b", "a b"]);
        assert_eq!(renamed, ["a_b_2", "a_b", "a_b_4", "a_b_3"]);
    }
}
