//! Which arrows were assumed, and not found.
//!
//! An arrow is assumed if its reverse was ruled out, even as part of a v-structure: the search never
//! weighed the one against the other. So is an arrow that Meek's rules give only with the help of
//! such arrows. What is left follows from v-structures and experiments alone.

use crate::graph::{Dag, Pdag, VarSet};
use itertools::Itertools;

/// The assumed arrows, each as `(from, to)` and under the first of these that decides it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assumed {
    /// No arrow leads into the past.
    pub time: Vec<(usize, usize)>,
    pub knowledge: Vec<(usize, usize)>,
    /// No measurement is a parent of a discrete variable.
    pub model: Vec<(usize, usize)>,
}

/// The arrows of a graph as it is shown that rest on which arcs were allowed.
pub fn resting_on(
    shown: &Pdag,
    regimes: &[VarSet],
    allows: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let count = shown.variables();
    let forced =
        Pdag::from_dag(&Dag::from_arcs(count, shown.arrows().filter(|a| !allows(a.1, a.0))));
    let is_forced = |from: usize, to: usize| {
        forced.has_arrow(from, to) || forced.children(from).intersects(forced.parents(to))
    };
    let is_cut = |a: usize, b: usize| regimes.iter().any(|set| set.contains(a) != set.contains(b));
    let spouses = |from: usize, to: usize| {
        shown.parents(to).iter().filter(move |&other| other != from && !shown.adjacent(other, from))
    };
    let explained = closure(
        shown,
        |_, _| true,
        |from, to| is_forced(from, to) || is_cut(from, to) || spouses(from, to).next().is_some(),
    );
    // Two parents that were not allowed an edge make a v-structure whatever the data say.
    let found = closure(
        shown,
        |from, to| !is_forced(from, to),
        |from, to| {
            is_cut(from, to) || spouses(from, to).any(|v| allows(v, from) || allows(from, v))
        },
    );
    explained.arrows().filter(|&(from, to)| !found.has_arrow(from, to)).collect()
}

/// The graph with only those arrows that are eligible, and are seeds or follow from them.
fn closure(
    shown: &Pdag,
    is_eligible: impl Fn(usize, usize) -> bool,
    is_seed: impl Fn(usize, usize) -> bool,
) -> Pdag {
    let mut graph = shown.clone();
    shown.arrows().for_each(|(from, to)| graph.set_line(from, to));
    // Going down an order, one pass settles nearly all.
    let order = Dag::from_arcs(shown.variables(), shown.arrows()).topological_order();
    let order = order.unwrap_or_else(|| (0..shown.variables()).collect());
    let arrows = order.iter().flat_map(|&to| shown.parents(to).iter().map(move |from| (from, to)));
    let mut open = arrows.filter(|&(from, to)| is_eligible(from, to)).collect_vec();
    loop {
        let before = open.len();
        open.retain(|&(from, to)| {
            let follows = is_seed(from, to) || graph.meek_forces(from, to);
            if follows {
                graph.set_arrow(from, to);
            }
            !follows
        });
        if open.len() == before {
            return graph;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use crate::testing::random_knowledge;
    use rand::Rng;

    fn assumed(
        arcs: &[(usize, usize)],
        set: &[usize],
        banned: &[(usize, usize)],
    ) -> Vec<(usize, usize)> {
        let regimes = [VarSet::new(), set.iter().copied().collect()];
        let shown = Pdag::from_dag(&Dag::from_arcs(5, arcs.iter().copied()));
        resting_on(&shown, &regimes, |a, b| !banned.contains(&(a, b)))
    }

    #[test]
    fn a_collider_is_found_only_where_it_could_have_been_otherwise() {
        let arcs = [(0, 2), (1, 2), (2, 3)];
        assert_eq!(assumed(&arcs, &[], &[]), []);
        assert_eq!(assumed(&arcs, &[], &[(2, 0)]), [(0, 2)]);
        assert_eq!(assumed(&arcs, &[], &[(2, 0), (2, 1)]), arcs);
        assert_eq!(assumed(&arcs, &[], &[(0, 1), (1, 0)]), arcs);
        assert_eq!(assumed(&arcs, &[3], &[(2, 0), (2, 1)]), [(0, 2), (1, 2)]);
    }

    #[test]
    fn no_found_arrow_is_turned_in_any_equivalent_dag_and_every_forced_one_is_assumed() {
        let mut both = 0;
        for seed in 0..2000 {
            let random = &mut seeded(seed, 0);
            let pairs = (0..6).array_combinations().filter(|_| random.random_bool(0.45));
            let dag = Dag::from_arcs(6, pairs.map(|[a, b]| (a, b)).collect_vec());
            let known = random_knowledge(random, 6, seed as usize % 4);
            if !known.admits(&dag) {
                continue;
            }
            let (class, mut shown) = (Pdag::essential(&dag), Pdag::essential(&dag));
            known.implied_arrows(&class).into_iter().for_each(|(a, b)| shown.set_arrow(a, b));
            let assumed = resting_on(&shown, &[], |a, b| known.allows_arc(a, b));
            assert!(!known.is_empty() || assumed.is_empty(), "seed {seed}");
            for (a, b) in shown.arrows().filter(|arrow| !assumed.contains(arrow)) {
                assert!(class.has_arrow(a, b) && known.allows_arc(b, a), "seed {seed}");
                both += usize::from(!assumed.is_empty());
            }
        }
        assert!(both > 50, "{both}");
    }
}
