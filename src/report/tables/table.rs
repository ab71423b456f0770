//! A titled table of text and numbers.

use crate::outcome::Loss;
use crate::report::edges::least_loss;

pub struct Findings {
    pub title: &'static str,
    pub explanation: String,
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    pub text: String,
    /// Its column is then set flush right.
    pub is_number: bool,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_number: false }
    }

    pub fn number(number: f64, decimals: usize) -> Self {
        Self { text: format!("{number:.decimals$}"), is_number: true }
    }

    pub fn loss(loss: Loss) -> Self {
        let least = least_loss(loss);
        let text = match loss {
            Loss::Exact(_) => format!("{least:.6}"),
            Loss::Between { at_most: Some(most), .. } => format!("{least:.6} to {most:.6}"),
            Loss::Between { at_most: None, .. } => format!("at least {least:.6}"),
            Loss::Required => "required".into(),
        };
        Self { text, is_number: true }
    }
}
