//! Variables by name, for messages.

use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{Message, message, quoted};
use itertools::Itertools;

/// The most columns that a message names.
const NAMED: usize = 12;

/// `a`, `b` and `c`.
pub fn named(table: &Table, variables: &VarSet) -> Message {
    let mut names =
        variables.iter().take(NAMED).map(|v| quoted(&table.columns[v].name)).collect_vec();
    if variables.len() > NAMED {
        names.push(message!("{} more", variables.len() - NAMED));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { message!("{} and {}", Message::join(names, ", "), last) }
}
