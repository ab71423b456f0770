//! The parameters that the views show: the result's own network, or else that of its table.

use super::notation::told_apart;
use super::scale::ascending;
use super::view::View;
use crate::data::Table;
use crate::network::{Network, rows_behind};
use crate::run::{Control, Message};
use itertools::Itertools;

/// A table of this many cells is counted in some hundredths of a second, whatever the limits say.
const FEW_CELLS: usize = 2_000_000;

/// The network, or why there is none.
pub type Fit<'a> = Result<Fitted<'a>, Message>;

pub struct Fitted<'a> {
    pub network: Network,
    pub table: Option<&'a Table>,
}

impl<'a> Fitted<'a> {
    pub fn of(View { outcome, table, .. }: View<'a>, control: &Control) -> Fit<'a> {
        if let Some(network) = outcome.network() {
            let network = Network { schema: outcome.schema.clone(), ..network.clone() };
            return Ok(Self { network, table });
        }
        let dag = outcome.dag.as_ref().ok_or("no choice of directions agrees with these links")?;
        let rows = table.ok_or(match outcome.provenance.function {
            Some(_) => "this report was made without the table",
            None => "the network was found from a file of scores, and not from the table",
        })?;
        match outcome.provenance.fit(rows, dag, control) {
            Ok(network) => Ok(Self { network, table }),
            Err(error) => Err(error.into()),
        }
    }

    /// Whether [`Self::rows_behind`] may go on being asked.
    pub fn has_time(&self, control: &Control) -> bool {
        self.table.is_none_or(|table| table.rows() * table.variables() <= FEW_CELLS)
            || control.stopped().is_none()
    }

    /// The names of the levels by which a parent chooses its child's case: its states, or its bins.
    pub fn level_names(&self, child: usize, parent: usize) -> Vec<String> {
        let Some(cuts) = self.network.nodes[child].cases.cuts.get(&parent) else {
            return self.network.nodes[parent].states.clone();
        };
        let Some(levels) = self.network.levels(parent) else { return ranges(cuts) };
        let cases = &self.network.nodes[child].cases;
        let name = |bin: usize| {
            let within = levels
                .iter()
                .zip(1..)
                .filter(|&(_, rank)| cases.level(parent, f64::from(rank)) == bin);
            let ends = within.clone().next().into_iter().chain(within.last());
            ends.map(|(level, _)| level).dedup().join(" to ")
        };
        (0..=cuts.len()).map(name).collect()
    }

    /// A parent's levels from low to high, where they have an order. A slope has none to list.
    pub fn ascending(&self, child: usize, parent: usize) -> Option<Vec<usize>> {
        match self.network.nodes[child].cases.cuts.get(&parent) {
            Some(cuts) => Some((0..=cuts.len()).collect()),
            None => ascending(&self.network.nodes[parent].states),
        }
    }

    /// For an ordinal, which number stands for which level.
    pub fn ranks(&self, variable: usize) -> Option<String> {
        let levels = self.network.levels(variable)?.iter().zip(1..);
        Some(levels.map(|(level, rank): (_, usize)| format!("{rank} = {level}")).join(", "))
    }

    /// How many rows each of the variable's cases rests on.
    pub fn rows_behind(&self, variable: usize) -> Option<Vec<f64>> {
        Some(rows_behind(self.table?, &self.network, variable))
    }
}

/// The bins in words.
fn ranges(cuts: &[f64]) -> Vec<String> {
    let cuts = told_apart(cuts, 4);
    let range = |bin: usize| match (bin.checked_sub(1).map(|below| &cuts[below]), cuts.get(bin)) {
        (None, None) => "any".into(),
        (None, Some(high)) => format!("up to {high}"),
        (Some(low), None) => format!("over {low}"),
        (Some(low), Some(high)) => format!("{low} to {high}"),
    };
    (0..=cuts.len()).map(range).collect()
}
