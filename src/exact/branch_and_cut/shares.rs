//! Arithmetic on the shares that each variable gives its listed families. It only steers, so single
//! precision and rough exponentials will do; it gives the same bits on every system.

use super::shortlist::Cells;
use std::array::from_fn;

const LANES: usize = 8;
/// A family counts as no dearer than this many temperatures, which keeps its share a normal number.
const COLDEST: f32 = 40.0;

#[inline(always)]
fn total(lanes: [f32; LANES]) -> f32 {
    let [a, b, c, d] = from_fn(|at| lanes[at] + lanes[at + 4]);
    (a + c) + (b + d)
}

crate::run::vectorised! {
    /// The mean and the variance of a row's left side, where each member draws a family by its share.
    pub fn moments(shares: &[Cells], members: &[usize], cells: &[Cells]) -> (f64, f64) {
        let (mut mean, mut variance) = (0.0, 0.0);
        for (&member, cells) in members.iter().zip(cells) {
            let [mut all, mut first, mut second] = [[0.0; LANES]; 3];
            let (shares, cells) = (shares[member].as_chunks::<LANES>().0, cells.as_chunks::<LANES>().0);
            for (shares, cells) in shares.iter().zip(cells) {
                let products: [f32; LANES] = from_fn(|at| shares[at] * cells[at]);
                all = from_fn(|at| all[at] + shares[at]);
                first = from_fn(|at| first[at] + products[at]);
                second = from_fn(|at| second[at] + products[at] * cells[at]);
            }
            let scale = total(all).recip();
            let own = total(first) * scale;
            mean += f64::from(own);
            variance += f64::from(total(second) * scale - own * own);
        }
        (mean, variance)
    }
}

crate::run::vectorised! {
    /// Multiplies each share by about exp(−step·cell), where that exponent is between −1 and 1.
    pub fn tilt(shares: &mut [Cells], members: &[usize], cells: &[Cells], step: f32) {
        let half = -0.5 * step;
        for (&member, cells) in members.iter().zip(cells) {
            for (share, cell) in shares[member].iter_mut().zip(cells) {
                let x = half * cell;
                let root = 1.0 + x * (1.0 + 0.5 * x);
                *share *= root * root;
            }
        }
    }
}

crate::run::vectorised! {
    pub fn charge(costs: &mut [Cells], members: &[usize], cells: &[Cells], dual: f32) {
        for (&member, cells) in members.iter().zip(cells) {
            costs[member].iter_mut().zip(cells).for_each(|(cost, cell)| *cost += dual * cell);
        }
    }
}

crate::run::vectorised! {
    /// Turns costs into shares, and returns their soft minimum.
    pub fn from_costs(cells: &mut Cells, temperature: f32) -> f64 {
        let least = cells.iter().fold(f32::INFINITY, |least, &c| if c < least { c } else { least });
        let coldness = temperature.recip();
        for cell in &mut *cells {
            let x = (*cell - least) * coldness;
            let x = if x < COLDEST { x } else { COLDEST } / -64.0;
            *cell = 1.0 + x * (1.0 + x * (0.5 + x / 6.0));
            (0..6).for_each(|_| *cell *= *cell);
        }
        let sum: f32 = cells.iter().sum();
        cells.iter_mut().for_each(|cell| *cell /= sum);
        // ln s = 32·ln s^(1/32), and that root is near 1.
        let root = (0..5).fold(f64::from(sum), |root, _| root.sqrt());
        let z = (root - 1.0) / (root + 1.0);
        f64::from(least) - f64::from(temperature) * 64.0 * z * (1.0 + z * z / 3.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_and_their_moments_are_those_of_the_exponential() {
        let (costs, cells): (Cells, Cells) =
            (from_fn(|at| 7.0 + (at * 5 % 23) as f32), from_fn(|at| (at % 4) as f32 / 4.0));
        let terms = costs.map(|cost| (-f64::from(cost) / 3.0).exp());
        let sum: f64 = terms.iter().sum();
        let power = |k: i32| -> f64 {
            terms.iter().zip(cells).map(|(term, cell)| term / sum * f64::from(cell).powi(k)).sum()
        };
        let mut shares = [costs];
        assert!((from_costs(&mut shares[0], 3.0) + 3.0 * sum.ln()).abs() < 1e-3);
        let (mean, variance) = moments(&shares, &[0], &[cells]);
        assert!((mean - power(1)).abs() < 1e-4);
        assert!((variance - power(2) + power(1).powi(2)).abs() < 1e-4);
    }
}
