//! `sample`, `evaluate`, `predict`, `impute` and `--missing em`.

mod em;
mod evaluate;
mod impute;
mod predict;
mod sample;

use crate::support::{Scratch, uniform, words};
use serde_json::Value;
use statrs::distribution::{ContinuousCDF, Normal};

/// x ~ N(1, 4), y = 2 + 0.5·x + N(0, 1), and z = −y + N(0, 0.25).
const GAUSSIAN: &str = r#"{"nodes": ["x", "y", "z"], "arcs": [["x", "y"], ["y", "z"]], "cpds": {
  "x": {"coefficients": {"(Intercept)": [1]}, "variance": [4], "parents": []},
  "y": {"coefficients": {"(Intercept)": [2], "x": [0.5]}, "variance": [1], "parents": ["x"]},
  "z": {"coefficients": {"(Intercept)": 0, "y": -1}, "variance": 0.25, "parents": ["y"]}}}"#;

/// Age → ill, by a softmax, and both → fever.
const MIXED: &str = r#"{"nodes": [
  {"name": "age", "parents": [], "kind": "regression", "given": [], "terms": [],
   "equations": [{"intercept": 50, "coefficients": [], "sd": 10}]},
  {"name": "ill", "states": ["no", "yes"], "parents": ["age"], "kind": "softmax", "terms": [{"variable": "age"}],
   "equations": [{"intercept": 0, "coefficients": [0]}, {"intercept": -5, "coefficients": [0.1]}]},
  {"name": "fever", "parents": ["ill"], "kind": "regression", "given": ["ill"], "terms": [],
   "equations": [{"intercept": 37, "coefficients": [], "sd": 1}, {"intercept": 39, "coefficients": [], "sd": 1}]}]}"#;

/// P(rain) = 0.2, and without rain the grass is never soaked.
const GRASS: &str = "network n { }
variable rain { type discrete [ 2 ] { no, yes }; }
variable grass { type discrete [ 3 ] { dry, wet, soaked }; }
variable shoes { type discrete [ 2 ] { clean, muddy }; }
probability ( rain ) { table 0.8, 0.2; }
probability ( grass | rain ) { (no) 0.9, 0.1, 0; (yes) 0.2, 0.4, 0.4; }
probability ( shoes | grass ) { (dry) 1, 0; (wet) 0.5, 0.5; (soaked) 0, 1; }
";

/// A folder with `gaussian.json`, `mixed.json` and `n.bif`, in which commands are lines of words.
struct Shell(Scratch);

impl Shell {
    fn new() -> Self {
        let scratch = Scratch::new();
        scratch.write("gaussian.json", GAUSSIAN);
        scratch.write("mixed.json", MIXED);
        scratch.write("n.bif", GRASS);
        Self(scratch)
    }

    fn ok(&self, line: &str) -> String {
        self.0.ok(&words(line))
    }

    fn json(&self, line: &str) -> Value {
        self.0.json(&words(line))
    }

    fn error(&self, line: &str) -> String {
        self.0.error(&words(line))
    }

    /// What a run that must succeed says on standard error.
    fn notes(&self, line: &str) -> String {
        let (status, _, notes) = self.0.run(&words(line));
        assert_eq!(status, 0, "{line}: {notes}");
        notes
    }

    /// The numbers below the header of the CSV that a run prints, with NaN for a blank.
    fn numbers(&self, line: &str) -> Vec<Vec<f64>> {
        let number = |cell: &str| if cell.is_empty() { f64::NAN } else { cell.parse().unwrap() };
        self.ok(line).lines().skip(1).map(|row| row.split(',').map(number).collect()).collect()
    }
}

/// Standard normal numbers.
pub fn noise() -> impl FnMut() -> f64 {
    let mut next = uniform();
    move || Normal::standard().inverse_cdf(next())
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?} is not {expected:?}"
    );
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
