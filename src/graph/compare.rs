//! How a learned essential graph differs from the true one.

use super::Pdag;
use itertools::Itertools;

/// How one pair of variables differs. Each kind adds 1 to the structural Hamming distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// Adjacent only in the learned graph.
    Extra,
    /// Adjacent only in the true graph.
    Missing,
    /// Adjacent in both, but reversed, or an arrow in one and a line in the other.
    Orientation,
}

/// Every pair `(a, b)` with `a < b` on which the graphs differ.
pub fn differences(learned: &Pdag, truth: &Pdag) -> Vec<(usize, usize, Difference)> {
    let [own, other] = [edges_not_in(learned, truth), edges_not_in(truth, learned)];
    let edges = own.arrows().chain(own.lines()).chain(other.arrows()).chain(other.lines());
    let kind = |(a, b)| match (learned.adjacent(a, b), truth.adjacent(a, b)) {
        (true, true) => (a, b, Difference::Orientation),
        (true, false) => (a, b, Difference::Extra),
        (false, _) => (a, b, Difference::Missing),
    };
    edges.map(|(a, b)| (a.min(b), a.max(b))).sorted().dedup().map(kind).collect()
}

/// The number of pairs whose edge, or lack of one, differs (Tsamardinos et al., 2006).
pub fn structural_hamming_distance(a: &Pdag, b: &Pdag) -> usize {
    differences(a, b).len()
}

/// The edges of `graph` that `other` lacks or marks differently.
pub fn edges_not_in(graph: &Pdag, other: &Pdag) -> Pdag {
    let mut rest = Pdag::empty(graph.variables());
    graph.arrows().filter(|&(a, b)| !other.has_arrow(a, b)).for_each(|(a, b)| rest.set_arrow(a, b));
    graph.lines().filter(|&(a, b)| !other.has_line(a, b)).for_each(|(a, b)| rest.set_line(a, b));
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::all_dags;

    #[test]
    fn the_distance_counts_the_pairs_that_differ() {
        let graphs = all_dags(4).iter().map(Pdag::essential).unique().collect_vec();
        for (a, b) in graphs.iter().cartesian_product(&graphs) {
            let marks = |g: &Pdag, x, y| (g.has_arrow(x, y), g.has_arrow(y, x), g.has_line(x, y));
            let pairs = (0..4).flat_map(|x| (0..x).map(move |y| (x, y)));
            let expected = pairs.filter(|&(x, y)| marks(a, x, y) != marks(b, x, y)).count();
            assert_eq!(structural_hamming_distance(a, b), expected);
        }
    }
}
