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
/// A curve is *hidden* if its bins explain this share of a measurement…
const PLAIN_CURVE: f64 = 0.2;
/// …and a line gains under this part of what they do.
const SEEN_BY_LINE: f64 = 0.1;

/// The sums of a column's positive gains.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gains {
    pub as_groups: f64,
    pub as_number: f64,
}

/// What a measurement's bins show.
pub struct Curves {
    pub gains: Gains,
    /// The measurements that it acts on by a hidden curve, each with the likelihood gained.
    pub hidden: Vec<(usize, f64)>,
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
        let sum = |column: &Column, pairs: &[(usize, Pair)]| {
            self.sum(pairs.iter().filter_map(|(_, pair)| Some((pair, number(column, pair)?))))
        };
        self.meet(table, judged, readings, sum, watch)
    }

    /// For each of these measurements, with bins for its groups.
    pub fn of_curves(&self, table: &Table, judged: &[usize], watch: &Watch) -> Result<Vec<Curves>> {
        let binning = Binning { count: CURVE_BINS, how: Discretize::Quantile };
        let readings = |column: &Column| {
            let numbers = self.numbers(column);
            let edges = bins::edges(&numbers, Some(&self.glimpse.weights), binning);
            let bin = |&x: &f64| if x.is_nan() { GAP } else { bins::place(x, &edges) };
            let groups = Groups { of_row: numbers.iter().map(bin).collect(), count: CURVE_BINS };
            Readings { groups, numbers }
        };
        let curves = |_: &Column, pairs: &[(usize, Pair)]| Curves {
            gains: self.sum(pairs.iter().map(|(_, pair)| (pair, pair.as_number))),
            hidden: self.hidden(table, pairs),
        };
        self.meet(table, judged, readings, curves, watch)
    }

    /// Groups that differ in two measurements can bend their relation, but then have more to do with
    /// each than those have with each other. The groups' own edges will tell of that.
    fn hidden(&self, table: &Table, pairs: &[(usize, Pair)]) -> Vec<(usize, f64)> {
        let (measured, grouped): (Vec<_>, Vec<_>) =
            pairs.iter().partition(|(other, _)| table.columns[*other].is_measured());
        let best = |pair: &Pair| {
            pair.as_groups
                .gain(pair.size, self.price)
                .max(pair.as_number.gain(pair.size, self.price))
        };
        let by_groups = grouped.iter().map(|(_, pair)| best(pair)).fold(0.0, f64::max);
        let is_hidden = |(_, pair): &&(usize, Pair)| {
            let curve = pair.as_groups;
            curve.likelihood >= -pair.size / 2.0 * (1.0 - PLAIN_CURVE).ln()
                && pair.as_number.likelihood < SEEN_BY_LINE * curve.likelihood
                && curve.gain(pair.size, self.price) > pair.size.ln() + 2.0 * by_groups
        };
        let hidden = measured.into_iter().filter(is_hidden);
        hidden.map(|(other, pair)| (*other, pair.as_groups.likelihood)).collect()
    }

    /// Over pairs, each with the fit that it allows the number.
    fn sum<'a>(&self, pairs: impl Iterator<Item = (&'a Pair, Fit)>) -> Gains {
        let mut gains = Gains::default();
        for (pair, number) in pairs {
            gains.as_groups += pair.as_groups.gain(pair.size, self.price);
            gains.as_number += number.gain(pair.size, self.price);
        }
        gains
    }

    /// What `summary` makes of each judged column's pairs with its partners.
    fn meet<Summary: Send>(
        &self,
        table: &Table,
        judged: &[usize],
        readings: impl Fn(&Column) -> Readings + Sync,
        summary: impl Fn(&Column, &[(usize, Pair)]) -> Summary + Sync,
        watch: &Watch,
    ) -> Result<Vec<Summary>> {
        let partner = |&column: &usize| match &table.columns[column] {
            column if column.is_measured() => Some(Partner::Numbers(self.numbers(column))),
            column if column.arity() > MOST_PARTNER_STATES => None,
            column => Some(Partner::States(self.states(column))),
        };
        let partners: Vec<Option<Partner>> = self.columns.par_iter().map(partner).collect();
        let summarise = |&judged: &usize| {
            watch.check()?;
            let column = &table.columns[judged];
            let own = self.columns.partition_point(|&c| table.columns[c].name < column.name);
            let first = own.saturating_sub(self.reach / 2).min(partners.len() - self.reach);
            let others = (first..first + self.reach).filter(|&other| other != own);
            let readings = readings(column);
            let pair = |other: usize| {
                let pair = Pair::of(&readings, partners[other].as_ref()?, &self.glimpse.weights)?;
                Some((self.columns[other], pair))
            };
            Ok(summary(column, &others.filter_map(pair).collect_vec()))
        };
        judged.par_iter().map(summarise).collect()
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
