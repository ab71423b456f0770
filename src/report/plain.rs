//! Users' text, made safe to show.

use itertools::Itertools;

/// Users' text on one line, free of terminal escapes, of characters that XML forbids, and of those
/// that would turn the text after it round.
pub fn one_line(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// A name in double quotes, as DOT and knowledge files both write it.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\0', " "))
}

/// Lines of at most `width` characters, broken at spaces, and inside a word only if it is longer.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        for piece in word.chars().collect_vec().chunks(width) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + 1 + piece.len() <= width => {
                    line.push(' ');
                    line.extend(piece);
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}
