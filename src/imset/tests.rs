use super::*;
use crate::run::seeded;
use crate::score::{Score, ScoreFunction, Scorer};
use crate::testing::{all_dags, random_dag, random_table};
use std::collections::BTreeSet;

fn sets(variables: usize) -> Vec<VarSet> {
    let all: VarSet = (0..variables).collect();
    all.subsets().filter(|set| set.len() >= 2).collect()
}

fn characteristic(imset: &ExtendedImset) -> BTreeSet<VarSet> {
    let is_one = |set: &VarSet| imset.is_one(&Coordinate::Set(set.clone()));
    sets(imset.variables).into_iter().filter(is_one).collect()
}

/// Every 0/1 vector that keeps the inequalities, those of the group `without` aside.
fn solutions(variables: usize, without: &str) -> Vec<ExtendedImset> {
    let sets = sets(variables);
    let mut found = vec![ExtendedImset::from_ones(variables, [])];
    // Sets come by size, so each one's inequalities can be checked as soon as it has a value.
    for set in &sets {
        let mut coordinates = vec![Coordinate::Set(set.clone())];
        if let Some((i, j)) = set.iter().collect_tuple() {
            coordinates.extend([Coordinate::Arrow(i, j), Coordinate::Arrow(j, i)]);
        }
        for coordinate in coordinates {
            let mut raised = found.clone();
            raised.iter_mut().for_each(|imset| imset.ones.extend([coordinate.clone()]));
            found.extend(raised);
        }
        let cluster = (set.len() >= 4).then(|| Inequality::cluster(set, &sets));
        for row in Inequality::all_on(set).into_iter().chain(cluster) {
            if row.group != without {
                found.retain(|imset| row.clone().given(|at| Some(imset.is_one(at))).is_none());
            }
        }
    }
    found
}

#[test]
fn the_solutions_are_the_chain_graphs_of_the_equivalence_classes() {
    for (variables, vectors, classes) in [(3, 44, 11), (4, 1157, 185)] {
        let found = solutions(variables, "");
        assert_eq!(found.len(), vectors);
        let distinct: BTreeSet<_> = found.iter().map(characteristic).collect();
        assert_eq!(distinct.len(), classes);
        let of_dag =
            |dag: &crate::graph::Dag| characteristic(&ExtendedImset::of(&Pdag::from_dag(dag)));
        assert_eq!(distinct, all_dags(variables).iter().map(of_dag).collect());
        for imset in &found {
            assert_eq!(ExtendedImset::of(&imset.graph()), *imset);
            assert_eq!(of_dag(&imset.graph().extension().unwrap()), characteristic(imset));
        }
    }
}

#[test]
fn no_group_is_redundant() {
    for (group, count) in [("C3", 12568), ("C4", 2091), ("C5", 2791), ("E1", 1378)] {
        assert_eq!(solutions(4, group).len(), count, "{group}");
    }
    assert_eq!((solutions(4, "E2").len(), solutions(4, "A").len()), (1453, 1166));
    assert!(solutions(3, "C1").len() > 44);
}

#[test]
fn a_dag_and_its_essential_graph_share_c() {
    for seed in 0..200 {
        let dag = random_dag(&mut seeded(seed, 0), 7, 4);
        let has_sink = |set: &VarSet| set.iter().any(|i| set.without(i).is_subset(dag.parents(i)));
        let expected: BTreeSet<_> = sets(7).into_iter().filter(has_sink).collect();
        for graph in [Pdag::from_dag(&dag), Pdag::essential(&dag)] {
            assert_eq!(characteristic(&ExtendedImset::of(&graph)), expected);
            let is_one = |set: &VarSet| Coordinate::Set(set.clone()).is_one_in(&graph);
            assert_eq!(sets(7).into_iter().filter(is_one).collect::<BTreeSet<_>>(), expected);
        }
    }
}

#[test]
fn the_score_is_linear_in_c() {
    for (seed, score) in
        (0..15).cartesian_product([Score::Bdeu, Score::Bic, Score::Aic, Score::Loglik])
    {
        let random = &mut seeded(seed, 0);
        let (table, dag) = (random_table(random, 6, 200), random_dag(random, 6, 4));
        let scorer =
            Scorer::new(&table, ScoreFunction { score, ess: 2.5, penalty: 1.0, edge_penalty: 0.0 });
        let ones = characteristic(&ExtendedImset::of(&Pdag::essential(&dag)));
        let gain: f64 = ones.iter().map(|set| score_weight(set, |t| scorer.set_score(t))).sum();
        let empty: f64 = (0..6).map(|child| scorer.local(child, &VarSet::new())).sum();
        assert!((empty + gain - scorer.total(&dag)).abs() < 1e-7);
    }
}
