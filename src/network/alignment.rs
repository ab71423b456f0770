//! Making a training table and a test table, read apart, agree on what their states mean.

use crate::data::{Column, State, Table};
use crate::run::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Two tables with the same variables, in the training table's order, and the same states.
pub struct Aligned {
    pub training: Table,
    pub test: Table,
    /// Each variable that gained states from the test table, with those states.
    pub new_states: Vec<(String, Vec<String>)>,
}

impl Aligned {
    /// Matches variables by name and states by label. `test_file` names the test table in errors.
    pub fn new(training: &Table, test: &Table, test_file: &str) -> Result<Self> {
        let (mut trained, mut tested, mut new_states) = (Vec::new(), Vec::new(), Vec::new());
        for column in &training.columns {
            let name = &column.name;
            let fault =
                |cause: &str| Error::in_file(test_file, format!("variable `{name}` {cause}"));
            let other = test.columns.iter().find(|other| other.name == *name);
            let other = other.ok_or_else(|| fault("of the training table is not in this one"))?;
            if (is_binned(training, name) || is_binned(test, name))
                && values(column) != values(other)
            {
                return Err(fault(
                    "is not cut into the training table's bins: fix its cut points with --columns",
                ));
            }
            let states = column.states.iter().chain(&other.states).unique().cloned().collect_vec();
            if states.len() > State::MAX as usize {
                return Err(fault("has too many states in the two tables together"));
            }
            let numbers: FxHashMap<&String, usize> = states.iter().zip(0..).collect();
            let recoded = other.states.iter().map(|state| numbers[state] as State).collect_vec();
            // Two states on each side and none in common is another coding, not bad luck.
            let (known, found) = (values(column), values(other));
            if known.len().min(found.len()) > 1 && !known.iter().any(|state| found.contains(state))
            {
                let (known, found) = (known[0], found[0]);
                return Err(fault(&format!(
                    "shares no state with the training table: it has `{found}` here, `{known}` there"
                )));
            }
            if states.len() > column.arity() {
                new_states.push((name.clone(), states[column.arity()..].to_vec()));
            }
            let cells = other.cells.iter().map(|&cell| recoded[cell as usize]).collect();
            let missing = column.missing.or(other.missing.map(|state| recoded[state as usize]));
            let widened =
                |cells| Column { name: name.clone(), states: states.clone(), missing, cells };
            trained.push(widened(column.cells.clone()));
            tested.push(widened(cells));
        }
        Ok(Self { training: Table::new(trained), test: Table::new(tested), new_states })
    }
}

fn is_binned(table: &Table, name: &String) -> bool {
    let mut decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    decisions.any(|decision| decision.kind == "binned" && decision.columns.contains(name))
}

/// The states, but for the missing one.
fn values(column: &Column) -> Vec<&String> {
    let states = column.states.iter().enumerate();
    states.filter(|&(index, _)| column.missing != Some(index as State)).map(|(_, s)| s).collect()
}
