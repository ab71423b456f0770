//! G² and Pearson's χ² on contingency tables.

use super::Test;
use super::statistic::Statistic;
use crate::data::Table;
use crate::graph::VarSet;
use crate::stats::Cells;

/// Terms are summed as multiples of 2^-44, so that the order of the strata cannot change a sum.
const FIXED_POINT: f64 = (1u64 << 44) as f64;

/// How far the counts of `x` and `y` lie from independence within each configuration of `given`.
pub fn measure(table: &Table, test: Test, (x, y): (usize, usize), given: &VarSet) -> Statistic {
    let y_totals = vec![0.0; table.columns[y].arity()];
    let mut sum = Sum { test, x_totals: Vec::new(), y_totals, value: 0, degrees: 0 };
    let (xs, ys, design) = (&table.columns[x], &table.columns[y], &table.design);
    let (size, mut cells) = (xs.arity() * ys.arity(), Cells::of(table, given.iter()));
    if cells.has_room_for(size) {
        [xs, ys].into_iter().for_each(|column| cells.refine(&column.cells, column.arity()));
        match &design.weights {
            Some(weights) => sum.add_all(&cells.weigh(&weights.of_row), size),
            None => sum.add_all(&cells.tally(), size),
        }
    } else {
        // Too many cells to list together, so one stratum at a time.
        let place = |row: usize| xs.cells[row] as usize * ys.arity() + ys.cells[row] as usize;
        let ((rows, strata), mut counts) = (cells.group(), vec![0.0; size]);
        for stratum in strata {
            let rows = || rows[stratum.clone()].iter().map(|&row| row as usize);
            rows().for_each(|row| counts[place(row)] += design.weight(row));
            sum.add(&counts);
            rows().for_each(|row| counts[place(row)] = 0.0);
        }
    }
    Statistic { value: sum.value as f64 / FIXED_POINT, degrees: sum.degrees }
}

struct Sum {
    test: Test,
    /// Each state of `x` that occurs, with its total. Where states are many, most do not.
    x_totals: Vec<(usize, f64)>,
    y_totals: Vec<f64>,
    value: i128,
    degrees: u64,
}

impl Sum {
    fn add_all<Count: Copy + Into<f64> + std::iter::Sum>(&mut self, strata: &[Count], size: usize) {
        let filled = strata.chunks(size).filter(|counts| counts.iter().any(|&n| n.into() > 0.0));
        filled.for_each(|counts| self.add(counts));
    }

    /// `counts` is one stratum's table, row-major in `x`.
    fn add<Count: Copy + Into<f64> + std::iter::Sum>(&mut self, counts: &[Count]) {
        let Self { x_totals, y_totals, .. } = self;
        let width = y_totals.len();
        let line = |state: usize| counts[state * width..][..width].iter().map(|&n| n.into());
        let totals = counts.chunks(width).map(|line| line.iter().copied().sum::<Count>().into());
        x_totals.clear();
        x_totals.extend(totals.enumerate().filter(|&(_, total)| total > 0.0));
        y_totals.fill(0.0);
        for &(state, _) in &*x_totals {
            y_totals.iter_mut().zip(line(state)).for_each(|(total, count)| *total += count);
        }
        let y_states = y_totals.iter().filter(|&&total| total > 0.0).count();
        let degrees = x_totals.len().saturating_sub(1) * y_states.saturating_sub(1);
        if degrees == 0 {
            return;
        }
        self.degrees += degrees as u64;
        let total: f64 = y_totals.iter().sum();
        for &(state, x_total) in &*x_totals {
            for (seen, &y_total) in line(state).zip(&*y_totals) {
                let expected = x_total * y_total / total;
                let term = match self.test {
                    Test::Chi2 if expected > 0.0 => (seen - expected).powi(2) / expected,
                    _ if seen > 0.0 => 2.0 * seen * (seen / expected).ln(),
                    _ => continue,
                };
                self.value += (term * FIXED_POINT) as i128;
            }
        }
    }
}
