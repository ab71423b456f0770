//! The fitted network of the default: its forms, levels, whole numbers and derived columns.

use crate::support::{Scratch, uniform, with_rows, words};
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// x ~ N(0, 1), and `high` is `yes` with probability 0.1 up to x = 0.5 and 0.8 beyond.
const STEP: &str = r#"{"nodes": [
  {"name": "x", "parents": [], "kind": "regression", "given": [], "terms": [],
   "equations": [{"intercept": 0, "coefficients": [], "sd": 1}]},
  {"name": "high", "states": ["no", "yes"], "parents": ["x"], "kind": "table", "cuts": {"x": [0.5]},
   "cases": [[0]], "probabilities": [[0.9, 0.1], [0.2, 0.8]]}]}"#;

fn noise() -> impl FnMut() -> f64 {
    let mut next = uniform();
    move || Normal::standard().inverse_cdf(next())
}

/// The rows below the header of the CSV that a run prints.
fn cells(scratch: &Scratch, line: &str) -> Vec<Vec<String>> {
    let text = scratch.ok(&words(line));
    text.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
}

fn numbers(scratch: &Scratch, line: &str) -> Vec<Vec<f64>> {
    let parse = |row: Vec<String>| row.iter().map(|cell| cell.parse().unwrap()).collect();
    cells(scratch, line).into_iter().map(parse).collect()
}

fn figure(scratch: &Scratch, line: &str, pointer: &str) -> f64 {
    scratch.json(&words(line)).pointer(pointer).and_then(|value| value.as_f64()).unwrap()
}

#[test]
fn a_table_with_a_cut_parent_is_read_forwards_and_backwards() {
    let scratch = Scratch::new();
    scratch.write("n.json", STEP);
    scratch.write("new.csv", "x,high\n0.5,yes\n0.51,yes\n");
    let forwards = numbers(&scratch, "predict n.json --new new.csv --target high");
    assert!((forwards[0][1] - 0.1).abs() < 1e-12 && (forwards[1][1] - 0.8).abs() < 1e-12);
    let normal = Normal::standard();
    let mean = 0.7 * normal.pdf(0.5) / (0.8 - 0.7 * normal.cdf(0.5));
    let backwards = numbers(&scratch, "predict n.json --new new.csv --target x");
    assert!((backwards[0][0] - mean).abs() < 0.005, "{backwards:?} is not {mean}");
}

#[test]
fn damaged_cuts_and_cases_get_their_cause() {
    let scratch = Scratch::new();
    for (old, new, expected) in [
        ("[0.5]", "[0.5, 0.5]", "needs rising cuts of `x`"),
        ("\"cuts\": {\"x\": [0.5]},", "", "takes a measurement for a discrete parent"),
        ("{\"x\": [0.5]}", "{\"high\": [0.5]}", "names `high`"),
        ("[[0]]", "[[2]]", "lists a case that its parents do not have"),
        ("[[0]]", "[[1], [0]]", "out of order"),
        ("[[0]]", "[]", "needs 1 rows"),
        ("\"cases\"", "\"derived\": true, \"cases\"", "is derived, and has no regression"),
    ] {
        scratch.write("bad.json", STEP.replace(old, new));
        let error = scratch.error(&words("sample bad.json --rows 1"));
        assert!(error.contains("bad.json") && error.contains(expected), "{error}");
    }
}
