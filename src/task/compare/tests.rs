use super::*;
use crate::format::json::from_json;
use crate::graph::{Dag, VarSet};
use crate::testing::all_dags;
use itertools::Itertools;
use serde_json::json;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

fn named(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<(&'static str, &'static str)> {
    pairs.map(|(a, b)| (NAMES[a], NAMES[b])).collect()
}

/// A stored result that prints `shown`, by experiments or else by knowledge.
fn result(dag: &Dag, shown: &Pdag, by_experiments: bool) -> Graph {
    let class = if by_experiments { shown.clone() } else { Pdag::essential(dag) };
    let stored = json!({
        "variables": NAMES,
        "dag": named(dag.arcs()),
        "essential_graph": {"directed": named(class.arrows()), "undirected": named(class.lines())},
        "knowledge_arrows": named(edges_not_in(shown, &class).arrows()),
    });
    Graph::from(&from_json(&stored.to_string(), "r.json").unwrap())
}

#[test]
fn a_result_is_at_distance_zero_from_just_the_dags_that_keep_its_arrows() {
    let distance = |a: &Graph, b: &Graph| compare(a, b, &CompareOptions::default()).unwrap().shd();
    let regimes = [VarSet::new(), VarSet::single(1)];
    for class in all_dags(4).iter().into_group_map_by(|dag| Pdag::essential(dag)).values() {
        let shown = Pdag::interventional(class[0], &regimes);
        let drawn = Graph::drawn("drawn", NAMES.map(String::from).into(), shown.clone()).unwrap();
        let unaided = result(class[0], &Pdag::essential(class[0]), true);
        let chosen = shown.arrows().count() - unaided.arrows().len();
        for learned in [true, false].map(|kind| result(class[0], &shown, kind)) {
            assert_eq!(learned.arrows(), named(shown.arrows()));
            assert_eq!((distance(&learned, &drawn), distance(&learned, &unaided)), (0, chosen));
            for dag in class {
                let truth = Graph::from_arcs(NAMES, named(dag.arcs())).unwrap();
                let wrong = shown.arrows().filter(|&(from, to)| dag.has_arc(to, from)).count();
                assert_eq!([distance(&learned, &truth), distance(&truth, &learned)], [wrong; 2]);
            }
        }
    }
}

#[test]
fn each_kind_of_error_is_counted() {
    let measure = |a: &Pdag, b: &Pdag| {
        let found = Comparison::new(&crate::testing::names(5), &[a.clone(), b.clone()], true);
        let errors = [found.extra_edges(), found.missing_edges(), found.orientation_errors()];
        (errors, [found.compelled_precision(), found.compelled_recall(), found.compelled_f()])
    };
    let truth = &Pdag::from_dag(&Dag::from_arcs(5, [(0, 2), (1, 2), (2, 3), (3, 4)]));
    let mut learned = Pdag::from_dag(&Dag::from_arcs(5, [(0, 2), (2, 1), (0, 4)]));
    learned.set_line(2, 3);
    assert_eq!(measure(&learned, truth), ([1, 1, 2], [1.0 / 3.0, 0.25, 2.0 / 7.0]));
    let none = &Pdag::empty(5);
    assert_eq!(measure(none, none), ([0; 3], [1.0; 3]));
    assert_eq!([measure(none, truth).1, measure(truth, none).1], [[0.0; 3]; 2]);
}

#[test]
fn a_graph_in_memory_is_checked() {
    let graph = Graph::from_arcs(["c", "b", "a", "alone"], [("a", "c"), ("b", "c")]).unwrap();
    assert_eq!(graph.arrows(), [("b", "c"), ("a", "c")]);
    let bare = Graph::from_arcs([""; 0], graph.arcs()).unwrap();
    assert_eq!(compare(&bare, &graph, &CompareOptions::default()).unwrap().shd(), 0);
    let lined = Graph::from_arcs([""; 0], [("a", "b"), ("b", "a"), ("b", "c")]).unwrap();
    assert_eq!((lined.printed.lines().count(), lined.arcs().len()), (1, 2));
    for (variables, arc, expected) in [
        (["a", "a"], ("a", "a"), "`a` is listed twice"),
        (["a", "bb"], ("a", "bc"), "no variable `bc`; the nearest is `bb`"),
        (["a", "b"], ("a", "a"), "cycle: a -> a"),
    ] {
        let error = Graph::from_arcs(variables, [arc]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
