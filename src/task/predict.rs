//! A variable's distribution in new rows.

mod conditions;
mod fit;
mod prediction;

pub use fit::fit;
pub use prediction::Prediction;

use crate::data::{Column, Table};
use crate::network::{Effort, Inference, Network, Plans};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, quoted};
use std::borrow::Cow;

impl Network {
    /// The distribution of `target` given each row's other filled cells, and what is
    /// [set](Self::set) or [given](Self::given). Read the rows through
    /// [`schema`](Self::schema). A state that the network lacks counts as a blank.
    ///
    /// It is exact where the network allows. Elsewhere it is sampled under `seed`, with a note.
    ///
    /// ```
    /// use imset::{Control, Network, NewRows, ReadOptions};
    ///
    /// let (options, control) = (ReadOptions::default(), Control::default());
    /// let network = Network::read("models/garden.bif", &control)?;
    /// let rows = network.schema().read("data/garden.csv", NewRows::Evidence, &options, &control)?;
    /// let prediction = network.predict(&rows, "Rain", 0, &control)?;
    /// let first: f64 = prediction.rows().next().unwrap().iter().sum();
    /// assert!(prediction.is_exact() && (first - 1.0).abs() < 1e-12);
    /// # Ok::<(), imset::Error>(())
    /// ```
    pub fn predict(
        &self,
        rows: &Table,
        target: &str,
        seed: u64,
        control: &Control,
    ) -> Result<Prediction> {
        let target = self.find(target, Setting::Target)?;
        if self.conditions.iter().any(|held| held.variable == target) {
            let name = quoted(&self.nodes[target].name);
            return Err(Error::usage(message!(
                "{}: {} already has a value",
                Setting::Target,
                name
            )));
        }
        self.check_variables(rows)?;
        let (table, notes) = match self.conditions.is_empty() {
            true => (Cow::Borrowed(rows), Vec::new()),
            false => {
                Plans::new(self)?;
                let (table, notes) = self.conditioned(rows, target);
                (Cow::Owned(table), notes)
            }
        };
        let inference =
            Inference { network: self, table: &table, effort: Effort::ANSWER, seed, control };
        let states = self.levels(target).unwrap_or(&self.nodes[target].states);
        let mut prediction =
            Prediction::new(states, inference.answers(target)?, rows.copied.clone());
        prediction.notes.extend(notes.into_iter().chain(self.unknown_states_note(&table, target)));
        Ok(prediction)
    }

    /// ln of the probability of the rows' filled cells, by their weights. A cell that was set is
    /// taken as given, and a derived one is left out. Read the rows through [`schema`](Self::schema).
    pub fn log_likelihood(&self, rows: &Table, control: &Control) -> Result<f64> {
        self.check_variables(rows)?;
        let logs = self.log_likelihoods(rows, 0, control)?;
        Ok(logs.iter().enumerate().map(|(row, log)| rows.design.weight(row) * log).sum())
    }

    /// Refuses a table that has other variables, or has them in another order or of another kind.
    pub(super) fn check_variables(&self, table: &Table) -> Result<()> {
        let ours = self.nodes.iter().map(|node| (&node.name, node.is_measured()));
        if ours.eq(table.columns.iter().map(|column| (&column.name, column.is_measured()))) {
            return Ok(());
        }
        Err(Error::usage("these rows lack the network's variables: read them through its schema"))
    }

    fn unknown_states_note(&self, rows: &Table, target: usize) -> Option<Note> {
        let unknown = |(variable, column): (usize, &Column)| {
            let known = &self.nodes[variable].states;
            let is_new = |(state, label)| column.missing != Some(state) && !known.contains(label);
            let is_new: Vec<bool> = (0..).zip(&column.states).map(is_new).collect();
            column.cells.iter().filter(|&&cell| variable != target && is_new[cell as usize]).count()
        };
        let cells: usize = rows.columns.iter().enumerate().map(unknown).sum();
        (cells > 0).then(|| {
            Note::new(
                NoteKind::Impossible,
                format!("cells with a state that the network lacks count as blank: {cells} in all"),
            )
        })
    }
}
