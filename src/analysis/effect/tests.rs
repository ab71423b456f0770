//! Identification, against every DAG that a graph stands for.

use super::identify::Diagram;
use crate::graph::{Ancestry, Dag, Pdag, VarSet};
use crate::run::seeded;
use crate::testing::random_dag;
use itertools::Itertools;
use rand::Rng;

/// Every way to direct the lines that stays in the DAG's class.
fn members(graph: &Pdag, dag: &Dag) -> Vec<Dag> {
    let (lines, class) = (graph.lines().collect_vec(), Pdag::essential(dag));
    let directed = |ways: usize| {
        let way = |(at, &(a, b)): (usize, &(usize, usize))| {
            if ways >> at & 1 == 0 { (a, b) } else { (b, a) }
        };
        Dag::from_arcs(graph.variables(), graph.arrows().chain(lines.iter().enumerate().map(way)))
    };
    let all = (0..1 << lines.len()).map(directed);
    all.filter(|dag| dag.find_cycle().is_none() && Pdag::essential(dag) == class).collect()
}

/// With the variable itself.
fn descendants(dag: &Dag, variable: usize) -> VarSet {
    let mut found = VarSet::single(variable);
    for _ in 0..dag.variables() {
        let children = dag.arcs().filter(|&(from, _)| found.contains(from)).map(|(_, to)| to);
        found = found.union(&children.collect());
    }
    found
}

/// Pearl's back-door criterion.
fn is_valid(dag: &Dag, cause: usize, outcome: usize, given: &VarSet) -> bool {
    let cut = Dag::from_arcs(dag.variables(), dag.arcs().filter(|&(from, _)| from != cause));
    !given.intersects(&descendants(dag, cause).with(outcome))
        && Ancestry::<1>::new(&cut).separates(cause, outcome, given.into())
}

#[test]
fn each_dag_of_a_class_has_one_possibility_whose_adjustment_is_valid_in_it() {
    let (mut open, mut spared) = (0, 0);
    for seed in 0..150 {
        let random = &mut seeded(seed, 0);
        let dag = random_dag(random, 6, 3);
        // Knowledge directs some lines, and puts some variables in tiers.
        let mut graph = Pdag::essential(&dag);
        dag.arcs().filter(|_| random.random_bool(0.15)).for_each(|(a, b)| graph.set_arrow(a, b));
        let mut tiers = vec![None; 6];
        for (place, variable) in dag.topological_order().unwrap().into_iter().enumerate() {
            tiers[variable] = (seed % 3 == 0 && random.random_bool(0.7)).then_some(place / 2);
        }
        let is_ordered =
            |&(a, b): &(usize, usize)| tiers[a].zip(tiers[b]).is_some_and(|(a, b)| a < b);
        dag.arcs().filter(is_ordered).for_each(|(a, b)| graph.set_arrow(a, b));
        graph.apply_meek_rules();
        let members = members(&graph, &dag);
        let diagram = Diagram { tiers, ..Diagram::new(graph) };
        for (x, y) in (0..6).cartesian_product(0..6).filter(|(x, y)| x != y) {
            let (found, case) =
                (diagram.possibilities(x, y).unwrap(), format!("seed {seed}, {x} on {y}"));
            let starts_with_line = |dag: &Dag| {
                let mut lines = diagram.graph.neighbours(x).iter();
                lines.any(|next| dag.has_arc(x, next) && descendants(dag, next).contains(y))
            };
            assert_eq!(found.len() > 1, members.iter().any(starts_with_line), "{case}");
            open += usize::from(found.len() > 1);
            for dag in &members {
                let own =
                    found.iter().filter(|p| p.directions.iter().all(|&(a, b)| dag.has_arc(a, b)));
                let has_path = descendants(dag, x).contains(y);
                let Some(own) = &own.exactly_one().unwrap().adjustment else {
                    assert!(!has_path, "{case}");
                    continue;
                };
                let whole = own.needed.union(&own.helpful).union(&own.earlier);
                for given in [&own.needed, &whole].into_iter().chain(&own.sparing) {
                    assert!(is_valid(dag, x, y, given), "{case}");
                }
                let mediates = |&v: &usize| v != x && descendants(dag, v).contains(y);
                assert!(
                    descendants(dag, x).iter().filter(mediates).all(|v| own.pathway.contains(v)),
                    "{case}"
                );
                assert_eq!(own.has_path, has_path, "{case}");
                spared += usize::from(own.sparing.is_some());
            }
            let sets = found.iter().filter_map(|possibility| possibility.adjustment.as_ref());
            assert!(sets.map(|own| own.needed.union(&own.helpful)).all_unique(), "{case}");
        }
    }
    assert!(open > 300 && spared > 300, "{open} {spared}");
}

#[test]
fn a_clique_has_a_possibility_for_each_set_of_parents_up_to_the_limit() {
    let clique = |size: usize| {
        let arcs = (0..size).flat_map(|b| (0..b).map(move |a| (a, b)));
        Diagram::new(Pdag::essential(&Dag::from_arcs(size, arcs))).possibilities(0, 1)
    };
    assert_eq!(clique(7).unwrap().len(), 33);
    assert!(clique(8).is_none());
}
