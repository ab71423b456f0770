//! Hidden measurements that regressions tie together, which given all states are jointly normal.
//!
//! The standardised residuals are linear in them, A·x + b, so their mean is a least-squares solution
//! and their precision AᵀA = RᵀR. QR keeps the digits that forming AᵀA would lose to tiny spreads.

use super::factor::{Scope, cells};
use crate::network::node::Chance;
use crate::network::{Local, Network, Regressions};
use nalgebra::{DMatrix, DVector};
use statrs::consts::LN_SQRT_2PI;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Block {
    /// Parents first.
    pub hidden: Vec<usize>,
    /// The regressions in which one of them stands.
    pub families: Vec<usize>,
    /// The hidden discrete variables of those.
    pub scope: Scope,
    /// Where no states choose among regressions, A is the same for all rows.
    pub only_root: OnceCell<Rc<Root>>,
}

/// A = Q·R.
pub struct Root {
    q: DMatrix<f64>,
    r: DMatrix<f64>,
}

/// The distribution of a block's measurements given everything else.
pub struct Normal {
    pub mean: DVector<f64>,
    root: Rc<Root>,
    /// ln of the families' densities, integrated over the measurements.
    pub log_evidence: f64,
}

fn regression<'a>(network: &'a Network, child: usize, row: &[f64]) -> (&'a Regressions, usize) {
    let Local::Regressions(found) = &network.nodes[child].local else {
        unreachable!("a block holds only regressions")
    };
    (found, network.case(child, row))
}

impl Block {
    /// Whether a normal for each configuration of the scope is within `max_cells`.
    pub fn fits(&self, network: &Network, max_cells: usize) -> bool {
        let each = self.families.len() * self.hidden.len();
        self.scope.is_empty() || cells(network, self.scope.iter().copied()) <= max_cells / each
    }

    /// Takes the states from `row`, and leaves the means there.
    pub fn solve(&self, network: &Network, row: &mut [f64]) -> Normal {
        // From the prior's medians the residuals are small, however large the values are.
        self.hidden.iter().for_each(|&variable| row[variable] = network.draw(variable, row, 0.5));
        let residuals = self.families.iter().map(|&child| {
            let (found, place) = regression(network, child, row);
            (row[child] - found.equations[place].at(&found.terms, row)) / found.scale(place)
        });
        let residuals = DVector::from_iterator(self.families.len(), residuals);
        let root = match self.families.iter().all(|&child| network.nodes[child].given().is_empty())
        {
            true => self.only_root.get_or_init(|| self.root(network, row)).clone(),
            false => self.root(network, row),
        };
        let mut mean = root.r.solve_upper_triangular_unchecked(&root.q.tr_mul(&residuals));
        for (shift, &variable) in mean.iter_mut().zip(&self.hidden) {
            row[variable] -= *shift;
            *shift = row[variable];
        }
        let peak: f64 = self.families.iter().map(|&child| network.log_density(child, row)).sum();
        let width: f64 = (0..mean.len()).map(|i| LN_SQRT_2PI - root.r[(i, i)].abs().ln()).sum();
        Normal { mean, root, log_evidence: peak + width }
    }

    fn root(&self, network: &Network, row: &[f64]) -> Rc<Root> {
        let mut matrix = DMatrix::zeros(self.families.len(), self.hidden.len());
        for (line, &child) in self.families.iter().enumerate() {
            let (found, place) = regression(network, child, row);
            let slopes = found.terms.iter().zip(&found.equations[place].coefficients);
            for (variable, entry) in
                slopes.map(|(term, b)| (term.variable, -b)).chain([(child, 1.0)])
            {
                if let Some(column) = self.hidden.iter().position(|&hidden| hidden == variable) {
                    matrix[(line, column)] += entry / found.scale(place);
                }
            }
        }
        let (q, r) = matrix.qr().unpack();
        Rc::new(Root { q, r })
    }
}

impl Normal {
    /// The variance of the block's measurement at `position`.
    pub fn variance(&self, position: usize) -> f64 {
        let unit = DVector::from_fn(self.mean.len(), |i, _| f64::from(i == position));
        self.root.r.tr_solve_upper_triangular_unchecked(&unit).norm_squared()
    }

    pub fn draw(&self, chance: &mut impl Chance) -> DVector<f64> {
        let mut noise = DVector::from_fn(self.mean.len(), |_, _| chance.noise());
        self.root.r.solve_upper_triangular_unchecked_mut(&mut noise);
        noise + &self.mean
    }
}
