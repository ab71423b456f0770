//! A result, with what else it takes to show it.

use crate::data::Table;
use crate::outcome::Outcome;
use crate::run::Control;

/// What the text, the pictures and the report are made from.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// Its notes and the reader's decisions still hold their hints.
    pub outcome: &'a Outcome,
    /// The rows, which give the report its probabilities and the pictures their signs.
    pub table: Option<&'a Table>,
    /// The line that repeats the run; empty if there is none.
    pub command: &'a str,
    /// The name of the variable whose neighbourhood the pictures show.
    pub focus: Option<&'a str>,
    pub control: &'a Control,
}
