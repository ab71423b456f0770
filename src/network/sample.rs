//! A network's rows as a table.

use super::{Network, Plans, Sampler};
use crate::data::{Column, Schema, State, Table};
use crate::run::{Control, Random, Result};

impl Network {
    /// From the same generator, a longer sample begins with a shorter one.
    pub(crate) fn draw_table(
        &self,
        rows: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Table> {
        let (plans, mut columns) = (Plans::new(self)?, self.empty_columns(rows));
        let mut sampler = Sampler::new(&plans, rows, random, control)?;
        for _ in 0..rows {
            control.check("sampling")?;
            append_row(&mut columns, sampler.draw());
        }
        for (variable, column) in columns.iter_mut().enumerate() {
            if let Some((levels, ranks)) = self.levels(variable).zip(column.values.as_ref()) {
                let cells = ranks.iter().map(|&rank| rank as State - 1).collect();
                *column = Column::discrete(&column.name, levels.to_vec(), cells);
            }
        }
        Ok(Table::new(columns))
    }

    /// How new rows become this network's variables: as its training table's cells did, or else by
    /// the names of its states.
    pub fn schema(&self) -> Schema {
        let fits = |schema: &&Schema| schema.names() == self.names();
        let own = || Schema::of_columns(&self.empty_columns(0));
        self.schema.as_ref().filter(fits).cloned().unwrap_or_else(own)
    }

    /// A column for each variable, with room for `rows`.
    pub(crate) fn empty_columns(&self, rows: usize) -> Vec<Column> {
        let columns = self.nodes.iter().map(|node| match node.is_measured() {
            true => Column::measured(&node.name, Vec::with_capacity(rows)),
            false => Column::discrete(&node.name, node.states.clone(), Vec::with_capacity(rows)),
        });
        columns.collect()
    }

    #[cfg(test)]
    pub(crate) fn sample(&self, rows: usize, random: &mut Random) -> Result<Table> {
        self.draw_table(rows, random, &Control::default())
    }
}

pub fn append_row(columns: &mut [Column], row: &[f64]) {
    for (column, &value) in columns.iter_mut().zip(row) {
        match &mut column.values {
            Some(values) => values.push(value),
            None => column.cells.push(value as State),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Estimator, Local, Node, RandomShape, random_network};
    use crate::run::seeded;
    use nalgebra::DMatrix;

    fn small_network() -> Network {
        let shape = RandomShape { variables: 5, max_parents: 2, max_children: 3, max_states: 3 };
        random_network(&shape, &mut seeded(1, 0)).unwrap()
    }

    #[test]
    fn fitting_a_large_sample_recovers_the_tables() {
        let truth = small_network();
        let sample = truth.sample(200_000, &mut seeded(2, 0)).unwrap();
        let fitted = Network::fit(&sample, &truth.dag(), Estimator::default()).unwrap();
        for (a, b) in truth.nodes.iter().zip(&fitted.nodes) {
            assert!((a.table() - b.table()).iter().all(|error| error.abs() < 0.03), "{a:?} {b:?}");
        }
    }

    #[test]
    fn a_longer_sample_begins_with_a_shorter_one() {
        let [short, long] = [10, 50].map(|rows| small_network().sample(rows, &mut seeded(3, 0)));
        assert_eq!(short.unwrap().columns[4].cells, long.unwrap().columns[4].cells[..10]);
    }

    #[test]
    fn never_draws_an_impossible_state() {
        let states = ["a", "b", "c"].map(String::from).to_vec();
        let node = Node::new(
            "x".into(),
            states,
            vec![],
            Local::Table(DMatrix::from_row_slice(1, 3, &[0.0, 0.9, 0.0])),
        );
        let sample = Network::new(vec![node]).sample(200, &mut seeded(0, 0)).unwrap();
        assert_eq!(sample.columns[0].cells, [1; 200]);
    }
}
