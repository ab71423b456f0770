//! From the user's rows to those that were scored.

use super::cells::distinct;
use super::claim::Claim;
use super::lines::Result;
use super::regression::sum;
use super::score::Model;
use super::table::{Roles, Table};
use super::{completed, derived, mixed};
use std::path::Path;

/// Sums of the same weights may differ by this share.
const ROUNDING: f64 = 1e-9;

pub fn table(path: &Path, claim: &Claim, roles: &Roles) -> Result<Table> {
    let score = claim.score.as_ref().ok_or("the certificate was not made from a table")?;
    let (mut table, recipe) = (Table::read(path, claim, roles)?, &claim.recipe);
    for &variable in recipe.derived.keys() {
        table.computed.push(derived::confirm(&table, claim, variable)?);
    }
    recipe.derived.keys().for_each(|&variable| table.columns[variable].fill(0.0));
    if let Some(size) = recipe.size {
        discount(&mut table, size)?;
    }
    if !recipe.completed.is_empty() {
        completed::substitute(&mut table, claim)?;
    }
    for (v, variable) in claim.variables.iter().enumerate() {
        let needs_bins = score.model == Model::Mixed && variable.states == 0;
        table.bins[v] = needs_bins.then(|| mixed::quartiles(&table.columns[v], &table.weights));
    }
    Ok(table)
}

/// Rows of the same subjects count as fewer.
fn discount(table: &mut Table, size: f64) -> Result<()> {
    let own = sum(&table.weights);
    if size > own * (1.0 + ROUNDING) {
        return Err(format!("the rows amount to {own}, and the certificate counts {size}"));
    } else if size < own * (1.0 - ROUNDING) {
        table.weights.iter_mut().for_each(|weight| *weight *= size / own);
        table.assumed.push(format!("as subjects repeat, the {own:.1} rows count as {size:.1}"));
    }
    Ok(())
}

/// The usual price of an edge, ln(n − 1), and the n variables that are neither constant nor derived.
pub fn usual_price(claim: &Claim, table: Option<&Table>) -> (f64, usize) {
    let count = match table {
        Some(table) => table.columns.iter().filter(|column| distinct(column, 2) > 1).count(),
        None => claim.variables.iter().filter(|variable| variable.states != 1).count(),
    };
    ((count.max(2) as f64 - 1.0).ln(), count)
}
