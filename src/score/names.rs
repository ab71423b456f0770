//! Variables by name, for messages.

use crate::data::Table;
use crate::graph::VarSet;
use itertools::Itertools;

/// The most columns that a message names.
const NAMED: usize = 12;

/// `a`, `b` and `c`.
pub(super) fn named(table: &Table, variables: &VarSet) -> String {
    let mut names =
        variables.iter().take(NAMED).map(|v| format!("`{}`", table.columns[v].name)).collect_vec();
    if variables.len() > NAMED {
        names.push(format!("{} more", variables.len() - NAMED));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
