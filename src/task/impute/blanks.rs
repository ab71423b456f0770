//! A table's blanks, and what a network puts into them.

use super::original::Original;
use super::values::{Value, Values};
use crate::data::{Column, DecisionKind, Form, Interventions, Labels, Table};
use crate::format::table::rows::Verbatim;
use crate::graph::{NameIndex, VarSet};
use crate::network::{Effort, Inference, Network, Node, RowReader};
use crate::run::{Control, Error, Note, Random, Result, Setting, message};
use itertools::Itertools;
use rand::Rng;

/// One draw needs fewer weighted ones behind it than a mean does.
const DRAW: Effort = Effort { particles: 512, ..Effort::ANSWER };

#[derive(Debug, Clone)]
pub struct Blanks {
    /// In the network's variables.
    rows: Table,
    /// The number of rows to fill.
    pub count: usize,
    /// The names of the user's columns.
    pub names: Vec<String>,
    /// For each variable: its place among those, and what it holds.
    pub columns: Vec<Option<(usize, Values)>>,
    /// Each blank's row and variable, in order.
    pub places: Vec<(usize, usize)>,
    pub file: Option<Verbatim>,
}

impl Blanks {
    pub fn read(original: Original, network: &Network, control: &Control) -> Result<Self> {
        original.check()?;
        let (names, file) = original.clone().into_layout(control)?;
        let (index, schema) = (NameIndex::new(&names), network.schema());
        let targets = schema.recipe.roles.interventions.iter().filter(|n| index.find(n).is_some());
        let mut rows = original.rows(&schema.clone().keep(targets), control)?;
        rows.design.fills_gaps = true;
        rows.design.interventions = rows.copied.first().map(|set| regimes(set, &network.names()));
        // Bins hide their numbers, and ranks take a level that they lack for a blank.
        let mut plain = schema.clone();
        for variable in &mut plain.variables {
            variable.kind = match variable.kind {
                Form::Binned | Form::Continuous => Form::Continuous,
                Form::Ordinal | Form::Discrete => Form::Discrete,
            };
        }
        let plain = (plain != schema).then(|| original.rows(&plain, control)).transpose()?;
        let plain = plain.as_ref().unwrap_or(&rows);

        let count = file.as_ref().map_or(rows.rows(), |file| file.rows_among(rows.rows()));
        let reader = RowReader::new(network, &rows, true);
        let column = |(variable, column): (usize, _)| {
            let position = index.find(&network.nodes[variable].name)?;
            let cells = (0..count).map(|row| reader.cell(variable, row));
            Some((position, Values::new(network, &schema, variable, cells, column)))
        };
        let columns = plain.columns.iter().enumerate().map(column).collect_vec();
        let present = columns.iter().positions(Option::is_some).collect_vec();
        let places = (0..count).cartesian_product(present);
        let is_blank = |&(row, v): &(usize, usize)| {
            rows.columns[v].is_missing(row) && plain.columns[v].is_missing(row)
        };
        let places = places.filter(is_blank).collect();
        Ok(Self { rows, count, names, columns, places, file })
    }

    pub fn taking_after_their_columns(mut self) -> Self {
        self.columns.iter_mut().flatten().for_each(|(_, values)| values.take_after_column());
        self
    }

