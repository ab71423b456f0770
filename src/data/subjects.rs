//! How much less the rows tell when a subject has several.
//!
//! With m rows a subject and intraclass correlations ρ, the chance association of two unrelated
//! columns has 1 + (m − 1)·ρx·ρy times the variance that independent rows would give it. That is
//! the pair's design effect. A few subjects say little of ρ, and one that is too low makes false
//! edges, so the variance between them is taken one standard error high.

use super::{Column, Table, WeightKind};
use itertools::Itertools;
use rayon::prelude::*;

/// An effect is kept to hundredths, which hides the order of the rows in its sums.
const STEPS: f64 = 100.0;

/// The largest design effect of any pair, and that pair.
pub struct Effect {
    pub size: f64,
    pub pair: [usize; 2],
}

/// One row of a subject.
#[derive(Clone, Copy)]
struct Member {
    row: usize,
    weight: f64,
    /// The weight of its pairs with itself. A count's copies are pairs with each other.
    own: f64,
}

/// `None` without subjects, or if their rows are no more alike than any others.
pub fn design_effect(table: &Table) -> Option<Effect> {
    let (design, of_row) = (&table.design, table.design.subjects.as_ref()?);
    let is_counted = design.weights.as_ref().is_some_and(|w| w.kind == WeightKind::Counts);
    let member = |row: usize| {
        let weight = design.weight(row);
        Member { row, weight, own: if is_counted { weight } else { weight * weight } }
    };
    let members = (0..table.rows()).sorted_by_key(|&row| of_row[row]).map(member).collect_vec();
    let subjects = members.chunk_by(|a, b| of_row[a.row] == of_row[b.row]).collect_vec();
    let squared = |rows: &&[Member]| rows.iter().map(|row| row.weight).sum::<f64>().powi(2);
    let rows_each =
        subjects.iter().map(squared).sum::<f64>() / members.iter().map(|row| row.own).sum::<f64>();
    let total: f64 = members.iter().map(|row| row.weight).sum();
    let count = total * total / subjects.iter().map(squared).sum::<f64>();
    let alike = |column| Some(cautious(correlation(column, &subjects)?, count, rows_each));
    let alike: Vec<f64> = table.columns.par_iter().map(|c| alike(c).unwrap_or(0.0)).collect();
    let by_likeness = |&a: &usize, &b: &usize| {
        alike[b].total_cmp(&alike[a]).then(table.columns[a].name.cmp(&table.columns[b].name))
    };
    let (x, y) = (0..alike.len()).sorted_by(by_likeness).next_tuple()?;
    let size = ((1.0 + (rows_each - 1.0) * alike[x] * alike[y]) * STEPS).round() / STEPS;
    (size > 1.0).then_some(Effect { size, pair: [x, y] })
}

/// From 0 to 1, given the correlation that so many subjects show.
fn cautious(correlation: f64, subjects: f64, rows_each: f64) -> f64 {
    let degrees = (subjects - 1.0).max(1.0);
    let raised = (1.0 + degrees.recip()) * (1.0 + (2.0 / degrees).sqrt());
    let between = raised * (1.0 + (rows_each - 1.0) * correlation).max(0.0);
    let within = (1.0 - correlation).max(0.0);
    (between - within).max(0.0) / (between + (rows_each - 1.0) * within).max(f64::MIN_POSITIVE)
}

