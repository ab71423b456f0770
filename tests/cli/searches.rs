//! The search over orders, and what every heuristic promises of names, kinds and counts.

use crate::support::{Scratch, project_file};
use serde_json::json;

const ALGORITHMS: [&str; 7] = ["orders", "relax", "pc", "edge-opt", "hybrid", "hill-climb", "ges"];

/// Two measurements and their noisy sum, and a group that follows the first.
fn measurements() -> String {
    let wave = |row: u32, speed: f64| (f64::from(row * row) * speed).sin();
    let line = |row: u32| {
        let (a, b) = (wave(row, 0.731), wave(row, 1.377));
        let group = if a + wave(row, 2.113) > 0.0 { "high" } else { "low" };
        format!("{a:.5},{b:.5},{:.5},{group}\n", a + b + wave(row, 0.197))
    };
    "a,b,sum,group\n".to_string() + &(0..400).map(line).collect::<String>()
}

#[test]
fn orders_reaches_the_proven_optimum() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    let optimum = scratch.json(&["solve", &data, "--max-parents", "2"]);
    let found = scratch.json(&["learn", &data, "--algorithm", "orders", "--max-parents", "2"]);
    assert_eq!(found["status"], "heuristic");
    assert!((found["score"].as_f64().unwrap() - optimum["score"].as_f64().unwrap()).abs() < 1e-6);
}

#[test]
fn reversing_the_columns_changes_no_score() {
    let scratch = Scratch::new();
    let reverse = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n";
    scratch.write("forward.csv", measurements());
    scratch.write("backward.csv", measurements().lines().map(reverse).collect::<String>());
    for algorithm in ALGORITHMS {
        let [forward, backward] = ["forward.csv", "backward.csv"]
            .map(|file| scratch.json(&["learn", file, "--algorithm", algorithm])["score"].clone());
        assert_eq!(forward, backward, "{algorithm}");
    }
}

#[test]
fn every_algorithm_finds_the_collider_in_a_mixed_table() {
    let scratch = Scratch::new();
    scratch.write("mixed.csv", measurements());
    for algorithm in ALGORITHMS {
        let result =
            scratch.json(&["learn", "mixed.csv", "--algorithm", algorithm, "--score", "dg"]);
        let arrows = &result["essential_graph"]["directed"];
        assert_eq!(*arrows, json!([["a", "sum"], ["b", "sum"]]), "{algorithm}");
    }
}

#[test]
fn the_table_chooses_the_test_and_refuses_one_that_does_not_fit() {
    let scratch = Scratch::new();
    scratch.write("mixed.csv", measurements());
    let pc = ["learn", "mixed.csv", "--algorithm", "pc"];
    for (options, test) in [
        (&[][..], "lr"),
        (&["--score", "bdeu"], "g2"),
        (&["--score", "dg"], "lr"),
        (&["--score", "bic-g", "--exclude", "group"], "fisher-z"),
    ] {
        assert_eq!(scratch.json(&[&pc, options].concat())["settings"]["test"], test);
    }
    let (status, _, message) = scratch.run(&[&pc[..], &["--score", "dg", "--test", "g2"]].concat());
    assert!(status == 2 && message.contains("`a` is a measurement: use --test lr"), "{message}");
}
