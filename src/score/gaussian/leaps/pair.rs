//! How much one parent can gain, whichever others are taken with it.
//!
//! Conditioning only shrinks a covariance matrix. So what any set between B and B ∪ R leaves of a
//! parent and the child lies between what those two leave. Let the parent's variances at the two ends
//! be a and a′, and the sums of squares that it explains there z² and z′². Then anywhere between, it
//! explains at most the square of the largest eigenvalue, in size, of
//!
//! ```text
//! ⎡ z  k  ⎤
//! ⎣ k  z′ ⎦      k = √det(the difference of the two ends) / (√a + √a′)
//! ```
//!
//! To see it, take a matrix between the ends that has (1 − u)·a + u·a′ for the parent's variance. Its
//! covariance is within √(u(1 − u)·det) of the like mean, and that over the parent's standard
//! deviation is the matrix above applied to two unit vectors.

/// Far more than the rounding in the test of the eigenvalues.
const CAUTION: f64 = 1.0 - 1e-6;

/// What some set leaves of a parent and the child.
#[derive(Clone, Copy)]
pub struct Pair {
    pub parent: f64,
    pub both: f64,
    pub child: f64,
}

impl Pair {
    #[inline(always)]
    pub fn times(self, factor: f64) -> Self {
        Self { parent: factor * self.parent, both: factor * self.both, child: factor * self.child }
    }

    #[inline(always)]
    pub fn determinant(self) -> f64 {
        self.parent * self.child - self.both * self.both
    }
}

/// Whether the squared correlation is under `share` in every matrix between the two.
#[inline(always)]
pub fn stays_under(share: f64, most: Pair, least: Pair) -> bool {
    let between = Pair {
        parent: most.parent - least.parent,
        both: most.both - least.both,
        child: most.child - least.child,
    };
    let mean = (most.parent * least.parent).sqrt();
    let corner = between.determinant().abs() / (most.parent + least.parent + 2.0 * mean);
    let inverse = mean.recip();
    let (a, b) = (most.both * inverse, least.both * inverse);
    let diagonal = a * least.both;
    let (product, squares) = (diagonal - corner, a * a * least.parent + b * b * most.parent);
    // Both eigenvalues' squares are under the limit if they lie on one side, and their product does.
    let limit = CAUTION * share * least.child;
    (product.abs() < limit) & ((limit + product).powi(2) > limit * (squares + 2.0 * diagonal))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use rand::prelude::*;

    /// The ends are sums of products over four rows and over two, and each matrix between them has a
    /// turned and shrunk copy of the other two.
    #[test]
    fn the_bound_holds_between_the_ends_and_is_nearly_reached() {
        let sums = |rows: &[[f64; 2]]| {
            let sum = |a: usize, b: usize| rows.iter().map(|row| row[a] * row[b]).sum();
            Pair { parent: sum(0, 0), both: sum(0, 1), child: sum(1, 1) }
        };
        let mut reached = 0;
        for seed in 0..300 {
            let random = &mut seeded(seed, 0);
            let mut draw = |size: f64| size * random.random_range(-1.0..1.0);
            let [a, b] = [[draw(1.0), draw(1.0)], [0.0, 30.0]];
            let [c, d] = [(); 2].map(|()| [draw(2.0), draw(2.0)]);
            let share = |(step, shrunk): (usize, f64)| {
                let (sin, cos) = (step as f64 / 16.0).sin_cos();
                let turned = [0, 1].map(|v| cos * c[v] + sin * d[v]);
                let other = [0, 1].map(|v| shrunk * (cos * d[v] - sin * c[v]));
                let pair = sums(&[a, b, turned, other]);
                pair.both.powi(2) / (pair.parent * pair.child)
            };
            let between = (0..51).flat_map(|step| [0.0, 0.5, 1.0].map(|shrunk| (step, shrunk)));
            let highest = between.map(share).fold(0.0, f64::max);
            let (most, least) = (sums(&[a, b, c, d]), sums(&[a, b]));
            assert!(!stays_under(highest, most, least), "seed {seed}");
            reached += usize::from(stays_under(1.3 * highest, most, least));
        }
        assert!(reached > 150, "{reached}");
    }
}
