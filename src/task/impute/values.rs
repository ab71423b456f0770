//! From a network's cell to a value that a column of the user's could hold.

use crate::data::{Column, Form, Schema, place};
use crate::network::Network;
use crate::run::Random;
use itertools::Itertools;
use rand::seq::IndexedRandom;

/// Fewer numbers may have few decimals by chance.
const ENOUGH_NUMBERS: usize = 10;
/// About how far the mean of an outer bin of a normal lies past its cut, in widths of the next bin.
const OUTER_MEAN: f64 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    Number(f64),
    /// A state or a level, and a row that has it.
    State(usize, Option<usize>),
}

/// What one variable's column holds.
#[derive(Debug, Clone, Default)]
pub struct Values {
    /// For each state or level, the rows that have it.
    rows_of: Vec<Vec<usize>>,
    /// Each row's number, or NaN. Empty for a column of states or levels.
    pub numbers: Vec<f64>,
    /// For each state, if they are bins of those numbers: the number that stands for it.
    centres: Vec<f64>,
    /// To which a number is rounded, if any.
    pub decimals: Option<usize>,
}

impl Values {
    /// `cells` are the variable's in the network's terms, and `column` has a binned one's numbers.
    pub fn new(
        network: &Network,
        schema: &Schema,
        variable: usize,
        cells: impl Iterator<Item = f64>,
        column: &Column,
    ) -> Self {
        let (levels, described) = (network.levels(variable), &schema.variables[variable]);
        let states = &network.nodes[variable].states;
        let mut rows_of = vec![Vec::new(); levels.unwrap_or(states).len()];
        for (row, cell) in cells.enumerate().filter(|(_, cell)| cell.fract() == 0.0) {
            let state = (cell as usize).wrapping_sub(usize::from(levels.is_some()));
            rows_of.get_mut(state).into_iter().for_each(|rows| rows.push(row));
        }
        let numbers = column.values.clone().filter(|_| levels.is_none()).unwrap_or_default();
        // A saved table holds the names of its bins.
        let has_names =
            rows_of.iter().flatten().any(|&row| numbers.get(row).is_none_or(|x| x.is_nan()));
        if described.kind != Form::Binned {
            return Self { rows_of, numbers, ..Self::default() };
        } else if has_names || described.cuts.is_empty() {
            return Self { rows_of, ..Self::default() };
        }
        let labels = crate::data::bins::labels(&described.cuts);
        let centre = |state: &String| {
            let is_part = |label: &String| described.cells().any(|pair| pair == (label, state));
            let bin = labels.iter().position(is_part).unwrap_or(0);
            centre(&described.cuts, bin).max(described.least.unwrap_or(f64::MIN))
        };
        Self { rows_of, numbers, centres: states.iter().map(centre).collect(), decimals: None }
    }

    /// Rounds as the column's own numbers are, and takes each bin for the mean of those in it.
    pub fn take_after_column(&mut self) {
        let filled = self.numbers.iter().filter(|number| !number.is_nan());
        let is_enough = filled.clone().nth(ENOUGH_NUMBERS - 1).is_some();
        self.decimals = filled.map(|&number| decimals(number)).max().filter(|_| is_enough);
        for (centre, rows) in self.centres.iter_mut().zip(&self.rows_of) {
            if !rows.is_empty() {
                *centre =
                    rows.iter().map(|&row| self.numbers[row]).sum::<f64>() / rows.len() as f64;
            }
        }
    }

    pub fn rounded(&self, number: f64) -> f64 {
        let text = self.decimals.map(|decimals| format!("{number:.decimals$}"));
        // Adding 0 turns −0 into 0.
        text.and_then(|text| text.parse().ok()).unwrap_or(number) + 0.0
    }

    /// The mean of a binned variable, from the probabilities of its bins.
    pub fn mean(&self, probabilities: &[f64]) -> Option<Value> {
        let sum: f64 = self.centres.iter().zip(probabilities).map(|(centre, p)| centre * p).sum();
        let mean = sum / probabilities.iter().sum::<f64>();
        (!self.centres.is_empty()).then(|| Value::Number(self.rounded(mean)))
    }

    /// A state as a row has it: the first, or with `random` any. For a bin that is the row's number.
    pub fn state(&self, state: usize, random: Option<&mut Random>) -> Value {
        let rows = &self.rows_of[state];
        let like = random.map_or(rows.first(), |random| rows.choose(random)).copied();
        match self.centres.get(state) {
            Some(&centre) => {
                Value::Number(like.map_or(self.rounded(centre), |row| self.numbers[row]))
            }
            None => Value::State(state, like),
        }
    }
}

/// A number within a bin, by the cuts alone.
fn centre(cuts: &[f64], bin: usize) -> f64 {
    let past =
        |cut: f64, next: Option<&f64>| cut + OUTER_MEAN * next.map_or(0.0, |next| cut - next);
    let centre = match (bin.checked_sub(1), cuts.get(bin)) {
        (Some(below), Some(&high)) => cuts[below].midpoint(high),
        (None, _) => past(cuts[0], cuts.get(1)),
        (Some(last), None) => past(cuts[last], cuts[..last].last()),
    };
    if usize::from(place(centre, cuts)) < bin { centre.next_up() } else { centre }
}

/// Those of its shortest spelling.
fn decimals(number: f64) -> usize {
    let text = format!("{number:e}");
    let (digits, power) = text.split('e').next_tuple().unwrap_or_default();
    let after_point = digits.split_once('.').map_or(0, |(_, after)| after.len());
    after_point.saturating_add_signed(-power.parse::<isize>().unwrap_or(0))
}
