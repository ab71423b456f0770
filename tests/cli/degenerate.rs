//! Columns that determine each other, or nearly do, under every command that resamples or fills.

use crate::support::{Scratch, uniform, with_rows, words};
use serde_json::json;

/// `total` is `a + b`, but for `error` in the first row. `other` has a gap if asked.
fn totals(error: u32, has_gap: bool) -> Scratch {
    let mut draw = uniform();
    with_rows("other,a,b,total", 120, |row| {
        let [a, b] = [draw(), draw()].map(|share| (1000.0 * share) as u32);
        let other = if has_gap && row == 5 { String::new() } else { draw().to_string() };
        format!("{other},{a}.5,{b}.5,{}", a + b + 1 + if row == 0 { error } else { 0 })
    })
}

/// The site decides `y`. Site `c` has `rare` rows, on which `y` has this much noise.
fn sites(rare: usize, noise: f64) -> Scratch {
    let mut draw = uniform();
    with_rows("site,y", 100, |row| {
        let (site, noise) = if row < rare { (2, noise) } else { (row % 2, 1.0) };
        format!("{},{}", ["a", "b", "c"][site], 5.0 * site as f64 + noise * draw())
    })
}

fn stderr(scratch: &Scratch, line: &str) -> String {
    let (status, _, said) = scratch.run(&words(line));
    assert_eq!(status, 0, "{line}: {said}");
    said
}

#[test]
fn a_gap_elsewhere_does_not_hide_a_total() {
    for command in ["solve", "learn --algorithm ges", "learn --algorithm orders"] {
        let line = format!("{command} t.csv --score bic-g --missing em");
        let derived = json!([{"variable": "total", "from": ["a", "b"]}]);
        assert_eq!(totals(0, true).json(&words(&line))["derived"], derived, "{line}");
    }
}

#[test]
fn a_relation_that_only_the_complete_rows_hold_is_none() {
    let mut draw = uniform();
    let scratch = with_rows("other,a,b", 120, |row| match (row < 60, draw()) {
        (true, a) => format!("{},{a},{a}", draw()),
        (false, a) => format!(",{a},{}", a + draw()),
    });
    let result = scratch.json(&words("solve t.csv --score bic-g --missing em"));
    let edges = [json!(["a", "b"]), json!(["b", "a"])];
    assert!(result["dag"].as_array().unwrap().iter().any(|arc| edges.contains(arc)));
    assert!(result["derived"].as_array().is_none_or(Vec::is_empty), "{}", result["derived"]);
}

#[test]
fn a_resample_with_a_relation_is_named() {
    let said = stderr(&totals(9, false), "bootstrap t.csv --score bic-g --replicates 20");
    assert!(said.contains("of 20 replicates, parent sets are ruled out"), "{said}");
    assert!(said.contains("`a`, `b` and `total`"), "{said}");
}

#[test]
fn every_method_finds_the_edge_of_a_variable_with_a_rare_state() {
    for (rare, noise) in [(1, 1.0), (2, 1.0), (3, 0.0)] {
        for line in ["solve", "learn --algorithm orders", "learn --algorithm ges", "relax"] {
            let found = sites(rare, noise).json(&words(&format!("{line} t.csv --score bic-cg")));
            assert_eq!(found["dag"], json!([["site", "y"]]), "{line}, {rare}");
        }
    }
    for line in ["bootstrap t.csv --replicates 20", "cv t.csv"] {
        let said = stderr(&sites(2, 1.0), &format!("{line} --score bic-cg"));
        assert!(!said.contains("ruled out"), "{line}: {said}");
    }
}

#[test]
fn every_method_tells_of_an_edge_that_a_constant_stretch_rules_out() {
    for (line, opening) in [
        ("learn t.csv --algorithm orders", "note: "),
        ("relax t.csv", "note: "),
        ("bootstrap t.csv --replicates 20", "of 20 replicates, "),
        ("cv t.csv", "in a fold, "),
    ] {
        let said = stderr(&sites(40, 0.0), &format!("{line} --score bic-cg"));
        assert!(said.contains(&format!("{opening}parent sets are ruled out")), "{line}: {said}");
        assert!(said.contains("`site` and `y`"), "{line}: {said}");
    }
}

#[test]
fn cv_refuses_a_measurement_that_a_fold_leaves_constant() {
    let mut draw = uniform();
    let scratch = with_rows("x,spike", 50, |row| format!("{},{}", draw(), u8::from(row == 0)));
    let error = scratch.error(&words("cv t.csv --score bic-g"));
    assert!(error.contains("without fold") && error.contains("`spike` is constant"), "{error}");
}

#[test]
fn inspect_recommends_the_plain_command_and_that_runs() {
    let mut draw = uniform();
    let towns = with_rows("x,town,country", 90, |row| {
        format!("{},{}", draw(), ["Lyon,FR", "Paris,FR", "Rome,IT"][row % 3])
    });
    let visits =
        with_rows("patient_id,x,y", 120, |row| format!("{},{},{}", row / 8, draw(), draw()));
    for scratch in [totals(0, false), totals(0, true), towns, visits] {
        let found = scratch.json(&words("inspect t.csv"));
        let command = found["commands"][0].as_str().unwrap();
        assert_eq!(command, "imset solve t.csv");
        scratch.ok(&words(command)[1..]);
    }
}
