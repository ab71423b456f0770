//! The library's hints, worded as each language's arguments.

use imset::{Hint, Message, Setting};

/// Who is calling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    R,
}

/// The settings that are either on or off.
const SWITCHES: [Setting; 9] = [
    Setting::Arities,
    Setting::AsPrinted,
    Setting::EdgeSupport,
    Setting::Header,
    Setting::IgnoreCase,
    Setting::NoHeader,
    Setting::Published,
    Setting::Raw,
    Setting::Transpose,
];

impl Language {
    pub(crate) fn reword(self, message: impl Into<Message>) -> String {
        imset::reword(message, self.wording())
    }

    pub(crate) fn wording(self) -> fn(Hint) -> String {
        match self {
            Self::Python => |hint| argument(hint, "=", "True", "None"),
            Self::R => |hint| argument(hint, " = ", "TRUE", "Inf"),
        }
    }
}

fn argument(hint: Hint, equals: &str, yes: &str, unlimited: &str) -> String {
    let (setting, name) = (hint.setting(), hint.setting().name());
    let value = match hint.value() {
        None if SWITCHES.contains(&setting) => yes.into(),
        None => return format!("`{name}`"),
        Some("none") if setting == Setting::MaxParents => unlimited.into(),
        Some("''") => "\"\"".into(),
        Some(number) if number.parse().is_ok_and(f64::is_finite) => number.into(),
        Some(text) => serde_json::json!(text).to_string(),
    };
    format!("`{name}{equals}{value}`")
}
