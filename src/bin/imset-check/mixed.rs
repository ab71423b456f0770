//! The score `mixed`: the best of a family's forms.

use super::local::{COLLINEAR, Cells, Sample, select};
use super::regression::{Centred, rank_and_residual, sum};
use super::softmax::{Case, maximum};
use std::f64::consts::TAU;

const MOST_COEFFICIENTS: usize = 64;

/// Weights that sum to a whole number may fall short of it by rounding.
fn has_rows(size: f64, needed: usize) -> bool {
    size * (1.0 + 1e-9) >= needed as f64
}

/// The columns of a least-squares fit, from which the intercepts have been taken out.
struct Design {
    intercepts: usize,
    columns: Vec<Centred>,
    size: f64,
}

/// −∞ if no form is offered.
pub fn local(sample: &Sample, parents: &[usize], ess: f64) -> f64 {
    let (discrete, measured): (Vec<usize>, Vec<usize>) =
        parents.iter().partition(|&&parent| sample.variables[parent].states > 0);
    let family = Family { sample, cells: sample.cells(&discrete), discrete, measured };
    match (sample.variables[sample.child].states, &sample.values[sample.child]) {
        (0, None) => 0.0,
        (0, Some(_)) => family.regressions(parents.is_empty()),
        (states, _) => sample.bdeu(parents, ess).max(family.softmaxes(states)),
    }
}

struct Family<'a> {
    sample: &'a Sample<'a>,
    discrete: Vec<usize>,
    measured: Vec<usize>,
    cells: Cells,
}

impl Family<'_> {
    /// The measured parents, and then the child if it is one.
    fn measurements(&self) -> impl Iterator<Item = usize> {
        self.measured.iter().copied().chain([self.sample.child])
    }

    /// That with an intercept for each cell, and that with each parent's indicators.
    fn designs(&self) -> [Design; 2] {
        let Sample { weights, size, coded, states, .. } = self.sample;
        let slopes = || self.measurements().flat_map(|v| &coded[v]);
        let by_cell = || Design {
            intercepts: self.cells.totals.len(),
            columns: slopes().map(|column| column.within(&self.cells.of_row, weights)).collect(),
            size: *size,
        };
        // One parent's indicators span its cells.
        if self.discrete.len() < 2 {
            return [by_cell(), by_cell()];
        }
        let indicator = |rows: &Vec<usize>| {
            let mut values = vec![0.0; weights.len()];
            rows.iter().for_each(|&row| values[row] = 1.0);
            Centred::new(&values, weights, 0.0)
        };
        let indicators =
            self.discrete.iter().flat_map(|&v| states[v].iter().skip(1)).map(indicator);
        let columns = indicators.chain(slopes().cloned()).collect();
        [by_cell(), Design { intercepts: 1, columns, size: *size }]
    }

    fn regressions(&self, has_no_parent: bool) -> f64 {
        let Sample { weights, values, score, size, .. } = self.sample;
        let price = score.price(*size);
        let regression = |Design { intercepts, columns, size }: Design| {
            let (child, given) = columns.split_last()?;
            let (rank, ln_left) = rank_and_residual(given, Some(child), COLLINEAR);
            let (rank, ln_left) = (rank + intercepts, ln_left?);
            let degrees = size - rank as f64;
            let fit = -size / 2.0 * ((TAU / degrees).ln() + ln_left) - degrees / 2.0;
            (has_no_parent || has_rows(size, 3 * (rank + 1)))
                .then_some(fit - price * (rank + 1) as f64)
        };
        let in_cell = |rows: Vec<usize>| {
            let weights = select(weights, &rows);
            let size =
                Some(sum(&weights)).filter(|&own| has_rows(own, 5 * (self.measured.len() + 2)))?;
            let varying = self.measurements().filter_map(|v| values[v].as_ref());
            let columns =
                varying.map(|own| Centred::new(&select(own, &rows), &weights, 0.0)).collect();
            regression(Design { intercepts: 1, columns, size })
        };
        let apart = self.cells.rows().into_iter().map(in_cell).sum::<Option<f64>>();
        let shared = self.designs().into_iter().filter_map(regression);
        shared.chain(apart).fold(f64::NEG_INFINITY, f64::max)
    }

    fn softmaxes(&self, states: usize) -> f64 {
        let Sample { score, size, .. } = self.sample;
        let form = |(design, by_cell): (Design, bool)| {
            let rank = design.intercepts + rank_and_residual(&design.columns, None, COLLINEAR).0;
            let count = (states - 1) * rank;
            (count <= MOST_COEFFICIENTS && has_rows(*size, 3 * count)).then(|| {
                let (cases, width) = self.cases(states, by_cell);
                maximum(&cases, width) - score.price(*size) * count as f64
            })
        };
        // With no discrete parent the two designs are one.
        let designs = self.designs().into_iter().zip([true, false]).take(1 + self.discrete.len());
        designs.filter_map(form).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The rows as a softmax takes them, and the number of its inputs.
    fn cases(&self, states: usize, by_cell: bool) -> (Vec<Case>, usize) {
        let Sample { weights, coded, states: rows_of, child, .. } = self.sample;
        let slopes = Vec::from_iter(self.measured.iter().flat_map(|&v| &coded[v]));
        // With no measurement, the rows of a cell have the same inputs.
        let (cells, by_row) = (&self.cells, !slopes.is_empty());
        let case_of = |row: usize| if by_row { row } else { cells.of_row[row] };
        let blank = |_| Case { inputs: Vec::new(), counts: vec![0.0; states] };
        let count = if by_row { weights.len() } else { cells.totals.len() };
        let mut cases = Vec::from_iter((0..count).map(blank));
        for (state, rows) in rows_of[*child].iter().enumerate() {
            rows.iter().for_each(|&row| cases[case_of(row)].counts[state] += weights[row]);
        }

        let groups = if by_cell { cells.rows() } else { vec![(0..weights.len()).collect()] };
        let indicators = self.discrete.iter().filter(|_| !by_cell).flat_map(|&v| &rows_of[v]);
        let mut width = 0;
        for rows in groups.iter().chain(indicators) {
            for &row in rows {
                let inputs = &mut cases[case_of(row)].inputs;
                inputs.extend((inputs.last() != Some(&(width, 1.0))).then_some((width, 1.0)));
            }
            width += 1;
        }
        for column in slopes {
            let scaled = column.standardized(weights);
            cases.iter_mut().zip(scaled).for_each(|(case, x)| case.inputs.push((width, x)));
            width += 1;
        }
        (cases, width)
    }
}

