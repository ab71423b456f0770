//! Derived columns are set aside for a search or a fit, and put back into its network.

use super::column::Derived;
use crate::data::{Column, Table};
use crate::network::Network;
use crate::run::{Control, Result};
use std::borrow::Cow;

/// The table with a constant in place of each derived column.
pub fn without_derived<'a>(table: &'a Table, derived: &[Derived]) -> Cow<'a, Table> {
    if derived.is_empty() {
        return Cow::Borrowed(table);
    }
    let mut rest = Table { schema: Some(table.schema()), ..table.clone() };
    for &Derived { variable, .. } in derived {
        let column = &mut rest.columns[variable];
        *column = Column::discrete(&column.name, vec!["derived".into()], vec![0; table.rows()]);
    }
    let has_gap = |column: &Column| (0..table.rows()).any(|row| column.is_missing(row));
    rest.design.fills_gaps &= rest.columns.iter().any(has_gap);
    Cow::Owned(rest)
}

impl Network {
    /// Gives each derived column its node, in a network that was fitted without them.
    pub(crate) fn add_derived(
        &mut self,
        whole: &Table,
        derived: &[Derived],
        control: &Control,
    ) -> Result<()> {
        derived
            .iter()
            .try_for_each(|found| self.derive(whole, found.variable, &found.from, control))
    }
}
