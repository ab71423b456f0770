//! The library's hints, worded as each language's arguments.

use imset::options::{Kind, Row};
use imset::{Hint, Message};

/// Who is calling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    R,
}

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
    let (kind, name) = (&Row::of_setting(hint.setting()).kind, hint.setting().name());
    let value = match hint.value() {
        None if *kind == Kind::Switch => yes.into(),
        None => return format!("`{name}`"),
        Some("none") if *kind == Kind::Limit => unlimited.into(),
        Some("''") => "\"\"".into(),
        Some(number) if number.parse().is_ok_and(f64::is_finite) => number.into(),
        Some(text) => serde_json::json!(text).to_string(),
    };
    format!("`{name}{equals}{value}`")
}
