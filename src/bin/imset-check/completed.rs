//! Whether the rows that EM completed are the table's. What fills the gaps cannot be checked.

use super::claim::Claim;
use super::lines::Result;
use super::table::Table;

/// The share by which a row's completions may miss its weight.
const ROUNDING: f64 = 1e-9;

/// For each variable, the pairs of a state of the table's and one of the certificate's that match.
struct Matches<'a>(&'a Claim, Vec<Vec<(f64, f64)>>);

impl Matches<'_> {
    /// Whether a completion has a row's observed cells. If so, its states are matched for good.
    fn keeps(&mut self, table: &Table, row: usize, cells: &[f64]) -> bool {
        let mut new = Vec::new();
        for (variable, (column, &theirs)) in table.columns.iter().zip(cells).enumerate() {
            let own = column[row];
            let is_known = |pair: &&(f64, f64)| pair.0 == own || pair.1 == theirs;
            if own.is_nan() || self.0.variables[variable].states == 0 {
                if !own.is_nan() && own != theirs {
                    return false;
                }
                continue;
            }
            match self.1[variable].iter().find(is_known) {
                Some(&pair) if pair != (own, theirs) => return false,
                Some(_) => {}
                None => new.push((variable, (own, theirs))),
            }
        }
        new.into_iter().for_each(|(variable, pair)| self.1[variable].push(pair));
        true
    }
}

/// Puts the completed rows in place of the table's. Each row's completions follow one another, and
/// share its weight.
pub fn substitute(table: &mut Table, claim: &Claim) -> Result<()> {
    let all = &claim.recipe.completed;
    let mut matches = Matches(claim, vec![Vec::new(); table.columns.len()]);
    let (mut rows, mut set) = (all.iter().peekable(), Vec::new());
    for (row, &weight) in table.weights.iter().enumerate() {
        let mut left = weight;
        while let Some((share, _)) = rows.next_if(|(share, cells)| {
            *share <= left + ROUNDING * weight && matches.keeps(table, row, cells)
        }) {
            left -= share;
            set.push(table.set[row].clone());
        }
        if left > ROUNDING * weight {
            return Err(format!("the certificate's completed rows do not match row {}", row + 1));
        }
    }
    if rows.next().is_some() {
        return Err("the certificate completes more rows than the table has".into());
    }
    let gaps = table.columns.iter().flatten().filter(|cell| cell.is_nan()).count();
    table.computed.push(format!(
        "the {} completed rows keep the observed cells and the weights of the table's {}",
        all.len(),
        table.weights.len()
    ));
    table.assumed.push(format!("the {gaps} gaps are filled as the certificate says"));
    (table.weights, table.set) = (all.iter().map(|row| row.0).collect(), set);
    for (variable, column) in table.columns.iter_mut().enumerate() {
        *column = all.iter().map(|row| row.1[variable]).collect();
    }
    Ok(())
}