    /// On the columns and states that the network cannot use.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let decisions = self.rows.reading.iter().flat_map(|reading| &reading.decisions);
        let kinds = [DecisionKind::Absent, DecisionKind::NewStates];
        decisions.filter(move |found| kinds.contains(&found.kind)).map(|found| found.note())
    }

    pub fn check_room(&self, draws: usize, control: &Control) -> Result<()> {
        match (self.places.len() * size_of::<Value>()).saturating_mul(draws) {
            bytes if bytes <= control.memory_limit() / 2 => Ok(()),
            _ => Err(Error::too_large(message!(
                "so many draws do not fit: lower {}, or raise {}",
                Setting::Draws,
                Setting::MemoryLimit
            ))),
        }
    }

    /// Each blank's mean or likeliest state. An ordinal gets the level nearest to its mean rank.
    pub fn estimated(&self, network: &Network, seed: u64, control: &Control) -> Result<Vec<Value>> {
        let (table, effort) = (&self.rows, Effort::ANSWER);
        let mut estimates = Inference { network, table, effort, seed, control }.estimates()?;
        // A network may have a state for gaps, which fills none.
        let gap = |(node, column): (&Node, &Column)| {
            let label = &column.states[usize::from(column.missing?)];
            node.states.iter().position(|state| state == label)
        };
        let gaps = network.nodes.iter().zip(&table.columns).map(gap).collect_vec();
        let reader = RowReader::new(network, table, true);
        for (row, estimates) in estimates.iter_mut().enumerate() {
            let unknown = (0..gaps.len()).filter(|&variable| reader.cell(variable, row).is_nan());
            for (variable, probabilities) in unknown.zip(estimates) {
                gaps[variable].into_iter().for_each(|gap| probabilities[gap] = 0.0);
            }
        }
        let cell =
            |variable: usize, estimate: &Vec<f64>| match network.nodes[variable].is_measured() {
                true => estimate[0],
                false => estimate.iter().position_min_by(|a, b| b.total_cmp(a)).unwrap_or(0) as f64,
            };
        Ok(self.values(
            network,
            |row, place, variable| cell(variable, &estimates[row][place]),
            |values, row, place, state| {
                values.mean(&estimates[row][place]).unwrap_or_else(|| values.state(state, None))
            },
        ))
    }

    /// One draw of each row's blanks together.
    pub fn drawn(
        &self,
        network: &Network,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<Value>> {
        let (table, seed) = (&self.rows, random.random());
        let fillings = Inference { network, table, effort: DRAW, seed, control }.fillings(1)?;
        Ok(self.values(
            network,
            |row, place, _| fillings[row].cells[place],
            |values, _, _, state| values.state(state, Some(&mut *random)),
        ))
    }

    /// `cell` gives a variable's by the row and its place among the row's unknowns, and `state` the
    /// value of one that has states or levels. A derived cell follows from its sources as they end up.
    fn values(
        &self,
        network: &Network,
        cell: impl Fn(usize, usize, usize) -> f64,
        mut state: impl FnMut(&Values, usize, usize, usize) -> Value,
    ) -> Vec<Value> {
        let reader = RowReader::new(network, &self.rows, true);
        let (mut cells, mut filled) = (vec![0.0; network.nodes.len()], Vec::new());
        let values = |variable: usize| self.columns[variable].as_ref().map(|(_, values)| values);
        for blanks in self.places.chunk_by(|a, b| a.0 == b.0) {
            let row = blanks[0].0;
            reader.load(row, &mut cells);
            let unknown = cells.iter().positions(|cell| cell.is_nan()).collect_vec();
            let is_derived = |variable: usize| network.nodes[variable].is_derived;
            for (place, &v) in unknown.iter().enumerate().sorted_by_key(|(_, v)| is_derived(**v)) {
                let own =
                    if is_derived(v) { network.draw(v, &cells, 0.5) } else { cell(row, place, v) };
                let own = network.snap(v, own);
                cells[v] = values(v).map_or(own, |values| values.rounded(own));
            }
            for (v, values) in blanks.iter().filter_map(|&(_, v)| Some((v, values(v)?))) {
                let (place, own) = (unknown.partition_point(|&other| other < v), cells[v]);
                filled.push(match network.levels(v) {
                    Some(_) => state(values, row, place, own as usize - 1),
                    None if network.nodes[v].is_measured() => Value::Number(own),
                    None => state(values, row, place, own as usize),
                });
            }
        }
        filled
    }
}

/// What was set in each row. A name that is no variable sets nothing.
fn regimes(targets: &Labels, variables: &[String]) -> Interventions {
    let index = NameIndex::new(variables);
    let set = |text: &String| match index.find(text) {
        Some(variable) => VarSet::single(variable),
        None => text.split(';').filter_map(|name| index.find(name.trim())).collect(),
    };
    Interventions {
        regimes: targets.texts.iter().map(set).collect(),
        of_row: targets.of_row.clone(),
    }
}