/// The covariance of two rows of one subject over the variance, if there are any. States count as their
/// indicators, whose covariances and variances are summed.
fn correlation(column: &Column, subjects: &[&[Member]]) -> Option<f64> {
    if column.is_constant() {
        return None;
    }
    let is_observed = |member: &&Member| !column.is_missing(member.row);
    let all = || subjects.iter().copied().flatten().filter(is_observed);
    let total: f64 = all().map(|member| member.weight).sum();
    // A row is `amount` along one axis: a measurement has a single axis, and each state its own.
    let point = |member: &Member| match &column.values {
        Some(values) => (0, values[member.row]),
        None => (usize::from(column.cells[member.row]), 1.0),
    };
    let mut mean = vec![0.0; column.arity().max(1)];
    all().for_each(|member| mean[point(member).0] += member.weight / total * point(member).1);
    // Centring a measurement first keeps the digits of one that lies far from zero.
    let shift = if column.is_measured() { std::mem::take(&mut mean[0]) } else { 0.0 };
    let centre: f64 = mean.iter().map(|share| share * share).sum();
    let (mut products, mut pairs, mut squares) = (0.0, 0.0, 0.0);
    let mut sums = vec![0.0; mean.len()];
    for rows in subjects {
        let mut weight = 0.0;
        let mut towards_mean = 0.0;
        for member in rows.iter().filter(is_observed) {
            let (axis, amount) = (point(member).0, point(member).1 - shift);
            let square = amount * amount - 2.0 * amount * mean[axis] + centre;
            sums[axis] += member.weight * amount;
            weight += member.weight;
            towards_mean += member.weight * amount * mean[axis];
            squares += member.weight * square;
            products -= member.own * square;
            pairs -= member.own;
        }
        let taken = rows.iter().map(|member| std::mem::take(&mut sums[point(member).0]));
        products += taken.map(|sum| sum * sum).sum::<f64>();
        products += weight * (weight * centre - 2.0 * towards_mean);
        pairs += weight * weight;
    }
    let correlation = (products / pairs) / (squares / total);
    let has_pairs = pairs > f64::EPSILON.sqrt() * total;
    (has_pairs && correlation.is_finite()).then_some(correlation)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Weights;
    use rand::Rng;
    use rand_distr::StandardNormal;

    /// 2,000 subjects of 6 rows, and a column for each intraclass correlation.
    fn panel(correlations: &[f64]) -> Table {
        let random = &mut crate::run::seeded(1, 0);
        let mut normal = || random.sample::<f64, _>(StandardNormal);
        let column = |(place, &rho): (usize, &f64)| {
            let traits = (0..2000).map(|_| normal()).collect_vec();
            let value =
                |row: usize| rho.sqrt() * traits[row % 2000] + (1.0 - rho).sqrt() * normal();
            Column::measured(format!("x{place}"), (0..12_000).map(value).map(|x| x + 1e9).collect())
        };
        let mut table = Table::new(correlations.iter().enumerate().map(column).collect());
        table.design.subjects = Some((0..12_000).map(|row| row % 2000).collect());
        table
    }

    #[test]
    fn the_effect_is_that_of_the_two_most_stable_columns() {
        let effect = design_effect(&panel(&[0.2, 0.5, 0.0, 0.8])).unwrap();
        assert_eq!(effect.pair, [3, 1]);
        assert!((effect.size - (1.0 + 5.0 * 0.8 * 0.5)).abs() < 0.1, "{}", effect.size);
    }

    #[test]
    fn few_subjects_raise_a_correlation_and_many_leave_it() {
        assert!((0.5..0.55).contains(&cautious(0.42, 15.0, 20.0)));
        assert!((0.42..0.425).contains(&cautious(0.42, 1e4, 20.0)));
        assert_eq!([-1.0 / 19.0, 1.0].map(|rho| cautious(rho, 15.0, 20.0)), [0.0, 1.0]);
    }

    #[test]
    fn traits_count_once_for_each_subject() {
        let mut table = panel(&[1.0]);
        let cells = (0..12_000).map(|row| row % 2000 % 3).collect();
        table.columns.push(Column::discrete("c", ["a", "b", "c"].map(String::from).into(), cells));
        assert_eq!(design_effect(&table).unwrap().size, 6.0);
    }

    #[test]
    fn counts_give_the_effect_of_the_expanded_table() {
        let mut table = panel(&[0.3, 0.6]);
        let count = |row: usize| 1 + row % 7 % 3;
        let rows = (0..12_000).flat_map(|row| vec![row; count(row)]).collect_vec();
        let mut expanded = table.select_rows(&rows);
        expanded.design.subjects = Some(rows.iter().map(|row| (row % 2000) as u32).collect());
        let of_row = (0..12_000).map(|row| count(row) as f64).collect();
        table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
        assert_eq!(design_effect(&table).unwrap().size, design_effect(&expanded).unwrap().size);
    }

    #[test]
    fn selected_rows_count_for_as_little() {
        for weights in
            [None, Some(Weights::survey((0..12_000).map(|r| f64::from(1 + r % 2)).collect()))]
        {
            let mut table = panel(&[1.0, 1.0]);
            table.design.weights = weights;
            let before = table.size();
            table.design.discount(4.0, 12_000);
            let half = table.select_rows(&(0..6000).collect_vec());
            let quarter = half.select_rows(&(0..3000).collect_vec());
            assert!((table.size() - before / 4.0).abs() < 1e-6);
            assert!((quarter.size() - before / 16.0).abs() < 1e-6);
        }
    }
}
