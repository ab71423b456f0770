//! Weak relations that a short table could not prove, and that still help to guess a blank.
//!
//! Each measurement also takes those before it that are not its parents, with slopes that a ridge
//! shrinks by as much as their marginal likelihood asks (empirical Bayes). That is often to nothing.

use super::{Equation, Gaps, Local, Network, Node, Regressions, Term};
use crate::data::Table;
use crate::run::{Control, Result};
use crate::stats::{Code, Moments, Sample, Scatter, Source};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

/// With rows enough to keep an edge of this partial correlation, the graph has all that helps.
const WEAK: f64 = 0.2;
/// The work grows as the fourth power of the measurements.
const MOST_MEASUREMENTS: usize = 60;
const STEPS: usize = 3;

impl Network {
    /// For a network of measurements that was learned from `table` at this price for an edge. Any
    /// other stays as it is.
    pub(crate) fn widened(
        self,
        table: &Table,
        price: f64,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let is_measured = |&variable: &usize| self.nodes[variable].is_measured();
        let order = self.order().into_iter().filter(is_measured);
        let order = order.filter(|&variable| !table.columns[variable].is_constant()).collect_vec();
        let applies = (table.size().ln() + 2.0 * price) / table.size() > WEAK * WEAK
            && order.len() <= MOST_MEASUREMENTS
            && self.dag().arcs().all(|(from, to)| order.contains(&from) && order.contains(&to))
            && table.regimes().is_empty();
        if !applies {
            return Ok(self);
        }
        let (gaps, mut network) = (Gaps::new(table, seed, control)?, self.clone());
        for _ in 0..STEPS {
            let (table, _) = &gaps.filled_by(&network, control)?;
            let codes = order.iter().map(|&variable| Code { variable, state: None }).collect();
            let source = &Source { table, codes, ridge: 0.0, control: Control::default() };
            let moments = Moments::new(source, Sample::new(table, &Default::default()), usize::MAX);
            for (place, &child) in order.iter().enumerate() {
                let wide = widen(&self.nodes[child], &order[..place], moments.scatter(source));
                network.nodes[child] = wide.unwrap_or_else(|| self.nodes[child].clone());
            }
        }
        Ok(network)
    }
}

/// `None` if no other slope helps. The scatter's columns are those `before` it, and then its own.
fn widen(node: &Node, before: &[usize], scatter: Scatter) -> Option<Node> {
    let (child, size) = (before.len(), scatter.sample.size);
    let (own, others): (Vec<_>, Vec<_>) =
        (0..child).partition(|&c| node.parents.contains(&before[c]));
    (!others.is_empty() && size > (own.len() + 2) as f64).then_some(())?;
    let columns = [&own[..], &others, &[child]].concat();
    let entry =
        |a: usize, b: usize| if a == b { 1.0 } else { scatter.correlation(columns[a], columns[b]) };
    let all = DMatrix::from_fn(child + 1, child + 1, entry);
    // What the parents leave of the others, and last of the child.
    let mut left = all.clone();
    for parent in 0..own.len() {
        let column = left.column(parent).into_owned();
        left.ger(-column[parent].recip(), &column, &column, 1.0);
    }
    left.iter().all(|entry| entry.is_finite()).then_some(())?;
    let (start, count) = (own.len(), others.len());
    let axes = left.view((start, start), (count, count)).into_owned().symmetric_eigen();
    let along = axes.eigenvectors.tr_mul(&left.view((start, child), (count, 1)));
    let evidence = |ridge: f64| {
        let pairs = axes.eigenvalues.iter().zip(along.iter());
        let explained: f64 = pairs.map(|(value, part)| part * part / (value + ridge)).sum();
        let room: f64 = axes.eigenvalues.iter().map(|value| (value / ridge).ln_1p()).sum();
        (-room - size * (-explained / left[(child, child)]).ln_1p(), ridge)
    };
    let tried = (-16..8).map(|power| evidence(10f64.powf(f64::from(power) / 4.0)));
    let helping = tried.filter(|(gain, _)| gain.is_finite() && *gain > 0.0);
    let (_, ridge) = helping.max_by(|a, b| a.0.total_cmp(&b.0))?;

    let mut shrunk = all.view((0, 0), (child, child)).into_owned();
    (start..child).for_each(|other| shrunk[(other, other)] += ridge);
    let slopes = shrunk.cholesky()?.solve(&DVector::from_fn(child, |at, _| all[(at, child)]));
    let residual = slopes.clone().push(-1.0);
    let variance = residual.dot(&(&all * &residual)) / (size - start as f64 - 1.0);
    let in_units =
        |(&column, b): (&usize, &f64)| b * scatter.length(child) / scatter.length(column);
    let coefficients = columns.iter().zip(slopes.iter()).map(in_units).collect_vec();
    let shift: f64 = columns.iter().zip(&coefficients).map(|(&c, b)| b * scatter.mean(c)).sum();
    let parents = columns[..child].iter().map(|&column| before[column]).collect_vec();
    let local = Local::Regressions(Regressions {
        given: Vec::new(),
        terms: parents.iter().map(|&variable| Term { variable, state: None }).collect(),
        equations: vec![Equation::new(scatter.mean(child) - shift, coefficients)],
        spreads: vec![variance.sqrt() * scatter.length(child)],
    });
    (variance > 0.0).then(|| Node::new(node.name.clone(), Vec::new(), parents, local))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Column;
    use crate::graph::Dag;
    use crate::network::Estimator;
    use crate::network::node::normal;
    use crate::run::seeded;

    /// Six columns with one common cause of this strength.
    fn rows(count: usize, strength: f64, seed: u64) -> Table {
        let random = &mut seeded(seed, 0);
        let mut noise = || normal(rand::Rng::random(random));
        let common = (0..count).map(|_| strength * noise()).collect_vec();
        let column = |v: u8| {
            let cells = common.iter().map(|shared| 50.0 + f64::from(v + 1) * (shared + noise()));
            Column::measured(format!("x{v}"), cells.collect())
        };
        Table::new((0..6).map(column).collect())
    }

    #[test]
    fn weak_slopes_help_where_they_exist_and_cost_little_elsewhere() {
        let (control, dag) = (&Control::default(), &Dag::from_arcs(6, [(0, 3), (4, 1)]));
        let fit = |table: &Table| Network::fit(table, dag, Estimator::default()).unwrap();
        for (strength, least) in [(0.6, 0.15), (0.0, -0.04)] {
            let gain = |seed: u64| {
                let (table, new) = (&rows(80, strength, seed), &rows(500, strength, seed + 100));
                let wide = fit(table).widened(table, 1.6, 0, control).unwrap();
                let total =
                    |n: Network| n.log_likelihoods(new, 0, control).unwrap().iter().sum::<f64>();
                (total(wide) - total(fit(table))) / 500.0
            };
            let mean = (0..4).map(gain).sum::<f64>() / 4.0;
            assert!(mean > least, "{strength}: {mean}");
        }
        let long = &rows(400, 0.6, 0);
        assert_eq!(fit(long).widened(long, 1.6, 0, control).unwrap(), fit(long));
    }
}
