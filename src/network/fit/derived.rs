//! The node of a measurement that is a function of others.

use super::estimator::Estimator;
use super::family::Family;
use super::regression;
use crate::data::Table;
use crate::graph::VarSet;
use crate::network::{Cases, Local, Network, Node, TableBudget};
use crate::run::{Control, Result};
use itertools::Itertools;

/// The least spread, as a share of the column's own. Inference weighs evidence by one over it, and
/// would lose the other variables' digits to a smaller one.
const LEAST_SPREAD: f64 = 1e-7;

impl Network {
    /// Makes `variable` the function of its `sources` that the table shows, in the rows where all of
    /// them are filled. The table has the network's variables and states.
    pub(crate) fn derive(
        &mut self,
        table: &Table,
        variable: usize,
        sources: &VarSet,
        control: &Control,
    ) -> Result<()> {
        let members = sources.iter().chain([variable]).collect_vec();
        let mut own = match table.design.fills_gaps {
            true => table.complete_cases(&members),
            false => {
                let columns = members.iter().map(|&member| table.columns[member].clone());
                Table {
                    design: table.design.clone().over(&members),
                    ..Table::new(columns.collect())
                }
            }
        };
        // The relation is arithmetic, and holds whatever was set.
        own.design.interventions = None;
        let family = Family::new(&own, sources.len(), (0..sources.len()).collect());
        let (mut local, cases) = function(&family, control)?;
        if let Local::Regressions(found) = &mut local {
            found.given.iter_mut().for_each(|parent| *parent = members[*parent]);
            found.terms.iter_mut().for_each(|term| term.variable = members[term.variable]);
        }
        let parents = sources.iter().collect();
        self.nodes[variable] = Node { parents, is_derived: true, ..family.node(local, cases) };
        if table.schema.is_some() {
            self.schema.clone_from(&table.schema);
        }
        Ok(())
    }
}

/// A sum over its sources, which reaches the configurations that were never seen, unless the discrete
/// ones need an intercept for each of theirs.
fn function(family: &Family, control: &Control) -> Result<(Local, Cases)> {
    let budget = &mut TableBudget::within(control.memory_limit());
    let spread = |(local, _): &(Local, Cases)| match local {
        Local::Regressions(found) => found.spreads.iter().copied().fold(f64::INFINITY, f64::min),
        Local::Table(_) | Local::Softmax(_) => unreachable!("a derived variable is a measurement"),
    };
    let alone = Family::new(family.data, family.child, Vec::new());
    let least = LEAST_SPREAD * spread(&regression::additive(&alone, budget)?);
    let mut by_cell =
        || regression::by_cell(family, &family.forms(Estimator::default(), control), budget);
    let mut best = match family.parents_by_kind().0.len() {
        count if count == 0 || least == 0.0 => regression::additive(family, budget)?,
        1 => by_cell()?,
        _ => {
            let (by_cell, sum) = (by_cell()?, regression::additive(family, budget)?);
            if spread(&sum) > least.max(2.0 * spread(&by_cell)) { by_cell } else { sum }
        }
    };
    if let Local::Regressions(found) = &mut best.0 {
        found.spreads.iter_mut().for_each(|spread| *spread = spread.max(least));
    }
    Ok(best)
}
