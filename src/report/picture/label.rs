//! A variable's name, broken into lines and measured without a font at hand.

use crate::layout::Size;
use crate::report::plain::{one_line, wrap};

pub const FONT_SIZE: f64 = 14.0;
pub const LINE_HEIGHT: f64 = 17.0;
const LINE_LENGTH: usize = 24;
/// A longer name loses its middle: the items of one survey question differ only at the end.
const HEAD_LINES: usize = 2;
const TAIL_LINES: usize = 3;
const PADDING: Size = Size { width: 18.0, height: 13.0 };
const LEAST_WIDTH: f64 = 40.0;

pub struct Label {
    pub lines: Vec<String>,
    /// The box around the lines.
    pub size: Size,
}

impl Label {
    pub fn new(name: &str) -> Self {
        let mut lines = wrap(&one_line(name), LINE_LENGTH);
        if lines.len() > HEAD_LINES + TAIL_LINES {
            lines.drain(HEAD_LINES..lines.len() - TAIL_LINES);
            lines[HEAD_LINES - 1] += " …";
        }
        let widest = lines.iter().map(|line| text_width(line)).fold(0.0, f64::max);
        let size = Size {
            width: (widest + PADDING.width).max(LEAST_WIDTH).ceil(),
            height: lines.len().max(1) as f64 * LINE_HEIGHT + PADDING.height,
        };
        Self { lines, size }
    }
}

/// A little more than the text takes in Helvetica or Arial.
pub fn text_width(text: &str) -> f64 {
    let ems = text.chars().map(|c| match c {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' | '!' => 0.34,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 0.98,
        // From here on come the East Asian scripts and emoji, which are square or wider.
        '\u{2e80}'.. => 1.15,
        _ if c.is_uppercase() => 0.76,
        _ if c.is_ascii() => 0.58,
        _ => 0.68,
    });
    ems.sum::<f64>() * FONT_SIZE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_question_keeps_its_start_and_its_end() {
        let name =
            format!("Which of these {}do you own?: a bicycle", "rather useful things ".repeat(9));
        let shown = Label::new(&name).lines.join(" ");
        assert!(
            shown.starts_with("Which of") && shown.contains('…') && shown.ends_with("a bicycle")
        );
    }
}