/// Each row's bin, as `--bins 4` cuts a measurement. They count from 0, and none is empty.
pub fn quartiles(values: &[f64], weights: &[f64]) -> Vec<f64> {
    let mut rows = Vec::from_iter(values.iter().copied().zip(weights.iter().copied()));
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut rest, mut cuts) = (&rows[..], Vec::new());
    for bins in [4, 3, 2] {
        let [(lowest, _), .., (highest, _)] = *rest else { break };
        if lowest == highest {
            break;
        }
        let span = (rest.iter().map(|row| row.1).sum::<f64>() - 1.0).max(0.0);
        let quantile = |k: u32| {
            let (mut passed, rank) = (0.0, span * f64::from(k) / f64::from(bins) + 1e-7);
            let is_past = |row: &&(f64, f64)| {
                passed += row.1;
                passed > rank
            };
            rest.iter().find(is_past).map_or(highest, |row| row.0)
        };
        let quantiles = Vec::from_iter((1..bins).map(quantile));
        // A value that fills a bin at either end takes it, and the others share what is left.
        if quantiles.contains(&highest) {
            rest = &rest[..rest.partition_point(|row| row.0 < highest)];
            cuts.push(rest[rest.len() - 1].0);
        } else if quantiles.windows(2).any(|pair| pair[0] == pair[1]) {
            rest = &rest[rest.partition_point(|row| row.0 <= quantiles[0])..];
            cuts.push(quantiles[0]);
        } else {
            cuts.extend(quantiles);
            break;
        }
    }
    values.iter().map(|value| cuts.iter().filter(|&cut| cut < value).count() as f64).collect()
}
