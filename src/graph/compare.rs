//! Structural accuracy: how a learned essential graph differs from the true one.

use super::Pdag;
use itertools::Itertools;
use serde::Serialize;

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

/// The measures of structural accuracy, named as in `imset compare`'s JSON.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Accuracy {
    pub shd: usize,
    pub skeleton_errors: usize,
    pub extra_edges: usize,
    pub missing_edges: usize,
    pub orientation_errors: usize,
    /// Edges that are the same in both graphs: the same arrow, or a line.
    pub true_positives: usize,
    pub learned_edges: usize,
    pub true_edges: usize,
    /// The share of learned arrows that are true arrows.
    pub compelled_precision: f64,
    /// The share of true arrows that are learned arrows.
    pub compelled_recall: f64,
    pub compelled_f: f64,
}

impl Accuracy {
    /// A share of no arrows is 1 if neither graph has any, and otherwise 0.
    pub fn new(learned: &Pdag, truth: &Pdag) -> Self {
        let found = differences(learned, truth);
        let count = |kind: Difference| found.iter().filter(|(.., k)| *k == kind).count();
        let (extra_edges, missing_edges) = (count(Difference::Extra), count(Difference::Missing));
        let orientation_errors = count(Difference::Orientation);
        let (learned_arrows, true_arrows) = (learned.arrows().count(), truth.arrows().count());
        let learned_edges = learned_arrows + learned.lines().count();
        let correct = learned.arrows().filter(|&(from, to)| truth.has_arrow(from, to)).count();
        let share = |part: usize, whole: usize| match learned_arrows + true_arrows {
            0 => 1.0,
            _ => part as f64 / whole.max(1) as f64,
        };
        Self {
            shd: found.len(),
            skeleton_errors: extra_edges + missing_edges,
            extra_edges,
            missing_edges,
            orientation_errors,
            true_positives: learned_edges - extra_edges - orientation_errors,
            learned_edges,
            true_edges: true_arrows + truth.lines().count(),
            compelled_precision: share(correct, learned_arrows),
            compelled_recall: share(correct, true_arrows),
            compelled_f: share(2 * correct, learned_arrows + true_arrows),
        }
    }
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
    use crate::graph::Dag;
    use crate::testing::all_dags;

    #[test]
    fn counts_each_kind_of_error() {
        let truth = Pdag::from_dag(&Dag::from_arcs(5, [(0, 2), (1, 2), (2, 3), (3, 4)]));
        let mut learned = Pdag::from_dag(&Dag::from_arcs(5, [(0, 2), (2, 1), (0, 4)]));
        learned.set_line(2, 3);
        let found = Accuracy::new(&learned, &truth);
        assert_eq!((found.extra_edges, found.missing_edges, found.orientation_errors), (1, 1, 2));
        assert_eq!((found.shd, found.skeleton_errors, found.true_positives), (4, 2, 1));
        assert_eq!((found.compelled_precision, found.compelled_recall), (1.0 / 3.0, 0.25));
        assert_eq!(found.compelled_f, 2.0 / 7.0);
    }

    #[test]
    fn shares_of_no_arrows_are_defined() {
        let (none, some) = (Pdag::empty(2), Pdag::from_dag(&Dag::from_arcs(2, [(0, 1)])));
        assert_eq!(Accuracy::new(&none, &none).compelled_f, 1.0);
        assert_eq!(Accuracy::new(&none, &some).compelled_precision, 0.0);
        assert_eq!(Accuracy::new(&some, &none).compelled_recall, 0.0);
    }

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
