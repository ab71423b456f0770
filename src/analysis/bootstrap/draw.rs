//! One resampled table: of rows, of the individuals that counts stand for, or of whole subjects.

use crate::data::{Table, WeightKind, Weights};
use crate::run::Random;
use itertools::Itertools;
use rand::Rng;
use rand_distr::{Binomial, Distribution};

/// Up to this many individuals are drawn one by one, exactly as from the expanded table.
pub const MOST_DRAWN_SINGLY: f64 = 1e7;

pub fn resample(table: &Table, random: &mut Random) -> Table {
    let counts = table.design.weights.as_ref().filter(|weights| weights.kind == WeightKind::Counts);
    match (table.design.units(), counts) {
        (Some(subjects), _) => table.select_rows(&rows_of_drawn_subjects(subjects, random)),
        (None, Some(counts)) => with_counts(table, &redrawn_counts(&counts.of_row, random)),
        (None, None) => {
            let rows = table.rows();
            table.select_rows(&(0..rows).map(|_| random.random_range(0..rows)).collect_vec())
        }
    }
}

fn rows_of_drawn_subjects(subjects: &[u32], random: &mut Random) -> Vec<usize> {
    let mut rows_of = vec![Vec::new(); subjects.iter().max().map_or(0, |&last| last as usize + 1)];
    subjects.iter().enumerate().for_each(|(row, &subject)| rows_of[subject as usize].push(row));
    let drawn = (0..rows_of.len()).map(|_| random.random_range(0..rows_of.len()));
    drawn.flat_map(|subject| &rows_of[subject]).copied().collect()
}

/// A multinomial draw of as many individuals as there are.
fn redrawn_counts(counts: &[f64], random: &mut Random) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    if total <= MOST_DRAWN_SINGLY {
        let ends = counts.iter().scan(0, |end, &count| {
            *end += count as usize;
            Some(*end)
        });
        let (ends, mut drawn) = (ends.collect_vec(), vec![0.0; counts.len()]);
        for _ in 0..total as usize {
            let individual = random.random_range(0..total as usize);
            drawn[ends.partition_point(|&end| end <= individual)] += 1.0;
        }
        return drawn;
    }
    let (mut to_draw, mut left) = (total, total);
    let draw = |&count: &f64| {
        let drawn = binomial(to_draw, count / left, random);
        (to_draw, left) = (to_draw - drawn, left - count);
        drawn
    };
    counts.iter().map(draw).collect()
}

/// The successes in a whole number of trials; none if the chance is no number.
pub fn binomial(trials: f64, chance: f64, random: &mut Random) -> f64 {
    Binomial::new(trials as u64, chance).map_or(0.0, |binomial| binomial.sample(random) as f64)
}

/// The table with other counts, and without the rows that then stand for nobody.
pub fn with_counts(table: &Table, counts: &[f64]) -> Table {
    let rows = (0..table.rows()).filter(|&row| counts[row] > 0.0).collect_vec();
    let mut kept = table.select_rows(&rows);
    let of_row = rows.iter().map(|&row| counts[row]).collect();
    kept.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Column;
    use crate::run::seeded;

    fn table(cells: Vec<u16>) -> Table {
        Table::new(vec![Column::discrete("a", ["x", "y", "z"].map(String::from).into(), cells)])
    }

    fn totals(table: &Table) -> [f64; 3] {
        let cells = &table.columns[0].cells;
        let rows = |state| (0..cells.len()).filter(move |&row| cells[row] == state);
        [0, 1, 2].map(|state| rows(state).map(|row| table.design.weight(row)).sum())
    }

    #[test]
    fn counts_are_drawn_as_the_expanded_table_is() {
        let counted = with_counts(&table(vec![0, 1, 2]), &[5.0, 1.0, 3.0]);
        let expanded = table(vec![0, 0, 0, 0, 0, 1, 2, 2, 2]);
        for seed in 0..20 {
            let [a, b] = [&counted, &expanded].map(|t| totals(&resample(t, &mut seeded(seed, 0))));
            assert_eq!(a, b);
        }
    }

    #[test]
    fn huge_counts_keep_their_total_and_their_shares() {
        let counts = [6e11, 1e11, 3e11];
        let drawn =
            totals(&resample(&with_counts(&table(vec![0, 1, 2]), &counts), &mut seeded(0, 0)));
        assert_eq!(drawn.iter().sum::<f64>(), 1e12);
        assert!(drawn != counts && drawn.iter().zip(counts).all(|(a, b)| (a - b).abs() < 3e6));
    }

    #[test]
    fn a_subjects_rows_stay_together() {
        let mut visits = table(vec![0, 1, 0, 2, 0, 1]);
        visits.design.subjects = Some(vec![0, 1, 0, 2, 0, 1]);
        for seed in 0..20 {
            let [x, y, z] = totals(&resample(&visits, &mut seeded(seed, 0)));
            assert_eq!((x % 3.0, y % 2.0, x / 3.0 + y / 2.0 + z), (0.0, 0.0, 3.0));
        }
    }
}
