//! `imset export`, `imset import`, and the MIP solvers as a user calls them.

use crate::support::{Scratch, project_file};
use serde_json::{Value, json};
use std::process::Command;

const FORMULATIONS: [&str; 3] = ["lifted", "pure", "family"];

/// Five columns of the garden sample, under names that no LP file could hold.
fn garden() -> Scratch {
    let sample = std::fs::read_to_string(project_file("data/garden.csv")).unwrap();
    let rows =
        sample.lines().skip(1).map(|row| row.split(',').take(5).collect::<Vec<_>>().join(","));
    let heading = "季節,\"Rain \"\"today\"\"\",e1: <= 2,Wässern?,End\n";
    let scratch = Scratch::new();
    scratch.write("data.csv", heading.to_string() + &rows.collect::<Vec<_>>().join("\n"));
    scratch
}

/// What a shell command printed.
fn shell(scratch: &Scratch, command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).current_dir(scratch.path("")).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The command that `export` advises for a solver.
fn advised<'a>(advice: &'a str, solver: &str) -> &'a str {
    advice.lines().map(str::trim).find(|line| line.starts_with(solver)).unwrap()
}

fn assert_same_network(found: &Value, expected: &Value) {
    assert!((found["score"].as_f64().unwrap() - expected["score"].as_f64().unwrap()).abs() < 1e-6);
    for field in ["variables", "essential_graph"] {
        assert_eq!(found[field], expected[field]);
    }
}

#[test]
fn the_advised_commands_lead_to_the_optimum_under_knowledge() {
    let scratch = garden();
    scratch.write("known.txt", "require 季節 -- End\nforbid Wässern? -> End\n");
    let problem = ["data.csv", "--knowledge", "known.txt"];
    let expected = scratch.json(&[&["solve"], &problem[..]].concat());
    for formulation in FORMULATIONS {
        for (file, cuts) in [("my model.lp", "root"), ("model.mps", "none")] {
            let options = ["-o", file, "--formulation", formulation, "--cuts", cuts];
            let advice = scratch.ok(&[&["export"], &problem[..], &options].concat());
            for solver in ["cbc", "glpsol"] {
                shell(&scratch, advised(&advice, solver));
                let found =
                    scratch.json(&["import", &format!("{file}.json"), &format!("{file}.sol")]);
                assert_same_network(&found, &expected);
                assert_eq!((&found["status"], &found["bound"]), (&json!("feasible"), &Value::Null));
                assert!(
                    found["solver_status"].as_str().unwrap().to_lowercase().contains("optimal")
                );
            }
        }
    }
}

#[test]
fn the_built_in_solvers_agree_with_the_default_one() {
    let scratch = garden();
    let expected = scratch.json(&["solve", "data.csv"]);
    for formulation in FORMULATIONS {
        for solver in ["highs", "cbc"] {
            let args = ["solve", "data.csv", "--formulation", formulation, "--solver", solver];
            if solver == "cbc" && !cfg!(feature = "cbc") {
                assert!(scratch.run(&args).2.contains("--features cbc"));
                continue;
            }
            let found = scratch.json(&args);
            assert_same_network(&found, &expected);
            assert_eq!(found["status"], "optimal");
            assert!(
                found["settings"]["root_bound"].as_f64().unwrap()
                    > found["score"].as_f64().unwrap() - 1e-6
            );
        }
    }
}

#[test]
fn a_warm_start_is_written_as_a_solution_that_cbc_accepts() {
    let scratch = garden();
    let expected = scratch.json(&["solve", "data.csv", "-o", "best.json"]);
    for formulation in FORMULATIONS {
        let options = ["--warm-start", "best.json", "--formulation", formulation];
        let advice = scratch.ok(&[&["export", "data.csv", "-o", "m.lp"], &options[..]].concat());
        for start in ["m.lp.start.sol", "m.lp.start.mst"] {
            assert_same_network(&scratch.json(&["import", "m.lp.json", start]), &expected);
        }
        let log = shell(&scratch, advised(&advice, "cbc"));
        assert!(log.contains("MIPStart provided solution"), "{log}");
    }
}

#[test]
fn a_relaxation_or_another_models_solution_is_refused() {
    let scratch = garden();
    scratch.ok(&["export", "data.csv", "-o", "m.lp", "--cuts", "none", "--formulation", "pure"]);
    scratch.ok(&["export", "data.csv", "-o", "other.lp", "--score", "bic"]);
    shell(
        &scratch,
        "glpsol --lp m.lp --nomip -w plain -o report && cbc other.lp solve solution other",
    );
    for (answer, cause) in
        [("plain", "fractional"), ("report", "fractional"), ("other", "does not match")]
    {
        assert!(scratch.error(&["import", "m.lp.json", answer]).contains(cause), "{answer}");
    }
    assert!(scratch.error(&["import", "m.lp", "plain"]).contains("not the .json map"));
}

#[test]
fn nothing_is_written_for_a_wrong_name_or_unfinished_scoring() {
    let scratch = garden();
    assert_eq!(scratch.run(&["export", "data.csv", "-o", "m.txt"]).0, 2);
    scratch.error(&["export", "data.csv", "-o", "m.lp", "--time-limit", "0"]);
    assert!(!scratch.path("m.lp").exists() && !scratch.path("m.lp.json").exists());
}

/// Never regenerate these files: they stand for the maps that users have stored.
#[test]
fn a_stored_map_still_imports() {
    let stored = |ending| project_file(&format!("tests/stored/export-v1.{ending}"));
    let found = Scratch::new().json(&["import", &stored("lp.json"), &stored("sol")]);
    assert!((found["score"].as_f64().unwrap() + 4340.181116).abs() < 1e-6);
    let lines = json!([["Season", "Rain"], ["Season", "Warmth"]]);
    assert_eq!(found["essential_graph"], json!({"directed": [], "undirected": lines}));
}
