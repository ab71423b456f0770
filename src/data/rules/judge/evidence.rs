//! A column's gains with all the others, summed for each of its readings.

use super::gains::{Fit, GAP, Groups, Pair, Partner, Readings};
use super::glimpse::{BYTES_PER_ROW, Glimpse, MOST_ROWS};
use crate::data::bins::{self, Binning};
use crate::data::choices::Discretize;
use crate::data::number::plain;
use crate::data::{Column, Table, Watch};
use crate::run::{Result, Setting, message};
use itertools::Itertools;
use rayon::prelude::*;

/// Rows times pairs, which take about a second. A wide table gives up rows first, and then pairs.
const MOST_VISITS: usize = 400_000_000;
const FEWEST_ROWS: usize = 300;
/// A column with more states has too many parameters to gain from.
const MOST_PARTNER_STATES: usize = 100;
/// The bins in which a curve is sought.
pub const CURVE_BINS: usize = 5;

/// The sums of a column's positive gains.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gains {
    pub as_groups: f64,
    pub as_number: f64,
}

/// The columns that vary, in the order of their names, on the rows of a glimpse.
pub struct Evidence {
    columns: Vec<usize>,
    glimpse: Glimpse,
    /// How many partners a column meets: those that are nearest in that order.
    reach: usize,
    /// Of an edge.
    price: f64,
}

impl Evidence {
    /// For judging this many columns.
    pub fn new(table: &Table, judged: usize, effect: f64, watch: &Watch) -> Result<Self> {
        // Whole numbers take 2 bytes as states, and may come to take 8.
        let states = table.columns.iter().filter(|column| !column.is_measured()).count();
        let more = table.rows() * (BYTES_PER_ROW + judged.min(states) * size_of::<f64>());
        if !watch.has_room_for(table.bytes() + more) {
            return Err(watch.too_large(message!(
                "there is no room to tell numbers from states; raise {}, or use {}",
                Setting::MemoryLimit,
                Setting::Score.to("bdeu")
            )));
        }
        let varying = table.columns.iter().positions(|column| !column.is_constant());
        let columns = varying.sorted_by_key(|&column| &table.columns[column].name).collect_vec();
        let rows = (MOST_VISITS / (judged * columns.len()).max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
        let glimpse = Glimpse::of(table, &columns, rows, effect, watch)?;
        let reach = (MOST_VISITS / (judged * glimpse.rows.len()).max(1)).min(columns.len());
        let price = (columns.len().max(2) as f64 - 1.0).ln();
        Ok(Self { columns, glimpse, reach, price })
    }

    /// How many rows it counts as.
    pub fn size(&self) -> f64 {
        self.glimpse.size()
    }

    /// For each of these columns of states that are numbers. `doubts_excess` picks those whose
    /// number is charged for any likelihood that it claims beyond the states'.
    pub fn of_whole_numbers(
        &self,
        table: &Table,
        judged: &[usize],
        doubts_excess: impl Fn(&Column) -> bool + Sync,
        watch: &Watch,
    ) -> Result<Vec<Gains>> {
        let readings = |column: &Column| {
            let groups = self.states(column);
            let values = column.states.iter().map(|state| plain(state)).collect_vec();
            let value = |&state| values.get(usize::from(state)).copied().flatten();
            let numbers = groups.of_row.iter().map(|state| value(state).unwrap_or(f64::NAN));
            Readings { numbers: standardised(numbers.collect()), groups }
        };
        // The states hold all that the number does. Its likelihood passes theirs only by taking a
        // few spikes for a bell, and a search would pay for that with false edges.
        let number = |column: &Column, pair: &Pair| {
            let (claimed, most) = (pair.as_number.likelihood, pair.as_groups.likelihood);
            let excess = if doubts_excess(column) { (claimed - most).max(0.0) } else { 0.0 };
            let likelihood = claimed.min(most) - excess;
            (!pair.is_recoding).then_some(Fit { likelihood, ..pair.as_number })
        };
        self.sum(table, judged, readings, number, watch)
    }

    /// For each of these measurements, with bins for its groups.
    pub fn of_curves(&self, table: &Table, judged: &[usize], watch: &Watch) -> Result<Vec<Gains>> {
        let binning = Binning { count: CURVE_BINS, how: Discretize::Quantile };
        let readings = |column: &Column| {
            let numbers = self.numbers(column);
            let edges = bins::edges(&numbers, Some(&self.glimpse.weights), binning);
            let bin = |&x: &f64| if x.is_nan() { GAP } else { bins::place(x, &edges) };
            let groups = Groups { of_row: numbers.iter().map(bin).collect(), count: CURVE_BINS };
            Readings { groups, numbers }
        };
        self.sum(table, judged, readings, |_, pair| Some(pair.as_number), watch)
    }

    /// `number` gives the fit that a pair allows the number, or `None` to pass the pair over.
    fn sum(
        &self,
        table: &Table,
        judged: &[usize],
        readings: impl Fn(&Column) -> Readings + Sync,
        number: impl Fn(&Column, &Pair) -> Option<Fit> + Sync,
        watch: &Watch,
    ) -> Result<Vec<Gains>> {
        let partner = |&column: &usize| match &table.columns[column] {
            column if column.is_measured() => Some(Partner::Numbers(self.numbers(column))),
            column if column.arity() > MOST_PARTNER_STATES => None,
            column => Some(Partner::States(self.states(column))),
        };
        let partners: Vec<Option<Partner>> = self.columns.par_iter().map(partner).collect();
        let gains = |&judged: &usize| {
            watch.check()?;
            let column = &table.columns[judged];
            let own = self.columns.partition_point(|&c| table.columns[c].name < column.name);
            let first = own.saturating_sub(self.reach / 2).min(partners.len() - self.reach);
            let others = (first..first + self.reach).filter(|&other| other != own);
            let (readings, mut gains) = (readings(column), Gains::default());
            for partner in others.filter_map(|other| partners[other].as_ref()) {
                if let Some(pair) = Pair::of(&readings, partner, &self.glimpse.weights)
                    && let Some(number) = number(column, &pair)
                {
                    gains.as_groups += pair.as_groups.gain(pair.size, self.price);
                    gains.as_number += number.gain(pair.size, self.price);
                }
            }
            Ok(gains)
        };
        judged.par_iter().map(gains).collect()
    }

    fn states(&self, column: &Column) -> Groups {
        let state = |&row: &usize| if column.is_missing(row) { GAP } else { column.cells[row] };
        Groups { of_row: self.glimpse.rows.iter().map(state).collect(), count: column.arity() }
    }

    fn numbers(&self, column: &Column) -> Vec<f64> {
        let values = column.values.as_deref().unwrap_or_default();
        standardised(self.glimpse.rows.iter().map(|&row| values[row]).collect())
    }
}

/// Centred and at most 1 in size, so that sums of squares keep their digits.
fn standardised(mut numbers: Vec<f64>) -> Vec<f64> {
    let observed = numbers.iter().filter(|number| !number.is_nan());
    let mean = observed.clone().sum::<f64>() / observed.clone().count().max(1) as f64;
    let scale = observed.map(|number| (number - mean).abs()).fold(f64::MIN_POSITIVE, f64::max);
    numbers.iter_mut().for_each(|number| *number = (*number - mean) / scale);
    numbers
}
