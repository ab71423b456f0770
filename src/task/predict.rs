//! A variable's distribution in new rows.

mod fit;
mod prediction;

pub use fit::fit;
pub use prediction::Prediction;

use crate::data::{Column, Schema, Table};
use crate::graph::{NameIndex, suggestion};
use crate::network::{Effort, Inference, Network};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, quoted};

impl Network {
    /// How new rows become this network's variables: as its training table's cells did, or else by
    /// the names of its states.
    pub fn schema(&self) -> Schema {
        let fits = |schema: &&Schema| schema.names() == self.names();
        let own = || Schema::of_columns(&self.empty_columns(0));
        self.schema.as_ref().filter(fits).cloned().unwrap_or_else(own)
    }

    /// The distribution of `target` given each row's other filled cells. Read the rows through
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
        let names = self.names();
        let unknown = || {
            message!(
                "{}: no variable {}{}",
                Setting::Target,
                quoted(target),
                suggestion(target, names.iter())
            )
        };
        let target = NameIndex::new(&names).find(target).ok_or_else(|| Error::input(unknown()))?;
        self.check_variables(rows)?;
        let inference =
            Inference { network: self, table: rows, effort: Effort::ANSWER, seed, control };
        let states = self.levels(target).unwrap_or(&self.nodes[target].states);
        let mut prediction = Prediction::new(states, inference.answers(target)?);
        prediction.notes.extend(self.unknown_states_note(rows, target));
        Ok(prediction)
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
