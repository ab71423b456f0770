//! How large a network may grow.

use crate::run::{Error, Result, Setting, message, quoted};
use nalgebra::DMatrix;

/// The most probabilities that one network may hold: 160 MB, and over 30 times what Mildew needs.
const MAX_PROBABILITIES: usize = 20_000_000;

/// Hands out the tables of one network, and refuses before they outgrow memory.
pub struct TableBudget {
    spent: usize,
    limit: usize,
}

impl Default for TableBudget {
    fn default() -> Self {
        Self { spent: 0, limit: MAX_PROBABILITIES }
    }
}

impl TableBudget {
    /// Leaves half of the bytes for what is made from the network.
    pub fn within(bytes: usize) -> Self {
        Self { spent: 0, limit: MAX_PROBABILITIES.min(bytes / 2 / size_of::<f64>()) }
    }

    /// A table of zeros for the variable `name`.
    pub fn table(
        &mut self,
        name: &str,
        states: usize,
        parent_states: impl IntoIterator<Item = usize>,
    ) -> Result<DMatrix<f64>> {
        Ok(DMatrix::zeros(self.spend(name, states, parent_states)?, states))
    }

    /// Makes room for such a table, and gives its number of rows.
    pub fn spend(
        &mut self,
        name: &str,
        states: usize,
        parent_states: impl IntoIterator<Item = usize>,
    ) -> Result<usize> {
        let rows = parent_states.into_iter().fold(1, usize::saturating_mul);
        self.spent = self.spent.saturating_add(rows.saturating_mul(states));
        if self.spent > self.limit {
            let limit = self.limit;
            let or_memory = match limit < MAX_PROBABILITIES {
                true => message!(", or raise {}", Setting::MemoryLimit),
                false => message!(""),
            };
            return Err(Error::too_large(message!(
                "with the table of {} the network holds over {limit} probabilities: give it fewer \
                 parents or states{}",
                quoted(name),
                or_memory
            )));
        }
        Ok(rows)
    }
}
