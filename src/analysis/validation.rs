//! Folds for cross-validation, and the mean and standard error of what is held out.
//!
//! The unit that goes into one fold is a subject if the table names them, a block of times in one
//! series, an individual if the table has counts, and otherwise a row.

use super::bootstrap::draw::{MOST_DRAWN_SINGLY, binomial};
use crate::data::{Table, WeightKind};
use crate::run::{Error, Random, Result, Setting, message};
use itertools::Itertools;
use rand::seq::SliceRandom;

/// The rows that one fold holds out, each with the weight held out.
pub type Fold = Vec<(usize, f64)>;

/// A split into folds of about equal numbers of units.
pub fn split(table: &Table, count: usize, random: &mut Random) -> Result<Vec<Fold>> {
    let units = unit_count(table);
    if !(2.0..=units).contains(&(count as f64)) {
        let is_series = table.design.lags.as_ref().is_some_and(|lags| lags.blocks.is_some());
        let unit = match table.design.units() {
            Some(_) if is_series => "blocks of times",
            Some(_) => "subjects",
            None => "rows",
        };
        return Err(Error::usage(message!(
            "{} must be from 2 to the number of {unit}, {units}",
            Setting::Folds
        )));
    }
    let mut folds = vec![Fold::new(); count];
    let mut hold = |fold: usize, row: usize, weight: f64| match folds[fold].last_mut() {
        Some((last, held)) if *last == row => *held += weight,
        _ if weight > 0.0 => folds[fold].push((row, weight)),
        _ => {}
    };
    if is_counted(table) && units > MOST_DRAWN_SINGLY {
        for row in 0..table.rows() {
            let mut left = table.design.weight(row);
            for fold in 0..count {
                let held = binomial(left, 1.0 / (count - fold) as f64, random);
                hold(fold, row, held);
                left -= held;
            }
        }
        return Ok(folds);
    }
    let mut fold_of = (0..units as usize).map(|unit| unit % count).collect_vec();
    fold_of.shuffle(random);
    let mut individuals = fold_of.iter();
    for row in 0..table.rows() {
        let weight = table.design.weight(row);
        if is_counted(table) {
            individuals.by_ref().take(weight as usize).for_each(|&fold| hold(fold, row, 1.0));
        } else {
            hold(fold_of[unit_of(table, row)], row, weight);
        }
    }
    Ok(folds)
}

/// Whether a row stands for several units.
fn is_counted(table: &Table) -> bool {
    let weights = table.design.weights.as_ref();
    table.design.units().is_none() && weights.is_some_and(|w| w.kind == WeightKind::Counts)
}

fn unit_of(table: &Table, row: usize) -> usize {
    table.design.units().map_or(row, |units| units[row] as usize)
}

fn unit_count(table: &Table) -> f64 {
    let numbered =
        || (0..table.rows()).map(|row| unit_of(table, row) + 1).max().unwrap_or(0) as f64;
    if is_counted(table) { table.size() } else { numbered() }
}

/// One row's log-likelihood when it was held out.
#[derive(Debug, Clone, Copy)]
pub struct HeldOut {
    pub row: usize,
    pub weight: f64,
    pub log_likelihood: f64,
}

/// The weighted mean, and its standard error over the units. It takes the folds' networks as fixed.
pub fn mean_and_error(table: &Table, held: &[HeldOut]) -> (f64, f64) {
    let total: f64 = held.iter().map(|row| row.weight).sum();
    let mean = held.iter().map(|row| row.weight * row.log_likelihood).sum::<f64>() / total;
    let squares: f64 = if is_counted(table) {
        held.iter().map(|row| row.weight * (row.log_likelihood - mean).powi(2)).sum()
    } else {
        let mut of_unit = vec![0.0; table.rows()];
        for row in held {
            of_unit[unit_of(table, row.row)] += row.weight * (row.log_likelihood - mean);
        }
        of_unit.iter().map(|residual| residual * residual).sum()
    };
    let units = unit_count(table);
    (mean, (squares * units / (units - 1.0)).sqrt() / total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::bootstrap::draw::with_counts;
    use crate::data::Column;
    use crate::run::seeded;

    fn rows(count: usize) -> Table {
        Table::new(vec![Column::measured("x", vec![0.0; count])])
    }

    fn held(values: &[(f64, f64)]) -> Vec<HeldOut> {
        let row = |(row, &(weight, log_likelihood))| HeldOut { row, weight, log_likelihood };
        values.iter().enumerate().map(row).collect()
    }

    #[test]
    fn every_individual_is_held_out_once() {
        for counts in [[1.0, 1.0, 1.0, 1.0], [7.0, 1.0, 2.0, 30.0], [1e9, 1.0, 3e9, 5.0]] {
            let folds = split(&with_counts(&rows(4), &counts), 3, &mut seeded(0, 0)).unwrap();
            let mut totals = [0.0; 4];
            folds.iter().flatten().for_each(|&(row, weight)| totals[row] += weight);
            assert_eq!(totals, counts);
            assert!(folds.iter().all(|fold| !fold.is_empty()));
        }
    }

    #[test]
    fn a_subject_is_in_one_fold() {
        let mut table = rows(60);
        table.design.subjects = Some((0..60).map(|row| row % 6).collect());
        for fold in split(&table, 3, &mut seeded(1, 0)).unwrap() {
            assert_eq!((fold.len(), fold.iter().map(|held| held.0 % 6).unique().count()), (20, 2));
        }
        assert!(
            split(&table, 7, &mut seeded(1, 0)).unwrap_err().to_string().contains("subjects, 6")
        );
    }

    #[test]
    fn the_error_is_that_of_independent_units() {
        // Of 1, 1, 1 and 5 the mean is 2 and the standard deviation 2.
        let plain = held(&[(1.0, 1.0), (1.0, 1.0), (1.0, 1.0), (1.0, 5.0)]);
        assert_eq!(mean_and_error(&rows(4), &plain), (2.0, 1.0));
        let counted = with_counts(&rows(2), &[3.0, 1.0]);
        assert_eq!(mean_and_error(&counted, &held(&[(3.0, 1.0), (1.0, 5.0)])), (2.0, 1.0));
        let mut twice = rows(8);
        twice.design.subjects = Some(vec![0, 1, 2, 3, 0, 1, 2, 3]);
        let copies = plain.iter().map(|row| HeldOut { row: row.row + 4, ..*row });
        assert_eq!(mean_and_error(&twice, &copies.chain(plain.clone()).collect_vec()), (2.0, 1.0));
    }
}
