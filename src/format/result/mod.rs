//! A result as text, JSON, DOT, SVG and HTML.

mod document;
mod dot;
mod edges;
mod json_read;
mod json_write;
mod summary;
mod tables;
mod text;

pub use dot::to_dot;
pub use json_read::from_json;
pub use json_write::to_json;
pub use text::to_text;

/// Users' text on one line, free of terminal escapes and of characters that XML forbids.
fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
