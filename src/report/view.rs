//! A result, with what else it takes to show it.

use crate::analysis::effect::Effect;
use crate::data::Table;
use crate::outcome::Outcome;
use crate::run::{Control, Hint, Message, reword};

/// What the text, the pictures and the report are made from.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// Its notes and the reader's decisions still hold their hints.
    pub outcome: &'a Outcome,
    /// The rows, which give the report its probabilities and the edges their strengths and signs.
    pub table: Option<&'a Table>,
    /// The line that repeats the run; empty if there is none.
    pub command: &'a str,
    /// The name of the variable whose neighbourhood the pictures show.
    pub focus: Option<&'a str>,
    /// What the report opens with, if it was asked for.
    pub effect: Option<&'a Effect>,
    /// How the caller names a setting.
    pub wording: Option<fn(Hint) -> String>,
    pub control: &'a Control,
}

impl<'a> View<'a> {
    /// The result alone.
    pub fn of(outcome: &'a Outcome, control: &'a Control) -> Self {
        Self {
            outcome,
            table: None,
            command: "",
            focus: None,
            effect: None,
            wording: None,
            control,
        }
    }

    /// With its settings as the caller would write them.
    pub(super) fn worded(self, message: &Message) -> String {
        self.wording.map_or_else(|| message.as_str().into(), |wording| reword(message, wording))
    }
}
