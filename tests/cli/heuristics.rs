//! `imset relax` and `imset learn`.

use crate::support::{Scratch, project_file};
use serde_json::{Value, json};

const ALGORITHMS: [&str; 6] = ["relax", "pc", "edge-opt", "hybrid", "hill-climb", "ges"];

fn arcs(result: &Value) -> &[Value] {
    result["dag"].as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn every_algorithm_comes_near_the_true_graph_and_scores_as_it_says() {
    let (scratch, truth) = (Scratch::new(), project_file("models/garden.bif"));
    scratch.ok(&["sample", &truth, "--rows", "5000", "-o", "rows.csv"]);
    for algorithm in ALGORITHMS {
        let result = scratch.json(&["learn", "rows.csv", "--algorithm", algorithm, "-o", "g.json"]);
        assert_eq!((&result["status"], &result["bound"]), (&json!("heuristic"), &Value::Null));
        assert_eq!(result["settings"]["method"], algorithm);
        assert_eq!(result["settings"]["max_parents"], Value::Null);
        let errors = &scratch.json(&["compare", "g.json", &truth])["skeleton_errors"];
        assert!(errors.as_u64().unwrap() <= 2, "{algorithm}: {errors}");
        if let Some(score) = result["score"].as_f64() {
            let again = scratch.json(&["evaluate", "g.json", "rows.csv"])["score"].as_f64();
            assert!((score - again.unwrap()).abs() < 1e-6, "{algorithm}");
        }
    }
}

#[test]
fn relax_lists_what_it_relaxed_and_records_its_settings() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    // At this level the tests remove true edges, which RELAX must put back.
    let args = ["relax", &data, "--alpha", "1e-300", "--test", "chi2", "--published"];
    let result = scratch.json(&args);
    assert!(result["relaxed"].as_array().unwrap().iter().any(|step| step["added"] == true));
    assert_eq!(result["settings"]["test"], "chi2");
    assert_eq!(result["settings"]["published"], true);
}

#[test]
fn the_parent_limit_binds_all_but_pc() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    for algorithm in ALGORITHMS {
        let args = ["learn", &data, "--algorithm", algorithm, "--max-parents", "1"];
        if algorithm == "pc" {
            assert!(scratch.run(&args).2.contains("PC has no parent limit"));
        } else {
            let result = scratch.json(&args);
            let is_only_parent =
                |arc: &Value| arcs(&result).iter().filter(|other| other[1] == arc[1]).count() == 1;
            assert!(!arcs(&result).is_empty() && arcs(&result).iter().all(is_only_parent));
        }
    }
}

#[test]
fn a_single_column_gives_a_graph_without_edges() {
    let scratch = Scratch::new();
    scratch.write("one.csv", "coin\n".to_string() + &"heads\ntails\n".repeat(10));
    for algorithm in ALGORITHMS {
        let result = scratch.json(&["learn", "one.csv", "--algorithm", algorithm]);
        assert_eq!(result["dag"], json!([]));
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    for (args, cause) in [
        (&["relax", &data, "--alpha", "5"][..], "between 0 and 1"),
        (&["relax", &data, "--alpha", "nan"], "between 0 and 1"),
        (&["learn", &data], "--algorithm"),
        (&["learn", &data, "--algorithm", "ges", "--published"], "RELAX alone"),
    ] {
        let (status, _, message) = scratch.run(args);
        assert!(status == 2 && message.contains(cause), "{args:?}: {message}");
    }
}
