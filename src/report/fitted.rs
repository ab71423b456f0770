//! The parameters that the views show: the result's own network, or else that of its table.

use super::view::View;
use crate::data::Table;
use crate::network::{Network, rows_behind};
use crate::run::{Control, Message};
use std::borrow::Cow;

/// A table of this many cells is counted in some hundredths of a second, whatever the limits say.
const FEW_CELLS: usize = 2_000_000;

/// The network, or why there is none.
pub type Fit<'a> = Result<Fitted<'a>, Message>;

pub struct Fitted<'a> {
    pub network: Cow<'a, Network>,
    table: Option<&'a Table>,
}

impl<'a> Fitted<'a> {
    pub fn of(View { outcome, table, .. }: View<'a>, control: &Control) -> Fit<'a> {
        if let Some(network) = outcome.network() {
            return Ok(Self { network: Cow::Borrowed(network), table });
        }
        let dag = outcome.dag.as_ref().ok_or("no choice of directions agrees with these links")?;
        let rows = table.ok_or("this run did not read the table")?;
        let function = outcome.provenance.function_or_bdeu();
        match Network::fit_within(rows, dag, function, outcome.provenance.seed, control) {
            Ok(network) => Ok(Self { network: Cow::Owned(network), table }),
            Err(error) => Err(error.into()),
        }
    }

    /// Whether [`Self::rows_behind`] may go on being asked.
    pub fn has_time(&self, control: &Control) -> bool {
        self.table.is_none_or(|table| table.rows() * table.variables() <= FEW_CELLS)
            || control.stopped().is_none()
    }

    /// How many rows each row of the variable's table, or each of its regressions, rests on.
    pub fn rows_behind(&self, variable: usize) -> Option<Vec<f64>> {
        Some(rows_behind(self.table?, &self.network, variable))
    }
}
